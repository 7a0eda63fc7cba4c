//! Other programs' settings, edited so that everything else in them stays as it is.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

/// A file as it was read, which may not exist yet.
pub struct Original {
    pub path: PathBuf,
    pub text: String,
    has_bom: bool,
    bytes: Option<Vec<u8>>,
}

impl Original {
    pub fn read(path: PathBuf) -> Result<Self> {
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("Cannot read {path:?}; check its permissions"))?),
        };
        let text = String::from_utf8(bytes.clone().unwrap_or_default()).map_err(|error| unreadable(&path, error))?;
        let rest = text.trim_start_matches('\u{FEFF}');
        Ok(Self { has_bom: rest.len() < text.len(), text: rest.to_owned(), path, bytes })
    }

    pub fn replace(&self, text: &str) -> Result<()> {
        let path = &self.path;
        let marked = format!("{}{text}", if self.has_bom { "\u{FEFF}" } else { "" });
        let written = match &self.bytes {
            _ if text == self.text => Ok(true),
            Some(bytes) => mindle_files::rewrite(path, bytes, marked.as_bytes()),
            None => std::fs::create_dir_all(path.parent().unwrap_or(path))
                .and_then(|()| std::fs::write(path, text))
                .map(|()| true),
        };
        if !written.with_context(|| format!("Cannot write {path:?}; check its permissions"))? {
            bail!("Another program changed {path:?} meanwhile, so it was left as it is. Run this again.");
        }
        Ok(())
    }
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{path:?} cannot be understood, and was left as it is: {cause}. Correct it, then run this again.")
}

/// JSON that may hold comments.
pub struct JsonFile {
    original: Original,
    pub(crate) root: CstRootNode,
}

impl JsonFile {
    pub fn open(path: PathBuf) -> Result<Self> {
        let original = Original::read(path)?;
        let options = jsonc_parser::ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..Default::default()
        };
        let root = CstRootNode::parse(&original.text, &options).map_err(|error| unreadable(&original.path, error))?;
        Ok(Self { original, root })
    }

    pub fn path(&self) -> &Path {
        &self.original.path
    }

    /// Replaces the item that `is_it` picks, or adds one.
    pub fn put_in_list(&self, section: &str, name: &str, item: &Value, is_it: impl Fn(&Value) -> bool) -> Result<()> {
        self.check_each_is_there_once(&[section, name])?;
        let list = self.section(section)?.array_value_or_create(name);
        let list = list.ok_or_else(|| unreadable(self.path(), format!("{name:?} is not a list")))?;
        match list.elements().into_iter().find(|node| node.to_serde_value().is_some_and(|value| is_it(&value))) {
            Some(node) if node.to_serde_value().as_ref() == Some(item) => {}
            Some(node) => {
                if let Some(object) = node.as_object() {
                    object.replace_with(input(item));
                }
            }
            None => {
                list.append(input(item));
            }
        }
        Ok(())
    }

    /// Of two with one name a client reads the last, and the person may think that it reads both.
    pub fn check_each_is_there_once(&self, keys: &[impl AsRef<str>]) -> Result<()> {
        let mut object = self.root.object_value();
        for key in keys.iter().map(AsRef::as_ref) {
            let is_it = |property: &CstObjectProp| {
                property.name().is_some_and(|name| name.decoded_value().is_ok_and(|name| name == key))
            };
            let found: Vec<_> = object.iter().flat_map(CstObject::properties).filter(is_it).collect();
            if found.len() > 1 {
                return Err(unreadable(self.path(), format!("it has {key:?} twice, and only the last is read")));
            }
            object = found.first().and_then(CstObjectProp::object_value);
        }
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        self.original.replace(&self.root.to_string())
    }

    fn section(&self, name: &str) -> Result<CstObject> {
        let top =
            self.root.object_value_or_create().ok_or_else(|| unreadable(self.path(), "it is not a JSON object"))?;
        top.object_value_or_create(name).ok_or_else(|| unreadable(self.path(), format!("{name:?} is not an object")))
    }
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}

pub fn home_folder() -> Result<PathBuf> {
    std::env::home_dir().context("Cannot tell where your home folder is. Set HOME")
}
