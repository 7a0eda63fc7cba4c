//! The documents: generated ones, and the Markdown of this project's dependencies.
//!
//! The real one is those files, one after another. Notes are spread evenly, and a third have a reply.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use mindle_document::{BlockKind, Document};
use serde_json::Value;

const COMMON: [&str; 16] =
    ["the", "a", "of", "to", "and", "is", "in", "that", "it", "for", "with", "when", "each", "not", "by", "as"];
const SYLLABLES: [&str; 24] = [
    "re", "con", "ter", "ing", "ver", "al", "pro", "ment", "sto", "ex", "tion", "dis", "ca", "lim", "it", "ser", "que",
    "mi", "gate", "way", "lo", "den", "par", "ty",
];

/// The same seed gives the same documents on every machine.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// A few words are frequent and most are rare, as in real prose.
    fn word(&mut self) -> String {
        if self.below(5) < 2 {
            return COMMON[self.below(COMMON.len())].to_owned();
        }
        let scale = 16 << self.below(11);
        let digits =
            std::iter::successors(Some(SYLLABLES.len() + self.below(scale)), |rest| Some(rest / SYLLABLES.len()));
        digits.take_while(|&rest| rest > 0).map(|rest| SYLLABLES[rest % SYLLABLES.len()]).collect()
    }

    pub fn words(&mut self, least: usize, most: usize) -> String {
        (0..least + self.below(most - least + 1)).map(|_| self.word()).collect::<Vec<_>>().join(" ")
    }

    fn sentence(&mut self) -> String {
        let start = self.words(3, 9);
        let middle = self.words(1, 2);
        let end = self.words(2, 9);
        let middle = match self.below(10) {
            0 => format!("**{middle}**"),
            1 => format!("`{middle}`"),
            2 => format!("[{middle}](https://example.com/{})", self.word()),
            3 => format!("\"{middle}\","),
            _ => middle,
        };
        format!("{}{} {middle} {end}.", start[..1].to_uppercase(), &start[1..])
    }

    fn several(&mut self, least: usize, most: usize, between: &str, make: impl Fn(&mut Self) -> String) -> String {
        (0..least + self.below(most - least + 1)).map(|_| make(self)).collect::<Vec<_>>().join(between)
    }
}

/// A plan of about `bytes`, with sections, prose, lists, code, tables and quotes.
pub fn generated(bytes: usize) -> String {
    let dice = &mut Dice(7);
    let mut text = String::new();
    while text.len() < bytes {
        text += &format!("{} {}\n\n", if text.is_empty() { "#" } else { "##" }, dice.words(3, 5));
        text += &dice.several(3, 8, "", |dice| {
            let statement =
                |dice: &mut Dice| format!("    let {} = {}({});", dice.word(), dice.word(), dice.below(500));
            let row = |dice: &mut Dice| format!("| {} | {} | {} |", dice.word(), dice.below(9000), dice.words(3, 12));
            let block = match dice.below(12) {
                0 | 1 => dice.several(3, 7, "\n", |dice| format!("- {}", dice.sentence())),
                2 => format!("```rust\nfn {}() {{\n{}\n}}\n```", dice.word(), dice.several(3, 14, "\n", statement)),
                3 => format!("{}\n|---|--:|---|\n{}", row(dice), dice.several(2, 8, "\n", row)),
                4 => format!("> {}", dice.sentence()),
                _ => dice.several(2, 6, " ", Dice::sentence),
            };
            block + "\n\n"
        });
    }
    text
}

/// Prose of so few words that any one of them says little about where it is.
pub fn repetitive(bytes: usize) -> String {
    let dice = &mut Dice(5);
    let mut text = "# A report that repeats itself\n\n".to_owned();
    while text.len() < bytes {
        text += &dice.several(40, 80, " ", |dice| SYLLABLES[dice.below(SYLLABLES.len())].to_owned());
        text += ".\n\n";
    }
    text
}

/// With only the newest version of each package.
pub fn folders_of_dependencies(project: &Path) -> Result<Vec<PathBuf>> {
    let metadata =
        Command::new("cargo").args(["metadata", "--locked", "--format-version=1"]).current_dir(project).output()?;
    let metadata: Value = serde_json::from_slice(&metadata.stdout)?;
    let packages = metadata["packages"].as_array().into_iter().flatten().filter(|package| !package["source"].is_null());
    let folder_of = |package: &Value| {
        Some((package["name"].to_string(), Path::new(package["manifest_path"].as_str()?).parent()?.to_owned()))
    };
    Ok(packages.filter_map(folder_of).collect::<BTreeMap<_, _>>().into_values().collect())
}

/// One file after another under one title.
pub fn of_dependencies(project: &Path, bytes: usize) -> Result<String> {
    let mut text = "# What the dependencies say\n\n".to_owned();
    let mut seen = std::collections::HashSet::new();
    for folder in folders_of_dependencies(project)? {
        let mut files: Vec<_> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
        files.sort();
        let documents = files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "md"));
        for document in
            documents.filter_map(|path| std::fs::read_to_string(path).ok()).filter(|text| seen.insert(text.clone()))
        {
            if text.len() + document.len() <= bytes {
                text += &(document + "\n\n");
            }
        }
    }
    ensure!(text.len() > bytes / 2, "The dependencies hold too little Markdown. Run `cargo fetch`.");
    Ok(text)
}

/// Six words from each of `count` paragraphs that are spread over the document.
pub fn passages(document: &Document, count: usize) -> Vec<Range<usize>> {
    let prose = document.blocks().iter().filter(|block| block.kind == BlockKind::Paragraph);
    let passages: Vec<_> = (prose.filter(|block| document.objects(&block.text).is_empty()))
        .filter_map(|block| {
            let words: Vec<_> = document.pieces(block.text.clone(), ' ').take(10).collect();
            Some(words.get(2)?.start..words.get(9).and(words.get(7))?.end)
        })
        .collect();
    (0..count).map(|index| passages[index * passages.len() / count].clone()).collect()
}

/// The source with a fifth of the words of each paragraph and item replaced, dropped or given a neighbour.
pub fn reworded(source: &str) -> String {
    let dice = &mut Dice(11);
    let mut text = String::new();
    let mut is_code = false;
    for line in source.lines() {
        if line.starts_with("```") {
            is_code = !is_code;
        }
        let is_prose = !is_code && !line.starts_with(['#', '|', '`']);
        for (index, word) in line.split(' ').enumerate() {
            let is_plain = is_prose && index > 1 && word.chars().all(char::is_lowercase);
            let replacement = match dice.below(15) {
                0 if is_plain => continue,
                1 if is_plain => dice.words(1, 1),
                2 if is_plain => format!("{word} {}", dice.words(1, 1)),
                _ => word.to_owned(),
            };
            if index > 0 {
                text.push(' ');
            }
            text += &replacement;
        }
        text.push('\n');
    }
    text
}
