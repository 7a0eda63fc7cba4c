//! XML as a row of events, by local names, since the namespaces differ between Word's two dialects.

use std::collections::HashMap;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event as Raw};
use quick_xml::{Reader, XmlVersion};

use super::ReadError;

pub enum Event<'a> {
    Open(Element<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub struct Element<'a> {
    pub name: &'a str,
    start: &'a BytesStart<'a>,
}

impl Element<'_> {
    /// Empty if it has no such attribute.
    pub fn get(&self, name: &str) -> String {
        let found = self.start.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
        found
            .and_then(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0).ok())
            .unwrap_or_default()
            .into_owned()
    }
}

/// Something of each element with this name, by one of its attributes.
pub fn table_of<T>(
    xml: &str,
    name: &str,
    key: &str,
    value: impl Fn(&Element<'_>) -> T,
) -> Result<HashMap<String, T>, ReadError> {
    let mut table = HashMap::new();
    walk(xml, |event| {
        if let Event::Open(element) = event
            && element.name == name
        {
            table.insert(element.get(key), value(&element));
        }
    })?;
    Ok(table)
}

/// What is only a fallback for older programs repeats the text, and is passed over.
pub fn walk(xml: &str, mut visit: impl FnMut(Event<'_>)) -> Result<(), ReadError> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0usize;
    loop {
        match reader.read_event().map_err(|_| ReadError::Damaged)? {
            Raw::Start(start) if start.local_name().as_ref() == "Fallback" => {
                reader.read_to_end(start.name()).map_err(|_| ReadError::Damaged)?;
            }
            Raw::Start(start) => {
                depth += 1;
                visit(Event::Open(Element { name: start.local_name().as_ref(), start: &start }));
            }
            Raw::End(end) => {
                depth = depth.saturating_sub(1);
                visit(Event::Close(end.local_name().as_ref()));
            }
            Raw::Text(text) => visit(Event::Text(&text)),
            Raw::CData(text) => visit(Event::Text(&text.into_inner())),
            Raw::GeneralRef(reference) => match reference.resolve_char_ref() {
                Ok(Some(character)) => visit(Event::Text(character.encode_utf8(&mut [0; 4]))),
                _ => visit(Event::Text(resolve_predefined_entity(&reference).ok_or(ReadError::Damaged)?)),
            },
            Raw::Eof if depth > 0 => return Err(ReadError::Damaged),
            Raw::Eof => return Ok(()),
            _ => {}
        }
    }
}
