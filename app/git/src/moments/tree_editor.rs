//! Makes a tree from a commit's and some edits, reading and writing only the folders on their way.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::files::Edits;
use crate::blobs::Blobs;
use crate::changed_path::Side;
use crate::command::Git;
use crate::error::Error;
use crate::repository::ObjectId;

const FOLDER_MODE: &str = "40000";

/// The mode and the id of each name in a folder.
type Entries = BTreeMap<Vec<u8>, (String, ObjectId)>;
/// The rest of a path, and what it is to hold.
type Edit<'a> = (&'a [u8], Option<&'a Side>);

/// What a folder has come to, by a hash of its earlier id and its edits.
pub type Folders = HashMap<u64, ObjectId>;

pub struct TreeEditor {
    pub objects: Blobs,
    mktree: Child,
    listings: ChildStdin,
    ids: BufReader<ChildStdout>,
    /// From the last moment, whose edits are mostly this one's too.
    pub known: Folders,
    pub made: Folders,
}

impl TreeEditor {
    pub fn start(cat_file: Git, mktree: Git) -> Result<Self, Error> {
        let objects = Blobs::start(cat_file)?;
        let mut command = mktree.compressing().with(["-z", "--batch", "--missing"]).command;
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut mktree = child.map_err(Error::NoGit)?;
        let listings = mktree.stdin.take().expect("it is piped");
        let ids = BufReader::new(mktree.stdout.take().expect("it is piped"));
        Ok(Self { objects, mktree, listings, ids, known: Folders::new(), made: Folders::new() })
    }

    pub fn edit(&mut self, commit: Option<&ObjectId>, edits: &Edits<'_>) -> Result<ObjectId, Error> {
        let edits: Vec<_> = edits.iter().map(|(path, side)| (path.as_os_str().as_bytes(), side.as_ref())).collect();
        self.folder(commit, &edits)?.map_or_else(|| self.write(&Entries::new()), Ok)
    }

    /// `None` if nothing is left in it.
    fn folder(&mut self, tree: Option<&ObjectId>, edits: &[Edit<'_>]) -> Result<Option<ObjectId>, Error> {
        let mut hasher = DefaultHasher::new();
        (tree, edits).hash(&mut hasher);
        let id = match self.known.get(&hasher.finish()).cloned() {
            Some(id) => id,
            None => match self.edited(tree, edits)? {
                entries if entries.is_empty() => return Ok(None),
                entries => self.write(&entries)?,
            },
        };
        self.made.insert(hasher.finish(), id.clone());
        Ok(Some(id))
    }

    /// `edits` are in the order of their paths, so those under one name stand together, after that name's own.
    fn edited(&mut self, tree: Option<&ObjectId>, edits: &[Edit<'_>]) -> Result<Entries, Error> {
        let mut entries = tree.map_or(Ok(Entries::new()), |tree| self.read(tree))?;
        for same_name in edits.chunk_by(|one, next| split(one.0).0 == split(next.0).0) {
            let name = split(same_name[0].0).0;
            let old = entries.remove(name).filter(|(mode, _)| mode == FOLDER_MODE);
            if let (path, Some(side)) = same_name[0]
                && path == name
            {
                entries.insert(name.to_vec(), (side.kind.mode().to_owned(), side.id.clone()));
                continue;
            }
            let inner: Vec<_> = same_name.iter().filter_map(|(path, side)| Some((split(path).1?, *side))).collect();
            if let Some(id) = self.folder(old.as_ref().map(|(_, id)| id), &inner)? {
                entries.insert(name.to_vec(), (FOLDER_MODE.to_owned(), id));
            }
        }
        Ok(entries)
    }

    /// Each entry of a tree is its mode, a space, its name, NUL, and the bytes of its id.
    fn read(&mut self, tree: &ObjectId) -> Result<Entries, Error> {
        let bytes = self.objects.read(&ObjectId(format!("{}^{{tree}}", tree.as_str())))?;
        let mut entries = Entries::new();
        let mut rest = &bytes[..];
        while let Some(end) = rest.iter().position(|&byte| byte == 0) {
            let (id, after) = rest[end + 1..].split_at_checked(tree.as_str().len() / 2).ok_or(Error::MissingObject)?;
            let space = rest.iter().position(|&byte| byte == b' ').ok_or(Error::MissingObject)?;
            let mode = String::from_utf8_lossy(&rest[..space]).trim_start_matches('0').to_owned();
            entries.insert(rest[space + 1..end].to_vec(), (mode, ObjectId(hex::encode(id))));
            rest = after;
        }
        Ok(entries)
    }

    fn write(&mut self, entries: &Entries) -> Result<ObjectId, Error> {
        let mut listing = Vec::new();
        for (name, (mode, id)) in entries {
            let kind = match mode.as_str() {
                FOLDER_MODE => "tree",
                "160000" => "commit",
                _ => "blob",
            };
            listing.extend([format!("{mode} {kind} {}\t", id.as_str()).as_bytes(), name, b"\0"].concat());
        }
        listing.push(0);
        self.listings.write_all(&listing)?;
        let mut line = String::new();
        self.ids.read_line(&mut line)?;
        let failed = || Error::Failed {
            command: "mktree",
            message: "it stored no tree. Check that the data folder has room.".to_owned(),
        };
        ObjectId::parse(line.trim_end()).ok_or_else(failed)
    }
}

impl Drop for TreeEditor {
    fn drop(&mut self) {
        // Each tree was whole on disk before its id came.
        self.mktree.kill().and_then(|()| self.mktree.wait()).ok();
    }
}

/// A path's first name, and the rest if it has more.
fn split(path: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mut parts = path.splitn(2, |&byte| byte == b'/');
    (parts.next().unwrap_or_default(), parts.next())
}
