//! The data folder's second layout, where a review was known by its folder's path alone.
//!
//! Its marks and verdicts name no branch. Each goes to the branch that the reflog shows was checked out at its time.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use mindle_document::{Pair, VersionId};
use mindle_library::{Library, SET_FOLDER, Verdict};
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::DataFolder;
use serde::Deserialize;

use crate::ends::Ends;
use crate::record::{Mark, Record, RevertedFile, Round};

const RECORD: &str = "record.json";
const MARK: &str = "viewed.json";
const TEXTS: &str = "viewed-texts.json.gz";

#[derive(Default, Deserialize)]
#[serde(default)]
struct FolderRecord {
    ends: Ends,
    noted: BTreeSet<PathBuf>,
    reverted: Vec<RevertedFile>,
    verdict: Option<Round>,
}

#[derive(PartialEq, Deserialize)]
struct FileMark {
    content: Option<String>,
    ends: Ends,
    at: Timestamp,
}

#[derive(Deserialize)]
struct MarkWithTexts {
    mark: FileMark,
    sources: Option<[String; 2]>,
}

/// For a review's folder or for one of its files. It goes when that path's history is forgotten.
pub fn folder_of(data: &DataFolder, path: &Path) -> DataFolder {
    data.of_document(path).child(SET_FOLDER)
}

/// What a subject has of a folder's record. `is_own` tells whether it was checked out at a time, if that can be told.
pub fn record(library: &Library, folder: &Path, is_own: impl Fn(Timestamp) -> Option<bool>) -> Record {
    let own = folder_of(&library.data, folder);
    let FolderRecord { ends, noted, reverted, verdict: mut last } = own.read_cache(RECORD).unwrap_or_default();
    // Notes are not to vanish, so their files stay listed on every branch until they are resolved.
    let mut record = Record { noted, ..Record::empty() };
    // Only the last had a snapshot. All were in the history of the folder, with their messages.
    let verdicts = library.history_of(folder).map(|history| history.verdicts).unwrap_or_default();
    let mut rounds: Vec<_> = verdicts.into_iter().map(round_of).collect();
    if let Some(last) = last.take() {
        let same = rounds.pop_if(|round| round.at == last.at);
        let (message, requests) = same.map(|round| (round.message, round.requests)).unwrap_or_default();
        rounds.push(Round { message, requests, ..last });
    }
    for round in rounds {
        match is_own(round.at) {
            Some(true) => record.rounds.push(round),
            Some(false) => {}
            None => record.unplaced_rounds.push(round),
        }
    }
    if written_at(&own, RECORD).and_then(is_own) == Some(true) {
        record.reverted = reverted;
        if ends != Ends::since_verdict() || record.last_round().is_some() {
            record.ends = ends;
        }
    }
    record
}

/// A file's mark with its texts, if the subject was checked out when it was made.
pub fn mark(data: &DataFolder, path: &Path, is_own: impl Fn(Timestamp) -> Option<bool>) -> Option<(Mark, Vec<String>)> {
    let own = folder_of(data, path);
    let mark: FileMark = own.read_cache(MARK)?;
    // A mark on only some changes has the time of its base.
    let made_at = if mark.content.is_some() { mark.at } else { written_at(&own, MARK)? };
    is_own(made_at).filter(|is_own| *is_own)?;
    let packed = own.read(TEXTS).ok().flatten().unwrap_or_default();
    let stored = serde_json::from_reader::<_, MarkWithTexts>(BufReader::new(GzDecoder::new(&packed[..])));
    let sources = stored.ok().filter(|stored| stored.mark == mark).and_then(|stored| stored.sources);
    let converted = Mark {
        whole: mark.content.map(|content| Pair::new(String::new(), content)),
        is_of_branch: mark.ends == Ends::default(),
        fork: None,
        pairs: sources
            .iter()
            .map(|[base, viewed]| Pair::new(base, viewed).map(|text| VersionId::of(text.as_bytes())))
            .collect(),
        accepted_from: None,
        at: Some(mark.at),
    };
    Some((converted, sources.into_iter().flatten().collect()))
}

/// To be called once a record has it.
pub fn remove_mark(data: &DataFolder, path: &Path) {
    for name in [MARK, TEXTS] {
        folder_of(data, path).discard(name);
    }
}

fn round_of(verdict: Verdict) -> Round {
    Round {
        id: Id::random(),
        at: verdict.at,
        is_approval: verdict.is_approval,
        message: verdict.message,
        requests: verdict.reviews,
        scope: String::new(),
        noted: BTreeSet::new(),
        reverted: Vec::new(),
        not_viewed: BTreeSet::new(),
        viewed: None,
        is_narrow: false,
        uncommitted: 0,
        snapshot: Default::default(),
    }
}

fn written_at(folder: &DataFolder, name: &str) -> Option<Timestamp> {
    Some(folder.path().join(name).metadata().ok()?.modified().ok()?.into())
}
