//! `serve`.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};

use super::{Folders, Outcome, Overrides, say};
use crate::agent::Peers;
use crate::config::Settings;
use crate::{Station, channels, http};

/// For the channels to tell their senders that a turn was stopped, and to disconnect.
const CHANNEL_GRACE: Duration = Duration::from_secs(10);
/// The usual 128 is too few for a team that all reconnects at once.
const WAITING_CONNECTIONS: u32 = 4096;
const OPEN_FILES: u64 = 65_536;

pub async fn run(folders: &Folders, overrides: Overrides) -> Outcome {
    serve(folders.open(overrides).await?, |_| String::new()).await
}

/// `prepare` gets the station's address before it is printed, and gives any lines to print after it.
pub async fn serve(station: Arc<Station>, prepare: impl FnOnce(&str) -> String) -> Outcome {
    // A turn has two connections, and the usual limit of 1,024 files is only a default.
    let _ = rlimit::increase_nofile_limit(OPEN_FILES);
    let listener = bind(&station.settings)?;
    Peers::join(&station).await?;
    if !station.store.is_shared() {
        // Whoever can restart a station is let try again. A full disk must not keep it from starting.
        let _ = station.store.forget_wrong_passwords(None).await;
    }
    let stop = stop_signal()?;
    if let Err(error) = station.model(None) {
        tracing::warn!("{error}");
    }
    if station.store.owner().await?.is_none() {
        let by_pairing = match station.settings.pairs() {
            true => "by pairing on the extension's options page, or ",
            false => "",
        };
        tracing::warn!(
            "There is no account yet. Make one {by_pairing}with `bridge-station user add EMAIL --password-stdin`."
        );
    }
    let address = listener.local_addr()?;
    let nearby = match address.ip().is_unspecified() {
        true => format!("http://localhost:{}", address.port()),
        false => format!("http://{address}"),
    };
    let _announced = station.door().announce(&nearby).inspect_err(|error| {
        tracing::warn!("`mcp` and `browser` will not find this station, since its address could not be written: {error}");
    });
    say(format!("listening on http://{address}\n{}", prepare(&nearby)).trim_end())?;
    let plugins = station.plugins.clone();
    tokio::spawn(Arc::clone(&station.mcp_servers).keep(station.turns.stopping()));
    tokio::spawn(plugins.clone().preload());
    let channels = tokio::spawn(channels::supervise(Arc::clone(&station)));
    let served = http::serve(station, listener, stop).await;
    let _ = tokio::time::timeout(CHANNEL_GRACE, channels).await;
    plugins.shut_down().await;
    Ok(served?)
}

pub fn bind(settings: &Settings) -> Result<TcpListener, String> {
    let (address, port) = (settings.address(), settings.port());
    if !address.ip().is_loopback() && settings.public_url.is_none() {
        return Err(format!(
            "listening on {address} would take passwords over the network unencrypted; put a TLS proxy \
             in front, and name its address with --public-url https://HOST"
        ));
    }
    let listen = || {
        let socket = if address.is_ipv4() {
            TcpSocket::new_v4()
        } else {
            TcpSocket::new_v6()
        }?;
        // On Windows this would let another program take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(WAITING_CONNECTIONS)
    };
    listen().map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => format!("port {port} is already in use; stop the program that has it, or choose another with --port"),
        _ => format!("cannot listen on {address} ({error}); choose another with --port or --listen"),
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
