//! Writing the model into `config.toml`, around whatever else its owner has written there.

use std::path::Path;
use std::{fs, io};

use toml_edit::{DocumentMut, Item, Value};

use crate::config::{self, ModelSettings};
use crate::model::ModelUrl;

pub fn save(path: &Path, settings: &ModelSettings) -> io::Result<()> {
    let before = config::straightened(&config::read(path)?);
    let mut text = with_model(&before, settings).map_err(io::Error::other)?;
    if fs::read(path).is_ok_and(|bytes| bytes.contains(&b'\r')) {
        text = text.replace('\n', "\r\n");
    }
    // A link into a folder of dotfiles stays a link.
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    plugins::private::write(&real, text.as_bytes())
}

fn with_model(text: &str, settings: &ModelSettings) -> Result<String, String> {
    // The parser's own rendering quotes the line, which may hold a key.
    let mut file = (text.parse::<DocumentMut>()).map_err(|error| error.message().to_owned())?;
    let section = file.entry("model").or_insert_with(toml_edit::table);
    let section = section
        .as_table_like_mut()
        .ok_or("model is not a section")?;

    let address = |url: &Option<ModelUrl>| url.as_ref().map(|url| url.with_query().into());
    let size = settings.context_tokens.map(|size| i64::from(size.get()));
    let written: [(_, Option<Value>); _] = [
        ("url", address(&settings.url)),
        ("name", settings.name.as_ref().map(Value::from)),
        ("key", settings.key.as_ref().map(|key| key.expose().into())),
        ("key_for", address(&settings.key_for)),
        ("context_tokens", size.map(Value::from)),
    ];
    for (name, value) in written {
        match (value, section.get_mut(name)) {
            (None, _) => _ = section.remove(name),
            (Some(mut value), Some(Item::Value(old))) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            (Some(value), _) => _ = section.insert(name, Item::Value(value)),
        }
    }
    for (name, still_holds) in [
        ("api", settings.api.is_some()),
        ("choices", !settings.choices.is_empty()),
        ("small", settings.small.is_some()),
        ("vision", settings.vision.is_some()),
    ] {
        if !still_holds {
            section.remove(name);
        }
    }
    Ok(file.to_string())
}
