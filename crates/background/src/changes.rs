//! Changing the registry for a page, and letting go of what a change leaves behind.

use std::time::Duration;

use chrome::permissions::{self, Permissions};
use chrome::timer;
use client::{ApiError, browser_fault, revocations};
use extension_state::address::BaseUrl;
use extension_state::host_access;
use extension_state::registry::{Change, Discarded, Registry};
use futures::future::join_all;
use wasm_bindgen_futures::spawn_local;

use crate::{report, store::Transaction};

const REVOKING: Duration = Duration::from_secs(15 * 60);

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
        revocations::forget(removed).await?;
        give_up_access(removed).await?;
    }
    Ok(())
}

pub async fn revoke(discarded: Option<Discarded>) {
    let Some(discarded) = discarded else { return };
    match revocations::revoke(discarded).await {
        Ok(true) => spawn_local(keep_revoking()),
        Ok(false) => {}
        Err(error) => report(error),
    }
}

/// Each try keeps the worker awake, so this ends. After that it is up to an open page, or to the
/// worker's next start.
async fn keep_revoking() {
    for _ in 0..REVOKING.div_duration_f32(revocations::EVERY) as u32 {
        timer::sleep(revocations::EVERY).await;
        if !revocations::retry().await {
            break;
        }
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
