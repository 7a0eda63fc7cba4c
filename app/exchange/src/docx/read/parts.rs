//! The XML files within a Word file.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::{Event, walk};
use super::{MAX_UNPACKED_BYTES, ReadError};

pub struct Parts<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    bytes_left: u64,
}

/// What a part refers to.
#[derive(Default)]
pub struct Relations {
    /// The paths of other parts, by the last word of their types.
    pub parts: HashMap<String, String>,
    /// The targets of links, by their ids.
    pub links: HashMap<String, String>,
}

impl<'a> Parts<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| ReadError::Damaged)?;
        Ok(Self { archive, bytes_left: MAX_UNPACKED_BYTES })
    }

    /// Empty if there is no such part.
    pub fn read(&mut self, path: &str) -> Result<String, ReadError> {
        let file = match self.archive.by_name(path) {
            Ok(file) => file,
            Err(ZipError::FileNotFound) => return Ok(String::new()),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => return Err(ReadError::Encrypted),
            Err(_) => return Err(ReadError::Damaged),
        };
        if file.size() > self.bytes_left {
            return Err(ReadError::TooLarge);
        }
        // The size that it claims may be false.
        let mut bytes = Vec::new();
        file.take(self.bytes_left + 1).read_to_end(&mut bytes).map_err(|_| ReadError::Damaged)?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or(ReadError::TooLarge)?;
        Ok(mindle_document::decode(&bytes).ok_or(ReadError::Damaged)?.text.into_owned())
    }

    pub fn relations(&mut self, part: &str) -> Result<Relations, ReadError> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let mut relations = Relations::default();
        walk(&self.read(&format!("{folder}_rels/{name}.rels"))?, |event| {
            let Event::Open(element) = event else { return };
            let target = element.get("Target");
            match element.get("Type").rsplit('/').next().unwrap_or_default() {
                "hyperlink" => relations.links.insert(element.get("Id"), target),
                kind => {
                    let path = target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned);
                    relations.parts.insert(kind.to_owned(), path)
                }
            };
        })?;
        Ok(relations)
    }
}
