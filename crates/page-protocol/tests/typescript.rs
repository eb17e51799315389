//! Keeps the generated TypeScript equal to the Rust. `UPDATE_EXPECT=1` rewrites it.

use actions::{
    Facts, Key, Secret, Traversal,
    deed::{Act, Deed, Handled},
    dialog::{Accepting, Dialog, DialogKind},
    outline::{Entry, Former, Section},
    output::ScrollPosition,
    parameters::Direction,
    pointer::{Button, Clicking, Modifier},
    reading::{Block, Content, Marker, TextRun},
    remarks::{Gesture, Remark, Remarks, Tone, Work},
    secret::WORDS,
    shown::{Form, FormField, Held},
};
use expect_test::expect_file;
use page_protocol::*;
use serde_json::json;
use ts_rs::{Config, TS};

const HEADER: &str =
    "// Generated from Rust by `UPDATE_EXPECT=1 cargo test -p page-protocol`. Do not edit.\n";

fn declared<T: TS>() -> String {
    let declaration = T::decl(&Config::new().with_large_int("number"));
    let lines: Vec<_> = declaration.lines().map(str::trim_end).collect();
    format!(
        "\n{}export {}\n",
        T::docs().unwrap_or_default(),
        lines.join("\n")
    )
}

macro_rules! declarations {
    ($($kind:ty),*) => { [HEADER.to_owned(), $(declared::<$kind>()),*].concat() };
}

#[test]
fn the_script_has_the_types_of_the_protocol() {
    let types = declarations!(
        Envelope,
        Request,
        Purpose,
        Expected,
        Input,
        Step,
        Clicking,
        Button,
        Modifier,
        Accepting,
        Dialog,
        DialogKind,
        Move,
        Tabbing,
        Uploaded,
        ToolInput,
        DeclaredTool,
        ToolEnd,
        Key,
        Direction,
        Traversal,
        Reply<()>,
        Fault,
        Hello,
        Heard,
        Occupants,
        Scan,
        Nature,
        Sighting,
        Form,
        FormField,
        Held,
        Activity,
        Changes,
        Deed,
        Handled,
        Act,
        Remarks,
        Remark,
        Tone,
        Gesture,
        Work,
        Report,
        Handover,
        Dragged,
        Located,
        Layout,
        FrameBox,
        Requested,
        Limit,
        Scrolled,
        ScrollPosition,
        Entry,
        Section,
        Former,
        Facts,
        Secret,
        Block,
        Content,
        Marker,
        TextRun
    );
    expect_file!["../../page/ts/protocol.ts"].assert_eq(&types);
}

#[test]
fn the_script_has_the_words_that_mark_a_secret() {
    let list = |words: &str| {
        json!(Vec::from_iter(
            words.split(", ").filter(|it| !it.is_empty())
        ))
    };
    let rows = WORDS.map(|it| {
        format!(
            "  {},\n",
            json!({"kind": it.kind, "phrases": list(it.phrases), "names": list(it.names)})
        )
    });
    let file = format!(
        "{HEADER}\nexport const SECRET_WORDS = [\n{}] as const;\n",
        rows.concat()
    );
    expect_file!["../../page/ts/secret-words.ts"].assert_eq(&file);
}
