//! The gate: the only maker of permits.

use std::collections::BTreeSet;

use crate::{
    CapabilityCall, Class, Decision, Deed, Grant, Host, Place, Preferences, Provenance, Reason,
    SaveRequest, Signal, decide_action,
    policy::grants_for,
    signal::{Concern, concerns},
};

/// What the user is asked to approve.
#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub deed: Deed,
    /// The host of the target's frame, or of the destination.
    pub host: Option<Host>,
    pub signals: Vec<Signal>,
    /// What [`Answer::ForConversation`] would grant. When empty, that answer is not offered.
    pub grants: Vec<Grant>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Once,
    ForConversation,
    Decline,
}

/// Leave to do one deed, once. It cannot be copied, changed or made outside the gate:
///
/// ```compile_fail
/// let deed = actions::Deed::OpenTab { url: String::new() };
/// let permit = actions::Permit { deed, reason: actions::Reason::Harmless };
/// ```
#[derive(Debug)]
pub struct Permit {
    deed: Deed,
    reason: Reason,
}

/// A [`Permit`] to save one document.
#[derive(Debug)]
pub struct SavePermit(SaveRequest);

/// A [`Permit`] to make one call of a capability.
#[derive(Debug)]
pub struct CapabilityPermit(CapabilityCall);

/// A deed that waits for the user's answer.
#[derive(Debug)]
pub struct Pending(Card);

#[derive(Debug)]
pub enum Ruling {
    Run(Permit),
    Ask(Pending),
}

/// One conversation's gate, with its grants and what it has read.
#[derive(Debug, Default)]
pub struct Gate {
    grants: BTreeSet<Grant>,
    pub provenance: Provenance,
}

impl Gate {
    /// Collects the deed's signals and applies the policy in every place that it touches.
    pub fn rule(&self, deed: Deed, preferences: &Preferences) -> Ruling {
        let concerns = concerns(&deed, preferences, &self.provenance);
        let mut reason = Reason::Harmless;
        for Concern {
            class,
            place,
            signals,
        } in &concerns
        {
            let Preferences { mode, trusted, .. } = preferences;
            match decide_action(
                *class,
                place.as_ref(),
                signals,
                *mode,
                trusted,
                &self.grants,
            ) {
                Decision::Run(why) => reason = reason.max(why),
                Decision::Ask => return Ruling::Ask(Pending(card(deed, &concerns))),
            }
        }
        Ruling::Run(Permit { deed, reason })
    }

    /// Applies the user's answer. A declined deed gets no permit.
    pub fn settle(&mut self, Pending(card): Pending, answer: Answer) -> Option<Permit> {
        let reason = match answer {
            Answer::Decline => return None,
            Answer::ForConversation if !card.grants.is_empty() => {
                self.grants.extend(card.grants);
                Reason::ApprovedForConversation
            }
            Answer::Once | Answer::ForConversation => Reason::ApprovedOnce,
        };
        Some(Permit {
            deed: card.deed,
            reason,
        })
    }
}

fn card(deed: Deed, concerns: &[Concern]) -> Card {
    let signals: BTreeSet<_> = concerns.iter().flat_map(|c| c.signals.clone()).collect();
    // A card names one place, so a deed that spans several can only be allowed once.
    let grants = match concerns {
        [
            Concern {
                class,
                place: Some(place),
                signals,
            },
        ] => offered(*class, place, signals),
        _ => Vec::new(),
    };
    Card {
        host: deed.host(),
        deed,
        signals: signals.into_iter().collect(),
        grants,
    }
}

fn offered(class: Class, place: &Place, signals: &[Signal]) -> Vec<Grant> {
    let mut grants = grants_for(class, place, signals);
    // Agreeing to visit a site must not grant writes on it.
    if class == Class::Navigate {
        grants.remove(&Grant::Act(place.clone()));
    }
    grants.into_iter().collect()
}

impl Pending {
    pub fn card(&self) -> &Card {
        &self.0
    }
}

impl Permit {
    pub fn deed(&self) -> &Deed {
        &self.deed
    }

    pub fn reason(&self) -> Reason {
        self.reason
    }

    pub fn into_save(self) -> Option<SavePermit> {
        match self.deed {
            Deed::Save(request) => Some(SavePermit(request)),
            _ => None,
        }
    }

    pub fn into_capability(self) -> Option<CapabilityPermit> {
        match self.deed {
            Deed::Capability(call) => Some(CapabilityPermit(call)),
            _ => None,
        }
    }
}

impl SavePermit {
    pub fn into_request(self) -> SaveRequest {
        self.0
    }
}

impl CapabilityPermit {
    pub fn into_call(self) -> CapabilityCall {
        self.0
    }
}
