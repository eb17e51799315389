//! Asks each station that may lend for its plugins.

use bridge::{
    lending::{Loan, Offer, may_lend, other_lenders},
    registry::Station,
};
use client::{
    ApiError, plugins,
    settings::{PLUGIN_BORROWERS, WORKFLOWS},
};
use futures::future::join_all;
use protocol::{Extra, PluginList};

use crate::link::Link;

/// Why some plugins are not on offer. None of these stops a turn.
#[derive(Clone, PartialEq)]
pub enum Trouble {
    /// The station of this name gave no list.
    Down(String),
    /// Lending is on for the active station, and no station is there to lend.
    NoLender,
    Broken {
        plugin: String,
        error: String,
    },
    /// In the lender's words, such as that its folder is not trusted.
    Hindered(String),
}

pub async fn gather(link: Link) -> (Offer, Vec<Trouble>) {
    let (stations, allowed, saved, ()) = futures::join!(
        client::stations::read(),
        PLUGIN_BORROWERS.get(),
        WORKFLOWS.get(),
        link.acquaint(),
    );
    let (registry, active) = (stations.unwrap_or_default().registry, link.base_url());
    let own = (registry.at(&active)).filter(|it| may_lend(it) && link.announces(Extra::Plugins));
    let lenders = own
        .into_iter()
        .chain(other_lenders(&registry, &active, &allowed));
    let ask = async |station: &Station| -> Result<Option<PluginList>, ApiError> {
        if station.base_url != active && !plugins::are_at(&station.base_url).await? {
            return Ok(None);
        }
        plugins::list(&station.id).await
    };

    let (mut loans, mut troubles) = (Vec::new(), Vec::new());
    for (station, listed) in lenders.clone().zip(join_all(lenders.map(&ask)).await) {
        match listed {
            Ok(Some(list)) => {
                troubles.extend(reported(&list));
                let lender = station.id.clone();
                loans.push(Loan { lender, list });
            }
            Ok(None) => {}
            Err(_) => troubles.push(Trouble::Down(station.name.clone())),
        }
    }
    if allowed.contains(&active) && loans.is_empty() && troubles.is_empty() {
        troubles.push(Trouble::NoLender);
    }
    let saved = saved.into_iter().map(|saved| saved.0).collect();
    (Offer::new(loans, saved), troubles)
}

fn reported(list: &PluginList) -> impl Iterator<Item = Trouble> {
    let broken = list.plugins.iter().flat_map(|plugin| {
        plugin.errors.iter().map(|error| Trouble::Broken {
            plugin: plugin.name.clone(),
            error: error.clone(),
        })
    });
    broken.chain(list.problems.iter().cloned().map(Trouble::Hindered))
}
