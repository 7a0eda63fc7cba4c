//! Installs the recorded data folder and work folder in a home.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Home;

const LAYOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/released/layout-1");

/// A home as the first release left it.
pub fn install() -> Home {
    let home = Home::new();
    let layout = Path::new(LAYOUT);
    copy_folder(&home, &layout.join("data"), &home.data());
    copy_folder(&home, &layout.join("work"), &home.path(""));
    let documents = home.data().join("documents");
    for name in manifest().keys() {
        let hash = fnv_1a(document(&home, name).to_str().unwrap());
        fs::rename(documents.join(name), documents.join(format!("{hash:016x}"))).unwrap();
    }
    home
}

/// The installed path of the document that `folders.json` lists as `name`.
pub fn document(home: &Home, name: &str) -> PathBuf {
    let folders = manifest();
    match folders[name].split_once('/') {
        Some(("data", path)) => home.data().join(path),
        Some(("work", path)) => home.path(path),
        _ => panic!("{name} is in neither folder"),
    }
}

fn manifest() -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(Path::new(LAYOUT).join("folders.json")).unwrap()).unwrap()
}

fn copy_folder(home: &Home, from: &Path, to: &Path) {
    let data = home.data().display().to_string();
    let work = home.path("").display().to_string();
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let target = to.join(source.file_name().unwrap());
        if source.is_dir() {
            copy_folder(home, &source, &target);
        } else {
            let text = fs::read_to_string(&source).unwrap();
            fs::write(target, text.replace("{{DATA}}", &data).replace("{{WORK}}", work.trim_end_matches('/'))).unwrap();
        }
    }
}

/// Written out here because it is the released format, which must not follow a change in the programs.
fn fnv_1a(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    hash
}
