//! What the rest of Mindle holds of a document.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use mindle_document::{Changes, Document, VersionId};
use mindle_notes::{Actor, Change, Closing, EditContext, EditedLines, MessageBody, Note, Since, Target, find_removed};
use mindle_sidecar::{Id, Timestamp};
use mindle_sources::Copies;
use mindle_storage::log::variant_of;

use crate::action::Action;
use crate::baseline::{Basis, version_with};
use crate::comparison::Comparison;
use crate::drafts::Draft;
use crate::error::Error;
use crate::loaded::LoadedDocument;
use crate::notes_writer::NotesWriter;
use crate::reviewed_paths;
use crate::round::NamedLines;
use crate::save_scheduler::{PAUSE, When};
use crate::state::DocumentState;
use crate::step::Step;
use crate::text::Text;
use crate::text_writer::{TextWriter, require_shown};
use crate::timeline::Timeline;
use crate::versions::{Maker, Verdict};
use crate::view::{DocumentId, FileView};

/// The document is let go with the last of these.
#[derive(Clone)]
pub struct DocumentHandle(pub(crate) Arc<LoadedDocument>);

/// While there is one, the document is watched, its changes are announced, and its versions are stored.
pub struct FollowedDocument(DocumentHandle);

impl DocumentHandle {
    pub fn id(&self) -> DocumentId {
        self.0.id
    }

    /// The last view. It never waits.
    pub fn view(&self) -> Arc<FileView> {
        self.0.view()
    }

    /// The document and its notes as they are on disk now. It does not wait for a writer.
    pub fn refresh(&self) -> Arc<FileView> {
        self.0.refresh()
    }

    /// `link` is the symlink that it was opened through. The caller announces the first view itself.
    pub fn follow(self, link: Option<PathBuf>) -> FollowedDocument {
        let document = &self.0;
        document.followers.fetch_add(1, Ordering::AcqRel);
        if link.is_some() {
            *document.link.lock() = link;
        }
        document.services.rewatch();
        // So that opening a file does not share the processor with it.
        let delay = if document.history_store().has_faults() { Duration::ZERO } else { PAUSE };
        document.schedule_save(When::In(delay));
        FollowedDocument(self)
    }

    /// Announces the document as it is, in order with its changes.
    pub fn announce(&self) {
        self.0.update(DocumentState::drop_committed_drafts);
    }

    /// Returns, once the change is on disk, the note that was acted on.
    ///
    /// `record` is given each step that could be undone, also if the rest of the action then fails.
    pub fn act(
        &self,
        actor: &Actor,
        action: &Action,
        context: &EditContext,
        record: &dyn Fn(Step),
    ) -> Result<Option<Id>, Error> {
        let _lock = self.0.write_lock.lock();
        let view = self.refresh();
        let is_window = matches!(actor, Actor::Window(_));
        // The person's text is worth saving even while the document is away.
        let takes_notes = is_window || reviewed_paths::has(&self.0.services.data, &view.path);
        if let Some(problem) = view.document_problem.clone().filter(|_| !takes_notes) {
            return Err(Error::Unavailable(problem));
        }
        if !is_window && matches!(action, Action::EditDocument { .. }) {
            return Err(Error::NotTheWindow);
        }
        let notes = NotesWriter { document: &self.0, actor, context, record };
        let acted_on = match action {
            Action::Annotate { id, target, note } => {
                let target = &in_earlier_text(&view, target)?;
                let note = &self.with_picture_of_region(&view, target, note)?;
                notes.record_notes(notes.edit(&[*id], |editor| editor.annotate(*id, target, note))?);
                Some(*id)
            }
            Action::Change { id, change, expected_revision } => {
                self.change(&notes, *id, change, expected_revision.as_deref())?;
                Some(*id)
            }
            Action::Import(additions) => {
                notes.record_notes(notes.write(&additions.ids(), |sidecar, _| additions.add_to(sidecar))?);
                None
            }
            Action::SendHeld | Action::SendOwnHeld => {
                let with_imports = matches!(action, Action::SendHeld);
                notes.record_notes(
                    notes
                        .send_held(|note| view.rank(note.id).is_some() && (with_imports || !note.has_held_import()))?,
                );
                None
            }
            Action::Send(id) => {
                notes.record_notes(notes.send_held(|note| note.id == *id)?);
                Some(*id)
            }
            Action::CompareWith(basis) => {
                self.0.update(|state| state.baselines.show(*basis));
                None
            }
            Action::CompareWithVersion(version) => self.compare_with(&view, *version).map(|()| None)?,
            Action::EditDocument { shown, edit } => TextWriter::new(&notes).edit(*shown, edit).map(|()| None)?,
            Action::Recover => notes.recover().map(|()| None)?,
            Action::DeclineRecovery => notes.decline_recovery().map(|()| None)?,
            Action::KeepInDataFolder(is_kept) => notes.keep_in_data_folder(*is_kept).map(|()| None)?,
            Action::ForgetHistory => self.forget_history(&notes).map(|()| None)?,
            Action::ForgetQuotes => self.forget_quotes(&notes).map(|()| None)?,
            Action::LetUndoneEditsGo => {
                self.0.update(DocumentState::let_undone_edits_go);
                None
            }
        };
        self.save_after_writing();
        Ok(acted_on)
    }

