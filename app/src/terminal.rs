//! Writing to a terminal. Notes come from agents and teammates, so their control characters are
//! shown as escapes and never obeyed.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use mindle_exchange::escaped;
use mindle_session::{Notice, Session};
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
    // With stderr closed, there is nobody left to tell.
    drop(writeln!(io::stderr(), "mindle: {}", escaped(text)));
}

pub fn ask(question: &str) -> Result<bool> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !io::stdin().is_terminal() {
        eprintln!();
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Takes the session's notices where there is no window to show them.
pub fn tell_failures(session: &Session) {
    for notice in session.take_notices() {
        if let Notice::Failed(problem) = notice {
            tell(&problem);
        }
    }
}

/// As after `mindle watch | head -1`, which is no failure.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
