//! A running program, as `/proc` shows it.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

/// Killed when it is dropped, with all that it started.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let child = command.process_group(0).stderr(Stdio::null()).spawn();
        Ok(Self(child.with_context(|| format!("Cannot run {:?}. scripts/bench installs it", command.get_program()))?))
    }

    fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(format!("/proc/{}/{name}", self.0.id()))?)
    }

    /// PSS in MB.
    pub fn memory(&self) -> Result<f64> {
        let summary = self.read("smaps_rollup")?;
        let kilobytes = summary.lines().find_map(|line| line.strip_prefix("Pss:")?.trim().strip_suffix(" kB"));
        Ok(kilobytes.context("no Pss")?.parse::<f64>()? / 1024.0)
    }

    pub fn descriptors(&self) -> Result<f64> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.0.id()))?.count() as f64)
    }

    /// How often the main thread, which draws every frame, has run.
    pub fn main_thread_runs(&self) -> Result<f64> {
        Ok(self.read("schedstat")?.split_whitespace().nth(2).context("no count")?.parse()?)
    }

    /// User and system time, with that of threads which have ended.
    pub fn processor_time(&self) -> Result<Duration> {
        let status = self.read("stat")?;
        let ticks = status.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2).map(str::parse::<u64>);
        Ok(Duration::from_millis(10 * ticks.sum::<Result<u64, _>>()?))
    }

    /// Returns once it has done nothing for half a second.
    pub fn settle(&self) -> Result<()> {
        let mut used = None;
        while used.replace(self.processor_time()?) != used {
            std::thread::sleep(Duration::from_millis(500));
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let killed = Command::new("sh").args(["-c", "kill -9 -$0", &self.0.id().to_string()]).status();
        if let Err(error) = killed.and_then(|_| self.0.wait()) {
            eprintln!("Process {} may still be running: {error}", self.0.id());
        }
    }
}
