//! Chrome's permission to reach a station.

use bridge::{address::BaseUrl, api_error::ApiError, host_access};
use chrome::permissions::{self, Permissions};

use crate::browser_fault;

fn permission_for(station: &BaseUrl) -> Permissions {
    Permissions::origins([host_access::pattern_for(station)])
}

pub async fn is_granted(station: &BaseUrl) -> bool {
    permissions::contains(&permission_for(station))
        .await
        .unwrap_or(false)
}

/// Asks for access, if it is missing. Call this in the click handler and await it later.
pub fn request(station: &BaseUrl) -> impl Future<Output = Result<(), ApiError>> + use<> {
    let answer = permissions::request(&permission_for(station));
    let station = station.clone();
    async move {
        match answer.await {
            Ok(true) => Ok(()),
            Ok(false) => Err(ApiError::NoPermission),
            // Outside a user gesture Chrome refuses to ask, even for what it has already granted.
            Err(_) if is_granted(&station).await => Ok(()),
            Err(refusal) => Err(browser_fault(refusal)),
        }
    }
}
