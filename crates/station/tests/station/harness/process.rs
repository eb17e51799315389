//! Running the binary in a folder of its own.

use std::path::PathBuf;
use std::process::{Output, Stdio};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use super::Client;

pub const OWNER: &str = "owner@example.test";
pub const PASSWORD: &str = "correct horse battery";
pub const KEY: &str = "sk-the-models-key";

const STATION: &str = env!("CARGO_BIN_EXE_bridge-station");

pub struct Folder(tempfile::TempDir);

pub struct Server {
    pub url: String,
    pub child: Child,
}

pub fn stdout(output: &Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

/// What a command that must have failed said about it.
pub fn stderr(output: &Output) -> String {
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stderr).into()
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn data(&self) -> PathBuf {
        self.path("data")
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.prepare(Command::new(STATION), args)
    }

    fn prepare(&self, mut command: Command, args: &[&str]) -> Command {
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("BRIDGE_"))
        {
            command.env_remove(name);
        }
        command
            .args(args)
            .arg("--data")
            .arg(self.data())
            .current_dir(&self.0)
            // Keeps the developer's own plugins out.
            .env("HOME", self.0.path())
            .kill_on_drop(true);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, args: &[&str]) -> Output {
        self.run_with_input(args, "").await
    }

    pub async fn run_with_input(&self, args: &[&str], input: &str) -> Output {
        let mut child = self.command(args).spawn().unwrap();
        // A command that fails early has closed its input.
        let _ = child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .await;
        child.wait_with_output().await.unwrap()
    }

    pub async fn add_user(&self, email: &str) {
        stdout(
            &self
                .run_with_input(&["user", "add", email, "--password-stdin"], PASSWORD)
                .await,
        );
    }

    pub async fn serve(&self, model_url: &str) -> Server {
        self.serve_by(Command::new(STATION), model_url).await
    }

    #[cfg(unix)]
    pub async fn serve_under_nohup(&self, model_url: &str) -> Server {
        let mut nohup = Command::new("nohup");
        nohup.arg(STATION);
        self.serve_by(nohup, model_url).await
    }

    async fn serve_by(&self, program: Command, model_url: &str) -> Server {
        let mut command = self.prepare(
            program,
            &[
                "serve",
                "--port",
                "0",
                "--model-url",
                model_url,
                "--model",
                "scripted",
            ],
        );
        let log = std::fs::File::create(self.path("log")).unwrap();
        let mut child = command
            .env("BRIDGE_MODEL_KEY", KEY)
            .stderr(log)
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .await
            .unwrap();
        let url = line
            .trim()
            .strip_prefix("listening on ")
            .unwrap_or_else(|| panic!("{}", self.log()));
        Server {
            url: url.into(),
            child,
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap()
    }

    /// Whether any file in the data folder holds `text`.
    pub fn stores(&self, text: &str) -> bool {
        fn holds(path: &std::path::Path, text: &str) -> bool {
            match std::fs::read_dir(path) {
                Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
                Err(_) => {
                    std::fs::read(path).is_ok_and(|it| String::from_utf8_lossy(&it).contains(text))
                }
            }
        }
        holds(&self.data(), text)
    }
}

impl Server {
    #[cfg(unix)]
    pub async fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id().unwrap());
        stdout(
            &Command::new("sh")
                .args(["-c", &kill])
                .output()
                .await
                .unwrap(),
        );
    }

    pub fn anonymous(&self) -> Client {
        Client::new(&self.url)
    }

    pub async fn sign_in(&self, email: &str) -> Client {
        self.anonymous().sign_in(email).await
    }
}
