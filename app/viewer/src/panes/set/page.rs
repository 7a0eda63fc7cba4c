//! Draws the files that are in view, and follows the pointer and the keys in them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::accesskit::Role;
use egui::{Align, CursorIcon, Layout, Rangef, Rect, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_document::Form;
use mindle_typeset::code::CodeOptions;
use mindle_typeset::flow::Typography;
use mindle_typeset::look::{Face, Theme};

use super::body::{Kind, Style};
use super::cursor::Cursor;
use super::file::FilePane;
use super::files::Files;
use super::items::{Item, name_of_fold};
use super::scroll::{Goal, SIDES, Scroll, Slot};
use super::text::Touch;
use super::{header, passages};
use crate::actions::UiAction;
use crate::cards::FileContext;
use crate::intent::Intent;
use crate::panes::keys::{Presses, Step};
use crate::shared::Shared;
use crate::style::text_style;
use crate::widgets::{icon, label, region};

const WIDTH_FOR_TWO_COLUMNS: f32 = 640.0;
/// How many unfolded files above and below the view are loaded.
const FILES_AHEAD: usize = 4;

pub struct SetPage<'a> {
    pub files: &'a mut Files,
    pub scroll: &'a mut Scroll,
    pub cursor: &'a mut Cursor,
    pub shared: &'a Shared,
    pub intents: &'a mut Vec<Intent>,
}

pub fn has_room_for_two_columns(viewport: Rect) -> bool {
    viewport.width() >= WIDTH_FOR_TWO_COLUMNS
}

