//! The page that a first launch shows.

use mindle_session::Request;

const TEXT: &str = include_str!("../../../assets/welcome.md");

pub fn welcome_request() -> Request {
    let text = TEXT.replace("mindle-mcp", &helper_path());
    let text = if cfg!(target_os = "macos") { text } else { text.replace('⌘', "Ctrl").replace('⇧', "Shift") };
    Request::OpenOwnPage { name: "Welcome.md", text }
}

/// As a shell takes it.
pub fn helper_path() -> String {
    let path = mindle_connections::own_program("mindle-mcp").unwrap_or_else(|_| "mindle-mcp".to_owned());
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}
