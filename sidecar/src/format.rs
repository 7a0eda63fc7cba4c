//! A sidecar's bytes, laid out as the Swift app lays them out so that a team's diffs stay small.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde::Deserialize;
use serde_json::Value;

use crate::error::FormatError;
use crate::merge::unite;
use crate::{Annotation, Sidecar};

/// The newest format that this build reads. A file with no `version` key is format 1.
pub const VERSION: u64 = 1;

impl Sidecar {
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let parsed = serde_json::from_str::<Self>(&text);
        match &parsed {
            Ok(sidecar) => check_version(sidecar.unknown.get("version"))?,
            Err(_) => check_version(version_alone(&text).as_ref())?,
        }
        let mut sidecar = parsed.map_err(|error| explain(&text, &error))?;
        if malformed {
            let line = text.lines().position(|line| line.contains('\u{FFFD}')).unwrap_or(0) + 1;
            return Err(FormatError::Invalid { reason: format!("line {line} is not UTF-8") });
        }
        sidecar.annotations = without_doubles(sidecar.annotations);
        Ok(sidecar)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut value = serde_json::to_value(self).expect("a sidecar has only string keys");
        value.sort_all_objects();
        let mut text = String::new();
        write_value(&mut text, &value, 0);
        text.into_bytes()
    }
}

/// A newer format may have another shape, and its version must still be named.
fn version_alone(text: &str) -> Option<Value> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Value,
    }
    serde_json::from_str::<Versioned>(text).ok().map(|found| found.version)
}

fn check_version(version: Option<&Value>) -> Result<(), FormatError> {
    let Some(version) = version.filter(|version| !version.is_null()) else { return Ok(()) };
    let number = version.as_f64().or_else(|| version.as_str()?.parse().ok());
    match number {
        Some(number) if number <= VERSION as f64 => Ok(()),
        _ => Err(FormatError::Newer { found: version.to_string() }),
    }
}

fn explain(text: &str, error: &serde_json::Error) -> FormatError {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        FormatError::Conflict { line: index + 1 }
    } else if error.is_eof() {
        FormatError::CutShort { line: error.line() }
    } else {
        FormatError::Invalid { reason: error.to_string() }
    }
}

/// Keeping both sides of a conflict by hand leaves one id in the file twice.
fn without_doubles(annotations: Vec<Annotation>) -> Vec<Annotation> {
    let mut positions = HashMap::new();
    let mut distinct: Vec<Annotation> = Vec::with_capacity(annotations.len());
    for annotation in annotations {
        match positions.entry(annotation.id) {
            Entry::Occupied(first) => distinct[*first.get()] = unite(&distinct[*first.get()], &annotation),
            Entry::Vacant(slot) => {
                slot.insert(distinct.len());
                distinct.push(annotation);
            }
        }
    }
    distinct
}

fn write_value(out: &mut String, value: &Value, depth: usize) {
    match value {
        Value::Array(items) => write_members(out, ['[', ']'], items.iter().map(|item| (None, item)), depth),
        Value::Object(members) => {
            write_members(out, ['{', '}'], members.iter().map(|(key, item)| (Some(key.as_str()), item)), depth);
        }
        Value::String(text) => write_string(out, text),
        scalar => out.push_str(&scalar.to_string()),
    }
}

fn write_members<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    members: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    depth: usize,
) {
    out.extend([open, '\n']);
    for (index, (key, value)) in members.enumerate() {
        if index > 0 {
            out.push_str(",\n");
        }
        out.extend(std::iter::repeat_n("  ", depth + 1));
        if let Some(key) = key {
            write_string(out, key);
            out.push_str(" : ");
        }
        write_value(out, value, depth + 1);
    }
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
    out.push(close);
}

fn write_string(out: &mut String, text: &str) {
    let quoted = serde_json::to_string(text).expect("a string can be written");
    if text.contains('/') {
        out.push_str(&quoted.replace('/', "\\/"));
    } else {
        out.push_str(&quoted);
    }
}
