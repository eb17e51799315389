//! Lending: a station on this computer offers its plugins to the active station, through the panel.

mod names;
mod offer;
mod page_tools;
mod problem;
mod search;

pub use self::{
    offer::{Lent, Loan, MAX_ACTIONS, Offer, Route, arguments_of},
    page_tools::{PAGE_TOOL, PageTool, PageToolUse},
    problem::{PluginProblem, sort_replies},
};
use extension_state::{
    address::BaseUrl,
    registry::{Registry, Station},
};

/// The stations, besides itself, whose plugins `borrower` may have. `allowed` holds the stations
/// for which the user has turned that on.
pub fn other_lenders<'a>(
    registry: &'a Registry,
    borrower: &BaseUrl,
    allowed: &[BaseUrl],
) -> Vec<&'a Station> {
    let lends = |station: &&Station| {
        allowed.contains(borrower) && station.base_url != *borrower && station.may_lend()
    };
    registry.stations.iter().filter(lends).collect()
}
