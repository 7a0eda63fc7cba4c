//! One thing that `mindle connect` writes, with what is needed to take it out again.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Launcher;
use crate::config_file::Original;
use crate::hooks::client_of_hook;
use crate::install::write_through_claude;
use crate::settings::Settings;

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub path: PathBuf,
    pub change: Change,
    /// For the person.
    #[serde(skip)]
    pub purpose: &'static str,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Change {
    Value {
        keys: Vec<String>,
        value: Value,
    },
    /// Of a list.
    Item {
        keys: Vec<String>,
        item: Value,
    },
    /// Claude Code's entry, which it writes itself if it is installed.
    ClaudeEntry {
        keys: Vec<String>,
        value: Value,
    },
    File {
        text: String,
    },
}

/// An edit that has been made, and what was there before it.
#[derive(Serialize, Deserialize)]
pub struct Made {
    pub edit: Edit,
    /// The nearest of the file and the folders above it that was there.
    nearest: PathBuf,
    /// How many of its keys were.
    depth: usize,
    /// For an item, the list of those that it has taken the place of.
    previous: Option<Value>,
}

impl Edit {
    pub fn is_made(&self) -> Result<bool> {
        let settings = |keys: &[String]| {
            let settings = Settings::open(&self.path)?;
            settings.check_each_is_there_once(keys).map(|()| settings)
        };
        Ok(match &self.change {
            Change::Value { keys, value } | Change::ClaudeEntry { keys, value } => {
                settings(keys)?.get(keys).as_ref() == Some(value)
            }
            Change::Item { keys, item } => {
                let list = settings(keys)?.get(keys).unwrap_or_default();
                list.as_array().is_some_and(|items| items.contains(item)) && superseded_by(item, &list).is_empty()
            }
            Change::File { text } => Original::read(self.path.clone())?.text == *text,
        })
    }

    /// To be stored before the edit is made, so that one which is cut short can be taken out too.
    pub fn record(&self) -> Result<Made> {
        let nearest = self.path.ancestors().find(|path| path.exists()).unwrap_or(&self.path).to_owned();
        let mut made = Made { edit: self.clone(), nearest, depth: 0, previous: None };
        if let Some(keys) = self.change.keys() {
            let settings = Settings::open(&self.path)?;
            made.depth = (1..=keys.len()).take_while(|&depth| settings.get(&keys[..depth]).is_some()).count();
            made.previous = settings.get(keys).map(|previous| match &self.change {
                Change::Item { item, .. } => superseded_by(item, &previous).into(),
                _ => previous,
            });
        }
        Ok(made)
    }

    pub fn make(&self) -> Result<()> {
        if let Change::File { text } = &self.change {
            return Original::read(self.path.clone())?.replace(text);
        }
        let mut settings = Settings::open(&self.path)?;
        match &self.change {
            Change::ClaudeEntry { value, .. } if write_through_claude(Some(&Launcher::of_entry(value)))? => {
                return Ok(());
            }
            Change::Value { keys, value } | Change::ClaudeEntry { keys, value } => settings.set(keys, Some(value))?,
            Change::Item { keys, item } => {
                for other in superseded_by(item, &settings.get(keys).unwrap_or_default()).iter().chain([item]) {
                    settings.set_item(keys, other, false)?;
                }
                settings.set_item(keys, item, true)?;
            }
            Change::File { .. } => {}
        }
        settings.save()
    }
}

impl Change {
    pub fn keys(&self) -> Option<&[String]> {
        match self {
            Self::Value { keys, .. } | Self::Item { keys, .. } | Self::ClaudeEntry { keys, .. } => Some(keys),
            Self::File { .. } => None,
        }
    }
}

impl Made {
    /// What the person has removed or set otherwise since is left so.
    pub fn take_out(&self) -> Result<()> {
        let Edit { path, change, .. } = &self.edit;
        let Some(keys) = change.keys() else { return if self.is_left() { Ok(()) } else { self.remove_file() } };
        let mut settings = Settings::open(path)?;
        let Some(now) = settings.get(keys) else { return Ok(()) };
        let is_same_entry =
            |value: &Value| value.is_object() && Launcher::of_entry(value).words() == Launcher::of_entry(&now).words();
        match change {
            Change::Item { item, .. } => {
                for other in self.previous.iter().filter_map(Value::as_array).flatten() {
                    settings.set_item(keys, other, false)?;
                    settings.set_item(keys, other, true)?;
                }
                settings.set_item(keys, item, false)?;
            }
            Change::ClaudeEntry { value, .. } if is_same_entry(value) && write_through_claude(None)? => return Ok(()),
            Change::Value { value, .. } | Change::ClaudeEntry { value, .. }
                if *value == now || is_same_entry(value) =>
            {
                settings.set(keys, self.previous.as_ref())?;
            }
            _ => return Ok(()),
        }
        for depth in (self.depth + 1..=keys.len()).rev() {
            if settings
                .get(&keys[..depth])
                .is_some_and(|value| value == serde_json::json!({}) || value == serde_json::json!([]))
            {
                settings.set(&keys[..depth], None)?;
            }
        }
        let is_empty = settings.text().chars().all(|character| character.is_whitespace() || "{}".contains(character));
        if is_empty && self.nearest != *path { self.remove_file() } else { settings.save() }
    }

    /// Whether it is a file that is there, and holds something else than was written.
    pub fn is_left(&self) -> bool {
        matches!(self.edit.change, Change::File { .. })
            && self.edit.path.exists()
            && !self.edit.is_made().unwrap_or(false)
    }

    fn remove_file(&self) -> Result<()> {
        // A link is the person's, and only what it leads to was made.
        let path = &if self.edit.path.is_symlink() {
            self.edit.path.canonicalize().unwrap_or_default()
        } else {
            self.edit.path.clone()
        };
        match fs::remove_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            removed => removed.with_context(|| format!("Cannot remove {path:?}; check its permissions"))?,
        }
        let is_ours = |folder: &&Path| *folder != self.nearest && folder.starts_with(&self.nearest);
        for folder in path.ancestors().skip(1).take_while(is_ours) {
            // It has come to hold something else.
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// The same hook of another Mindle, as in settings that are shared between machines. The client would run both.
fn superseded_by(item: &Value, list: &Value) -> Vec<Value> {
    let is_superseded = |other: &&Value| {
        *other != item && client_of_hook(other).is_some_and(|client| client_of_hook(item) == Some(client))
    };
    list.as_array().into_iter().flatten().filter(is_superseded).cloned().collect()
}
