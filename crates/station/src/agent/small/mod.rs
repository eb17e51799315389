//! The form of a turn for a model of a few billion parameters.
//!
//! Offered tools, such a model mostly talks of using them. So it is offered none: its server holds
//! it to a JSON reply that either does something or says something, and the station turns that into
//! ordinary calls. Only the request and the reply differ; what is run and stored is as for any model.

mod action;
mod dialogue;
mod doubt;
mod example;
mod mending;
mod more;
mod outline;
mod reply;
mod shape;
mod telling;

use std::ops::RangeInclusive;

pub use action::target;
pub use dialogue::dialogue;
pub use doubt::{Choice, Doubt};
pub use example::opening;
pub use mending::mend;
pub use more::MoreTools;
pub use outline::context;
pub use reply::{Reply, Shaped};
pub use shape::shape;
pub use telling::told;

/// Below this a model cannot work a page in any form, and is left to chat.
const BILLIONS: RangeInclusive<f64> = 0.4..=4.5;
/// Families whose every size is small, and whose names often give none.
const FAMILIES: [&str; 4] = ["smollm", "tinyllama", "phi4-mini", "phi-4-mini"];

/// By the size in a name such as `qwen3:4b` or `lfm2-700m`.
pub fn is_small(model: &str) -> bool {
    let model = model.to_lowercase();
    let billions = |word: &str| match word.strip_suffix('m') {
        // A smaller number of millions is a context's length.
        Some(millions) => millions
            .parse::<f64>()
            .ok()
            .filter(|it| *it >= 100.0)
            .map(|it| it / 1e3),
        None => word.strip_suffix('b')?.trim_start_matches('e').parse().ok(),
    };
    let words = model.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    match words.filter_map(billions).reduce(f64::max) {
        Some(size) => BILLIONS.contains(&size),
        None => FAMILIES.iter().any(|family| model.contains(family)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_small_by_the_size_in_its_name() {
        for name in [
            "smollm3",
            "HuggingFaceTB/SmolLM3-3B",
            "qwen2.5:0.5b",
            "llama3.2:3b-q4_0",
            "gemma3n:e4b",
            "lfm2-700m",
        ] {
            assert!(is_small(name), "{name}");
        }
        for name in [
            "gpt-4.1-mini",
            "qwen3-30b-a3b",
            "llama3.1:8b",
            "mixtral:8x7b",
            "claude-sonnet-4[1m]",
            "deepseek-chat",
            "smollm2-135m-instruct",
        ] {
            assert!(!is_small(name), "{name}");
        }
    }
}
