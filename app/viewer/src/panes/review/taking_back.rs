//! Taking an agent's turn back: the preview comes first, and only what it has shown is written.

use egui::Ui;
use mindle_review::{Ends, ReviewAction, TurnScope};
use mindle_turns::Turn;

use super::{ReviewPane, count_of_files, some_names};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::Advice;
use crate::shared::Shared;
use crate::widgets::{Tone, notice};

impl ReviewPane {
    /// Shows the preview for the turn in view, or else for the last. In a preview, it writes that.
    pub(super) fn take_turn_back(&self, shared: &Shared) -> Result<(), Advice> {
        let (set, shown) = self.set().zip(self.listing.as_ref()).ok_or("That works in a folder’s changes.")?;
        let last = || Some(set.listing.turns.with_changes().next_back()?.id);
        let action = match &set.listing.turn {
            Some(turn) if turn.is_preview => ReviewAction::TakeTurnBack(shown.settled.clone()),
            turn => {
                let id = turn
                    .as_ref()
                    .map(|turn| turn.id)
                    .or_else(last)
                    .ok_or("No turn has changed a file on this branch.")?;
                ReviewAction::Compare(Ends::of_turn(TurnScope::Without(id)))
            }
        };
        shared.act_on_review(self.id(), action);
        Ok(())
    }

    /// The strip above a preview.
    pub(super) fn show_taking_back(&self, ui: &mut Ui, shared: &Shared) -> Option<Intent> {
        let set = self.set()?;
        let listed = set.listing.turn.as_ref().filter(|turn| turn.is_preview)?;
        let (id, files, count) = (listed.id, &self.page.files, set.listing.entries.len());
        let (tone, words, buttons) = if !listed.conflicts.is_empty() {
            let names = some_names(&listed.conflicts.iter().map(|path| files.name_of(path)).collect::<Vec<_>>());
            let turns = &set.listing.turns;
            let is_in_the_way = |turn: &&Turn| {
                listed
                    .conflicts
                    .iter()
                    .filter_map(|path| path.strip_prefix(&turns.root).ok())
                    .any(|name| turn.file(name).is_some())
            };
            let later = turns
                .with_changes()
                .filter(|turn| turn.id > id && !set.taken_back.contains(&turn.id))
                .rfind(is_in_the_way);
            let remedy = later.map_or("Edit the file".to_owned(), |turn| format!("Take turn {} back first", turn.id));
            let words = format!(
                "Turn {id} cannot be taken back, and nothing is written: later work conflicts with that in {names}, between git’s markers. \
                {remedy}, or ask the agent."
            );
            (Tone::Problem, words, &["Cancel"][..])
        } else if count == 0 {
            (Tone::Information, format!("Nothing of turn {id} is left to take back."), &["Cancel"][..])
        } else {
            let caveat = set.listing.turns.get(id).and_then(|turn| turn.caveat()).map(|words| format!(" {words}"));
            let unseen = match files.all.iter().filter(|file| file.is_unshown(false)).count() {
                0 => String::new(),
                count => format!(" {} not yet seen in full.", count_of_files(count)),
            };
            let words = format!(
                "Taking turn {id} back writes these changes to {}.{}{unseen}",
                count_of_files(count),
                caveat.unwrap_or_default()
            );
            (Tone::Information, words, &["Take it back", "Cancel"][..])
        };
        let pressed = notice(ui, tone, &words, buttons)?;
        if pressed + 1 < buttons.len() {
            return Some(Intent::Act(UiAction::TakeTurnBack));
        }
        shared.act_on_review(self.id(), ReviewAction::Compare(set.usual_ends.clone()));
        None
    }
}
