//! Every message between a page and the worker.

use protocol::AccessToken;
use serde::{Deserialize, Serialize};

use crate::api_error::ApiError;
use crate::registry::{Change, StationId};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Request {
    #[serde(rename = "auth:refresh")]
    Refresh {
        station_id: StationId,
        /// The token that got a 401. If another is stored by now, that one is returned instead.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rejected: Option<AccessToken>,
    },
    /// Makes the changes in one write. With none, it only migrates or repairs what is stored.
    #[serde(rename = "stations:change")]
    Change { changes: Vec<Change> },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    ok: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    access_token: Option<AccessToken>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<ApiError>,
}

impl Reply {
    pub fn new(outcome: Result<Option<AccessToken>, ApiError>) -> Self {
        match outcome {
            Ok(access_token) => Self {
                ok: true,
                access_token,
                error: None,
            },
            Err(error) => Self {
                ok: false,
                access_token: None,
                error: Some(error),
            },
        }
    }

    pub fn outcome(self) -> Result<Option<AccessToken>, ApiError> {
        self.error.map_or(Ok(self.access_token), Err)
    }
}

/// The key in `chrome.storage.session` under which the worker leaves a [`PendingRequest`].
pub const PENDING_REQUEST_KEY: &str = "pending-request";

/// A choice from the right-click menu, waiting for the panel of `window_id` to take it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingRequest {
    pub kind: MenuChoice,
    pub text: String,
    pub url: String,
    pub title: String,
    pub window_id: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MenuChoice {
    Explain,
    Translate,
    Save,
}
