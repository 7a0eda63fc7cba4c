//! What a repository's configuration says that Mindle must know: the programs that git would run, and submodules' `ignore`.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::command::{Git, path_from, records};
use crate::error::Error;

#[derive(Clone, Default)]
pub struct Settings {
    /// Each turns off a filter or a merge driver. An agent can write those, and LFS's filter writes under `.git`.
    pub overrides: Vec<(OsString, &'static str)>,
    pub has_filters: bool,
    /// By the submodule's name.
    ignores: HashMap<Vec<u8>, Ignore>,
}

/// Which of a submodule's differences `git status` passes over.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Ignore {
    #[default]
    Nothing,
    Untracked,
    Dirty,
    All,
}

/// `section.name.variable`, with its value.
struct Setting<'a> {
    key: &'a [u8],
    section: &'a [u8],
    name: &'a [u8],
    variable: &'a [u8],
    value: &'a [u8],
}

impl Settings {
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let keys = r"^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver|submodule\..*\.ignore)$";
        let output = Git::new(folder, "config").with(["-z", "--get-regexp", keys]).bytes_either_way()?;
        let mut settings = Self::default();
        for Setting { key, section, name, variable, value } in records(&output).filter_map(Setting::parse) {
            if section == b"submodule" {
                settings.ignores.insert(name.to_vec(), Ignore::named(value));
                continue;
            }
            // As a driver, `false` is the program that always finds a conflict.
            let off = if matches!(variable, b"required" | b"driver") { "false" } else { "" };
            settings.overrides.push((OsStr::from_bytes(key).to_owned(), off));
            settings.has_filters |= section == b"filter";
        }
        Ok(settings)
    }

    /// By path from `root`. The repository's own setting wins over that of `.gitmodules`.
    pub fn submodule_ignores(&self, root: &Path) -> HashMap<PathBuf, Ignore> {
        let options = ["-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\."];
        // Without that file, nothing is ignored.
        let output = Git::new(root, "config").with(options).bytes().unwrap_or_default();
        let all: Vec<_> = records(&output).filter_map(Setting::parse).collect();
        let ignore_of = |name: &[u8]| {
            let shared = all.iter().rfind(|setting| setting.name == name && setting.variable == b"ignore");
            self.ignores.get(name).copied().or(shared.map(|setting| Ignore::named(setting.value))).unwrap_or_default()
        };
        let paths = all.iter().filter(|setting| setting.variable == b"path");
        paths.map(|setting| (path_from(setting.value).to_owned(), ignore_of(setting.name))).collect()
    }
}

impl Ignore {
    fn named(name: &[u8]) -> Self {
        match name {
            b"untracked" => Self::Untracked,
            b"dirty" => Self::Dirty,
            b"all" => Self::All,
            _ => Self::Nothing,
        }
    }
}

impl<'a> Setting<'a> {
    fn parse(record: &'a [u8]) -> Option<Self> {
        let mut parts = record.splitn(2, |&byte| byte == b'\n');
        let key = parts.next()?;
        let first = key.iter().position(|&byte| byte == b'.')?;
        let last = key.iter().rposition(|&byte| byte == b'.')?;
        let value = parts.next().unwrap_or_default();
        Some(Self { key, section: &key[..first], name: key.get(first + 1..last)?, variable: &key[last + 1..], value })
    }
}
