//! Turns the parts of a request into types, or into a refusal that names the cause.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{BodyDataStream, HttpBody};
use axum::extract::{
    FromRequest, FromRequestParts, OptionalFromRequestParts, Path, Query, Request,
};
use axum::http::{HeaderMap, header, request::Parts};
use futures::StreamExt;
use protocol::SessionId;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{ApiError, Reply};
use crate::limits::{REQUEST_BYTES, too_large};
use crate::secret::Secret;
use crate::store::{Session, User};
use crate::{Station, json};

const DRAIN_TIME: Duration = Duration::from_secs(5);

pub fn bearer(headers: &HeaderMap) -> Option<Secret> {
    let (scheme, token) = headers
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?
        .split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| Secret::new(token.trim()))
}

/// `None` when no token was sent; a bad token is refused.
impl OptionalFromRequestParts<Arc<Station>> for User {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, station: &Arc<Station>) -> Reply<Option<Self>> {
        if !parts.headers.contains_key(header::AUTHORIZATION) {
            return Ok(None);
        }
        let token = bearer(&parts.headers).ok_or(ApiError::NeedsAuth)?;
        station
            .store
            .user_of(&token)
            .await?
            .map(Some)
            .ok_or(ApiError::NeedsAuth)
    }
}

impl FromRequestParts<Arc<Station>> for User {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, station: &Arc<Station>) -> Reply<Self> {
        <Option<Self> as FromRequestParts<_>>::from_request_parts(parts, station)
            .await?
            .ok_or(ApiError::NeedsAuth)
    }
}

/// The signed-in user, if that is the station's first account.
pub struct Owner(pub User);

impl FromRequestParts<Arc<Station>> for Owner {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, station: &Arc<Station>) -> Reply<Self> {
        let user = <User as FromRequestParts<_>>::from_request_parts(parts, station).await?;
        let refusal = "This is only for the station's owner, its first account.";
        (user.is_owner.then_some(Self(user))).ok_or_else(|| ApiError::Forbidden(refusal.into()))
    }
}

/// The signed-in user's session that the path names. Another account's is not found.
impl FromRequestParts<Arc<Station>> for Session {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, station: &Arc<Station>) -> Reply<Self> {
        #[derive(Deserialize)]
        struct Named {
            session: SessionId,
        }
        let user = <User as FromRequestParts<_>>::from_request_parts(parts, station).await?;
        let path = <Path<Named> as FromRequestParts<_>>::from_request_parts(parts, station).await;
        let id = path.map_err(ApiError::bad_request)?.0.session;
        station
            .store
            .session(&user, &id)
            .await?
            .ok_or(ApiError::NotFound("Session"))
    }
}

/// A JSON body of at most `LIMIT` bytes. An empty body reads as `{}`.
pub struct Body<T, const LIMIT: usize = REQUEST_BYTES>(pub T);

impl<T: DeserializeOwned, S: Sync, const LIMIT: usize> FromRequest<S> for Body<T, LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Reply<Self> {
        let bytes = read_body(request.into_body(), LIMIT).await?;
        let parsed = json::parse(if bytes.is_empty() { b"{}" } else { &bytes });
        parsed.map(Self).map_err(invalid_json)
    }
}

pub fn invalid_json(error: serde_json::Error) -> ApiError {
    ApiError::BadRequest(format!("The request's JSON is not valid here: {error}."))
}

/// Refuses an oversized body as soon as that is known, without holding it in memory.
pub async fn read_body(body: axum::body::Body, limit: usize) -> Reply<Vec<u8>> {
    let mut is_too_large = body.size_hint().lower() > limit as u64;
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while !is_too_large {
        let Some(chunk) = chunks.next().await else {
            return Ok(bytes);
        };
        bytes.extend_from_slice(&chunk.map_err(ApiError::bad_request)?);
        is_too_large = bytes.len() > limit;
    }
    discard(chunks);
    Err(ApiError::TooLarge(too_large("The request", limit)))
}

/// Closing on a client that is still sending resets the connection, and it never sees the refusal.
fn discard(chunks: BodyDataStream) {
    let drain = chunks
        .take_while(|chunk| std::future::ready(chunk.is_ok()))
        .count();
    tokio::spawn(tokio::time::timeout(DRAIN_TIME, drain));
}

/// The query string. A value that is empty or does not parse counts as absent.
pub struct Params(HashMap<String, String>);

impl Params {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.text(name)?.parse().ok()
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.text(name), Some("true" | "1"))
    }

    pub fn limit(&self, default: u32, most: u32) -> u32 {
        self.number("limit")
            .filter(|limit| *limit > 0)
            .unwrap_or(default)
            .min(most)
    }
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        Query::try_from_uri(&parts.uri)
            .map(|query| Self(query.0))
            .map_err(ApiError::bad_request)
    }
}
