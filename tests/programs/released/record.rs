//! What the programs were seen to offer, and its comparison with what the first release offered.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::Agent;

/// Part, then subject, then fact, then what was seen of it. It is frozen: a failure is mended in the programs.
const RECORD: &str = include_str!("../../fixtures/released/interface-1.json");

/// Fields whose values a caller branches on, so that each value is part of the interface.
const CHOICES: [&str; 8] =
    ["behavior", "hookEventName", "kind", "state", "status", "suggestion_status", "type", "verdict"];

/// Ends the only kind of fact that may go and may not be added.
const IS_REQUIRED: &str = " is required";

type Facts = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
pub struct Observed {
    subjects: BTreeMap<String, Facts>,
}

impl Observed {
    pub fn fact(&mut self, subject: &str, name: &str, seen: &str) {
        let facts = self.subjects.entry(subject.to_owned()).or_default();
        facts.entry(name.to_owned()).or_default().insert(seen.to_owned());
    }

    pub fn requirement(&mut self, subject: &str, argument: &str) {
        self.fact(subject, &format!("{argument}{IS_REQUIRED}"), "yes");
    }

    /// Calls a tool, and notes the shape of its result.
    #[track_caller]
    pub fn call(&mut self, agent: &mut Agent, tool: &str, arguments: Value) -> Value {
        let result = agent.call(tool, arguments);
        self.shape(tool, &result);
        result
    }

    /// Notes the path and the type of everything in `value`.
    pub fn shape(&mut self, subject: &str, value: &Value) {
        self.shape_at(subject, "$", value);
    }

    fn shape_at(&mut self, subject: &str, path: &str, value: &Value) {
        self.fact(subject, path, type_of(value));
        match value {
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.shape_at(subject, &format!("{path}.{key}"), field);
                    if let Some(choice) = field.as_str()
                        && CHOICES.contains(&key.as_str())
                    {
                        self.fact(subject, &format!("{path}.{key} = {choice}"), "yes");
                    }
                }
            }
            Value::Array(items) => {
                for item in items {
                    // Each type of event has fields of its own.
                    let event = if path == "$.events" { item["type"].as_str().unwrap() } else { "" };
                    self.shape_at(subject, &format!("{path}[{event}]"), item);
                }
            }
            _ => {}
        }
    }

    /// Fails with all that `part` of the record has and the programs have lost. Additions pass.
    #[track_caller]
    pub fn assert_keeps(&self, part: &str) {
        let record: Value = serde_json::from_str(RECORD).unwrap();
        let mut breaks = Vec::new();
        for (subject, recorded) in record[part].as_object().unwrap() {
            let Some(facts) = self.subjects.get(subject) else {
                breaks.push(format!("{subject} is gone"));
                continue;
            };
            for broken in breaks_in(recorded, facts) {
                breaks.push(format!("{subject}: {broken}"));
            }
        }
        assert!(breaks.is_empty(), "the released interface is broken:\n{}", breaks.join("\n"));
    }
}

fn breaks_in(recorded: &Value, facts: &Facts) -> Vec<String> {
    let mut breaks = Vec::new();
    for (name, was) in recorded.as_object().unwrap() {
        let Some(seen) = facts.get(name) else {
            if !name.ends_with(IS_REQUIRED) {
                breaks.push(format!("{name} is gone"));
            }
            continue;
        };
        let now = seen.iter().map(String::as_str).collect::<Vec<_>>().join(" or ");
        if was.as_str() != Some(now.as_str()) {
            breaks.push(format!("{name} was {was}, and is {now:?}"));
        }
    }
    for name in facts.keys() {
        if name.ends_with(IS_REQUIRED) && recorded.get(name).is_none() {
            breaks.push(format!("{name}, and was not"));
        }
    }
    breaks
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
