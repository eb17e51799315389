//! One request to a station. It carries no cookies and follows no redirect, so a token or a
//! password reaches the station's own origin or nothing.

use std::{pin::pin, time::Duration};

use chrome::timer::{sleep, within};
use extension_state::{address::BaseUrl, api_error::ApiError};
use futures::future::{Either, LocalBoxFuture, select};
use js_sys::{Date, Promise, Reflect, Uint8Array};
use protocol::AccessToken;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, FormData, Headers, ReadableStreamDefaultReader, RequestCache,
    RequestCredentials, RequestInit, RequestRedirect, Response, ResponseType,
};

use crate::{access, browser_fault};

/// A station that keeps a stream alive pings every 10 s. Its silence is counted in beats and not by
/// the clock, so that a computer that wakes from sleep gives it time to speak.
const BEAT: Duration = Duration::from_secs(5);
const MOST_SILENT_BEATS: u32 = 5;
/// The most that is read of a reply that is not a stream.
const MAX_REPLY_MIB: usize = 256;
const ERROR_BODY_LIMIT: Duration = Duration::from_secs(10);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    pub(crate) fn fetch(url: &str, init: &RequestInit) -> Result<Promise, JsValue>;
}

type Reread = fn(ApiError, &str) -> ApiError;

pub(crate) enum Body {
    Empty,
    Json(String),
    Form(FormData),
}

impl Body {
    pub(crate) fn json(value: &impl Serialize) -> Result<Self, ApiError> {
        serde_json::to_string(value)
            .map(Self::Json)
            .map_err(browser_fault)
    }
}

pub(crate) struct Request<'a> {
    pub method: &'static str,
    pub path: &'a str,
    pub body: Body,
}

impl<'a> Request<'a> {
    pub(crate) fn get(path: &'a str) -> Self {
        Self {
            method: "GET",
            path,
            body: Body::Empty,
        }
    }

    pub(crate) fn post(path: &'a str, body: &impl Serialize) -> Result<Self, ApiError> {
        Ok(Self {
            method: "POST",
            path,
            body: Body::json(body)?,
        })
    }

    /// Resolves when the headers of a successful reply are in. Dropping the future aborts it.
    pub(crate) async fn send(
        &self,
        station: &BaseUrl,
        token: Option<&AccessToken>,
    ) -> Result<Chunks, ApiError> {
        self.send_with(station, token, |error, _| error).await
    }

    /// The same for a route whose refusals mean more. `reread` gets one, and its body.
    pub(crate) async fn send_with(
        &self,
        station: &BaseUrl,
        token: Option<&AccessToken>,
        reread: Reread,
    ) -> Result<Chunks, ApiError> {
        let url = station.join(self.path).ok_or(ApiError::Redirected)?;
        let abort = AbortOnDrop(AbortController::new().map_err(browser_fault)?);
        let init = self.init(token, &abort.0).map_err(browser_fault)?;
        let Ok(response) = JsFuture::from(fetch(&url, &init).map_err(browser_fault)?).await else {
            // A fetch that CORS blocks fails exactly as one that finds no server.
            let allowed = access::is_granted(station).await;
            return Err(if allowed {
                ApiError::Unreachable
            } else {
                ApiError::NoPermission
            });
        };
        let response: Response = response.unchecked_into();
        if response.type_() == ResponseType::Opaqueredirect {
            return Err(ApiError::Redirected);
        }
        let chunks = Chunks::of(&response, abort);
        if response.ok() {
            Ok(chunks)
        } else {
            Err(chunks.into_error(response.status(), reread).await)
        }
    }

    fn init(
        &self,
        token: Option<&AccessToken>,
        abort: &AbortController,
    ) -> Result<RequestInit, JsValue> {
        let init = RequestInit::new();
        let headers = Headers::new()?;
        match &self.body {
            Body::Empty => {}
            Body::Json(text) => {
                headers.set("content-type", "application/json")?;
                init.set_body(&text.into());
            }
            Body::Form(form) => init.set_body(form),
        }
        if let Some(token) = token {
            headers.set("authorization", &format!("Bearer {}", token.expose()))?;
        }
        init.set_method(self.method);
        init.set_headers(&headers);
        init.set_cache(RequestCache::NoStore);
        init.set_credentials(RequestCredentials::Omit);
        init.set_redirect(RequestRedirect::Manual);
        init.set_signal(Some(&abort.signal()));
        Ok(init)
    }
}

