//! Someone else's branch, which has been fetched into the data folder to be read.

use std::path::Path;

use mindle_storage::{DataFolder, Error, Keep};
use serde::{Deserialize, Serialize};

/// In the data folder.
pub const FETCHED_BRANCHES: &str = "pulls";
const FILE: &str = "about.json";

/// What its author says of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FetchedBranch {
    /// Its page on the web.
    pub address: String,
    pub title: String,
    /// In Markdown.
    pub description: String,
    pub author: String,
    /// The branch that it is to be merged into.
    pub base: String,
}

impl FetchedBranch {
    /// That of the repository around a real path. A project of the person's own has none, whatever it holds.
    pub fn around(data: &DataFolder, path: &Path) -> Option<Self> {
        let root = data.inner_path(mindle_git::root_of(path)?).filter(|inner| inner.starts_with(FETCHED_BRANCHES))?;
        data.child(root.to_str()?).child(".git").read_cache(FILE)
    }

    /// Its title, its author and its description, as Markdown in which only the description is markup.
    pub fn introduction(&self) -> String {
        let literal = |text: &str| {
            let escaped = |letter: char| letter.is_ascii_punctuation().then_some('\\').into_iter().chain([letter]);
            text.replace('\n', " ").chars().flat_map(escaped).collect::<String>()
        };
        let Self { address, title, description, author, .. } = self;
        format!("**{}** · [by {}](<{address}>)\n\n{description}", literal(title.trim()), literal(author))
    }

    pub fn store_in(&self, root: &DataFolder) -> Result<(), Error> {
        root.child(".git").write_json(FILE, self, Keep::Durably)
    }
}
