//! The address of a Mindle that is reached over HTTP. Secrets in it are `${NAME}` references to the environment.

use std::collections::BTreeMap;

use hyper::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};

use super::{RegistryError, Result, tokens};

const SECRET_HEADERS: [&str; 6] = ["authorization", "cookie", "key", "password", "secret", "token"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remote {
    pub url: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// The bearer token, as a reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
}

impl Remote {
    /// The address and the headers, with the references filled in.
    pub fn resolve(&self) -> Result<(hyper::Uri, HeaderMap)> {
        let expand = |text: &str| {
            let value_of = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty()).map(Some).ok_or(());
            let unset = |name| {
                invalid(format!(
                    "The variable {name} is not set. Set it in the environment that starts this connection."
                ))
            };
            shellexpand::env_with_context(text, value_of).map(String::from).map_err(|error| unset(error.var_name))
        };
        let bearer = self.secret.as_ref().map(|secret| (AUTHORIZATION.to_string(), format!("Bearer {secret}")));
        let mut headers = HeaderMap::new();
        for (name, value) in self.headers.clone().into_iter().chain(bearer) {
            let (name, value) = header(&name, expand(&value)?.trim())?;
            headers.insert(name, value);
        }
        Ok((
            expand(&self.url)?
                .parse()
                .map_err(|_| invalid(format!("{:?} is not a URL. Add the connection again.", self.url)))?,
            headers,
        ))
    }

    pub(super) fn check(&self) -> Result<()> {
        let url = url::Url::parse(&self.url)
            .ok()
            .filter(|url| url.scheme() == "http" && url.username().is_empty() && url.password().is_none());
        let advice =
            "Give one such as http://127.0.0.1:7000/mcp, with no password in it. Across a network, use an SSH tunnel.";
        url.filter(|_| !self.url.contains(tokens::PREFIX))
            .ok_or_else(|| invalid(format!("That is not a plain http URL. {advice}")))?;
        let name = self.secret.as_ref().map(|it| it.trim_start_matches("${").trim_end_matches('}'));
        if name.is_some_and(|it| {
            it.is_empty()
                || it.starts_with(tokens::PREFIX)
                || !it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        }) {
            return Err(invalid(
                "--secret takes the name of an environment variable, such as MINDLE_TOKEN, not the token.".into(),
            ));
        }
        for (name, value) in &self.headers {
            header(name, value)?;
            let is_secret = SECRET_HEADERS.iter().any(|word| name.to_ascii_lowercase().contains(word));
            if (is_secret && !value.contains("${")) || value.contains(tokens::PREFIX) {
                return Err(invalid(format!(
                    "{name} would put a secret in the registry. Write it as '${{NAME}}', or use --secret NAME."
                )));
            }
        }
        Ok(())
    }
}

fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue)> {
    let header = name.parse().ok().zip(value.parse().ok());
    header.ok_or_else(|| {
        invalid(format!(
            "The header {name:?} has characters that HTTP does not allow, such as a line break. Remove them."
        ))
    })
}

fn invalid(message: String) -> RegistryError {
    RegistryError::Invalid(message)
}
