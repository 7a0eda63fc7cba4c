//! A sidecar's bytes, laid out as the Swift app lays them out so that a team's diffs stay small.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::FormatError;
use crate::merge::unite;
use crate::{Annotation, Contents, Sidecar};

/// The newest format that this build reads. A file with no `version` key is format 1.
pub const VERSION: u64 = 1;
const ROOM_FOR_A_NOTE: usize = 4096;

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
        self.encode(&Contents::default()).0
    }

    /// The bytes, and where each note stands in them. Notes that are as in `earlier` are copied from there.
    pub(crate) fn encode(&self, earlier: &Contents) -> (Vec<u8>, Vec<Range<usize>>) {
        let without_notes =
            Self { annotations: Vec::new(), collaborators: self.collaborators.clone(), unknown: self.unknown.clone() };
        let outline = sorted_value(&without_notes);
        let mut spans = Vec::new();
        let mut write_note = |out: &mut Vec<u8>, (index, note)| {
            let start = out.len();
            match earlier.bytes_of(index, note) {
                Some(bytes) => out.extend_from_slice(bytes),
                None => write_value(out, &sorted_value(note), 2),
            }
            spans.push(start..out.len());
        };
        let mut bytes = Vec::with_capacity(earlier.bytes.as_ref().map_or(0, Vec::len) + ROOM_FOR_A_NOTE);
        write_members(&mut bytes, *b"{}", outline.as_object().into_iter().flatten(), 0, |out, (key, value)| {
            write_key(out, key);
            if key == "annotations" {
                write_members(out, *b"[]", self.annotations.iter().enumerate(), 1, &mut write_note);
            } else {
                write_value(out, value, 1);
            }
        });
        (bytes, spans)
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

fn sorted_value(part: &impl Serialize) -> Value {
    let mut value = serde_json::to_value(part).expect("a sidecar has only string keys");
    value.sort_all_objects();
    value
}

fn write_value(out: &mut Vec<u8>, value: &Value, depth: usize) {
    match value {
        Value::Array(items) => write_members(out, *b"[]", items, depth, |out, item| write_value(out, item, depth + 1)),
        Value::Object(members) => write_members(out, *b"{}", members, depth, |out, (key, item)| {
            write_key(out, key);
            write_value(out, item, depth + 1);
        }),
        Value::String(text) => write_string(out, text),
        scalar => out.extend_from_slice(scalar.to_string().as_bytes()),
    }
}

fn write_members<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    members: impl IntoIterator<Item = T>,
    depth: usize,
    mut write_member: impl FnMut(&mut Vec<u8>, T),
) {
    out.extend([open, b'\n']);
    for (index, member) in members.into_iter().enumerate() {
        if index > 0 {
            out.extend_from_slice(b",\n");
        }
        indent(out, depth + 1);
        write_member(out, member);
    }
    out.push(b'\n');
    indent(out, depth);
    out.push(close);
}

fn indent(out: &mut Vec<u8>, depth: usize) {
    out.extend(std::iter::repeat_n(b' ', 2 * depth));
}

fn write_key(out: &mut Vec<u8>, key: &str) {
    write_string(out, key);
    out.extend_from_slice(b" : ");
}

fn write_string(out: &mut Vec<u8>, text: &str) {
    let quoted = serde_json::to_string(text).expect("a string can be written");
    out.extend_from_slice(quoted.replace('/', "\\/").as_bytes());
}
