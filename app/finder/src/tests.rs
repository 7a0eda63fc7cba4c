use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use tempfile::TempDir;

use crate::*;

fn project(files: &[(&str, &[u8])]) -> (TempDir, Files) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let files = Files::under(&[folder.path().to_owned()]);
    (folder, files)
}

fn hits(files: &Files, query: &str) -> Vec<Hit> {
    let all = Mutex::new(Vec::new());
    Phrase::new(query).unwrap().search(files, &AtomicBool::new(false), |hits| all.lock().extend(hits));
    let mut all = all.into_inner();
    all.sort_by(|one, other| (&one.name, one.line).cmp(&(&other.name, other.line)));
    all
}

#[test]
fn a_phrase_is_found_across_markup_and_line_ends_but_not_across_other_words() {
    let sources = [
        "It allows **100 requests**, a minute.",
        "It [allows](https://example.com/a_(b) `100` *requests*, a minute.",
        "> It allows 100\r\n> requests, a minute.",
        "| IT ALLOWS | 100 <b>requests</b>, a minute |",
    ];
    for source in sources {
        let (_folder, files) = project(&[("plan.md", format!("# Limits\n\n{source}\n").as_bytes())]);
        let found = hits(&files, "allows 100 requests, a");
        assert_eq!(found.iter().map(|hit| hit.line).collect::<Vec<_>>(), [3], "{source}");
        assert!(source.contains(&found[0].source));
        assert_eq!(hits(&files, "allows requests"), []);
        assert_eq!(hits(&files, "allows100"), []);
    }
}

#[test]
fn what_is_typed_is_never_a_pattern() {
    let (_folder, files) =
        project(&[("a.rs", b"let x = f(a[0]).len();\nlet y = fa0.len();\n"), ("b.md", "It’s so".as_bytes())]);

    assert_eq!(hits(&files, "f(a[0]).len(").iter().map(|hit| hit.line).collect::<Vec<_>>(), [1]);
    assert_eq!(hits(&files, "l.t"), []);
    assert_eq!(hits(&files, "it's").len(), 1);
}

#[test]
fn a_file_as_people_save_it_has_the_same_hits() {
    let text = "# Café\r\n\r\nThe café is open.\r\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = format!("\u{FEFF}{text}");
    let (_folder, files) = project(&[
        ("a.md", text.as_bytes()),
        ("b.md", marked.as_bytes()),
        ("c.md", &utf16),
        ("d.bin", b"\0caf\xc3\xa9"),
    ]);

    let found: Vec<_> = hits(&files, "CAFÉ").into_iter().map(|hit| (hit.line, hit.is_heading, hit.excerpt)).collect();

    assert_eq!(found, vec![[(1, true, "Café".to_owned()), (3, false, "The café is open.".to_owned())]; 3].concat());
}

#[test]
fn names_are_matched_by_letters_and_what_is_ignored_is_not_there() {
    let names = [
        "src/signing.py",
        "src/sig/nothing.py",
        ".github/ci.yml",
        "target/signing.py",
        ".git/config",
        "docs/.a.md.mindle.json",
    ];
    let mut contents: Vec<_> = names.iter().map(|name| (*name, &b"words"[..])).collect();
    contents.push((".gitignore", b"target/"));
    let (_folder, files) = project(&contents);

    let named =
        |query| files.named(query, 5).into_iter().map(|found| (found.name, found.has_words)).collect::<Vec<_>>();

    assert_eq!(named("signing"), [("src/signing.py".to_owned(), true), ("src/sig/nothing.py".to_owned(), false)]);
    assert_eq!(
        hits(&files, "words").iter().map(|hit| &*hit.name).collect::<Vec<_>>(),
        [".github/ci.yml", names[1], names[0]]
    );
}
