//! The overview of a file that is reviewed by itself. In a later round it has more than the agent's message, folded to a line.

use std::sync::{Arc, OnceLock};

use egui::{Context, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Basis, Comparison};
use mindle_review::Overview as Findings;
use mindle_typeset::controls::wake;

use super::Lists;
use super::notes::Outcome;
use super::rows::{Row, Section};
use crate::panes::page::files::Files;
use crate::shared::Shared;
use crate::worker::Lane;

type Sought = Arc<OnceLock<Arc<Findings>>>;

#[derive(Default)]
pub struct OfFile {
    /// Code is parsed for them, so they are found on another thread.
    sought: Option<(Arc<Comparison>, Sought)>,
    /// They stand in until those of a newer text are there.
    last: Arc<Findings>,
    is_open: bool,
}

impl OfFile {
    pub fn is_later_round(files: &Files) -> bool {
        files.subject().is_some_and(|view| {
            view.verdict_count() > 0 && view.baselines.basis() == Basis::Verdict && view.pdf.is_none()
        })
    }

    pub fn findings(&mut self, ctx: &Context, files: &Files, shared: &Shared) -> Arc<Findings> {
        let Some(view) = files.subject().filter(|_| Self::is_later_round(files)) else {
            if self.sought.take().is_some() {
                self.last = Arc::default();
            }
            return self.last.clone();
        };
        self.sought.take_if(|(known, _)| !Arc::ptr_eq(known, &view.comparison));
        let (_, found) = self.sought.get_or_insert_with(|| {
            let found = Arc::new(OnceLock::new());
            let (ctx, own, wanted) = (ctx.clone(), view.clone(), Arc::downgrade(&found));
            shared.worker.run(Lane::Parsing, move || {
                wanted.upgrade()?.set(Arc::new(Findings::of_file(&own.path, &own.comparison))).ok();
                wake(&ctx);
                None
            });
            (view.comparison.clone(), found)
        });
        self.last = found.get().unwrap_or(&self.last).clone();
        self.last.clone()
    }

    /// Returns whether the rest is to be shown below it.
    pub fn show_summary(&mut self, ui: &mut Ui, files: &Files, lists: &Lists, shared: &Shared) -> bool {
        let notes_with = |is_so: fn(Outcome) -> bool| lists.notes.iter().filter(|note| is_so(note.outcome)).count();
        let idle = lists.notes.iter().filter(|note| note.outcome == Outcome::ClearedWithoutChange && !note.is_accepted);
        let warnings = [
            (lists.unasked.len(), "not asked for"),
            (lists.claimed.len(), "on the agent’s word"),
            (lists.facts.len(), if lists.facts.len() == 1 { "fact" } else { "facts" }),
            (idle.count(), "cleared with no change"),
        ];
        let mut parts: Vec<_> =
            warnings.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}")).collect();
        let ink = if parts.is_empty() { shared.theme.muted } else { shared.theme.alert(Alert::Warning) };
        if !lists.notes.is_empty() {
            let (answered, all) = (notes_with(|outcome| outcome != Outcome::Unanswered), lists.notes.len());
            parts.push(format!("{answered} of {all} {} answered", if all == 1 { "note" } else { "notes" }));
        }
        if parts.is_empty() && lists.dismissed.is_empty() {
            return false;
        }
        let round = format!("Round {}", files.subject().map_or(0, |view| view.verdict_count()) + 1);
        let sign = if self.is_open { Icon::ChevronDown } else { Icon::ChevronRight };
        let words = parts.join(" · ");
        let row =
            Row { id: (Section::Summary, 0), sign, ink, place: &round, within: None, words: &words, is_code: false };
        let name = if self.is_open { "Fold the overview" } else { "Unfold the overview" };
        self.is_open ^= row.show_as(ui, name, &[]).is_some();

        self.is_open
    }
}
