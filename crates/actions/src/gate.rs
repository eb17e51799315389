//! The gate: the only maker of permits.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    CapabilityCall, Class, Decision, Grant, Host, Mode, Operation, Place, Preferences, Provenance,
    Reason, SaveRequest, Signal, Target, decide_action,
    dialog::Accepting,
    fragments::squash,
    policy::grants_for,
    sheet::without_numbers,
    signal::{Concern, concerns},
    unattended::Unattended,
    vocabulary::is_destructive,
};

/// What the user is asked to approve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub operation: Operation,
    /// The host of the target's frame, or of the destination.
    pub host: Option<Host>,
    pub signals: Vec<Signal>,
    /// What [`Answer::ForConversation`] would grant. When empty, that answer is not offered.
    pub grants: Vec<Grant>,
    /// Where [`Answer::ForTask`] would let ordinary writes run. Without it, that answer is not offered.
    pub task: Option<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Once,
    ForTask,
    ForConversation,
    Decline,
}

/// Leave to do one operation, once. Its holder can read the operation:
///
/// ```
/// fn swap(permit: actions::Permit, operation: actions::Operation) -> actions::Permit {
///     assert_ne!(*permit.operation(), operation);
///     permit
/// }
/// ```
///
/// The same function cannot make a permit for another, since the fields are private:
///
/// ```compile_fail,E0451
/// fn swap(permit: actions::Permit, operation: actions::Operation) -> actions::Permit {
///     actions::Permit { operation, ..permit }
/// }
/// ```
#[derive(Debug)]
pub struct Permit {
    operation: Operation,
    reason: Reason,
}

/// A [`Permit`] to save one document.
#[derive(Debug)]
pub struct SavePermit(SaveRequest);

/// A [`Permit`] to make one call of a capability.
#[derive(Debug)]
pub struct CapabilityPermit(CapabilityCall);

/// An operation that waits for the user's answer.
#[derive(Debug)]
pub struct Pending(Card);

#[derive(Debug)]
pub enum Ruling {
    Run(Permit),
    Ask(Pending),
}

/// One conversation's gate, with its grants and what it has read.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Gate {
    grants: BTreeSet<Grant>,
    /// The revision under which the user last allowed each tool that may change.
    #[serde(with = "crate::pairs")]
    allowed_as: BTreeMap<(Place, String), String>,
    pub provenance: Provenance,
    #[serde(skip)]
    pub unattended: Option<Unattended>,
}

impl Gate {
    /// The places for which the user has said not to ask again.
    pub fn granted_places(&self) -> impl Iterator<Item = &Place> {
        self.grants.iter().map(Grant::place)
    }

    pub fn grants(&self) -> &BTreeSet<Grant> {
        &self.grants
    }

    pub fn end_task(&mut self) {
        self.grants.retain(|grant| !matches!(grant, Grant::Task(_)));
    }

    pub fn revoke(&mut self, place: &Place) {
        self.grants.retain(|grant| grant.place() != place);
    }

    /// Collects the operation's signals and applies the policy in every place that it touches.
    pub fn rule(&self, mut operation: Operation, preferences: &Preferences) -> Ruling {
        let strictly = (self.unattended.as_ref()).map(|_| Unattended::without_waivers(preferences));
        let preferences = strictly.as_ref().unwrap_or(preferences);
        let concerns = concerns(&operation, preferences, &self.provenance);
        if let Some((tool, definition)) = operation.changeable_tool()
            && (self.allowed_as.get(&tool)).is_some_and(|allowed| *allowed != definition.revision)
        {
            definition.has_changed = true;
            return self.ask(operation, &concerns, preferences);
        }
        let mut reason = Reason::Harmless;
        for concern @ Concern {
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
                Decision::Ask
                    if self
                        .unattended
                        .iter()
                        .any(|it| it.covers(&operation, concern)) =>
                {
                    reason = reason.max(Reason::Schedule);
                }
                Decision::Ask => return self.ask(operation, &concerns, preferences),
            }
        }
        Ruling::Run(Permit { operation, reason })
    }

    fn ask(&self, operation: Operation, concerns: &[Concern], preferences: &Preferences) -> Ruling {
        let task = match concerns {
            // It is offered only where it would spare a card.
            [
                Concern {
                    class: Class::Write,
                    place: Some(place),
                    signals,
                },
            ] if preferences.mode == Mode::Ask && !signals.contains(&Signal::SensitiveHost) => {
                let covering = [Grant::Task(place.clone()), Grant::Act(place.clone())];
                (!covering.iter().any(|it| self.grants.contains(it))).then(|| place.clone())
            }
            _ => None,
        };
        Ruling::Ask(Pending(card(operation, concerns, task)))
    }

    /// Applies the user's answer. A declined operation gets no permit.
    pub fn settle(&mut self, Pending(mut card): Pending, answer: Answer) -> Option<Permit> {
        if answer != Answer::Decline
            && let Some((tool, definition)) = card.operation.changeable_tool()
        {
            let before = (self.allowed_as).insert(tool.clone(), definition.revision.clone());
            // A site's grants were not given for this tool alone, so they stay.
            if before.is_some_and(|it| it != definition.revision)
                && matches!(tool.0, Place::Capability(_))
            {
                self.revoke(&tool.0);
            }
        }
        let reason = match (answer, card.task) {
            (Answer::Decline, _) => return None,
            (Answer::ForTask, Some(place)) => {
                self.grants.insert(Grant::Task(place));
                Reason::ApprovedForTask
            }
            (Answer::ForConversation, _) if !card.grants.is_empty() => {
                self.grants.extend(card.grants);
                Reason::ApprovedForConversation
            }
            (Answer::Once | Answer::ForTask | Answer::ForConversation, _) => Reason::ApprovedOnce,
        };
        Some(Permit {
            operation: card.operation,
            reason,
        })
    }
}

