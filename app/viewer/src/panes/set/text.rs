//! A loaded file's text as it is being read: its changes, its notes' places, what is unfolded and what is selected.

use std::ops::Range;

use egui::{Id, Rangef, Rect, Sense, Ui};
use mindle_document::{HunkKind, Passage as InText};
use mindle_library::FileView;
use mindle_review::Row;
use mindle_typeset::code::{AFTER, BEFORE};
use mindle_typeset::flow::{Gesture, Mark};
use mindle_typeset::look::Theme;

use super::body::{Body, Kind};
use super::passages::{self, Passage};
use super::selection::Selection;
use super::stops::{self, Stop};
use crate::actions::UiAction;
use crate::panes::bubble::{COPY, HIGHLIGHT, NOTE, SUGGEST, offer};
use crate::panes::change_mark::{ChangeMark, rects_of};
use crate::panes::text_menu::TextMenu;
use crate::position_map::PositionMap;

pub struct Text {
    pub body: Body,
    pub stops: Vec<Stop>,
    /// The stop that keys act on. It is always one that is in view.
    pub current: Option<usize>,
    pub of_notes: Vec<Passage>,
    /// Unchanged units that the person has unfolded.
    pub opened: Vec<Range<usize>>,
    pub selection: Selection,
}

/// What outlives a text when the file changes or is shown in another way, in lines of its source.
#[derive(Default)]
pub struct Remains {
    pub top: Option<usize>,
    opened: Vec<[usize; 2]>,
}

/// What the pointer has done in a text.
pub enum Touch {
    Pressed,
    /// With the side and the offset of the character, if there is one.
    Clicked(Option<(usize, usize)>),
}

impl Text {
    pub fn new(body: Body, remains: &Remains) -> Self {
        let opened = remains.opened.iter().map(|&[first, last]| body.unit_of_line(first)..body.unit_of_line(last) + 1);
        let opened = opened.collect();
        Self { body, stops: Vec::new(), current: None, of_notes: Vec::new(), opened, selection: Selection::default() }
    }

    /// `top` is the unit at the top of the view, and `positions` lead from this text to `next`.
    pub fn remains(&self, top: Option<usize>, next: Option<(&PositionMap, &mindle_document::Document)>) -> Remains {
        let document = self.body.in_file(self.body.side);
        let line_of = |unit: usize| {
            let line = self.body.line_of(unit);
            let Some((positions, next)) = next.filter(|_| self.body.side == AFTER) else { return line };
            let offset = positions.offset(document.reading_range(&InText::source(document.lines(line, line))).start);
            next.line_of(next.source_range(&InText::reading(offset..offset)).start)
        };
        let opened = self.opened.iter().map(|units| [line_of(units.start), line_of(units.end.saturating_sub(1))]);
        Remains { top: top.map(line_of), opened: opened.collect() }
    }

    pub fn take_in_notes(&mut self, row: &Row) {
        self.stops = stops::of(&self.body, row);
        self.of_notes = row.view().map(|view| passages::of_notes(&self.body, view)).unwrap_or_default();
    }

    pub fn select_stop(&mut self, index: usize) {
        self.current = Some(index);
        self.selection.clear();
        if let Kind::Prose(flow) = &mut self.body.kind
            && !self.body.is_whole
        {
            flow.unfold_rewritten(&self.body.changes.hunks()[index]);
        }
    }

    /// The selection, or else the current change.
    pub fn passage(&self) -> Option<(usize, Range<usize>)> {
        self.selection.get(&self.body).or_else(|| stops::passage(&self.body, self.current?))
    }

    /// `area` is the room of the units that are placed.
    pub fn show(&mut self, ui: &mut Ui, id: Id, area: Rect, mut marks: [Vec<Mark>; 2]) -> Option<Touch> {
        let response = ui.interact(area, id, Sense::CLICK | Sense::DRAG);
        let gesture = self.selection.track(ui, &response, &self.body);
        let (side, range) = self.selection.whole();
        marks[side].push(Mark { range, fill: Theme::of(ui).selection, underline: None });
        self.body.show(ui, id, &marks);
        match gesture? {
            Gesture::Pressed => Some(Touch::Pressed),
            Gesture::Selected => None,
            Gesture::Clicked(offset) => {
                let pointer = ui.input(|input| input.pointer.interact_pos())?;
                let is_hit =
                    |(_, rects): &(usize, Vec<Rect>)| rects.iter().any(|rect| rect.expand(2.0).contains(pointer));
                self.current = self.stops_in(area.y_range()).into_iter().rfind(is_hit).map(|(index, _)| index);
                Some(Touch::Clicked(offset.map(|offset| (side, offset))))
            }
        }
    }

