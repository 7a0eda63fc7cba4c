//! The names of the dependencies in each kind of manifest.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use toml_edit::{DocumentMut, Item};

use crate::sightings::pattern_of;

const JSON_LISTS: [&str; 6] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "require", "require-dev"];

/// For the manifests that are programs, or have a dependency on each line. The first group is the name.
static GO: LazyLock<Regex> =
    LazyLock::new(|| pattern_of(r"(?m)^(?:require)?[ \t]+([\w.~/-]+) v\S+[ \t\r]*(?://(?: [^i].*)?)?$"));
static PIP: LazyLock<Regex> =
    LazyLock::new(|| pattern_of(r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)[ \t\r]*(?:$|[\[<>=!~;@#(])"));
static GEMS: LazyLock<Regex> = LazyLock::new(|| pattern_of(r#"(?m)^[ \t]*gem ["']([\w.-]+)"#));
static GRADLE: LazyLock<Regex> =
    LazyLock::new(|| pattern_of(r#"(?m)^[ \t]*\w+[ (]+(?:\w+\()?["']([\w.-]+:[\w.-]+)[:"']"#));
static MAVEN: LazyLock<Regex> = LazyLock::new(|| pattern_of(r"(?s)<dependency>.*?<artifactId>\s*([\w.-]+)"));
static SWIFT: LazyLock<Regex> = LazyLock::new(|| pattern_of(r#"\.package\([^)]*?url:\s*"[^"]*/([\w.-]+?)(?:\.git)?""#));

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Cargo,
    Python,
    Lines(&'static Regex),
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        let is_of_pip = |name: &str| {
            name.contains("requirements") || path.parent().is_some_and(|own| own.ends_with("requirements"))
        };
        Some(match path.file_name()?.to_str()? {
            "package.json" | "composer.json" => Self::Json,
            "Cargo.toml" => Self::Cargo,
            "pyproject.toml" => Self::Python,
            "go.mod" => Self::Lines(&GO),
            "Gemfile" => Self::Lines(&GEMS),
            "build.gradle" | "build.gradle.kts" => Self::Lines(&GRADLE),
            "pom.xml" => Self::Lines(&MAVEN),
            "Package.swift" => Self::Lines(&SWIFT),
            name if (name.ends_with(".txt") || name.ends_with(".in")) && is_of_pip(name) => Self::Lines(&PIP),
            _ => return None,
        })
    }

    /// `None` if it does not parse.
    pub fn names_in(self, source: &str) -> Option<BTreeSet<String>> {
        let source = source.trim_start_matches('\u{FEFF}');
        let mut names = BTreeSet::new();
        match self {
            Self::Json => {
                let manifest: serde_json::Value = serde_json::from_str(source).ok()?;
                let lists = JSON_LISTS.iter().filter_map(|list| manifest.get(list)?.as_object());
                names.extend(lists.flat_map(|list| list.keys().cloned()));
            }
            Self::Cargo => add_crates(source.parse::<DocumentMut>().ok()?.as_item(), &mut names),
            Self::Python => add_packages(source.parse::<DocumentMut>().ok()?.as_item(), false, &mut names),
            Self::Lines(pattern) => names.extend(first_groups(pattern, source)),
        }
        Some(names)
    }
}

fn first_groups(pattern: &Regex, source: &str) -> impl Iterator<Item = String> {
    pattern.captures_iter(source).map(|found| found[1].to_owned())
}

/// The lists are at the top, under `workspace`, and under each `target`.
fn add_crates(table: &Item, names: &mut BTreeSet<String>) {
    for (key, item) in table.as_table_like().iter().flat_map(|table| table.iter()) {
        match item.as_table_like() {
            Some(list) if key.ends_with("dependencies") => names.extend(list.iter().map(|(name, _)| name.to_owned())),
            Some(_) if key != "package" => add_crates(item, names),
            _ => {}
        }
    }
}

/// Each tool has its lists in another place: of requirements, of named groups of those, or as Poetry's table of names.
fn add_packages(item: &Item, is_in_list: bool, names: &mut BTreeSet<String>) {
    if let Some(list) = item.as_array().filter(|_| is_in_list) {
        names.extend(list.iter().filter_map(|entry| first_groups(&PIP, entry.as_str()?).next()));
    }
    for (key, inner) in item.as_table_like().iter().flat_map(|table| table.iter()) {
        let is_list = ["dependencies", "optional-dependencies", "dev-dependencies", "dependency-groups", "requires"];
        if is_in_list && !inner.is_array() {
            names.extend((key != "python").then(|| key.to_owned()));
        } else {
            add_packages(inner, is_in_list || is_list.contains(&key), names);
        }
    }
}

/// Registries take `Foo_bar` and `foo-bar` for one name.
pub fn same_spelling(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}
