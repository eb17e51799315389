//! Refusals, in the protocol's shapes.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::agent::StartError;
use crate::profile::UnknownProfile;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("{0}")]
    BadRequest(String),
    /// The access token is missing, revoked or expired.
    #[error("Unauthorized")]
    NeedsAuth,
    /// A password or refresh token is wrong.
    #[error("{0}")]
    Denied(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0} not found")]
    NotFound(&'static str),
    #[error("{0}")]
    Conflict(&'static str),
    #[error("{0}")]
    TooLarge(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl ApiError {
    pub fn bad_request(cause: impl ToString) -> Self {
        Self::BadRequest(cause.to_string())
    }

    fn status(&self) -> StatusCode {
        match self {
            Self::BadRequest(_) => StatusCode::BAD_REQUEST,
            Self::NeedsAuth | Self::Denied(_) => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Store(StoreError::Full) => StatusCode::INSUFFICIENT_STORAGE,
            Self::Store(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// Routes under `/api/agent/` nest the message.
    pub(super) fn into_agent_response(self) -> Response {
        let kind = match self {
            Self::NeedsAuth | Self::Denied(_) | Self::Forbidden(_) => "auth_error",
            Self::Store(_) => "server_error",
            _ => "invalid_request_error",
        };
        self.respond(json!({"error": {"message": self.to_string(), "type": kind}}))
    }

    fn respond(&self, body: serde_json::Value) -> Response {
        if let Self::Store(error) = self {
            tracing::error!("{error}");
        }
        (self.status(), Json(body)).into_response()
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut body = json!({"error": self.to_string()});
        if matches!(self, Self::NeedsAuth) {
            body["needsAuth"] = json!(true);
        }
        self.respond(body)
    }
}

impl From<UnknownProfile> for ApiError {
    fn from(error: UnknownProfile) -> Self {
        Self::bad_request(error)
    }
}

impl From<StartError> for ApiError {
    fn from(error: StartError) -> Self {
        match error {
            StartError::SessionGone => Self::NotFound("Session"),
            StartError::TooLarge(_) => Self::TooLarge(error.to_string()),
            StartError::Store(error) => Self::Store(error),
            StartError::NoQuestion | StartError::TooManyImages | StartError::UnknownImage(_) => {
                Self::bad_request(error)
            }
        }
    }
}
