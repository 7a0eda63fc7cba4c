//! Starting the app so that it outlives the command and its terminal.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use mindle_mcp_shim::{Client, Home};
use mindle_server::private::{Documents, Request};

use crate::launch::{App, has_display};

/// How long the app is given to start, or to come back after quitting.
const START_TIME: Duration = Duration::from_secs(15);
const GLANCE: Duration = Duration::from_millis(2);
const DID_NOT_START: &str = "Mindle did not start. Run `mindle --wait` to see why";

/// Returns once the window has the documents.
pub fn open(app: &App, documents: Documents) -> Result<()> {
    let client = match app.connect() {
        Ok(client) => client,
        Err(_) => {
            let is_missing = |path: &Path| app.host.session.library.real_path(path).err();
            let missing: Vec<_> = documents.paths.iter().filter_map(|path| is_missing(path)).collect();
            if !missing.is_empty() && missing.len() == documents.count() {
                bail!("{}", missing.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
            }
            start(app, documents.count() > 0)?
        }
    };
    let opened = app.send(&client, &Request::Open(documents));
    let deadline = Instant::now() + START_TIME;
    while app.send(&client, &Request::AwaitsWindow {}).context(DID_NOT_START)? == true {
        if Instant::now() > deadline {
            bail!(DID_NOT_START);
        }
        std::thread::sleep(GLANCE);
    }
    opened?;
    Ok(())
}

/// Without `has_documents`, a first launch shows the welcome page.
pub fn start(app: &App, has_documents: bool) -> Result<Client> {
    if !has_display() {
        bail!("There is no display to open a window on. To serve agents without one, run `mindle serve FILE`.");
    }
    let mut child = spawn(&app.home, app.host.max_wait_seconds)?;
    let has_failed = || child.try_wait().is_ok_and(|status| status.is_some_and(|status| !status.success()));
    let client = connect_soon(app, has_failed).context(DID_NOT_START)?;
    if !has_documents {
        app.send(&client, &Request::Welcome {}).context(DID_NOT_START)?;
    }
    Ok(client)
}

pub fn connect_soon(app: &App, mut is_hopeless: impl FnMut() -> bool) -> Result<Client> {
    let deadline = Instant::now() + START_TIME;
    loop {
        match app.connect() {
            Err(_) if Instant::now() < deadline && !is_hopeless() => std::thread::sleep(GLANCE),
            client => return client,
        }
    }
}

/// So that neither Ctrl+C nor a closed terminal reaches it. One that the system has started needs no such step.
pub fn leave_terminal() {
    rustix::process::setsid().ok();
}

fn spawn(home: &Home, max_wait_seconds: u32) -> Result<Child> {
    let program = std::env::current_exe()?.canonicalize()?;
    let bundle =
        program.ancestors().nth(3).filter(|folder| folder.extension().is_some_and(|extension| extension == "app"));
    // Only an app that the system starts has its own icon, permissions and notifications.
    let mut command = match bundle.filter(|_| cfg!(target_os = "macos")) {
        Some(bundle) => {
            let mut open = Command::new("/usr/bin/open");
            open.args(["-n", "-a"]).arg(bundle).arg("--args");
            open
        }
        None => Command::new(&program),
    };
    command.args(["--detached", "--max-wait", &max_wait_seconds.to_string()]);
    if !home.owns_socket_folder {
        command.arg("--socket").arg(home.socket()?);
    }
    Ok(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
}
