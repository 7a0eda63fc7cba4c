//! Owning the socket. A lock file decides between Mindles; the Swift app uses the same path and
//! takes no lock, so a socket is replaced only if nothing answers on it.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interprocess::local_socket::tokio::Listener;
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, ToFsName};
use mindle_agents::ConnectionId;
use mindle_mcp_shim::{Home, HomeError, is_same_user};
use tokio::time::MissedTickBehavior;

use crate::connection::{self, Host};

/// After a failed accept, as when the process is out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The socket lies among the caches, which people and cleaners empty.
const PRESENCE_CHECK: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum BindError {
    #[error("Mindle is already running at {0:?}. Use that one, quit it, or choose another socket with --socket.")]
    AlreadyRunning(PathBuf),
    #[error("Another program is listening at {0:?}. Quit it, or choose another socket with --socket.")]
    Occupied(PathBuf),
    #[error("{0:?} is in the way of the socket, and was left as it is. Move it, or choose another path with --socket.")]
    NotASocket(PathBuf),
    #[error("Cannot listen at {path:?}: {cause}. Check its folder, or choose another path with --socket.")]
    Io { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Home(#[from] HomeError),
}

/// Dropping it removes the socket.
pub struct Socket {
    home: Home,
    listening: Listening,
    /// The one beside the socket goes when caches are cleared.
    _lock_in_data_folder: Option<File>,
}

struct Listening {
    listener: Listener,
    path: PathBuf,
    inode: u64,
    lock: File,
}

impl Socket {
    /// Must be called inside a tokio runtime. Clients can connect at once, and are answered by [`Socket::serve`].
    pub fn bind(home: &Home) -> Result<Self, BindError> {
        let path = home.socket()?;
        let mut lock = None;
        if home.owns_socket_folder && !path.starts_with(&home.data) && make_private(&home.data).is_ok() {
            match take_lock(&home.data.join("mcp.sock.lock")) {
                Err(TryLockError::WouldBlock) => return Err(BindError::AlreadyRunning(path.to_owned())),
                // A data folder that cannot be written is reported by those who need it more.
                taken => lock = taken.ok(),
            }
        }
        Ok(Self { home: home.clone(), listening: Listening::start(home)?, _lock_in_data_folder: lock })
    }

    pub fn path(&self) -> &Path {
        &self.listening.path
    }

    pub async fn serve(mut self, host: Host) -> ! {
        host.session.set_serving(|serving| serving.socket = Some(self.path().to_owned()));
        let mut checks = tokio::time::interval(PRESENCE_CHECK);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        for number in 0.. {
            let accepted = tokio::select! {
                accepted = self.listening.listener.accept() => accepted,
                _ = checks.tick() => {
                    self.bind_again_if_gone();
                    continue;
                }
            };
            match accepted {
                Ok(stream) if is_same_user(&stream) => {
                    tokio::spawn(connection::serve(stream, host.clone(), ConnectionId::Socket(number)));
                }
                Ok(_) => {}
                Err(error) => {
                    tracing::warn!(cause = %error.kind(), "a connection was not accepted");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        unreachable!("there are 2^64 connection numbers")
    }

    fn bind_again_if_gone(&mut self) {
        if self.path().symlink_metadata().is_ok() {
            return;
        }
        // Its file may still be there, and would keep us out.
        self.listening.lock.unlock().ok();
        if let Ok(listening) = Listening::start(&self.home) {
            tracing::info!("the socket had been removed, and was made again");
            // The new socket may have the old one's inode, which must not be taken for it.
            self.listening.inode = 0;
            self.listening = listening;
        }
    }
}

impl Listening {
    fn start(home: &Home) -> Result<Self, BindError> {
        let path = home.socket()?.to_owned();
        let failed = |cause| BindError::Io { path: path.clone(), cause };
        if let Some(folder) = path.parent().filter(|_| home.owns_socket_folder) {
            make_private(folder).map_err(failed)?;
        }
        let lock = take_lock(&path.with_added_extension("lock")).map_err(|error| match error {
            TryLockError::WouldBlock => BindError::AlreadyRunning(path.clone()),
            TryLockError::Error(cause) => failed(cause),
        })?;

        if let Ok(found) = path.symlink_metadata() {
            match UnixStream::connect(&path) {
                _ if !found.file_type().is_socket() => return Err(BindError::NotASocket(path)),
                Err(error) if error.kind() == ErrorKind::ConnectionRefused => fs::remove_file(&path).map_err(failed)?,
                _ => return Err(BindError::Occupied(path)),
            }
        }
        let name = path.as_path().to_fs_name::<GenericFilePath>().map_err(failed)?;
        let listener = ListenerOptions::new().name(name).reclaim_name(false).create_tokio().map_err(failed)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600)).map_err(failed)?;
        let inode = path.metadata().map_err(failed)?.ino();
        Ok(Self { listener, path, inode, lock })
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        // The Swift app may have put its own socket there since.
        if self.path.metadata().is_ok_and(|found| found.ino() == self.inode) {
            mindle_files::remove_leftover(&self.path);
        }
    }
}

fn take_lock(path: &Path) -> Result<File, TryLockError> {
    let file = File::options().append(true).create(true).open(path).map_err(TryLockError::Error)?;
    file.try_lock()?;
    Ok(file)
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}
