//! The one place where a request gets its grant, and where a call is held to it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mindle_mcp_shim::registry::Registry;
use mindle_mcp_shim::tools::Tool;
use mindle_mcp_shim::{Arguments, Caller, Grant};

use crate::blocking::blocking;

/// How soon a wait notices that its connection has been revoked or changed.
const RECHECK: Duration = Duration::from_millis(400);

/// What an HTTP request came with.
#[derive(Clone)]
pub struct Bearer {
    pub token: String,
    pub is_read_only: bool,
}

#[derive(Clone)]
pub struct Gate {
    pub registry: Registry,
    pub caller: Caller,
    pub bearer: Option<Bearer>,
}

impl Gate {
    /// The grant as it is now, and the connection's name. Over HTTP the token alone chooses it.
    pub async fn grant(&self) -> Result<(Grant, Option<String>), String> {
        if !self.is_named() {
            return self.read_grant();
        }
        let gate = self.clone();
        blocking(move || gate.read_grant()).await
    }

    /// The grant of a named connection is read from the disk.
    fn is_named(&self) -> bool {
        self.bearer.is_some() || self.caller.connection.is_some()
    }

    fn read_grant(&self) -> Result<(Grant, Option<String>), String> {
        let mut caller = self.caller.clone();
        if let Some(Bearer { token, is_read_only }) = &self.bearer {
            let owner = self.registry.owner_of(token).map_err(|error| error.to_string())?;
            caller.connection = Some(owner.ok_or("This token has been revoked. Ask the person for a new one.")?);
            caller.directory = None;
            caller.read_only |= is_read_only;
        }
        let (grant, listed) = caller.grant(&self.registry).map_err(|error| error.to_string())?;
        if let Some(listed) = listed {
            self.registry.note_use(&listed);
        }
        Ok((grant, caller.connection))
    }

    /// Runs `work` for only as long as the grant stays as it is.
    pub async fn while_granted<T>(
        &self,
        grant: &Grant,
        work: impl Future<Output = Result<T, String>>,
    ) -> Result<T, String> {
        let check = async || match self.grant().await? {
            (now, _) if now == *grant => Ok(()),
            _ => Err("This connection's access has changed. Call again.".to_owned()),
        };
        let watch = async {
            loop {
                tokio::time::sleep(RECHECK).await;
                check().await?;
            }
        };
        tokio::select! {
            done = work => check().await.and(done),
            ended = watch, if self.is_named() => ended,
        }
    }
}

/// Refuses a call outside the grant. A confined call goes on with the real path that was checked.
pub fn admit(grant: &Grant, tool: Tool, arguments: &mut Arguments) -> Result<(), String> {
    if !grant.allows_tool(tool) {
        return Err(format!("This connection ({grant}) may not call {}. Ask the person for more access.", tool.name()));
    }
    if tool.takes_path() && grant.folders.is_some() {
        let path = PathBuf::from(arguments.text("path")?);
        // What is missing outside must read the same as what is there.
        let real = real_path(&path).filter(|real| grant.allows_path(real)).ok_or_else(|| outside(grant, &path))?;
        arguments.0.insert("path".into(), real.to_str().ok_or_else(|| outside(grant, &path))?.into());
    }
    Ok(())
}

/// The parts of a workspace that the grant lets a search go through.
pub fn searchable(grant: &Grant, workspace: &Path) -> Result<Vec<PathBuf>, String> {
    let whole = Grant { folders: Some(real_path(workspace).into_iter().collect()), ..Grant::default() };
    let folders = whole.within(grant.clone()).folders.filter(|folders| !folders.is_empty());
    folders.ok_or_else(|| outside(grant, workspace))
}

/// A file that does not exist is where its folder is.
fn real_path(path: &Path) -> Option<PathBuf> {
    let missing = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)).filter(|_| !path.is_symlink());
    path.is_absolute().then(|| path.canonicalize().ok().or_else(missing))?
}

fn outside(grant: &Grant, path: &Path) -> String {
    format!("{path:?} is not an absolute path within what this connection may reach ({grant}). Choose one that is.")
}