impl SetPage<'_> {
    pub fn show(mut self, ui: &mut Ui) {
        let viewport = ui.max_rect();
        let style = self.style(ui);
        let has_scrolled = self.follow_input(ui);
        self.cursor.arrive(ui, self.files, self.scroll, &style);
        self.scroll.arrange(ui, self.files, &style, viewport);
        self.cursor.follow(self.files, self.scroll, viewport, has_scrolled);
        let slots = self.scroll.slots.clone();
        for own in slots.chunk_by(|one, next| one.file == next.file) {
            let id = ui.scope_id().with(self.files.all[own[0].file].path());
            self.show_file(&mut ui.new_child(UiBuilder::new().scope_id(id).max_rect(viewport)), own);
        }
        self.scroll.show_scrollbar(ui, &self.files.all, viewport);
    }

    fn style(&self, ui: &Ui) -> Style {
        let settings = self.shared.settings();
        let width = (ui.max_rect().width() - SIDES[0] - SIDES[1]).max(120.0).floor();
        let prose =
            Typography::of_page(text_style(settings), self.shared.theme, &Form::Markdown, width, ui.pixels_per_point());
        let is_side_by_side = settings.is_side_by_side && has_room_for_two_columns(ui.max_rect());
        let options = CodeOptions { is_side_by_side, ignores_space: settings.folds_white_space };
        Style { prose, code: Typography { width, ..prose }, options }
    }

    /// Returns whether the person has scrolled.
    fn follow_input(&mut self, ui: &Ui) -> bool {
        let presses = Presses::take(ui);
        for step in presses.steps {
            self.extend_selection(step, ui.max_rect());
        }
        if let Some(fraction) = presses.fraction {
            self.scroll.goal = Some(Goal::Fraction(fraction));
        }
        self.scroll.glide.add(presses.down);
        let text = self.cursor.file(self.files).and_then(|index| self.files.all[index].text.as_ref());
        let distance = crate::panes::wheel::distance(ui, text.is_some_and(|text| text.selection.is_held()));
        self.scroll.scroll_by(distance);
        distance != 0.0 || self.scroll.glide.is_moving() || matches!(self.scroll.goal, Some(Goal::Fraction(_)))
    }

    /// With nothing selected, it starts at the current change, or else at the first line in view.
    fn extend_selection(&mut self, step: Step, viewport: Rect) {
        let Some(index) = self.cursor.file(self.files) else { return };
        let file = &mut self.files.all[index];
        let Some(text) = &mut file.text else { return };
        if text.selection.whole().1.is_empty() {
            let first = text.body.sheets[text.body.side].hit(viewport.min + vec2(0.0, header::HEIGHT)).0;
            let (side, range) = text.passage().unwrap_or((text.body.side, first..first));
            text.selection.set(side, range.start..range.start);
        }
        let end = text.selection.extend(&text.body, step);
        let (side, range) = text.selection.whole();
        let unit = text.body.units_of(side, &(end..end)).start;
        text.opened.push(text.body.units_of(side, &range));
        file.outdate();
        self.scroll.goal = Some(Goal::Reveal(self.files.path_of(index), Item::Unit(unit)));
    }

    fn show_file(&mut self, ui: &mut Ui, slots: &[Slot]) {
        let viewport = ui.max_rect();
        let index = slots[0].file;
        let whole = Rect::from_x_y_ranges(viewport.x_range(), (slots[0].rect | slots[slots.len() - 1].rect).y_range());
        let file = &mut self.files.all[index];
        let units = slots
            .iter()
            .filter_map(|slot| if let Item::Unit(unit) = slot.item { Some((unit, slot.rect)) } else { None });
        if let Some(text) = &mut file.text {
            text.body.place(ui, units);
        }
        if whole.bottom() <= viewport.top() {
            return;
        }
        if file.is_folded() || file.row.detail.is_some() {
            file.seen.shown(ui);
        }
        if let Some(view) = file.row.view() {
            self.shared.shown.borrow_mut().painted(view);
        }
        let mut chosen = if file.is_folded() { None } else { self.show_text(ui, index, whole) };
        for slot in slots.iter().filter(|slot| slot.rect.intersects(viewport)) {
            let file = &mut self.files.all[index];
            match slot.item {
                Item::Narrowed | Item::Remark(_) | Item::Pictures => {
                    chosen = chosen.or(file.preamble.show(ui, slot.item, slot.rect))
                }
                Item::Fold { start, end } => show_fold(ui, file, start..end, slot.rect),
                _ => {}
            }
        }
        // It stays in view for as long as any of its file does.
        let mut top = if slots[0].item == Item::Header { whole.top().max(viewport.top()) } else { viewport.top() };
        top = top.min(whole.bottom() - header::HEIGHT).max(whole.top());
        let band = Rect::from_x_y_ranges(viewport.x_range(), top..=top + header::HEIGHT);
        let is_current = self.cursor.file(self.files) == Some(index);
        chosen = chosen.or(header::show(ui, band, self.files, &self.files.all[index], is_current));
        if let Some(action) = chosen {
            self.cursor.set(self.files, index);
            self.intents.push(Intent::Act(action));
        }
    }

    fn show_text(&mut self, ui: &mut Ui, index: usize, area: Rect) -> Option<UiAction> {
        let tells_unasked = self.files.tells_unasked(&self.files.all[index]);
        let file = &mut self.files.all[index];
        let context = file.row.view().map(|view| FileContext { view, shared: self.shared });
        let marks = context.map(|context| passages::marks(&file.passages(), context, &file.notes)).unwrap_or_default();
        let text = file.text.as_mut()?;
        let id = ui.scope_id().with("text");
        let touch = text.show(ui, id, area, marks);
        let in_view = Rangef::new(ui.max_rect().top() + header::HEIGHT, ui.max_rect().bottom());
        let has_chosen_stop = text.show_stops(ui, id, in_view, tells_unasked);
        let offered = text.offer_for_selection(ui);
        if let Some(response) = ui.read_response(id)
            && let Some(link) = text.menu(context.map(|context| context.view)).show(&response, self.shared)
            && let Some(view) = file.row.view()
        {
            self.intents.push(Intent::FollowLinkOf(view.clone(), link));
        }
        if touch.is_some() || has_chosen_stop {
            self.cursor.set(self.files, index);
            ui.request_repaint();
        }
        match touch {
            Some(Touch::Pressed) => ui.memory_mut(|memory| memory.stop_text_input()),
            Some(Touch::Clicked(character)) => self.click(index, character),
            None => {}
        }
        offered
    }

    /// A click on a highlight focuses its card; another goes on to the next note there, or to the link under it.
    fn click(&mut self, index: usize, character: Option<(usize, usize)>) {
        let focused = self.files.focused();
        self.files.unfocus_all_but(None);
        let file = &mut self.files.all[index];
        let (Some((side, offset)), Some(view), Some(text)) = (character, file.row.view(), &mut file.text) else {
            return;
        };
        let is_shown = |id| view.note(id).is_some_and(|note| Some(id) == focused || file.notes.shows(view, note));
        let covering = text
            .of_notes
            .iter()
            .rev()
            .filter(|passage| passage.side == side && passage.range.contains(&offset) && is_shown(passage.id));
        let covering: Vec<_> = covering.map(|passage| passage.id).collect();
        let next = covering.iter().position(|&id| Some(id) == focused).map_or(0, |at| at + 1);
        if let Kind::Prose(flow) = &mut text.body.kind
            && side == text.body.side
            && next == covering.len()
        {
            flow.toggle_hidden(offset);
            flow.toggle_fold(flow.document.block_at(offset));
            if let Some(link) = flow.document.link_at(offset) {
                self.intents.push(Intent::FollowLinkOf(view.clone(), link.into_owned()));
                return;
            }
        }
        if !covering.is_empty() {
            file.notes.attention.focus(Some(covering[next % covering.len()]));
            self.intents.push(Intent::ShowNotes);
        }
    }
}

