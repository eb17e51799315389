//! Links the panel's two parts without a JavaScript object for each function that they share.
//!
//! wasm-split gives the first part an import for each function of the second, and an export for
//! each that the second calls. Chrome would make all those thousands before the panel could start.

use std::collections::HashMap;
use std::path::Path;

use walrus::ir::Value;
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, ImportKind, Module, RefType, TableId,
};

use crate::error::{Context, Result};

/// The first part's table of functions for the second, which imports them by their places in it.
const LENT: &str = "lent";

/// Rewrites both files. `sidepanel/ts/parts.ts` is the other side of this.
pub fn parts(first_file: &Path, rest_file: &Path) -> Result {
    let read = |file: &Path| Module::from_file(file).context(file.display());
    let (mut first, mut rest) = (read(first_file)?, read(rest_file)?);
    let filled = filled_table(&first, &rest).context("the parts share no table")?;
    replace_placeholders(&mut first, filled)?;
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

/// Each becomes a function that has the second part loaded, and calls what then has its own place.
fn replace_placeholders(first: &mut Module, filled: TableId) -> Result {
    let imports = first.imports.iter().filter(|it| it.module == "placeholder");
    let placeholders: Vec<_> = imports
        .filter_map(|it| match it.kind {
            ImportKind::Function(function) => Some((function, it.name.clone())),
            _ => None,
        })
        .collect();
    let no_values = first.types.add(&[], &[]);
    let (load, _) = first.add_import_func("rest", "load", no_values);
    for (function, name) in placeholders {
        let place: i32 = name.parse().context(&name)?;
        let signature = first.funcs.get(function).ty();
        let replaced = first.replace_imported_func(function, |(body, arguments)| {
            body.call(load);
            for argument in arguments {
                body.local_get(*argument);
            }
            body.i32_const(place).call_indirect(signature, filled);
        });
        replaced.context(name)?;
    }
    Ok(())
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
