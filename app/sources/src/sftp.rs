//! Files on another host, through the system's `ssh` and its SFTP subsystem. No shell sees a path.

use std::io::SeekFrom;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use mindle_sidecar::Id;
use openssh_sftp_client::error::SftpErrorKind;
use openssh_sftp_client::file::File;
use openssh_sftp_client::metadata::Permissions;
use openssh_sftp_client::{Error, Sftp, SftpOptions};
use tokio::io::{AsyncReadExt, AsyncSeekExt};
use tokio::process::{Child, Command};

use crate::{Progress, Remote};

/// Nobody is there to answer a prompt, a dead link is noticed, and the person's forwards are left to their own sessions.
const OPTIONS: [&str; 11] = [
    "BatchMode=yes",
    "ConnectTimeout=15",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=3",
    "ClearAllForwardings=yes",
    "ControlMaster=no",
    "PermitLocalCommand=no",
    "ForwardAgent=no",
    "ForwardX11=no",
    "RemoteCommand=none",
    "RequestTTY=no",
];
const CHUNK_BYTES: u32 = 256 << 10;
/// The longest that one step may take. A shared connection has its own idea of when it is dead.
const PATIENCE: Duration = Duration::from_secs(30);

/// Each holds a sentence that goes on from a colon.
pub enum Failure {
    /// The link is gone, and must be made again.
    Link(String),
    File(String),
}

pub struct Link {
    sftp: Sftp,
    _ssh: Child,
}

/// What tells that a file has changed. Its time is in whole seconds.
#[derive(Clone, Copy, PartialEq)]
pub struct Facts {
    length: u64,
    modified: u32,
    pub mode: u16,
}

