//! Keeping from the parser a server's message that is small as text and huge once parsed.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use protocol::check_json_size;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId};
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, HttpStatusError, InsufficientScopeError, StreamableHttpClient,
    StreamableHttpPostResponse, StreamableHttpResponseLimits,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use sse_stream::{Sse, SseStream};

use super::fault::{HttpError, TOO_MANY_VALUES};
use crate::limits::SERVER_MESSAGE_BYTES;

type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;
type Posted = Result<StreamableHttpPostResponse, HttpError>;

/// What to parse in place of a message that has too many values: an error for whoever awaits it.
pub fn stand_in(message: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Envelope {
        id: RequestId,
        method: Option<IgnoredAny>,
    }
    let cause = check_json_size(message).err()?.to_string();
    Some(match serde_json::from_slice(message) {
        Ok(Envelope { id, method: None }) => {
            let error = json!({"code": TOO_MANY_VALUES.0, "message": cause});
            json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
        }
        _ => String::new(),
    })
}

/// An HTTP client whose messages are measured before they are parsed.
#[derive(Clone)]
pub struct Measured(pub reqwest::Client);

impl StreamableHttpClient for Measured {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Posted {
        let limits = StreamableHttpResponseLimits::default();
        self.post_message_with_response_limits(uri, message, session, token, headers, limits)
            .await
    }

    async fn post_message_with_response_limits(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
        limits: StreamableHttpResponseLimits,
    ) -> Posted {
        let is_about_tools = matches!(&message, JsonRpcMessage::Request(it)
            if matches!(it.request, ClientRequest::CallToolRequest(_) | ClientRequest::ListToolsRequest(_)));
        if !is_about_tools {
            let posted = (self.0)
                .post_message_with_response_limits(uri, message, session, token, headers, limits);
            return Ok(match posted.await? {
                StreamableHttpPostResponse::Sse(events, session) => {
                    StreamableHttpPostResponse::Sse(measured(events), session)
                }
                other => other,
            });
        }
        // `rmcp` parses a JSON body as soon as it has it, so these are posted here.
        let mut request = (self.0.post(&*uri).json(&message))
            .header(ACCEPT, "text/event-stream, application/json")
            .headers(headers.into_iter().collect());
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(session) = &session {
            request = request.header(HEADER_SESSION_ID, &**session);
        }
        read_reply(request.send().await?, session.is_some()).await
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        self.0.delete_session(uri, session, token, headers).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        let limit = SERVER_MESSAGE_BYTES;
        let opened = (self.0)
            .get_stream_with_max_sse_event_size(uri, session, last_event, token, headers, limit);
        opened.await.map(measured)
    }
}

fn measured(events: impl Stream<Item = Result<Sse, sse_stream::Error>> + Send + 'static) -> Events {
    let measure = |mut event: Sse| {
        event.data = (event.data).map(|data| stand_in(data.as_bytes()).unwrap_or(data));
        event
    };
    events.map_ok(measure).boxed()
}

async fn read_reply(response: Response, has_session: bool) -> Posted {
    let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
    let status = response.status();
    match (status, header(WWW_AUTHENTICATE)) {
        (StatusCode::UNAUTHORIZED, Some(challenge)) => {
            return Err(HttpError::AuthRequired(AuthRequiredError::new(challenge)));
        }
        (StatusCode::FORBIDDEN, Some(challenge)) => {
            let refusal = InsufficientScopeError::new(challenge, None);
            return Err(HttpError::InsufficientScope(refusal));
        }
        (StatusCode::ACCEPTED | StatusCode::NO_CONTENT, _) => {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        (StatusCode::NOT_FOUND, _) if has_session => return Err(HttpError::SessionExpired),
        _ => {}
    }
    let kind = header(CONTENT_TYPE).unwrap_or_default().to_lowercase();
    if status.is_success() && kind.starts_with("text/event-stream") {
        return Ok(StreamableHttpPostResponse::Sse(events_of(response), None));
    }
    let body = body_of(response).await?;
    let body = stand_in(&body).map_or(body, String::into_bytes);
    let may_explain = !matches!(status.as_u16(), 401 | 403 | 429);
    match crate::json::parse(&body) {
        Ok(error @ JsonRpcMessage::Error(_)) if may_explain => {
            Ok(StreamableHttpPostResponse::Json(error, None))
        }
        _ if !status.is_success() => Err(HttpStatusError::new(status.as_u16(), None).into()),
        Ok(message) => Ok(StreamableHttpPostResponse::Json(message, None)),
        Err(_) => Err(HttpError::UnexpectedServerResponse("it is not MCP".into())),
    }
}

const TOO_LARGE: HttpError = HttpError::ResponseBodyTooLarge {
    max_size: SERVER_MESSAGE_BYTES,
};

async fn body_of(mut response: Response) -> Result<Vec<u8>, HttpError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > SERVER_MESSAGE_BYTES {
            return Err(TOO_LARGE);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The stream fails once more than a message's worth has come with no event.
fn events_of(response: Response) -> Events {
    let pending = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&pending);
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk?;
        match counted.fetch_add(chunk.len(), Ordering::Relaxed) > SERVER_MESSAGE_BYTES {
            true => Err(TOO_LARGE),
            false => Ok(chunk),
        }
    });
    let events = SseStream::from_bytes_stream(chunks);
    measured(events.inspect(move |_| pending.store(0, Ordering::Relaxed)))
}
