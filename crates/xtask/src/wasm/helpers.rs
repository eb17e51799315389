//! Adds to a profile the small functions that those in it call.
//!
//! Whether one of them runs, to grow a list or to drop a value, depends on the data and on timing.
//! No profile sees every such case, and each miss would freeze the panel to load its second part.

use std::collections::HashSet;
use std::path::Path;

use walrus::ir::{Call, Visitor, dfs_in_order};
use walrus::{FunctionId, Module};

use crate::error::{Context, Result};
use crate::files;

/// In instructions.
const SMALL: u64 = 100;
/// A profile is the module's hash, and then a number for each function: zero if it never ran.
const HASH_BYTES: usize = 8;
const FUNCTION_BYTES: usize = 4;

pub fn add_to(profile: &Path, whole: &Path) -> Result {
    let module = Module::from_file(whole).context(whole.display())?;
    let mut bytes = std::fs::read(profile).context(profile.display())?;
    let marks = bytes
        .get_mut(HASH_BYTES..)
        .context("the profile is empty")?;
    let functions = module.funcs.iter_local().map(|(id, _)| id);
    let marks = Vec::from_iter(functions.zip(marks.chunks_mut(FUNCTION_BYTES)));
    let ran = (marks.iter()).filter(|(_, mark)| mark.iter().any(|byte| *byte != 0));
    let kept = with_small_callees(&module, ran.map(|it| it.0).collect());
    for (_, mark) in marks.into_iter().filter(|it| kept.contains(&it.0)) {
        mark[0] |= 1;
    }
    files::write(profile, bytes)
}

fn with_small_callees(module: &Module, mut unvisited: Vec<FunctionId>) -> HashSet<FunctionId> {
    let small = module.funcs.iter_local().filter(|it| it.1.size() <= SMALL);
    let small: HashSet<_> = small.map(|it| it.0).collect();
    let mut kept = HashSet::from_iter(unvisited.clone());
    while let Some(id) = unvisited.pop() {
        let function = module.funcs.get(id).kind.unwrap_local();
        let mut callees = Callees::default();
        dfs_in_order(&mut callees, function, function.entry_block());
        unvisited
            .extend((callees.0.into_iter()).filter(|it| small.contains(it) && kept.insert(*it)));
    }
    kept
}

#[derive(Default)]
struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_call(&mut self, call: &Call) {
        self.0.push(call.func);
    }
}
