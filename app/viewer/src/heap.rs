//! Giving freed memory back to the system.
//!
//! glibc keeps what each thread has freed. After a search of a large branch, that is as much as all that is in use.

use std::sync::LazyLock;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

/// Other threads wait for their memory meanwhile, so it is done once the window has drawn nothing for this long.
const QUIET: Duration = Duration::from_secs(2);

static FRAMES: LazyLock<SyncSender<()>> = LazyLock::new(|| {
    let (sender, frames) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        while frames.recv().is_ok() {
            while frames.recv_timeout(QUIET).is_ok() {}
            trim();
        }
    });
    sender
});

/// To be called in each frame.
pub fn trim_once_quiet() {
    // It is full if the thread has yet to hear of the last frame.
    FRAMES.try_send(()).ok();
}

#[expect(unsafe_code, reason = "the standard library has no such call")]
fn trim() {
    // SAFETY: it takes the allocator's own locks, and touches no memory that is in use.
    unsafe { libc::malloc_trim(0) };
}
