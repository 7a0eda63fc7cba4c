//! The window. It draws the session's snapshots and sends it requests, and no frame waits for the disk.

mod actions;
mod app;
mod cards;
mod desktop;
mod headless;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod help;
mod input;
mod intent;
mod notifier;
mod panes;
mod position_map;
mod presence;
mod runs;
mod shared;
mod shown;
mod style;
mod surroundings;
mod system_fonts;
#[cfg(test)]
mod tests;
mod viewer;
mod welcome;
mod widgets;
mod window;
mod worker;

use std::sync::Arc;

pub use mindle_runner::Runner;
use mindle_session::Session;

pub use crate::app::{Ending, run};
pub use crate::desktop::named_by_the_system;
pub use crate::headless::Headless;
pub use crate::style::body_face;

pub struct Launch {
    pub session: Arc<Session>,
    pub runner: Arc<Runner>,
    pub home: mindle_connections::Home,
    /// The display name for this run, which overrides the one in the settings.
    pub user: Option<String>,

    /// What went wrong while starting, to be shown in the window.
    pub problems: Vec<String>,
}
