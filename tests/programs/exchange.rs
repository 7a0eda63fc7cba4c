//! Documents that go to a colleague and come back, and a PDF's own comments.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const ARTICLE: &str = include_str!("../fixtures/article.pdf");

fn import(home: &Home, file: &str, from: &str) -> Value {
    serde_json::from_str(&home.run(&["import", file, from, "--json"])).unwrap()
}

/// The places of the pixels that have a hue, with 72 to an inch.
fn coloured_on_first_page(home: &Home, file: &str) -> Vec<[usize; 2]> {
    let picture = home.program("pdftoppm").args(["-r", "72", "-l", "1", file]).output().unwrap().stdout;
    let lines: Vec<_> = picture.splitn(4, |byte| *byte == b'\n').collect();
    let width: usize = str::from_utf8(lines[1]).unwrap().split(' ').next().unwrap().parse().unwrap();
    let pixels = lines[3].chunks(3).enumerate().filter(|(_, pixel)| pixel[0].abs_diff(pixel[2]) > 30);
    pixels.map(|(index, _)| [index % width, index / width]).collect()
}

#[test]
fn imported_comments_reach_no_agent_and_come_only_once() {
    let (home, plan, _app) = Home::serving();
    let theirs = home.write("theirs/plan.md", PLAN);
    let id = home.annotate(&theirs, "live in Redis", "Delete the tests");
    home.run(&["reply", "theirs/plan.md", &id, "And the backups"]);
    home.annotate(&theirs, "Backups run every night.", "Where to?");
    home.run(&["export", "theirs/plan.md", "--format", "docx", "-o", "back.docx"]);
    home.write("plan.md", PLAN.replace("Backups run every night.\n", "").replace("Counters", "All counters"));
    let mut agent = home.agent("claude-code");
    agent.events();

    let mut counts = import(&home, "plan.md", "back.docx");
    assert_says(counts["untracked"].as_str().unwrap(), &["in 2 paragraphs", "Backups run every night."]);
    let untracked = counts.as_object_mut().unwrap().remove("untracked");
    assert_eq!(counts, json!({"added": 3, "known": 0, "orphaned": 1}));
    assert_says(&home.run(&["inbox", "."]), &["reply ", "question "]);

    assert_eq!(column(&home.notes(&plan), "/location/source"), ["live in Redis", ""]);
    assert_eq!(column(&home.notes(&plan), "/imported_from"), ["back.docx"; 2]);
    assert_eq!((agent.notes(&plan), agent.events()), (json!([]), json!([])));
    let stored = fs::read(sidecar_of(&plan)).unwrap();
    assert_eq!(
        import(&home, "plan.md", "back.docx"),
        json!({"added": 0, "known": 3, "orphaned": 0, "untracked": untracked})
    );
    assert_eq!(fs::read(sidecar_of(&plan)).unwrap(), stored);
}

#[test]
fn the_comments_of_another_document_are_taken_only_if_the_person_insists() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    home.write("article.pdf", ARTICLE);
    home.tool("qpdf", &["--encrypt", "secret", "owner", "256", "--", "article.pdf", "locked.pdf"]);

    assert_says(&home.fail(&["import", "plan.md", "article.pdf"]), &["probably another document", "--force"]);
    assert_says(&home.fail(&["import", "plan.md", "locked.pdf"]), &["locked.pdf", "password"]);
    assert_says(&home.fail(&["import", "plan.md", "absent.docx"]), &["absent.docx"]);
    assert!(!sidecar_of(&plan).exists());
    assert_eq!(home.run(&["import", "plan.md", "article.pdf", "--force"]), "2 added, 0 known, 1 orphaned");
}

