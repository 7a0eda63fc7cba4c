//! Events as the JSON that agents and scripts read.

use mindle_session::export::{annotation, without_nulls};
use mindle_session::{Delivery, Ending, Event, FileView, Review};
use serde_json::{Value, json};

use crate::paging::{page, page_within};

/// A verdict leaves room for its message and for other events.
const VERDICT_NOTES_BUDGET: usize = 16_000;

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

pub fn event(event: &Event) -> Value {
    without_nulls(json!({
        "event_id": event.id,
        "type": event.kind.as_str(),
        "path": path(&event.view),
        "origin": origin(&event.view),
        "annotation_id": event.annotation_id,
        "message_id": event.message_id,
        "occurred_at": event.occurred_at,
        "annotation": event.note().map(|note| annotation(&event.view, note)),
    }))
}

fn verdict(review: &Review) -> Value {
    let view = review.view.as_ref().map(FileView::for_agents);
    let notes =
        view.iter().flat_map(|view| view.notes().filter(|it| it.annotation.is_open()).map(|it| annotation(view, it)));
    json!({
        "event_id": review.event_id,
        "type": "review_submitted",
        "path": review.path.to_string_lossy(),
        "review_id": review.id,
        "verdict": review.verdict.as_ref().map(|verdict| verdict.decision),
        "message": review.verdict.as_ref().map(|verdict| &verdict.message),
        "occurred_at": review.verdict.as_ref().map(|verdict| verdict.at),
        "open_annotations": view.map_or(0, |view| view.open_count()),
        "annotations": page_within(notes, VERDICT_NOTES_BUDGET),
    })
}

/// A wait's result, and the last event that it covers.
pub fn delivery(delivery: &Delivery) -> (Value, u64) {
    let mut ids: Vec<_> = delivery.events.iter().map(|it| (it.id, Ok(it))).collect();
    ids.extend(delivery.verdicts.iter().map(|it| (it.event_id, Err(it))));
    ids.sort_by_key(|(id, _)| *id);
    let events = page(ids.iter().map(|(_, item)| item.map_or_else(verdict, event)), &Value::Null);
    let more = events.len() < ids.len();
    let last_event_id = if more { ids[events.len() - 1].0 } else { delivery.last_event_id };
    let mut result = json!({"events": events, "last_event_id": last_event_id, "gap": delivery.gap, "more": more});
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
            let again = format!("Call wait_for_annotation_event again with since_event_id {last_event_id}.");
            result["message"] = format!("No new events, which is normal. {again}{reminder}").into();
        }
    }
    (result, last_event_id)
}
