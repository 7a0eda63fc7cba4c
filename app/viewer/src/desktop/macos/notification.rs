//! A notification through the Notification Centre, which takes one only from an app's bundle.

use std::time::Duration;

use mac_usernotifications::{Error, Notification, block_on, check_bundle, request_auth};

/// Clear All tells of nothing, so the wait for a click must end by itself.
const LIFETIME: Duration = Duration::from_secs(12 * 3600);

/// Returns once it has been clicked or closed. Without the person's permission, nothing is shown.
pub fn is_clicked(title: &str, text: &str) -> bool {
    let show = async {
        check_bundle()?;
        request_auth().await?;
        let shown = Notification::new().title(title).message(text).timeout(LIFETIME).send().await?;
        Ok::<_, Error>(shown.response().await?.is_default_action())
    };
    block_on(show).inspect_err(|_| tracing::info!("the system has not taken a notification")).unwrap_or(false)
}
