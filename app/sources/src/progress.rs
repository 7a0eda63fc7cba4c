use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// How far a transfer is, for another thread to show and to stop.
#[derive(Default)]
pub struct Progress {
    received: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn reach(&self, bytes: u64) {
        self.received.store(bytes, Ordering::Relaxed);
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.received.load(Ordering::Relaxed) {
            0 => write!(f, "Connecting…"),
            bytes @ ..1_000_000 => write!(f, "{} KB received…", bytes.div_ceil(1000)),
            bytes => write!(f, "{:.1} MB received…", bytes as f64 / 1e6),
        }
    }
}
