//! Why some plugins are not on offer. None of these stops a turn.

use extension_state::{api_error::ApiError, registry::Station};
use protocol::{PluginList, ServerState};

use super::offer::Loan;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PluginProblem {
    /// The station of this name gave no list.
    Down(String),
    /// Lending is on for the active station, and no station is there to lend.
    NoLender,
    Broken {
        plugin: String,
        error: String,
    },
    /// An MCP server has no tools, for the cause that the lender gives.
    Server {
        name: String,
        cause: String,
    },
    /// In the lender's words, such as that its folder is not trusted.
    Hindered(String),
}

/// What the lenders' replies come to. A station that has no plugins to lend replies with `None`.
pub fn sort_replies<'a>(
    replies: impl IntoIterator<Item = (&'a Station, Result<Option<PluginList>, ApiError>)>,
    is_borrowing: bool,
) -> (Vec<Loan>, Vec<PluginProblem>) {
    let (mut loans, mut problems) = (Vec::new(), Vec::new());
    for (station, reply) in replies {
        match reply {
            Ok(Some(list)) => {
                problems.extend(reported(&list));
                loans.push(Loan {
                    lender: station.id.clone(),
                    list,
                });
            }
            Ok(None) => {}
            Err(_) => problems.push(PluginProblem::Down(station.name.clone())),
        }
    }
    if is_borrowing && loans.is_empty() && problems.is_empty() {
        problems.push(PluginProblem::NoLender);
    }
    (loans, problems)
}

fn reported(list: &PluginList) -> impl Iterator<Item = PluginProblem> {
    let broken = list.plugins.iter().flat_map(|plugin| {
        plugin.errors.iter().map(|error| PluginProblem::Broken {
            plugin: plugin.name.clone(),
            error: error.clone(),
        })
    });
    let servers = (list.servers.iter())
        .filter(|server| !matches!(server.state, ServerState::Ready | ServerState::Off))
        .map(|server| PluginProblem::Server {
            name: server.name.clone(),
            cause: server.problems.join("; "),
        });
    let hindrances = list.problems.iter().chain(&list.server_problems).cloned();
    broken
        .chain(servers)
        .chain(hindrances.map(PluginProblem::Hindered))
}
