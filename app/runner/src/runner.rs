//! Starting agents for notes. Each agent has one program in each project, which takes its notes in turn and then ends.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use mindle_agents::Work;
use mindle_connections::{Home, Launcher};
use mindle_session::{Access, Session};
use mindle_sidecar::{AGENT, Id};
use parking_lot::{Condvar, Mutex};
use tokio_util::sync::CancellationToken;

use crate::board::{Board, Run, Stage};
use crate::conversation::Conversation;
use crate::failure::Failure;
use crate::process::Process;
use crate::profiles::{Profile, Profiles};
use crate::servers;
use crate::turn::Turn;

#[derive(Clone, PartialEq, Eq, Hash)]
struct AgentInProject {
    profile: String,
    project: PathBuf,
}

pub struct Runner {
    pub board: Arc<Board>,
    pub profiles: Profiles,
    session: Arc<Session>,
    home: Home,
    helper: Result<Launcher, String>,
    has_person: bool,
    /// Each has a queue for as long as it has a thread. The first run is the one that is being worked on.
    queues: Mutex<HashMap<AgentInProject, VecDeque<Run>>>,
    on_queue_gone: Condvar,
    quit: CancellationToken,
}

impl Runner {
    pub fn new(session: Arc<Session>, home: Home, has_person: bool) -> Arc<Self> {
        let helper = Launcher::new(&home, None).map_err(|error| error.to_string());
        Self::with_helper(session, home, has_person, helper)
    }

    /// `helper` is the command through which agents reach Mindle, or why there is none.
    pub fn with_helper(
        session: Arc<Session>,
        home: Home,
        has_person: bool,
        helper: Result<Launcher, String>,
    ) -> Arc<Self> {
        Arc::new(Self {
            helper,
            board: Default::default(),
            profiles: Profiles::of(&home),
            session,
            home,
            has_person,
            queues: Default::default(),
            on_queue_gone: Default::default(),
            quit: Default::default(),
        })
    }

    /// To ask is to send the note, whoever wrote it.
    pub fn ask(self: &Arc<Self>, profile: Profile, path: &Path, note: Id) -> Result<()> {
        let worker = AgentInProject { profile: profile.name.clone(), project: self.project_of(path)? };
        if !self.session.agents.sent.send(path, note, Some(&profile.name)) {
            bail!("That note no longer awaits an answer.");
        }
        self.session.save_sendings();
        let run = Run {
            note,
            path: path.to_owned(),
            agent: profile.name.clone(),
            stage: Stage::Queued,
            words: String::new(),
            questions: Vec::new(),
            is_asked_again: false,
            stop: self.quit.child_token(),
        };
        let mut queues = self.queues.lock();
        if queues.values().flatten().any(|known| known.note == note) {
            // It was added to in the meantime, and is prompted again when that turn ends.
            self.board.change(note, |run| run.is_asked_again = true);
            return Ok(());
        }
        self.board.add(run.clone());
        if !queues.contains_key(&worker) {
            let runner = self.clone();
            let worker = worker.clone();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            std::thread::spawn(move || runtime.block_on(runner.work_at(&worker, &profile)));
        }
        queues.entry(worker).or_default().push_back(run);
        Ok(())
    }

    /// Starts an agent that has `--auto` for each note that nobody is there to hear. Each is looked at once.
    pub async fn follow_notes(self: Arc<Self>) -> std::convert::Infallible {
        let mut known = HashSet::new();
        loop {
            for work in self.session.agents.wakers.unheard(&known).await {
                known.insert(work.id);
                let runner = self.clone();
                if let Ok(Err(error)) = tokio::task::spawn_blocking(move || runner.ask_by_itself(&work)).await {
                    self.session.tell(format!("No agent was started. {error}"));
                }
            }
        }
    }

    /// Returns once no program of an agent's is left.
    pub fn finish(&self) {
        self.quit.cancel();
        self.on_queue_gone.wait_while_for(&mut self.queues.lock(), |queues| !queues.is_empty(), Duration::from_secs(5));
    }

    fn ask_by_itself(self: &Arc<Self>, Work { path, note, .. }: &Work) -> Result<()> {
        let mut profiles = self.profiles.added()?;
        profiles.retain(|profile| profile.auto);
        let Some(id) = note.filter(|_| !profiles.is_empty()) else { return Ok(()) };
        let view = self.session.read(path, Access::Person)?;
        let assignee = view.sidecar.annotation(id).and_then(|note| view.sidecar.assigned_agent(note));
        match profiles.into_iter().find(|profile| assignee.is_none_or(|name| name == AGENT || name == profile.name)) {
            Some(profile) => self.ask(profile, path, id),
            None => Ok(()),
        }
    }

