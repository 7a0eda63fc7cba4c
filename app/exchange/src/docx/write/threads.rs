//! Notes as comments, and what they put into the text at which offsets.

use std::ops::Range;

use mindle_document::{BlockKind, ContainerKind, Document, Style};
use mindle_notes::{Note, Post, is_applied, plain_words, posts};

use super::body::Footnote;
use super::package::Package;
use super::runs::{Look, linked, run};
use crate::outgoing::{lost_place, quoted, suggestion_in_words};
use crate::pieces::{Link, pieces, xml_escaped};

/// Those at one offset come in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Ends a deletion, and has what is inserted.
    Inserted(String),
    CommentEnd(String),
    HighlightEnd,
    HighlightStart,
    CommentStart(String),
    /// With the attributes that say by whom and when.
    DeletionStart(String),
}

#[derive(Default)]
pub struct Threads {
    /// In order.
    pub marks: Vec<(usize, Mark)>,
    pub comments: String,
    /// Which comment answers which, and which are resolved.
    pub states: String,
    count: usize,
    /// Where the last tracked change ends. Two cannot share words.
    tracked_until: usize,
}

impl Threads {
    pub fn of(document: &Document, notes: &[Note<'_>], footnotes: &[Footnote], package: &mut Package) -> Self {
        let mut threads = Self::default();
        for &note in notes {
            let mut range = note.reading().filter(|range| !range.is_empty()).unwrap_or(0..0);
            let mut place = lost_place(note);
            // Word takes no comment in a footnote.
            let footnote = footnotes.iter().find(|footnote| footnote.blocks.contains(&document.block_at(range.start)));
            if let Some(footnote) = footnote.filter(|_| !range.is_empty()) {
                place = Some(format!("On the footnote: {}", quoted(&document.reading()[range])));
                range = footnote.reference.clone();
            }
            if note.annotation.is_plain_highlight() {
                threads.marks.extend([(range.start, Mark::HighlightStart), (range.end, Mark::HighlightEnd)]);
            } else {
                threads.add(document, note, range, place, package);
            }
        }
        threads.marks.sort();
        threads
    }

    fn add(
        &mut self,
        document: &Document,
        note: Note<'_>,
        range: Range<usize>,
        mut place: Option<String>,
        package: &mut Package,
    ) {
        let mut starts = String::new();
        let mut ends = String::new();
        let mut root = None;
        for post in posts(note.annotation) {
            let signature = format!(r#"w:author="{}" w:date="{}""#, xml_escaped(post.name()), post.at);
            let inserted = self.as_tracked(document, note, &post, &range).filter(|_| place.is_none());
            let mut paragraphs = Vec::from_iter(place.take().map(|place| run(&place, Look::default())));
            paragraphs.extend(paragraphs_of(post.text, package));
            match inserted {
                Some(inserted) => self.track(document, &range, &inserted, &signature, package),
                None => paragraphs.extend(suggestion_in_words(&post).map(|words| run(&words, Look::default()))),
            }
            let Some(last) = paragraphs.pop() else { continue };
            self.count += 1;
            let id = self.count;
            let style = r#"<w:pPr><w:pStyle w:val="CommentText"/></w:pPr>"#;
            self.comments += &format!(r#"<w:comment w:id="{id}" {signature}>"#);
            self.comments.extend(paragraphs.iter().map(|paragraph| format!("<w:p>{style}{paragraph}</w:p>")));
            // A comment is known to its replies by its last paragraph.
            self.comments += &format!(r#"<w:p w14:paraId="{id:08X}">{style}{last}</w:p></w:comment>"#);
            let parent = root.map_or(String::new(), |root: usize| format!(r#" w15:paraIdParent="{root:08X}""#));
            let done = u8::from(!note.annotation.is_open());
            self.states += &format!(r#"<w15:commentEx w15:paraId="{id:08X}"{parent} w15:done="{done}"/>"#);
            root.get_or_insert(id);
            starts += &format!(r#"<w:commentRangeStart w:id="{id}"/>"#);
            ends += &format!(r#"<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>"#);
        }
        if range.is_empty() {
            self.marks.push((range.start, Mark::CommentStart(starts + &ends)));
        } else {
            self.marks.extend([(range.start, Mark::CommentStart(starts)), (range.end, Mark::CommentEnd(ends))]);
        }
    }

    /// The words to insert, if its suggestion still stands and can be shown as a change within one line.
    fn as_tracked(&self, document: &Document, note: Note<'_>, post: &Post<'_>, range: &Range<usize>) -> Option<String> {
        let suggestion = post
            .suggestion
            .filter(|suggestion| suggestion.outcome.is_none() && !is_applied(document, note.place, suggestion))?;
        let old = &document.reading()[range.clone()];
        let block = document.blocks().get(document.block_at(range.start))?;
        let new = match block.kind {
            BlockKind::Code(listing) if document.listing(listing).is_picture() => return None,
            BlockKind::Code(_) => suggestion.text.clone(),
            _ if is_within_code(document, range) => suggestion.text.clone(),
            _ => plain_words(&suggestion.text),
        };
        let is_plain = document.objects(range).is_empty() && !old.contains(['\n', '\t']) && !new.contains('\n');
        let is_free = !range.is_empty() && self.tracked_until <= range.start && range.end <= block.text.end;
        (note.annotation.is_open() && is_plain && is_free && new != old).then_some(new)
    }

    fn track(
        &mut self,
        document: &Document,
        range: &Range<usize>,
        inserted: &str,
        signature: &str,
        package: &mut Package,
    ) {
        self.tracked_until = range.end;
        let style = document.runs(range).iter().fold(Style::all(), |shared, run| shared & run.style);
        let run = run(inserted, Look { style, ..Look::default() });
        let insertion = format!(r#"<w:ins w:id="{}" {signature}>{run}</w:ins>"#, package.next_id());
        self.marks.push((range.start, Mark::DeletionStart(signature.to_owned())));
        self.marks.push((range.end, Mark::Inserted(if inserted.is_empty() { String::new() } else { insertion })));
    }
}

/// A passage that is a whole span has the backticks in its source, and so has a suggestion for it.
fn is_within_code(document: &Document, range: &Range<usize>) -> bool {
    let is_code = document.runs(range).iter().all(|run| run.style.contains(Style::CODE));
    is_code && !document.source_behind(range.clone()).starts_with('`')
}

/// The runs of each paragraph of a note, so that its asterisks do not show.
fn paragraphs_of(markdown: &str, package: &mut Package) -> Vec<String> {
    let document = Document::from_message(markdown.to_owned());
    let mut paragraphs = Vec::new();
    for (index, block) in document.blocks().iter().enumerate().filter(|(_, block)| !block.text.is_empty()) {
        let item = document.containers(block).next().filter(|container| container.blocks.start == index);
        let mut xml = match item.map(|item| &item.kind) {
            Some(ContainerKind::Item { number: Some(number), .. }) => run(&format!("{number}. "), Look::default()),
            Some(ContainerKind::Item { .. }) => run("• ", Look::default()),
            _ => String::new(),
        };
        for piece in pieces(&document, block.text.clone(), &[]) {
            let link = piece.link.filter(|link| matches!(link, Link::Outside(_)));
            let style = if matches!(block.kind, BlockKind::Code(_)) { Style::CODE } else { piece.style };
            let look = Look { style, is_link: link.is_some(), is_deleted: false };
            xml += &linked(run(&document.reading()[piece.range], look), link.as_ref(), package);
        }
        paragraphs.push(xml);
    }
    paragraphs
}