pub(crate) struct AbortOnDrop(pub AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn unless_silent<T>(
    work: impl Future<Output = T>,
    beat: &mut LocalBoxFuture<'static, ()>,
) -> Option<T> {
    let mut work = pin!(work);
    for _ in 0..=MOST_SILENT_BEATS {
        if let Either::Left((output, _)) = select(&mut work, &mut *beat).await {
            return Some(output);
        }
        *beat = Box::pin(sleep(BEAT));
    }
    None
}

/// A reply's body as it arrives. Dropping it aborts the request.
pub struct Chunks {
    reader: Option<ReadableStreamDefaultReader>,
    /// Kept across calls, so that dropping the future of `next` loses no chunk.
    pending: Option<JsFuture>,
    /// One timer for many chunks, where pings are expected.
    beat: Option<LocalBoxFuture<'static, ()>>,
    headers: Headers,
    _abort: AbortOnDrop,
}

impl Chunks {
    pub(crate) fn of(response: &Response, abort: AbortOnDrop) -> Self {
        Self {
            reader: (response.body()).map(|body| body.get_reader().unchecked_into()),
            pending: None,
            beat: None,
            headers: response.headers(),
            _abort: abort,
        }
    }

    /// If the station sends pings, a silence then ends in [`ApiError::TimedOut`].
    pub fn expecting_pings(mut self, has_pings: bool) -> Self {
        if has_pings {
            self.beat = Some(Box::pin(sleep(BEAT)));
        }
        self
    }

    /// The next bytes, however long they take. A broken connection gives one error, then `None`.
    pub async fn next(&mut self) -> Option<Result<Vec<u8>, ApiError>> {
        let reader = self.reader.as_ref()?;
        let reading = self.pending.get_or_insert_with(|| reader.read().into());
        let read = match &mut self.beat {
            Some(beat) => unless_silent(reading, beat).await,
            None => Some(reading.await),
        };
        let Some(read) = read else {
            self.reader = None;
            return Some(Err(ApiError::TimedOut));
        };
        self.pending = None;
        let Ok(step) = read else {
            self.reader = None;
            return Some(Err(ApiError::Unreachable));
        };
        let bytes: Uint8Array = Reflect::get(&step, &"value".into()).ok()?.dyn_into().ok()?;
        Some(Ok(bytes.to_vec()))
    }

    pub(crate) fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name).ok().flatten()
    }

    pub(crate) async fn read_all(&mut self) -> Result<Vec<u8>, ApiError> {
        self.read_within(MAX_REPLY_MIB).await
    }

    pub async fn read_within(&mut self, limit_mib: usize) -> Result<Vec<u8>, ApiError> {
        let mut all = Vec::new();
        while let Some(chunk) = self.next().await {
            all.extend(chunk?);
            if all.len() > limit_mib << 20 {
                return Err(ApiError::TooLarge { limit_mib });
            }
        }
        Ok(all)
    }

    async fn into_error(mut self, status: u16, reread: Reread) -> ApiError {
        let body = limited(ERROR_BODY_LIMIT, self.read_all())
            .await
            .unwrap_or_default();
        let now = (Date::now() / 1000.0) as u64;
        let body = String::from_utf8_lossy(&body);
        let error = ApiError::from_reply(status, |name| self.header(name), &body, now);
        reread(error, &body)
    }
}

/// An empty body reads as `null`.
pub(crate) fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    serde_json::from_slice(if body.is_empty() { b"null" } else { body })
        .map_err(|_| ApiError::NotAStation)
}

pub(crate) async fn limited<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, ApiError>>,
) -> Result<T, ApiError> {
    within(limit, work).await.unwrap_or(Err(ApiError::TimedOut))
}
