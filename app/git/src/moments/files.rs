//! Storing the files that differ from the last commit. One that has not been written since the last moment is not read.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use mindle_files::Stamp;
use mindle_storage::Keep;

use super::MomentStore;
use crate::blobs::Blobs;
use crate::changed_path::{Kind, Side};
use crate::error::Error;
use crate::repository::ObjectId;

use crate::snapshot::{is_sidecar, obstacle};
use crate::tree_status::{Dirty, State, TreeStatus};

const HASHED: &str = "hashed.json";
/// For one moment.
pub const MAX_COPIED_BYTES: u64 = 256 << 20;
/// Their names must fit on one command line.
const FILES_AT_ONCE: usize = 500;

/// What each path is to hold, from the repository's root. `None` takes it out.
pub type Edits<'a> = BTreeMap<&'a Path, Option<Side>>;

struct Unread<'a> {
    path: &'a Path,
    kind: Kind,
    stamp: Stamp,
    /// Its id in the index.
    staged: Option<&'a ObjectId>,
}

/// A file that cannot be taken stays as the index has it.
pub fn store<'a>(store: &MomentStore, status: &'a TreeStatus, objects: &mut Blobs) -> Result<Edits<'a>, Error> {
    let root = &store.repository.root;
    let known: Vec<(Stamp, ObjectId)> = store.folder.read_cache(HASHED).unwrap_or_default();
    let known: HashMap<_, _> = known.into_iter().collect();
    let mut edits: Edits<'_> = status.staged.iter().map(|(path, side)| (path.as_path(), side.clone())).collect();
    let mut hashed = HashMap::new();
    let mut unread = Vec::new();
    for dirty in &status.dirty {
        let metadata = root.join(&dirty.path).symlink_metadata().ok().filter(|_| dirty.state != State::Deleted);
        let Some(metadata) = metadata else {
            edits.insert(&dirty.path, None);
            continue;
        };
        let (stamp, kind) = (Stamp::of(&metadata), kind_of(dirty, &metadata));
        if let Some(id) = known.get(&stamp) {
            edits.insert(&dirty.path, Some(Side { kind, id: id.clone() }));
            hashed.insert(stamp, id.clone());
        } else if !metadata.is_dir() && obstacle(dirty, &metadata, root).is_none() {
            unread.push(Unread { path: &dirty.path, kind, stamp, staged: dirty.tracked.as_ref().map(|side| &side.id) });
        }
    }
    unread.retain(|file| !is_sidecar(&root.join(file.path)));
    edits.retain(|path, _| !is_sidecar(&root.join(path)));
    if unread.iter().map(|file| file.stamp.length).sum::<u64>() > MAX_COPIED_BYTES {
        return Err(Error::TooMuchToCopy);
    }
    let (verbatim, usual): (Vec<_>, Vec<_>) = unread.iter().partition(|file| is_verbatim(root, file, objects));
    let mut stored = Vec::new();
    for file in verbatim {
        stored.extend(store_verbatim(store, file)?.map(|id| (file, id)));
    }
    for files in usual.chunks(FILES_AT_ONCE) {
        store_all(store, files, &mut stored)?;
    }
    for (file, id) in stored {
        hashed.extend(file.stamp.is_settled.then(|| (file.stamp, id.clone())));
        edits.insert(file.path, Some(Side { kind: file.kind, id }));
    }
    if hashed != known {
        store.folder.write_json(HASHED, &Vec::from_iter(hashed), Keep::AsCache)?;
    }
    Ok(edits)
}

fn kind_of(dirty: &Dirty, metadata: &Metadata) -> Kind {
    match &dirty.tracked {
        _ if metadata.is_symlink() => Kind::Symlink,
        Some(side) => side.kind,
        None if metadata.permissions().mode() & 0o100 != 0 => Kind::Executable,
        None => Kind::File,
    }
}

/// With no index to look at, git would follow a link, and convert the line ends of a file that was committed with CRLF.
fn is_verbatim(root: &Path, file: &Unread<'_>, objects: &mut Blobs) -> bool {
    let has_crlf = |bytes: Vec<u8>| bytes.contains(&b'\r');
    file.kind == Kind::Symlink
        || file.staged.is_some_and(|staged| {
            fs::read(root.join(file.path)).is_ok_and(has_crlf) && objects.read(staged).is_ok_and(has_crlf)
        })
}

/// `None` if it has gone meanwhile.
fn store_verbatim(store: &MomentStore, file: &Unread<'_>) -> Result<Option<ObjectId>, Error> {
    let path = store.repository.root.join(file.path);
    let bytes = path.read_link().map(|target| target.as_os_str().as_bytes().to_vec()).or_else(|_| fs::read(&path));
    let Ok(bytes) = bytes else { return Ok(None) };
    Ok(ObjectId::parse(&store.writing("hash-object").with(["-w", "--stdin"]).compressing().reading(&bytes)?.text()?))
}

/// git gives up on all files for one that it cannot read, so that one is found by halves.
fn store_all<'a, 'b>(
    store: &MomentStore,
    files: &[&'b Unread<'a>],
    stored: &mut Vec<(&'b Unread<'a>, ObjectId)>,
) -> Result<(), Error> {
    let hash = store.writing("hash-object").compressing().with(["-w", "--"]).with(files.iter().map(|file| file.path));
    match (hash.text(), files) {
        (Ok(ids), _) => stored.extend(files.iter().copied().zip(ids.lines().filter_map(ObjectId::parse))),
        (Err(Error::Failed { message, .. }), [only])
            if message.contains(&*only.path.to_string_lossy()) && !message.contains("Unable to add") => {}
        (Err(Error::Failed { .. }), [_, _, ..]) => {
            for half in files.chunks(files.len().div_ceil(2)) {
                store_all(store, half, stored)?;
            }
        }
        (Err(error), _) => return Err(error),
    }
    Ok(())
}
