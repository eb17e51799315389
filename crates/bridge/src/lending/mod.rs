//! Lending: a station on this computer offers its plugins to the active station, through the panel.

mod names;
mod offer;
mod search;

pub use self::offer::{Lent, Loan, MAX_ACTIONS, Offer, Route, arguments_of};
use crate::{
    address::BaseUrl,
    registry::{Registry, Station},
};

/// Whether a station may be asked for plugins. It lends only if it also announces them.
pub fn may_lend(station: &Station) -> bool {
    station.base_url.is_loopback() && station.auth.is_some()
}

/// The stations, besides itself, whose plugins `borrower` may have. `allowed` holds the stations
/// for which the user has turned that on.
pub fn other_lenders<'a>(
    registry: &'a Registry,
    borrower: &BaseUrl,
    allowed: &[BaseUrl],
) -> Vec<&'a Station> {
    let lends = |station: &&Station| {
        allowed.contains(borrower) && station.base_url != *borrower && may_lend(station)
    };
    registry.stations.iter().filter(lends).collect()
}
