//! Writing to a terminal. Notes come from agents and teammates, so their control characters are
//! shown as escapes and never obeyed.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::Value;

/// A result, on stdout.
pub fn print(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", escaped(text))?)
}

pub fn print_json(value: &Value) -> Result<()> {
    print(&value.to_string())
}

/// A message, on stderr.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "mindle: {}", escaped(text));
}

/// As after `mindle watch | head -1`, which is no failure.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// The escapes are JSON's, so JSON means the same afterwards.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if reorders_text || (character.is_control() && !matches!(character, '\n' | '\t')) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
