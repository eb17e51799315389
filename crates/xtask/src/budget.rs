//! How large each released wasm module may be.

use crate::error::{Context, Result, fail};
use crate::{project, wasm};

/// In kilobytes, each just above the module's size, so that growth is a decision.
const BUDGETS: &[(&str, u64)] = &[
    ("sidepanel", 4420),
    ("options", 2170),
    ("background", 300),
    ("link", 2580),
    ("charset", 260),
];

pub fn check() -> Result {
    let mut over = Vec::new();
    for name in wasm::MODULES {
        let file = project::path(format!("dist/{name}_bg.wasm"));
        let size = file
            .metadata()
            .context(file.display())?
            .len()
            .div_ceil(1000);
        let budget = BUDGETS.iter().find(|(module, _)| module == name);
        let budget = budget.map_or(0, |(_, kilobytes)| *kilobytes);
        eprintln!("         {name}: {size} kB of {budget} kB");
        if size > budget {
            over.push(*name);
        }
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
