//! What the agent proposes to do, with everything that the user needs in order to judge it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    Action, Class, Host, Index, Key, SaveRequest, Secret, TabId, Traversal, dialog::Acceptance,
    file::File, pointer::Clicking, vocabulary::is_destructive,
};

/// One proposed action on one target. A card shows it and a permit carries it.
#[derive(Debug, Clone, PartialEq)]
pub enum Operation {
    Click {
        target: Target,
        how: Clicking,
        accepts: Option<Acceptance>,
    },
    Type {
        target: Target,
        text: String,
        press_enter: bool,
    },
    Select {
        target: Target,
        options: Vec<String>,
        accepts: Option<Acceptance>,
    },
    PressKey {
        target: Target,
        key: Key,
        accepts: Option<Acceptance>,
    },
    Drag {
        target: Target,
        to: Target,
    },
    FillForm {
        fields: Vec<Field>,
    },
    Upload {
        target: Target,
        files: Vec<File>,
    },
    /// Saves a table of a site as a file, clicking `next` for as long as that brings more rows.
    SaveTable {
        name: String,
        host: Host,
        first_row: String,
        next: Option<Target>,
    },
    OpenTab {
        url: String,
    },
    Navigate {
        tab: TabSummary,
        url: String,
    },
    Traverse {
        tab: TabSummary,
        to: Traversal,
    },
    CloseTab {
        tab: TabSummary,
    },
    Save(SaveRequest),
    Capability(CapabilityCall),
}

/// A control as it was when the action was proposed.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub index: Index,
    pub role: String,
    pub name: String,
    /// The text of its row or section, which tells it from controls of the same name.
    pub context: String,
    /// The host of the frame that holds it.
    pub host: Host,
    pub facts: Facts,
    /// Set where the call gave a point, and this is what lies there.
    pub spot: Option<Spot>,
}

impl Target {
    /// Whether one approval may cover many clicks on it.
    pub fn may_turn_pages(&self) -> bool {
        !(self.facts.field || is_destructive(&self.name) || is_destructive(&self.facts.caption))
    }
}

/// In CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub tab: TabId,
    pub tab_width: f64,
    pub in_tab: [f64; 2],
    /// In the viewport of the target's own document.
    pub in_frame: [f64; 2],
    /// The top left of the target there. If that moves, the point is another one on it.
    pub corner: [f64; 2],
}

/// What the page reports about a control. The executor refuses to act once any of it changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Facts {
    /// The URL of the document that holds it.
    pub page: String,
    /// Where its link or form leads.
    pub destination: Option<String>,
    pub link: bool,
    /// It holds a value that the user enters or chooses.
    pub field: bool,
    /// Activating it submits a form.
    pub submits: bool,
    pub secret: Option<Secret>,
    /// Its `autocomplete`, `name` and `id` attributes.
    pub hints: String,
    /// Visible text that differs from its accessible name.
    pub caption: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub target: Target,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TabSummary {
    pub id: TabId,
    pub url: String,
    pub title: String,
    /// This conversation opened it, so moving or closing it loses nothing of the user's.
    pub opened_here: bool,
}

/// A call of a plugin's capability.
#[derive(Debug, Clone, PartialEq)]
pub struct CapabilityCall {
    pub name: String,
    pub read_only: bool,
    pub input: Value,
}

impl Operation {
    /// A plain click.
    pub fn click(target: Target) -> Self {
        Self::Click {
            target,
            how: Clicking::default(),
            accepts: None,
        }
    }

    pub fn acceptance(&self) -> Option<&Acceptance> {
        match self {
            Self::Click { accepts, .. }
            | Self::Select { accepts, .. }
            | Self::PressKey { accepts, .. } => accepts.as_ref(),
            _ => None,
        }
    }

    /// That of its action in the table, unless it would move or close one of the user's own tabs.
    pub fn class(&self) -> Class {
        let action = match self {
            Self::Capability(call) if call.read_only => return Class::ReadOnlyCapability,
            Self::Capability(_) => return Class::Capability,
            Self::Navigate { tab, .. } | Self::Traverse { tab, .. } | Self::CloseTab { tab }
                if !tab.opened_here =>
            {
                return Class::Write;
            }
            Self::Click { .. } => Action::Click,
            Self::Type { .. } => Action::Type,
            Self::Select { .. } => Action::Select,
            Self::PressKey { .. } => Action::PressKey,
            Self::Drag { .. } => Action::Drag,
            Self::FillForm { .. } => Action::FillForm,
            Self::Upload { .. } => Action::Upload,
            Self::SaveTable { .. } => Action::SaveTable,
            Self::OpenTab { .. } => Action::OpenTab,
            Self::Navigate { .. } | Self::Traverse { .. } => Action::Navigate,
            Self::CloseTab { .. } => Action::CloseTab,
            Self::Save(_) => Action::Save,
        };
        action.class()
    }

    /// The controls that it touches.
    pub fn targets(&self) -> Vec<&Target> {
        match self {
            Self::Click { target, .. }
            | Self::Type { target, .. }
            | Self::Select { target, .. }
            | Self::PressKey { target, .. }
            | Self::Upload { target, .. } => vec![target],
            Self::SaveTable { next, .. } => next.iter().collect(),
            Self::Drag { target, to } => vec![target, to],
            Self::FillForm { fields } => fields.iter().map(|field| &field.target).collect(),
            _ => Vec::new(),
        }
    }

    /// The host of its first target, or of its destination.
    pub fn host(&self) -> Option<Host> {
        match self {
            Self::OpenTab { url } | Self::Navigate { url, .. } => Host::of_url(url),
            Self::Traverse { tab, .. } | Self::CloseTab { tab } => Host::of_url(&tab.url),
            Self::SaveTable { host, .. } => Some(host.clone()),
            _ => self.targets().first().map(|target| target.host.clone()),
        }
    }
}
