//! Reading and editing a file of servers. An edit keeps its comments and layout.

use std::fs::{self, File};
use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use plugins::json_file::{SYNTAX, bytes_of};
use plugins::{Fault, private};
use serde_json::Value;

use super::entry::is_entry;
use crate::limits::SERVERS;

/// In the data folder.
pub const FILE_NAME: &str = "mcp.json";
pub const PROJECT_FILE: &str = ".mcp.json";

const USUAL_KEY: &str = "mcpServers";

/// Each server's name and entry, in order. A missing or empty file has none.
pub fn read(file: &Path) -> Result<Vec<(String, Value)>, Fault> {
    let document = Document::open(file)?;
    let entries = document.entries().into_iter();
    Ok(entries.map(|it| (name_of(&it), value_of(&it))).collect())
}

pub fn add(file: &Path, name: &str, entry: &Value) -> Result<(), Fault> {
    let _editing = hold(file)?;
    let document = Document::open(file)?;
    let entries = document.entries();
    if entries.iter().any(|it| name_of(it) == name) {
        let cause = format!(
            "it already has a server named {name:?}; remove that first, or choose another name"
        );
        return Err(Fault::new(file, cause));
    }
    check_count(file, entries.len() + 1)?;
    let usual = || {
        document
            .root
            .object_value_or_set()
            .object_value_or_set(USUAL_KEY)
    };
    let block = document.blocks.first().cloned().unwrap_or_else(usual);
    block.append(name, input(entry));
    document.save(file)
}

/// Whether it was there.
pub fn remove(file: &Path, name: &str) -> Result<bool, Fault> {
    if !file.exists() {
        return Ok(false);
    }
    let _editing = hold(file)?;
    let document = Document::open(file)?;
    let mut entries = document.entries();
    entries.retain(|it| name_of(it) == name);
    if entries.is_empty() {
        return Ok(false);
    }
    entries.into_iter().for_each(CstObjectProp::remove);
    document.save(file).map(|()| true)
}

/// Keeps two commands from undoing each other's edit.
fn hold(file: &Path) -> Result<File, Fault> {
    let held = file
        .parent()
        .map_or(Ok(()), private::create_dir)
        .and_then(|()| {
            let lock = File::create(file.with_added_extension("lock"))?;
            lock.lock().map(|()| lock)
        });
    held.map_err(|error| Fault::new(file, error))
}

struct Document {
    root: CstRootNode,
    /// The objects whose members are servers.
    blocks: Vec<CstObject>,
    has_crlf: bool,
}

impl Document {
    fn open(file: &Path) -> Result<Self, Fault> {
        let bytes = bytes_of(file)?.unwrap_or_default();
        let text = text_file::decode(&bytes).map_err(|error| Fault::new(file, error))?;
        let root = CstRootNode::parse(&unwrapped(&text), &SYNTAX)
            .map_err(|error| Fault::new(file, format!("it is not valid JSON: {error}")))?;
        let blocks = match (root.value(), root.object_value()) {
            (None, _) => Ok(Vec::new()),
            (_, Some(top)) => blocks_in(&top),
            _ => Err(format!(
                "it must be an object, such as {{\"{USUAL_KEY}\": {{}}}}"
            )),
        };
        let blocks = blocks.map_err(|cause| Fault::new(file, cause))?;
        let document = Self {
            root,
            blocks,
            has_crlf: bytes.contains(&b'\r'),
        };
        check_count(file, document.entries().len()).map(|()| document)
    }

    fn entries(&self) -> Vec<CstObjectProp> {
        let members = self.blocks.iter().flat_map(CstObject::properties);
        // Plain JSON has no comments, so people write them as members.
        let is_remark = |it: &CstObjectProp| {
            name_of(it).starts_with(['$', '_', '/', '#']) && it.object_value().is_none()
        };
        members.filter(|it| !is_remark(it)).collect()
    }

    fn save(&self, file: &Path) -> Result<(), Fault> {
        let text = self.root.to_string();
        let text = if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        };
        // A link into a folder of dotfiles stays a link.
        let real = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        private::write(&real, text.as_bytes()).map_err(|error| Fault::new(file, error))
    }
}

/// A snippet may be copied with the fence of its README, or without the braces around it.
/// Its lines keep their numbers, for a message about one.
fn unwrapped(text: &str) -> String {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    let lines = text
        .split('\n')
        .map(|line| if is_fence(line) { "" } else { line });
    let text = Vec::from_iter(lines).join("\n");
    match text.trim_start().starts_with('"') {
        true => format!("{{{text}\n}}\n"),
        false => text,
    }
}

fn check_count(file: &Path, count: usize) -> Result<(), Fault> {
    let refusal = || Fault::new(file, format!("the limit is {SERVERS} servers"));
    (count <= SERVERS).then_some(()).ok_or_else(refusal)
}

/// Editors differ in what they call the block, and two pasted snippets may leave two of them.
fn blocks_in(object: &CstObject) -> Result<Vec<CstObject>, String> {
    let (mut blocks, mut others) = (Vec::new(), Vec::new());
    for member in object.properties() {
        let (name, value) = (name_of(&member), value_of(&member));
        let letters = name.to_lowercase().replace(['_', '-', '.'], "");
        match (&*letters, member.object_value()) {
            ("mcp", Some(inner)) if !is_entry(&value) => blocks.extend(blocks_in(&inner)?),
            ("mcpservers" | "servers" | "contextservers", Some(block)) => blocks.push(block),
            ("mcpservers" | "servers", None) if !value.is_null() => {
                return Err(format!(
                    "{name:?} must be an object, with each server under its name"
                ));
            }
            _ => others.push((name, value)),
        }
    }
    let loose = others.iter().find(|(_, value)| is_entry(value));
    let holds_more = others.iter().any(|(_, value)| value.is_object())
        || is_entry(&Value::from_iter(others.clone()));
    match (loose, &blocks[..]) {
        (Some(_), []) => Ok(vec![object.clone()]),
        (Some((name, _)), _) => Err(format!(
            "the server {name:?} is outside \"{USUAL_KEY}\"; move it in"
        )),
        (None, []) if holds_more => Err(format!(
            "it has no \"{USUAL_KEY}\" object, with each server under its name"
        )),
        (None, _) => Ok(blocks),
    }
}

fn name_of(member: &CstObjectProp) -> String {
    member.decoded_name().unwrap_or_default()
}

fn value_of(member: &CstObjectProp) -> Value {
    member
        .value()
        .and_then(|it| it.to_serde_value())
        .unwrap_or_default()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(it) => CstInputValue::Bool(*it),
        Value::Number(it) => CstInputValue::Number(it.to_string()),
        Value::String(it) => CstInputValue::String(it.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(name, it)| (name.clone(), input(it)))
                .collect(),
        ),
    }
}
