//! What the in-page script read back, as part of an outcome.

use actions::output::ControlState;
use page_protocol::{Limit, Report};

pub fn note_of(limit: Limit) -> &'static str {
    match limit {
        Limit::FilePicker => {
            "The page wants to open a file picker; call browser_upload on this element."
        }
        Limit::SecondClick => "The control changed at the first click, so the second was not made.",
        Limit::Canvas => {
            "This is a canvas. If you have browser_screenshot, look at it and click by x and y; if not, ask the user to do this step."
        }
        Limit::Drawing => {
            "What a canvas draws is not reported; take a screenshot to see what came of this."
        }
        Limit::Popup => {
            "The page wants to open a window, which Chrome allows only for a real click; ask the user to do this step."
        }
    }
}

pub fn state_of(report: &Report) -> ControlState {
    ControlState {
        value: report.value.clone(),
        checked: report.checked,
        options: report.options.clone(),
        note: report.limit.map(|it| note_of(it).to_owned()),
    }
}

/// The page's own words in it.
pub fn quotations(report: &Report) -> String {
    let texts = report.value.iter().chain(report.options.iter().flatten());
    texts.map(String::as_str).collect::<Vec<_>>().join("\n")
}
