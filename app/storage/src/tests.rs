use std::fs;

use crate::{DataFolder, Keep, log};

fn folder() -> (tempfile::TempDir, DataFolder) {
    let root = tempfile::tempdir().unwrap();
    let data = DataFolder::new(root.path().join("data"));
    (root, data)
}

#[test]
fn each_damaged_file_is_set_aside_under_a_name_of_its_own() {
    let (_root, data) = folder();

    for (bytes, aside) in [("[1,]", "a.json.damaged"), ("", "a.json.damaged-2")] {
        data.write("a.json", bytes.as_bytes(), Keep::AsCache).unwrap();
        let message = data.read_json::<Vec<u8>>("a.json").unwrap_err().set_aside();

        assert!(message.contains("line 1") && message.contains(aside), "{message}");
        assert_eq!(data.read(aside).unwrap().unwrap(), bytes.as_bytes());
        assert_eq!(data.read_json::<Vec<u8>>("a.json"), Ok(None));
    }
}

#[test]
fn a_file_saved_with_a_byte_order_mark_reads_the_same() {
    let (_root, data) = folder();
    data.write("a.json", "\u{FEFF}[1]\r\n".as_bytes(), Keep::AsCache).unwrap();

    assert_eq!(data.read_json("a.json"), Ok(Some(vec![1])));
}

#[test]
fn the_log_is_bounded_and_has_none_of_the_libraries_lines() {
    let (_root, data) = folder();

    tracing::subscriber::with_default(log::subscriber(&data).unwrap(), || {
        for number in 0..4000 {
            tracing::info!(number, padding = "x".repeat(1000));
        }
        tracing::error!(target: "rmcp", "a note's words");
    });

    let mut names = data.names();
    names.sort();
    assert_eq!(names, ["mindle.log", "mindle.log.1"]);
    let text: String = names.iter().map(|name| fs::read_to_string(data.path().join(name)).unwrap()).collect();
    assert!(text.len() < 2 * log::MAX_BYTES + 4000);
    assert!(text.contains("number=3999") && !text.contains("a note's words"));
}

#[test]
fn only_the_names_of_an_errors_variants_are_logged() {
    assert_eq!(log::variant_of(&Err::<(), _>(Some("Secret"))), "Err::Some");
}
