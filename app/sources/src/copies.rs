//! The files in the data folder that stand for text from elsewhere, so that it can take notes.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, MAX_DOCUMENT_BYTES, Origin, Progress, web};

const ORIGIN: &str = "origin.json";
const LINK_FOLDER: &str = "links.json";
const PLAN: &str = "Plan.md";
const SPEAKER: &str = "speaker.json";

/// The agent that a plan or a reply came from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Speaker {
    pub tag: String,
    /// Its client's name for the conversation.
    pub session: String,
}

#[derive(Clone)]
pub struct Copies {
    pub(crate) data: DataFolder,
}

impl Copies {
    pub fn new(data: DataFolder) -> Self {
        Self { data }
    }

    /// From the clipboard or stdin. The same text has the same notes.
    pub fn of_pasted(&self, bytes: &[u8]) -> Result<PathBuf, Error> {
        if bytes.len() as u64 > MAX_DOCUMENT_BYTES {
            return Err(Error::PastedTooLarge);
        }
        let folder = self.data.of_key("clipboard", bytes);
        // The first release took a patch for Markdown, and its notes go by that name.
        let name = if bytes.starts_with(b"%PDF-") {
            "Pasted.pdf"
        } else if is_patch(bytes) && !folder.path().join("Pasted.md").exists() {
            "Pasted.diff"
        } else {
            "Pasted.md"
        };
        write(&folder, name, bytes)
    }

    /// For a note. The same picture is stored once.
    pub fn of_picture(&self, bytes: &[u8], extension: &str) -> Result<PathBuf, Error> {
        write(&self.data.of_key("pictures", bytes), &format!("picture.{extension}"), bytes)
    }

    /// Each plan of one conversation takes the place of the one before. Its links start in `agents_folder`.
    pub fn of_plan(&self, speaker: &Speaker, plan: &str, agents_folder: Option<&Path>) -> Result<PathBuf, Error> {
        let path = write(&self.data.of_key("plans", speaker.session.as_bytes()), PLAN, plan.as_bytes())?;
        self.attribute(path, speaker, agents_folder)
    }

    /// Where that copy is, if there is one.
    pub fn plan_of(&self, conversation: &str) -> Option<PathBuf> {
        self.data.of_key("plans", conversation.as_bytes()).path().join(PLAN).canonicalize().ok()
    }

    /// The same reply has the same notes.
    pub fn of_reply(&self, speaker: &Speaker, reply: &str, agents_folder: &Path) -> Result<PathBuf, Error> {
        let folder = self.data.of_key("replies", format!("{}\n{reply}", speaker.session).as_bytes());
        self.attribute(write(&folder, "Reply.md", reply.as_bytes())?, speaker, Some(agents_folder))
    }

    fn attribute(&self, copy: PathBuf, speaker: &Speaker, agents_folder: Option<&Path>) -> Result<PathBuf, Error> {
        let facts = self.data.of_document(&copy.canonicalize().map_err(|cause| self.data.error(cause))?);
        let real_folder = agents_folder.map(|folder| folder.canonicalize().unwrap_or(folder.to_owned()));
        facts.write_json(LINK_FOLDER, &real_folder, Keep::AsCache)?;
        facts.write_json(SPEAKER, speaker, Keep::AsCache)?;
        Ok(copy)
    }

    pub fn speaker(data: &DataFolder, path: &Path) -> Option<Speaker> {
        data.of_document(path).read_cache(SPEAKER)
    }

    /// Where the links of the copy at `path` start, if not beside it.
    pub fn link_folder(data: &DataFolder, path: &Path) -> Option<PathBuf> {
        data.of_document(path).read_cache(LINK_FOLDER)
    }

    /// One of the app's own pages. If it is there already, it is the person's to change.
    pub fn of_own_page(&self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.data.path().join(name);
        if path.exists() { Ok(path) } else { write(&self.data, name, text.as_bytes()) }
    }

    /// Returns their folder, which is another for each release.
    pub fn of_manual(&self, pages: &[(String, String)]) -> Result<PathBuf, Error> {
        let texts: String = pages.iter().map(|(_, text)| text.as_str()).collect();
        let folder = self.data.of_key("manual", texts.as_bytes());
        for (name, text) in pages.iter().filter(|(name, _)| !folder.path().join(name).exists()) {
            write(&folder, name, text.as_bytes())?;
        }
        Ok(folder.path().to_owned())
    }

    /// Fetches a document, and returns the path of its copy.
    pub fn download(&self, url: &Url, progress: &Progress) -> Result<PathBuf, Error> {
        let origin = Origin::Web(url.clone());
        let (name, bytes) = web::fetch_document(url, progress).map_err(|cause| Error::transfer(&origin, cause))?;
        let path = self.claim(&origin, &name)?;
        self.write_read_only(&origin, &path, &bytes)?;
        Ok(path)
    }

    /// The real path for a copy of `origin`, which from now on is known to be one.
    pub(crate) fn claim(&self, origin: &Origin, name: &str) -> Result<PathBuf, Error> {
        let folder = self.folder_of(origin);
        folder.create()?;
        let path = folder.path().canonicalize().map_err(|cause| folder.error(cause))?.join(name);
        self.data.of_document(&path).write_json(ORIGIN, origin, Keep::Durably)?;
        Ok(path)
    }

    /// An agent that would edit the copy then finds out that it is not the original.
    pub(crate) fn write_read_only(&self, origin: &Origin, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if fs::read(path).is_ok_and(|known| known == bytes) {
            return Ok(());
        }
        write(&self.folder_of(origin), &path.file_name().unwrap_or_default().to_string_lossy(), bytes)?;
        fs::set_permissions(path, Permissions::from_mode(0o400)).map_err(|cause| self.data.error(cause))?;
        Ok(())
    }

    fn folder_of(&self, origin: &Origin) -> DataFolder {
        let kind = if matches!(origin, Origin::Web(_)) { "url" } else { "ssh" };
        self.data.of_key(kind, origin.to_string().as_bytes())
    }
}

impl Origin {
    /// Where the file at `path` is a copy of, if it is one.
    pub fn of_copy(data: &DataFolder, path: &Path) -> Option<Self> {
        data.of_document(path).read_cache(ORIGIN)
    }
}

fn write(folder: &DataFolder, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
    folder.write(name, bytes, Keep::Durably)?;
    Ok(folder.path().join(name))
}

/// As `git diff`, `git show` or `diff -u` prints one. A plan that only quotes a patch starts otherwise.
fn is_patch(bytes: &[u8]) -> bool {
    let starts_like_one =
        ["diff ", "--- ", "commit ", "Index: "].iter().any(|start| bytes.starts_with(start.as_bytes()));
    let mut lines = bytes.split(|&byte| byte == b'\n');
    starts_like_one && lines.any(|line| line.starts_with(b"diff --git ") || line.starts_with(b"@@ -"))
}