    /// Returns the step that would do it again.
    pub fn take_back(&self, actor: &Actor, context: &EditContext, step: &Step) -> Result<Step, Error> {
        if !matches!(actor, Actor::Window(_)) {
            return Err(Error::NotTheWindow);
        }
        let _lock = self.0.write_lock.lock();
        self.refresh();
        let taken = TextWriter::new(&NotesWriter { document: &self.0, actor, context, record: &drop }).take_back(step);
        self.save_after_writing();
        taken
    }

    /// An agent cannot see a rectangle, so it gets a picture, unless the file is no longer the one that was marked.
    fn with_picture_of_region(
        &self,
        view: &FileView,
        target: &Target,
        note: &MessageBody,
    ) -> Result<MessageBody, Error> {
        let mut note = note.clone();
        if let (Some(pdf), Some(region), Target::Selection { document, range }) = (&view.pdf, &mut note.region, target)
            && document.version() == view.document.version()
            && let Some(png) = pdf.picture_of(document.block_at(range.start), region.rect.map(|side| side as f32))
        {
            let path = Copies::new(self.0.services.data.clone()).of_picture(&png, "png");
            region.picture = Some(path.map_err(|error| Error::Unavailable(error.to_string()))?.display().to_string());
        }
        Ok(note)
    }

    /// What the person has written since that version is not marked, as with the other baselines.
    fn compare_with(&self, view: &FileView, version: VersionId) -> Result<(), Error> {
        let timeline = self.timeline()?;
        let base = timeline.point(&version.to_string())?;
        let changes = timeline.changes(view, base, timeline.latest())?;
        let places = changes.hunks().iter().map(|hunk| hunk.source.after.clone());
        let makers = timeline.makers(&changes, [base, timeline.latest()], places);
        let own = changes.hunks().iter().zip(&makers).filter(|(_, maker)| **maker == Maker::Person);
        let text = version_with(&changes.before, changes.kept_in_place(own.map(|(hunk, _)| hunk)));
        self.0.update(|state| {
            state.milestones.chosen = timeline.since(view, base);
            state.baselines.choose(version, text, state.file.document());
        });
        Ok(())
    }

    fn change(&self, notes: &NotesWriter<'_>, id: Id, change: &Change, expected: Option<&str>) -> Result<(), Error> {
        let edits = if let Change::Clear { edits, .. } = change { &edits[..] } else { &[] };
        closing(&self.view(), edits).check()?;
        if matches!(change, Change::Delete { message: None }) && self.view().own_comments.iter().any(|own| own.id == id)
        {
            return Err(mindle_notes::Error::PartOfPdf.into());
        }
        let steps = notes.edit(&[id], |editor| editor.change(id, change, expected))?;
        if matches!(change, Change::Clear { .. } | Change::Resolve { .. }) && !steps.is_empty() {
            let view = self.view();
            let is_clearing = matches!(change, Change::Clear { .. });
            if let Some(note) = view.note(id) {
                let answer = closing(&view, edits).answer(note, view.notes(), &view.round.answers, is_clearing);
                self.0.update(|state| Arc::make_mut(&mut state.round).add_answer(answer));
            }
        }
        notes.record_notes(steps);
        Ok(())
    }

