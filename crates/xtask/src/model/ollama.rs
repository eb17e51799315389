//! An Ollama of our own: installed in the tools folder unless the user has one, and served on a
//! port of its own with a context large enough for a page.

use std::env::{self, consts};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

use super::discovery::{self, Offer};
use crate::error::{Context, Result, fail};
use crate::process::{self, Execute, which};
use crate::progress::{self, step};
use crate::running::Running;
use crate::{download, files, interrupt, project, tools};

pub const CONTEXT_TOKENS: u32 = 16_384;

pub fn is_installed() -> bool {
    which("ollama").is_some()
}

pub fn download_size() -> &'static str {
    match (tools::conda(), consts::OS) {
        (None, "linux") => "about 2 GB, with its GPU libraries",
        _ => "under 200 MB",
    }
}

pub fn install() -> Result {
    if tools::conda().is_some() {
        return tools::conda_install("ollama", &["ollama=*=cpu*"]);
    }
    let (name, folder) = match (consts::OS, consts::ARCH) {
        ("linux", "x86_64") => ("ollama-linux-amd64.tar.zst", "ollama"),
        ("linux", "aarch64") => ("ollama-linux-arm64.tar.zst", "ollama"),
        ("macos", _) => ("ollama-darwin.tgz", "ollama/bin"),
        _ => return fail("install Ollama from https://ollama.com/download, then try again"),
    };
    step("Installing Ollama");
    let archive = project::tools().join(name);
    download::file(&format!("https://ollama.com/download/{name}"), &archive)?;
    download::unpack(&archive, &project::tools().join(folder), 0)
}

pub struct Ollama {
    pub process: Running,
    origin: String,
}

fn command(origin: &str) -> Command {
    let mut ollama = process::command("ollama");
    ollama
        .env("OLLAMA_HOST", origin)
        .env("OLLAMA_NO_CLOUD", "1");
    // The user's own Ollama keeps its models where it always does; ours stay in the tools folder.
    if which("ollama").is_some_and(|program| program.starts_with(project::tools())) {
        ollama.env("HOME", project::tools().join("models"));
    }
    ollama
}

impl Ollama {
    pub fn start() -> Result<Self> {
        step("Starting Ollama");
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr());
        let origin = format!("http://{}", free.context("cannot find a free port")?);
        let asked = env::var("OLLAMA_CONTEXT_LENGTH")
            .ok()
            .and_then(|it| it.parse().ok());
        let context = CONTEXT_TOKENS.max(asked.unwrap_or(0));

        let log = progress::log_path("ollama");
        files::write(&log, "")?;
        let mut serve = command(&origin);
        serve
            .arg("serve")
            .env("OLLAMA_CONTEXT_LENGTH", context.to_string());
        process::log_to(&mut serve, &log)?;
        let mut process = Running::start(&mut serve)?;
        interrupt::wait_for(|| {
            process
                .check()
                .context(format_args!("see {}", log.display()))?;
            Ok(download::probe(&format!("{origin}/api/version"), None))
        })?;
        Ok(Self { process, origin })
    }

    pub fn models(&self) -> Vec<Offer> {
        discovery::ollama_models(&self.origin)
    }

    pub fn pull(&self, name: &str) -> Result {
        step(format_args!("Downloading {name}"));
        command(&self.origin).args(["pull", name]).run()
    }

    /// Imports the `Modelfile` in `folder`.
    pub fn create(&self, name: &str, folder: &Path) -> Result {
        step("Importing it into Ollama");
        let mut create = command(&self.origin);
        create.args(["create", name]).current_dir(folder);
        create.read().map(drop)
    }
}
