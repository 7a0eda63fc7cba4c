//! Installs a recorded data folder, with its documents and its clients' settings, in a home.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Home;

/// The name of a recording's folder.
pub struct Layout(&'static str);

pub const LAYOUT_1: Layout = Layout("layout-1");
#[cfg(target_os = "linux")]
pub const LAYOUT_2: Layout = Layout("layout-2");

impl Layout {
    /// A home as that release left it.
    pub fn install(&self) -> Home {
        let home = Home::new();
        let repositories = self.path("repositories.sh");
        if repositories.exists() {
            home.tool("sh", &[repositories.to_str().unwrap()]);
        }
        copy(&home, &self.path("data"), &home.data());
        copy(&home, &self.path("work"), &home.path(""));
        for entry in fs::read_dir(self.path("home")).into_iter().flatten().map(Result::unwrap) {
            copy(&home, &entry.path(), &home.data().with_file_name(format!(".{}", entry.file_name().display())));
        }
        for name in self.manifest().keys() {
            let hash = format!("{:016x}", fnv_1a(self.document(&home, name).to_str().unwrap()));
            for folder in ["documents", "last"].map(|kind| home.data().join(kind)) {
                if folder.join(name).exists() {
                    fs::rename(folder.join(name), folder.join(&hash)).unwrap();
                }
            }
        }
        home
    }

    /// The installed path of the document that `folders.json` lists as `name`.
    pub fn document(&self, home: &Home, name: &str) -> PathBuf {
        match self.manifest()[name].split_once('/') {
            Some(("data", path)) => home.data().join(path),
            Some(("work", path)) => home.path(path),
            _ => panic!("{name} is in neither folder"),
        }
    }

    fn manifest(&self) -> BTreeMap<String, String> {
        serde_json::from_slice(&fs::read(self.path("folders.json")).unwrap()).unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        [env!("CARGO_MANIFEST_DIR"), "tests/fixtures/released", self.0, name].iter().collect()
    }
}

/// A file or a folder, with this home's paths in place of the placeholders.
fn copy(home: &Home, from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(home, &entry.path(), &to.join(entry.file_name()));
        }
        return;
    }
    let Ok(mut text) = fs::read_to_string(from) else {
        fs::copy(from, to).unwrap();
        return;
    };
    for (placeholder, folder) in [
        ("{{DATA}}", home.data()),
        ("{{WORK}}", home.path("")),
        ("{{HOME}}", home.data().with_file_name("")),
        ("{{BIN}}", Path::new(env!("CARGO_BIN_EXE_mindle")).with_file_name("")),
    ] {
        text = text.replace(placeholder, folder.to_str().unwrap().trim_end_matches('/'));
    }
    fs::write(to, text).unwrap();
}

/// Written out here because it is the released format, which must not follow a change in the programs.
fn fnv_1a(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    hash
}
