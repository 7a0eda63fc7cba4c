//! What the files held when a review was asked for. Whatever has changed since must be shown before it is approved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mindle_sidecar::Id;
use serde::{Deserialize, Serialize};

use crate::ends::Ends;
use crate::entry::{Entry, Status};

/// Each file's [`Entry::content`].
pub type Contents = BTreeMap<PathBuf, String>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub request: Id,
    /// The scope that the request opened.
    pub ends: Ends,
    pub in_scope: Contents,
    /// The same for the whole branch, if that scope was another.
    pub in_branch: Contents,
}

impl Asked {
    pub fn is_older_than(&self, entry: &Entry) -> bool {
        let had_it = |contents: &Contents| contents.get(&entry.path) == Some(&entry.content);
        entry.withdrawn.is_some()
            || (entry.status != Status::Unchanged && !had_it(&self.in_scope) && !had_it(&self.in_branch))
    }

    /// Keeps the files of an `earlier` request that has had no verdict, so that asking again hides none that has gone since.
    pub fn after(mut self, earlier: Option<&Self>) -> Self {
        let in_branch = (self.ends != Ends::default()).then_some((Ends::default(), &mut self.in_branch));
        for (ends, contents) in std::iter::once((self.ends.clone(), &mut self.in_scope)).chain(in_branch) {
            for (path, content) in earlier.iter().flat_map(|earlier| earlier.files_in(&ends)) {
                contents.entry(path.to_owned()).or_insert_with(|| content.to_owned());
            }
        }
        self
    }

    /// The files that differed in that scope, each with what it held.
    pub fn files_in(&self, ends: &Ends) -> impl Iterator<Item = (&Path, &str)> {
        let contents = if *ends == self.ends {
            Some(&self.in_scope)
        } else {
            Some(&self.in_branch).filter(|_| *ends == Ends::default())
        };
        contents.into_iter().flatten().map(|(path, content)| (&**path, &**content))
    }
}
