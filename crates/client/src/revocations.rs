//! Sign-ins that the user has ended here, and whose station could not be told.

use std::time::Duration;

use chrome::timer;
use extension_state::address::BaseUrl;
use extension_state::api_error::ApiError;
use extension_state::registry::Discarded;
use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::{auth, browser_fault, clock, key::Key};

pub const OWED: Key<Vec<Owed>> = Key::new("unrevoked-sign-ins");
/// How often a station is tried again.
pub const EVERY: Duration = Duration::from_secs(5);

/// The tokens are already gone from the registry, so a station that is down delays nothing for long.
const LIMIT: Duration = Duration::from_secs(3);
/// By then the refresh token has expired by itself.
const KEPT_MS: i64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owed {
    #[serde(flatten)]
    pub sign_in: Discarded,
    /// In Unix milliseconds.
    since: i64,
}

/// Revokes a sign-in now, or keeps it for [`retry`]. True if it was kept.
pub async fn revoke(sign_in: Discarded) -> Result<bool, ApiError> {
    if is_settled(&sign_in).await {
        return Ok(false);
    }
    let since = clock::now();
    let kept = OWED.update(|owed| owed.push(Owed { sign_in, since })).await;
    kept.map(|_| true).map_err(browser_fault)
}

/// Tries each that is owed once more. True if any is left.
pub async fn retry() -> bool {
    let attempt = async |owed: Owed| {
        let is_over = clock::now() - owed.since > KEPT_MS || is_settled(&owed.sign_in).await;
        !is_over
            || OWED
                .update(|all| all.retain(|it| *it != owed))
                .await
                .is_err()
    };
    let left = join_all(OWED.get().await.into_iter().map(attempt)).await;
    left.contains(&true)
}

/// For a station that can no longer be reached, since its access is being given up.
pub async fn forget(station: &BaseUrl) -> Result<(), ApiError> {
    let is_there = |owed: &Owed| owed.sign_in.base_url == *station;
    if OWED.get().await.iter().any(is_there) {
        let forgotten = OWED.update(|all| all.retain(|it| !is_there(it))).await;
        forgotten.map_err(browser_fault)?;
    }
    Ok(())
}

/// Whether the station has been told, or has shown that it has no way to be.
async fn is_settled(sign_in: &Discarded) -> bool {
    matches!(
        timer::within(LIMIT, auth::revoke(sign_in)).await,
        Some(Ok(()) | Err(ApiError::Denied(_)))
    )
}
