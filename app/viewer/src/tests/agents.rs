//! Settings → Agents, and bringing a note to an agent.

use mindle_connections::Registry;
use mindle_runner::Profile;

use super::*;

#[test]
fn a_connection_is_made_shows_its_token_once_and_is_revoked() {
    let mut reader = Reader::open(PLAN);
    reader.harness.set_size([1100.0, 1800.0].into());
    let registry = Registry::in_folder(&reader.viewer().shared.home.data);
    reader.press(COMMAND, Key::Comma);
    for name in ["Agents", "Advanced", "New connection", "Such as reviewer"] {
        reader.choose(name);
    }
    reader.write("onlooker");

    for name in ["Read-only", "For HTTP", "Create"] {
        reader.choose(name);
    }

    let listed = registry.find("onlooker", None).unwrap();
    assert!(listed.connection.grant.read_only && listed.has_token && reader.shows("not shown again"));
    for name in ["General", "Agents", "Advanced"] {
        reader.choose(name);
    }
    assert!(reader.shows("onlooker") && !reader.shows("not shown again"));
    reader.choose("Revoke");
    assert!(registry.list(None).unwrap().is_empty());
}

#[test]
fn a_note_from_elsewhere_waits_to_be_sent_to_an_agent_that_sleeps() {
    let mut reader = Reader::open(PLAN);
    let sleeper =
        mindle_notes::Agent { workspace: reader.path.parent().map(Into::into), tag: Some("codex".into()), ..agent() };
    reader.session.agents.wakers.join(mindle_agents::ConnectionId::Socket(1), &sleeper);
    let elsewhere = Session::new(reader.path.with_file_name("elsewhere"));
    let target = Target::Quote { text: "gateway".into(), prefix: String::new(), suffix: String::new() };
    act(
        &elsewhere,
        Actor::Shell("colleague".into()),
        &reader.path,
        Action::Annotate { id: Id::random(), target, note: "Which?".into() },
    );
    reader.session.handle(person(), Request::Refresh).unwrap();
    reader.settle();
    assert!(reader.shows("codex is listening") && !reader.shows("Waiting for codex"));

    reader.choose("Send to codex");

    assert!(reader.shows("Waiting for codex"));
}

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/programs/support/acp_agent.py");

/// With a focused note, and an agent to start that does as `words` say.
fn with_an_agent_that(words: &str) -> Reader {
    let mut reader = Reader::open(PLAN);
    let log = reader.put("log", "");
    let command = ["python3", STAND_IN, log.to_str().unwrap(), &format!("note:{words}")].map(str::to_owned).into();
    reader
        .viewer()
        .shared
        .runner
        .profiles
        .add(Profile { name: "helper".into(), command, ..Profile::default() })
        .unwrap();
    reader.add_note("gateway", "Which?");
    reader
}

fn sent_to_the_agent(reader: &Reader) -> String {
    std::fs::read_to_string(reader.path.with_file_name("log")).unwrap()
}

#[test]
fn a_started_agents_request_is_shown_whole_and_only_a_click_answers_it() {
    for (answer, option) in [("Allow once", r#""optionId": "a""#), ("Reject", r#""optionId": "b""#)] {
        let mut reader = with_an_agent_that("run and ignore");
        reader.choose("Ask…");
        reader.choose("Start helper");

        reader.until(|reader| reader.shows("command: make deploy"));
        reader.take_in_the_page();
        assert!(reader.shows("Let me look.") && !sent_to_the_agent(&reader).contains("optionId"));
        reader.choose(answer);

        reader.until(|reader| reader.shows("finished without answering"));
        assert!(sent_to_the_agent(&reader).contains(option) && reader.shows("Ask…"));
    }
}

#[test]
fn one_key_starts_an_agent_and_then_stops_it() {
    let mut reader = with_an_agent_that("slowly");

    reader.press(COMMAND, Key::T);
    reader.until(|reader| reader.shows("cargo build"));
    reader.press(COMMAND, Key::T);

    reader.until(|reader| reader.shows("Ask…"));
    assert!(sent_to_the_agent(&reader).contains("session/cancel") && !reader.shows("helper"));
}

#[test]
fn a_file_that_an_agent_opens_outside_its_project_waits_for_allow_across_a_restart() {
    let mut reader = Reader::open(PLAN);
    let (private, stranger) =
        (reader.put("private.md", "A secret.\n"), mindle_notes::Agent { is_approved: true, ..agent() });
    reader.session.handle(Actor::Agent(stranger.clone()), Request::OpenFile(private.clone())).unwrap();
    reader.settle();
    let mut reader = reader.relaunch(|_, _| ());
    assert!(reader.session.read(&private, Access::Agent(&stranger)).is_err());

    reader.choose("Allow");

    assert!(reader.session.read(&private, Access::Agent(&stranger)).is_ok() && !reader.shows("outside its project"));
}
