//! Why a server did not start or answer.

use std::error::Error;
use std::iter;
use std::time::Duration;

use protocol::TooManyValues;
use rmcp::ServiceError;
use rmcp::model::ErrorCode;
use rmcp::service::ClientInitializeError;
use rmcp::transport::auth::AuthError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use crate::limits::{MIB, SERVER_MESSAGE_BYTES};

pub type HttpError = StreamableHttpError<reqwest::Error>;

/// Of the error that the station puts in the place of such a reply. JSON-RPC leaves this range free.
pub const TOO_MANY_VALUES: ErrorCode = ErrorCode(-413_000);

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("it did not start: {0}")]
    Unstarted(String),
    #[error("it did not answer within {} seconds", .0.as_secs_f64())]
    Silent(Duration),
    /// How, and with the last that it printed.
    #[error("it exited ({0}){1}")]
    Exited(String, String),
    #[error("it closed the connection")]
    Closed,
    #[error("it flooded the station with output, and was stopped")]
    Flooded,
    #[error("it sent a message larger than the limit of {} MiB", SERVER_MESSAGE_BYTES / MIB)]
    TooLarge,
    #[error("its reply was not read, because {TooManyValues}")]
    TooManyValues,
    #[error("it cannot be reached ({0})")]
    Unreachable(String),
    /// With its `WWW-Authenticate` header, if it sent one.
    #[error("it needs a sign-in")]
    SignIn(Option<String>),
    /// An error of its own, after which it goes on working.
    #[error("it answered with an error: {0}")]
    Refused(String),
    #[error("{0}")]
    Other(String),
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        use ClientInitializeError::*;
        match error {
            LegacyFallbackFailed { fallback, .. } => Self::from(*fallback),
            TransportError { error, .. } => Self::of(&*error.error),
            ConnectionClosed(_) => Self::Closed,
            JsonRpcError(error) => Self::Refused(error.message.into()),
            ResponseTooLarge { .. } => Self::TooLarge,
            ExpectedInitResponse(_) | ExpectedInitResult(_) => {
                Self::Other("its answer is not MCP".into())
            }
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::TransportSend(error) => Self::of(&*error.error),
            ServiceError::TransportClosed => Self::Closed,
            ServiceError::McpError(error) if error.code == TOO_MANY_VALUES => Self::TooManyValues,
            ServiceError::McpError(error) => Self::Refused(error.message.into()),
            ServiceError::ResponseTooLarge { .. } => Self::TooLarge,
            ServiceError::UnexpectedResponse => Self::Other("its answer is not MCP".into()),
            other => Self::Other(other.to_string()),
        }
    }
}

impl Fault {
    /// From an error of a transport or of OAuth.
    pub fn of(error: &(dyn Error + 'static)) -> Self {
        if let Some(error) = error.downcast_ref::<HttpError>() {
            return match error {
                HttpError::AuthRequired(_) | HttpError::InsufficientScope(_) => {
                    Self::SignIn(error.auth_challenge().map(str::to_owned))
                }
                HttpError::UnexpectedServerResponse(said) if said.starts_with("HTTP 401") => {
                    Self::SignIn(None)
                }
                HttpError::HttpStatus(it) if it.status == 401 => Self::SignIn(None),
                HttpError::Auth(error) => Self::of(error),
                HttpError::Client(error) => Self::of(error),
                HttpError::ResponseBodyTooLarge { .. } => Self::TooLarge,
                HttpError::TransportChannelClosed | HttpError::UnexpectedEndOfStream => {
                    Self::Closed
                }
                other => Self::Other(other.to_string()),
            };
        }
        let root = iter::successors(Some(error), |it| (*it).source())
            .last()
            .unwrap_or(error);
        match (
            error.downcast_ref::<AuthError>(),
            error.downcast_ref::<reqwest::Error>(),
        ) {
            (Some(AuthError::AuthorizationRequired), _) => Self::SignIn(None),
            (Some(AuthError::DiscoveryRequestFailed { .. }), _) => {
                Self::Unreachable(root.to_string())
            }
            (_, Some(http)) if http.is_connect() => Self::Unreachable(root.to_string()),
            // Its own words quote the address.
            (_, Some(http)) => Self::Other(http.status().map_or_else(
                || format!("the connection failed ({root})"),
                |it| format!("it answered HTTP {it}"),
            )),
            _ if error.is::<std::io::Error>() => Self::Closed,
            _ => Self::Other(error.to_string()),
        }
    }

    /// Whether a call that ended so is known not to have run.
    pub fn came_before_running(&self) -> bool {
        matches!(
            self,
            Self::Unreachable(_) | Self::SignIn(_) | Self::Refused(_)
        )
    }
}
