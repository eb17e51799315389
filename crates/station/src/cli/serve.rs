//! `serve`.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;

use super::{Folders, Outcome, Overrides, say};
use crate::{channels, http};

/// For the channels to tell their senders that a turn was stopped, and to disconnect.
const CHANNEL_GRACE: Duration = Duration::from_secs(10);

pub async fn run(folders: &Folders, overrides: Overrides) -> Outcome {
    let station = folders.open(overrides)?;
    let listener = bind(station.settings.port()).await?;
    let stop = stop_signal()?;
    if let Err(error) = station.model(None) {
        tracing::warn!("{error}");
    }
    if station.store.owner()?.is_none() {
        tracing::warn!(
            "There is no account yet. Make one with `bridge-station user add EMAIL --password-stdin`."
        );
    }
    let url = format!("http://{}", listener.local_addr()?);
    let _announced = station.door().announce(&url).inspect_err(|error| {
        tracing::warn!("`mcp` and `browser` will not find this station, since its address could not be written: {error}");
    });
    say(format_args!("listening on {url}"))?;
    let plugins = station.plugins.clone();
    tokio::spawn(Arc::clone(&station.mcp_servers).keep(station.turns.stopping()));
    tokio::spawn(plugins.clone().preload());
    let channels = tokio::spawn(channels::supervise(Arc::clone(&station)));
    let served = http::serve(station, listener, stop).await;
    let _ = tokio::time::timeout(CHANNEL_GRACE, channels).await;
    plugins.shut_down().await;
    Ok(served?)
}

pub async fn bind(port: u16) -> Result<TcpListener, String> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => format!("port {port} is already in use; stop the program that has it, or choose another with --port"),
        _ => format!("cannot listen on port {port} ({error}); choose another with --port"),
    })
}

/// Listens from the moment it is called, so that no signal is missed once the address is printed.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if hangup_is_fatal() {
        kinds.push(SignalKind::hangup());
    }
    let mut signals = (kinds.into_iter().map(signal)).collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        let arrivals = signals.iter_mut().map(|signal| Box::pin(signal.recv()));
        futures::future::select_all(arrivals).await;
    })
}

/// False under `nohup`, which listening for SIGHUP would undo. Asking the system takes unsafe
/// code, but a child inherits an ignored signal, so one that hangs itself up shows the answer.
#[cfg(unix)]
fn hangup_is_fatal() -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    let ended = shell.args(["-c", "kill -s HUP $$"]).env_clear().status();
    ended.is_ok_and(|status| !status.success())
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
