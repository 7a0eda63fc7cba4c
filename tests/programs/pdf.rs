//! Notes on PDFs, and documents exported as PDFs.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::*;

const PAPER: &str = include_str!("../fixtures/paper.pdf");

fn paper() -> (Home, PathBuf) {
    let home = Home::new();
    let path = home.write("paper.pdf", PAPER);
    (home, path)
}

#[test]
fn an_agent_gets_the_page_and_columns_read_in_order() {
    let (home, path) = paper();
    let _app = home.serve(&path);
    let mut agent = home.agent("claude-code");
    let wait = agent.listen();

    home.annotate(&path, "once the window is full. Counters live in a store", "Across the gutter");

    let location = agent.heard(&wait)[0]["annotation"]["location"].take();
    assert_eq!([&location["page"], &location["start_line"]], [&json!(1), &json!(null)]);
    assert_says(
        location["context"].as_str().unwrap(),
        &["load on a service, and it answers", "all gateways share, so a client"],
    );
    assert_says(&fs::read_to_string(sidecar_of(&path)).unwrap(), &["\"pageIndex\" : 0"]);
    assert_says(&home.fail(&["annotate", "paper.pdf", "--text", "reviewed every quarter"]), &["page 1", "page 3"]);
}

#[test]
fn quotes_match_across_ligatures_and_hyphenated_line_ends() {
    let (home, path) = paper();
    for (quote, source) in [
        ("Its implementation is a fixed window", "Its implementation is a fixed window"),
        ("Its imple-\nmentation is a ﬁxed window", "Its implementation is a fixed window"),
        ("Its imple\u{AD}men\u{AD}tation", "Its implementation"),
        ("a well-known way", "a wellknown way"),
    ] {
        let id = home.annotate(&path, quote, "Found?");
        assert_eq!(home.notes(&path)[0]["location"]["source"], source);
        home.run(&["delete", "paper.pdf", &id]);
    }
}

#[test]
fn a_note_on_a_page_with_no_text_says_why_and_stays_with_its_picture() {
    let (home, path) = paper();
    home.annotate(&path, "A scan, a picture or a blank page", "Redraw this");
    assert_says(&home.run(&["list", "paper.pdf"]), &["page 2", "Redraw this"]);

    // The last page becomes another picture, and takes the second place.
    home.write(
        "paper.pdf",
        PAPER
            .replace("[4 0 R 6 0 R 8 0 R]", "[4 0 R 8 0 R 6 0 R]")
            .replace("56 740 Td", "56 990 Td")
            .replace("56 710 Td", "56 990 Td"),
    );
    assert_eq!(home.notes(&path)[0]["location"]["page"], 3);
    assert_eq!(Home::new().notes(&path)[0]["location"]["page"], 3);
}

#[test]
fn a_note_of_the_swift_app_is_found_on_its_page_and_keeps_its_keys() {
    let (home, path) = paper();
    let id = "6F9619FF-8B86-4D11-B42D-00C04FC964FF";
    let note = json!({"id": id, "text": "reviewed every quarter", "prefix": "The limit is ", "suffix": ".", "note": "When?",
        "createdAt": "2026-03-01T09:30:00Z", "pageIndex": 2, "pageTextHash": "abc"});
    fs::write(sidecar_of(&path), json!({"annotations": [note]}).to_string()).unwrap();

    assert_eq!(home.notes(&path)[0]["location"]["page"], 3);
    home.run(&["reply", "paper.pdf", id, "In March"]);
    assert_says(&fs::read_to_string(sidecar_of(&path)).unwrap(), &["\"pageIndex\" : 2", "\"pageTextHash\" : \"abc\""]);

    // Its page now has only a lookalike.
    let note = json!({"id": id, "text": "limit", "prefix": "The ", "suffix": " is reviewed every quarter.", "note": "When?",
        "createdAt": "2026-03-01T09:30:00Z", "pageIndex": 0});
    let moved = home.write(
        "moved.pdf",
        PAPER.replace(
            "at night. The limit is reviewed every quarter.",
            "at night. No limit of ours is ever looked at. ",
        ),
    );
    fs::write(sidecar_of(&moved), json!({"annotations": [note]}).to_string()).unwrap();
    assert_eq!(home.notes(&moved)[0]["location"]["page"], 3);
}

