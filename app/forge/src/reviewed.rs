//! The files and the notes that a pull request is about: a branch that is checked out, or one that Mindle has fetched.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Document, Form, decode};
use mindle_git::{Blobs, Branch, ObjectId, Repository};
use mindle_library::FileView;
use mindle_review::FetchedBranch;
use mindle_session::Session;

use crate::address::{PullRequestName, RepositoryName, remotes_of};
use crate::error::Error;
use crate::pull_request::PullRequest;

pub struct Reviewed {
    pub(crate) session: Arc<Session>,
    /// It has the notes on the whole.
    pub folder: PathBuf,
    pub(crate) repository: Repository,
    /// If Mindle has fetched it.
    pub wanted: Option<PullRequestName>,
    /// `None` before the first commit.
    pub head: Option<ObjectId>,
    blobs: Blobs,
    /// By the commit and the name.
    texts: HashMap<(ObjectId, String), Option<Arc<Document>>>,
}

impl Reviewed {
    /// `folder` is a real path. Nothing is asked of GitHub yet.
    pub fn at(session: &Arc<Session>, folder: &Path) -> Result<Self, Error> {
        let repository = Repository::holding(folder)?;
        Ok(Self {
            session: session.clone(),
            folder: folder.to_owned(),
            wanted: FetchedBranch::around(&session.library.data, folder)
                .and_then(|fetched| PullRequestName::at(&fetched.address)),
            head: repository.find_commit("HEAD")?,
            blobs: repository.blobs()?,
            texts: HashMap::new(),
            repository,
        })
    }

    pub fn pull_request(&self) -> Result<PullRequest, Error> {
        Ok(self.find()?.1)
    }

    pub(crate) fn find(&self) -> Result<(RepositoryName, PullRequest), Error> {
        if let Some(PullRequestName { repository: Some(repository), number }) = &self.wanted {
            return Ok((repository.clone(), repository.pull_request(*number)?));
        }
        let branch = Branch::at(&self.folder)?.ok_or(Error::Detached)?.name;
        let remotes = remotes_of(&self.repository)?;
        let (first, upstream) = (&remotes[0].repository, self.repository.upstream_of(&branch).unwrap_or_default());
        // `gh pr checkout` leaves this for a fork's branch.
        if let Some(number) =
            upstream.strip_prefix("refs/pull/").and_then(|rest| rest.strip_suffix("/head")?.parse().ok())
        {
            return Ok((first.clone(), first.pull_request(number)?));
        }
        // A branch often follows the trunk that it was made from, which is not its own name there.
        let pushed_as =
            upstream.strip_prefix("refs/heads/").filter(|name| *name != branch && !mindle_git::TRUNKS.contains(name));
        for name in [&*branch].into_iter().chain(pushed_as) {
            if let Some(found) = first.pull_request_of(name, &remotes)? {
                return Ok(found);
            }
        }
        Err(Error::NoPullRequest { branch, repository: first.to_string() })
    }

    /// Of a name that GitHub gives. `None` if it leads out of the project, or through a link.
    pub(crate) fn path_of(&self, name: &str) -> Option<PathBuf> {
        let is_plain =
            |part: Component<'_>| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let path = self.repository.root.join(name);
        let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok())?;
        (Path::new(name).components().all(is_plain) && nearest.canonicalize().is_ok_and(|real| real == nearest))
            .then_some(path)
    }

    /// As GitHub has it. `None` for a folder.
    pub(crate) fn name_of(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.repository.root).ok()?.to_str().filter(|_| !path.is_dir())?.to_owned())
    }

    /// `None` unless the repository has that commit, and the file is text there.
    pub(crate) fn text_in(&mut self, commit: &ObjectId, name: &str) -> Option<Arc<Document>> {
        let read = || {
            let bytes = self.blobs.read_in(commit, name.as_ref()).ok()?;
            let form = Some(Form::of(name.as_ref(), &bytes)).filter(|form| *form != Form::Pages)?;
            Some(Arc::new(Document::from_decoded(form, decode(&bytes)?)))
        };
        self.texts.entry((commit.clone(), name.to_owned())).or_insert_with(read).clone()
    }

    pub(crate) fn has_changed(&mut self, commits: [&ObjectId; 2], name: &str) -> bool {
        let [before, after] = commits.map(|commit| self.blobs.read_in(commit, name.as_ref()).ok());
        before != after
    }

    /// With its notes placed in the text that the person reads.
    pub(crate) fn view_of(&mut self, path: &Path) -> Result<Arc<FileView>, Error> {
        let handle = self.session.library.load_for_notes(path)?;
        let fetched = self.head.clone().filter(|_| self.wanted.is_some()).zip(self.name_of(path));
        Ok(match fetched.and_then(|(head, name)| self.text_in(&head, &name)) {
            Some(text) => Arc::new(handle.view_in_set(handle.id(), &text, None, None)),
            None => handle.refresh(),
        })
    }

    /// Each file or folder of the repository that has notes.
    pub(crate) fn noted(&mut self) -> Result<Vec<Arc<FileView>>, Error> {
        let noted = self.session.library.notes_under(&self.repository.root)?;
        noted.iter().map(|(path, _)| self.view_of(path)).collect()
    }
}
