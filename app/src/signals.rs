//! The signals that ask the app to end in good order.

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};

pub fn stop_signal() -> Result<impl Future<Output = ()> + use<>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = if is_hangup_ignored() { None } else { Some(signal(SignalKind::hangup())?) };
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

/// An ordinary exit takes the graphics driver apart, which crashes a window that is drawing on another thread.
#[expect(unsafe_code, reason = "the standard library has no exit that skips the handlers")]
pub fn exit_at_once() -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(0) }
}

/// As under `nohup`, which a handler would undo.
#[expect(unsafe_code, reason = "no safe call tells how a signal is handled")]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills that in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
