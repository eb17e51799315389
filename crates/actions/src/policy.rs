//! The one rule that says whether an action runs or asks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Host, Signal};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Ask,
    Auto,
}

/// The user's standing choices.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Preferences {
    pub mode: Mode,
    /// YOLO hosts, where nothing asks.
    pub trusted: Vec<Host>,
    /// Ask before going to a site that is new to the conversation.
    pub strict: bool,
    /// More sensitive hosts. Each covers its subdomains and every port.
    pub sensitive: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Read,
    Navigate,
    Write,
    ReadOnlyCapability,
    Capability,
    Upload,
    Save,
}

/// Where an action has its effect.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Place {
    Site(Host),
    Capability(String),
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Site(host) => host.fmt(out),
            Self::Capability(name) => name.fmt(out),
        }
    }
}

/// A standing "yes" that lasts for one conversation at most, and is never stored.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Grant {
    /// Writes on a site, or calls of a capability.
    Act(Place),
    /// Taking text from one site to one place. `from` is `None` for what has no known site.
    Carry { from: Option<Host>, to: Place },
    /// Writes on a site that raise no signal, until the task ends.
    Task(Place),
}

impl Grant {
    /// Where it lets something happen.
    pub fn place(&self) -> &Place {
        let (Self::Act(place) | Self::Task(place) | Self::Carry { to: place, .. }) = self;
        place
    }
}

/// Why an action may run. Later variants took more trust.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It reads or navigates, which never asks.
    Harmless,
    AutoMode,
    TaskGrant,
    TrustedSite,
    ConversationGrant,
    /// The user approved this step for a schedule.
    Schedule,
    ApprovedOnce,
    ApprovedForTask,
    ApprovedForConversation,
}

impl Reason {
    /// Whether the user saw this very operation on a card.
    pub fn was_shown(self) -> bool {
        self >= Self::ApprovedOnce
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Run(Reason),
    Ask,
}

/// Decides one action in one place. `place` is `None` for a tab that shows no site.
pub fn decide_action(
    class: Class,
    place: Option<&Place>,
    signals: &[Signal],
    mode: Mode,
    trusted: &[Host],
    grants: &BTreeSet<Grant>,
) -> Decision {
    let unprompted = match class {
        Class::Read => return Decision::Run(Reason::Harmless),
        Class::Upload | Class::Save => return Decision::Ask,
        Class::Navigate | Class::ReadOnlyCapability => Some(Reason::Harmless),
        Class::Write if mode == Mode::Auto => Some(Reason::AutoMode),
        Class::Write => place
            .filter(|&place| grants.contains(&Grant::Task(place.clone())))
            .map(|_| Reason::TaskGrant),
        Class::Capability => None,
    };
    match (unprompted, place) {
        (Some(reason), _) if signals.is_empty() => Decision::Run(reason),
        (_, Some(Place::Site(host))) if trusted.contains(host) => {
            Decision::Run(Reason::TrustedSite)
        }
        (_, Some(place)) if grants_for(class, place, signals).is_subset(grants) => {
            Decision::Run(Reason::ConversationGrant)
        }
        _ => Decision::Ask,
    }
}

/// The grants that together let an action run, which are the ones that its card offers.
pub(crate) fn grants_for(class: Class, place: &Place, signals: &[Signal]) -> BTreeSet<Grant> {
    let carry = |from| Grant::Carry {
        from,
        to: place.clone(),
    };
    let for_signals = signals.iter().map(|signal| match signal {
        Signal::CarriedText { from } => carry(Some(from.clone())),
        Signal::EarlierText | Signal::PrivateText | Signal::OpaqueData => carry(None),
        _ => Grant::Act(place.clone()),
    });
    let writes = matches!(class, Class::Write | Class::Capability);
    for_signals
        .chain(writes.then(|| Grant::Act(place.clone())))
        .collect()
}
