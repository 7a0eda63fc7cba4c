//! Starting the app, with a window or without, or handing files to the one that is running.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use mindle_library::guarded;
use mindle_mcp_shim::registry::Registry;
use mindle_mcp_shim::{Client, ConnectError, Home};
use mindle_notes::Actor;
use mindle_runner::Runner;
use mindle_server::private::{Documents, Request};
use mindle_server::{BindError, Host, Http, Socket};
use mindle_session::{Session, check_name};
use mindle_sidecar::USER;
use mindle_sources::Origin;
use mindle_storage::{DataFolder, log};
use mindle_viewer::Ending;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;

use crate::signals::{exit_at_once, stop_signal};
use crate::{detach, terminal};

/// How long an app that holds the lock is given to start listening, or to finish quitting.
const HANDOVER_TIME: Duration = Duration::from_secs(4);

pub struct App {
    pub home: Home,
    pub host: Host,
    pub runtime: Runtime,
    /// From `MINDLE_USER`.
    pub user: Option<String>,
}

impl App {
    pub fn new(home: Home, max_wait_seconds: u32) -> Result<Self> {
        let user = std::env::var("MINDLE_USER").ok().filter(|name| !name.trim().is_empty());
        let user =
            user.map(|name| check_name(&name)).transpose().map_err(|problem| anyhow!("MINDLE_USER: {problem}"))?;
        let host = Host {
            session: Session::new(home.data.clone()),
            registry: Registry::in_folder(&home.data),
            has_window: false,
            max_wait_seconds,
        };
        Ok(Self { home, host, runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?, user })
    }

    pub fn serve(self, files: &[PathBuf], http_port: Option<u16>) -> Result<()> {
        let _context = self.runtime.enter();
        let documents = self.gather(files)?;
        let socket = Socket::bind(&self.home)?;
        let session = &self.host.session;
        if let Err(error) = self.take_over() {
            terminal::tell(&error.to_string());
        }
        let http =
            http_port.map(|port| self.runtime.block_on(Http::bind(port))).transpose().map_err(anyhow::Error::msg)?;
        let failures = documents.open(session);
        if !failures.is_empty() {
            bail!("{}", failures.join("\n"));
        }
        session.flush();
        for notice in session.snapshot().tabs.iter().flat_map(|view| view.notices()) {
            terminal::tell(&notice);
        }
        let listener = session.clone();
        session.listen(move || terminal::tell_failures(&listener));
        session.library.watch();
        // Until here a signal ends the program at once, which it must while a host does not answer.
        let stop = stop_signal()?;
        if std::io::stderr().is_terminal() {
            terminal::tell(&format!("Serving agents at {}. Stop with Ctrl+C.", socket.path().display()));
        }
        if let Some(http) = http {
            terminal::tell(&format!("Serving agents at {}", http.url));
            self.runtime.spawn(http.serve(self.host.clone()));
        }
        let runner = Runner::new(session.clone(), self.home.clone(), false);
        self.runtime.block_on(serve_until(Some(socket), self.host.clone(), runner, stop));
        Ok(())
    }

    /// At a terminal it returns once the window has them, unless it `stays`.
    pub fn open(self, arguments: &[PathBuf], stays: bool) -> Result<()> {
        let documents = self.gather(arguments)?;
        if !stays && std::io::stdout().is_terminal() {
            return detach::open(&self, documents);
        }
        let welcomes = documents.count() == 0;
        self.open_window(documents, welcomes)
    }

