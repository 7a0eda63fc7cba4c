//! The log. It holds what Mindle did and what failed, and never the text of a document or a note, nor a secret.

use std::fmt::Debug;
use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::Mutex;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::{Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::{DataFolder, Error};

pub const FILE: &str = "mindle.log";
/// One older file of this size is kept as well.
pub(crate) const MAX_BYTES: usize = 512 << 10;

pub fn path(data: &DataFolder) -> PathBuf {
    data.path().join(FILE)
}

/// From now on, this process logs, and its panics too.
pub fn start(data: &DataFolder) -> Result<(), Error> {
    if tracing::subscriber::set_global_default(subscriber(data)?).is_err() {
        return Ok(());
    }
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A panic's message can quote the text that it was working on.
        let place = panic.location().map(ToString::to_string);
        tracing::error!(place, thread = std::thread::current().name(), "panic");
        print(panic);
    }));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), system = std::env::consts::OS, "started");
    Ok(())
}

/// For a passing command, which logs only what goes wrong. A log that cannot be opened stops no work.
pub fn during<T>(data: &DataFolder, work: impl FnOnce() -> T) -> T {
    let _guard = subscriber(data).map(tracing::subscriber::set_default);
    work()
}

pub(crate) fn subscriber(data: &DataFolder) -> Result<impl Subscriber + Send + Sync + use<>, Error> {
    let mut private = OpenOptions::new();
    private.read(true).append(true).create(true).mode(0o600);
    data.create()?;
    private.open(path(data)).map_err(|cause| data.error(cause))?;
    let limit = ContentLimit::BytesSurpassed(MAX_BYTES);
    let file = FileRotate::new(path(data), AppendCount::new(1), limit, Compression::None, Some(private));
    // Libraries log the messages that pass through them.
    let ours = Targets::new().with_target("mindle", Level::INFO);
    let lines = tracing_subscriber::fmt::layer().log_internal_errors(false).with_writer(Mutex::new(file));
    Ok(tracing_subscriber::registry().with(ours).with(lines))
}

/// The names of an enum's variant and of those directly inside it, without what they hold.
///
/// An error's message may quote a note, so this is what is logged of it.
pub fn variant_of(value: &impl Debug) -> String {
    let whole = format!("{value:?}");
    let names = whole.split(|character: char| !character.is_ascii_alphanumeric() && character != '(').next();
    names.unwrap_or_default().trim_end_matches('(').replace('(', "::")
}
