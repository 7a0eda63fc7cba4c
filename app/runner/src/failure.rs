//! Why a started agent has not answered, and what to do about it.

use std::time::Duration;

use agent_client_protocol::{Error, ErrorCode};

use crate::profiles::Profile;
use crate::short_lines::MAX_LINE_BYTES;

pub enum Failure {
    /// Its program, or a server that it is to have.
    CannotStart(String),
    Refused(Box<Error>),
    /// With how it ended, and the last that it wrote to stderr.
    Crashed(String, String),
    Silent(Duration),
    LongLine,
    /// With the end of what it said instead.
    NoAnswer(String),
    /// With what it asked to do.
    NotAllowed(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(Box::new(error))
    }
}

impl Failure {
    pub fn describe(&self, profile: &Profile) -> String {
        let name = &profile.name;
        let command = profile.command.join(" ");
        let quoted = |words: &str| if words.is_empty() { String::new() } else { format!(" It said: “{words}”") };
        match self {
            Self::CannotStart(cause) => format!("{name} cannot be started. {cause}"),
            Self::Refused(error) if error.code == ErrorCode::AUTH_REQUIRED => {
                format!("{name} is not logged in. Start it in a terminal and log in, then ask again.")
            }
            Self::Refused(error) => {
                let data = error.data.as_ref().map(|data| format!(" ({data})")).unwrap_or_default();
                let cause = format!("{}{data}", error.message.trim_end_matches('.'));
                format!(
                    "{name} has failed: {}. Try it in a terminal, then ask again.",
                    &cause[..cause.floor_char_boundary(400)]
                )
            }
            Self::Crashed(status, words) => {
                format!("{name} has crashed ({status}). Run `{command}` in a terminal to see why.{}", quoted(words))
            }
            Self::LongLine => format!(
                "{name} printed a line past the limit of {} MB, and has been stopped. Ask again, for less at once.",
                MAX_LINE_BYTES >> 20
            ),
            Self::Silent(time) => format!(
                "{name} was silent for {} s, and has been stopped. Ask again, or check that `{command}` speaks the Agent Client Protocol.",
                time.as_secs()
            ),
            Self::NotAllowed(title) => format!(
                "{name} has not answered. It asked for “{title}”, and with no window nobody could allow that. \
                Open Mindle's window, or allow it in the agent's own settings."
            ),
            Self::NoAnswer(words) => format!(
                "{name} has finished without answering the note. If it does not trust this folder yet, start it there once.{}",
                quoted(words)
            ),
        }
    }
}
