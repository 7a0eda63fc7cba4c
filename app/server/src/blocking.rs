/// Runs what may touch the disk off the runtime's thread. Also catches a panic, which rmcp would leave unanswered.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err(mindle_library::Error::Panicked.to_string()))
}
