//! The values that `${NAME}` stands for: the environment's, or else those stored here, for this user alone to read.

use std::collections::BTreeMap;

use super::{Registry, RegistryError, Result, tokens};

const FILE: &str = "secrets.json";
const SECRET_WORDS: [&str; 6] = ["authorization", "cookie", "key", "password", "secret", "token"];

impl Registry {
    pub fn check_secret_name(name: &str) -> Result<()> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if name.is_empty() || !is_plain || name.starts_with(tokens::PREFIX) {
            let rule = "Give the name of a variable or a secret, such as MINDLE_TOKEN, and not the token.";
            return Err(RegistryError::Invalid(rule.into()));
        }
        Ok(())
    }

    /// `None` removes it.
    pub fn set_secret(&self, name: &str, value: Option<&str>) -> Result<()> {
        Self::check_secret_name(name)?;
        let _lock = self.lock()?;
        let mut secrets = self.secrets()?;
        match value {
            Some(value) => {
                secrets.insert(name.to_owned(), value.to_owned());
            }
            None if secrets.remove(name).is_some() => {}
            None => return Err(RegistryError::Invalid(format!("No secret {name} is stored."))),
        }
        self.write(FILE, &secrets)
    }

    pub fn has_secret(&self, name: &str) -> bool {
        self.secrets().is_ok_and(|secrets| secrets.contains_key(name))
    }

    pub(super) fn expand(&self, text: &str) -> Result<String> {
        let value_of = |name: &str| {
            if let Some(value) = std::env::var(name).ok().filter(|value| !value.is_empty()) {
                return Ok(Some(value));
            }
            let advice =
                format!("Set it in the environment that starts this connection, or run `mindle mcp secret {name}`.");
            let unset = RegistryError::Invalid(format!("The variable {name} is not set. {advice}"));
            self.secrets()?.remove(name).map(Some).ok_or(unset)
        };
        shellexpand::env_with_context(text, value_of).map(String::from).map_err(|error| error.cause)
    }

    fn secrets(&self) -> Result<BTreeMap<String, String>> {
        // The parser's own message may quote a value.
        self.read(FILE)
            .map_err(|_| super::file_error(&self.0.join(FILE), "it cannot be read as names with their values"))
    }
}

/// The names that a text refers to.
pub fn references(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    shellexpand::env_with_context_no_errors(text, |name| {
        names.push(name.to_owned());
        Some("")
    });
    names
}

/// Refuses a header or a variable that looks like a secret written out.
pub fn check_is_reference(name: &str, value: &str) -> Result<()> {
    let is_secret = SECRET_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word));
    if (is_secret && !value.contains("${")) || value.contains(tokens::PREFIX) {
        return Err(RegistryError::Invalid(format!(
            "{name} would put a secret in the registry. Write it as '${{NAME}}', and store it with `mindle mcp secret NAME`."
        )));
    }
    Ok(())
}
