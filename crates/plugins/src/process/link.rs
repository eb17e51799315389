//! The socket between the station and one process, and the JSON lines on it.
//!
//! It is a loopback connection, because a plugin and the programs that it runs share the standard
//! streams, and no other kind of descriptor can be handed over on every platform.

use std::io;
use std::net::Ipv4Addr;

use futures::stream::{FuturesUnordered, StreamExt};
use protocol::check_json_size;
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use tokio::net::{TcpListener, TcpStream};

use crate::HostError;
use crate::config::RESULT_BYTES;
use crate::digest::digest;
use crate::error::Thrown;

/// JSON may spell one byte of a result as six.
const LINE_BYTES: u64 = 7 * RESULT_BYTES as u64;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Line {
    Returned {
        id: u64,
        value: Value,
    },
    Threw {
        id: u64,
        error: Thrown,
    },
    Message {
        id: u64,
        text: String,
        #[serde(default)]
        metadata: Value,
    },
    Crashed {
        error: Thrown,
    },
}

/// The next line, or `None` once the process has closed the socket.
pub async fn read(socket: &mut (impl AsyncBufRead + Unpin)) -> Result<Option<Line>, HostError> {
    let mut line = Vec::new();
    let _ = socket.take(LINE_BYTES).read_until(b'\n', &mut line).await;
    match line.last() {
        Some(b'\n') => {
            check_json_size(&line).map_err(HostError::Dense)?;
            serde_json::from_slice(&line).map_err(|_| HostError::Garbled)
        }
        _ if line.len() as u64 == LINE_BYTES => Err(HostError::Flooded),
        _ => Ok(None),
    }
}

/// A port that stays open until the process that knows the token has connected.
pub struct Invitation {
    listener: TcpListener,
    token: String,
}

impl Invitation {
    pub async fn new() -> io::Result<Self> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self {
            listener: TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?,
            token: digest([&secret[..]]),
        })
    }

    /// The value of `BRIDGE_HOST_LINK`.
    pub fn address(&self) -> io::Result<String> {
        let port = self.listener.local_addr()?.port();
        Ok(format!("{port} {}", self.token))
    }

    pub async fn accept(self) -> io::Result<TcpStream> {
        let greeting = &format!("{}\n", self.token);
        let mut callers = FuturesUnordered::new();
        loop {
            tokio::select! {
                caller = self.listener.accept() => {
                    let (mut socket, _) = caller?;
                    callers.push(async move {
                        let mut said = vec![0; greeting.len()];
                        socket.read_exact(&mut said).await.ok()?;
                        (said == greeting.as_bytes()).then_some(socket)
                    });
                }
                Some(checked) = callers.next() => if let Some(socket) = checked {
                    socket.set_nodelay(true)?;
                    return Ok(socket);
                },
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncWriteExt;

    use super::*;

    #[tokio::test]
    async fn only_the_caller_that_knows_the_token_is_accepted() {
        let invitation = Invitation::new().await.unwrap();
        let address = invitation.listener.local_addr().unwrap();
        let _silent = TcpStream::connect(address).await.unwrap();
        let mut wrong = TcpStream::connect(address).await.unwrap();
        wrong.write_all(&[b'0'; 64]).await.unwrap();
        let mut right = TcpStream::connect(address).await.unwrap();
        let greeting = format!("{}\n", invitation.token);
        right.write_all(greeting.as_bytes()).await.unwrap();
        let accepted = invitation.accept().await.unwrap();
        assert_eq!(accepted.peer_addr().unwrap(), right.local_addr().unwrap());
    }
}
