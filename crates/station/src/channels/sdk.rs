//! Installing the npm packages that a bundled channel runs on.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, io, iter};

use tokio::process::Command;

const LOCK_FILE: &str = "package-lock.json";
/// A copy of the lock file, made last: only a finished install of that version has it.
const INSTALLED: &str = "installed.json";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("cannot prepare {}: {cause}", folder.display())]
    Folder { folder: PathBuf, cause: io::Error },
    #[error("cannot run npm, which comes with Node: {0}")]
    NoNpm(io::Error),
    #[error("npm did not finish in {} minutes; check the network", TIME_LIMIT.as_secs() / 60)]
    TimedOut,
    #[error("npm failed; check the network and npm's registry setting. It said:\n{0}")]
    Failed(String),
}

/// Brings `folder` up to the lock file that lies beside the channel's module.
pub async fn install(module: &Path, folder: &Path, node: &Path) -> Result<(), InstallError> {
    let at = |cause| InstallError::Folder {
        folder: folder.into(),
        cause,
    };
    let wanted = fs::read(module.with_file_name(LOCK_FILE)).map_err(at)?;
    let _sole_installer = lock(folder).await.map_err(at)?;
    let marker = folder.join(INSTALLED);
    if fs::read(&marker).is_ok_and(|found| found == wanted) && folder.join("node_modules").is_dir()
    {
        return Ok(());
    }
    tracing::info!("installing packages from npm into {}", folder.display());
    fs::write(&marker, "").map_err(at)?;
    for name in ["package.json", LOCK_FILE] {
        fs::copy(module.with_file_name(name), folder.join(name)).map_err(at)?;
    }
    run_npm(folder, node).await?;
    fs::write(&marker, wanted).map_err(at)
}

/// `channel enable` and a running station may both want the packages at once.
async fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("install.lock"))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(100)).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}

async fn run_npm(folder: &Path, node: &Path) -> Result<(), InstallError> {
    let mut npm = Command::new(NPM);
    npm.args(["ci", "--ignore-scripts", "--prefer-offline"])
        .args(["--no-audit", "--no-fund", "--no-update-notifier"])
        .current_dir(folder)
        .env("PATH", path_with(node))
        .env_remove("BRIDGE_MODEL_KEY")
        .stdin(Stdio::null())
        .kill_on_drop(true);
    let output = tokio::time::timeout(TIME_LIMIT, npm.output())
        .await
        .map_err(|_| InstallError::TimedOut)?
        .map_err(InstallError::NoNpm)?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> = said.lines().take(6).collect();
    Err(InstallError::Failed(lines.join("\n")))
}

/// npm is a script, which must find the Node that the station uses.
fn path_with(node: &Path) -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = iter::once(node.with_file_name("")).chain(env::split_paths(&path));
    env::join_paths(folders).unwrap_or(path)
}
