//! Named connections. The files are read on each use, so a change takes effect at once in every process.

mod program;
mod project;
mod remote;
mod secrets;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use mindle_files::{Keep, open_regular, read_at_most, write_private};
use mindle_sidecar::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::program::Program;
pub use self::remote::Remote;
use crate::Grant;
use crate::tools::Tool;

const FILE: &str = "connections.json";
const USE_FILE: &str = "connections-used.json";
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_NAME_BYTES: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum RegistryError {
    #[error(
        "There is no connection {0:?}; it may have been revoked. See `mindle mcp list`, or make it with `mindle mcp add`."
    )]
    Unknown(String),
    #[error("There is a connection {0:?} already. Choose another name, or replace it with --replace.")]
    Taken(String),
    #[error("The connection {0:?} is disabled. Turn it on with `mindle mcp enable {0}`.")]
    Disabled(String),
    #[error("{0}")]
    Invalid(String),
    #[error("Cannot use {path:?}: {cause}. Correct the file, or remove it.")]
    File { path: PathBuf, cause: String },
    #[error("The connection {name:?} in {path:?} cannot be used: {cause}. Correct it there, or remove it.")]
    Entry { name: String, path: PathBuf, cause: String },
}

type Result<T> = std::result::Result<T, RegistryError>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    #[serde(flatten)]
    pub grant: Grant,
    /// A Mindle that is reached over HTTP, which holds the grant itself.
    #[serde(flatten)]
    pub remote: Option<Remote>,
    /// Another MCP server.
    #[serde(flatten)]
    pub program: Option<Program>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created: Option<Timestamp>,
    #[serde(flatten)]
    pub unknown: serde_json::Map<String, Value>,
}

impl Connection {
    /// serde takes a flattened part that it cannot read for one that is absent, which would leave full access to Mindle.
    fn parse(entry: &Value) -> serde_json::Result<Self> {
        let has_any = |keys: [&str; 3]| keys.iter().any(|key| entry.get(key).is_some_and(|value| !value.is_null()));
        if has_any(["command", "args", "env"]) {
            Program::deserialize(entry)?;
        }
        if has_any(["url", "headers", "secret"]) {
            Remote::deserialize(entry)?;
        }
        Self::deserialize(entry)
    }

    /// Its grant in words, or the URL or the command of what decides it.
    pub fn access(&self) -> String {
        let access = match (&self.remote, &self.program) {
            (Some(remote), _) => remote.url.clone(),
            (_, Some(program)) => format!("{} {}", program.command, program.args.join(" ")).trim_end().to_owned(),
            (None, None) => self.grant.to_string(),
        };
        if self.disabled { format!("disabled; {access}") } else { access }
    }

    /// The names of the variables and secrets that it needs.
    pub fn references(&self) -> BTreeSet<String> {
        let of_remote =
            self.remote.iter().flat_map(|remote| remote.headers.values().chain(&remote.secret).chain([&remote.url]));
        let of_program = self.program.iter().flat_map(|program| program.env.values());
        of_remote.chain(of_program).flat_map(|text| secrets::references(text)).collect()
    }

    pub fn check_references(&self, registry: &Registry) -> Result<()> {
        if let Some(remote) = &self.remote {
            remote.resolve(registry)?;
        }
        if let Some(program) = &self.program {
            program.environment(registry)?;
        }
        Ok(())
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    /// As they were written, so that a mistyped one spoils no other and is not rewritten.
    connections: BTreeMap<String, Value>,
    /// Remembered, so that a project's entry of the same name cannot bring one back.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    revoked: BTreeSet<String>,
    #[serde(flatten)]
    unknown: serde_json::Map<String, Value>,
}

#[derive(Clone)]
pub struct Listed {
    pub name: String,
    pub connection: Connection,
    pub has_token: bool,
    pub last_used: Option<Timestamp>,
    /// The project's file that has a say in it.
    pub project: Option<PathBuf>,
}

impl Listed {
    pub fn check_enabled(&self) -> Result<()> {
        if self.connection.disabled { Err(RegistryError::Disabled(self.name.clone())) } else { Ok(()) }
    }
}

#[derive(Clone)]
pub struct Registry(PathBuf);

impl Registry {
    pub fn in_folder(data: &Path) -> Self {
        Self(data.to_owned())
    }

    /// The person's connections, narrowed and added to by the project that holds `directory`.
    pub fn list(&self, directory: Option<&Path>) -> Result<Vec<Listed>> {
        self.list_where(directory, |_| true)
    }

