//! The registry, held for one read-modify-write.

use chrome::{locks, storage::LOCAL};
use client::stations::{self, Snapshot};
use client::{ApiError, browser_fault, set_aside};
use extension_state::registry::Registry;
use extension_state::stored::{LEGACY_KEY, REGISTRY_KEY};
use serde_json::Map;

/// While one exists, nothing else changes the stored registry.
pub struct Transaction {
    pub registry: Registry,
    before: Snapshot,
    _lock: locks::Lock,
}

impl Transaction {
    pub async fn begin() -> Result<Self, ApiError> {
        let lock = locks::acquire(REGISTRY_KEY).await.map_err(browser_fault)?;
        let before = stations::read().await?;
        Ok(Self {
            registry: before.registry.clone(),
            before,
            _lock: lock,
        })
    }

    pub async fn commit(self) -> Result<(), ApiError> {
        if self.before.is_current() && self.registry == self.before.registry {
            return Ok(());
        }
        let aside = self
            .before
            .unreadable
            .map(|(key, original)| set_aside(key, original));
        let mut writes: Map<_, _> = aside.into_iter().collect();
        writes.insert(
            REGISTRY_KEY.into(),
            serde_json::to_value(&self.registry).map_err(browser_fault)?,
        );
        LOCAL.set_many(&writes).await.map_err(browser_fault)?;
        if self.before.legacy {
            LOCAL.remove(LEGACY_KEY).await.map_err(browser_fault)?;
        }
        Ok(())
    }
}
