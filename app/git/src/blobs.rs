//! Many files' contents from one process.
//!
//! They are as git stores them. No smudge filter runs, since that of Git LFS would fetch.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use crate::command::Git;
use crate::error::Error;
use crate::repository::ObjectId;

pub const MAX_BLOB_BYTES: u64 = 64 << 20;

pub struct Blobs {
    child: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Blobs {
    pub(crate) fn start(cat_file: Git) -> Result<Self, Error> {
        let mut command = cat_file.with(["--batch"]).command;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(Error::NoGit)?;
        let questions = child.stdin.take().expect("it is piped");
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, questions, answers })
    }

    /// The file of that name in a tree, or in `:0` for the index.
    pub fn read_in(&mut self, tree: &ObjectId, name: &Path) -> Result<Vec<u8>, Error> {
        let name = name.to_str().filter(|name| !name.contains('\n')).ok_or(Error::MissingObject)?;
        self.read(&ObjectId(format!("{}:{name}", tree.as_str())))
    }

    pub fn read(&mut self, id: &ObjectId) -> Result<Vec<u8>, Error> {
        self.questions.write_all(format!("{}\n", id.as_str()).as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let length = header.trim_end().split(' ').nth(2).and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or(Error::MissingObject)?;
        // A line end follows the contents.
        if length > MAX_BLOB_BYTES {
            io::copy(&mut self.answers.by_ref().take(length + 1), &mut io::sink())?;
            return Err(Error::TooLarge);
        }
        let mut contents = vec![0; length as usize + 1];
        self.answers.read_exact(&mut contents)?;
        contents.pop();
        Ok(contents)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // It only reads, and may have ended already.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
