//! A scope as a person or an agent names it.

use serde::{Deserialize, Serialize};

pub(crate) const VERDICT: &str = "verdict";
/// With the round's number after it, from 1.
pub(crate) const ROUND: &str = "round:";

/// Alone it is the last that changed anything. With a colon and an id after it, it is that turn.
const TURN: &str = "turn";
const WITHOUT_TURN: &str = "without-turn:";

/// A scope that is about one of an agent's turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TurnScope {
    Last,
    Of(u64),
    /// From the files as they are to what they would be if it were taken back.
    Without(u64),
}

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

    pub fn of_turn(scope: TurnScope) -> Self {
        Self::from_base(&match scope {
            TurnScope::Last => TURN.to_owned(),
            TurnScope::Of(id) => format!("{TURN}:{id}"),
            TurnScope::Without(id) => format!("{WITHOUT_TURN}{id}"),
        })
    }

    /// An id that is no number is one that no turn has.
    pub fn turn(&self) -> Option<TurnScope> {
        let base = self.base.as_deref()?;
        match base.strip_prefix(TURN) {
            Some("") => Some(TurnScope::Last),
            Some(rest) => Some(TurnScope::Of(rest.strip_prefix(':')?.parse().unwrap_or(0))),
            None => Some(TurnScope::Without(base.strip_prefix(WITHOUT_TURN)?.parse().unwrap_or(0))),
        }
    }

    /// It shows nothing that the scope of the branch would not.
    pub(crate) fn is_within_branch(&self) -> bool {
        [Self::default(), Self::uncommitted(), Self::staged(), Self::since_verdict()].contains(self)
    }
}
