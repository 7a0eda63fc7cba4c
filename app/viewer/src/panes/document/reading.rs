//! The page as it is read: scrolling, selecting, and the marks on it.

use egui::{Context, Sense, Ui};
use mindle_library::Purpose;
use mindle_notes::Note;
use mindle_typeset::flow::{Gesture, Mark, Typography};
use mindle_typeset::look::Face;
use mindle_typeset::media::Source;

use super::Tab;
use crate::actions::UiAction;
use crate::shared::Shared;
use crate::window::empty_state;

/// More ticks than this would paint the whole scrollbar.
const MAX_TICKS: usize = 300;

impl Tab {
    /// Returns what was chosen in the bubble.
    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared, typography: Typography) -> Option<UiAction> {
        if self.show_zoom(ui) {
            return None;
        }
        shared.shown.borrow_mut().painted(&self.view);
        let viewport = ui.max_rect();
        let response = ui.interact(viewport, ui.scope_id().with("text"), Sense::CLICK | Sense::DRAG);
        self.scroll(ui);
        self.follow_keys(ui);
        self.describe_page(ui, &response);
        if let Some(range) = self.board.to_reveal.take().and_then(|id| self.board.range_of(&self.view, id)) {
            self.page.reveal(range);
        }
        self.page.arrange(
            ui,
            viewport,
            typography,
            self.view.changes.as_ref().filter(|_| !shared.settings().hides_changes),
        );
        if self.page.flow.block_count() == 0 {
            empty_state(ui, "This file has nothing to read yet", "Its text will appear here as soon as it is saved.");
        }

        match self.selector.track(ui, &response, &self.view.document, &self.page.sheet) {
            Some(Gesture::Clicked(offset)) => {
                self.click(ui, offset);
                ui.request_repaint();
            }
            Some(Gesture::Pressed) => ui.memory_mut(|memory| memory.stop_text_input()),
            Some(Gesture::Selected) | None => {}
        }
        let marks = self.marks(shared);
        self.page.describe_unseen(ui, response.id, true);
        self.page.flow.show(ui, response.id, &self.page.sheet, &marks);
        self.page.describe_unseen(ui, response.id, false);
        self.show_link_target(ui, &response, shared);
        self.show_scrollbar(ui, shared);
        self.show_find(ui);
        self.show_change_bars(ui, shared);
        self.show_editor(ui, shared);
        if self.board.drafts.source_edit().is_some() {
            return None;
        }
        self.show_bubble(ui, shared).or(self.show_changes_bar(ui, shared))
    }

    fn describe_page(&self, ui: &Ui, response: &egui::Response) {
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Document, ui.is_enabled(), "Document"));
    }

    fn scroll(&mut self, ui: &Ui) {
        let (viewport, page) = (ui.max_rect(), &mut self.page);
        if ui.rect_contains_pointer(viewport) || self.selector.is_held() {
            page.scroll_by(-ui.input(|input| input.smooth_scroll_delta.y));
        }
        if let Some(pointer) = ui.input(|input| input.pointer.interact_pos()).filter(|_| self.selector.is_held()) {
            let beyond = pointer.y - viewport.y_range().shrink(12.0).clamp(pointer.y);
            if beyond != 0.0 {
                page.scroll_by(beyond * 14.0 * ui.input(|input| input.stable_dt));
                ui.request_repaint();
            }
        }
    }

    /// A click on a highlight focuses its card; another goes on to the next note there, or to the link under it.
    fn click(&mut self, ctx: &Context, offset: Option<usize>) {
        let figure = offset.and_then(|offset| self.page.sheet.figure_at(&self.view.document, offset));
        if let Some(figure) = figure.filter(|figure| figure.is_unasked()) {
            return figure.slot.fetch(ctx);
        }
        let covers =
            |note: &Note<'_>| note.reading().zip(offset).is_some_and(|(range, offset)| range.contains(&offset));
        let notes = self.view.notes().rev().filter(covers).filter(|note| self.board.shows(&self.view, *note));
        let ids: Vec<_> = notes.map(|note| note.annotation.id).collect();
        let next = ids.iter().position(|&id| Some(id) == self.board.focused).map_or(0, |at| at + 1);
        match offset.and_then(|offset| self.view.document.link_at(offset)) {
            Some(link) if next == ids.len() => self.board.to_follow = Some(link.into_owned()),
            None if let Some(offset) = offset.filter(|_| ids.is_empty()) => {
                self.selector.set(figure.map_or(offset..offset, |figure| figure.text.clone()));
                self.page.flow.toggle_fold(self.view.document.block_at(offset));
                self.board.focus(None);
            }
            _ => self.board.focus(ids.get(next).or(ids.first()).copied()),
        }
    }

    fn marks(&self, shared: &Shared) -> Vec<Mark> {
        let theme = if self.view.pdf.is_some() { shared.theme.on_paper() } else { shared.theme };
        let in_view = self.page.sheet.range();
        let mark = |range, alias: &str, is_focused: bool| {
            let color = shared.color_of(&self.view, alias);
            Mark { range, fill: theme.highlight_fill(color), underline: is_focused.then_some(color) }
        };
        let notes = self.view.notes().filter_map(|note| {
            let range = note.reading().filter(|range| range.start < in_view.end && in_view.start < range.end)?;
            let is_focused = self.board.focused == Some(note.annotation.id);
            self.board.shows(&self.view, note).then(|| mark(range, note.annotation.alias(), is_focused))
        });
        let drafts = self
            .board
            .drafts
            .iter()
            .filter(|entry| matches!(entry.draft.purpose, Purpose::Note(_)))
            .map(|entry| mark(entry.range.clone(), &shared.me().alias, true));
        let mut marks: Vec<_> = notes.chain(drafts).collect();
        marks.sort_by_key(|mark| mark.underline.is_some());

        let plain = |range: &std::ops::Range<usize>, fill| Mark { range: range.clone(), fill, underline: None };
        marks.extend(self.find.matches_in(&in_view).iter().map(|range| plain(range, theme.match_fill)));
        let is_match = self.find.is_open && self.find.index_of(&self.selector.range).is_some();
        marks
            .push(Mark { underline: is_match.then_some(theme.accent), ..plain(&self.selector.range, theme.selection) });
        marks
    }

    fn show_scrollbar(&mut self, ui: &Ui, shared: &Shared) {
        let (view, board) = (&self.view, &self.board);
        let (spacing, mut next) = (view.document.reading().len() / MAX_TICKS, 0);
        let mut color = ("", egui::Color32::TRANSPARENT);
        let notes = view.notes().filter_map(|note| {
            let (start, alias) = (note.reading().filter(|it| it.start >= next)?.start, note.annotation.alias());
            board.shows(view, note).then(|| {
                next = start + spacing;
                if color.0 != alias {
                    color = (alias, shared.color_of(view, alias));
                }
                (start, color.1)
            })
        });
        let matches = self.find.matches_in(&(0..usize::MAX));
        let matches = matches.iter().step_by(matches.len().div_ceil(MAX_TICKS).max(1));
        let hunks = view.changes.as_ref().filter(|_| !shared.settings().hides_changes).map_or(&[][..], |it| it.hunks());
        let hunks = hunks.iter().step_by(hunks.len().div_ceil(MAX_TICKS).max(1));
        let others = hunks
            .map(|it| (it.reading.start, shared.theme.success))
            .chain(matches.map(|it| (it.start, shared.theme.text)));
        self.page.show_scrollbar(ui, notes.chain(others));
    }

    /// A link's words can claim anything, so its target shows in the corner as it does in a browser.
    fn show_link_target(&self, ui: &Ui, response: &egui::Response, shared: &Shared) {
        let hovered = response.hover_pos().filter(|_| !self.selector.is_held());
        let Some(offset) = hovered.and_then(|pointer| self.page.sheet.hit(pointer).1) else { return };
        let unasked = self.page.sheet.figure_at(&self.view.document, offset).filter(|figure| figure.is_unasked());
        let link = match unasked.map(|figure| &figure.slot.source) {
            Some(Source::Web(url)) => Some(format!("Click to load {url}").into()),
            _ => self.view.document.link_at(offset),
        };
        let Some(link) = link else { return };
        ui.set_cursor_icon(egui::CursorIcon::PointingHand);
        let mut job = Face::SMALL.job(link, shared.theme.muted);
        job.wrap = egui::text::TextWrapping::truncate_at_width(response.rect.width() * 0.7);
        let galley = ui.painter().layout_job(job);
        let rect = egui::Align2::LEFT_BOTTOM.align_size_within_rect(galley.size(), response.rect.shrink(12.0));
        ui.painter().rect(
            rect.expand2([7.0, 4.0].into()),
            5.0,
            shared.theme.raised,
            shared.theme.line(),
            egui::StrokeKind::Inside,
        );
        ui.painter().galley(rect.min, galley, shared.theme.muted);
    }
}
