//! The address of a Mindle or another server that is reached over HTTP. Secrets in it are `${NAME}` references.

use std::collections::BTreeMap;

use hyper::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};

use super::{Registry, RegistryError, Result, secrets, tokens};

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
    pub fn is_https(&self) -> bool {
        url::Url::parse(&self.url).is_ok_and(|url| url.scheme() == "https")
    }

    /// The address and the headers, with the references filled in.
    pub fn resolve(&self, registry: &Registry) -> Result<(hyper::Uri, HeaderMap)> {
        let expand = |text: &str| registry.expand(text);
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
        let url = url::Url::parse(&self.url).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
        });
        let advice = "Give one such as http://127.0.0.1:7000/mcp, with no password in it. Across a network, use https or an SSH tunnel.";
        let url = url
            .filter(|_| !self.url.contains(tokens::PREFIX))
            .ok_or_else(|| invalid(format!("That is not an http or https URL. {advice}")))?;
        for (name, value) in url.query_pairs() {
            secrets::check_is_reference(&name, &value)?;
        }
        if let Some(secret) = &self.secret {
            Registry::check_secret_name(secret.trim_start_matches("${").trim_end_matches('}'))?;
        }
        for (name, value) in &self.headers {
            header(name, value)?;
            secrets::check_is_reference(name, value)?;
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
