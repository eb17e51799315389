//! What keeps a model on its task: how to browse, results in short form, and noticing that it is
//! stuck. The station applies these in its loop, and the extension on a server that does not.
//!
//! Invariants: no I/O, and nothing here knows of any site or task.

mod progress;
pub mod result;

pub use progress::{Attempt, Progress, Verdict};

/// For a model that is offered all the browser's actions.
pub const BROWSING: &str = "You work in the user's browser. An outline lists a page's controls as \
    `[index] role \"name\"`; act by index. A result shows what changed, or the new page, so list \
    again only for what it lacks. Calls made together run in order, and stop at a failure or a \
    navigation. Do the task yourself, to the end; ask only if it is ambiguous or needs a secret. \
    Old results are removed, so write down what you will need. For a long task, keep a plan with \
    browser_plan.";

/// Comes before the names of the attached files.
pub const UPLOADABLE: &str = "If the user asks, browser_upload can put these files into a page: ";

/// Ends the result of a write that began, and of which nothing more is known.
pub const MAY_HAVE_HAPPENED: &str = "It may have happened; check before you repeat it.";

/// The result of a call that its batch did not reach.
pub fn not_run(cause: &str) -> String {
    format!(
        "Not run, because an earlier call of this reply {cause}. Call it again if it is still needed."
    )
}
