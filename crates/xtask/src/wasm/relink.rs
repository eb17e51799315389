//! Links the panel's two parts without a JavaScript object for each function that they share.
//!
//! Left to wasm-split, the first part has an import for each function of the second, and an export
//! for each that the second calls. Chrome would make all those thousands before the panel could start.

use std::collections::HashMap;
use std::path::Path;

use walrus::ir::Call;
use walrus::{
    ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, Module, RefType, Table,
    TableId,
};

use super::calls;
use super::stubs::{self, Shared};
use crate::error::{Context, Result};

/// The first part's table of functions for the second, which imports them by their places in it.
const LENT: &str = "lent";
/// The function that fills that table, which the first view need not wait for.
const LEND: &str = "lend";
const UNEXPECTED: &str = "wasm-split has linked the parts in an unknown way";

/// Rewrites both files. `sidepanel/ts/parts.ts` is the other side of this.
pub fn parts(first_file: &Path, rest_file: &Path) -> Result {
    let read = |file: &Path| Module::from_file(file).context(file.display());
    let (mut first, mut rest) = (read(first_file)?, read(rest_file)?);
    let (pointers, filled) = shared_tables(&first, &rest).context(UNEXPECTED)?;
    let ensure = add_loader(&mut first, filled.first);
    stubs::share((&mut first, &mut rest), pointers, filled, ensure).context(UNEXPECTED)?;
    calls::precede(&mut first, filled.first, &[Call { func: ensure }.into()]);
    lend_by_table(&mut first, &mut rest);
    walrus::passes::gc::run(&mut first);
    (first.emit_wasm_file(first_file)).context(first_file.display())?;
    rest.emit_wasm_file(rest_file).context(rest_file.display())
}

/// The table of function pointers, and the one into which the second part writes its functions.
fn shared_tables(first: &Module, rest: &Module) -> Option<(Shared, Shared)> {
    let shared = |table: &Table| {
        let name = &rest.imports.get(table.import?).name;
        first.exports.iter().find_map(|it| match it.item {
            ExportItem::Table(first) if it.name == *name => Some(Shared {
                first,
                rest: table.id(),
            }),
            _ => None,
        })
    };
    let of_functions = || {
        rest.tables
            .iter()
            .filter(|it| it.element_ty == RefType::FUNCREF)
    };
    let pointers = of_functions().find(|it| it.elem_segments.is_empty())?;
    let filled = of_functions().find(|it| !it.elem_segments.is_empty())?;
    shared(pointers).zip(shared(filled))
}

/// A function that loads the second part, unless that has `filled` its table.
fn add_loader(first: &mut Module, filled: TableId) -> FunctionId {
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
    ensure.finish(Vec::new(), &mut first.funcs)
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
    let count = lent.len();
    let table = (first.tables).add_local(false, count as u64, None, RefType::FUNCREF);
    let list = (first.elements).add(ElementKind::Passive, ElementItems::Functions(lent));
    let mut lend = FunctionBuilder::new(&mut first.types, &[], &[]);
    let mut body = lend.func_body();
    body.i32_const(0)
        .i32_const(0)
        .i32_const(count as i32)
        .table_init(table, list);
    first.exports.add(LENT, table);
    first
        .exports
        .add(LEND, lend.finish(Vec::new(), &mut first.funcs));
}
