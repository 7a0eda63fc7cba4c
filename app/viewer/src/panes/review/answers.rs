//! The person's answers to what the overview shows: to a fact, to the agent's message, and to what came of a note.

use mindle_document::Passage;

use super::ReviewPane;
use crate::panes::Advice;
use crate::panes::notes::annotating;
use crate::panes::overview::message::quotation_of;
use crate::panes::overview::notes::answered_in;
use crate::shared::{Line, Shared};

impl ReviewPane {
    /// That of the focused note. It goes on to the next that waits, also from a note that has none.
    pub(super) fn accept_answer(&mut self, shared: &Shared) -> Result<(), Advice> {
        let mut waiting = answered_in(&self.page.files);
        waiting.retain(|note| note.can_be_accepted());
        let rank = waiting.iter().position(|note| Some(note.id) == self.page.files.focused());
        if waiting.is_empty() {
            return Err("No answer waits for you.");
        }
        rank.inspect(|&rank| waiting.remove(rank).accept(shared));
        match waiting.get(rank.unwrap_or(0)).or(waiting.first()) {
            Some(next) => self.go_to_note(next.id),
            None => self.page.files.focus(None),
        }
        Ok(())
    }

    /// On the words that are selected in the agent's message. Returns `None` if none are.
    pub(super) fn start_note_on_message(&mut self) -> Option<()> {
        let quotation = quotation_of(self.page.overview.messages.selected_text()?);
        self.page.overview.messages.clear_selection();
        let whole = self.page.files.noted().next()?;
        let drafts = &mut whole.notes.cards.drafts;
        let draft = annotating::start_note(whole.view, None, drafts);
        // Words that were typed before are not lost.
        let typed = drafts.get(draft).map_or("", |entry| entry.draft.text.as_str());
        drafts.set_text(draft, format!("{quotation}{typed}"));
        self.type_in(draft);
        Some(())
    }

    /// Returns `None` unless the person is still at the fact that they have gone to.
    pub(super) fn start_note_on_fact(&mut self) -> Option<Result<(), Advice>> {
        let (path, line) = self.fact.take()?;
        let (index, stop) = self.page.current().filter(|(index, _)| self.page.files.index_of(&path) == Some(*index))?;
        let text = self.page.files.all[index].shown_text();
        let is_in_current_change = |(side, number)| {
            let (text, stop) = text.zip(stop)?;
            let document = &text.body.shape.texts[side];
            let range = document.trimmed(document.reading_range(&Passage::source(document.lines(number, number))));
            let unit = text.body.units_of(side, &text.body.as_shown(side, range)).start;
            Some(text.stops.units_of(&text.body, stop).contains(&unit))
        };
        let is_there = stop.is_none() || line.at.and_then(is_in_current_change) == Some(true);
        let is_there = is_there && text.is_none_or(|text| !text.has_selection());
        is_there.then(|| self.go_to_line(index, Line { starts_note: true, ..line }))
    }
}
