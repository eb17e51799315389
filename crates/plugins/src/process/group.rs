//! Ending a process and everything that it started, even when the station is killed outright.

use std::io;

use tokio::process::Command;

/// A process group led by a shell that waits on a pipe from the station. When the pipe closes,
/// because this value is dropped or the station is gone, the shell kills its whole group. Node
/// could not watch for that itself while a plugin spins.
#[cfg(unix)]
pub struct Group(tokio::process::Child);

#[cfg(unix)]
impl Group {
    /// Makes `command` start in a new group.
    pub fn around(command: &mut Command) -> io::Result<Self> {
        use std::process::Stdio;
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"])
            .env_clear()
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let id = leader.id().and_then(|id| i32::try_from(id).ok());
        command.process_group(id.ok_or(io::ErrorKind::NotFound)?);
        Ok(Self(leader))
    }

    pub async fn kill(mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait().await;
    }
}

/// Elsewhere the process is killed by itself, or exits when its socket closes.
#[cfg(not(unix))]
pub struct Group;

#[cfg(not(unix))]
impl Group {
    pub fn around(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub async fn kill(self) {}
}
