//! When a turn begins and ends. No method fails: what cannot be recorded is a gap, and a line in the log.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mindle_document::shortened;
use mindle_sidecar::Timestamp;
use mindle_storage::{DataFolder, Error};

use crate::runs::TestCommand;
use crate::snapshots::Snapshots;
use crate::store::{Store, UNREADABLE, UNWRITTEN, recorded_around};
use crate::turn::{Cause, Prompt, Run, Speaker, Turn};

/// An agent waits for the snapshot at a turn's start. That at its end has all of the turn's files to copy.
const PATIENCE_AT_START: Duration = Duration::from_millis(900);
const PATIENCE_AT_END: Duration = Duration::from_secs(3);
/// An agent that has run no command for so long has gone without a word.
const MAX_SILENCE: Duration = Duration::from_secs(2 * 3600);
const MAX_RUNS: usize = 50;
const MAX_COMMAND_BYTES: usize = 1_000;
const MAX_OUTPUT_BYTES: usize = 2_000;
/// How many turns back a session's last is looked for.
const RECENT_TURNS: usize = 10;

/// How a note or a verdict reaches an agent.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// As the result of its wait.
    Wait,
    /// It is woken or started for it.
    Wake,
    /// It fetches it by itself. Nothing would tell when such a turn ends, unless it was in one already.
    Read,
}

#[derive(Clone)]
pub struct Recorder {
    data: DataFolder,
    store: Store,
    root: PathBuf,
    /// The opened folder, from `root`.
    folder: PathBuf,
}

/// The turns that may still go on, while the store is locked.
struct Open<'a> {
    recorder: &'a Recorder,
    snapshots: Snapshots,
    last_id: u64,
    turns: Vec<Turn>,
    closed: Vec<Turn>,
}

impl Recorder {
    /// For an agent that works at a real path. `None` unless the person has opened a folder of a repository around it.
    pub fn at(data: &DataFolder, path: &Path) -> Option<Self> {
        let (root, folder) = recorded_around(data, path)?;
        let folder = folder.strip_prefix(root).ok()?.to_str()?.into();
        Some(Self { data: data.clone(), store: Store::of(data, root)?, root: root.to_owned(), folder })
    }

    /// The person has typed to the agent, or its client goes on by itself.
    pub fn begin(&self, speaker: &Speaker, prompt: Prompt) {
        self.change(PATIENCE_AT_START, |open| {
            let own = open.index_of(speaker, false);
            if let Some(turn) = own.map(|index| &mut open.turns[index]).filter(|turn| turn.ended_at.is_none()) {
                turn.is_interrupted = true;
            }
            open.begin(own, speaker.clone(), prompt)
        });
    }

    pub fn deliver(&self, speaker: &Speaker, route: Route, prompt: Prompt) {
        self.change(PATIENCE_AT_START, |open| {
            let own = open.index_of(speaker, route != Route::Wake);
            let has_it = |(index, turn): &(usize, &mut Turn)| {
                let may_be_own = own == Some(*index) || (route != Route::Wait && !turn.speaker.has_hooks);
                let is_same = turn.prompt.cause != Cause::Prompt
                    && prompt.delivers.iter().all(|id| turn.prompt.delivers.contains(id));
                let is_in_passing = own == Some(*index) && prompt.cause == Cause::Background;
                ((may_be_own && is_same) || is_in_passing) && turn.ended_at.is_none()
            };
            if let Some((_, turn)) = open.turns.iter_mut().enumerate().find(has_it) {
                if speaker.has_hooks {
                    turn.speaker = speaker.clone();
                }
                return Ok(());
            }
            // Its hooks know it by their own name for it.
            let known = own
                .map(|index| open.turns[index].speaker.clone())
                .filter(|known| known.has_hooks && !speaker.has_hooks);
            if route == Route::Read && own.is_none() {
                return Ok(());
            }
            open.begin(own, known.unwrap_or_else(|| speaker.clone()), prompt)
        });
    }

    /// The agent waits for a note, and edits nothing meanwhile.
    pub fn pause(&self, speaker: &Speaker) {
        if self.store.state().open.is_empty() {
            return;
        }
        self.change(PATIENCE_AT_END, |open| {
            if let Some(index) = open.index_of(speaker, true).filter(|index| open.turns[*index].ended_at.is_none()) {
                open.end(index);
            }
            Ok(())
        });
    }