fn card(operation: Operation, concerns: &[Concern], task: Option<Place>) -> Card {
    let signals: BTreeSet<_> = concerns.iter().flat_map(|c| c.signals.clone()).collect();
    // A card names one place, so an operation that spans several can only be allowed once.
    let grants = match concerns {
        [
            Concern {
                class,
                place: Some(place),
                signals,
            },
        ] if *class != Class::Upload => offered(*class, place, signals),
        _ => Vec::new(),
    };
    Card {
        host: operation.host(),
        operation,
        signals: signals.into_iter().collect(),
        grants,
        task,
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
    pub fn operation(&self) -> &Operation {
        &self.operation
    }

    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// Whether it extends to the option that a value, a part of a label or a key turns out to choose.
    /// One that raises a signal is covered only if the gate saw its label, and a card covers no option
    /// that reads otherwise than what it showed.
    pub fn covers_option(&self, label: &str) -> bool {
        let given: Vec<_> = match &self.operation {
            Operation::Select { options, .. } => options.iter().map(|it| squash(it)).collect(),
            Operation::FillForm { fields } => {
                (fields.iter().flat_map(|it| it.value.lines()).map(squash)).collect()
            }
            _ => return !is_destructive(label),
        };
        let chosen = squash(label);
        let reads_alike =
            |it: &String| !it.is_empty() && (chosen.contains(it) || it.contains(&chosen));
        given.contains(&chosen)
            || !is_destructive(label) && (!self.reason.was_shown() || given.iter().any(reads_alike))
    }

    /// The questions that its card showed. Where the user has waived the cards, and the control has
    /// asked nothing yet, it is whichever comes first.
    pub fn accepting(&self) -> Option<Accepting<'_>> {
        let acceptance = self.operation.acceptance()?;
        let is_waived = matches!(
            self.reason,
            Reason::TrustedSite | Reason::ConversationGrant | Reason::Schedule
        );
        Some(Accepting {
            messages: Some(&*acceptance.messages).filter(|it| !(is_waived && it.is_empty())),
            text: acceptance.text.as_deref(),
        })
    }

    /// Leave for one click on the Next of a table that is being saved. Each page draws that control
    /// anew, so it has to be like the one on the card in all but its page and any count in its name.
    pub fn next_page(&self, target: Target) -> Option<Self> {
        let Operation::SaveTable {
            next: Some(shown), ..
        } = &self.operation
        else {
            return None;
        };
        let likeness = |it: &Target| {
            let leads_to = it.facts.destination.as_deref().and_then(Host::of_url);
            let words = [&it.role, &it.name, &it.facts.caption].map(|text| without_numbers(text));
            (it.host.clone(), words, it.facts.submits, leads_to)
        };
        (likeness(shown) == likeness(&target) && target.may_turn_pages()).then(|| Self {
            operation: Operation::click(target),
            reason: self.reason,
        })
    }

    pub fn into_save(self) -> Option<SavePermit> {
        match self.operation {
            Operation::Save { request, .. } => Some(SavePermit(request)),
            _ => None,
        }
    }

    pub fn into_capability(self) -> Option<CapabilityPermit> {
        match self.operation {
            Operation::Capability(call) => Some(CapabilityPermit(call)),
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