fn show_fold(ui: &mut Ui, file: &mut FilePane, units: std::ops::Range<usize>, room: Rect) {
    let Some(text) = &mut file.text else { return };
    let theme = Theme::of(ui);
    let name = name_of_fold(&text.body, units.clone());
    let mut rect = room.with_min_y(room.bottom() - 27.0).with_max_y(room.bottom() - 3.0);
    let mut indent = 12.0;
    if let Kind::Prose(flow) = &text.body.kind {
        rect = Rect::from_center_size(rect.center(), vec2(flow.typography.width + 12.0, rect.height()));
        indent = 6.0;
    }
    let response = ui.interact(rect, ui.scope_id().with(("fold", units.start)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Show {name}")));
    ui.painter().rect_filled(rect, 5.0, theme.wash.gamma_multiply(if response.hovered() { 1.0 } else { 0.45 }));
    let inner = rect.shrink2(vec2(indent, 0.0));
    let ui = &mut region(ui, &units.start.to_string(), inner, Layout::left_to_right(Align::Center));
    icon(ui, Icon::UnfoldVertical, 12.0, theme.muted);
    label(ui, &name, Face::UI.size(12.0), theme.muted);
    if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        text.opened.push(units);
        file.outdate();
        ui.request_repaint();
    }
}

/// The files that should be loaded: those near the view, and those that the person or a note is concerned with.
pub fn wanted(files: &Files, scroll: &Scroll, cursor: &Cursor) -> BTreeSet<PathBuf> {
    let (Some(first), Some(last)) = (scroll.slots.first(), scroll.slots.last()) else { return BTreeSet::new() };
    let is_unfolded = |file: &&FilePane| !file.is_folded();
    let above = files.all[..first.file].iter().rev().filter(is_unfolded).take(FILES_AHEAD);
    let in_view = files.all[first.file..=last.file].iter().filter(is_unfolded);
    let below = files.all[last.file + 1..].iter().filter(is_unfolded).take(FILES_AHEAD);
    let is_busy = |file: &&FilePane| file.notes.cards.drafts.iter().next().is_some();
    let current = cursor.file(files).map(|index| &files.all[index]);
    let all = above.chain(in_view).chain(below).chain(files.all.iter().filter(is_busy)).chain(current);
    all.map(|file| file.path().to_owned()).collect()
}