impl Link {
    pub async fn connect(remote: &Remote) -> Result<Self, Failure> {
        let mut ssh = Command::from(mindle_shell::command("ssh"));
        ssh.args(OPTIONS.into_iter().flat_map(|option| ["-o", option])).args([
            "-s",
            "--",
            &remote.destination(),
            "sftp",
        ]);
        let ssh = ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn();
        let mut ssh = ssh.map_err(|error| Failure::Link(format!("ssh cannot be run ({error}). Install OpenSSH.")))?;
        let (Some(input), Some(output), Some(mut errors)) = (ssh.stdin.take(), ssh.stdout.take(), ssh.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let said = tokio::spawn(async move {
            let mut said = Vec::new();
            errors.read_to_end(&mut said).await.ok()?;
            String::from_utf8_lossy(&said).trim().lines().last().map(|line| line.trim_end_matches('.').to_owned())
        });
        if let Ok(Ok(sftp)) = tokio::time::timeout(PATIENCE, Sftp::new(input, output, SftpOptions::new())).await {
            return Ok(Self { sftp, _ssh: ssh });
        }
        let said = tokio::time::timeout(Duration::from_secs(1), said).await.ok().and_then(Result::ok).flatten();
        let cause = said.unwrap_or("the host does not answer".to_owned());
        let host = remote.destination();
        Err(Failure::Link(format!("{cause}. Check that `sftp {host}` works without asking anything.")))
    }

    pub async fn real_path(&self, path: &Path) -> Result<PathBuf, Failure> {
        step(path, self.sftp.fs().canonicalize(path)).await
    }

    /// `None` if there is no such file.
    pub async fn facts(&self, path: &Path) -> Result<Option<Facts>, Failure> {
        let look = async {
            match self.sftp.fs().metadata(path).await {
                Err(Error::SftpError(SftpErrorKind::NoSuchFile, _)) => Ok(None),
                found => found.map(Some),
            }
        };
        let Some(found) = step(path, look).await? else { return Ok(None) };
        if !found.file_type().is_some_and(|kind| kind.is_file()) {
            return Err(Failure::File(format!("{path:?} is not a regular file. Name a file.")));
        }
        Ok(Some(Facts {
            length: found.len().unwrap_or(0),
            modified: found.modified().map_or(0, |time| time.into_raw()),
            mode: found.permissions().map_or(0o600, |permissions| permissions.as_raw().bits() as u16),
        }))
    }

    pub async fn read(&self, path: &Path, limit: u64, progress: &Progress) -> Result<Option<Vec<u8>>, Failure> {
        let too_large = || Failure::File(format!("{path:?} is past the limit of {} MB. Split it.", limit >> 20));
        match self.facts(path).await? {
            None => return Ok(None),
            Some(facts) if facts.length > limit => return Err(too_large()),
            Some(_) => {}
        }
        let mut file = step(path, self.sftp.open(path)).await?;
        let mut bytes = Vec::new();
        while let Some(chunk) = step(path, file.read(CHUNK_BYTES, Default::default())).await? {
            bytes.extend_from_slice(&chunk);
            // The library moves on by what it asked for, and a server may send less.
            step(path, async { Ok(file.seek(SeekFrom::Start(bytes.len() as u64)).await?) }).await?;
            progress.reach(bytes.len() as u64);
            if bytes.len() as u64 > limit {
                return Err(too_large());
            }
        }
        Ok(Some(bytes))
    }

    pub async fn require_writable(&self, path: &Path) -> Result<(), Failure> {
        let file = step(path, self.sftp.options().write(true).open(path)).await?;
        step(path, file.close()).await
    }

    /// As [`Self::replace`], and it stays the file that it was, with its hard links, its owner and its attributes.
    ///
    /// The path leads to a whole text at all times: to a copy while the original is written under another name.
    pub async fn rewrite(&self, path: &Path, expected: &[u8], bytes: &[u8], mode: u16) -> Result<bool, Failure> {
        let original = path.with_file_name(format!(".mindle.{}.tmp", Id::random()));
        if !self.sftp.support_hardlink() {
            return self.replace(path, Some(expected), bytes, mode).await;
        }
        match step(path, self.sftp.fs().hard_link(path, &original)).await {
            // Its file system has no hard links, and so the file has none to lose.
            Err(Failure::File(_)) => return self.replace(path, Some(expected), bytes, mode).await,
            linked => linked?,
        }
        let rewrite = async {
            if !self.replace(path, Some(expected), bytes, mode).await? {
                return Ok(false);
            }
            let mut file = step(path, self.sftp.options().write(true).open(&original)).await?;
            step(path, file.set_len(bytes.len() as u64)).await?;
            self.fill(path, file, bytes).await?;
            // Someone may have written to the copy meanwhile.
            if self
                .read(path, bytes.len() as u64, &Progress::default())
                .await
                .is_ok_and(|now| now.as_deref() == Some(bytes))
            {
                step(path, self.sftp.fs().rename(&original, path)).await?;
            }
            Ok(true)
        };
        let rewritten = rewrite.await;
        if !matches!(rewritten, Err(Failure::Link(_))) {
            // It is gone already if all went well.
            step(path, self.sftp.fs().remove_file(&original)).await.ok();
        }
        rewritten
    }

    async fn fill(&self, path: &Path, mut file: File, bytes: &[u8]) -> Result<(), Failure> {
        for chunk in bytes.chunks(CHUNK_BYTES as usize) {
            step(path, file.write_all(chunk)).await?;
        }
        if self.sftp.support_fsync() {
            step(path, file.sync_all()).await?;
        }
        step(path, file.close()).await
    }

    /// Replaces a file in one step. Returns false, with nothing changed, if it no longer holds `expected`.
    pub async fn replace(
        &self,
        path: &Path,
        expected: Option<&[u8]>,
        bytes: &[u8],
        mode: u16,
    ) -> Result<bool, Failure> {
        let draft = path.with_file_name(format!(".mindle.{}.tmp", Id::random()));
        let replace = async {
            let mut file = step(path, self.sftp.options().write(true).create_new(true).open(&draft)).await?;
            step(path, file.set_permissions(Permissions::from(mode))).await?;
            self.fill(path, file, bytes).await?;
            if self.read(path, mindle_sidecar::MAX_SIDECAR_BYTES, &Progress::default()).await?.as_deref() != expected {
                return Ok(false);
            }
            step(path, self.sftp.fs().rename(&draft, path)).await.map(|()| true)
        };
        let replaced = replace.await;
        let is_left_over = matches!(replaced, Ok(false) | Err(Failure::File(_)));
        if is_left_over && step(path, self.sftp.fs().remove_file(&draft)).await.is_err() {
            tracing::warn!("a temporary file may be left on a host");
        }
        replaced
    }
}

async fn step<T>(path: &Path, work: impl Future<Output = Result<T, Error>>) -> Result<T, Failure> {
    match tokio::time::timeout(PATIENCE, work).await {
        Ok(Ok(done)) => Ok(done),
        Ok(Err(Error::SftpError(SftpErrorKind::NoSuchFile, _))) => Err(missing(path)),
        Ok(Err(Error::SftpError(kind, _))) => Err(Failure::File(match kind {
            SftpErrorKind::PermDenied => format!("permission is denied for {path:?}. Check it and its folder."),
            _ => format!("the host cannot read or write {path:?}. Check its free space."),
        })),
        Ok(Err(_)) | Err(_) => Err(Failure::Link("the connection was lost.".to_owned())),
    }
}

pub fn missing(path: &Path) -> Failure {
    Failure::File(format!("{path:?} does not exist on that host. Check the path, or restore the file."))
}
