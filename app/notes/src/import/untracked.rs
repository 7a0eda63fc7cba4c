//! Where a returned text differs from the document, apart from its tracked changes.

use std::collections::HashSet;

use mindle_document::{BlockKind, ContainerKind, Document, Style, shortened_to_line};

use super::recognise::squeezed;

const NAMED: usize = 3;
const NAMED_BYTES: usize = 90;

/// Whose edits these are cannot be told, as the document may have changed since it was sent.
pub fn untracked_in_words(text: &str, document: &Document) -> Option<String> {
    let theirs: Vec<_> = text.split(['\n', '\t']).map(str::to_owned).collect();
    let (body, extras) = paragraphs_of(document);
    let lacking = |some: &[String], others: &[&[String]]| -> Vec<String> {
        let known: HashSet<_> = others.concat().iter().map(|paragraph| squeezed(paragraph)).collect();
        some.iter()
            .filter(|paragraph| !paragraph.trim().is_empty() && !known.contains(&squeezed(paragraph)))
            .cloned()
            .collect()
    };
    let (new, gone) = (lacking(&theirs, &[&body, &extras]), lacking(&body, &[&theirs, &extras]));
    let (named, verb) = if new.is_empty() { (&gone, "It lacks") } else { (&new, "It has") };
    let start_of = |paragraph: &String| format!("“{}”", shortened_to_line(paragraph, NAMED_BYTES));
    let count = new.len().max(gone.len());
    let paragraphs = if count == 1 { "1 paragraph".to_owned() } else { format!("{count} paragraphs") };
    (count > 0).then(|| {
        format!(
            "Its text differs from yours in {paragraphs}, by edits that were not tracked or by your own since. \
             Those are not imported. {verb} {}.",
            named.iter().take(NAMED).map(start_of).collect::<Vec<_>>().join(", ")
        )
    })
}

/// Those that any export has, and those that one may have, or may have in another form.
fn paragraphs_of(document: &Document) -> (Vec<String>, Vec<String>) {
    let reading = document.reading();
    let lines = |text: &str| text.split(['\n', '\t']).map(str::to_owned).collect::<Vec<_>>();
    let (mut body, mut extras) = (Vec::new(), Vec::new());
    let front_matter = document.front_matter_blocks();
    for (index, block) in document.blocks().iter().enumerate() {
        let whole = &reading[block.text.clone()];
        let mut shown = String::new();
        let mut copied = block.text.start;
        for hidden in document.runs(&block.text).iter().filter(|run| run.style.contains(Style::HIDDEN)) {
            shown += &reading[copied..hidden.text().start.max(copied)];
            copied = hidden.text().end.min(block.text.end);
        }
        shown += &reading[copied..block.text.end];
        let listing = if let BlockKind::Code(listing) = block.kind { Some(document.listing(listing)) } else { None };
        // A picture's description is its source on one line.
        let is_picture =
            listing.is_some_and(|listing| listing.is_picture()) || !document.objects(&block.text).is_empty();
        if (is_picture && whole.contains('\n')) || shown != whole || front_matter.contains(&index) {
            extras.extend(lines(whole).into_iter().chain([whole.to_owned(), shown.clone()]));
        }
        body.extend(lines(&shown));
        extras.extend(listing.map(|listing| listing.caption.clone()));
        for container in document.containers(block).filter(|container| container.blocks.start == index) {
            if let ContainerKind::Quote(Some(alert)) = container.kind {
                extras.push(container.label.clone().unwrap_or(format!("{alert:?}")));
            }
        }
    }
    (body, extras)
}
