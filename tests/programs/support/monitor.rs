use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use super::{Home, PATIENCE, Process};

/// `mindle watch --wake`, as a client runs it.
pub struct Monitor {
    pub lines: Receiver<String>,
    _process: Process,
}

impl Monitor {
    pub fn start(home: &Home, arguments: &[&str]) -> Self {
        Self::of(home.mindle().args(["watch", "--wake"]).args(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { lines, _process: Process(child) }
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("a line")
    }
}
