//! What a person has chosen. It is kept with them, never in a sidecar.

use mindle_sidecar::AGENT;
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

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
    #[default]
    Sepia,
    Light,
    Dark,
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
        let (name, theme, column, font, color, unknown) = Default::default();
        Self {
            name,
            theme,
            text_percent: 100,
            column,
            font,
            is_bionic: false,
            hides_changes: false,
            http_port: None,
            color,
            unknown,
        }
    }
}

impl Settings {
    pub const TEXT_PERCENTS: std::ops::RangeInclusive<u16> = 75..=160;

    pub(crate) fn load(data: &DataFolder) -> Self {
        let mut settings: Self = data.read_cache(FILE).unwrap_or_default();
        settings.text_percent = settings.text_percent.clamp(*Self::TEXT_PERCENTS.start(), *Self::TEXT_PERCENTS.end());
        settings.name = settings.name.and_then(|name| check_name(&name).ok());
        settings
    }

    pub(crate) fn save(&self, data: &DataFolder) -> Result<(), Error> {
        Ok(data.write_json(FILE, self, Keep::Durably)?)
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
