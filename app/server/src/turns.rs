//! Turns as agents and scripts get them, and beginning one when a note or a verdict is handed to an agent.

use std::path::Path;

use mindle_agents::Delivery;
use mindle_exchange::without_nulls;
use mindle_notes::Agent;
use mindle_session::{Session, prompt_of_notes, prompt_of_verdict};
use mindle_turns::{Gap, Prompt, Route, Run, Turn, Turns};
use serde_json::{Value, json};

/// Of a prompt, beside a folder's changes.
const OPENING_BYTES: usize = 300;

/// All that are stored of the working tree around a folder.
pub fn list(session: &Session, folder: &Path) -> Result<Value, String> {
    let folder = session.real_path(folder).map_err(|error| error.to_string())?;
    if mindle_git::root_of(&folder).is_none() {
        return Err(format!("{folder:?} is not in a git repository, and turns are recorded only in one."));
    }
    let turns = Turns::around(&session.library.data, &folder);
    let describe = |turn: &Turn| {
        let run = |run: &Run| json!({"command": run.command, "result": run.outcome, "summary": run.summary, "subset": run.is_subset, "at": run.at, "end_of_output": run.end_of_output});
        let mut value = heading(turn, usize::MAX);
        value["ended_at"] = json!(turn.ended_at);
        value["files"] =
            turn.files.iter().map(|file| turns.root.join(&file.path).to_string_lossy().into_owned()).collect();
        value["runs"] = turn.runs.iter().map(run).collect();
        value
    };
    let notice = match session.recorder_at(&folder) {
        Some(_) => None,
        None if !session.settings().records_turns => Some("Turns are not recorded. Turn that on in Settings → Agents."),
        None => Some("Turns are not recorded here until you have opened this project, as with `mindle .`."),
    };
    let gaps: Vec<_> = turns.gaps.iter().map(|Gap { at, reason }| json!({"at": at, "reason": reason})).collect();
    Ok(without_nulls(json!({
        "path": folder.to_string_lossy(),
        "recorded": notice.is_none(),
        "turns": turns.all.iter().map(describe).collect::<Value>(),
        "gaps": Some(gaps).filter(|gaps| !gaps.is_empty()),
        "notices": notice.map(|notice| [notice]),
    })))
}

pub fn beside_changes(turn: &Turn) -> Value {
    heading(turn, OPENING_BYTES)
}

fn heading(turn: &Turn, prompt_bytes: usize) -> Value {
    let words = &turn.prompt.words;
    without_nulls(json!({
        "id": turn.id,
        "agent": turn.agent(),
        "prompt": words[..words.floor_char_boundary(prompt_bytes)],
        "begun_by": turn.prompt.cause,
        "started_at": turn.started_at,
        "interrupted": turn.is_interrupted.then_some(true),
        "overlaps": Some(&turn.overlaps).filter(|others| !others.is_empty()),
        "caveat": turn.caveat(),
    }))
}

/// `None` if nothing in it asks for work.
pub fn prompt_of(delivery: &Delivery) -> Option<Prompt> {
    let notes = prompt_of_notes(
        delivery.events.iter().filter(|event| event.what.deleted.is_none()).filter_map(|event| event.annotation()),
    );
    let Some((id, verdict)) =
        delivery.verdicts.iter().find_map(|(_, review)| Some((review.id, review.verdict.as_ref()?)))
    else {
        return Some(notes).filter(|notes| !notes.delivers.is_empty());
    };
    let mut prompt = prompt_of_verdict(verdict.decision, &verdict.message, Some(id));
    prompt.delivers.extend(notes.delivers);
    Some(prompt)
}

/// The file or the folder that it is first about.
pub fn place_of(delivery: &Delivery) -> Option<&Path> {
    let of_verdict = delivery.verdicts.first().map(|(_, review)| &*review.path);
    of_verdict.or_else(|| Some(&delivery.events.first()?.document.path))
}

/// `prompt` is asked only if the agent's turns are recorded.
pub fn deliver(
    session: &Session,
    agent: &Agent,
    place: Option<&Path>,
    route: Route,
    prompt: impl FnOnce() -> Option<Prompt>,
) {
    if let Some((recorder, speaker)) = session.recorder_of(agent, place)
        && let Some(prompt) = prompt()
    {
        recorder.deliver(&speaker, route, prompt);
    }
}

/// An agent has fetched some notes, each as its tool has described it. Those that await its answer begin a turn.
pub fn deliver_read(session: &Session, agent: &Agent, result: &Value) {
    let awaits_answer = |note: &Value| {
        let path = Path::new(note["path"].as_str().or(result["path"].as_str())?);
        let view = session.library.load(path).ok()?.view().for_agents().clone();
        let note = view.sidecar.annotation(note["id"].as_str()?.parse().ok()?)?;
        mindle_notes::unanswered(&view.sidecar, note).map(|_| note.clone())
    };
    let place = result["path"].as_str().or(result["workspace"].as_str()).map(Path::new);
    deliver(session, agent, place, Route::Read, || {
        let notes: Vec<_> = result["annotations"].as_array()?.iter().filter_map(awaits_answer).collect();
        (!notes.is_empty()).then(|| prompt_of_notes(notes.iter()))
    });
}
