//! The changes that no note accounts for.

use egui::Ui;
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Action, DocumentEdit};
use mindle_review::{Flagged, Status};

use super::Drawing;
use super::rows::{Click, HEIGHT, Row, Section};
use crate::intent::Intent;
use crate::shared::{Destination, Line};

const IS_PARTLY_SHOWN: &str = "Its row has only a part of this change. Here is all of it, to keep or revert below.";

impl Drawing<'_> {
    pub(super) fn flagged(&mut self, ui: &mut Ui, section: Section, indexes: &[usize]) {
        let shown = section.show_heading(ui, indexes.len(), self.opened);
        self.changes(ui, section, &indexes[..shown]);
    }

    pub(super) fn changes(&mut self, ui: &mut Ui, section: Section, indexes: &[usize]) {
        let warning = self.shared.theme.alert(Alert::Warning);
        let (sign, ink) = match section {
            Section::Unasked => (Icon::CircleQuestionMark, warning),
            Section::Claimed => (Icon::CircleDotDashed, warning),
            _ => (Icon::CornerDownRight, self.shared.theme.muted),
        };
        let can_revert = self.files.set.as_ref().is_none_or(|set| set.listing.is_of_working_tree());
        for &index in indexes {
            let own = &self.findings.flagged[index];
            let top = ui.cursor().top();
            if own.whole.is_some() && ui.clip_rect().y_range().intersects((top..=top + HEIGHT).into()) {
                self.wanted.push(own.path.clone());
            }
            let (place, words) = (self.place(&own.path, Some(own.line.1)), words_of(own));
            let row = Row {
                id: (section, index),
                sign,
                ink,
                place: &place,
                within: own.within.as_deref(),
                words: &words,
                is_code: true,
            };
            let Some(Click { button, is_whole }) =
                row.show(ui, if can_revert { &["Revert", "Keep"] } else { &["Keep"] })
            else {
                continue;
            };
            if button.is_some() && !self.is_settled {
                self.intents.push(Intent::say("This list has just changed. Look at it before you press again."));
            } else if button.filter(|_| is_whole).and_then(|at| self.settle(own, can_revert && at == 0)).is_none() {
                let line = Line { at: Some(own.line), is_of_base: false, words: None, starts_note: false };
                self.intents.push(Intent::GoTo(own.path.clone(), Destination::Line(line)));
                self.intents.extend(button.map(|_| Intent::say(IS_PARTLY_SHOWN)));
            }
        }
    }

    /// Keeps or reverts a change that its row has all of, in the text that the row was made from.
    fn settle(&self, own: &Flagged, is_revert: bool) -> Option<()> {
        let (versions, source) = own.whole.as_ref()?;
        let row = &self.files.all[self.files.index_of(&own.path)?].row;
        let is_edited_file = row.is_in_file() && !matches!(row.entry.status, Status::Added | Status::Deleted);
        let comparison = row.comparison().filter(|own| is_edited_file && own.text().versions() == *versions)?;
        let stop = comparison.stops(comparison.usual_grain()).iter().find(|stop| stop.source == *source)?;
        let edit = if is_revert { DocumentEdit::Revert } else { DocumentEdit::Keep };
        let edit = edit(comparison.clone(), stop.clone());
        self.shared.run(row.view()?, Action::EditDocument { shown: versions.after, edit });
        Some(())
    }
}

fn words_of(Flagged { words, is_move, count, .. }: &Flagged) -> String {
    let words = match (words.before.is_empty(), words.after.is_empty()) {
        (true, true) => "only white space".to_owned(),
        (_, false) if *is_move => format!("moved: {}", words.after),
        _ if *is_move => format!("moved: {}", words.before),
        (true, false) => format!("+ {}", words.after),
        (false, true) => format!("− {}", words.before),
        (false, false) => format!("{} → {}", words.before, words.after),
    };
    if *count > 1 { format!("in {count} places: {words}") } else { words }
}