    pub fn open_window(mut self, mut documents: Documents, welcomes: bool) -> Result<()> {
        let mut problems = Vec::new();
        self.host.has_window = true;
        let deadline = Instant::now() + HANDOVER_TIME;
        let socket = loop {
            let _context = self.runtime.enter();
            match Socket::bind(&self.home) {
                Ok(socket) => break Some(socket),
                Err(BindError::AlreadyRunning(socket)) => match self.runtime.block_on(Client::connect(&socket)) {
                    Err(ConnectError::NotRunning { .. }) if Instant::now() < deadline => {
                        std::thread::sleep(HANDOVER_TIME / 100)
                    }
                    client => {
                        if welcomes {
                            documents = self.gather(&mindle_viewer::named_by_the_system())?;
                        }
                        self.send(&client?, &Request::Open(documents))?;
                        return Ok(());
                    }
                },
                // Reading and taking notes do not need the socket.
                Err(error) => {
                    problems.push(format!("Agents cannot connect. {error}"));
                    break None;
                }
            }
        };
        if !has_display() {
            bail!("There is no display to open a window on. To serve agents without one, run `mindle serve FILE`.");
        }

        if let Err(error) = self.take_over() {
            problems.push(error.to_string());
        }
        mindle_shell::ask_in_background();
        let session = self.host.session.clone();
        let home = self.home.clone();
        let user = self.user.clone();
        let first_window = session.saved_layout().and_then(|layout| layout.windows.into_iter().next());
        let runner = Runner::new(session.clone(), home.clone(), true);
        let servers_runner = runner.clone();
        let (opened, on_opened) = mpsc::channel();
        let (window_closed, on_window_closed) = oneshot::channel::<()>();
        // The window starts with a glimpse of a long file, or else with the outcome, whichever is there first.
        let has_started = Arc::new(AtomicBool::new(false));
        let has_started_early = has_started.clone();
        let opened_early = opened.clone();
        session.glimpses.listen(move || {
            let is_first = !has_started_early.swap(true, Ordering::Relaxed);
            if is_first {
                drop(opened_early.send(Ok(Vec::new())));
            }
        });
        // The documents are read while the system makes the window, which takes longer than most of them.
        let server = std::thread::spawn(move || {
            let session = &self.host.session;
            let outcome =
                guarded(|| open_at_launch(session, documents, welcomes)).unwrap_or_else(|panic| Err(panic.into()));
            if has_started.swap(true, Ordering::Relaxed) {
                for problem in outcome.unwrap_or_else(|error| vec![error.to_string()]) {
                    session.tell(problem);
                }
            } else if opened.send(outcome).is_err() {
                return;
            }
            self.serve_window(socket, servers_runner, on_window_closed);
        });
        let server = Ending::new(move || {
            drop(window_closed);
            if server.join().is_err() {
                terminal::tell(&mindle_library::Error::Panicked.to_string());
            }
        });
        let mut refusal = None;
        let shown = mindle_viewer::run(&first_window.unwrap_or_default(), server.clone(), || {
            match on_opened.recv().ok()? {
                Ok(failures) => problems.extend(failures),
                Err(error) => {
                    refusal = Some(error);
                    return None;
                }
            }
            for problem in &problems {
                terminal::tell(problem);
            }
            Some(mindle_viewer::Launch { home, session, runner, user, problems })
        });
        server.run();
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        shown.map_err(|cause| {
            anyhow!("Cannot open a window: {cause}. To serve agents without one, run `mindle serve FILE`.")
        })
    }

    /// Makes this process the one that looks after the data folder.
    fn take_over(&self) -> Result<()> {
        let log = log::start(&DataFolder::new(self.home.data.clone()));
        self.host.session.take_over();
        Ok(log?)
    }

    fn serve_window(self, socket: Option<Socket>, runner: Arc<Runner>, on_window_closed: oneshot::Receiver<()>) {
        self.host.session.library.watch();
        self.runtime.spawn(Http::follow_settings(self.host.clone()));
        let stop = async {
            tokio::select! {
                Ok(()) = async { stop_signal()?.await; anyhow::Ok(()) } => true,
                _ = on_window_closed => false,
            }
        };
        let is_signalled = self.runtime.block_on(serve_until(socket, self.host, runner, stop));
        // A minimised window draws no frames, so it cannot be asked to close itself.
        if is_signalled {
            exit_at_once();
        }
    }
}

/// Returns what the window should say, or fails if nothing that was named can be opened.
fn open_at_launch(session: &Arc<Session>, mut documents: Documents, welcomes: bool) -> Result<Vec<String>> {
    let actor = || Actor::Shell(USER.to_owned());
    session.handle(actor(), mindle_session::Request::Restore)?;
    if welcomes {
        session.handle(actor(), mindle_session::Request::Welcome)?;
    }
    let count = documents.count();
    // The window does not wait for a host.
    for remote in documents.remotes.drain(..) {
        session.submit(actor(), mindle_session::Request::OpenOrigin(Origin::Remote(remote), Arc::default()));
    }
    let failures = documents.open(session);
    if !failures.is_empty() && failures.len() == count {
        bail!("{}", failures.join("\n"));
    }
    Ok(failures)
}

/// The socket is gone, and all that was asked for is on disk, when this returns.
async fn serve_until<T>(socket: Option<Socket>, host: Host, runner: Arc<Runner>, stop: impl Future<Output = T>) -> T {
    let session = host.session.clone();
    let stopped = match socket {
        None => stop.await,
        Some(socket) => tokio::select! {
            biased;
            stopped = stop => stopped,
            never = socket.serve(host) => never,
            never = runner.clone().follow_notes() => match never {},
        },
    };
    runner.finish();
    session.finish();
    terminal::tell_failures(&session);
    stopped
}

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(target_os = "macos") || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

pub fn absolute_path(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).with_context(|| format!("Cannot tell where {path:?} is; give its full path"))
}