    /// Its repository, or else the open folder that has it, or else its own folder.
    fn project_of(&self, path: &Path) -> Result<PathBuf> {
        let view = self.session.library.load(path)?.view();
        let start = if path.is_dir() { path } else { view.link_folder() };
        if view.is_copy {
            return Ok(start.to_owned());
        }
        let folders = self.session.snapshot().folders;
        let repository = mindle_git::root_of(start);
        Ok(repository
            .or(folders.iter().map(PathBuf::as_path).find(|folder| start.starts_with(folder)))
            .unwrap_or(start)
            .to_owned())
    }

    async fn work_at(&self, worker: &AgentInProject, profile: &Profile) {
        while let Some(first) = self.first_or_leave(worker) {
            let outcome =
                if first.stop.is_cancelled() { Ok(()) } else { self.run_program(worker, profile, first).await };
            let failure = outcome.err().map(|failure| failure.describe(profile));
            // What has failed for one note would for the rest, and nothing is tried twice.
            while let Some(run) = self.first(worker).filter(|run| failure.is_some() || run.stop.is_cancelled()) {
                self.end(worker, &run, failure.as_ref().filter(|_| !run.stop.is_cancelled()));
            }
        }
    }

    async fn run_program(&self, worker: &AgentInProject, profile: &Profile, first: Run) -> Result<(), Failure> {
        self.board.change(first.note, |run| run.stage = Stage::Starting);
        let project = &worker.project;
        let helper = self.helper.clone().map_err(Failure::CannotStart)?;
        let servers = servers::of(profile, &self.home, helper, project)
            .map_err(|error| Failure::CannotStart(error.to_string()))?;
        let (mut process, input, output) = Process::start(profile, project)?;
        let turn =
            Arc::new(Turn::new(self.board.clone(), self.has_person, Duration::from_secs(profile.patience.into())));
        let conversation =
            Conversation { agent: &profile.name, project, servers, session: &self.session, turn: turn.clone() };
        let next = |done: &Run| {
            let words = self.board.run_of(done.note).map(|run| run.words.trim().to_owned()).unwrap_or_default();
            let failure = turn.refused().map_or(Failure::NoAnswer(words), Failure::NotAllowed);
            if !self.is_asked_again(done) {
                self.end(worker, done, Some(&failure.describe(profile)));
            }
            self.first(worker).filter(|run| !run.stop.is_cancelled())
        };
        let mut outcome = tokio::select! {
            held = conversation.hold((input, output), first, next) => held.map_err(Failure::from),
            time = turn.silence() => Err(Failure::Silent(time)),
            crash = process.crash() => Err(crash),
        };
        if let Err(failure) = outcome {
            outcome = Err(process.explain(failure).await);
        }
        process.end().await;
        outcome
    }

    fn is_asked_again(&self, run: &Run) -> bool {
        let mut is_asked = false;
        self.board.change(run.note, |run| is_asked = std::mem::take(&mut run.is_asked_again));
        is_asked && self.session.agents.sent.is_with_started(run.note)
    }

    /// `failure` is told only if the note has no answer.
    fn end(&self, worker: &AgentInProject, run: &Run, failure: Option<&String>) {
        if let Some(recorder) = self.session.recorder_at(&worker.project) {
            recorder.end_for(run.note);
        }
        let mut queues = self.queues.lock();
        queues.get_mut(worker).and_then(VecDeque::pop_front);
        let is_unanswered = self.session.agents.sent.hand_back(run.note);
        match failure.filter(|_| is_unanswered) {
            Some(failure) => {
                self.board.add(Run { stage: Stage::Failed(failure.clone()), ..run.clone() });
                if !self.has_person {
                    self.session.tell(failure.clone());
                }
            }
            None => self.board.remove(run.note),
        }
        drop(queues);
        self.session.save_sendings();
    }

    fn first(&self, worker: &AgentInProject) -> Option<Run> {
        self.queues.lock().get(worker)?.front().cloned()
    }

    fn first_or_leave(&self, worker: &AgentInProject) -> Option<Run> {
        let mut queues = self.queues.lock();
        let first = queues.get(worker).and_then(|queue| queue.front().cloned());
        if first.is_none() {
            queues.remove(worker);
            self.on_queue_gone.notify_all();
        }
        first
    }
}
