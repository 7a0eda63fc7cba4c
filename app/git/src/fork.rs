//! Where a branch really began.
//!
//! That is the nearest fork point among the trunks and the branch that the reflog says it was made from. No other branch
//! counts: a backup that was made half way is nearer, and would hide the first commits.

use crate::branch::Branch;
use crate::error::Error;
use crate::refs::{Ref, Refs};
use crate::repository::{ObjectId, Repository};

const MAX_CHOICES: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Fork {
    /// A commit, or the empty tree.
    pub commit: ObjectId,
    /// Of the branch that it is on, for the person.
    pub name: String,
    /// The branches that the person could choose as the base, the likeliest first.
    pub choices: Vec<String>,
    /// How many commits up to it no remote has. A push of the branch would take them along.
    pub unpushed: usize,
}

/// What a review remembers that bears on its base.
#[derive(Clone, Default)]
pub struct ForkHints {
    /// The branch that the person has chosen.
    pub chosen: Option<String>,
    /// From where the last verdict has left work to review. It counts on a trunk, which began nowhere.
    pub judged: Option<ObjectId>,
}

struct Search<'a> {
    repository: &'a Repository,
    refs: &'a Refs,
    tips: &'a [ObjectId],
    branch: Option<&'a Branch>,
}

type Found = (ObjectId, String);

impl Fork {
    /// `tips` are the commits that the work ends in, and `branch` is theirs.
    pub fn find(
        repository: &Repository,
        tips: &[ObjectId],
        branch: Option<&Branch>,
        hints: &ForkHints,
    ) -> Result<Self, Error> {
        if tips.is_empty() {
            return Self::before_first_commit(repository);
        }
        let refs = Refs::of(repository)?;
        let search = Search { repository, refs: &refs, tips, branch };
        let candidates = search.candidates();
        let (commit, name) = match hints.chosen.as_deref().and_then(|name| refs.named(name)) {
            Some(chosen) => search.nearest(&[chosen])?,
            None if candidates.is_empty() => search.on_trunk(hints.judged.as_ref())?,
            None => search.before_rewritten_parent(search.nearest(&candidates)?),
        };
        let is_pushed = !refs.has_remote() || refs.named(&name).is_some_and(|base| base.is_remote);
        let unpushed = if is_pushed { 0 } else { search.count(&[commit.as_str(), "--not", "--remotes"])? };
        Ok(Self { commit, name, choices: search.choices(), unpushed })
    }

    pub(crate) fn before_first_commit(repository: &Repository) -> Result<Self, Error> {
        let name = "before the first commit".to_owned();
        Ok(Self { commit: repository.empty_tree()?, name, choices: Vec::new(), unpushed: 0 })
    }
}

impl<'a> Search<'a> {
    fn is_own(&self, other: &Ref) -> bool {
        self.branch.is_some_and(|branch| branch.has_had_name(other.own_name()))
    }

