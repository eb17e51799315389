//! Asks each station that may lend for its plugins.

use std::sync::Arc;

use client::{
    ApiError, plugins,
    settings::{PLUGIN_BORROWERS, WORKFLOWS},
};
use extension_state::registry::Station;
use futures::future::join_all;
use leptos::prelude::*;
use protocol::{Extra, PluginList};
use session::lending::{Offer, PluginProblem, other_lenders, sort_replies};

use crate::link::Link;

/// What went wrong when the lenders were last asked.
#[derive(Clone, Copy, Default)]
pub struct Lending {
    pub problems: RwSignal<Vec<PluginProblem>>,
    pub dismissed: RwSignal<Vec<PluginProblem>>,
}

impl Lending {
    pub async fn renew(self, link: Link) -> Arc<Offer> {
        let (offer, problems) = gather(link).await;
        self.dismissed.write().retain(|old| problems.contains(old));
        self.problems.set(problems);
        Arc::new(offer)
    }
}

pub async fn gather(link: Link) -> (Offer, Vec<PluginProblem>) {
    let (stations, allowed, saved, ()) = futures::join!(
        client::stations::read(),
        PLUGIN_BORROWERS.get(),
        WORKFLOWS.get(),
        link.acquaint(),
    );
    let (registry, active) = (stations.unwrap_or_default().registry, link.base_url());
    let own = (registry.at(&active)).filter(|it| it.may_lend() && link.announces(Extra::Plugins));
    let lenders = own
        .into_iter()
        .chain(other_lenders(&registry, &active, &allowed));
    let ask = async |station: &Station| -> Result<Option<PluginList>, ApiError> {
        if station.base_url != active && !plugins::are_at(&station.base_url).await? {
            return Ok(None);
        }
        plugins::list(&station.id).await
    };

    let replies = lenders.clone().zip(join_all(lenders.map(&ask)).await);
    let (loans, problems) = sort_replies(replies, allowed.contains(&active));
    let saved = saved.into_iter().map(|saved| saved.0).collect();
    (Offer::new(loans, saved), problems)
}
