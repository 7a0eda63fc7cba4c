//! Draws a file's items, and follows the pointer in them.

use super::items::Item;
use super::style::{SIDES, Style};
use super::text::Text;
use super::zoom::Zoom;
use super::{FilePane, editor, gutter, header, passages, pointer, regions, verbs};
use crate::actions::UiAction;
use crate::cards::FileContext;
use crate::intent::Intent;
use crate::panes::bubble::{COPY, HIGHLIGHT, NOTE, SUGGEST, offer};
use crate::panes::text_menu::TextMenu;
use crate::shared::Shared;
use egui::accesskit::{self, Role};
use egui::{Rangef, Rect, Response, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use mindle_document::{Pair, Side};
use mindle_notes::Place;
use mindle_sidecar::Id;
use mindle_typeset::flow::{FigureIntent, Gesture, Mark};

/// How far beyond the view a screen reader can get before it asks for a block to be scrolled to.
const DESCRIBED_BLOCKS: usize = 300;

/// What the page tells a file for one frame.
pub struct Drawing<'a> {
    pub shared: &'a Shared,
    pub style: &'a Style,
    /// An earlier version, which takes no notes.
    pub is_read_only: bool,
    /// A click puts the caret in the text.
    pub is_editing: bool,
    /// The arrows move one in this file.
    pub has_caret: bool,
    pub can_revert: bool,
    pub is_finding: bool,
    pub tells_unasked: bool,
    /// A change that scrolls into view becomes the current one.
    pub follows_changes: bool,
    /// In the whole review.
    pub focused_note: Option<Id>,
}

/// What the person has done in a file.
#[derive(Default)]
pub struct Happenings {
    /// Keys are to act on this file from now on.
    pub is_touched: bool,
    pub has_chosen_stop: bool,
    /// A click has given the focus to this note, or taken it from all.
    pub focus: Option<Option<Id>>,
    pub zoom: Option<Zoom>,
    /// A screen reader wants this block in view.
    pub wanted_block: Option<usize>,
    pub intents: Vec<Intent>,
}

impl FilePane {
    pub fn place(&mut self, ctx: &egui::Context, style: &Style, slots: &[(Item, Rect)]) {
        let unit_in = |&(item, rect): &(Item, Rect)| match item {
            Item::Unit(unit) if self.items.fold_at(unit).is_none() => Some((unit, rect)),
            _ => None,
        };
        if let Some(text) = &mut self.text {
            text.body.place(ctx, style, slots.iter().filter_map(unit_in));
        }
    }

    /// All but its header. `area` is the room of the `slots` that it has been placed in.
    pub fn show(&mut self, ui: &mut Ui, slots: &[(Item, Rect)], area: Rect, drawing: &Drawing<'_>) -> Happenings {
        let mut happenings = Happenings::default();
        if !self.is_folded() {
            self.show_text(ui, area, drawing, &mut happenings);
        }
        let viewport = ui.max_rect();
        for &(item, rect) in slots.iter().filter(|(_, rect)| rect.intersects(viewport)) {
            let rect = Rect::from_x_y_ranges(rect.left() + SIDES[0]..=rect.right() - SIDES[1], rect.y_range());
            match item {
                Item::Narrowed | Item::Remark(_) | Item::Pictures
                    if let Some(action) = self.preamble.show(ui, item, rect) =>
                {
                    happenings.ask(action)
                }
                Item::Unit(unit) if self.items.is_edited(unit) => {}
                Item::Unit(unit) if let Some(units) = self.items.fold_at(unit) => {
                    self.show_fold(ui, drawing, units, rect)
                }
                _ => {}
            }
        }
        let top = area.top().max(viewport.top()) + if drawing.style.is_alone { 0.0 } else { header::HEIGHT };
        if let Some(text) = self.shown_text().filter(|text| !drawing.is_read_only && !text.has_selection())
            && let Some(action) = verbs::offer(ui, text, Rangef::new(top, viewport.bottom()), drawing.can_revert)
        {
            happenings.ask(action);
        }
        happenings
    }

