//! Reading what each turn made of a file, to tell which of them wrote each of its changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{decode, with_plain_line_ends};
use mindle_files::{open_regular, read_at_most};
use mindle_git::{Blobs, MomentStore, ObjectId, Repository};
use mindle_survey::{Author, Authorship, ChangedText, Step};

use crate::turn::{Cause, Turn};
use crate::turns::Turns;

/// Each costs a few diffs of the file. What older ones wrote has no known author.
const MAX_TURNS_OF_A_FILE: usize = 40;

/// Serves many files with few processes.
pub struct Authors {
    turns: Arc<Turns>,
    repository: Option<Repository>,
    /// By the folder of their batch.
    blobs: HashMap<PathBuf, Blobs>,
}

impl Authors {
    pub fn new(turns: Arc<Turns>) -> Self {
        Self { turns, repository: None, blobs: HashMap::new() }
    }

    /// `None` if no turn has touched the file at a real path.
    pub fn of(&mut self, path: &Path, text: &ChangedText) -> Option<Arc<Authorship>> {
        if self.turns.all.is_empty() {
            return None;
        }
        let versions = text.versions();
        if let Some((_, known)) = self.turns.authorships.lock().get(path).filter(|(known, _)| *known == versions) {
            return known.clone();
        }
        let steps = self.steps(path, text.sources().after.contains('\r'));
        let authorship = (!steps.is_empty()).then(|| Arc::new(Authorship::of(text.sources(), &steps)));
        self.turns.authorships.lock().insert(path.to_owned(), (versions, authorship.clone()));
        authorship
    }

    /// The oldest first, through renames. git may store other line ends than the file has.
    fn steps(&mut self, path: &Path, has_crlf: bool) -> Vec<Step> {
        let turns = self.turns.clone();
        let Ok(mut name) = path.strip_prefix(&turns.root) else { return Vec::new() };
        let as_text = |bytes: Vec<u8>| {
            let text = decode(&bytes)?.text;
            Some(if text.contains('\r') == has_crlf {
                text.into_owned()
            } else {
                with_plain_line_ends(&text).replace('\n', if has_crlf { "\r\n" } else { "\n" })
            })
        };
        let on_disk = || read_at_most(&open_regular(path)?, mindle_git::MAX_BLOB_BYTES);
        let mut steps = Vec::new();
        for turn in turns.of_branch().rev() {
            let sides = match (&turn.start, turn.file(name)) {
                (_, Some(file)) => {
                    name = file.old_path.as_deref().unwrap_or(name);
                    [&file.before, &file.after]
                        .map(|id| id.as_ref().map_or(Some(Vec::new()), |id| self.blobs(turn)?.read(id).ok()))
                }
                (Some(start), None) if turn.ended_at.is_none() => {
                    [self.at_start(turn, &start.tree, name), Some(on_disk().unwrap_or_default())]
                }
                _ => continue,
            };
            if let [Some(before), Some(after)] = sides.map(|bytes| as_text(bytes?))
                && before != after
            {
                steps.push(Step {
                    author: turns.author_of(turn),
                    prompt: turn.title(),
                    texts: mindle_document::Pair::new(before, after),
                });
            }
            if steps.len() == MAX_TURNS_OF_A_FILE {
                break;
            }
        }
        steps.reverse();
        steps
    }

    fn at_start(&mut self, turn: &Turn, tree: &ObjectId, name: &Path) -> Option<Vec<u8>> {
        Some(self.blobs(turn)?.read_in(tree, name).unwrap_or_default())
    }

    fn blobs(&mut self, turn: &Turn) -> Option<&mut Blobs> {
        let batch = self.turns.store.as_ref()?.batch_of(turn.id);
        if !self.blobs.contains_key(batch.path()) {
            let repository = self.repository.clone().or_else(|| Repository::holding(&self.turns.root).ok())?;
            let blobs = MomentStore::new(self.repository.insert(repository).clone(), batch.clone()).blobs().ok()?;
            self.blobs.insert(batch.path().to_owned(), blobs);
        }
        self.blobs.get_mut(batch.path())
    }
}

impl Turns {
    /// Of turns that overlap, none is named, and the person has asked for a change only if they began them all.
    pub fn author_of(&self, turn: &Turn) -> Author {
        let is_prompted = |turn: Option<&Turn>| turn.is_some_and(|turn| turn.prompt.cause == Cause::Prompt);
        Author {
            turn: turn.overlaps.is_empty().then_some(turn.id),
            is_prompted: is_prompted(Some(turn)) && turn.overlaps.iter().all(|other| is_prompted(self.get(*other))),
        }
    }

    /// Of a file that is no text, by the id of what it holds.
    pub fn author_of_file(&self, path: &Path, id: Option<&str>) -> Option<Author> {
        let name = path.strip_prefix(&self.root).ok()?;
        let (turn, file) = self.of_branch().rev().find_map(|turn| Some((turn, turn.file(name)?)))?;
        (file.after.as_ref().map(ObjectId::as_str) == id).then(|| self.author_of(turn))
    }
}
