//! Refusals, in the protocol's shapes.

use std::time::{Duration, SystemTime};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::accounts::AccountError;
use crate::agent::StartError;
use crate::pairing;
use crate::profile::UnknownProfile;
use crate::store::{FAILURES_PER_ACCOUNT, Refusal, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("{0}")]
    BadRequest(String),
    /// The access token is missing, revoked or expired.
    #[error("Unauthorized")]
    NeedsAuth,
    /// A token other than an account's is wrong.
    #[error("{0}")]
    Denied(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0} not found")]
    NotFound(&'static str),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{}", match .0 {
        Refusal::Invalid => "Invalid or expired refresh token",
        Refusal::PasswordChanged => "The password has been changed. Sign in again.",
        Refusal::Disabled => "This account has been disabled. Ask the station's owner.",
    })]
    SignedOut(Refusal),
    #[error("The team's station that runs this turn cannot be reached.")]
    PeerAway,
    #[error(transparent)]
    Pairing(#[from] pairing::Refusal),
    #[error(transparent)]
    Account(AccountError),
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
            Self::NeedsAuth | Self::Denied(_) | Self::SignedOut(_) => StatusCode::UNAUTHORIZED,
            Self::Pairing(pairing::Refusal::Wait { .. }) => StatusCode::TOO_MANY_REQUESTS,
            Self::Pairing(_) => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Store(StoreError::Full) => StatusCode::INSUFFICIENT_STORAGE,
            Self::Store(StoreError::Overtaken) => StatusCode::CONFLICT,
            Self::PeerAway | Self::Store(StoreError::Unreachable(_)) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Self::Store(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Account(error) => match error {
                AccountError::WrongPassword | AccountError::NoAccounts => StatusCode::UNAUTHORIZED,
                AccountError::Disabled => StatusCode::FORBIDDEN,
                AccountError::Taken(_) => StatusCode::CONFLICT,
                AccountError::Throttled(_) => StatusCode::TOO_MANY_REQUESTS,
                AccountError::Hashing(_) => StatusCode::SERVICE_UNAVAILABLE,
                _ => StatusCode::BAD_REQUEST,
            },
        }
    }

    /// For a client to say in its own words.
    fn code(&self) -> Option<&'static str> {
        match self {
            Self::SignedOut(refusal) => refusal.code(),
            Self::Account(AccountError::Disabled) => Refusal::Disabled.code(),
            Self::Account(AccountError::NoAccounts) => Some("no-accounts"),
            Self::Pairing(pairing::Refusal::Wrong) => Some("wrong-code"),
            Self::Pairing(pairing::Refusal::Ended) => Some("code-ended"),
            _ => None,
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
        if let Some(code) = self.code() {
            body["code"] = json!(code);
        }
        match self {
            Self::Account(AccountError::Throttled(wait)) => {
                (rate_limit(wait), self.respond(body)).into_response()
            }
            Self::Pairing(pairing::Refusal::Wait { seconds }) => {
                ([("retry-after", seconds)], self.respond(body)).into_response()
            }
            _ => self.respond(body),
        }
    }
}

fn rate_limit(wait: Duration) -> [(&'static str, String); 4] {
    let seconds = wait.as_secs() + 1;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    [
        ("retry-after", seconds.to_string()),
        ("x-ratelimit-limit", FAILURES_PER_ACCOUNT.to_string()),
        ("x-ratelimit-remaining", 0.to_string()),
        ("x-ratelimit-reset", (now.as_secs() + seconds).to_string()),
    ]
}

impl From<AccountError> for ApiError {
    fn from(error: AccountError) -> Self {
        match error {
            AccountError::Store(error) => Self::Store(error),
            other => Self::Account(other),
        }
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
            StartError::QuestionGone => Self::Conflict(error.to_string()),
            StartError::TooLarge(_) => Self::TooLarge(error.to_string()),
            StartError::Store(error) => Self::Store(error),
            StartError::NoQuestion | StartError::TooManyImages | StartError::UnknownImage(_) => {
                Self::bad_request(error)
            }
        }
    }
}