    fn show_text(&mut self, ui: &mut Ui, area: Rect, drawing: &Drawing<'_>, happenings: &mut Happenings) {
        let Drawing { shared, style, .. } = *drawing;
        if self.text.is_none() {
            return;
        }
        let id = ui.scope_id().with("text");
        let response = ui.interact(area, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Document, ui.is_enabled(), "Document"));
        self.follow_pointer(ui, &response, drawing, happenings);
        let marks = self.marks(drawing);
        let Some(text) = &mut self.text else { return };
        let view = self.row.view().filter(|_| !drawing.is_read_only);
        let describes_unseen = style.is_alone && self.items.folds.is_empty();
        happenings.wanted_block = describes_unseen.then(|| describe_unseen(ui, id, text, true)).flatten();
        text.body.show(ui, id, &marks);
        let figure_intent = text.body.flow().and_then(|flow| flow.show_figure_buttons(ui, id, text.body.sheet()));
        happenings.wanted_block =
            happenings.wanted_block.or(describes_unseen.then(|| describe_unseen(ui, id, text, false)).flatten());
        let (side, selection) = text.selection.whole();
        if let Some(flow) = text.body.flow().filter(|_| side == text.body.shape.side) {
            flow.describe_selection(ui, id, &selection);
        }
        if drawing.has_caret {
            crate::input::set_page_with_caret(ui, id);
        }
        match figure_intent {
            Some(FigureIntent::Zoom(figure)) => happenings.zoom = Some(Zoom::new(&figure)),
            Some(FigureIntent::Note(figure)) => {
                text.selection.set(text.body.shape.side, figure.text);
                happenings.ask(UiAction::Note);
            }
            None => {}
        }
        let top = ui.max_rect().top() + if style.is_alone { 0.0 } else { header::HEIGHT };
        let heights = Rangef::new(top, ui.max_rect().bottom());
        happenings.has_chosen_stop |=
            text.stops.show(ui, id, &text.body, heights, drawing.tells_unasked, drawing.follows_changes);
        happenings.is_touched |= happenings.has_chosen_stop || happenings.zoom.is_some();
        pointer::show_link_target(ui, &response, text);
        let Some(view) = view else { return };

        if gutter::show_plus(ui, &response, text) {
            happenings.ask(UiAction::Note);
        }
        let (side, _) = text.selection.whole();
        let menu = TextMenu {
            view: Some(&**view).filter(|_| side == Side::After),
            is_in_file: self.row.is_in_file(),
            document: text.body.document(side),
            sheet: &text.body.sheets[side],
            selection: text.selection.get(&text.body).map(|(_, range)| range),
        };
        happenings.intents.extend(menu.show(&response, shared).map(|link| Intent::FollowLink(view.clone(), link)));
        regions::paint(ui, view, &text.body, text.region.chosen, &self.notes, shared);
        text.paper_links.show(ui, &response, &text.body);
        if self.row.is_in_file()
            && let Some(edit) =
                pointer::show_task_boxes(ui, &text.body).and_then(|block| editor::toggle_task(view, block))
        {
            shared.edit_document(view, edit);
        }
        if !drawing.is_finding
            && self.notes.cards.drafts.source_edit().is_none()
            && let Some(action) = self.show_bubble(ui, &shared.settings().presets)
        {
            happenings.ask(action);
        }
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, drawing: &Drawing<'_>, happenings: &mut Happenings) {
        let Some(text) = &mut self.text else { return };
        let gesture = text.selection.track(ui, response, &text.body);
        if text.region.track(ui, response, &text.body) {
            text.selection.clear();
            return;
        }
        match gesture {
            Some(Gesture::Pressed) => ui.memory_mut(|memory| memory.stop_text_input()),
            Some(_) if drawing.is_editing && text.selection.whole().0 == Side::After => {
                text.stops.current = None;
                happenings.ask(UiAction::EditSource);
            }
            Some(Gesture::Clicked(Some(offset)))
                if ui.input(|input| input.modifiers.command)
                    && matches!(text.body.shape.texts.after.form(), mindle_document::Form::Code { .. }) =>
            {
                let (side, _) = text.selection.whole();
                text.selection.set(side, offset..offset);
                happenings.ask(UiAction::ShowDefinition);
            }
            Some(Gesture::Clicked(offset)) if let Some(position) = ui.input(|input| input.pointer.interact_pos()) => {
                happenings.has_chosen_stop = text.stops.click(&text.body, position);
                if !happenings.has_chosen_stop && !drawing.style.is_alone {
                    text.stops.current = None;
                }
                let (focus, intent) = match self.row.view().filter(|_| !drawing.is_read_only) {
                    Some(view) => pointer::click(ui, position, offset, text, (view, &self.notes), drawing.focused_note),
                    None => (None, None),
                };
                happenings.focus = Some(focus);
                happenings.intents.extend(intent.or(focus.map(|_| Intent::ShowNotes)));
            }
            _ => return,
        }
        happenings.is_touched = true;
    }

    /// Later ones cover earlier ones.
    fn marks(&self, drawing: &Drawing<'_>) -> Pair<Vec<Mark>> {
        let Some(text) = &self.text else { return Pair::default() };
        let (body, shared) = (&text.body, drawing.shared);
        let is_paper = body.flow().is_some_and(|flow| flow.base.pdf.is_some());
        let theme = if is_paper { shared.theme.on_paper() } else { shared.theme };
        let of_drafts = passages::of_drafts(body, &self.notes.cards.drafts);
        let of_notes = |view| {
            passages::marks(
                text.of_notes.iter().chain(&of_drafts),
                body,
                FileContext { view, shared },
                &self.notes,
                theme,
            )
        };
        let mut marks = self.view().map(|view| of_notes(view)).unwrap_or_default();
        let in_view = body.sheet().range();
        if drawing.is_finding {
            // A removed match has its place at the start of its change, which may be far above.
            let matches = text.matches();
            let first = matches.partition_point(|found| found.at < in_view.start);
            let last_above = matches[..first].last().map(|found| found.at);
            let above = matches[..first].iter().rev().take_while(|found| Some(found.at) == last_above);
            let is_below = |at: usize| at > in_view.end + 2 && !body.sheet().blocks.is_empty();
            for found in above.chain(matches[first..].iter().take_while(|found| !is_below(found.at))) {
                marks[found.side].push(Mark { range: found.range.clone(), fill: theme.match_fill, underline: None });
            }
        }
        let (side, range) = text.selection.whole();
        let is_match = drawing.is_finding && text.current_match().is_some();
        marks[side].push(Mark { range, fill: theme.selection, underline: is_match.then_some(theme.accent) });
        if is_paper {
            // What is marked is what is quoted, which has no running heads.
            let parts_of = |mark: Mark| {
                let range = mark.range.start.max(in_view.start)..mark.range.end.min(in_view.end);
                let parts = if range.is_empty() { Vec::new() } else { body.document(Side::After).quoted_parts(range) };
                parts.into_iter().map(move |range| Mark { range, ..mark })
            };
            marks.after = marks.after.into_iter().flat_map(parts_of).collect();
        }
        marks
    }

    /// What can be done with the selection.
    fn show_bubble(&self, ui: &Ui, presets: &[String]) -> Option<UiAction> {
        let (text, view) = self.text.as_ref().filter(|text| !text.selection.is_held()).zip(self.view())?;
        let body = &text.body;
        let Some((side, range)) = text.selection.get(body) else {
            let rect = regions::on_screen(body, text.region.chosen?).filter(|rect| ui.is_rect_visible(*rect))?;
            return offer(ui, &[rect], &[NOTE], presets);
        };
        let rects: Vec<_> = body.sheets[side].rects(&range, ui.max_rect().y_range()).collect();
        if side == Side::Before {
            return offer(ui, &rects, &[NOTE, SUGGEST, COPY], &[]);
        }
        let open_note =
            self.notes.attention.focused.and_then(|id| view.note(id)).filter(|note| note.annotation.is_open());
        let mut choices = match open_note.map(|note| note.place) {
            Some(Place::Orphaned | Place::Passage { is_edited: true, .. }) => {
                vec![(UiAction::Reattach, "Move note here", Icon::Link)]
            }
            _ => Vec::new(),
        };
        choices.extend([HIGHLIGHT, NOTE, SUGGEST]);
        if self.row.is_in_file() && view.why_not_editable().is_none() {
            choices.push((UiAction::EditSource, "Edit", Icon::Pencil));
        }
        let document = body.document(side);
        let figure = body
            .flow()
            .and_then(|_| body.sheet().figure_at(document, range.start))
            .filter(|_| document.link_at(range.start).is_none());
        if figure.is_some_and(|figure| figure.can_zoom() && document.trimmed(figure.text.clone()) == range) {
            choices.push((UiAction::OpenSelection, "Zoom", Icon::Maximize2));
        }
        choices.push(COPY);
        offer(ui, &rects, &choices, presets)
    }
}

