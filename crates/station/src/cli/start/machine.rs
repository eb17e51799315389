//! The data folder as a place to install into. It reaches the network with the station's own client.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, iter};

use provision::Machine;
use provision::error::{Context, Result};
use reqwest::redirect::Policy;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::cli::Outcome;
use crate::json;
use crate::limits::MIB;

/// Always the same, so that a model of this Ollama can be chosen on the options page and saved.
pub const OLLAMA_PORT: u16 = 3902;
const SILENCE: Duration = Duration::from_secs(300);
/// Where `tar` is, whatever a service's `PATH` lacks.
const SYSTEM_FOLDERS: &[&str] = if cfg!(unix) {
    &["/usr/bin", "/bin"]
} else {
    &[]
};

/// Its methods block, so they belong on a thread of their own.
pub struct DataFolder {
    data: PathBuf,
    runtime: Handle,
    stop: CancellationToken,
}

impl DataFolder {
    pub fn new(data: PathBuf, stop: CancellationToken) -> Self {
        Self {
            data,
            runtime: Handle::current(),
            stop,
        }
    }

    fn wait<T>(&self, work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
        let done = self.runtime.block_on(self.stop.run_until_cancelled(work));
        done.ok_or("stopped")?
    }
}

impl Machine for DataFolder {
    fn tools(&self) -> PathBuf {
        self.data.join("tools")
    }

    fn log(&self, name: &str) -> PathBuf {
        self.tools().join(format!("{name}.log"))
    }

    fn program_folders(&self) -> Vec<PathBuf> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        // Git's GNU tar, which may come first on the `PATH`, reads neither a zip nor a drive's letter.
        let windows = env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"));
        iter::once(self.tools().join("ollama").join("bin"))
            .chain(windows)
            .chain(env::split_paths(&inherited))
            .chain(SYSTEM_FOLDERS.iter().map(PathBuf::from))
            // A relative entry would find a program that came with the project.
            .filter(|folder| folder.is_absolute())
            .collect()
    }

    fn ollama_port(&self) -> u16 {
        OLLAMA_PORT
    }

    fn probe_within(&self, seconds: u32, url: &str, body: Option<Value>) -> Option<Value> {
        let reply = self.wait(async {
            let http = client_for(url).no_proxy().build()?;
            let request = body.map_or_else(|| http.get(url), |body| http.post(url).json(&body));
            let response = request.timeout(Duration::from_secs(seconds.into())).send();
            Ok(json::parse(
                &response.await?.error_for_status()?.bytes().await?,
            )?)
        });
        reply.ok()
    }

    fn transfer(&self, url: &str, file: &Path) -> Result {
        self.wait(download(url, file))
            .map_err(|error| {
                iter::successors(Some(&*error as &dyn std::error::Error), |it| it.source())
                    .last()
                    .map(ToString::to_string)
                    .unwrap_or_default()
            })
            .or_else(provision::error::fail)
    }

    fn sha256(&self, file: &Path) -> Result<String> {
        let shown = format_args!("cannot read {}", file.display());
        let (mut source, mut hash) = (File::open(file).context(shown)?, Sha256::new());
        let mut block = vec![0; MIB];
        while let length @ 1.. = source.read(&mut block).context(shown)? {
            hash.update(&block[..length]);
        }
        Ok(hash
            .finalize()
            .iter()
            .map(|it| format!("{it:02x}"))
            .collect())
    }
}

fn client_for(url: &str) -> reqwest::ClientBuilder {
    let client = crate::model::http_client();
    match url.starts_with("http://127.") {
        // Reading the system's certificates takes a while, and it may have none.
        true => client.tls_certs_only([]).no_proxy(),
        false => client,
    }
}

async fn download(url: &str, to: &Path) -> Outcome {
    let http = (client_for(url).redirect(Policy::default()))
        .https_only(url.starts_with("https:"))
        .read_timeout(SILENCE);
    let mut response = http.build()?.get(url).send().await?.error_for_status()?;
    let total = response.content_length().unwrap_or(0);
    let is_shown = io::stderr().is_terminal() && total > MIB as u64;
    let (mut file, mut done, mut shown) = (File::create(to)?, 0, None);
    while let Some(chunk) = response.chunk().await? {
        file.write_all(&chunk)?;
        done += chunk.len() as u64;
        let percent = (done * 100).checked_div(total).filter(|_| is_shown);
        if let Some(percent) = percent.filter(|percent| shown.replace(*percent) != Some(*percent)) {
            let end = if done == total { "\n" } else { "" };
            let _ = write!(
                io::stderr(),
                "\r    {percent}% of {} MB{end}",
                total / 1_000_000
            );
        }
    }
    Ok(file.sync_all()?)
}
