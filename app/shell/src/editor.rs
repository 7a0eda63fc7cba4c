//! Opening a file at a line in the person's editor. The path is an argument, and no shell ever reads it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

const NO_EDITOR: &str = "No editor was found. Name one in Settings, such as code or zed.";
const TERMINAL_EDITORS: [&str; 9] = ["vi", "vim", "nvim", "nano", "pico", "hx", "helix", "kak", "micro"];

/// `chosen` is the command in Settings, and `path` is absolute. It returns when the editor's command does.
pub fn open(chosen: &str, path: &Path, line: Option<usize>, has_terminal: bool) -> Result<(), String> {
    let visual = crate::variable("VISUAL").map(|own| own.to_string_lossy().into_owned());
    let named = [Some(chosen.to_owned()), visual].into_iter().flatten().find(|own| !own.trim().is_empty());
    let mut command = match named {
        Some(named) => named_editor(&named, path, line, has_terminal)?,
        None => systems_editor(path).ok_or(NO_EDITOR)?,
    };
    if !has_terminal {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    }
    let program = command.get_program().display().to_string();
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{program} has failed ({status}). Check the editor in Settings.")),
        Err(error) => Err(format!("{program} could not be started: {error}. Name another editor in Settings.")),
    }
}

fn named_editor(named: &str, path: &Path, line: Option<usize>, has_terminal: bool) -> Result<Command, String> {
    let words =
        shlex::split(named).ok_or("The editor's command has a quote that is not closed. Mend it in Settings.")?;
    let (program, options) = words.split_first().ok_or(NO_EDITOR)?;
    let name = program.rsplit('/').next().unwrap_or(program);
    if !has_terminal && TERMINAL_EDITORS.contains(&name) {
        return Err(format!("{name} needs a terminal. Name an editor that has a window in Settings."));
    }
    let mut command = crate::command(program);
    command.args(options).args(place_for(name, path, line));
    Ok(command)
}

fn place_for(editor: &str, path: &Path, line: Option<usize>) -> Vec<OsString> {
    let Some(line) = line else { return vec![path.into()] };
    let mut with_line = OsString::from(path);
    with_line.push(format!(":{line}"));
    match editor {
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => vec!["--goto".into(), with_line],
        "zed" | "zeditor" | "subl" | "hx" | "helix" => vec![with_line],
        "xed" | "mate" | "kate" | "idea" | "pycharm" | "goland" | "webstorm" | "rustrover" | "clion" => {
            vec!["--line".into(), line.to_string().into(), path.into()]
        }
        _ => vec![format!("+{line}").into(), path.into()],
    }
}

/// The one for plain text, since the program for a file's own kind might run it.
fn systems_editor(path: &Path) -> Option<Command> {
    if cfg!(target_os = "macos") {
        let mut open = Command::new("/usr/bin/open");
        open.arg("-t").arg(path);
        return Some(open);
    }
    let answer = crate::command("xdg-mime").args(["query", "default", "text/plain"]).output().ok()?.stdout;
    let application = String::from_utf8(answer).ok().filter(|own| !own.trim().is_empty())?;
    let mut launch = crate::command(crate::find_program("gtk-launch")?);
    launch.arg(application.trim()).arg(path);
    Some(launch)
}
