//! The headings, with the one that is being read lit and kept in view.

use egui::{Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use mindle_document::BlockKind;
use mindle_library::{DocumentId, FileView};
use mindle_pdf::Heading;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::page::Page;

use crate::intent::Intent;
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
    pub fn show(&mut self, ui: &mut Ui, reading: Option<&Reading>) -> Option<Intent> {
        let theme = Theme::of(ui);
        let headings = reading.map(|reading| (reading, Headings::of(&reading.view)));
        let Some((Reading { view, page, .. }, headings)) = headings.filter(|(_, headings)| headings.count() > 0) else {
            let is_pdf = reading.is_some_and(|reading| reading.view.pdf.is_some());
            let text = if is_pdf { "This PDF has no outline." } else { "Headings will be listed here." };
            ui.add_space(12.0);
            ui.vertical_centered(|ui| wrapped(ui, text, Face::UI, theme.muted));
            return None;
        };
        let current = headings.reached_on(page);
        let top_level = (0..headings.count().min(200)).map(|index| headings.level(index)).min().unwrap_or(0);

        let mut chosen = None;
        let area = ScrollArea::vertical().id_salt(view.id).auto_shrink(false);
        area.show_rows(ui, ITEM_HEIGHT, headings.count(), |ui, rows| {
            if self.followed != Some((view.id, current)) {
                self.followed = Some((view.id, current));
                let corner = ui.cursor().min + vec2(0.0, (current as f32 - rows.start as f32) * ITEM_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ITEM_HEIGHT)).expand2(vec2(0.0, 40.0)), None);
            }
            for index in rows {
                let (title, intent) = headings.entry(index);
                let depth = headings.level(index).saturating_sub(top_level).min(6);
                let color = if index == current || depth == 0 { theme.text } else { theme.muted };
                let item = MenuItem::new(&title).depth(depth).lit(index == current).color(color);
                let item = item.tallies(tallies(&headings, index, theme));
                if ui.push_id(index, |ui| ui.add(item)).inner.clicked() {
                    chosen = Some(intent);
                }
            }
        });
        chosen
    }
}

/// Those in the text, or a PDF's own.
struct Headings<'a> {
    view: &'a FileView,
    of_pdf: Option<&'a [Heading]>,
}

impl<'a> Headings<'a> {
    fn of(view: &'a FileView) -> Self {
        Self { view, of_pdf: view.pdf.as_ref().map(|pdf| &pdf.navigation().outline[..]) }
    }

    fn count(&self) -> usize {
        self.of_pdf.map_or(self.view.document.headings().len(), <[_]>::len)
    }

    fn level(&self, index: usize) -> usize {
        let document = &self.view.document;
        match self.of_pdf {
            Some(outline) => outline[index].depth,
            None if let BlockKind::Heading(level) = document.blocks()[document.headings()[index]].kind => level.into(),
            None => 1,
        }
    }

    fn entry(&self, index: usize) -> (String, Intent) {
        if let Some(outline) = self.of_pdf {
            return (outline[index].title.clone(), Intent::GoToPaper(outline[index].target));
        }
        let block = self.view.document.headings()[index];
        (self.view.document.title_of(block), Intent::GoToHeading(block))
    }

    fn reached_on(&self, page: &Page) -> usize {
        let line = page.viewport.top() + READING_LINE;
        if let Some(outline) = self.of_pdf {
            let Some(paper) = page.papers().filter(|paper| paper.rect.top() < line).last() else { return 0 };
            let reached = (paper.page, (line - paper.rect.top()) / paper.scale);
            return outline
                .iter()
                .rposition(|entry| (entry.target.page, entry.target.top.unwrap_or(0.0)) <= reached)
                .unwrap_or(0);
        }
        let reached =
            page.sheet.blocks.iter().rfind(|placed| placed.body().top() < line).map_or(0, |placed| placed.index);
        self.view.document.headings().partition_point(|&block| block <= reached).saturating_sub(1)
    }

    /// In the reading text. One past the last starts nowhere.
    fn start(&self, index: usize) -> Option<usize> {
        let document = &self.view.document;
        let Some(outline) = self.of_pdf else {
            return Some(document.blocks()[*document.headings().get(index)?].text.start);
        };
        let target = outline.get(index)?.target;
        let line = self.view.pdf.as_ref()?.pages()[target.page].line_after(target.left, target.top);
        Some(document.blocks()[target.page].text.start + line.map_or(0, |line| line.range().start))
    }
}

/// Of what lies between a heading and the next. The first also has what is above it.
fn tallies(headings: &Headings<'_>, index: usize, theme: &Theme) -> [Tally; 2] {
    let view = headings.view;
    let start_of = |index| headings.start(index).unwrap_or(usize::MAX);
    let start = if index == 0 { 0 } else { start_of(index) };
    let section = start..start_of(index + 1).max(start);
    let open = view.notes().filter(|note| note.annotation.is_open() && !note.annotation.is_plain_highlight());
    let notes = open.filter(|note| note.reading().is_some_and(|range| section.contains(&range.start))).count();
    let near = view.changes().into_iter().flat_map(|changes| changes.near(&section).1);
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