    pub fn menu<'a>(&'a self, view: Option<&'a FileView>) -> TextMenu<'a> {
        let (side, _) = self.selection.whole();
        TextMenu {
            view: view.filter(|_| side == AFTER),
            document: self.body.document(side),
            sheet: &self.body.sheets[side],
            selection: self.selection.get(&self.body).map(|(_, range)| range),
        }
    }

    /// Marks each change beside the text. Returns whether the person has chosen one.
    pub fn show_stops(&mut self, ui: &Ui, id: Id, in_view: Rangef, tells_unasked: bool) -> bool {
        let stops = self.stops_in(in_view);
        self.current = self.current.filter(|current| stops.iter().any(|(index, _)| index == current));
        let left = self.body.sheets.iter().filter_map(|sheet| sheet.blocks.first()).map(|placed| placed.rect.left());
        let left = left.fold(f32::INFINITY, f32::min);
        let is_prose = matches!(self.body.kind, Kind::Prose(_));
        let mut is_chosen = false;
        for (index, rects) in stops {
            let hunk = (is_prose && !self.body.is_whole).then(|| &self.body.changes.hunks()[index]);
            let away = match hunk {
                Some(hunk) if hunk.kind == HunkKind::Moved => 18.0,
                _ if is_prose => 13.0,
                _ => 4.0,
            };
            let mark = ChangeMark {
                index,
                x: left - away,
                heights: rects.iter().copied().fold(Rect::NOTHING, Rect::union).y_range(),
                is_current: self.current == Some(index),
                is_unasked: tells_unasked && self.stops[index].is_unasked,
            };
            if mark.is_unasked {
                mark.paint_question_mark(ui, mark.x - 8.0);
            }
            if let Some(hunk) = hunk.filter(|_| mark.is_current) {
                mark.outline(ui, hunk, rects);
            }
            if mark.show(ui, id) {
                self.current = Some(index);
                is_chosen = true;
            }
        }
        is_chosen
    }

    /// Those that are on screen within these heights, each with what it covers there.
    fn stops_in(&self, heights: Rangef) -> Vec<(usize, Vec<Rect>)> {
        let Body { sheets, changes, kind, is_whole, side } = &self.body;
        let is_of_hunks = matches!(kind, Kind::Prose(_)) && !is_whole;
        let placed = || sheets[*side].blocks.iter().chain(sheets[BEFORE].blocks.iter().filter(|_| !is_of_hunks));
        let first = placed().map(|placed| placed.index).min().unwrap_or(usize::MAX);
        let last = placed().map(|placed| placed.index).max().unwrap_or(0);
        let mut found = Vec::new();
        for (index, Stop { units, .. }) in self.stops.iter().enumerate() {
            // What prose has lost is above the block after it.
            if units.end < first || last < units.start {
                continue;
            }
            let mut rects = Vec::new();
            if is_of_hunks && changes.hunks()[index].kind != HunkKind::Moved {
                rects = rects_of(index, &changes.hunks()[index], [&sheets[BEFORE], &sheets[AFTER]], Rangef::EVERYTHING);
            }
            if rects.is_empty() {
                let own = placed().filter(|placed| units.contains(&placed.index));
                rects.extend(own.map(|placed| placed.body().with_min_x(placed.rect.left())));
            }
            if rects.iter().any(|rect| rect.y_range().intersects(heights)) {
                found.push((index, rects));
            }
        }
        found
    }

    pub fn offer_for_selection(&self, ui: &Ui) -> Option<UiAction> {
        let (side, range) = self.selection.get(&self.body).filter(|_| !self.selection.is_held())?;
        let rects: Vec<_> = self.body.sheets[side].rects(&range, ui.max_rect().y_range()).collect();
        offer(ui, &rects, if side == BEFORE { &[NOTE, SUGGEST, COPY] } else { &[HIGHLIGHT, NOTE, SUGGEST, COPY] })
    }
}
