//! A tool call's arguments, read as leniently as clients send them: `"30"` is a number, and
//! `null` or `""` is an optional value left out.

use serde_json::{Map, Value};

#[derive(Clone, Default)]
pub struct Arguments(pub Map<String, Value>);

impl Arguments {
    /// An argument that must be there, though it may be empty.
    pub fn text(&self, name: &str) -> Result<String, String> {
        match self.0.get(name) {
            None => Err(format!("The argument `{name}` is missing. Add it and call again.")),
            Some(Value::Null) => Ok(String::new()),
            Some(Value::String(text)) => Ok(text.clone()),
            Some(Value::Number(number)) => Ok(number.to_string()),
            Some(_) => Err(format!("The argument `{name}` must be a string.")),
        }
    }

    pub fn optional_text(&self, name: &str) -> Result<Option<String>, String> {
        self.given(name).map(|_| self.text(name)).transpose()
    }

    /// An array of strings, that array as JSON in a string, or a string with commas or line ends between them.
    pub fn list(&self, name: &str) -> Result<Vec<String>, String> {
        let invalid = |_| format!("The argument `{name}` must be an array of strings.");
        match self.given(name) {
            None => Ok(Vec::new()),
            Some(Value::String(text)) if text.trim_start().starts_with('[') => {
                serde_json::from_str(text).map_err(invalid)
            }
            Some(Value::String(text)) => {
                Ok(text.split([',', '\n']).filter(|item| !item.trim().is_empty()).map(Into::into).collect())
            }
            Some(other) => serde_json::from_value(other.clone()).map_err(invalid),
        }
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, String> {
        let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        let invalid = || format!("The argument `{name}` must be a number.");
        self.given(name).map(|value| number(value).filter(|number| number.is_finite()).ok_or_else(invalid)).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool, String> {
        let Some(value) = self.given(name) else { return Ok(false) };
        let flag = value.as_bool().or_else(|| value.as_str()?.trim().to_lowercase().parse().ok());
        flag.ok_or_else(|| format!("The argument `{name}` must be true or false."))
    }

    fn given(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_null() && **value != "")
    }
}
