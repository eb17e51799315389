use actions::{ArgumentError, Host};
use guidance::MAY_HAVE_HAPPENED;
use workflow::{
    refusal::Refusal,
    target::{Miss, Target},
};

/// Why a call failed. `Display` is for the model: the cause, and what to try next.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ToolError {
    #[error(transparent)]
    Arguments(#[from] ArgumentError),
    #[error("The user declined this action; do not retry it, and ask them how to go on.")]
    Declined,
    #[error(
        "No tab is open for this turn; pass a tab_id from browser_list_tabs, or call browser_open_tab."
    )]
    NoTab,
    #[error("That tab is closed or never existed; give the tab_id of one of these: {0}.")]
    UnknownTab(String),
    #[error(
        "Not run: another task is at work in that tab. Open its address with browser_open_tab, and work there."
    )]
    TabInUse,
    #[error("No control is named {text}; give the index of one of these:{choices}")]
    NoSuchControl { text: String, choices: String },
    #[error("{text} could mean several controls; give the index of one:{choices}")]
    SeveralControls { text: String, choices: String },
    /// A workflow's step describes a control that cannot be found.
    #[error("{}", control_missed(.0, *.1))]
    Control(Target, Miss),
    /// The same for the tab at this address.
    #[error("{}", tab_missed(.0, *.1))]
    Tab(String, Miss),
    /// A workflow's step was done, and the page turned it down.
    #[error("{0}")]
    Refused(Refusal),
    /// A workflow's step is for this site, and another is in its tab.
    #[error("The step is for {0}, and the page is of another site.")]
    OtherSite(Host),
    /// A workflow's step clicks a toggle that is on, and does not say what it should become.
    #[error("The {0} is ticked already, and the step does not say whether to untick it.")]
    Ticked(Target),
    /// A workflow's step does not name its control's row, and the control is in this one.
    #[error("The step does not say in which row the {0} is, and it is now in the row {1:?}.")]
    RowUnknown(Target, String),
    /// A workflow's step would repeat a click that the page has not answered.
    #[error("The page did not answer the last click on the {0}, so it was not clicked again.")]
    Unanswered(Target),
    #[error(
        "Not run: this already ran before the turn was interrupted. Go on from the step after it."
    )]
    RanAlready,
    /// The target, or its page, is no longer the one that was meant.
    #[error("{0}")]
    Stale(String),
    /// It began, and how it ended is not known.
    #[error("{0} {MAY_HAVE_HAPPENED}")]
    Uncertain(String),
    #[error("{0}")]
    Failed(String),
}

fn control_missed(target: &Target, miss: Miss) -> String {
    match miss {
        Miss::Missing => format!("The page has no {target}."),
        Miss::Ambiguous(count) => {
            format!("The page has {count} controls that could be the {target}.")
        }
    }
}

fn tab_missed(url: &str, miss: Miss) -> String {
    match miss {
        Miss::Missing => format!("No tab is open at {url}."),
        Miss::Ambiguous(count) => format!("{count} tabs are open at {url}."),
    }
}
