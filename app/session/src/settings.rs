//! What a person has chosen. It is kept with them, never in a sidecar.

use mindle_sidecar::AGENT;
use mindle_storage::{Damaged, DataFolder, Keep};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::error::Error;

const FILE: &str = "settings.json";
const MAX_NAME_CHARS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub name: Option<String>,
    pub theme: ThemeChoice,
    pub text_percent: u16,
    pub column: ColumnWidth,
    pub font: FontChoice,
    pub is_bionic: bool,
    pub hides_changes: bool,
    /// For code in a change set.
    pub is_side_by_side: bool,
    pub folds_white_space: bool,
    /// A change set has its files by name, and not in an order for reading.
    pub sorts_by_name: bool,
    /// The command that opens a file. If it is empty, that is `VISUAL`, or else the system's choice.
    pub editor: String,
    /// The list of notes has a line for each.
    pub has_compact_list: bool,
    pub notifies: bool,
    pub records_turns: bool,
    /// For exports, in place of A4.
    pub is_letter_paper: bool,
    /// Notes that one key puts on the selection.
    pub presets: Vec<String>,
    /// The window serves MCP over HTTP on this port.
    pub http_port: Option<u16>,
    /// As `#RRGGBB`. Without one, each file gives the person a colour that nobody in it has.
    pub color: Option<String>,
    /// What a later release has added.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThemeChoice {
    Sepia,
    Light,
    Dark,
    #[default]
    #[serde(other)]
    System,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnWidth {
    Medium,
    Wide,
    #[default]
    #[serde(other)]
    Narrow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FontChoice {
    Sans,
    OpenDyslexic,
    #[default]
    #[serde(other)]
    Serif,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: None,
            theme: ThemeChoice::default(),
            text_percent: 100,
            column: ColumnWidth::default(),
            font: FontChoice::default(),
            is_bionic: false,
            hides_changes: false,
            is_side_by_side: false,
            folds_white_space: false,
            sorts_by_name: false,
            editor: String::new(),
            has_compact_list: false,
            notifies: true,
            records_turns: true,
            is_letter_paper: false,
            presets: ["Cut this", "Why?", "Shorter", "Unclear"].map(str::to_owned).into(),
            http_port: None,
            color: None,
            unknown: serde_json::Map::new(),
        }
    }
}

impl Settings {
    pub const TEXT_PERCENTS: std::ops::RangeInclusive<u16> = 75..=160;
}

pub(crate) struct SettingsStore {
    data: DataFolder,
    current: watch::Sender<Settings>,
    /// What is wrong with the file, for as long as it is still in its place.
    damage: Mutex<Option<Damaged>>,
}

impl SettingsStore {
    pub fn load(data: DataFolder) -> Self {
        let read = data.read_json::<Settings>(FILE);
        let damage = Mutex::new(read.as_ref().err().cloned());
        let mut settings = read.ok().flatten().unwrap_or_default();
        let percents = Settings::TEXT_PERCENTS;
        settings.text_percent = settings.text_percent.clamp(*percents.start(), *percents.end());
        settings.name = settings.name.and_then(|name| check_name(&name).ok());
        Self { data, current: watch::Sender::new(settings), damage }
    }

    pub fn set_aside_damaged(&self) -> Option<String> {
        let damage = self.damage.lock().take()?;
        Some(damage.set_aside())
    }

    pub fn get(&self) -> Settings {
        self.current.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Settings> {
        self.current.subscribe()
    }

    pub fn set(&self, settings: Settings) {
        self.current.send_replace(settings);
    }

    /// The file may have been edited by hand since it was read.
    pub fn save(&self, tell: impl Fn(String)) -> Result<(), Error> {
        if let Err(damage) = self.data.read_json::<Settings>(FILE) {
            tell(damage.set_aside());
        }
        Ok(self.data.write_json(FILE, &self.get(), Keep::Durably)?)
    }
}

/// A display name as it will be stored, or what is wrong with it.
pub fn check_name(name: &str) -> Result<String, &'static str> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    match name.as_str() {
        "" => Err("Type a name."),
        AGENT => Err("That name is kept for agents. Choose another."),
        _ if name.chars().count() > MAX_NAME_CHARS => Err("That name is too long. Choose a shorter one."),
        _ => Ok(name),
    }
}

/// For a person who has given none: git's, or else their login.
pub fn guess_name() -> String {
    let names = [mindle_git::persons_name(), std::env::var("USER").ok()];
    names
        .into_iter()
        .flatten()
        .find_map(|name| check_name(&name).ok())
        .unwrap_or_else(|| mindle_sidecar::USER.to_owned())
}
