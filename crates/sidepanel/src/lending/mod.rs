//! Offers plugins and workflows to the active station, and runs the calls that come back.

mod gather;
mod troubles;

use std::sync::Arc;

use actions::CapabilityCall;
use bridge::{
    lending::{Lent, Offer, Route},
    workflows::recording::capability_output,
};
use leptos::prelude::*;
use serde_json::Value;

use self::gather::Trouble;
pub use self::{gather::gather, troubles::Troubles};
use crate::{
    chat::Chat,
    link::Link,
    workflows::{self, Setback},
};

#[derive(Clone, Copy, Default)]
pub struct Lending {
    /// That of the turn under way, so that a name means one thing from its start to its end.
    offer: StoredValue<Arc<Offer>>,
    troubles: RwSignal<Vec<Trouble>>,
    dismissed: RwSignal<Vec<Trouble>>,
}

impl Lending {
    /// Asks the lenders anew, and shows what went wrong.
    pub async fn renew(self, link: Link) -> Arc<Offer> {
        let (offer, troubles) = gather(link).await;
        self.offer.set_value(Arc::new(offer));
        self.dismissed.write().retain(|old| troubles.contains(old));
        self.troubles.set(troubles);
        self.offer.get_value()
    }

    /// Whether a call is for a workflow, or for a capability that may change something.
    pub fn is_write(self, action: &str, params: &Value) -> bool {
        match self.offer.get_value().route(action, params) {
            Some(Route::Capability(lent, _)) => !lent.capability.read_only,
            Some(Route::Workflow(..)) => true,
            Some(Route::Answered(_)) | None => false,
        }
    }
}

/// Runs a call from the model. `None` if it is not for a plugin or a workflow.
pub async fn act(chat: Chat, action: &str, params: &Value) -> Option<Result<Value, String>> {
    let offer = chat.lending.offer.get_value();
    Some(match offer.route(action, params)? {
        Route::Capability(lent, input) => (call(chat, lent, input).await)
            .map(|content| capability_output(&lent.capability.name, content))
            .map_err(|setback| setback.to_string()),
        Route::Workflow(workflow, inputs) => {
            workflows::run_for_agent(chat, &offer, workflow, &inputs).await
        }
        Route::Answered(result) => result,
    })
}

/// Takes one call of a capability through the gate, and then to its lender.
pub async fn call(chat: Chat, lent: &Lent, input: Value) -> Result<String, Setback> {
    let call = CapabilityCall {
        name: lent.capability.name.clone(),
        read_only: lent.capability.read_only,
        input,
    };
    let permit = chat.agent.get_value().authorize(call, &chat).await?;
    match client::plugins::call(&lent.lender, permit).await {
        Ok(result) if !result.is_error => Ok(result.content),
        // A station takes an empty error for success.
        Ok(result) if result.content.trim().is_empty() => Err(Setback::Failed(
            "The plugin failed, and gave no reason.".into(),
        )),
        Ok(result) => Err(Setback::Failed(result.content)),
        Err(error) => Err(Setback::Failed(format!(
            "The local station gave no result ({error}); ask the user to check that it is running."
        ))),
    }
}
