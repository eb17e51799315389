//! Rids the first part of wasm-split's stubs for function pointers, which are half of its functions.
//!
//! Where a pointer leads to the second part, wasm-split puts a stub of its own in the table of pointers.
//! Here all those of one type share a stub, which loads the second part and repeats the call. That part
//! writes its functions over the stubs.

use std::collections::HashMap;

use walrus::ir::{Call, CallIndirect, Const, GlobalGet, GlobalSet, Instr, Value};
use walrus::{
    ConstExpr, ElementItems, ElementKind, FunctionBuilder, FunctionId, FunctionKind, Module,
    TableId, TypeId, ValType,
};

use super::calls;

/// A table, as the first part knows it and as the second does.
#[derive(Clone, Copy)]
pub struct Shared {
    pub first: TableId,
    pub rest: TableId,
}

/// `ensure` loads the second part. Gives nothing if the parts are not laid out as wasm-split does it.
pub fn share(
    (first, rest): (&mut Module, &mut Module),
    pointers: Shared,
    filled: Shared,
    ensure: FunctionId,
) -> Option<()> {
    let targets = contents(rest, filled.rest)?.1.clone();
    let (start, functions) = contents(first, pointers.first)?;
    let mut functions = functions.clone();
    let zero = ConstExpr::Value(Value::I32(0));
    // Each call leaves its pointer here, so that a stub knows whom it stands for.
    let global = first.globals.add_local(ValType::I32, true, false, zero);
    let note = [GlobalSet { global }.into(), GlobalGet { global }.into()];
    calls::precede(first, pointers.first, &note);
    let repeat = |ty| {
        [
            GlobalGet { global }.into(),
            Call { func: ensure }.into(),
            CallIndirect {
                ty,
                table: pointers.first,
            }
            .into(),
        ]
    };

    let (mut stubs, mut moved) = (HashMap::new(), Vec::new());
    for (pointer, function) in (start..).zip(&mut functions) {
        if let Some(place) = forwards_to(first, *function, filled.first) {
            moved.push((pointer, *targets.get(place)?));
            let kind = first.funcs.get(*function).ty();
            *function = *(stubs.entry(kind)).or_insert_with(|| add_stub(first, kind, repeat(kind)));
        }
    }
    *contents(first, pointers.first)?.1 = functions;
    for run in moved.chunk_by(|a, b| a.0 + 1 == b.0) {
        let (table, offset) = (pointers.rest, ConstExpr::Value(Value::I32(run[0].0)));
        let items = ElementItems::Functions(run.iter().map(|it| it.1).collect());
        rest.elements
            .add(ElementKind::Active { table, offset }, items);
    }
    Some(())
}

/// The functions that a module writes into a table, and the place of the first.
fn contents(module: &mut Module, wanted: TableId) -> Option<(i32, &mut Vec<FunctionId>)> {
    (module.elements.iter_mut()).find_map(|it| match (&it.kind, &mut it.items) {
        (
            ElementKind::Active {
                table,
                offset: ConstExpr::Value(Value::I32(start)),
            },
            ElementItems::Functions(functions),
        ) if *table == wanted => Some((*start, functions)),
        _ => None,
    })
}

/// The place in `filled` to which a function passes on its arguments, if it does nothing else.
fn forwards_to(module: &Module, function: FunctionId, filled: TableId) -> Option<usize> {
    let FunctionKind::Local(function) = &module.funcs.get(function).kind else {
        return None;
    };
    let body = &function.block(function.entry_block()).instrs;
    let (passed, call) = body.split_at_checked(function.args.len())?;
    let is_passed = |((step, _), argument): (&(Instr, _), _)| matches!(step, Instr::LocalGet(it) if it.local == argument);
    match call {
        [
            (
                Instr::Const(Const {
                    value: Value::I32(place),
                }),
                _,
            ),
            (Instr::CallIndirect(call), _),
        ] if (call.table, call.ty) == (filled, function.ty())
            && passed.iter().zip(function.args.clone()).all(is_passed) =>
        {
            usize::try_from(*place).ok()
        }
        _ => None,
    }
}

/// A function that passes its arguments to `steps`.
fn add_stub(module: &mut Module, kind: TypeId, steps: [Instr; 3]) -> FunctionId {
    let signature = module.types.get(kind).clone();
    let arguments = Vec::from_iter(signature.params().iter().map(|it| module.locals.add(*it)));
    let mut stub = FunctionBuilder::new(&mut module.types, signature.params(), signature.results());
    let mut body = stub.func_body();
    for argument in &arguments {
        body.local_get(*argument);
    }
    for step in steps {
        body.instr(step);
    }
    stub.finish(arguments, &mut module.funcs)
}
