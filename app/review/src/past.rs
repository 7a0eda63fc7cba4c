//! What a listing needs to know of a review's rounds.

use std::path::PathBuf;

use mindle_git::{End, ForkHints, KeptTree, ObjectId, Wanted};
use mindle_sidecar::Timestamp;

use crate::ends::{Ends, ROUND, VERDICT};
use crate::error::Error;
use crate::record::{Record, Round};

pub const VERDICT_NAME: &str = "your last verdict";

#[derive(Default)]
pub struct Past {
    pub last: Option<Round>,
    pub hints: ForkHints,
    /// For each round, its time and its files if those are stored.
    rounds: Vec<(Timestamp, Option<KeptTree>)>,
    /// The last round's again, by the name that it has as that.
    at_verdict: Option<KeptTree>,
    objects: Vec<PathBuf>,
}

impl Past {
    /// `objects` are the folders of the rounds' trees.
    pub fn of(record: &Record, objects: Vec<PathBuf>) -> Self {
        let last = record.last_round();
        // Work on which changes were requested is still to be approved.
        let judged = last.and_then(|round| {
            if round.is_approval { round.snapshot.commit.as_deref() } else { round.snapshot.fork.as_deref() }
        });
        Self {
            last: last.cloned(),
            hints: ForkHints { chosen: record.base.clone(), judged: judged.and_then(ObjectId::parse) },
            rounds: (1..)
                .zip(&record.rounds)
                .map(|(number, round)| (round.at, kept_tree(round, format!("round {number}"))))
                .collect(),
            at_verdict: last.and_then(|round| kept_tree(round, VERDICT_NAME.to_owned())),
            objects,
        }
    }

    /// With the time of the round that is its base, if one is.
    pub fn wanted<'a>(&'a self, ends: &'a Ends) -> Result<(Wanted<'a>, Option<Timestamp>), Error> {
        let range = ends
            .base
            .as_deref()
            .filter(|base| base.starts_with(ROUND) && ends.head.is_none())
            .and_then(|base| base.split_once(".."));
        let (base, head) =
            range.map_or((ends.base.as_deref(), ends.head.as_deref()), |(base, head)| (Some(base), Some(head)));
        let (base, head) = (base.map(|name| self.end(name)).transpose()?, head.map(|name| self.end(name)).transpose()?);
        let since = base.and_then(|(_, at)| at);
        if head.is_some_and(|(_, at)| at.is_some() != since.is_some()) {
            return Err(Error::VerdictWithHead);
        }
        let [base, head] = [base, head].map(|end| end.map(|(end, _)| end));
        Ok((Wanted { base, head, hints: self.hints.clone(), kept_objects: self.objects.clone() }, since))
    }

    fn end<'a>(&'a self, name: &'a str) -> Result<(End<'a>, Option<Timestamp>), Error> {
        let (at, kept) = match name.strip_prefix(ROUND) {
            Some(number) => {
                let round = number.parse::<usize>().ok().and_then(|number| self.rounds.get(number.checked_sub(1)?));
                round
                    .and_then(|(at, kept)| Some((*at, kept.as_ref()?)))
                    .ok_or_else(|| Error::NoSuchRound(name.to_owned()))?
            }
            None if name == VERDICT => {
                self.last.as_ref().map(|round| round.at).zip(self.at_verdict.as_ref()).ok_or(Error::NoVerdict)?
            }
            None => return Ok((End::Named(name), None)),
        };
        Ok((End::Kept(kept), Some(at)))
    }
}

fn kept_tree(round: &Round, name: String) -> Option<KeptTree> {
    let id = |id: &Option<String>| ObjectId::parse(id.as_deref()?);
    let snapshot = &round.snapshot;
    Some(KeptTree {
        tree: id(&snapshot.tree)?,
        name,
        fork: id(&snapshot.fork),
        commit: id(&snapshot.commit),
        at: round.at.utc().timestamp(),
    })
}
