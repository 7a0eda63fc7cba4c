use std::ops::Range;

use egui::accesskit::Role;
use egui::{Color32, Response, Sense, Ui, WidgetInfo, vec2};
use mindle_document::word_differences;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::text::{Ghost, Look, Paragraph, TextLayout};

/// Each side is cut after this much.
const MAX_BYTES: usize = 20_000;

/// `after`, with what it has gained over `before` and what it has lost.
pub fn word_diff(ui: &mut Ui, before: &str, after: &str, face: Face) -> Response {
    let [before, after] = [before, after].map(|text| {
        let end = text.floor_char_boundary(MAX_BYTES);
        text[..end].trim_end().replace('\r', "") + if end < text.len() { " … (the rest is not shown)" } else { "" }
    });
    let theme = Theme::of(ui);
    let differences = word_differences(&before, &after);
    let paragraph =
        tinted(theme, &after, differences.iter().map(|difference| difference.after.clone()), face, theme.success);
    let ghosts = differences.iter().filter(|difference| !difference.before.is_empty()).map(|difference| {
        // Words that nothing replaces take the space before them along.
        let [start, at] = [(&before, difference.before.start), (&after, difference.after.start)]
            .map(|(text, at)| if difference.after.is_empty() { text[..at].trim_end().len() } else { at });
        Ghost { at, text: &before[start..difference.before.end], look: theme.deleted(face), origin: None }
    });
    let layout = TextLayout::with_ghosts(ui, paragraph, &ghosts.collect::<Vec<_>>(), ui.available_width());
    place(ui, &layout, &after, &format!("From: {before}\nTo: {after}"))
}

/// All of a text, with some ranges in another ink.
pub fn marked(
    ui: &mut Ui,
    text: &str,
    ranges: impl Iterator<Item = Range<usize>>,
    face: Face,
    ink: Color32,
) -> Response {
    let paragraph = tinted(Theme::of(ui), text, ranges, face, ink);
    let layout = TextLayout::with_ghosts(ui, paragraph, &[], ui.available_width());
    place(ui, &layout, text, text)
}

/// Cut to one line, with as little before `range` as keeps that in view.
pub fn one_marked_line(ui: &mut Ui, text: &str, range: Range<usize>) -> Response {
    let theme = Theme::of(ui);
    let room = (ui.available_width() / 7.0) as usize;
    let from = if range.end > room {
        text.ceil_char_boundary(range.start.saturating_sub(room.saturating_sub(range.len() + 2).min(10)))
    } else {
        0
    };
    let lead = if from > 0 { "…" } else { "" };
    let range = range.start - from + lead.len()..range.end - from + lead.len();
    let look = Look::plain(Face::UI, theme.text);
    let (shown, _) = super::labels::cut_to_fit(ui, &format!("{lead}{}", &text[from..]), look, ui.available_width(), 1);
    let range = shown.floor_char_boundary(range.start)..shown.floor_char_boundary(range.end);
    marked(ui, &shown, std::iter::once(range), Face::UI, theme.accent)
}

fn tinted<'a>(
    theme: &Theme,
    text: &'a str,
    ranges: impl Iterator<Item = Range<usize>>,
    face: Face,
    ink: Color32,
) -> Paragraph<'a> {
    let mut paragraph = Paragraph::plain(text, Look::plain(face, theme.text), (face.size * 1.5).round());
    paragraph.restyle(ranges.map(|range| (range, ink)).collect(), |span, ink| {
        span.look.color = *ink;
        span.look.ground = Some(theme.tint(*ink));
    });
    paragraph
}

fn place(ui: &mut Ui, layout: &TextLayout, text: &str, spoken: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), layout.size.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, spoken));
    layout.paint_fills(ui.painter(), rect.min);
    layout.paint(ui.painter(), rect.min, text);
    response
}
