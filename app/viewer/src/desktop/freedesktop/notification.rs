//! A notification through the desktop's daemon.

use notify_rust::{Hint, Notification};

/// Returns once it has been clicked or closed. With no daemon, nothing is shown.
pub fn is_clicked(title: &str, text: &str) -> bool {
    let mut notification = Notification::new();
    // A daemon reads markup in the body, and an agent's words must stay words.
    notification.appname("Mindle").icon("mindle").summary(title).body(&html_escape::encode_text(text));
    let mut is_clicked = false;
    match notification.hint(Hint::DesktopEntry("mindle".into())).action("default", "Open").show() {
        Ok(shown) => shown.wait_for_action(|action| is_clicked = action == "default"),
        Err(_) => tracing::info!("no daemon has taken a notification"),
    }
    is_clicked
}
