mod agent;
#[cfg(target_os = "linux")]
mod cover;
mod home;
mod monitor;
#[cfg(target_os = "linux")]
mod screen;
mod site;
mod stored;

use std::time::{Duration, Instant};

use serde_json::Value;

pub use self::agent::Agent;
#[cfg(target_os = "linux")]
pub use self::cover::Cover;
pub use self::home::{Home, Process, sidecar_of};
pub use self::monitor::Monitor;
#[cfg(target_os = "linux")]
pub use self::screen::Screen;
pub use self::site::Site;
pub use self::stored::{paths_under, unpacked, write_times};

/// Only a broken test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(40);

pub const PLAN: &str = "\
# Limits

The gateway allows **100 requests** a minute before it answers 429.

## Storage

Counters live in Redis and expire after two minutes.

Backups run every night.
";

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(15));
    }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "expected {parts:?} in {text:?}");
}

/// The string at `pointer` in each item.
pub fn column<'a>(items: &'a Value, pointer: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item.pointer(pointer).and_then(Value::as_str).unwrap_or("")).collect()
}
