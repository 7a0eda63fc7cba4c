//! The facts, and the files that could not be examined for any.

use egui::Ui;
use lucide_icons::Icon;
use mindle_document::Side;
use mindle_review::{Fact, ReviewAction, Viewed};

use super::rows::{Row, Section};
use super::{Drawing, Lists};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::{Destination, Line};

impl Drawing<'_> {
    pub(super) fn facts(&mut self, ui: &mut Ui, lists: &Lists) {
        let (theme, facts) = (self.shared.theme, &self.findings.facts);
        for (section, indexes) in [(Section::Facts, &lists.facts), (Section::Dismissed, &lists.dismissed)] {
            let unexamined = if section == Section::Facts { &facts.unexamined[..] } else { &[] };
            let evidence = self.files.set.as_ref().and_then(|set| set.evidence.as_ref());
            let of_tests = evidence.filter(|_| section == Section::Facts).map_or(&[][..], |evidence| &evidence.facts);
            let shown = section.show_heading(ui, of_tests.len() + indexes.len() + unexamined.len(), self.opened);
            for (index, (_, words)) in of_tests.iter().enumerate() {
                let id = (section, facts.all.len() + unexamined.len() + index);
                let row = Row {
                    id,
                    sign: Icon::FlaskConical,
                    ink: theme.muted,
                    place: "",
                    within: None,
                    words,
                    is_code: false,
                };
                self.intents.extend(row.show_as(ui, words, &[]).map(|_| Intent::Act(UiAction::FinishReview)));
            }
            let shown = shown - of_tests.len();
            for &index in indexes.iter().take(shown) {
                self.fact(ui, (section, index), &facts.all[index]);
            }
            for (index, file) in unexamined.iter().enumerate().take(shown.saturating_sub(indexes.len())) {
                let (id, place) = ((section, facts.all.len() + index), self.place(&file.path, None));
                let row = Row {
                    id,
                    sign: Icon::CircleDashed,
                    ink: theme.muted,
                    place: &place,
                    within: None,
                    words: file.reason,
                    is_code: false,
                };
                if row.show(ui, &[]).is_some() {
                    self.intents.push(Intent::GoTo(file.path.clone(), Destination::Fragment(None)));
                }
            }
        }
    }

    fn fact(&mut self, ui: &mut Ui, id: (Section, usize), fact: &Fact) {
        let is_dismissed = id.0 == Section::Dismissed;
        let place = self.place(&fact.path, fact.line.map(|(_, line)| line));
        let row = Row {
            id,
            sign: Icon::Info,
            ink: self.shared.theme.muted,
            place: &place,
            within: None,
            words: &fact.text,
            is_code: false,
        };
        let Some(click) = row.show(ui, if is_dismissed { &["Restore"] } else { &["Dismiss", "Note"] }) else { return };
        if click.button == Some(0) {
            return self.dismiss(fact, !is_dismissed);
        }
        let is_narrowed =
            self.files.index_of(&fact.path).is_some_and(|at| self.files.all[at].row.viewed == Viewed::InPart);
        if is_narrowed && matches!(fact.line, Some((Side::Before, _))) {
            self.act_on_set(ReviewAction::ShowAll { path: fact.path.clone(), shows_all: true });
        }
        let (words, starts_note) = (Some(fact.text.clone()), click.button.is_some());
        let line = Line { at: fact.line, is_of_base: true, words, starts_note };
        self.intents.push(Intent::GoTo(fact.path.clone(), Destination::Line(line)));
    }

    fn dismiss(&mut self, &Fact { key, .. }: &Fact, is_dismissed: bool) {
        self.dismissed_facts.retain(|own| *own != key);
        self.dismissed_facts.extend((is_dismissed && self.files.is_alone()).then_some(key));
        self.act_on_set(ReviewAction::DismissFact { key, is_dismissed });
    }

    pub(super) fn act_on_set(&self, action: ReviewAction) {
        if let Some(set) = &self.files.set {
            self.shared.act_on_review(set.whole.id, action);
        }
    }
}
