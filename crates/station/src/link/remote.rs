//! A command's requests to the running station. `http/browser.rs` answers them.

use std::time::Duration;

use futures::{StreamExt, stream::BoxStream};
use guidance::MAY_HAVE_HAPPENED;
use protocol::link::{Client, Workflows};
use protocol::{Decoder, error_text};
use serde::Serialize;
use tokio::sync::mpsc;

use super::{Call, Door, Update, Updates};

const RECONNECT_EVERY: Duration = Duration::from_secs(1);
/// A station on this computer that is not frozen answers at once, and then sends pings.
const SILENCE_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Remote {
    door: Door,
    http: reqwest::Client,
}

impl Remote {
    pub fn new(door: Door) -> reqwest::Result<Self> {
        let http = crate::model::http_client()
            .no_proxy()
            .tls_certs_only([])
            .read_timeout(SILENCE_LIMIT)
            .build()?;
        Ok(Self { door, http })
    }

    pub fn call(&self, call: Call) -> Updates {
        let (remote, (sender, updates)) = (self.clone(), mpsc::unbounded_channel());
        tokio::spawn(async move {
            tokio::select! {
                Err(cause) = remote.relay(&call, &sender) => drop(sender.send(Update::Ended(Err(cause)))),
                () = sender.closed() => {}
            }
        });
        updates
    }

    async fn relay(&self, call: &Call, to: &mpsc::UnboundedSender<Update>) -> Result<(), String> {
        let (mut reply, mut decoder) = (self.post("call", call).await?, Decoder::default());
        while let Ok(Some(chunk)) = reply.chunk().await {
            let mut updates = Vec::new();
            (decoder.push(&chunk, &mut updates))
                .map_err(|error| format!("The result is lost: {error}."))?;
            let has_ended = matches!(updates.last(), Some(Update::Ended(_)));
            updates.into_iter().for_each(|update| drop(to.send(update)));
            if has_ended {
                return Ok(());
            }
        }
        Err(unanswered())
    }

    pub async fn workflows(&self) -> Option<Workflows> {
        self.post("workflows", &()).await.ok()?.json().await.ok()?
    }

    pub async fn missed(&self, client: Client, request: String) {
        _ = self.post("missed", &(client, request)).await;
    }

    /// Outlasts the station's restarts.
    pub fn watch(&self, client: Option<Client>) -> BoxStream<'static, ()> {
        let (remote, (changed, mut changes)) = (self.clone(), mpsc::channel(1));
        tokio::spawn(async move {
            let follow = async {
                let mut known = remote.workflows().await.unwrap_or_default();
                loop {
                    let mut reply = remote.post("watch", &client).await.ok();
                    loop {
                        let now = remote.workflows().await.unwrap_or_default();
                        if std::mem::replace(&mut known, now) != known {
                            _ = changed.try_send(());
                        }
                        let Some(open) = &mut reply else { break };
                        if !matches!(open.chunk().await, Ok(Some(_))) {
                            reply = None;
                        }
                    }
                    tokio::time::sleep(RECONNECT_EVERY).await;
                }
            };
            tokio::select! {
                () = follow => {}
                () = changed.closed() => {}
            }
        });
        futures::stream::poll_fn(move |context| changes.poll_recv(context)).boxed()
    }

    async fn post(&self, route: &str, body: &impl Serialize) -> Result<reqwest::Response, String> {
        let not_running = || {
            format!(
                "No station is running on the data folder {}. Ask the user to start it with `bridge-station serve`.",
                self.door.data.display()
            )
        };
        let address = self.door.address().ok_or_else(not_running)?;
        let token = (self.door.token())
            .map_err(|error| format!("The station's token cannot be read: {error}."))?;
        let request = self.http.post(format!("{address}/api/browser/{route}"));
        match request.bearer_auth(token.expose()).json(body).send().await {
            Ok(reply) if reply.status().is_success() => Ok(reply),
            Ok(refusal) => {
                let (status, body) = (refusal.status(), refusal.text().await.unwrap_or_default());
                let cause = error_text(&body).unwrap_or_else(|| status.to_string());
                Err(format!("The station refused the call: {cause}"))
            }
            Err(error) if error.is_connect() => Err(not_running()),
            Err(_) => Err(unanswered()),
        }
    }
}

fn unanswered() -> String {
    format!("The station stopped answering before the call ended. {MAY_HAVE_HAPPENED}")
}