impl Happenings {
    pub fn ask(&mut self, action: UiAction) {
        self.is_touched = true;
        self.intents.push(Intent::Act(action));
    }
}

/// Puts the blocks above or below the view in the accessibility tree. Returns one that is to be scrolled to.
fn describe_unseen(ui: &mut Ui, id: egui::Id, Text { body, .. }: &mut Text, is_above: bool) -> Option<usize> {
    let flow = body.flow()?;
    let mut seen =
        body.sheet().blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)).map(|placed| placed.index);
    let edge = if is_above { seen.next() } else { seen.next_back() }?;
    ui.accesskit_node_builder(id, |_| ())?;
    let blocks = if is_above {
        edge.saturating_sub(DESCRIBED_BLOCKS)..edge
    } else {
        edge + 1..flow.block_count().min(edge + DESCRIBED_BLOCKS)
    };
    let mut wanted = None;
    for index in blocks.filter(|&index| flow.shown(index) == index).collect::<Vec<_>>() {
        let top = body.y_of(Side::After, body.start_of(index))?;
        let rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + 1.0);
        let node = body.flow_mut()?.describe(ui, id, index, rect)?;
        ui.accesskit_node_builder(node, |node| node.add_action(accesskit::Action::ScrollIntoView));
        if ui.input(|input| input.has_accesskit_action_request(node, accesskit::Action::ScrollIntoView)) {
            wanted = Some(index);
        }
    }
    wanted
}
