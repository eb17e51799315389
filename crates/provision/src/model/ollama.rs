//! An Ollama of our own: installed in the tools folder unless the user has one, and served on a
//! port of its own with a context large enough for a page.

use std::env::{self, consts};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

use super::discovery::{self, Offer};
use crate::error::{Context, Result, fail};
use crate::execute::{Execute, log_to};
use crate::progress::step;
use crate::running::Running;
use crate::{Machine, files, interrupt};

pub const CONTEXT_TOKENS: u32 = 16_384;

pub fn is_installed(machine: &dyn Machine) -> bool {
    machine.which("ollama").is_some()
}

/// The archive that ollama.com has for this platform, and the folder to unpack it in.
fn archive() -> Result<(&'static str, &'static str)> {
    match (consts::OS, consts::ARCH) {
        ("linux", "x86_64") => Ok(("ollama-linux-amd64.tar.zst", "ollama")),
        ("linux", "aarch64") => Ok(("ollama-linux-arm64.tar.zst", "ollama")),
        ("macos", _) => Ok(("ollama-darwin.tgz", "ollama/bin")),
        _ => fail("install Ollama from https://ollama.com/download, then try again"),
    }
}

/// Fails where it cannot be installed, so that the user is not asked in vain.
pub fn download_size(machine: &dyn Machine) -> Result<&'static str> {
    archive()?;
    Ok(match (machine.conda(), consts::OS) {
        (None, "linux") => "about 2 GB, with its GPU libraries",
        _ => "under 200 MB",
    })
}

pub fn install(machine: &dyn Machine) -> Result {
    if machine.conda().is_some() {
        return machine.conda_install("ollama", &["ollama=*=cpu*"]);
    }
    let (name, folder) = archive()?;
    if name.ends_with(".zst") && machine.which("zstd").is_none() {
        return fail("unpacking Ollama needs the program zstd; install it, then try again");
    }
    step("Installing Ollama");
    let archive = machine.tools().join(name);
    machine.download(&format!("https://ollama.com/download/{name}"), &archive)?;
    machine.unpack(&archive, &machine.tools().join(folder), 0)
}

pub struct Ollama<'a> {
    pub machine: &'a dyn Machine,
    pub process: Running,
    origin: String,
}

fn command(machine: &dyn Machine, origin: &str) -> Command {
    let mut ollama = machine.command("ollama");
    ollama
        .env("OLLAMA_HOST", origin)
        .env("OLLAMA_NO_CLOUD", "1")
        .env_remove("BRIDGE_MODEL_KEY");
    // The user's own Ollama keeps its models where it always does; ours stay in the tools folder.
    if (machine.which("ollama")).is_some_and(|program| program.starts_with(machine.tools())) {
        ollama.env("HOME", machine.tools().join("models"));
    }
    ollama
}

impl<'a> Ollama<'a> {
    pub fn start(machine: &'a dyn Machine) -> Result<Self> {
        step("Starting Ollama");
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr();
        let free = bind(machine.ollama_port()).or_else(|_| bind(0));
        let origin = format!("http://{}", free.context("cannot find a free port")?);
        let asked = env::var("OLLAMA_CONTEXT_LENGTH")
            .ok()
            .and_then(|it| it.parse().ok());
        let context = CONTEXT_TOKENS.max(asked.unwrap_or(0));

        let log = machine.log("ollama");
        files::write(&log, "")?;
        let mut serve = command(machine, &origin);
        serve
            .arg("serve")
            .env("OLLAMA_CONTEXT_LENGTH", context.to_string());
        log_to(&mut serve, &log)?;
        let mut process = Running::start(&mut serve)?;
        interrupt::wait_for(|| {
            process
                .check()
                .context(format_args!("see {}", log.display()))?;
            Ok(machine.probe(&format!("{origin}/api/version"), None))
        })?;
        Ok(Self {
            machine,
            process,
            origin,
        })
    }

    pub fn models(&self) -> Vec<Offer> {
        discovery::ollama_models(self.machine, &self.origin)
    }

    pub fn pull(&self, name: &str) -> Result {
        step(format_args!("Downloading {name}"));
        command(self.machine, &self.origin)
            .args(["pull", name])
            .run()
    }

    /// Imports the `Modelfile` in `folder`.
    pub fn create(&self, name: &str, folder: &Path) -> Result {
        step("Importing it into Ollama");
        let mut create = command(self.machine, &self.origin);
        create.args(["create", name]).current_dir(folder);
        create.read().map(drop)
    }
}