    /// With `has_gone_on`, it has stopped once already, and another hook has kept it at work.
    pub fn stop(&self, speaker: &Speaker, has_gone_on: bool) {
        self.change(PATIENCE_AT_END, |open| {
            if let Some(index) =
                open.index_of(speaker, true).or_else(|| has_gone_on.then(|| open.reopen_last_of(speaker))?)
            {
                let paused = open.turns[index].end.clone().filter(|_| !has_gone_on);
                open.end(index);
                let turn = &mut open.turns[index];
                turn.has_idle_time |= paused.is_some_and(|paused| Some(paused) != turn.end);
                open.close(index);
            }
            Ok(())
        });
    }

    /// Its session has ended. If that was in a turn, the person has interrupted it at some time before.
    pub fn leave(&self, speaker: &Speaker) {
        self.change(PATIENCE_AT_START, |open| {
            if let Some(index) = open.index_of(speaker, false) {
                open.turns[index].is_interrupted |= open.turns[index].ended_at.is_none();
                open.close(index);
            }
            Ok(())
        });
    }

    /// Ends the turn that a note began, whichever name its agent goes by.
    pub fn end_for(&self, note: mindle_sidecar::Id) {
        self.change(PATIENCE_AT_END, |open| {
            if let Some(index) = open.turns.iter().rposition(|turn| turn.prompt.delivers.contains(&note)) {
                open.close(index);
            }
            Ok(())
        });
    }

    /// A shell command has ended. It was started in the real folder `start`.
    pub fn ran(&self, speaker: &Speaker, start: &Path, line: &str, output: &str, has_failed: bool) {
        let is_here = |test: &TestCommand| {
            test.folder.canonicalize().is_ok_and(|real| mindle_git::root_of(&real) == Some(&self.root))
        };
        // One that a variable names, or that has gone, is taken to be here.
        let Some(test) = TestCommand::of(line, start).filter(|test| is_here(test) || !test.folder.exists()) else {
            let open = self.store.state().open.into_iter().filter_map(|id| self.store.turn(id));
            return open.filter(|turn| turn.speaker == *speaker).for_each(|turn| self.store.touch(turn.id));
        };
        let reading = test.read(output, has_failed);
        let is_inside = test.folder.canonicalize().is_ok_and(|real| !self.root.join(&self.folder).starts_with(real));
        let plain = reading.plain.trim_end();
        let mut run = Run {
            command: shortened(line.trim(), MAX_COMMAND_BYTES),
            at: Timestamp::now(),
            outcome: reading.outcome,
            summary: reading.summary,
            is_subset: test.has_filter || reading.is_filtered || is_inside,
            tree: None,
            end_of_output: plain[plain.ceil_char_boundary(plain.len().saturating_sub(MAX_OUTPUT_BYTES))..].to_owned(),
        };
        self.change(PATIENCE_AT_END, |open| {
            let known = open.index_of(speaker, true);
            let index = match known.or_else(|| open.reopen_last_of(speaker)) {
                Some(index) => index,
                None => open.begin_unseen(speaker)?,
            };
            if !test.may_write_afterwards {
                run.tree = open.snapshots.take(&open.turns[index]).ok().map(|moment| moment.tree);
            }
            let turn = &mut open.turns[index];
            turn.runs.push(run);
            turn.runs.drain(..turn.runs.len().saturating_sub(MAX_RUNS));
            // As by a task that has outlived the turn.
            if known.is_none() && turn.ended_at.is_some() {
                open.close(index);
            }
            Ok(())
        });
    }

    pub fn missed_a_message(&self) {
        tracing::warn!("a hook's message could not be read");
        self.store.mark_gap(UNREADABLE);
    }

    pub fn missed_a_step(&self) {
        tracing::warn!("a hook has given up on a turn");
        self.store.mark_gap(UNWRITTEN);
    }

