//! Waits and reviews with no disk, no socket and a clock of their own.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_library::StoredNotes;
use mindle_notes::Agent;
use mindle_sidecar::{Anchor, Annotation, Author, Id, Sidecar, Timestamp};
use mindle_storage::DataFolder;
use parking_lot::Mutex;

use crate::gaps::LONGEST_GAP;
use crate::listeners::WORKING_TIME;
use crate::log::CAPACITY;
use crate::*;

const PLAN: &str = "/project/plan.md";

struct Scene {
    agents: Agents,
    now: Arc<Mutex<Instant>>,
}

impl Scene {
    fn new() -> Self {
        let now = Arc::new(Mutex::new(Instant::now()));
        let clock = now.clone();
        Self { agents: Agents::new(DataFolder::new("/absent".into()), Arc::new(move || *clock.lock()), || ()), now }
    }

    fn pass(&self, time: Duration) {
        *self.now.lock() += time;
    }

    fn agent(&self, instance: &str, workspace: &str) -> Agent {
        let tag = Some("codex".to_owned());
        let workspace = Some(workspace.into());
        let agent = Agent { instance: instance.into(), tag, workspace, ..Agent::default() };
        self.agents.greet(ConnectionId::Http, &agent);
        agent
    }

    fn set_notes(&self, path: &str, count: usize, linked_to: Option<&str>) {
        let note = |_| Annotation::new(Id::random(), Author::person("reader"), Anchor::default(), "Why?".into());
        let sidecar = Arc::new(Sidecar { annotations: (0..count).map(note).collect(), ..Sidecar::default() });
        let notes = StoredNotes { sidecar, linked_to: linked_to.map(Into::into), problem: None };
        self.agents.set_notes(Path::new(path), notes, None, true, None);
    }

    /// A wait whose time is up.
    fn hear(&self, agent: &Agent) -> Delivery {
        let mut wait = self.agents.begin_wait(Some(agent.clone()), None, false);
        let deadline = *self.now.lock();
        let delivery = wait.poll(deadline).unwrap();
        wait.finish(&delivery, delivery.verdicts.len(), delivery.last_event_id);
        delivery
    }
}

#[test]
fn a_wait_with_nothing_to_tell_ends_at_its_deadline_and_not_before() {
    let scene = Scene::new();
    let mut wait = scene.agents.begin_wait(Some(scene.agent("one", "/project")), None, false);
    let deadline = *scene.now.lock() + Duration::from_secs(50);

    scene.pass(Duration::from_secs(49));
    assert!(wait.poll(deadline).is_none());
    scene.pass(Duration::from_secs(1));
    assert!(matches!(wait.poll(deadline).unwrap().ending, Ending::Timeout { .. }));
}

#[test]
fn an_agent_keeps_its_projects_notes_from_others_only_while_it_is_working() {
    let scene = Scene::new();
    let near = scene.agent("near", "/project");
    let far = scene.agent("far", "/elsewhere");
    scene.hear(&near);
    scene.hear(&far);

    scene.set_notes(PLAN, 1, None);
    assert!(scene.hear(&far).events.is_empty());

    scene.pass(WORKING_TIME);
    scene.set_notes(PLAN, 1, None);
    assert_eq!(scene.hear(&far).events.len(), 1);
}

#[test]
fn a_save_is_put_down_to_the_agent_that_was_last_busy_there_and_is_not_waiting() {
    let scene = Scene::new();
    let working_on = || scene.agents.working_on(Path::new(PLAN)).map(|agent| agent.instance);
    scene.agent("early", "/project");
    scene.pass(Duration::from_secs(1));
    let late = scene.agent("late", "/project");
    scene.agent("far", "/elsewhere");
    assert_eq!(working_on().as_deref(), Some("late"));

    let _wait = scene.agents.begin_wait(Some(late), None, false);
    assert_eq!(working_on().as_deref(), Some("early"));

    scene.pass(WORKING_TIME);
    assert_eq!(working_on(), None);
}

#[test]
fn a_cursor_that_the_log_has_outgrown_gets_the_backlog() {
    let scene = Scene::new();
    let agent = scene.agent("one", "/project");
    scene.hear(&agent);

    scene.set_notes(PLAN, CAPACITY + 1, None);
    scene.set_notes(PLAN, 2, None);

    let delivery = scene.hear(&agent);
    assert_eq!((delivery.has_gap, delivery.events.len()), (true, 2));
}

#[test]
fn notes_behind_a_link_are_heard_only_by_who_may_see_where_it_leads() {
    let scene = Scene::new();
    let confined = Agent { folders: Some(vec!["/project".into()]), ..scene.agent("confined", "/project") };
    scene.agents.greet(ConnectionId::Http, &confined);

    scene.set_notes(PLAN, 1, Some("/private/.plan.md.mindle.json"));

    assert!(scene.hear(&confined).events.is_empty());
    assert_eq!(scene.hear(&scene.agent("free", "/elsewhere")).events.len(), 1);
}

#[test]
fn a_verdict_goes_to_a_successor_once_the_agent_that_asked_has_gone() {
    let scene = Scene::new();
    let asker = scene.agent("asker", "/project");
    let successor = scene.agent("successor", "/project");
    let review = Review::new(Id::random(), PLAN.into(), Requester::Agent(asker), String::new());
    let verdict = Verdict {
        decision: Decision::Approved,
        message: String::new(),
        at: Timestamp::now(),
        version: None,
        standing: None,
    };
    scene.agents.reviews.add(&review).unwrap();
    scene.agents.reviews.answer(&[review.id], &verdict).unwrap();
    assert!(scene.hear(&successor).verdicts.is_empty());

    scene.agents.forget(ConnectionId::Http, |instance, _| instance == "asker");

    assert_eq!(scene.hear(&successor).verdicts.len(), 1);
    assert!(scene.hear(&successor).verdicts.is_empty());
}

#[test]
fn a_note_that_comes_back_is_told_again_only_if_it_was_away_for_long_or_was_never_heard() {
    let moment = Duration::from_millis(50);
    for (was_heard, away, told) in [(true, moment, 1), (true, LONGEST_GAP, 2), (false, moment, 2)] {
        let scene = Scene::new();
        let agent = scene.agent("one", "/project");
        let [local, pulled] =
            [(); 2].map(|()| Annotation::new(Id::random(), Author::person("reader"), Anchor::default(), "Why?".into()));
        let store = |annotations| {
            let notes =
                StoredNotes { sidecar: Arc::new(Sidecar { annotations, ..Sidecar::default() }), ..Default::default() };
            scene.agents.set_notes(Path::new(PLAN), notes, None, true, None);
        };
        scene.hear(&agent);
        store(vec![local.clone()]);
        if was_heard {
            assert_eq!(scene.hear(&agent).events.len(), 1);
        }

        store(Vec::new());
        assert!(scene.hear(&agent).events.is_empty());
        scene.pass(away);
        store(vec![local, pulled]);

        assert_eq!(scene.hear(&agent).events.len(), told, "{was_heard} {away:?}");
    }
}
