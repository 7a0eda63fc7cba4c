//! Where the socket and the person's data live.

use std::path::{Path, PathBuf};

/// A socket address on macOS has room for no more.
const MAX_SOCKET_PATH_BYTES: usize = 103;

const SOCKET_FOLDER: &str =
    if cfg!(target_os = "macos") { "Library/Caches/local.fnp.mindle" } else { ".cache/local.fnp.mindle" };
const DATA_FOLDER: &str =
    if cfg!(target_os = "macos") { "Library/Application Support/Mindle" } else { ".local/share/mindle" };

#[derive(Debug, thiserror::Error)]
pub enum HomeError {
    #[error("Cannot tell where your home folder is. Set HOME, or MINDLE_HOME.")]
    NoHome,
    #[error(
        "The socket path {0:?} is longer than the {MAX_SOCKET_PATH_BYTES} bytes that a socket can have. \
         Give both programs a shorter one with --socket or MINDLE_HOME."
    )]
    SocketPathTooLong(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Home {
    socket: PathBuf,
    /// The folder of a socket chosen with `--socket` is the person's, and is left as it is.
    pub owns_socket_folder: bool,
    pub data: PathBuf,
}

impl Home {
    /// `XDG_*` and `TMPDIR` play no part, since MCP clients strip them from the helper's environment.
    pub fn from_environment(socket: Option<PathBuf>) -> Result<Self, HomeError> {
        let (socket_folder, data) = match std::env::var_os("MINDLE_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => (PathBuf::from(&folder), PathBuf::from(folder)),
            None => {
                let home = std::env::home_dir().ok_or(HomeError::NoHome)?;
                (home.join(SOCKET_FOLDER), home.join(DATA_FOLDER))
            }
        };
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        let owns_socket_folder = socket.is_none();
        let socket = absolute(socket.unwrap_or_else(|| socket_folder.join("mcp.sock")));
        Ok(Self { socket, owns_socket_folder, data: absolute(data) })
    }

    pub fn socket(&self) -> Result<&Path, HomeError> {
        if self.socket.as_os_str().len() > MAX_SOCKET_PATH_BYTES {
            return Err(HomeError::SocketPathTooLong(self.socket.clone()));
        }
        Ok(&self.socket)
    }
}
