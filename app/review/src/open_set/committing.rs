//! What an open set offers to commit.

use super::OpenChangeSet;
use crate::commit_plan::CommitPlan;
use crate::ends::Ends;
use crate::error::Error;
use crate::listing::Listing;
use crate::viewed::Viewed;

impl OpenChangeSet {
    /// That of what was last approved, and that of the files that are viewed. Nothing is written.
    pub fn commit_plans(&self) -> Result<[Result<CommitPlan, Error>; 2], Error> {
        let view = self.view();
        let state = self.state.lock();
        let (record, past) = (state.files.record.clone(), state.store.past_of(&state.files.record));
        drop(state);
        let uncommitted =
            Listing::take_after(&self.library, &self.folder, &Ends::uncommitted(), &past, Some(&view.listing))?;
        if uncommitted.git.as_ref().is_some_and(|set| set.scope.branch.as_ref() != view.subject.branch()) {
            return Err(mindle_git::Error::HeadMoved.into());
        }
        let viewed = view.rows.iter().filter(|row| row.viewed == Viewed::Yes);
        let ticked = viewed.map(|row| (row.entry.path.clone(), row.entry.content.clone())).collect();
        Ok([
            CommitPlan::of_approval(&uncommitted, &record, &self.folder),
            CommitPlan::of_viewed(&uncommitted, &record, &ticked),
        ])
    }
}
