//! What a process prints, passed on within bounds.

use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio_util::sync::CancellationToken;

const WINDOW: Duration = Duration::from_secs(10);
/// In one window. The rest is read and dropped.
const LOGGED_BYTES: usize = 64 * 1024;
/// In one window. More than this ends the process.
const FLOOD_BYTES: usize = 128 * 1024 * 1024;
const LINE_BYTES: u64 = 4096;
/// What the log adds to each line, so that a stream of short ones is bounded too.
const LINE_OVERHEAD: usize = 64;

pub async fn read_output(
    label: &str,
    stream: impl AsyncRead + Unpin,
    flooded: &CancellationToken,
    pass_on: impl Fn(&str),
) {
    let mut stream = BufReader::with_capacity(64 * 1024, stream);
    let (mut window, mut spent) = (Instant::now(), 0);
    while let Ok(available @ 1..) = stream.fill_buf().await.map(<[u8]>::len) {
        if window.elapsed() > WINDOW {
            (window, spent) = (Instant::now(), 0);
        }
        if spent > FLOOD_BYTES {
            return flooded.cancel();
        }
        if spent > LOGGED_BYTES {
            stream.consume(available);
            spent += available;
            continue;
        }
        let mut line = Vec::new();
        let mut bounded = (&mut stream).take(LINE_BYTES);
        let _ = bounded.read_until(b'\n', &mut line).await;
        spent += line.len() + LINE_OVERHEAD;
        let text = String::from_utf8_lossy(&line).replace(|c: char| c.is_control(), " ");
        pass_on(text.trim_end());
        if spent > LOGGED_BYTES {
            tracing::warn!("[{label}] prints too much; some of its output is left out");
        }
    }
}
