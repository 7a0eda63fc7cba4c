//! A scope as a person or an agent names it.

use serde::{Deserialize, Serialize};

pub(crate) const VERDICT: &str = "verdict";
/// With the round's number after it, from 1.
pub(crate) const ROUND: &str = "round:";

/// With neither end, it is the branch with the working tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ends {
    pub base: Option<String>,
    pub head: Option<String>,
}

impl Ends {
    pub fn from_base(base: &str) -> Self {
        Self { base: Some(base.to_owned()), head: None }
    }

    pub fn uncommitted() -> Self {
        Self::from_base("HEAD")
    }

    pub fn staged() -> Self {
        Self { base: None, head: Some("staged".to_owned()) }
    }

    pub fn since_verdict() -> Self {
        Self::from_base(VERDICT)
    }

    pub fn of_commit(commit: &mindle_git::Commit) -> Self {
        Self::from_base(&format!("{:.10}^!", commit.id.as_str()))
    }

    /// With no `later` round, up to the files as they are.
    pub fn between_rounds(earlier: usize, later: Option<usize>) -> Self {
        Self { base: Some(format!("{ROUND}{earlier}")), head: later.map(|later| format!("{ROUND}{later}")) }
    }

    /// It shows nothing that the scope of the branch would not.
    pub(crate) fn is_within_branch(&self) -> bool {
        [Self::default(), Self::uncommitted(), Self::staged(), Self::since_verdict()].contains(self)
    }
}