    /// Records a verdict on the text that was `shown`, and sends the held notes, but for imported ones, which may be unread.
    ///
    /// An approval is refused if the file has moved on. Later changes are marked against that text, and with `accepts`
    /// it is the accepted one too.
    pub fn judge(
        &self,
        actor: &Actor,
        context: &EditContext,
        shown: &Text,
        verdict: &Verdict,
        accepts: bool,
    ) -> Result<(), Error> {
        let _lock = self.0.write_lock.lock();
        let check = || if verdict.is_approval { require_shown(&self.refresh(), shown.version()) } else { Ok(()) };
        check()?;
        let notes = NotesWriter { document: &self.0, actor, context, record: &drop };
        notes.send_held(|note| !note.has_held_import())?;
        // Sending may have had to wait for another program.
        check()?;
        self.0.state().keeps_versions = true;
        let [reverted, edited] = self.view().round.user_edits_in(&shown.document);
        let verdict = &Verdict { reverted, edited, ..verdict.clone() };
        self.0.save_versions(Some((verdict, &shown.document)))?;
        self.0.update(|state| {
            state.milestones.add(verdict);
            Arc::make_mut(&mut state.round).user_edits.clear();
            if accepts && state.baselines.accepted().document.version() != shown.document.version() {
                state.set_baseline(Basis::Accepted, shown.document.clone());
                // A verdict does not say that each change was looked at, as Keep does.
                state.accepted_before.clear();
            }
            state.set_baseline(Basis::Verdict, shown.document.clone());
            state.baselines.show(Basis::Verdict);
        });
        self.save_after_writing();
        Ok(())
    }

    /// Marks the page against a commit's text, unless Mindle has a past of its own for the file.
    pub fn start_from_commit(&self, document: Arc<Document>, at: Timestamp) {
        let _lock = self.0.write_lock.lock();
        self.0.update(|state| {
            if !state.has_past && state.milestones.verdicts() == 0 {
                state.start_from_commit(document, at);
            }
        });
    }

    /// For a change set: its notes on any text of it, marked with `changes` from a text of the time `since`.
    pub fn view_in_set(
        &self,
        set: DocumentId,
        text: &Arc<Document>,
        changes: Option<Arc<Changes>>,
        since: Option<Timestamp>,
    ) -> FileView {
        let view = self.view();
        let placed = self.0.notes_in(&view, text);
        let since = Since { round: 0, at: since };
        FileView {
            edit: view.edit.clone().filter(|edit| Arc::ptr_eq(edit.after(), text)),
            in_set: Some(set),
            document: text.clone(),
            pdf: view.pdf.clone().filter(|pdf| pdf.is_picture() && *text.form() == mindle_document::Form::Pages),
            document_problem: None,
            comparison: Comparison::new(text, changes, placed.clone(), view.round.clone(), since, None),
            placed,
            ..FileView::clone(&view)
        }
    }

    /// Ties the changes on some lines to a note of another `file`, for which an agent says that it made them.
    pub fn tie_lines(&self, lines: &[[usize; 2]], file: &std::path::Path, note: Id, at: Timestamp) {
        let _lock = self.0.write_lock.lock();
        let view = self.refresh();
        let edits: Vec<_> = lines.iter().map(|&lines| EditedLines { path: view.path.clone(), lines }).collect();
        let last = view.round.named.iter().map(|named| &named.answer).find(|answer| answer.note == note);
        let answer = closing(&view, &edits).answer_naming(note, at, last);
        self.0.update(|state| Arc::make_mut(&mut state.round).add_named(NamedLines { file: file.to_owned(), answer }));
        self.keep_versions();
    }

    /// To be called before a change is kept or viewed, so that the rest of its fix stays tied to its note.
    pub fn remember_fixes(&self, comparison: &Comparison) {
        if !comparison.told().clues.is_empty() {
            self.0.update(|state| Arc::make_mut(&mut state.round).remember(comparison.claims(), comparison.told()));
            self.0.schedule_save(When::AfterChange);
        }
    }

