//! The headings, with the one that is being read lit and kept in view.

use egui::{Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use mindle_document::{BlockKind, Document, Progress};
use mindle_library::DocumentId;
use mindle_pdf::Heading;
use mindle_typeset::look::{Face, Theme};

use crate::intent::Intent;
use crate::panes::file::FilePane;
use crate::panes::review::ReviewPane;
use crate::shared::{Destination, Shared};
use crate::widgets::{ITEM_HEIGHT, MenuItem, Tally, wrapped};

/// A heading counts as reached once it is this near the top of the view.
const READING_LINE: f32 = 90.0;

#[derive(Default)]
pub struct Outline {
    /// The document and the heading that it last scrolled to.
    followed: Option<(DocumentId, usize)>,
}

impl Outline {
    pub fn show(&mut self, ui: &mut Ui, pane: Option<&mut ReviewPane>, shared: &Shared) -> Option<Intent> {
        let Some(pane) = pane else { return show_nothing(ui, false) };
        let texts = pane.review.set.as_ref().and_then(|set| pane.page.set_texts.get(ui, set, shared));
        let page = &pane.page;
        // In a set each file has a row above its headings.
        let lead = usize::from(!page.files.is_alone());
        let (mut parts, mut count, mut current) = (Vec::new(), 0, 0);
        for (index, file) in page.files.all.iter().enumerate() {
            let document = file.document().or_else(|| Some(&texts.as_ref()?.get(file.path())?.after));
            let Some(headings) =
                document.map(|document| Headings::of(file, document)).filter(|headings| headings.count() > 0)
            else {
                continue;
            };
            if page.current_file().is_some_and(|own| index <= own) {
                current = count + lead + headings.reached_at(page.top_of_text() + READING_LINE);
            }
            let first = count;
            count += lead + headings.count();
            parts.push((first, headings));
        }
        if count == 0 {
            return show_nothing(ui, pane.view().pdf.is_some());
        }
        let mut chosen = None;
        let area = ScrollArea::vertical().id_salt(pane.id()).auto_shrink(false);
        area.show_rows(ui, ITEM_HEIGHT, count, |ui, rows| {
            if self.followed != Some((pane.id(), current)) {
                self.followed = Some((pane.id(), current));
                let corner = ui.cursor().min + vec2(0.0, (current as f32 - rows.start as f32) * ITEM_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ITEM_HEIGHT)).expand2(vec2(0.0, 40.0)), None);
            }
            for row in rows {
                let (first, headings) = &parts[parts.partition_point(|(first, _)| *first <= row) - 1];
                let path = headings.file.path();
                let destination = ui.push_id(row, |ui| match (row - first).checked_sub(lead) {
                    Some(index) => headings.show(ui, index, row == current),
                    None => {
                        let name = page.files.name_of(path);
                        ui.add(MenuItem::new(&name).icon(Icon::FileText).color(shared.theme.muted))
                            .clicked()
                            .then_some(Destination::Fragment(None))
                    }
                });
                chosen =
                    destination.inner.map(|destination| Intent::GoTo(path.to_owned(), destination)).or(chosen.take());
            }
        });
        chosen
    }
}

fn show_nothing(ui: &mut Ui, is_pdf: bool) -> Option<Intent> {
    let text = if is_pdf { "This PDF has no outline." } else { "Headings will be listed here." };
    ui.add_space(12.0);
    ui.vertical_centered(|ui| wrapped(ui, text, Face::UI, Theme::of(ui).muted));
    None
}

/// Those in a file's text, or a PDF's own.
struct Headings<'a> {
    file: &'a FilePane,
    document: &'a Document,
    of_pdf: Option<&'a [Heading]>,
    top_level: usize,
}

impl<'a> Headings<'a> {
    fn of(file: &'a FilePane, document: &'a Document) -> Self {
        let of_pdf = file.view().and_then(|view| view.pdf.as_ref()).map(|pdf| &pdf.navigation().outline[..]);
        let headings = Self { file, document, of_pdf, top_level: 0 };
        Self {
            top_level: (0..headings.count().min(200)).map(|index| headings.level(index)).min().unwrap_or(0),
            ..headings
        }
    }

