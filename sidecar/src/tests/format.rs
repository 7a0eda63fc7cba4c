use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::FormatError;

fn rewritten(text: &str) -> String {
    String::from_utf8(parse(text).to_bytes()).unwrap()
}

#[test]
fn every_released_format_is_written_back_byte_for_byte() {
    assert_eq!(rewritten(SWIFT), SWIFT);
    assert_eq!(rewritten(FORMAT_1), FORMAT_1);
    assert!(parse(FORMAT_1).annotations.iter().all(|annotation| annotation.unknown.is_empty()));
}

#[test]
fn unknown_keys_and_values_are_kept_at_every_level() {
    let mut value: Value = serde_json::from_str(SWIFT).unwrap();
    let first = "/annotations/0";
    for place in ["", first, "/annotations/0/thread/0", "/annotations/0/reactions/0", "/collaborators/reader"] {
        value.pointer_mut(place).unwrap()["future"] = json!({"list": [1, 0.1, null]});
    }
    value["annotations"][0]["status"] = json!("parked");
    value["annotations"][0]["labels"] = json!(["urgent"]);
    value["annotations"][0]["reactions"][0]["kind"] = json!("rocket");

    assert_eq!(serde_json::from_str::<Value>(&rewritten(&value.to_string())).unwrap(), value);
}

#[test]
fn a_sidecar_saved_by_another_tool_reads_as_the_clean_one() {
    let compact = serde_json::from_str::<Value>(SWIFT).unwrap().to_string();
    let utf16: Vec<u8> = format!("\u{FEFF}{SWIFT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        compact.into_bytes(),
        format!("\u{FEFF}{}\r\n", SWIFT.replace('\n', "\r\n")).into_bytes(),
        SWIFT.replace("5E0C1A77", "5e0c1a77").into_bytes(),
        SWIFT.replace("09:30:00Z", "10:30:00.250+01:00").into_bytes(),
        SWIFT.replace("\"note\" : \"\",", "\"note\" : \"\", \"thread\": null, \"author\": null,").into_bytes(),
        utf16,
    ];
    for variant in variants {
        assert_eq!(Sidecar::parse(&variant).unwrap().to_bytes(), SWIFT.as_bytes());
    }
}

#[test]
fn an_unreadable_sidecar_is_explained() {
    let error = |text: &str| Sidecar::parse(text.as_bytes()).unwrap_err();

    assert_eq!(error("{\n<<<<<<< HEAD\n}"), FormatError::Conflict { line: 2 });
    assert_eq!(error("{\n\"annotations\": [\n{"), FormatError::CutShort { line: 3 });
    assert_eq!(error(""), FormatError::CutShort { line: 1 });
    assert_eq!(error(r#"{"version": 2, "annotations": []}"#), FormatError::Newer { found: "2".into() });
    assert_eq!(error(r#"{"notes": {}, "version": 3}"#), FormatError::Newer { found: "3".into() });
    assert!(error("{\n\"annotations\": [{}]}").to_string().contains("missing field `id` at line 2"));
    let deep = format!("{{\"annotations\": [], \"x\": {}", "[".repeat(100_000));
    assert!(error(&deep).to_string().contains("recursion limit"));
}

#[test]
fn a_note_that_is_in_the_file_twice_reads_as_one_with_both_threads() {
    let mut one = note("why?");
    let mut sidecar = Sidecar::default();
    let mut other = one.clone();
    one.thread.push(reply("one"));
    other.thread.push(reply("other"));
    sidecar.annotations = vec![one, other];

    let read = Sidecar::parse(&sidecar.to_bytes()).unwrap();

    assert_eq!((read.annotations.len(), read.annotations[0].thread.len()), (1, 2));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_survives_the_round_trip(texts in prop::collection::vec("(?s).{0,12}|[\\\\/\"\u{0}-\u{1f}]{0,6}", 5)) {
        let mut annotation = note(&texts[0]);
        annotation.anchor.text = texts[1].clone();
        annotation.anchor.outer_prefix = texts[2].clone();
        annotation.thread.push(reply(&texts[3]));
        annotation.unknown.insert(format!("x{}", texts[4]), json!(texts[4]));
        let sidecar = Sidecar { annotations: vec![annotation], ..Sidecar::default() };

        prop_assert_eq!(Sidecar::parse(&sidecar.to_bytes()).unwrap(), sidecar);
    }
}
