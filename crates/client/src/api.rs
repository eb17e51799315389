//! Authenticated requests to one station.

use std::{pin::pin, time::Duration};

use extension_state::address::BaseUrl;
use extension_state::api_error::ApiError;
use extension_state::registry::{Station, StationId};
use futures::{
    FutureExt,
    future::{join, select},
};
use js_sys::{Array, Uint8Array};
use protocol::{AccessToken, AuthStatus, Extra, Upload};
use serde::{Serialize, de::DeserializeOwned};
use web_sys::{Blob, BlobPropertyBag, FormData};

use crate::http::{Body, Chunks, Request, decode, limited};
use crate::{auth, browser_fault, stations, worker};

const READ_LIMIT: Duration = Duration::from_secs(60);
/// Long enough for a large upload, or a route that waits on a model or a plugin.
const WRITE_LIMIT: Duration = Duration::from_secs(180);
const ASK_IF_FROZEN_EVERY: Duration = Duration::from_secs(15);

/// A station's API. It holds no token: each call reads the stored one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Api {
    station: StationId,
}

impl Api {
    pub fn new(station: StationId) -> Self {
        Self { station }
    }

    pub fn station_id(&self) -> &StationId {
        &self.station
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        decode(&self.whole(Request::get(path), READ_LIMIT).await?)
    }

    /// Asks at once, and decodes the reply when `ready` has come too.
    pub async fn get_when<T: DeserializeOwned>(
        &self,
        path: &str,
        ready: impl Future<Output = ()>,
    ) -> Result<T, ApiError> {
        let (body, ()) = join(self.whole(Request::get(path), READ_LIMIT), ready).await;
        decode(&body?)
    }

    pub async fn post<B: Serialize, T: DeserializeOwned>(
        &self,
        path: &str,
        body: &B,
    ) -> Result<T, ApiError> {
        decode(&self.whole(Request::post(path, body)?, WRITE_LIMIT).await?)
    }

    pub async fn patch<B: Serialize, T: DeserializeOwned>(
        &self,
        path: &str,
        body: &B,
    ) -> Result<T, ApiError> {
        let request = Request {
            method: "PATCH",
            path,
            body: Body::json(body)?,
        };
        decode(&self.whole(request, WRITE_LIMIT).await?)
    }

    pub async fn delete<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        let request = Request {
            method: "DELETE",
            path,
            body: Body::Empty,
        };
        decode(&self.whole(request, WRITE_LIMIT).await?)
    }

    /// Posts `body` and returns the reply as it arrives, with no time limit.
    pub async fn stream<B: Serialize>(&self, path: &str, body: &B) -> Result<Chunks, ApiError> {
        let chunks = self.send(&Request::post(path, body)?).await?;
        let is_web_page = chunks
            .header("content-type")
            .is_some_and(|kind| kind.starts_with("text/html"));
        if is_web_page {
            Err(ApiError::NotAStation)
        } else {
            Ok(chunks)
        }
    }

    /// Fetches a file, by its path or by its full address on this station.
    pub async fn blob(&self, path: &str) -> Result<Blob, ApiError> {
        limited(WRITE_LIMIT, async {
            let mut chunks = self.send(&Request::get(path)).await?;
            let parts = Array::of1(&Uint8Array::from(chunks.read_all().await?.as_slice()));
            let options = BlobPropertyBag::new();
            options.set_type(&chunks.header("content-type").unwrap_or_default());
            Blob::new_with_u8_array_sequence_and_options(&parts, &options).map_err(browser_fault)
        })
        .await
    }

    /// A station takes the stored file's extension from `file_name`.
    pub async fn upload(&self, file: &Blob, file_name: &str) -> Result<Upload, ApiError> {
        let form = FormData::new().map_err(browser_fault)?;
        form.append_with_blob_and_filename("file", file, file_name)
            .map_err(browser_fault)?;
        let request = Request {
            method: "POST",
            path: "/api/upload",
            body: Body::Form(form),
        };
        decode(&self.whole(request, WRITE_LIMIT).await?)
    }

    /// What the station announces beyond a Greenhouse server; nothing if it cannot be asked.
    pub async fn extras(&self) -> Vec<Extra> {
        self.status()
            .await
            .map(|status| status.extras)
            .unwrap_or_default()
    }

    /// For requests that may rightly take minutes. They are given up once the station stops
    /// answering its simplest route too.
    pub async fn unless_frozen<T>(
        &self,
        work: impl Future<Output = Result<T, ApiError>>,
    ) -> Result<T, ApiError> {
        let frozen = self.frozen().map(|()| Err(ApiError::TimedOut));
        select(pin!(work), pin!(frozen)).await.factor_first().0
    }

    async fn frozen(&self) {
        loop {
            chrome::timer::sleep(ASK_IF_FROZEN_EVERY).await;
            if self.status().await == Err(ApiError::TimedOut) {
                return;
            }
        }
    }

    async fn status(&self) -> Result<AuthStatus, ApiError> {
        auth::status(&self.stored().await?.base_url).await
    }

    async fn whole(&self, request: Request<'_>, limit: Duration) -> Result<Vec<u8>, ApiError> {
        limited(limit, async { self.send(&request).await?.read_all().await }).await
    }

    async fn send(&self, request: &Request<'_>) -> Result<Chunks, ApiError> {
        let (base_url, token) = self.credentials().await?;
        match request.send(&base_url, Some(&token)).await {
            Err(ApiError::Refused { status: 401, .. } | ApiError::Denied(_)) => {}
            reply => return reply,
        }
        if self.credentials().await?.1 == token {
            worker::refresh(&self.station, token).await?;
        }
        let (base_url, token) = self.credentials().await?;
        request.send(&base_url, Some(&token)).await
    }

    pub(crate) async fn stored(&self) -> Result<Station, ApiError> {
        let registry = stations::read().await?.registry;
        registry
            .station(&self.station)
            .cloned()
            .ok_or(ApiError::SignedOut)
    }

    async fn credentials(&self) -> Result<(BaseUrl, AccessToken), ApiError> {
        let station = self.stored().await?;
        Ok((
            station.base_url,
            station.auth.ok_or(ApiError::SignedOut)?.access_token,
        ))
    }
}
