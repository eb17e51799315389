//! Rewriting a module's calls through a table.

use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};
use walrus::{Module, TableId};

/// Puts `steps` before each call through `table`. They find the callee's place on top of the stack.
pub fn precede(module: &mut Module, table: TableId, steps: &[Instr]) {
    for (_, function) in module.funcs.iter_local_mut() {
        let entry = function.entry_block();
        dfs_pre_order_mut(&mut Precede { table, steps }, function, entry);
    }
}

struct Precede<'a> {
    table: TableId,
    steps: &'a [Instr],
}

impl VisitorMut for Precede<'_> {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        for (instruction, place) in std::mem::take(&mut block.instrs) {
            if matches!(&instruction, Instr::CallIndirect(it) if it.table == self.table) {
                let steps = self.steps.iter().map(|step| (step.clone(), place));
                block.instrs.extend(steps);
            }
            block.instrs.push((instruction, place));
        }
    }
}
