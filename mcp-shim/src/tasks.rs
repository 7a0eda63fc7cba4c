//! A wait as an MCP task, which the client follows without its model.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{CallToolResponse, CallToolResult, CreateTaskResult};
use rmcp::task_manager::{TaskExit, TaskManager, TaskOptions};
use serde_json::Value;
use tokio::time::Instant;

use crate::link::{Link, WaitError};
use crate::{Arguments, Caller, tools};

const POLL_MILLISECONDS: u64 = 500;
/// The app is asked again after this long, as is one that is not running.
const TURN: Duration = Duration::from_secs(3600);
/// A call that will wait no longer is answered in the plain way.
const GLANCE_SECONDS: f64 = 2.0;
const MAX_SECONDS: f64 = 30.0 * 24.0 * 3600.0;

/// What is ready is returned at once, since the agent is awake to have asked. Otherwise it gets a task.
pub async fn wait(
    link: &Arc<Link>,
    tasks: &TaskManager,
    arguments: Arguments,
    caller: Caller,
) -> Result<CallToolResponse, String> {
    let seconds = arguments.number("timeout_seconds")?.unwrap_or(MAX_SECONDS).min(MAX_SECONDS);
    if seconds <= GLANCE_SECONDS {
        return Ok(link.wait(arguments, &caller).await?.into());
    }
    let deadline = Instant::now() + Duration::from_secs_f64(seconds);
    let mut arguments = lasting(arguments, Duration::ZERO);
    match link.wait(arguments.clone(), &caller).await {
        Ok(result) if !is_timeout(&result) => return Ok(result.into()),
        Ok(_) => {
            arguments.0.remove("since_event_id");
        }
        Err(WaitError::Unreachable(_)) => {}
        Err(refusal) => return Err(refusal.into()),
    }
    let caller = Caller { is_in_background: true, max_wait_seconds: TURN.as_secs() as u32, ..caller };
    let options = TaskOptions::new().with_ttl_ms(None).with_poll_interval_ms(POLL_MILLISECONDS);
    let link = link.clone();
    let task = tasks.spawn(options.with_status_message("Waiting for a note"), |task| {
        Box::pin(async move {
            tokio::select! {
                () = task.cancelled() => Err(TaskExit::Cancelled),
                result = until_work(&link, arguments, &caller, deadline) => Ok(result),
            }
        })
    });
    Ok(CreateTaskResult::new(task).into())
}

async fn until_work(link: &Link, mut arguments: Arguments, caller: &Caller, deadline: Instant) -> CallToolResult {
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let is_last = left <= TURN;
        match link.wait(lasting(arguments.clone(), left), caller).await {
            Ok(result) if is_last || !is_timeout(&result) => return result,
            Ok(_) => {
                arguments.0.remove("since_event_id");
            }
            Err(WaitError::Unreachable(_)) if !is_last => {}
            Err(error) => return tools::failure(error.into()),
        }
    }
}

fn lasting(mut arguments: Arguments, time: Duration) -> Arguments {
    arguments.0.insert("timeout_seconds".into(), time.as_secs_f64().into());
    arguments
}

fn is_timeout(result: &CallToolResult) -> bool {
    result.structured_content.as_ref().and_then(|result| result.get("unanswered")).is_some_and(Value::is_array)
}
