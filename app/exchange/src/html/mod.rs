//! A document as one HTML file, with its threads in the margin. It needs no network and no script.

mod blocks;

use std::sync::Arc;

use mindle_document::Document;
use mindle_library::FileView;
use mindle_notes::{Note, posts};
use mindle_typeset::media::Media;

use self::blocks::Blocks;
use crate::figures::figures;
use crate::outgoing::{lost_place, quoted, suggestion_in_words};
use crate::pieces::xml_escaped;

/// Should anything slip through, a browser still runs and fetches nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub fn html(media: &Arc<Media>, view: &FileView, notes: &[Note<'_>]) -> String {
    let mut blocks = Blocks::new(&view.document, &notes.iter().filter_map(Note::reading).collect::<Vec<_>>());
    blocks.figures = figures(media, view);
    for &note in notes.iter().filter(|note| !note.annotation.is_plain_highlight()) {
        blocks.asides.push((note.reading().map_or(0, |range| range.start), aside(view, note)));
    }
    blocks.asides.sort_by_key(|(offset, _)| *offset);
    blocks.asides.reverse();
    let class = if blocks.asides.is_empty() { "" } else { " class=\"noted\"" };
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{}</title>\n<style>\n{}</style>\n\
         <body{class}><main>\n{}</main></body>\n",
        xml_escaped(&crate::title_of(view)),
        include_str!("style.css"),
        blocks.into_html(),
    )
}

fn aside(view: &FileView, note: Note<'_>) -> String {
    let annotation = note.annotation;
    let passage = note.reading().map(|range| quoted(&view.document.reading()[range]));
    let place = lost_place(note).or(passage).unwrap_or("On the whole document".to_owned());
    let class = if annotation.is_open() { "" } else { " class=\"closed\"" };
    let mut html = format!("<aside id=\"{}\"{class}><blockquote>{}</blockquote>", annotation.id, xml_escaped(&place));
    for post in posts(annotation) {
        let at = post.at.utc().format("%-d %b %Y, %H:%M UTC");
        html += &format!("<header><b>{}</b> <span>{at}</span></header>", xml_escaped(post.name()));
        html += &Blocks::new(&Document::from_message(post.text.to_owned()), &[]).into_html();
        if let Some(suggestion) = suggestion_in_words(&post) {
            html += &format!("<pre>{}</pre>", xml_escaped(&suggestion));
        }
    }
    if !annotation.is_open() {
        html += "<header><span>Resolved</span></header>";
    }
    html + "</aside>\n"
}
