//! The files of the central crates can be read in an order, since none leads back to itself through its imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The modules at the top of its crate that a file names, or that any file in a folder does.
fn modules_named_in(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| modules_named_in(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<String>();
    let first_word =
        |text: &str| text.trim().chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect();
    let named = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    named.map(first_word).collect()
}

#[test]
fn there_is_no_import_circle_in_library_review_or_session() {
    for name in ["library", "review", "session"] {
        let mut imports = BTreeMap::new();
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("app").join(name).join("src")).unwrap() {
            let path = entry.unwrap().path();
            imports.insert(path.file_stem().unwrap().to_str().unwrap().to_owned(), modules_named_in(&path));
        }

        // Takes away those that import none of the rest, until only circles and what leads into them are left.
        while let Some(leaf) = imports
            .keys()
            .find(|own| imports[*own].iter().all(|other| other == *own || !imports.contains_key(other)))
            .cloned()
        {
            imports.remove(&leaf);
        }

        assert_eq!(Vec::from_iter(imports.keys()), [""; 0], "in {name}");
    }
}
