//! Connecting a client, and the record of that by which it is disconnected.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use mindle_mcp_shim::Home;
use mindle_storage::{DataFolder, Keep};

use crate::edit::{Change, Edit, Made};
use crate::{Client, home_folder, needs};

const RECORD: &str = "connected.json";

/// By the client's name, in the order that they were made.
type Record = BTreeMap<String, Vec<Made>>;

/// What there is to write for one client.
pub struct Setup {
    pub client: Client,
    data: DataFolder,
    edits: Vec<Edit>,
}

impl Setup {
    /// It writes nothing.
    pub fn plan(client: Client, home: &Home) -> Result<Self> {
        client.check_it_would_start()?;
        let data = DataFolder::new(home.data.clone());
        let earlier = load(&data)?.remove(client.name()).unwrap_or_default();
        let mut setup = Self { client, data, edits: Vec::new() };
        for edit in needs::of(client, home)? {
            if edit.is_made()? {
                continue;
            }
            let mut written = earlier.iter().filter(|made| made.edit.path == edit.path).peekable();
            let was_written = written.peek().is_some();
            if !matches!(edit.change, Change::File { .. }) || !edit.path.exists() || written.any(|made| !made.is_left())
            {
                setup.edits.push(edit);
            } else if !was_written {
                bail!("{:?} was not written by this Mindle. Move it away, then run this again.", edit.path);
            } else if !edit.path.ends_with(needs::SKILL_FILE) {
                bail!("{:?} has been edited since Mindle wrote it. Move it away, then run this again.", edit.path);
            }
        }
        Ok(setup)
    }

    pub fn is_done(&self) -> bool {
        self.edits.is_empty()
    }

    /// Each file, with what it gets.
    pub fn files(&self) -> Vec<(String, &'static str)> {
        let home = home_folder().unwrap_or_default();
        let mut files = Vec::new();
        for Edit { path, purpose, .. } in &self.edits {
            let name =
                path.strip_prefix(&home).map_or(path.display().to_string(), |rest| format!("~/{}", rest.display()));
            files.push((name, *purpose));
        }
        files.dedup();
        files
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> =
            self.edits.iter().map(|edit| format!("{}: {}", edit.path.display(), edit.purpose)).collect();
        lines.dedup();
        lines
    }

    pub fn apply(&self) -> Result<()> {
        let mut record = load(&self.data)?;
        for edit in &self.edits {
            let made = record.entry(self.client.name().to_owned()).or_default();
            // Such as the hook of a Mindle that has since been moved.
            while let Some(stale) = made.iter().position(|made| is_same_list(&made.edit, edit)) {
                made.remove(stale).take_out()?;
            }
            made.push(edit.record()?);
            self.data.write_json(RECORD, &record, Keep::Durably)?;
            edit.make()?;
        }
        Ok(())
    }

    pub fn connected(home: &Home) -> Result<Vec<Client>> {
        let record = load(&DataFolder::new(home.data.clone()))?;
        Ok(Client::ALL
            .into_iter()
            .filter(|(_, name, _)| record.contains_key(*name))
            .map(|(client, ..)| client)
            .collect())
    }

    /// Returns the files that stay since the person has edited them, or `None` if there was nothing to take out.
    pub fn take_out(client: Client, home: &Home) -> Result<Option<BTreeSet<PathBuf>>> {
        let data = DataFolder::new(home.data.clone());
        let mut record = load(&data)?;
        let Some(all) = record.remove(client.name()) else { return Ok(None) };
        for made in all.iter().rev() {
            made.take_out()?;
        }
        data.write_json(RECORD, &record, Keep::Durably)?;
        Ok(Some(all.into_iter().filter(Made::is_left).map(|made| made.edit.path).collect()))
    }
}

fn is_same_list(one: &Edit, other: &Edit) -> bool {
    matches!(one.change, Change::Item { .. }) && one.path == other.path && one.change.keys() == other.change.keys()
}

fn load(data: &DataFolder) -> Result<Record> {
    let damaged = |_| {
        anyhow!(
            "{:?} cannot be read. Remove it; what it lists must then be taken out by hand.",
            data.path().join(RECORD)
        )
    };
    Ok(data.read_json(RECORD).map_err(damaged)?.unwrap_or_default())
}
