//! What the agent proposes to do, with everything that the user needs in order to judge it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    Action, Class, Host, Index, Key, Place, SaveRequest, Secret, TabId, Traversal,
    dialog::Acceptance,
    file::File,
    pointer::Clicking,
    shown::Shown,
    vocabulary::{is_destructive, may_send_fields},
};

/// One proposed action on one target. A card shows it and a permit carries it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
    Save {
        request: SaveRequest,
        /// The title of the document that it appends to, if the station could say.
        known_as: Option<String>,
    },
    Capability(CapabilityCall),
    PageTool(PageToolCall),
}

/// A control as it was when the action was proposed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
    pub shown: Box<Shown>,
}

impl Target {
    pub(crate) fn takes_text(&self) -> bool {
        matches!(&*self.role, "textbox" | "searchbox" | "spinbutton")
    }

    pub(crate) fn is_toggle(&self) -> bool {
        matches!(&*self.role, "checkbox" | "radio" | "switch")
    }

    /// Whether activating it sends what has been entered, going by its kind or by its name.
    fn may_send(&self) -> bool {
        let is_named_so = may_send_fields(&self.name);
        self.facts.submits || (is_named_so && !self.facts.field && !self.facts.link)
    }

    /// Whether one approval may cover many clicks on it.
    pub fn may_turn_pages(&self) -> bool {
        !(self.facts.field || is_destructive(&self.name) || is_destructive(&self.facts.caption))
    }
}

/// In CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
    /// It is a search box, or belongs to a form that only searches its own site.
    pub searches: bool,
    pub secret: Option<Secret>,
    /// Its `autocomplete`, `name` and `id` attributes.
    pub hints: String,
    /// Visible text that differs from its accessible name.
    pub caption: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub target: Target,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TabSummary {
    pub id: TabId,
    pub url: String,
    pub title: String,
    /// This conversation opened it, so moving or closing it loses nothing of the user's.
    pub opened_here: bool,
}

/// A call of a plugin's capability, or of an MCP server's tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CapabilityCall {
    pub name: String,
    pub read_only: bool,
    pub input: Value,
    /// Present where the tool's provider may change it at any time.
    pub definition: Option<Definition>,
}

/// A call of a tool that a page declares through WebMCP.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageToolCall {
    pub host: Host,
    pub name: String,
    pub input: Value,
    pub definition: Definition,
    /// It stands for a form, or the page itself says that it has consequences.
    pub submits: bool,
}

/// What a tool says of itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub description: String,
    /// Differs whenever its description or schema does.
    pub revision: String,
    /// The user allowed it under another revision.
    pub has_changed: bool,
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

    /// The control by which it may send a form, which its card then shows.
    pub fn sender(&mut self) -> Option<&mut Target> {
        let (sends, target) = match self {
            Self::Click { target, .. } => (target.may_send(), target),
            Self::Type {
                target,
                press_enter,
                ..
            } => (*press_enter, target),
            Self::PressKey { target, key, .. } => match key.name() {
                "Enter" => (target.facts.field || target.may_send(), target),
                name => (name == " " && target.may_send(), target),
            },
            _ => return None,
        };
        sends.then_some(target)
    }

    /// Whether it leaves its checkbox, radio button or switch ticked, if it is a plain click on one.
    pub fn ticks(&self) -> Option<bool> {
        let target = match self {
            Self::Click { target, how, .. } if *how == Clicking::default() => target,
            Self::PressKey { target, key, .. } if key.name() == " " => target,
            _ => return None,
        };
        Some(!target.shown.ticked? || target.role.ends_with("radio"))
    }

    pub fn acceptance(&self) -> Option<&Acceptance> {
        match self {
            Self::Click { accepts, .. }
            | Self::Select { accepts, .. }
            | Self::PressKey { accepts, .. } => accepts.as_ref(),
            _ => None,
        }
    }

    /// The tool that it calls, if that is one whose provider may change it.
    pub(crate) fn changeable_tool(&mut self) -> Option<((Place, String), &mut Definition)> {
        match self {
            Self::Capability(CapabilityCall {
                name, definition, ..
            }) => Some((
                (Place::Capability(name.clone()), name.clone()),
                definition.as_mut()?,
            )),
            Self::PageTool(PageToolCall {
                host,
                name,
                definition,
                ..
            }) => Some(((Place::Site(host.clone()), name.clone()), definition)),
            _ => None,
        }
    }

    /// That of its action in the table, unless it would move or close one of the user's own tabs.
    pub fn class(&self) -> Class {
        let action = match self {
            Self::Capability(call) if call.read_only => return Class::ReadOnlyCapability,
            Self::Capability(_) => return Class::Capability,
            Self::PageTool(_) => return Class::Write,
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
            Self::Save { .. } => Action::Save,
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
            Self::SaveTable { host, .. } | Self::PageTool(PageToolCall { host, .. }) => {
                Some(host.clone())
            }
            _ => self.targets().first().map(|target| target.host.clone()),
        }
    }
}