    fn change(&self, patience: Duration, change: impl FnOnce(&mut Open<'_>) -> Result<(), Error>) {
        let (data, store, root) = (self.data.clone(), self.store.clone(), self.root.clone());
        let snapshots =
            Snapshots { data, store, root, deadline: Instant::now() + patience, repository: Default::default() };
        let attempt = || {
            let _lock = self.store.folder.lock()?;
            let mut state = self.store.state();
            let known: Vec<_> = state.open.iter().filter_map(|id| self.store.turn(*id)).collect();
            let mut open =
                Open { recorder: self, snapshots, last_id: state.last_id, turns: known.clone(), closed: Vec::new() };
            change(&mut open)?;
            let changed: Vec<_> = open.closed.iter().chain(&open.turns).filter(|turn| !known.contains(turn)).collect();
            changed.iter().try_for_each(|turn| self.store.save(turn))?;
            if !changed.is_empty() || !open.closed.is_empty() {
                (state.last_id, state.open) = (open.last_id, open.turns.iter().map(|turn| turn.id).collect());
                self.store.save_state(&state)?;
            }
            for turn in changed {
                open.snapshots.pin(turn);
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = attempt() {
            tracing::warn!(cause = %error.cause.kind(), "a turn was not stored");
            self.store.mark_gap(UNWRITTEN);
        }
    }
}

impl Open<'_> {
    /// Only hooks are sure of a session's name. An agent that `is_at_work` has a turn, so its tag is enough to find that.
    fn index_of(&self, speaker: &Speaker, is_at_work: bool) -> Option<usize> {
        let by_session = |turn: &Turn| speaker.session.is_some() && turn.speaker.session == speaker.session;
        let by_tag = |Turn { speaker: own, .. }: &Turn| match (speaker.has_hooks, own.has_hooks) {
            _ if own.tag != speaker.tag && own.tag.is_some() && speaker.tag.is_some() => false,
            (true, true) => own.session.is_none() && speaker.session.is_none(),
            _ => is_at_work || own.session.is_none() || speaker.session.is_none(),
        };
        self.turns.iter().rposition(by_session).or_else(|| self.turns.iter().rposition(by_tag))
    }

    /// Ends the agent's `own` turn and any that is abandoned, and begins another.
    fn begin(&mut self, own: Option<usize>, speaker: Speaker, prompt: Prompt) -> Result<(), Error> {
        let store = &self.recorder.store;
        for index in (0..self.turns.len()).rev() {
            let is_abandoned = store.silence_of(self.turns[index].id) > MAX_SILENCE && own != Some(index);
            self.turns[index].is_interrupted |= is_abandoned && self.turns[index].ended_at.is_none();
            if is_abandoned || own == Some(index) {
                self.close(index);
            }
        }
        let mut turn = self.next(speaker, prompt)?;
        match self.snapshots.take(&turn) {
            Ok(start) => turn.start = Some(start),
            Err(reason) => turn.gap = Some(reason),
        }
        self.turns.push(turn);
        Ok(())
    }

    /// For an agent that was at work before its project was recorded.
    fn begin_unseen(&mut self, speaker: &Speaker) -> Result<usize, Error> {
        let turn = self.next(speaker.clone(), Prompt::new(Cause::Background, "", Vec::new()))?;
        self.turns.push(Turn { gap: Some("It began before Mindle was told of it.".to_owned()), ..turn });
        Ok(self.turns.len() - 1)
    }

    fn next(&mut self, speaker: Speaker, prompt: Prompt) -> Result<Turn, Error> {
        self.last_id += 1;
        self.recorder.store.make_room_for(self.last_id)?;
        let mut turn = Turn::new(self.last_id, speaker, prompt, self.recorder.folder.clone());
        for other in self.turns.iter_mut().filter(|other| other.ended_at.is_none()) {
            other.overlaps.push(turn.id);
            turn.overlaps.push(other.id);
        }
        Ok(turn)
    }

    /// With the files as they are now, also if it had ended before.
    fn end(&mut self, index: usize) {
        let turn = &mut self.turns[index];
        let earlier = turn.clone();
        turn.gap = self.snapshots.end(turn).err().or(turn.gap.take());
        let is_longer = earlier.ended_at.is_some() && turn.end != earlier.end;
        if earlier.ended_at.is_none() || is_longer {
            turn.ended_at = Some(Timestamp::now());
        }
        // What other agents have done since it first ended is not its own.
        if is_longer && self.last_id > turn.id {
            (turn.end, turn.before, turn.files, turn.ended_at) =
                (earlier.end, earlier.before, earlier.files, earlier.ended_at);
        }
    }

    fn close(&mut self, index: usize) {
        if self.turns[index].ended_at.is_none() {
            self.end(index);
        }
        self.closed.push(self.turns.remove(index));
    }

    fn reopen_last_of(&mut self, speaker: &Speaker) -> Option<usize> {
        let recent = (1..=self.last_id).rev().take(RECENT_TURNS).filter_map(|id| self.recorder.store.turn(id));
        self.turns.push(recent.into_iter().find(|turn| turn.speaker == *speaker)?);
        Some(self.turns.len() - 1)
    }
}
