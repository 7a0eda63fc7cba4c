//! Bearer tokens. Only their hashes are stored, apart from the connections.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{Registry, RegistryError, Result};

const FILE: &str = "tokens.json";
pub(super) const PREFIX: &str = "mindle_";

impl Registry {
    /// The name of the connection that has this token.
    pub fn owner_of(&self, token: &str) -> Result<Option<String>> {
        let wanted = hash(token);
        let is_it = |known: &str| bool::from(known.as_bytes().ct_eq(wanted.as_bytes()));
        Ok(self.hashes()?.into_iter().fold(None, |owner, (name, known)| is_it(&known).then_some(name).or(owner)))
    }

    /// The old token stops working.
    pub fn rotate(&self, name: &str) -> Result<String> {
        let _lock = self.lock()?;
        if !self.find(name, None)?.has_token {
            return Err(RegistryError::Invalid(format!(
                "{name:?} has no token. Give it one with `mindle mcp add {name} --http --replace`."
            )));
        }
        self.issue_token(name)
    }

    pub(super) fn hashes(&self) -> Result<BTreeMap<String, String>> {
        self.read(FILE)
    }

    pub(super) fn issue_token(&self, name: &str) -> Result<String> {
        let mut random = [0; 32];
        getrandom::fill(&mut random)
            .map_err(|error| RegistryError::Invalid(format!("No token could be made: {error}. Try again.")))?;
        let token = format!("{PREFIX}{}", hex::encode(random));
        let mut hashes = self.hashes()?;
        hashes.insert(name.to_owned(), hash(&token));
        self.write(FILE, &hashes).map(|()| token)
    }

    pub(super) fn drop_token(&self, name: &str) -> Result<()> {
        let mut hashes = self.hashes()?;
        hashes.remove(name).map_or(Ok(()), |_| self.write(FILE, &hashes))
    }
}

/// A token has 256 random bits, so it needs no salt and no slow hash.
fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}
