//! A client's settings, in JSON or TOML, as values under a path of keys. All else in the file stays as it is.

use std::path::Path;

use anyhow::Result;
use jsonc_parser::cst::CstObject;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::config_file::{JsonFile, Original, input, unreadable};

pub enum Settings {
    Json(JsonFile),
    Toml(Original, DocumentMut),
}

impl Settings {
    pub fn open(path: &Path) -> Result<Self> {
        if path.extension().is_none_or(|extension| extension != "toml") {
            return Ok(Self::Json(JsonFile::open(path.to_owned())?));
        }
        let original = Original::read(path.to_owned())?;
        let document = original.text.parse().map_err(|error| unreadable(path, error))?;
        Ok(Self::Toml(original, document))
    }

    /// With no keys, all of it.
    pub fn get(&self, keys: &[impl AsRef<str>]) -> Option<Value> {
        let mut value = match self {
            Self::Json(file) => file.root.to_serde_value()?,
            Self::Toml(_, document) => from_toml(document.as_item()),
        };
        for key in keys {
            value = value.get_mut(key.as_ref())?.take();
        }
        Some(value)
    }

    /// TOML has no such fault, since it does not parse with one.
    pub fn check_each_is_there_once(&self, keys: &[String]) -> Result<()> {
        match self {
            Self::Json(file) => file.check_each_is_there_once(keys),
            Self::Toml(..) => Ok(()),
        }
    }

    /// `None` removes it.
    pub fn set(&mut self, keys: &[String], value: Option<&Value>) -> Result<()> {
        self.check_each_is_there_once(keys)?;
        let Some((name, above)) = keys.split_last() else { return Ok(()) };
        match self {
            Self::Json(file) => {
                let object = object_at(file, above)?;
                match (object.get(name), value) {
                    (Some(property), Some(value)) => property.set_value(input(value)),
                    (Some(property), None) => property.remove(),
                    (None, Some(value)) => {
                        object.append(name, input(value));
                    }
                    (None, None) => {}
                }
            }
            Self::Toml(original, document) => {
                let table = table_at(document, above).ok_or_else(|| not_a(&original.path, above, "table"))?;
                match (table.get_mut(name), value) {
                    (_, None) => {
                        table.remove(name);
                    }
                    (Some(Item::Value(old)), Some(value)) => {
                        let decor = old.decor().clone();
                        *old = to_toml(value);
                        *old.decor_mut() = decor;
                    }
                    (old, Some(value @ Value::Object(_))) if above.len() < 2 => {
                        let decor = old.and_then(|old| Some(old.as_table()?.decor().clone()));
                        let mut entry = Item::from(to_toml(value)).into_table().unwrap_or_default();
                        *entry.decor_mut() = decor.unwrap_or_default();
                        table.insert(name, entry.into());
                    }
                    (_, Some(value)) => {
                        table.insert(name, to_toml(value).into());
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds an item to a list of a JSON file, or takes out each one like it.
    pub fn set_item(&mut self, keys: &[String], item: &Value, is_there: bool) -> Result<()> {
        let (Self::Json(file), Some((name, above))) = (self, keys.split_last()) else {
            unreachable!("only JSON has such lists")
        };
        let list =
            object_at(file, above)?.array_value_or_create(name).ok_or_else(|| not_a(file.path(), keys, "list"))?;
        if is_there {
            list.append(input(item));
            return Ok(());
        }
        for node in list.elements().into_iter().filter(|node| node.to_serde_value().as_ref() == Some(item)) {
            node.remove();
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        match self {
            Self::Json(file) => file.root.to_string(),
            // toml_edit writes plain line ends.
            Self::Toml(original, document) if original.text.contains("\r\n") => {
                document.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
            }
            Self::Toml(_, document) => document.to_string(),
        }
    }

    pub fn save(&self) -> Result<()> {
        match self {
            Self::Json(file) => file.save(),
            Self::Toml(original, _) => original.replace(&self.text()),
        }
    }
}

fn not_a(path: &Path, keys: &[String], kind: &str) -> anyhow::Error {
    unreadable(path, format!("{:?} is not a {kind}", keys.join(".")))
}

fn object_at(file: &JsonFile, keys: &[String]) -> Result<CstObject> {
    let mut object =
        file.root.object_value_or_create().ok_or_else(|| unreadable(file.path(), "it is not a JSON object"))?;
    for key in keys {
        object = object.object_value_or_create(key).ok_or_else(|| not_a(file.path(), keys, "JSON object"))?;
    }
    Ok(object)
}

fn table_at<'a>(document: &'a mut DocumentMut, keys: &[String]) -> Option<&'a mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in keys {
        let mut implied = Table::new();
        implied.set_implicit(true);
        table = table.entry(key).or_insert(implied.into()).as_table_like_mut()?;
    }
    Some(table)
}

/// What no entry of Mindle's holds, such as a date, is its own text.
fn from_toml(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return Value::Object(table.iter().map(|(name, item)| (name.to_owned(), from_toml(item))).collect());
    } else if let Some(array) = item.as_array() {
        return array.iter().map(|value| from_toml(&value.clone().into())).collect();
    }
    let number = item.as_integer().map(Value::from).or(item.as_float().map(Value::from));
    let plain = item.as_str().map(Value::from).or(item.as_bool().map(Value::from)).or(number);
    plain.unwrap_or_else(|| item.to_string().into())
}

pub fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or(number.as_f64().unwrap_or_default().into(), Into::into),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| (name, to_toml(value))).collect(),
        Value::String(_) | Value::Null => value.as_str().unwrap_or_default().into(),
    }
}
