//! Telling the user what is going on, also while several jobs run side by side.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub use provision::progress::step;
use provision::progress::with_log;

use crate::error::{Result, fail};
use crate::{files, interrupt, project};

const REPORT_EVERY: Duration = Duration::from_secs(10);

pub fn log_path(name: &str) -> PathBuf {
    project::path(format!("target/logs/{}.log", name.replace(' ', "-")))
}

/// Named jobs. Each one's output goes to a log, which is printed if it fails.
#[derive(Default)]
pub struct Jobs {
    running: Mutex<Vec<(&'static str, Instant)>>,
    failed: Mutex<Vec<&'static str>>,
}

impl Jobs {
    /// Runs one job on this thread and says whether it passed.
    pub fn run(&self, name: &'static str, job: impl FnOnce() -> Result) -> bool {
        let (log, started) = (log_path(name), Instant::now());
        lock(&self.running).push((name, started));
        let result = interrupt::check()
            .and_then(|()| files::write(&log, ""))
            .and_then(|()| with_log(log.clone(), job));
        lock(&self.running).retain(|(other, _)| *other != name);
        match &result {
            Ok(()) => eprintln!("    ok   {name} ({})", clock(started)),
            Err(_) if interrupt::requested() => {}
            Err(error) => {
                let output = files::read(&log).unwrap_or_default();
                eprintln!("{output}  FAILED {name}: {error}");
                lock(&self.failed).push(name);
            }
        }
        result.is_ok()
    }

    /// Runs each lane on a thread of its own, and reports on them until all have ended.
    pub fn side_by_side(&self, lanes: &[&(dyn Fn() -> bool + Sync)]) {
        thread::scope(|scope| {
            let threads: Vec<_> = lanes.iter().map(|lane| scope.spawn(lane)).collect();
            let mut reported = Instant::now();
            while !threads.iter().all(|thread| thread.is_finished()) {
                thread::sleep(Duration::from_millis(20));
                if reported.elapsed() >= REPORT_EVERY {
                    self.report();
                    reported = Instant::now();
                }
            }
        });
    }

    fn report(&self) {
        for (name, started) in lock(&self.running).iter() {
            let output = files::read(&log_path(name)).unwrap_or_default();
            let latest = output.trim_end().rsplit(['\n', '\r']).next();
            let latest: String = latest.unwrap_or_default().trim().chars().take(60).collect();
            eprintln!("    ...  {name} ({}) {latest}", clock(*started));
        }
    }

    /// Fails if any job so far has.
    pub fn outcome(&self) -> Result {
        interrupt::check()?;
        match lock(&self.failed).as_slice() {
            [] => Ok(()),
            names => fail(format!("failed: {}", names.join(", "))),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn clock(started: Instant) -> String {
    let seconds = started.elapsed().as_secs();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
