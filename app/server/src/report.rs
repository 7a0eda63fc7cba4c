//! Events as the JSON that agents and scripts read.

use std::path::Path;
use std::sync::Arc;

use mindle_agents::{Delivery, Ending, Event, EventId, Review, Work};
use mindle_exchange::{annotation, without_nulls};
use mindle_library::FileView;
use mindle_mcp_shim::Waking;
use mindle_notes::{Agent, Note, Place};
use mindle_session::{Access, Error, Session};
use serde_json::{Value, json};

use crate::paging::page;
use crate::verdict::Carried;

pub fn path(view: &FileView) -> Value {
    view.path.to_string_lossy().into()
}

pub fn origin(view: &FileView) -> Option<String> {
    view.origin.as_ref().map(ToString::to_string)
}

pub fn with_notices(mut result: Value, view: &FileView) -> Value {
    let notices = view.notices();
    if !notices.is_empty() {
        result["notices"] = notices.into();
    }
    if let Some(origin) = origin(view) {
        result["origin"] = origin.into();
    }
    result
}

/// Reads the documents that have no tab, one at a time and only as far as a page goes.
struct Reporter<'a> {
    session: &'a Session,
    agent: &'a Agent,
    last_read: Option<Arc<FileView>>,
}

impl Reporter<'_> {
    /// With its last text and notes, if it has a tab and cannot be read now.
    fn read(&mut self, path: &Path) -> Result<Arc<FileView>, Error> {
        if let Some(view) = self.last_read.clone().filter(|view| view.path == path) {
            return Ok(view);
        }
        let view = Access::Agent(self.agent).admit(&self.session.library.load(path)?.view())?;
        Ok(self.last_read.insert(view).clone())
    }

    fn event(&mut self, event: &Event) -> Value {
        let mut result = json!({
            "event_id": event.id,
            "type": event.what.kind.as_str(),
            "path": event.document.path.to_string_lossy(),
            "annotation_id": event.what.note,
            "message_id": event.what.message,
            "occurred_at": event.what.at,
        });
        match event.document.view.clone().map_or_else(|| self.read(&event.document.path), Ok) {
            Ok(view) => {
                let deleted =
                    event.what.deleted.as_deref().map(|annotation| Note { annotation, place: &Place::Orphaned });
                result["annotation"] =
                    deleted.or(view.note(event.what.note)).map(|note| annotation(&view, note)).into();
                result["origin"] = origin(&view).into();
            }
            Err(error) => result["error"] = error.to_string().into(),
        }
        without_nulls(result)
    }

    fn verdict(&mut self, id: EventId, review: &Review) -> Value {
        let mut result = json!({
            "event_id": id,
            "type": "review_submitted",
            "path": review.path.to_string_lossy(),
            "review_id": (!review.is_unasked).then_some(review.id),
            "verdict": review.verdict.as_ref().map(|verdict| verdict.decision),
            "message": review.verdict.as_ref().map(|verdict| &verdict.message),
            "occurred_at": review.verdict.as_ref().map(|verdict| verdict.at),
        });
        if let Some(version) = review.verdict.as_ref().and_then(|verdict| verdict.version) {
            result["version"] = json!(version);
        }
        Carried::by(self.session, review, Access::Agent(self.agent)).fill(&mut result);
        without_nulls(result)
    }
}

pub fn needs_disk(delivery: &Delivery) -> bool {
    !delivery.verdicts.is_empty() || delivery.events.iter().any(|event| event.document.view.is_none())
}

/// For `mindle watch`, which has no limit on size.
pub fn all_events(session: &Session, delivery: &Delivery) -> Value {
    let mut reporter = Reporter { session, agent: &Agent::default(), last_read: None };
    let events: Value = delivery.events.iter().map(|event| reporter.event(event)).collect();
    json!({"events": events, "last_event_id": delivery.last_event_id})
}

pub fn work(work: &[Work]) -> Value {
    let wakings = work.iter().map(|Work { id, path, note }| Waking::new(*id, path, *note));
    json!({"work": wakings.collect::<Vec<_>>()})
}

/// A wait's result, with how many of the verdicts it holds and the last event that it covers. Verdicts come first.
pub fn delivery(session: &Session, agent: &Agent, delivery: &Delivery) -> (Value, usize, EventId) {
    let mut reporter = Reporter { session, agent, last_read: None };
    let (verdicts, notes) = (&delivery.verdicts, &delivery.events);
    let reports = (0..verdicts.len() + notes.len()).map(|index| match verdicts.get(index) {
        Some((id, review)) => reporter.verdict(*id, review),
        None => reporter.event(&notes[index - verdicts.len()]),
    });
    let events = page(reports, &Value::Null);
    let more = events.len() < verdicts.len() + notes.len();
    let verdict_count = events.len().min(verdicts.len());
    let last_event_id = match notes[..events.len() - verdict_count].last() {
        _ if !more => delivery.last_event_id,
        last => last.map_or(delivery.first_event_id, |event| event.id),
    };
    let mut result = json!({"events": events, "last_event_id": last_event_id, "gap": delivery.has_gap, "more": more});
    match &delivery.ending {
        Ending::Events => {}
        Ending::Superseded => result["message"] = "A newer wait of yours has taken over from this one.".into(),
        Ending::Timeout { unanswered } => {
            let notes = unanswered.iter().map(|(path, id)| json!({"path": path.to_string_lossy(), "id": id}));
            result["unanswered"] = page(notes, &Value::Null).into();
            let reminder = match unanswered.len() {
                0 => String::new(),
                count => format!(" Notes that still have no answer: {count}. Read them with get_annotations."),
            };
            let again = format!("Call wait_for_annotation_event again with since_event_id {}.", last_event_id.0);
            result["message"] = format!("No new events, which is normal. {again}{reminder}").into();
        }
    }
    (result, verdict_count, last_event_id)
}

/// Adds `person_edits`, if there are any that the agent has not been told of. The rest come with its next call.
pub fn with_person_edits(
    mut result: Value,
    session: &Session,
    agent: &Agent,
    within: Option<&std::path::Path>,
) -> Value {
    const MOST: usize = 5;
    let start = |text: &str| mindle_document::shortened(text, 160);
    let told = |mindle_session::PersonEdit { path, is_revert, change }| {
        // A revert is recorded as the change that it took back.
        let [was, now] = if is_revert { [change.after, change.before] } else { [change.before, change.after] };
        json!({"path": path.to_string_lossy(), "start_line": change.lines[0], "before": start(&was), "after": start(&now)})
    };
    let edits: Vec<_> = session.take_untold_edits(agent, within, MOST).into_iter().map(told).collect();
    if !edits.is_empty() {
        result["person_edits"] = edits.into();
    }
    result
}