#[test]
fn notes_follow_a_pdf_that_is_made_again_with_its_pages_moved() {
    let (home, path) = paper();
    let _app = home.serve(&path);
    let id = home.annotate(&path, "Counters live in a store", "Which?");

    home.write("paper.pdf", PAPER.replace("[4 0 R 6 0 R 8 0 R]", "[6 0 R 8 0 R 4 0 R]"));

    assert_eq!(home.notes(&path)[0]["location"]["page"], 3);
    home.run(&["reply", "paper.pdf", &id, "Redis"]);
    assert_says(&fs::read_to_string(sidecar_of(&path)).unwrap(), &["\"pageIndex\" : 2"]);
}

#[test]
fn an_encrypted_or_damaged_file_is_named_as_such() {
    let (home, _) = paper();
    home.tool("qpdf", &["--encrypt", "secret", "owner", "256", "--", "paper.pdf", "locked.pdf"]);
    home.tool("qpdf", &["--encrypt", "", "owner", "256", "--", "paper.pdf", "restricted.pdf"]);
    home.write("cut.pdf", &PAPER[..90]);
    home.write("text.pdf", "Not found");

    assert_says(&home.fail(&["list", "locked.pdf"]), &["locked.pdf", "password", "Save a copy"]);
    home.annotate(&home.path("restricted.pdf"), "Appendix", "It opens with no password");
    for name in ["cut.pdf", "text.pdf"].iter() {
        assert_says(&home.fail(&["list", name]), &[name, "damaged"]);
    }
}

#[test]
fn an_export_has_real_text_links_pictures_and_notes() {
    let home = Home::new();
    let extra = "\n[Home](https://example.com/home) and [back](#limits).\n\n| Plan | Burst |\n|-|-|\n| Free | twenty |\n\n\
        ```rust\nlet fine = 1;\n```\n\n$$x^2$$\n\n```mermaid\ngraph LR\nA-->B\n```\n\n<details><summary>More</summary>\n\nFolded words\n\n</details>\n";
    let plan = home.write("plan.md", format!("{PLAN}{extra}"));
    let id = home.annotate(&plan, "live in Redis", "Why *not* `memory`? ```");
    home.run(&["reply", "plan.md", &id, "Several gateways"]);

    home.run(&["export", "plan.md", "--format", "pdf", "-o", "with.pdf"]);
    home.run(&["export", "plan.md", "--format", "pdf", "--no-notes", "-o", "without.pdf"]);

    let [with, without] = ["with.pdf", "without.pdf"].map(|name| home.tool("pdftotext", &[name, "-"]));
    assert_says(&without, &["allows 100 requests a minute before", "twenty", "let fine = 1;", "Folded words"]);
    assert_says(&with, &["Notes", "“live in Redis”", "Why not memory", "Several gateways"]);
    assert!(!without.contains("Several"));
    assert_says(&home.tool("pdfinfo", &["-url", "with.pdf"]), &["https://example.com/home"]);
    assert_eq!(
        home.tool("pdfimages", &["-list", "with.pdf"])
            .lines()
            .filter(|line| line.split_whitespace().nth(2) == Some("image"))
            .count(),
        2
    );
    home.tool("qpdf", &["--check", "with.pdf"]);
    home.annotate(&home.path("with.pdf"), "expire after two minutes", "Mindle reads its own");
    assert_says(&home.fail(&["export", "plan.md", "--format", "pdf", "-o", "plan.md"]), &["not overwritten"]);
}

#[test]
fn no_word_is_lost_or_doubled_at_a_page_break() {
    let home = Home::new();
    let mut count = 0;
    let mut words = |many: usize, between: &str| {
        count += many;
        (count - many..count).map(|number| format!("w{number}")).collect::<Vec<_>>().join(between)
    };
    let parts = [
        words(900, " "),
        format!("```\n{}\n{}\n```", words(130, "\n"), words(90, " ")),
        format!("| {} |\n|-|\n| {} |\n| {} |", words(1, ""), words(60, " |\n| "), words(800, " ")),
        format!("> - {}", words(70, "\n> - ")),
    ];
    home.write("long.md", parts.join("\n\n"));

    home.run(&["export", "long.md", "--format", "pdf", "-o", "long.pdf"]);

    let text = home.tool("pdftotext", &["-layout", "long.pdf", "-"]);
    let found: Vec<usize> = text.split_whitespace().filter_map(|word| word.strip_prefix('w')?.parse().ok()).collect();
    assert_eq!(found, Vec::from_iter(0..count));
    assert!(text.matches('\u{C}').count() > 5);
}