    /// A remote's copy of the branch itself is not what it was branched off.
    fn parent(&self) -> Option<&'a Ref> {
        self.refs.named(self.branch?.made_from.as_deref()?).filter(|parent| !self.is_own(parent))
    }

    /// None on a trunk.
    fn candidates(&self) -> Vec<&'a Ref> {
        if self.branch.is_some_and(|branch| self.refs.is_trunk(&branch.name)) {
            return Vec::new();
        }
        let is_itself = |other: &Ref| self.branch.is_some_and(|branch| branch.name == other.own_name());
        self.refs.trunks().into_iter().filter(|trunk| !is_itself(trunk)).chain(self.parent()).collect()
    }

    fn choices(&self) -> Vec<String> {
        let local = self.refs.all.iter().filter(|other| !other.is_remote);
        let mut names: Vec<String> = Vec::new();
        for other in self.parent().into_iter().chain(self.refs.trunks()).chain(local) {
            let is_itself = self.branch.is_some_and(|branch| branch.name == other.name);
            if names.len() < MAX_CHOICES && !is_itself && !names.contains(&other.name) {
                names.push(other.name.clone());
            }
        }
        names
    }

    /// The fork point that leaves the fewest commits to the branch. There is at least one candidate.
    fn nearest(&self, candidates: &[&Ref]) -> Result<Found, Error> {
        let mut distinct: Vec<(usize, &Ref)> = Vec::new();
        for candidate in candidates {
            if distinct.iter().all(|(_, known)| known.commit != candidate.commit) {
                distinct.push((0, candidate));
            }
        }
        if distinct.len() > 1 {
            for (ahead, candidate) in &mut distinct {
                let tips = self.tips.iter().map(ObjectId::as_str);
                *ahead = self.count(&tips.chain(["--not", candidate.commit.as_str()]).collect::<Vec<_>>())?;
            }
            // A branch that has been merged into one trunk still has its work to bring to the others.
            let is_merged = distinct.iter().any(|(ahead, _)| *ahead == 0) && self.has_made(self.tips[0].as_str());
            distinct.sort_by_key(|(ahead, _)| (is_merged && *ahead == 0, *ahead));
        }
        for (_, candidate) in &distinct {
            if let Some(commit) = self.repository.merge_base(&candidate.commit, self.tips)? {
                return Ok((commit, candidate.name.clone()));
            }
        }
        Err(no_common_commit(self.repository, &candidates[0].name, self.branch.map_or("HEAD", |branch| &branch.name)))
    }

    /// A parent that has been amended or rebased no longer has the commit that the branch still stands on.
    fn before_rewritten_parent(&self, nearest: Found) -> Found {
        let parent = self.parent().filter(|parent| self.refs.trunks().iter().all(|trunk| trunk.name != parent.name));
        let birth = self.branch.and_then(|branch| ObjectId::parse(&branch.birth.as_ref()?.1));
        match parent.zip(birth) {
            Some((parent, birth))
                if birth != nearest.0
                    && self.repository.is_ancestor(&nearest.0, &birth)
                    && self.repository.is_ancestor(&birth, &self.tips[0]) =>
            {
                (birth, parent.name.clone())
            }
            _ => nearest,
        }
    }

    /// What is not pushed, and what has been committed here since the last verdict.
    fn on_trunk(&self, judged: Option<&ObjectId>) -> Result<Found, Error> {
        let own_name = self.branch.map(|branch| &branch.name);
        let copies = own_name.map(|name| self.refs.copies_of(name)).unwrap_or_default();
        let head = &self.tips[0];
        let pushed = match own_name.filter(|name| self.refs.is_trunk(name)) {
            _ if !copies.is_empty() => self.nearest(&copies)?,
            Some(name) => (head.clone(), name.clone()),
            None => (head.clone(), "HEAD (there is no main or master)".to_owned()),
        };
        let Some(judged) = judged.filter(|judged| **judged != pushed.0) else { return Ok(pushed) };
        if !self.repository.is_ancestor(judged, &pushed.0) {
            let nothing = Fork::before_first_commit(self.repository)?;
            return Ok(if *judged == nothing.commit { (nothing.commit, nothing.name) } else { pushed });
        }
        // What a pull has brought is other people's work.
        let between =
            self.repository.git("rev-list").with([pushed.0.as_str(), "--not", judged.as_str(), "--"]).text()?;
        let own = self.branch.map(|branch| branch.own_commits(&self.repository.root)).unwrap_or_default();
        let has_own_work = copies.is_empty() || between.lines().any(|commit| own.contains(commit));
        Ok(if has_own_work { (judged.clone(), judged.short().to_owned()) } else { pushed })
    }

    fn has_made(&self, commit: &str) -> bool {
        self.branch.is_some_and(|branch| branch.own_commits(&self.repository.root).contains(commit))
    }

    fn count(&self, revisions: &[&str]) -> Result<usize, Error> {
        Ok(self.repository.git("rev-list").with(["--count"]).with(revisions).with(["--"]).text()?.parse().unwrap_or(0))
    }
}

pub fn no_common_commit(repository: &Repository, other: &str, own: &str) -> Error {
    if repository.is_shallow {
        Error::Shallow(format!("where {own} left {other}"))
    } else {
        Error::Unrelated(other.to_owned(), own.to_owned())
    }
}
