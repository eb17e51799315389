//! The workflows that another agent can run.

use std::sync::Arc;

use actions::Action;
use client::{plugins, settings::WORKFLOWS};
use extension_state::registry::StationId;
use protocol::link::{SavedWorkflow as Listed, Workflows};
use serde_json::Value;
use session::lending::{Loan, Offer, Route};
use workflow::{Workflow, saved::SavedWorkflow};

fn offer_of(saved: Vec<SavedWorkflow>) -> Offer {
    Offer::new(Vec::new(), saved.into_iter().map(|it| it.0).collect())
}

pub fn listed(saved: Vec<SavedWorkflow>) -> Workflows {
    let offer = offer_of(saved);
    let only_reads = |name: &str| Action::named(name).is_some_and(|it| !it.is_write());
    let workflows = offer
        .descriptors()
        .zip(offer.workflows())
        .map(|(tool, workflow)| Listed {
            tool,
            title: workflow.name().to_owned(),
            read_only: workflow.steps().iter().all(|it| only_reads(&it.capability)),
        });
    Workflows {
        workflows: workflows.collect(),
    }
}

/// The saved workflow that is offered under this name, and its inputs.
pub async fn named(name: &str, input: &Value) -> Option<(Arc<Workflow>, Value)> {
    match offer_of(WORKFLOWS.get().await).route(name, input)? {
        Route::Workflow(workflow, inputs) => Some((workflow.clone(), inputs)),
        _ => None,
    }
}

/// The station's plugins, if a step needs one.
pub async fn offer_for(workflow: &Workflow, station: &StationId) -> Arc<Offer> {
    if workflow.resolve(actions::is_builtin).is_ok() {
        return Arc::default();
    }
    let list = plugins::list(station).await.ok().flatten();
    let loan = list.map(|list| Loan {
        lender: station.clone(),
        list,
    });
    Arc::new(Offer::new(loan.into_iter().collect(), Vec::new()))
}
