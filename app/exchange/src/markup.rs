//! Notes as a PDF's own highlights and comments.

use std::collections::HashSet;
use std::ops::Range;

use mindle_library::FileView;
use mindle_notes::{Note, color_in, posts};
use mindle_pdf::{Area, Comment, LeftOut, Markup, Pdf, Shape, annotated};
use mindle_typeset::look::Theme;

use crate::outgoing::as_plain_comment;

/// `None` if the PDF has all that was said already.
pub fn markup(view: &FileView, note: Note<'_>, shape: Shape) -> Option<Markup> {
    let annotation = note.annotation;
    let continues = view.own_comments.iter().position(|own| own.id == annotation.id);
    let own = continues.map(|index| &view.own_comments[index]);
    let mut comments = Vec::new();
    for post in posts(annotation) {
        if own.is_some_and(|own| post.message.is_none_or(|id| own.message(id).is_some())) {
            continue;
        }
        let name = post.message.unwrap_or(annotation.id).to_string();
        let author = post.name().to_owned();
        comments.push(Comment { name, author, at: Some(post.at.utc()), text: as_plain_comment(note, &post) });
    }
    let theme = &Theme::LIGHT;
    let ink = theme.author(color_in(&view.sidecar, annotation.alias()));
    let color =
        if matches!(shape, Shape::Passage(_)) { egui::Color32::WHITE.blend(theme.highlight_fill(ink)) } else { ink };
    let color = [color.r(), color.g(), color.b()];
    let is_resolved = !annotation.is_open();
    (!comments.is_empty()).then_some(Markup { shape, color, comments, is_resolved, continues })
}

/// Of the comments that it came with, it keeps those that are among the notes. With `None`, it has no markup at all.
pub fn copy_with_notes(view: &FileView, pdf: &Pdf, notes: Option<&[Note<'_>]>) -> Result<Vec<u8>, String> {
    let wanted: HashSet<_> = notes.unwrap_or_default().iter().map(|note| note.annotation.id).collect();
    let unwanted: Vec<_> =
        (0..view.own_comments.len()).filter(|&index| !wanted.contains(&view.own_comments[index].id)).collect();
    let keeps_all = if notes.is_some() { unwanted.is_empty() } else { !pdf.has_comments() };
    let left_out = if notes.is_some() { LeftOut::Threads(unwanted) } else { LeftOut::All };
    let mut markups = Vec::new();
    for &note in notes.unwrap_or_default() {
        let shape = match (view.region_of(note), note.reading()) {
            (Some((page, area)), _) => Shape::Region(page, area),
            (None, Some(range)) => shape_of(view, pdf, range),
            (None, None) => Shape::Document,
        };
        markups.extend(markup(view, note, shape));
    }
    if markups.is_empty() && keeps_all {
        return Ok(pdf.bytes().to_vec());
    }
    annotated(pdf, &markups, &left_out).map_err(|cause| format!("{:?} {cause}.", view.name()))
}

fn shape_of(view: &FileView, pdf: &Pdf, range: Range<usize>) -> Shape {
    let document = &view.document;
    let first = document.block_at(range.start);
    if pdf.pages()[first].lines.is_empty() {
        let [width, height] = pdf.pages()[first].size;
        return Shape::Region(first, [4.0, 4.0, width - 4.0, height - 4.0]);
    }
    let mut pages: Vec<(usize, Vec<Area>)> = Vec::new();
    for page in first..=document.block_at(range.end - 1) {
        let start = document.blocks()[page].text.start;
        let parts = document.quoted_parts(range.clone()).into_iter();
        let on_page = parts.map(|part| part.start.saturating_sub(start)..part.end.saturating_sub(start));
        pages.push((page, on_page.flat_map(|part| pdf.pages()[page].areas_of(&part)).collect()));
    }
    pages.retain(|(_, areas)| !areas.is_empty());
    Shape::Passage(pages)
}
