//! Links the panel's two parts without a JavaScript object for each function that they share.
//!
//! Left to wasm-split, the first part has an import for each function of the second, and an export
//! for each that the second calls. Chrome would make all those thousands before the panel could start.

use std::collections::HashMap;
use std::path::Path;

use walrus::ir::{Call, Instr, InstrSeq, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, Module, RefType,
    TableId,
};

use crate::error::{Context, Result};

/// The first part's table of functions for the second, which imports them by their places in it.
const LENT: &str = "lent";

/// Rewrites both files. `sidepanel/ts/parts.ts` is the other side of this.
pub fn parts(first_file: &Path, rest_file: &Path) -> Result {
    let read = |file: &Path| Module::from_file(file).context(file.display());
    let (mut first, mut rest) = (read(first_file)?, read(rest_file)?);
    let filled = filled_table(&first, &rest).context("the parts share no table")?;
    load_before_calls(&mut first, filled);
    lend_by_table(&mut first, &mut rest);
    (first.emit_wasm_file(first_file)).context(first_file.display())?;
    rest.emit_wasm_file(rest_file).context(rest_file.display())
}

/// The first part's table into which the second writes its functions.
fn filled_table(first: &Module, rest: &Module) -> Option<TableId> {
    let table = rest.elements.iter().find_map(|it| match it.kind {
        ElementKind::Active { table, .. } => Some(table),
        _ => None,
    })?;
    let name = &rest.imports.get(rest.tables.get(table).import?).name;
    first.exports.iter().find_map(|it| match it.item {
        ExportItem::Table(table) if it.name == *name => Some(table),
        _ => None,
    })
}

/// Has every call through `filled` load the second part first, unless that is there.
fn load_before_calls(first: &mut Module, filled: TableId) {
    // It starts empty, so the list of its empty places need not be read.
    for list in std::mem::take(&mut first.tables.get_mut(filled).elem_segments).iter() {
        first.elements.delete(*list);
    }
    let no_values = first.types.add(&[], &[]);
    let (load, _) = first.add_import_func("rest", "load", no_values);
    let mut ensure = FunctionBuilder::new(&mut first.types, &[], &[]);
    let mut body = ensure.func_body();
    let test = body.i32_const(0).table_get(filled).ref_is_null();
    test.if_else(None, |empty| _ = empty.call(load), |_| {});
    let ensure = ensure.finish(Vec::new(), &mut first.funcs);
    for (_, function) in first.funcs.iter_local_mut() {
        let entry = function.entry_block();
        dfs_pre_order_mut(&mut Guard { filled, ensure }, function, entry);
    }
}

/// Puts a call of `ensure` before each call through `filled`.
struct Guard {
    filled: TableId,
    ensure: FunctionId,
}

impl VisitorMut for Guard {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        for (instruction, place) in std::mem::take(&mut block.instrs) {
            if matches!(&instruction, Instr::CallIndirect(it) if it.table == self.filled) {
                block
                    .instrs
                    .push((Call { func: self.ensure }.into(), place));
            }
            block.instrs.push((instruction, place));
        }
    }
}

fn lend_by_table(first: &mut Module, rest: &mut Module) {
    let exports = first.exports.iter();
    let mut made_for_rest: HashMap<_, _> = exports
        .filter(|it| it.name.starts_with(super::split::EXPORT_PREFIX))
        .map(|it| (it.name.clone(), (it.id(), it.item)))
        .collect();
    let mut lent = Vec::new();
    for import in rest.imports.iter_mut() {
        if let Some((export, ExportItem::Function(function))) = made_for_rest.remove(&import.name) {
            first.exports.delete(export);
            (import.module, import.name) = (LENT.into(), lent.len().to_string());
            lent.push(function);
        }
    }
    let table = (first.tables).add_local(false, lent.len() as u64, None, RefType::FUNCREF);
    let offset = ConstExpr::Value(Value::I32(0));
    let kind = ElementKind::Active { table, offset };
    first.elements.add(kind, ElementItems::Functions(lent));
    first.exports.add(LENT, table);
}
