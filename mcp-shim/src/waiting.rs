//! What a wait needs on both sides of the socket.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio_util::sync::CancellationToken;

use crate::Arguments;

/// Several clients give up on a call at 60 seconds.
pub const DEFAULT_MAX_WAIT_SECONDS: u32 = 55;
const DEFAULT_WAIT_SECONDS: f64 = 50.0;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

pub fn wait_time(arguments: &Arguments, max_seconds: u32) -> Result<Duration, String> {
    let seconds = arguments.number("timeout_seconds")?.unwrap_or(DEFAULT_WAIT_SECONDS);
    Ok(Duration::from_secs_f64(seconds.min(max_seconds.into()).max(1.0)))
}

/// Runs `wait`, reporting progress, until the client cancels the call or goes away.
pub async fn while_wanted<T>(
    context: &RequestContext<RoleServer>,
    closed: &CancellationToken,
    wait: impl Future<Output = Result<T, String>>,
) -> Result<T, String> {
    tokio::select! {
        biased;
        () = context.ct.cancelled() => Err("The wait was cancelled. No event was lost; wait again to continue.".into()),
        result = wait => result,
        () = closed.cancelled() => Err("The wait ended because its input was closed.".into()),
        never = report_progress(context) => match never {},
    }
}

async fn report_progress(context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    if let Some(token) = context.meta.get_progress_token() {
        for ticks in 1u32.. {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            let progress = ProgressNotificationParam::new(token.clone(), (PROGRESS_INTERVAL * ticks).as_secs_f64());
            if context.peer.notify_progress(progress.with_message("Waiting for a note")).await.is_err() {
                break;
            }
        }
    }
    std::future::pending().await
}
