//! A child process that is stopped when it is dropped.

use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::error::{Context, Result, fail};
use crate::{execute, interrupt};

/// How long a process has to clean up before it is killed.
const GRACE: Duration = Duration::from_secs(5);

pub struct Running {
    name: String,
    child: Child,
}

impl Running {
    pub fn start(command: &mut Command) -> Result<Self> {
        interrupt::check()?;
        let name = execute::program_name(command);
        let child = command.spawn().context(format_args!("cannot run {name}"))?;
        Ok(Self { name, child })
    }

    pub fn take_output(&mut self) -> Option<ChildStdout> {
        self.child.stdout.take()
    }

    fn status(&mut self) -> Result<Option<ExitStatus>> {
        self.child.try_wait().context(&self.name)
    }

    pub fn wait(mut self) -> Result {
        match interrupt::wait_for(|| self.status())? {
            status if status.success() => Ok(()),
            status => fail(format!("{} failed ({status})", self.name)),
        }
    }

    /// Fails if a process that should keep running has ended.
    pub fn check(&mut self) -> Result {
        match self.status()? {
            Some(status) => fail(format!("{} stopped ({status})", self.name)),
            None => Ok(()),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.check().is_err() {
            return;
        }
        // `Child::kill` alone would give it no chance to stop its own children.
        let mut terminate = Command::new("/bin/sh");
        terminate.args(["-c", &format!("kill {}", self.child.id())]);
        if cfg!(unix) && terminate.stderr(Stdio::null()).status().is_ok() {
            let asked = Instant::now();
            while self.check().is_ok() && asked.elapsed() < GRACE {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn a_dropped_process_gets_to_clean_up() {
        let script = "trap 'echo cleaned; exit' TERM; echo ready; while :; do sleep 0.05; done";
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).stdout(Stdio::piped());
        let mut running = Running::start(&mut shell).unwrap();
        let mut lines = BufReader::new(running.take_output().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        drop(running);
        assert_eq!(lines.next().unwrap().unwrap(), "cleaned");
    }
}
