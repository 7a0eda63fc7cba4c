//! What has happened to a file that no change of its text shows, in words.

use std::collections::HashSet;

use mindle_document::{LineChanges, Pair, byte_order_mark, decode, shortened};
use mindle_git::Kind;
use mindle_pdf::Pdf;

use crate::entry::Entry;

const MAX_CONFLICTS_QUOTED: usize = 6;
const MAX_BYTES_QUOTED: usize = 1200;
const MAX_PAGES_NAMED: usize = 30;

pub fn on_kinds(entry: &Entry) -> Option<String> {
    let name = |kind| match kind {
        Kind::File => "a plain file",
        Kind::Executable => "an executable file",
        Kind::Symlink => "a symlink",
        Kind::Submodule => "a submodule",
    };
    match [&entry.before, &entry.after].map(|side| Some(side.as_ref()?.kind)) {
        [Some(old), Some(new)] if old != new => Some(format!("It was {}, and is {}.", name(old), name(new))),
        [_, Some(kind @ (Kind::Symlink | Kind::Submodule))] | [None, Some(kind @ Kind::Executable)] => {
            Some(format!("It is {}.", name(kind)))
        }
        [Some(kind @ (Kind::Symlink | Kind::Submodule)), None] => Some(format!("It was {}.", name(kind))),
        _ => None,
    }
}

/// A script with one no longer starts.
pub fn on_byte_order_marks(sides: Pair<&[u8]>) -> Option<String> {
    match (byte_order_mark(sides.before), byte_order_mark(sides.after)) {
        _ if sides.after.is_empty() => None,
        (None, Some(new)) if sides.before.is_empty() => Some(format!("It starts with a byte order mark, for {new}.")),
        (None, Some(new)) => Some(format!("It has gained a byte order mark, for {new}.")),
        (Some(old), None) => Some(format!("It has lost its byte order mark, for {old}.")),
        (Some(old), Some(new)) if old != new => Some(format!("It was in {old}, and is in {new}.")),
        _ => None,
    }
}

/// `of_base` and `of_round` differ only where the two conflict.
pub fn on_conflict(of_base: &[u8], of_round: Option<&[u8]>) -> Vec<String> {
    let mut remarks = vec![
        "The new base conflicts with the last round here, so the way that was settled is shown against the base."
            .to_owned(),
    ];
    let Some(of_round) = of_round else {
        remarks.push("The last round had no such file.".to_owned());
        return remarks;
    };
    let Some((base, round)) = decode(of_base).zip(decode(of_round)) else { return remarks };
    let lines = LineChanges::new(&base.text, &round.text, false);
    for run in lines.runs.iter().take(MAX_CONFLICTS_QUOTED) {
        let text = round.text[lines.bytes_of(run).after].trim_end();
        let what =
            if text.is_empty() { " nothing.".to_owned() } else { format!(":\n{}", shortened(text, MAX_BYTES_QUOTED)) };
        remarks.push(format!("At line {} of the base, the last round had{what}", run.before.start + 1));
    }
    remarks
}

/// A page that has only moved is the same page.
pub fn on_pages(sides: Pair<&[u8]>) -> Option<String> {
    let prints_of = |bytes: &[u8]| {
        let pdf = Pdf::open(bytes.to_vec()).ok()?;
        Some((0..pdf.pages().len()).map(|page| pdf.fingerprint(page)).collect::<Vec<_>>())
    };
    let (old, new) = prints_of(sides.before).zip(prints_of(sides.after))?;
    let known: HashSet<_> = old.iter().collect();
    let differing: Vec<_> =
        (1usize..).zip(&new).filter(|(_, print)| !known.contains(print)).map(|(page, _)| page.to_string()).collect();
    let which = match &differing[..] {
        [] if old == new => "No page draws anything else.".to_owned(),
        [] => "Pages have been removed or put in another order.".to_owned(),
        [only] => format!("Page {only} differs."),
        many if many.len() > MAX_PAGES_NAMED => {
            format!("Pages {} and {} more differ.", many[..MAX_PAGES_NAMED].join(", "), many.len() - MAX_PAGES_NAMED)
        }
        some => format!("Pages {} differ.", some.join(", ")),
    };
    Some(if old.len() == new.len() {
        which
    } else {
        format!("{which} It had {} pages, and has {}.", old.len(), new.len())
    })
}