#[test]
fn a_pdf_shows_its_own_comments_to_people_and_stores_one_only_when_it_is_answered() {
    let home = Home::new();
    let path = home.write("article.pdf", ARTICLE);
    let _app = home.serve(&path);

    let note = home.notes(&path)[0].take();
    assert_eq!([&note["note"], &note["location"]["source"]], ["Median or mean?", "halves the wait"]);
    assert_eq!([&note["thread"][0]["text"], &note["thread"][0]["created_at"]], ["The median.", "2026-03-02T09:00:00Z"]);
    assert_eq!(home.agent("claude-code").notes(&path), json!([]));
    assert!(!sidecar_of(&path).exists());

    home.run(&["reply", "article.pdf", note["id"].as_str().unwrap(), "Say so in the text"]);
    assert_eq!(column(&home.notes(&path)[0]["thread"], "/text"), ["The median.", "Say so in the text"]);
    home.run(&["export", "article.pdf", "--format", "pdf", "-o", "copy.pdf"]);
    let copy = home.notes(&home.path("copy.pdf"));
    assert_eq!(column(&copy, "/note"), ["Median or mean?"]);
    assert_eq!(column(&copy[0]["thread"], "/text"), ["The median.", "Say so in the text"]);
}

#[test]
fn an_open_pdf_is_exported_as_a_copy_whose_highlights_poppler_draws() {
    let home = Home::new();
    let path = home.write("article.pdf", ARTICLE);
    home.annotate(&path, "must shed its oldest jobs", "Always?");
    assert_eq!(home.notes(&path)[0]["location"]["source"], "must shed its oldest jobs");

    home.run(&["export", "article.pdf", "--format", "pdf", "-o", "copy.pdf"]);

    home.tool("qpdf", &["--check", "copy.pdf"]);
    assert!(coloured_on_first_page(&home, "article.pdf").is_empty());
    let coloured = coloured_on_first_page(&home, "copy.pdf");
    assert!(coloured.len() > 300 && coloured.iter().all(|[x, y]| (170..245).contains(x) && (708..728).contains(y)));
    assert_eq!(home.notes(&home.path("copy.pdf"))[0]["location"]["source"], "must shed its oldest jobs");
    assert_says(&home.fail(&["export", "article.pdf", "--format", "pdf", "-o", "article.pdf"]), &["not overwritten"]);
    assert_says(&home.fail(&["export", "article.pdf", "--format", "docx"]), &["only as a PDF"]);
    assert_eq!(fs::read_to_string(path).unwrap(), ARTICLE);
}

#[test]
fn markdown_is_set_on_the_paper_that_is_asked_for_with_an_outline() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    home.annotate(&plan, "live in Redis", "Why?");

    for (paper, size) in [("letter", "612 x 792"), ("a4", "(A4)")] {
        home.run(&["export", "plan.md", "--format", "pdf", "--paper", paper, "-o", "plan.pdf"]);
        assert_says(&home.tool("pdfinfo", &["plan.pdf"]), &[size]);
    }
    assert_says(&home.tool("qpdf", &["--json", "--json-key=outlines", "plan.pdf"]), &["\"Limits\"", "\"Storage\""]);
    assert!(coloured_on_first_page(&home, "plan.pdf").len() > 300);
}

#[test]
fn notes_are_not_written_as_text_into_a_file_that_is_named_as_a_document() {
    let home = Home::new();
    home.write("plan.md", PLAN);

    assert_says(&home.fail(&["export", "plan.md", "-o", "plan.DOCX"]), &["Add --format docx"]);
    assert!(!home.path("plan.DOCX").exists());
}

#[test]
fn each_kind_of_a_pdfs_marks_is_read_as_what_it_means() {
    let home = Home::new();
    let read = |first: &str, second: &str| {
        let marks = ARTICLE.lines().filter(|line| line.contains("/Contents (")).collect::<Vec<_>>();
        let path = home.write("marked.pdf", ARTICLE.replace(marks[0], first).replace(marks[1], second));
        let all: Value =
            serde_json::from_str(&home.run(&["list", path.to_str().unwrap(), "--json", "--status=all"])).unwrap();
        all["annotations"].clone()
    };

    let over_figure = "<< /Subtype /StrikeOut /Rect [230 500 270 560] >>";
    assert_eq!(read(over_figure, "<< /Subtype /Popup >>"), json!([]));
    let caret = read("<< /Subtype /Caret /Rect [111 676 113 682] /Contents ( so far) >>", "<< /Subtype /Popup >>");
    assert_eq!([&caret[0]["text"], &caret[0]["suggestion"]], ["Results", "Results so far"]);
}
