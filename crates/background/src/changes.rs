//! Changing the registry for a page, and letting go of what a change leaves behind.

use std::time::Duration;

use chrome::permissions::{self, Permissions};
use chrome::timer;
use client::{ApiError, auth, browser_fault};
use extension_state::address::BaseUrl;
use extension_state::host_access;
use extension_state::registry::{Change, Discarded, Registry};
use futures::future::join_all;

use crate::store::Transaction;

const REVOKE_LIMIT: Duration = Duration::from_secs(3);

pub async fn apply(changes: Vec<Change>) -> Result<(), ApiError> {
    let mut transaction = Transaction::begin().await?;
    let before = origins(&transaction.registry);
    let discarded: Vec<_> = changes
        .into_iter()
        .map(|change| transaction.registry.apply(change))
        .collect();
    let after = origins(&transaction.registry);
    transaction.commit().await?;

    // In this order, since telling a station needs access to it.
    join_all(discarded.into_iter().map(revoke)).await;
    for removed in before.iter().filter(|origin| !after.contains(origin)) {
        give_up_access(removed).await?;
    }
    Ok(())
}

/// The tokens are already gone from storage, so a station that is down delays nothing for long.
pub async fn revoke(discarded: Option<Discarded>) {
    if let Some(discarded) = discarded {
        timer::within(REVOKE_LIMIT, auth::revoke(discarded)).await;
    }
}

async fn give_up_access(removed: &BaseUrl) -> Result<(), ApiError> {
    // Read afresh: the station may have been added again in the meantime.
    let transaction = Transaction::begin().await?;
    let granted = permissions::all().await.map_err(browser_fault)?.origins;
    let unneeded = host_access::unneeded(&granted, removed, &origins(&transaction.registry));
    if !unneeded.is_empty() {
        permissions::remove(&Permissions::origins(unneeded))
            .await
            .map_err(browser_fault)?;
    }
    Ok(())
}

fn origins(registry: &Registry) -> Vec<BaseUrl> {
    registry
        .stations
        .iter()
        .map(|station| station.base_url.clone())
        .collect()
}
