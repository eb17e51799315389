//! `manifest.json`, and the files that it names.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

use crate::{Fault, json_file};

pub const FILE_NAME: &str = "manifest.json";
const NAME_CHARS: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub description: String,
    pub capabilities: Vec<String>,
    pub entry: Option<String>,
    pub workflows: Vec<String>,
    pub channels: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ManifestError {
    #[error("it must be a JSON object")]
    NotAnObject,
    #[error("\"{0}\" is missing")]
    Missing(&'static str),
    #[error("\"{0}\" must be {1}")]
    Invalid(&'static str, &'static str),
    #[error("{0:?} cannot be a capability's name: use 1 to {NAME_CHARS} characters and no spaces")]
    CapabilityName(String),
    #[error("\"{0}\" names {1}, which is outside the plugin's folder")]
    Outside(&'static str, String),
    #[error("\"{0}\" names {1}, which does not exist")]
    NoSuchFile(&'static str, String),
    #[error("\"{0}\" names {1}, which is not a file that can be read")]
    NotAFile(&'static str, String),
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Fault> {
        let file = folder.join(FILE_NAME);
        Self::parse(&json_file::read(&file)?).map_err(|cause| Fault::new(&file, cause))
    }

    pub(crate) fn parse(json: &Value) -> Result<Self, ManifestError> {
        if !json.is_object() {
            return Err(ManifestError::NotAnObject);
        }
        let manifest = Self {
            name: text(json, "name")?.ok_or(ManifestError::Missing("name"))?,
            version: text(json, "version")?.unwrap_or_default(),
            description: text(json, "description")?.unwrap_or_default(),
            capabilities: list(json, "capabilities")?,
            entry: text(json, "entry")?,
            workflows: list(json, "workflows")?,
            channels: list(json, "channels")?,
        };
        if manifest.name.chars().count() > NAME_CHARS || manifest.name.contains(char::is_control) {
            return Err(ManifestError::Invalid("name", "one short line"));
        }
        if let Some(name) = manifest.capabilities.iter().find(|name| !is_name(name)) {
            return Err(ManifestError::CapabilityName(name.clone()));
        }
        if manifest.entry.is_none() && !manifest.capabilities.is_empty() {
            return Err(ManifestError::Missing("entry"));
        }
        Ok(manifest)
    }
}

/// The real file that `field` names, which must be inside `folder` even after following links.
pub fn file_in(folder: &Path, field: &'static str, named: &str) -> Result<PathBuf, ManifestError> {
    let relative = PathBuf::from(named.replace('\\', "/"));
    let named = named.to_owned();
    match fs::canonicalize(folder.join(&relative)) {
        Ok(file) if !file.starts_with(folder) => Err(ManifestError::Outside(field, named)),
        Ok(file) if file.is_file() => Ok(file),
        Err(_) if climbs_out(&relative) => Err(ManifestError::Outside(field, named)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(ManifestError::NoSuchFile(field, named))
        }
        _ => Err(ManifestError::NotAFile(field, named)),
    }
}

fn climbs_out(path: &Path) -> bool {
    let depth = path
        .components()
        .try_fold(0_usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
    depth.is_none()
}

fn is_name(name: &str) -> bool {
    (1..=NAME_CHARS).contains(&name.chars().count())
        && !name.contains(|c: char| c.is_whitespace() || c.is_control())
}

fn text(json: &Value, field: &'static str) -> Result<Option<String>, ManifestError> {
    match &json[field] {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        _ => Err(ManifestError::Invalid(field, "a string")),
    }
}

/// Without repeats.
fn list(json: &Value, field: &'static str) -> Result<Vec<String>, ManifestError> {
    let listed: Option<Vec<String>> = serde_json::from_value(json[field].clone())
        .map_err(|_| ManifestError::Invalid(field, "a list of strings"))?;
    let mut seen = std::collections::HashSet::new();
    let listed = listed.into_iter().flatten();
    Ok(listed.filter(|item| seen.insert(item.clone())).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::InputSchema;

    #[test]
    fn the_published_schema_accepts_what_the_station_accepts() {
        let schema = serde_json::from_str(include_str!("../sdk/manifest.schema.json")).unwrap();
        let schema = InputSchema::compile(&schema).unwrap();
        for (manifest, is_valid) in [
            (
                json!({"name": "a", "capabilities": ["my-tool"], "entry": "i.js"}),
                true,
            ),
            (
                json!({"name": "a", "workflows": ["w.json"], "author": "b"}),
                true,
            ),
            (json!({"name": "a", "capabilities": []}), true),
            (json!({"name": "a", "capabilities": ["x"]}), false),
            (
                json!({"name": "a", "capabilities": ["x y"], "entry": "i.js"}),
                false,
            ),
            (json!({"name": "a", "channels": "c.js"}), false),
            (json!({"name": "a", "version": 1}), false),
            (json!({"version": "1.0.0"}), false),
            (json!([]), false),
        ] {
            assert_eq!(Manifest::parse(&manifest).is_ok(), is_valid, "{manifest}");
            assert_eq!(schema.check(&manifest).is_ok(), is_valid, "{manifest}");
        }
    }
}
