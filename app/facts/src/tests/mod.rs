//! Each kind of fact, and what only looks like it.

mod lines;
mod manifests;
mod test_cases;

use std::path::Path;

use mindle_document::{Form, Pair};
use mindle_survey::{ChangedText, has_generated_name};

use crate::{Examined, Facts, examine};

/// Each file is its name and its two texts.
fn facts_of(files: &[(&str, &str, &str)]) -> Facts {
    let text_of = |&(name, before, after): &(&str, &str, &str)| {
        let language = name.rsplit('.').next().unwrap().to_owned();
        let form = if language == "md" { Form::Markdown } else { Form::Code { language } };
        ChangedText::of_sources(form, Pair::new(before, after).map(str::to_owned))
    };
    let texts: Vec<_> = files.iter().map(text_of).collect();
    let examined = files.iter().zip(&texts).map(|((name, ..), text)| {
        let path = Path::new(name);
        Examined { path, name: path, text: Some(text), is_generated: has_generated_name(path) }
    });
    examine(&examined.collect::<Vec<_>>())
}

/// Each as its kind and its place.
fn stated(files: &[(&str, &str, &str)]) -> Vec<String> {
    let state = |fact: &crate::Fact| {
        let line = fact.line.map(|(_, line)| format!(":{line}")).unwrap_or_default();
        format!("{} {}{line}", fact.kind.name(), fact.path.display())
    };
    facts_of(files).all.iter().map(state).collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn files_that_ci_runs_or_agents_read_are_named_and_their_look_alikes_are_not() {
    for (name, kind) in [
        (".github/workflows/test.yml", "ci_changed"),
        (".gitlab-ci.yml", "ci_changed"),
        ("CLAUDE.md", "agent_config_changed"),
        ("server/AGENTS.md", "agent_config_changed"),
        (".claude/settings.json", "agent_config_changed"),
        (".mcp.json", "agent_config_changed"),
    ] {
        assert_eq!(stated(&[(name, "a\n", "b\n")]), [format!("{kind} {name}")]);
    }
    for name in
        [".github/ISSUE_TEMPLATE/bug.yml", "docs/agents.md", "templates/CLAUDE.md", "demo/.github/workflows/a.yml"]
    {
        assert_eq!(stated(&[(name, "a\n", "b\n")]), NOTHING, "{name}");
    }
}

#[test]
fn a_key_outlasts_edits_around_its_line_but_not_another_change_of_a_workflow() {
    let keys = |name, after| facts_of(&[(name, "", after)]).all.iter().map(|fact| fact.key).collect::<Vec<_>>();

    assert_eq!(keys("a.py", "x = 1  # noqa\n"), keys("a.py", "import os\n\nx = 1  # noqa\ny = 2\n"));
    assert_ne!(keys("a.py", "x = 1  # noqa\n"), keys("a.py", "x = 2  # noqa\n"));
    assert_ne!(keys(".travis.yml", "a\n"), keys(".travis.yml", "b\n"));
    let twins = keys("a.py", "x = 1  # noqa\nx = 1  # noqa\n");
    assert_ne!(twins[0], twins[1]);
}