    fn count(&self) -> usize {
        self.of_pdf.map_or(self.document.headings().len(), <[_]>::len)
    }

    fn level(&self, index: usize) -> usize {
        let document = self.document;
        match self.of_pdf {
            Some(outline) => outline[index].depth,
            None if let BlockKind::Heading(level) = document.blocks()[document.headings()[index]].kind => level.into(),
            None => 1,
        }
    }

    /// Returns where it leads, if it was clicked.
    fn show(&self, ui: &mut Ui, index: usize, is_current: bool) -> Option<Destination> {
        let theme = Theme::of(ui);
        let (title, destination) = match self.of_pdf {
            Some(outline) => (outline[index].title.clone(), Destination::Paper(outline[index].target)),
            None => (
                self.document.title_of(self.document.headings()[index]),
                Destination::Block(self.document.headings()[index]),
            ),
        };
        let depth = self.level(index).saturating_sub(self.top_level).min(6);
        let color = if is_current || depth == 0 { theme.text } else { theme.muted };
        let progress = self.progress_under(index).map(|progress| progress.to_string());
        let item = MenuItem::new(&title).detail(progress).depth(depth).lit(is_current).color(color);
        ui.add(item.tallies(tallies(self, index, theme).into_iter().flatten())).clicked().then_some(destination)
    }

    /// Of the tasks in its section, with those under lesser headings.
    fn progress_under(&self, index: usize) -> Option<Progress> {
        self.document.progress()?;
        let headings = self.document.headings();
        let next = (index + 1..headings.len()).find(|&next| self.level(next) <= self.level(index));
        self.document.progress_in(headings[index]..next.map_or(usize::MAX, |next| headings[next]))
    }

    /// The last that is above a height on screen.
    fn reached_at(&self, line: f32) -> usize {
        let Some(body) = self.file.body() else { return 0 };
        if let Some(outline) = self.of_pdf {
            let Some(paper) = body.papers().filter(|paper| paper.rect.top() < line).last() else { return 0 };
            let reached = (paper.page, (line - paper.rect.top()) / paper.scale);
            return outline
                .iter()
                .rposition(|entry| (entry.target.page, entry.target.top.unwrap_or(0.0)) <= reached)
                .unwrap_or(0);
        }
        let unit =
            body.sheet().blocks.iter().rfind(|placed| placed.body().top() < line).map_or(0, |placed| placed.index);
        let reached = self.document.block_at(body.start_of(unit));
        self.document.headings().partition_point(|&block| block <= reached).saturating_sub(1)
    }

    /// In the reading text. One past the last starts nowhere.
    fn start(&self, index: usize) -> Option<usize> {
        let document = self.document;
        let Some(outline) = self.of_pdf else {
            return Some(document.blocks()[*document.headings().get(index)?].text.start);
        };
        let target = outline.get(index)?.target;
        let line = self.file.view()?.pdf.as_ref()?.pages()[target.page].line_after(target.left, target.top);
        Some(document.blocks()[target.page].text.start + line.map_or(0, |line| line.range().start))
    }
}

/// Of what lies between a heading and the next. The first also has what is above it.
fn tallies(headings: &Headings<'_>, index: usize, theme: &Theme) -> Option<[Tally; 2]> {
    let view = headings.file.view()?;
    let start_of = |index| headings.start(index).unwrap_or(usize::MAX);
    let start = if index == 0 { 0 } else { start_of(index) };
    let section = start..start_of(index + 1).max(start);
    let open = view.notes().filter(|note| note.annotation.is_open() && !note.annotation.is_plain_highlight());
    let notes = open.filter(|note| note.reading().is_some_and(|range| section.contains(&range.start))).count();
    let near = view.changes().into_iter().flat_map(|changes| changes.near(&section).1);
    let changes = near.filter(|hunk| section.contains(&hunk.reading.start)).count();
    Some([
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
    ])
}
