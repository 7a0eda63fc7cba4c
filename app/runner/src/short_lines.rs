//! An agent's output, with a limit on a line, since each is held whole in memory.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::process::ChildStdout;

pub const MAX_LINE_BYTES: usize = 32 << 20;

pub struct ShortLines {
    output: ChildStdout,
    /// Of the line that has not ended yet.
    length: usize,
    pub is_past_limit: Arc<AtomicBool>,
}

impl ShortLines {
    pub fn new(output: ChildStdout) -> Self {
        Self { output, length: 0, is_past_limit: Arc::default() }
    }
}

impl AsyncRead for ShortLines {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.length > MAX_LINE_BYTES {
            self.is_past_limit.store(true, Ordering::Relaxed);
            return Poll::Ready(Err(io::ErrorKind::InvalidData.into()));
        }
        let known = buffer.filled().len();
        ready!(Pin::new(&mut self.output).poll_read(context, buffer))?;
        let new = &buffer.filled()[known..];
        self.length = new.iter().rev().position(|&byte| byte == b'\n').unwrap_or(self.length + new.len());
        Poll::Ready(Ok(()))
    }
}
