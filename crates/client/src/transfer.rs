//! Moving settings between storage and a settings file.

use std::collections::BTreeSet;

use actions::Host;
use chrome::ChromeError;
use extension_state::api_error::ApiError;
use extension_state::instructions;
use extension_state::settings_file::{ListedStation, Settings};

use crate::settings::{
    INSTRUCTIONS, MODE, PROFILE, PROMPTS, SENSITIVE_SITES, STRICT, TRUSTED_SITES, WORKFLOWS,
};
use crate::{browser_fault, commands, stations};

/// Everything but the theme and the language, which are not in `chrome.storage`.
pub async fn export() -> Result<Settings, ApiError> {
    let listed = stations::load().await?.stations.into_iter();
    Ok(Settings {
        stations: listed
            .map(|station| ListedStation {
                base_url: station.base_url,
                name: station.name,
            })
            .collect(),
        profile: PROFILE.get().await,
        mode: Some(MODE.get().await),
        strict: Some(STRICT.get().await),
        trusted_sites: TRUSTED_SITES.get().await,
        sensitive_sites: SENSITIVE_SITES.get().await,
        prompts: PROMPTS.get().await,
        workflows: WORKFLOWS.get().await.into_iter().map(|it| it.0).collect(),
        instructions: INSTRUCTIONS.get().await,
        theme: None,
        language: None,
    })
}

/// Adds to the lists and replaces the single choices. It removes nothing and signs nobody out.
pub async fn import(mut settings: Settings) -> Result<(), ApiError> {
    let listed = std::mem::take(&mut settings.stations);
    store(settings).await.map_err(browser_fault)?;
    stations::add(
        listed
            .into_iter()
            .map(|station| (station.base_url, station.name)),
    )
    .await
}

async fn store(settings: Settings) -> Result<(), ChromeError> {
    // First, since these are the writes that can meet the storage quota.
    commands::merge(settings.prompts, settings.workflows).await?;
    if !settings.instructions.is_empty() {
        // The review has refused a file whose instructions do not fit.
        INSTRUCTIONS
            .update(|list| _ = instructions::merge(list, settings.instructions))
            .await?;
    }
    SENSITIVE_SITES
        .update(|hosts| add_new(hosts, settings.sensitive_sites))
        .await?;
    TRUSTED_SITES
        .update(|hosts| add_new(hosts, settings.trusted_sites))
        .await?;
    if let Some(mode) = settings.mode {
        MODE.set(&mode).await?;
    }
    if let Some(strict) = settings.strict {
        STRICT.set(&strict).await?;
    }
    if settings.profile.is_some() {
        PROFILE.set(&settings.profile).await?;
    }
    Ok(())
}

fn add_new(hosts: &mut Vec<Host>, incoming: Vec<Host>) {
    let mut seen: BTreeSet<_> = hosts.iter().cloned().collect();
    hosts.extend(
        incoming
            .into_iter()
            .filter(|host| seen.insert(host.clone())),
    );
}
