//! The headings, with the one that is being read lit and kept in view.

use egui::{Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use mindle_document::BlockKind;
use mindle_library::{DocumentId, FileView};
use mindle_typeset::look::{Face, Theme};

use crate::panes::document::Reading;
use crate::widgets::{ITEM_HEIGHT, MenuItem, Tally, wrapped};

/// A heading counts as reached once it is this near the top of the view.
const READING_LINE: f32 = 90.0;

#[derive(Default)]
pub struct Outline {
    /// The document and the heading that it last scrolled to.
    followed: Option<(DocumentId, usize)>,
}

impl Outline {
    /// Returns the block of the heading that was clicked.
    pub fn show(&mut self, ui: &mut Ui, reading: Option<&Reading>) -> Option<usize> {
        let theme = Theme::of(ui);
        let Some(Reading { view, page, .. }) = reading.filter(|reading| !reading.view.document.headings().is_empty())
        else {
            ui.add_space(12.0);
            ui.vertical_centered(|ui| wrapped(ui, "Headings will be listed here.", Face::UI, theme.muted));
            return None;
        };
        let headings = view.document.headings();
        let line = page.viewport.top() + READING_LINE;
        let reached =
            page.sheet.blocks.iter().rfind(|placed| placed.body().top() < line).map_or(0, |placed| placed.index);
        let current = headings.partition_point(|&block| block <= reached).saturating_sub(1);
        let level = |block: usize| match view.document.blocks()[block].kind {
            BlockKind::Heading(level) => level,
            _ => 1,
        };
        let top_level = headings.iter().take(200).map(|&block| level(block)).min().unwrap_or(1);

        let mut chosen = None;
        let area = ScrollArea::vertical().id_salt(view.id).auto_shrink(false);
        area.show_rows(ui, ITEM_HEIGHT, headings.len(), |ui, rows| {
            if self.followed != Some((view.id, current)) {
                self.followed = Some((view.id, current));
                let corner = ui.cursor().min + vec2(0.0, (current as f32 - rows.start as f32) * ITEM_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ITEM_HEIGHT)).expand2(vec2(0.0, 40.0)), None);
            }
            for index in rows {
                let block = headings[index];
                let title = view.document.title_of(block);
                let depth = level(block).saturating_sub(top_level);
                let color = if index == current || depth == 0 { theme.text } else { theme.muted };
                let item = MenuItem::new(&title).depth(depth.into()).lit(index == current).color(color);
                let item = item.tallies(tallies(view, index, theme));
                if ui.push_id(block, |ui| ui.add(item)).inner.clicked() {
                    chosen = Some(block);
                }
            }
        });
        chosen
    }
}

/// Of what lies between a heading and the next. The first also has what is above it.
fn tallies(view: &FileView, index: usize, theme: &Theme) -> [Tally; 2] {
    let document = &view.document;
    let start_of =
        |index: usize| document.headings().get(index).map_or(usize::MAX, |&it| document.blocks()[it].text.start);
    let section = if index == 0 { 0 } else { start_of(index) }..start_of(index + 1);
    let open = view.notes().filter(|note| note.annotation.is_open() && !note.annotation.is_plain_highlight());
    let notes = open.filter(|note| note.reading().is_some_and(|range| section.contains(&range.start))).count();
    let near = view.changes.iter().flat_map(|changes| changes.near(&section).1);
    let changes = near.filter(|hunk| section.contains(&hunk.reading.start)).count();
    [
        Tally {
            count: notes,
            icon: Icon::MessageSquare,
            color: theme.muted,
            meaning: if notes == 1 { "note" } else { "notes" },
        },
        Tally {
            count: changes,
            icon: Icon::Diff,
            color: theme.success,
            meaning: if changes == 1 { "change" } else { "changes" },
        },
    ]
}
