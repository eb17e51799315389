//! A server that is a program, spoken to on its standard input and output.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plugins::{Group, Node, inherited_env, path_with, read_output};
use protocol::without_lone_surrogates;
use rmcp::RoleClient;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, duplex};
use tokio::process::{Child, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::entry::Program;
use super::fault::Fault;
use super::measured::stand_in;
use super::pulse::{MESSAGE_COST, Pulse};
use super::server::Server;
use crate::limits::SERVER_MESSAGE_BYTES;
use crate::lock;
use crate::store::blocking;

/// For a program to exit once its input has closed, and for the last of its output.
pub const LINGER: Duration = Duration::from_secs(2);
const PIPE_BYTES: usize = 64 * 1024;
const LAST_LINES: usize = 8;

/// The task ends once the program is gone with all that it started, which the pulse's end brings about.
pub fn spawn(
    server: &Server,
    program: &Program,
    pulse: &Arc<Pulse>,
) -> Result<(impl Transport<RoleClient> + use<>, JoinHandle<()>), Fault> {
    let unstarted = |error: io::Error| {
        Fault::Unstarted(match error.kind() {
            io::ErrorKind::NotFound => format!(
                "there is no program {:?}; install it, or give its whole path",
                program.command
            ),
            _ => format!("{:?}: {error}", program.command),
        })
    };
    let mut command = blocking(|| command(server, program))?;
    let group = Group::around(&mut command).map_err(unstarted)?;
    let mut child = command.spawn().map_err(unstarted)?;
    let (input, output) = child
        .stdin
        .take()
        .zip(child.stdout.take())
        .ok_or(Fault::Closed)?;
    let (mended, into) = duplex(PIPE_BYTES);
    tokio::spawn(relay(output, into, Arc::clone(pulse)));
    let transport =
        AsyncRwTransport::new_client(mended, input).with_max_line_length(SERVER_MESSAGE_BYTES);
    let (label, secrets, is_logged) = (
        server.label(),
        server.secrets(),
        server.setting().is_serving(),
    );
    let shown = label.clone();
    let report = move |line: &str| {
        let line = secrets.hide_in(line);
        if is_logged {
            tracing::info!("[{shown}] {line}");
        }
        line
    };
    Ok((
        transport,
        tokio::spawn(supervise(child, group, Arc::clone(pulse), label, report)),
    ))
}

fn command(server: &Server, program: &Program) -> Result<Command, Fault> {
    let folder = match &program.folder {
        Some(folder) if folder.is_dir() => Ok(folder.clone()),
        Some(folder) => Err(format!("its folder {} does not exist", folder.display())),
        None => server
            .spec()
            .records
            .work_folder()
            .map_err(|error| error.to_string()),
    };
    let (folder, named) = (
        folder.map_err(Fault::Unstarted)?,
        Path::new(&program.command),
    );
    // Platforms differ in which folder a relative path is taken from.
    let mut command = Command::new(if named.components().count() > 1 {
        folder.join(named)
    } else {
        named.into()
    });
    command
        .args(&program.args)
        .current_dir(folder)
        .env_clear()
        .envs(inherited_env(&server.setting().plugins.pass_env))
        .envs(
            Node::find(&server.setting().plugins.node_folder())
                .ok()
                .and_then(|node| path_with(&node.program))
                .map(|path| ("PATH", path)),
        )
        .envs(program.env.iter().cloned())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    Ok(command)
}

/// Counts the program's output, and mends what JavaScript and Python can write but a strict parser
/// refuses, such as half of an emoji. The reply would otherwise be dropped, and its call left to wait.
async fn relay(output: ChildStdout, mut into: DuplexStream, pulse: Arc<Pulse>) {
    let mut output = BufReader::with_capacity(PIPE_BYTES, output);
    loop {
        let (mut line, mut bounded) = (Vec::new(), (&mut output).take(SERVER_MESSAGE_BYTES as u64));
        let Ok(length @ 1..) = bounded.read_until(b'\n', &mut line).await else {
            return;
        };
        pulse.count(length + MESSAGE_COST);
        let line =
            stand_in(&line).map_or_else(|| String::from_utf8_lossy(&line), |it| (it + "\n").into());
        if into
            .write_all(without_lone_surrogates(&line).as_bytes())
            .await
            .is_err()
        {
            return;
        }
    }
}

/// `report` logs a line of the program's errors, and gives it back fit to be shown.
async fn supervise(
    mut child: Child,
    group: Group,
    pulse: Arc<Pulse>,
    label: String,
    report: impl Fn(&str) -> String + Send + Sync + 'static,
) {
    let (flooded, last_lines) = (
        CancellationToken::new(),
        Arc::new(Mutex::new(VecDeque::new())),
    );
    let (errors, flood, kept) = (
        child.stderr.take(),
        flooded.clone(),
        Arc::clone(&last_lines),
    );
    let mut printing = tokio::spawn(async move {
        let keep = |line: &str| {
            let (line, mut kept) = (report(line), lock(&kept));
            // A stack trace would push its own message out.
            if line.contains(char::is_alphanumeric) && !line.trim_start().starts_with("at ") {
                kept.push_back(line.trim().to_owned());
            }
            if kept.len() > LAST_LINES {
                kept.pop_front();
            }
        };
        if let Some(errors) = errors {
            read_output(&label, errors, &flood, keep).await;
        }
    });
    let status = tokio::select! {
        status = child.wait() => status.ok(),
        () = flooded.cancelled() => {
            pulse.end(Fault::Flooded);
            None
        }
        cause = pulse.ended() => {
            if cause == Fault::Closed {
                let _ = timeout(LINGER, child.wait()).await;
            }
            None
        }
    };
    let _ = child.kill().await;
    let _ = timeout(LINGER, group.kill()).await;
    let _ = timeout(LINGER, &mut printing).await;
    printing.abort();
    let said = lock(&last_lines).make_contiguous().join(" | ");
    let said = if said.is_empty() {
        said
    } else {
        format!(", after printing: {said}")
    };
    pulse.end(status.map_or(Fault::Closed, |status| {
        Fault::Exited(status.to_string(), said)
    }));
}