    fn list_where(&self, directory: Option<&Path>, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Listed>> {
        let Stored { connections: entries, revoked, .. } = self.read(FILE)?;
        let mut connections = BTreeMap::new();
        for (name, entry) in entries.into_iter().filter(|(name, _)| is_wanted(name)) {
            let mistyped = |cause: serde_json::Error| RegistryError::Entry {
                name: name.clone(),
                path: self.0.join(FILE),
                cause: cause.to_string(),
            };
            let mut connection = Connection::parse(&entry).map_err(mistyped)?;
            connection.grant = connection.grant.resolved(&self.0);
            connections.insert(name, connection);
        }
        let (path, grants) = directory.map(project::load).transpose()?.flatten().unwrap_or_default();
        for (name, grant) in grants.iter().filter(|(name, _)| is_wanted(name) && !revoked.contains(*name)) {
            let connection = connections.entry(name.clone()).or_default();
            connection.grant = connection.grant.clone().within(grant.clone());
        }
        let (used, tokens): (BTreeMap<String, Timestamp>, _) =
            (self.read(USE_FILE).unwrap_or_default(), self.hashes()?);
        let listed = connections.into_iter().map(|(name, connection)| {
            let project = grants.contains_key(&name).then(|| path.clone());
            Listed {
                has_token: tokens.contains_key(&name),
                last_used: used.get(&name).copied(),
                project,
                name,
                connection,
            }
        });
        Ok(listed.collect())
    }

    pub fn find(&self, name: &str, directory: Option<&Path>) -> Result<Listed> {
        self.list_where(directory, |other| other == name)?.pop().ok_or_else(|| RegistryError::Unknown(name.to_owned()))
    }

    /// Returns its token, if it is to have one. Any earlier token of that name stops working.
    pub fn add(
        &self,
        name: &str,
        mut connection: Connection,
        has_token: bool,
        replaces: bool,
    ) -> Result<Option<String>> {
        check(name, &mut connection)?;
        let _lock = self.lock()?;
        let mut stored: Stored = self.read(FILE)?;
        if stored.connections.contains_key(name) && !replaces {
            return Err(RegistryError::Taken(name.to_owned()));
        }
        self.drop_token(name)?;
        stored.revoked.remove(name);
        stored.connections.insert(name.to_owned(), json!(Connection { created: Some(Timestamp::now()), ..connection }));
        self.write(FILE, &stored)?;
        self.set_used(name, None)?;
        has_token.then(|| self.issue_token(name)).transpose()
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let _lock = self.lock()?;
        let mut stored: Stored = self.read(FILE)?;
        stored.connections.remove(name).ok_or_else(|| RegistryError::Unknown(name.to_owned()))?;
        stored.revoked.insert(name.to_owned());
        self.drop_token(name)?;
        self.write(FILE, &stored)
    }

    pub fn set_disabled(&self, name: &str, is_disabled: bool) -> Result<()> {
        let _lock = self.lock()?;
        let mut stored: Stored = self.read(FILE)?;
        let connection = stored.connections.get_mut(name).and_then(Value::as_object_mut);
        let connection = connection.ok_or_else(|| RegistryError::Unknown(name.to_owned()))?;
        connection.remove("disabled");
        connection.extend(is_disabled.then(|| ("disabled".to_owned(), true.into())));
        self.write(FILE, &stored)
    }

    /// Written at most once a minute.
    pub fn note_use(&self, listed: &Listed) {
        if listed.last_used.is_none_or(|last| (Timestamp::now().utc() - last.utc()).num_seconds() >= 60) {
            #[expect(clippy::let_underscore_must_use, reason = "a full disk must not refuse a call that only reads")]
            let _ = self.lock().and_then(|_lock| self.set_used(&listed.name, Some(Timestamp::now())));
        }
    }

    fn set_used(&self, name: &str, time: Option<Timestamp>) -> Result<()> {
        let mut used: BTreeMap<String, Timestamp> = self.read(USE_FILE).unwrap_or_default();
        used.remove(name);
        used.extend(time.map(|time| (name.to_owned(), time)));
        self.write(USE_FILE, &used)
    }

    fn lock(&self) -> Result<File> {
        let path = self.0.join("connections.lock");
        let lock = || {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
            File::create(&path).and_then(|file| file.lock().map(|()| file))
        };
        lock().map_err(|cause| file_error(&path, cause))
    }

    fn read<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        read_json(&self.0.join(name)).map(Option::unwrap_or_default)
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let write = || write_private(&self.0, name, &serde_json::to_vec_pretty(value)?, Keep::Durably);
        write().map_err(|cause| file_error(&self.0.join(name), cause))
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match open_regular(path).and_then(|file| read_at_most(&file, MAX_FILE_BYTES)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(file_error(path, error)),
        Ok(bytes) => serde_json::from_slice(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes))
            .map_err(|cause| file_error(path, cause)),
    }
}

fn file_error(path: &Path, cause: impl ToString) -> RegistryError {
    RegistryError::File { path: path.to_owned(), cause: cause.to_string() }
}

/// Also makes its folders real paths.
fn check(name: &str, connection: &mut Connection) -> Result<()> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if !is_plain || name.len() > MAX_NAME_BYTES || !name.starts_with(char::is_alphanumeric) {
        let rule = format!(
            "up to {MAX_NAME_BYTES} letters, digits, dots, hyphens and underscores, and start with a letter or digit"
        );
        return Err(RegistryError::Invalid(format!("{name:?} cannot be a connection's name. Use {rule}.")));
    }
    let tools: Vec<_> = Tool::all().map(Tool::name).collect();
    if let Some(unknown) = connection.grant.tools.iter().flatten().find(|name| !tools.contains(&name.as_str())) {
        return Err(RegistryError::Invalid(format!(
            "There is no tool {unknown:?}. The tools are: {}.",
            tools.join(", ")
        )));
    }
    for folder in connection.grant.folders.iter_mut().flatten() {
        let real = folder.canonicalize().ok().filter(|real| real.is_dir());
        *folder =
            real.ok_or_else(|| RegistryError::Invalid(format!("{folder:?} is not a folder. Name one that exists.")))?;
        if folder.to_str().is_none() {
            return Err(RegistryError::Invalid(format!("{folder:?} has a name that is not UTF-8. Rename it.")));
        }
    }
    connection.program.as_ref().map_or(Ok(()), Program::check)?;
    connection.remote.as_ref().map_or(Ok(()), Remote::check)
}
