//! How large each released wasm module may be.

use crate::error::{Context, Result, fail};
use crate::project;
use crate::wasm::{self, split};

/// In kilobytes, each just above the module's size, so that growth is a decision.
const BUDGETS: &[(&str, u64)] = &[
    ("sidepanel", 4270),
    ("options", 2460),
    ("background", 360),
    ("link", 2620),
    ("charset", 260),
];

/// The part of `sidepanel` that opening waits for. It varies a little from build to build.
const FIRST_PART: u64 = 1600;

pub fn check() -> Result {
    let mut sizes = Vec::new();
    for &name in wasm::MODULES {
        let mut size = kilobytes(&format!("{name}_bg.wasm"))?;
        // Where the build could split the panel, one that stayed whole is a failure.
        if name == "sidepanel" && split::is_possible() {
            sizes.push(("sidepanel's first part", size, FIRST_PART));
            size += kilobytes(split::REST)?;
        }
        let budget = BUDGETS.iter().find(|(module, _)| *module == name);
        sizes.push((name, size, budget.map_or(0, |(_, budget)| *budget)));
    }
    let mut over = Vec::new();
    for (name, size, budget) in sizes {
        eprintln!("         {name}: {size} kB of {budget} kB");
        over.extend((size > budget).then_some(name));
    }
    if over.is_empty() {
        return Ok(());
    }
    fail(format!(
        "over the budget in {}: {}",
        file!(),
        over.join(", ")
    ))
}

fn kilobytes(file: &str) -> Result<u64> {
    let file = project::path(format!("dist/{file}"));
    let facts = file.metadata().context(file.display())?;
    Ok(facts.len().div_ceil(1000))
}
