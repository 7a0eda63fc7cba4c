//! From a thread's lines, in whichever commit they were, to a passage of the text that the person reads.

use std::collections::HashMap;
use std::sync::Arc;

use mindle_document::{Decoded, Document, Edit, Form, Passage, Side, SourceByte, VersionId};
use mindle_git::ObjectId;
use mindle_notes::{anchor_of, anchor_of_removed, locate, succeeding};
use mindle_sidecar::Anchor;

use crate::patch::Patch;
use crate::pull_request::{DiffSide, PullRequest, Thread};
use crate::reviewed::Reviewed;

pub struct Placer<'a> {
    pub reviewed: &'a mut Reviewed,
    pull: &'a PullRequest,
    /// Where the pull request's branch began, if the repository has the commits to tell.
    fork: Option<ObjectId>,
    edits: HashMap<[VersionId; 2], Edit>,
}

#[derive(Default)]
pub struct Placed {
    pub anchor: Anchor,
    pub is_orphan: bool,
    /// The source of its lines, as its author saw them.
    pub lines: String,
}

impl<'a> Placer<'a> {
    pub fn new(reviewed: &'a mut Reviewed, pull: &'a PullRequest) -> Self {
        let has_removed = pull.review_threads.nodes.iter().any(|thread| thread.diff_side == DiffSide::Left);
        let fork =
            || reviewed.repository.merge_base(&pull.base_ref_oid, std::slice::from_ref(&pull.head_ref_oid)).ok()?;
        let fork = (has_removed || reviewed.wanted.is_some()).then(fork).flatten();
        Self { fork, reviewed, pull, edits: HashMap::new() }
    }

    /// A pull request with no checkout shows only the files that it changes.
    pub fn can_show(&mut self, name: &str) -> bool {
        let Some(fork) = self.fork.clone().filter(|_| self.reviewed.wanted.is_some()) else { return true };
        self.reviewed.has_changed([&fork, &self.pull.head_ref_oid], name)
    }

    /// With `is_source`, the passage is the whole of its lines, with their markup, as a suggestion replaces them.
    pub fn place(&mut self, thread: &Thread, now: &Arc<Document>, is_source: bool) -> Placed {
        let Some((then, [first, last], is_whole)) = self.as_written(thread) else { return Placed::default() };
        let lines = then.source_text(&then.lines(first, last)).to_owned();
        // A blank line stands for the nearest words above it.
        let Some(passage) = (1..=first).rev().take(5).find_map(|first| passage_of(&then, [first, last], is_source))
        else {
            return Placed { lines, ..Placed::default() };
        };
        let quoted = anchor_of(&then, &passage);
        let found = if then.version() == now.version() {
            Some(passage.clone())
        } else if is_whole {
            self.edits
                .entry([then.version(), now.version()])
                .or_insert_with(|| Edit::new(then.clone(), now.clone()))
                .follow(&passage)
        } else {
            locate(now, &quoted)
        };
        let is_unchanged = |found: &Passage| now.text(found) == then.text(&passage);
        let (anchor, is_orphan) = match (found, thread.diff_side) {
            (found, DiffSide::Left) if !found.as_ref().is_some_and(is_unchanged) => {
                (anchor_of_removed(&then, &passage), !is_whole)
            }
            (Some(found), _) => (succeeding(&quoted, anchor_of(now, &found)), false),
            (None, _) => (quoted, true),
        };
        Placed { anchor, is_orphan, lines }
    }

    /// A text that has its lines, with their numbers, and whether that is the whole file. `None` for a thread on a whole file.
    fn as_written(&mut self, thread: &Thread) -> Option<(Arc<Document>, [usize; 2], bool)> {
        let first = thread.comments.nodes.first()?;
        let range = |start: Option<usize>, line: Option<usize>| Some([start.unwrap_or(line?).min(line?), line?]);
        let (current, original) =
            (range(thread.start_line, thread.line), range(thread.original_start_line, thread.original_line));
        let in_commits = match thread.diff_side {
            DiffSide::Left => vec![self.fork.clone().zip(current)],
            DiffSide::Right => vec![
                Some(self.pull.head_ref_oid.clone()).zip(current),
                first.original_commit.as_ref().map(|commit| commit.oid.clone()).zip(original),
            ],
        };
        let whole = |(commit, lines): (ObjectId, _)| Some((self.reviewed.text_in(&commit, &thread.path)?, lines, true));
        in_commits.into_iter().flatten().find_map(whole).or_else(|| {
            // After a force-push the commit may be nowhere here, and nothing is fetched for it. The hunk ends with its last line.
            let [start, end] = original.or(current)?;
            let hunk = Patch::parse(&first.diff_hunk).side(if thread.diff_side == DiffSide::Left {
                Side::Before
            } else {
                Side::After
            });
            let text: String = hunk.iter().flat_map(|line| [line.text, "\n"]).collect();
            let form = Form::of(thread.path.as_ref(), text.as_bytes());
            let document = Document::from_decoded(form, Decoded { text: text.into(), is_lossy: false });
            Some((Arc::new(document), [hunk.len().saturating_sub(end - start).max(1), hunk.len()], false))
        })
    }
}

/// `None` if those lines are blank.
fn passage_of(document: &Document, [first, last]: [usize; 2], is_source: bool) -> Option<Passage> {
    let lines = document.lines(first, last);
    let text = document.source_text(&lines);
    let source =
        Passage::source(SourceByte(lines.start.0 + text.len() - text.trim_start().len()).spanning(text.trim()));
    let reading = document.trimmed(document.reading_range(&source));
    let is_markup = *document.form() == Form::Markdown && (is_source || reading.is_empty());
    Some(if is_markup { source } else { Passage::reading(reading) }).filter(|passage| !passage.range.is_empty())
}
