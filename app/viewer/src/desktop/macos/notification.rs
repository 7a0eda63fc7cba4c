//! A notification through the Notification Centre, which takes one only from an app's bundle.

use std::sync::mpsc;
use std::time::Duration;

use block2::RcBlock;
use mac_usernotifications::{Error, Notification, block_on, check_bundle};
use objc2_user_notifications::{UNAuthorizationOptions as Options, UNUserNotificationCenter};

/// Clear All tells of nothing, so the wait for a click must end by itself.
const LIFETIME: Duration = Duration::from_secs(12 * 3600);

/// Returns once it has been clicked or closed. Without the person's permission, nothing is shown.
pub fn is_clicked(title: &str, text: &str) -> bool {
    let show = async {
        check_bundle()?;
        ask_for_permission();
        let shown = Notification::new().title(title).message(text).timeout(LIFETIME).send().await?;
        Ok::<_, Error>(shown.response().await?.is_default_action())
    };
    block_on(show).inspect_err(|_| tracing::info!("the system has not taken a notification")).unwrap_or(false)
}

/// Returns once it is given or refused. An app that asks without naming the badge loses its count in the Dock.
fn ask_for_permission() {
    let (sender, answered) = mpsc::channel();
    let on_answer = RcBlock::new(move |_, _| sender.send(()).unwrap_or_default());
    let options = Options::Alert | Options::Sound | Options::Badge;
    UNUserNotificationCenter::currentNotificationCenter()
        .requestAuthorizationWithOptions_completionHandler(options, &on_answer);
    answered.recv_timeout(LIFETIME).ok();
}
