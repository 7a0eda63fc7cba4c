//! Keeping a result under the size at which clients cut it.

use std::collections::BTreeSet;

use serde_json::Value;

/// What a result's items may cost, leaving room under 30 KB for what surrounds them.
pub const BUDGET: usize = 27_000;

/// The longest string and the longest array that an oversized item keeps, tried in this order.
const LIMITS: [(usize, usize); 9] = [
    (8_000, usize::MAX),
    (4_000, usize::MAX),
    (2_000, usize::MAX),
    (1_000, usize::MAX),
    (1_000, 32),
    (1_000, 8),
    (500, 4),
    (200, 2),
    (64, 1),
];

/// As many items as fit one result, and always the first. `overhead` is what else the result holds.
pub fn page(items: impl Iterator<Item = Value>, overhead: &Value) -> Vec<Value> {
    page_within(items, BUDGET.saturating_sub(cost(overhead)))
}

pub fn page_within(items: impl Iterator<Item = Value>, room: usize) -> Vec<Value> {
    let mut page = Vec::new();
    let mut spent = 0;
    for item in items.map(|item| shrunk(item, room)) {
        spent += cost(&item);
        if spent > room && !page.is_empty() {
            break;
        }
        page.push(item);
    }
    page
}

/// A result holds each fact twice: as JSON, and as that JSON in a string.
pub fn cost(value: &Value) -> usize {
    let json = value.to_string();
    2 * (json.len() + 1) + json.matches(['"', '\\']).count()
}

fn shrunk(item: Value, room: usize) -> Value {
    let mut smallest = None;
    for (string_limit, array_limit) in LIMITS {
        if cost(smallest.as_ref().unwrap_or(&item)) <= room {
            break;
        }
        let mut copy = item.clone();
        let mut names = BTreeSet::new();
        let fields = if copy.get("annotation").is_some() { &mut copy["annotation"] } else { &mut copy };
        cut(fields, "", string_limit, array_limit, &mut names);
        fields["truncated"] = names.into_iter().collect();
        smallest = Some(copy);
    }
    smallest.unwrap_or(item)
}

/// A string keeps its start, and an array its end, where a thread's newest messages are.
fn cut(value: &mut Value, name: &str, string_limit: usize, array_limit: usize, names: &mut BTreeSet<String>) {
    let was_cut = match value {
        Value::String(text) => {
            let length = text.len();
            text.truncate(text.floor_char_boundary(string_limit));
            text.len() < length
        }
        Value::Array(items) => {
            let dropped = items.drain(..items.len().saturating_sub(array_limit)).count();
            let mut inner = BTreeSet::new();
            for item in items.iter_mut() {
                cut(item, name, string_limit, array_limit, &mut inner);
            }
            dropped > 0 || !inner.is_empty()
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let name = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
                cut(field, &name, string_limit, array_limit, names);
            }
            false
        }
        _ => false,
    };
    if was_cut {
        names.insert(name.to_owned());
    }
}
