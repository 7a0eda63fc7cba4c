//! Files that a program has written, and that a person therefore seldom reads.

use std::path::Path;

use mindle_document::Pair;

const LOCK_FILES: [&str; 15] = [
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "bun.lockb",
    "go.sum",
    "go.work.sum",
    "Package.resolved",
    "packages.lock.json",
    "gradle.lockfile",
    ".terraform.lock.hcl",
    "pylock.toml",
    "conda-lock.yml",
    "Manifest.toml",
    "cabal.project.freeze",
    "lazy-lock.json",
];
const ENDINGS: [&str; 12] = [
    ".lock",
    ".min.js",
    ".min.css",
    ".js.map",
    ".css.map",
    ".pb.go",
    ".pb.cc",
    ".pb.h",
    ".pb.swift",
    "_pb2.py",
    "_pb2.pyi",
    "_pb2_grpc.py",
];
/// A header may come after a licence.
const HEADER_LINES: usize = 30;
const COMMENT_SIGNS: [&str; 7] = ["//", "#", "/*", "*", "<!--", "--", ";"];

pub fn has_generated_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    LOCK_FILES.contains(&&*name) || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Both of its texts say so, as far as it has them. A header that a change adds must not fold that change away.
pub fn has_generated_header(sources: Pair<&str>) -> bool {
    let mut texts = sources.iter().filter(|text| !text.is_empty()).peekable();
    texts.peek().is_some() && texts.all(|text| says_so(text))
}

fn says_so(text: &str) -> bool {
    let lines =
        text[..text.floor_char_boundary(HEADER_LINES * 120)].lines().map(str::trim).filter(|line| !line.is_empty());
    let comments = lines.take(HEADER_LINES).take_while(|line| COMMENT_SIGNS.iter().any(|sign| line.starts_with(sign)));
    let comments: Vec<_> =
        comments.map(|line| line.trim_start_matches(|sign: char| "/#*<!-; ".contains(sign)).to_lowercase()).collect();
    // A generator's own comments speak of these words, and do not start with them.
    let starts = [
        "code generated",
        "generated ",
        "auto",
        "this file",
        "this code",
        "file generated",
        "do not",
        "warning",
        "note",
    ];
    let statements = || comments.iter().filter(|line| starts.iter().any(|start| line.starts_with(start)));
    let has = |words: &[&str]| statements().any(|line| words.iter().any(|word| line.contains(word)));
    comments.iter().any(|line| line.starts_with("@generated") || line.starts_with("auto-generated>"))
        || has(&["@generated"])
        || (has(&["generated"]) && has(&["do not edit", "do not modify", "don't edit", "not be edited"]))
}
