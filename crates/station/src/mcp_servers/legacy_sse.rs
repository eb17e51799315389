//! The HTTP+SSE transport of MCP 2024-11-05, which many READMEs still name and `rmcp` has dropped.

use std::sync::Arc;

use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::Url;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::streamable_http_client::StreamableHttpClient;
use sse_stream::Sse;

use super::fault::{Fault, HttpError};
use super::pulse::{MESSAGE_COST, Pulse};
use super::remote::Http;
use crate::limits::SERVER_MESSAGE_BYTES;

/// Replies come down one standing stream, whose first event says where to post requests.
pub struct LegacySse {
    http: Http,
    endpoint: Url,
    events: BoxStream<'static, Result<Sse, sse_stream::Error>>,
    pulse: Arc<Pulse>,
}

impl LegacySse {
    pub async fn open(http: Http, url: &Url, pulse: Arc<Pulse>) -> Result<Self, Fault> {
        let opened = http.get_stream_with_max_sse_event_size(
            url.as_str().into(),
            None,
            None,
            None,
            Default::default(),
            SERVER_MESSAGE_BYTES,
        );
        let mut events = opened.await.map_err(|error| Fault::of(&error))?;
        let mut endpoint = None;
        while endpoint.is_none()
            && let Some(Ok(event)) = events.next().await
        {
            endpoint = event
                .data
                .filter(|_| event.event.as_deref() == Some("endpoint"));
        }
        let endpoint = endpoint
            .and_then(|it| url.join(&it).ok())
            .ok_or(Fault::Closed)?;
        if endpoint.origin() != url.origin() {
            return Err(Fault::Other(
                "it asked for its messages to be sent to another site".into(),
            ));
        }
        Ok(Self {
            http,
            endpoint,
            events,
            pulse,
        })
    }
}

impl Transport<RoleClient> for LegacySse {
    type Error = HttpError;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), HttpError>> + Send + 'static {
        let (http, endpoint) = (self.http.clone(), self.endpoint.as_str().into());
        async move {
            http.post_message(endpoint, message, None, None, Default::default())
                .await
                .map(drop)
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        while let Some(Ok(event)) = self.events.next().await {
            if let Some(Ok(message)) = event.data.as_deref().map(serde_json::from_str) {
                return Some(message);
            }
            self.pulse.count(MESSAGE_COST);
        }
        self.pulse.end(Fault::Closed);
        None
    }

    async fn close(&mut self) -> Result<(), HttpError> {
        Ok(())
    }
}
