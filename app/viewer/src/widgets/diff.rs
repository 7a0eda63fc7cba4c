use egui::accesskit::Role;
use egui::{Response, Sense, Ui, WidgetInfo, vec2};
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
    let (theme, differences) = (Theme::of(ui), word_differences(&before, &after));
    let mut paragraph = Paragraph::plain(&after, Look::plain(face, theme.text), (face.size * 1.5).round());
    let insertions = differences.iter().map(|it| (it.after.clone(), theme.success));
    paragraph.restyle(insertions.collect(), |span, ink| {
        (span.look.color, span.look.ground) = (*ink, Some(theme.tint(*ink)))
    });
    let ghosts = differences.iter().filter(|it| !it.before.is_empty()).map(|it| {
        // Words that nothing replaces take the space before them along.
        let [start, at] = [(&before, it.before.start), (&after, it.after.start)]
            .map(|(text, at)| if it.after.is_empty() { text[..at].trim_end().len() } else { at });
        Ghost { at, text: &before[start..it.before.end], look: theme.deleted(face), origin: None }
    });
    let layout = TextLayout::with_ghosts(ui, paragraph, &ghosts.collect::<Vec<_>>(), ui.available_width());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), layout.size.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("From: {before}\nTo: {after}")));
    layout.paint_fills(ui.painter(), rect.min);
    layout.paint(ui.painter(), rect.min, &after);
    response
}
