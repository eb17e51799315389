//! Running the binary in a folder of its own.

use std::path::PathBuf;
use std::process::{Output, Stdio};

use bridge_station::store::{Row, Store};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use super::{Client, database};

pub const OWNER: &str = "owner@example.test";
pub const PASSWORD: &str = "correct horse battery";
pub const KEY: &str = "sk-the-models-key";

const STATION: &str = env!("CARGO_BIN_EXE_bridge-station");

pub struct Folder {
    root: tempfile::TempDir,
    /// The address of its PostgreSQL database, if it uses one.
    pub database: Option<String>,
}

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
        Self {
            database: database::fresh_postgres(),
            ..Self::on_sqlite()
        }
    }

    /// For a test of the file itself.
    pub fn on_sqlite() -> Self {
        Self {
            root: tempfile::tempdir().unwrap(),
            database: None,
        }
    }

    /// With one of the fixtures as its database. Those are never regenerated.
    pub fn with_fixture(name: &str) -> Self {
        let folder = Self::on_sqlite();
        std::fs::create_dir(folder.data()).unwrap();
        let file = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(file, folder.data().join("station.db")).unwrap();
        folder
    }

    /// On PostgreSQL, it needs a runtime with several threads.
    pub async fn store(&self) -> Store {
        let server = self.database.as_ref().map(|url| url.parse().unwrap());
        Store::open(&self.data(), server.as_ref()).await.unwrap()
    }

    pub async fn sql(&self, sql: &str) {
        match &self.database {
            Some(url) => drop(database::query(url, sql)),
            None => self.store().await.write(|db| db.batch(sql)).await.unwrap(),
        }
    }

    pub async fn count(&self, table: &str) -> usize {
        let sql = format!("SELECT count(*) FROM {table}");
        match &self.database {
            Some(url) => database::query(url, &sql)[0].parse().unwrap(),
            None => (self
                .store()
                .await
                .read(|db| db.one(&sql, &[], Row::take))
                .await)
                .unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn data(&self) -> PathBuf {
        self.path("data")
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.prepare(Command::new(STATION), args)
    }

    pub fn prepare(&self, mut command: Command, args: &[&str]) -> Command {
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("BRIDGE_"))
        {
            command.env_remove(name);
        }
        command
            .args(args)
            .arg("--data")
            .arg(self.data())
            .envs(self.database.iter().map(|url| ("BRIDGE_DATABASE_URL", url)))
            .current_dir(&self.root)
            // Keeps the developer's own plugins out.
            .env("HOME", self.root.path())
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
        self.listening(command.env("BRIDGE_MODEL_KEY", KEY)).await
    }

    /// With no model but what `flags` and `variables` give.
    pub async fn serve_with(&self, flags: &[&str], variables: &[(&str, &str)]) -> Server {
        let mut command = self.command(&[&["serve", "--port", "0"], flags].concat());
        self.listening(command.envs(variables.to_vec())).await
    }

    async fn listening(&self, command: &mut Command) -> Server {
        let log = std::fs::File::create(self.path("log")).unwrap();
        let mut child = command.stderr(log).spawn().unwrap();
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

    /// Whether the database, or any file in the data folder, holds `text`.
    pub fn stores(&self, text: &str) -> bool {
        fn holds(path: &std::path::Path, text: &str) -> bool {
            match std::fs::read_dir(path) {
                Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
                Err(_) => {
                    std::fs::read(path).is_ok_and(|it| String::from_utf8_lossy(&it).contains(text))
                }
            }
        }
        holds(&self.data(), text) || (self.database.iter()).any(|url| database::holds(url, text))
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

    /// A number that Linux states of the process; memory is in KiB.
    pub fn status(&self, name: &str) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id().unwrap()));
        let status = status.unwrap();
        let mut words = status.split_whitespace().skip_while(|word| *word != name);
        words.nth(1).unwrap().parse().unwrap()
    }

    /// Leaves it `bytes` more than it has now, which at the start is mostly stacks.
    pub fn cap_memory(&self, bytes: usize) {
        self.limit(&format!("--data={}", self.status("VmData:") * 1024 + bytes));
    }

    pub fn limit(&self, limit: &str) {
        let pid = format!("--pid={}", self.child.id().unwrap());
        let capped = std::process::Command::new("prlimit")
            .args([&pid, limit])
            .status();
        assert!(capped.unwrap().success());
    }

    pub fn anonymous(&self) -> Client {
        Client::new(&self.url)
    }

    pub async fn sign_in(&self, email: &str) -> Client {
        self.anonymous().sign_in(email).await
    }
}