    /// For a file that is expected to change, perhaps while Mindle is not running.
    pub fn keep_versions(&self) {
        self.0.state().keeps_versions = true;
        self.save_after_writing();
    }

    /// They are written soon after, and again until that works. It may wait while the file is being read.
    pub fn set_drafts(&self, drafts: Vec<Draft>) {
        let mut state = self.0.state();
        // An edit is merged from the text that it began on, after a restart too.
        state.keeps_versions |= drafts.iter().any(|draft| draft.base().is_some());
        state.drafts = drafts.into();
        drop(state);
        self.0.schedule_save(When::AfterTyping);
    }

    pub fn timeline(&self) -> Result<Timeline, Error> {
        Timeline::of(&self.0)
    }

    /// The versions that have been stored.
    pub fn history(&self) -> Result<crate::versions::History, Error> {
        self.0.history()
    }

    pub fn text_of(&self, version: VersionId) -> Result<String, Error> {
        self.0.text_of(version)
    }

    /// A text that has just been given a note, or accepted, is stored before the answer. Caches follow after it.
    fn save_after_writing(&self) {
        if let Err(error) = self.0.save_versions(None) {
            // The write itself is done. The next save tries again, and shows the failure if it stays.
            tracing::warn!(document = %self.id(), error = variant_of(&error), "a version was not stored");
        }
        self.0.schedule_save(When::AfterChange);
    }

    /// It is no step to undo, since that would keep the words.
    fn forget_quotes(&self, notes: &NotesWriter<'_>) -> Result<(), Error> {
        let view = self.view();
        let ids: Vec<_> = view.notes_quoting_the_past().map(|note| note.id).collect();
        if ids.is_empty() {
            return Ok(());
        }
        notes.write(&ids, |sidecar, _| {
            for annotation in sidecar.annotations.iter_mut() {
                let note = view.note(annotation.id).map(|known| Note { annotation, place: known.place });
                if let Some(cleaned) = note.and_then(|note| mindle_notes::without_past_quotes(note, &view.document)) {
                    *annotation = cleaned;
                }
            }
            Ok(())
        })?;
        self.forget_history(notes)
    }

    fn forget_history(&self, notes: &NotesWriter<'_>) -> Result<(), Error> {
        let mut history_store = self.0.history_store();
        let folder = self.0.update(|state| {
            state.forget_earlier_texts();
            state.data.of_document(state.path())
        });
        history_store.forget_history(&folder)?;
        drop(history_store);
        // An anchor quotes what stood around its passage, so those that quote earlier text are taken anew.
        if !self.view().sidecar.annotations.is_empty() {
            notes.write(&[], |_, _| Ok(()))?;
        }
        self.0.save_all()
    }
}

/// A quote from before the changes is looked for in the page's baseline first, and then in the others.
fn in_earlier_text(view: &FileView, target: &Target) -> Result<Target, Error> {
    let Target::QuoteBefore { text, prefix, suffix } = target else { return Ok(target.clone()) };
    let baselines = [view.baselines.shown()].into_iter().chain(view.baselines.iter().map(|(_, baseline)| baseline));
    let earlier = baselines.filter_map(|baseline| Some(&baseline.changes.as_ref()?.before));
    Ok(find_removed(earlier, [prefix, text, suffix])?)
}

/// What a note is closed in. It is judged against the last verdict, whatever the page is compared with.
fn closing<'a>(view: &'a FileView, edits: &'a [EditedLines]) -> Closing<'a> {
    let changes = view.baselines.get(Basis::Verdict).unwrap_or(view.baselines.accepted()).changes.as_ref();
    Closing { path: &view.path, document: &view.document, changes, round: view.verdict_count(), edits }
}

impl Deref for FollowedDocument {
    type Target = DocumentHandle;

    fn deref(&self) -> &DocumentHandle {
        &self.0
    }
}

impl Drop for FollowedDocument {
    fn drop(&mut self) {
        let document = &self.0.0;
        if document.followers.fetch_sub(1, Ordering::AcqRel) == 1 {
            document.link.lock().take();
            document.services.rewatch();
            document.scheduler.hurry();
        }
    }
}
