//! A fact, and the list of them.

use std::path::PathBuf;

use mindle_document::{Side, VersionId};
use rustc_hash::FxHashMap;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    SecretAdded,
    HiddenCharacter,
    TestRemoved,
    TestSkipped,
    AssertionRemoved,
    AgentConfigChanged,
    CiChanged,
    ErrorIgnored,
    CheckSuppressed,
    StubAdded,
    DependencyAdded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub kind: Kind,
    pub path: PathBuf,
    /// From 1, in that text. `None` for a fact about the whole file.
    pub line: Option<(Side, usize)>,
    /// One sentence. It never holds a secret.
    pub text: String,
    /// It stays the same when the lines around change, so that a fact can stay dismissed.
    pub key: VersionId,
}

/// A file that may hold facts which could not be found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unexamined {
    pub path: PathBuf,
    pub reason: &'static str,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// By kind, then by place.
    pub all: Vec<Fact>,
    pub unexamined: Vec<Unexamined>,
}

impl Fact {
    /// As agents and scripts get it.
    pub fn side_name(&self) -> Option<&'static str> {
        self.line.map(|(side, _)| if side == Side::Before { "before" } else { "after" })
    }
}

impl Kind {
    /// As agents and scripts get it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SecretAdded => "secret_added",
            Self::HiddenCharacter => "hidden_character",
            Self::TestRemoved => "test_removed",
            Self::TestSkipped => "test_skipped",
            Self::AssertionRemoved => "assertion_removed",
            Self::AgentConfigChanged => "agent_config_changed",
            Self::CiChanged => "ci_changed",
            Self::ErrorIgnored => "error_ignored",
            Self::CheckSuppressed => "check_suppressed",
            Self::StubAdded => "stub_added",
            Self::DependencyAdded => "dependency_added",
        }
    }
}

impl Facts {
    /// Puts them in order, and tells apart the keys of those that are alike.
    pub(crate) fn settle(&mut self) {
        self.all.sort_by_cached_key(|fact| (fact.kind, fact.path.clone(), fact.line.map(|(_, line)| line)));
        let mut counts = FxHashMap::default();
        for fact in &mut self.all {
            let count: &mut usize = counts.entry(fact.key).or_default();
            *count += 1;
            fact.key = VersionId::of(format!("{} {count}", fact.key).as_bytes());
        }
        self.unexamined.sort();
        self.unexamined.dedup_by(|one, other| one.path == other.path);
    }
}
