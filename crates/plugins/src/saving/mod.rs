//! The bundled plugins that save a file. They are the station's own code, and need no Node.

mod event;
mod folder;
mod page;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use protocol::{Capability, CapabilityResult, PluginSource};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use crate::discovery::Location;
use crate::handler::Handler;
use crate::manifest::Manifest;
use crate::plugin::Plugin;
use crate::{Config, Execute};

/// One kind of file, and the plugin that saves it.
struct Format {
    plugin: &'static str,
    summary: &'static str,
    capability: &'static str,
    description: &'static str,
    extension: &'static str,
    /// The schema of each input but `filename`.
    properties: fn() -> Value,
    required: &'static [&'static str],
    /// The file's text, from input that has passed the schema.
    compose: fn(&Value) -> Result<String, SaveError>,
}

#[derive(Debug, thiserror::Error)]
enum SaveError {
    #[error(
        "\"filename\" must be a short, bare name such as notes{0}, with no folder and none of / \\ : * ? \" < > |"
    )]
    Name(&'static str),
    #[error("there is no folder to save in; set export_folder under [plugins] in config.toml")]
    NoFolder,
    #[error(
        "plugins are loaded from {}; set another export_folder under [plugins] in config.toml",
        .0.display()
    )]
    AmongPlugins(PathBuf),
    #[error("nothing was saved in {}: {}", .0.display(), .1)]
    Write(PathBuf, std::io::Error),
    #[error(
        "\"{0}\" must be a real date, like 2030-01-31, 2030-01-31T14:30 or 2030-01-31T14:30+01:00"
    )]
    Date(&'static str),
    #[error("\"end\" must be {0} \"start\"")]
    End(&'static str),
}

pub fn plugins() -> Vec<Arc<Plugin>> {
    let formats = [&event::FORMAT, &page::FORMAT, &table::FORMAT];
    Vec::from(formats.map(|format| Arc::new(format.as_plugin())))
}

impl Format {
    fn as_plugin(&'static self) -> Plugin {
        let location = Location {
            source: PluginSource::Bundled,
            folder_name: self.plugin.into(),
            folder: PathBuf::new(),
        };
        let manifest = Manifest {
            name: self.plugin.into(),
            version: "1.0.0".into(),
            description: self.summary.into(),
            capabilities: vec![self.capability.into()],
            ..Manifest::default()
        };
        let mut plugin = Plugin::new(location, manifest);
        match Handler::native((self.describe(), self.executor())) {
            Ok(handler) => plugin.handlers.push(Arc::new(handler)),
            Err(mistake) => plugin.manifest_fault(mistake),
        }
        plugin
    }

    fn describe(&self) -> Capability {
        let mut properties = (self.properties)();
        if let Some(properties) = properties.as_object_mut() {
            let filename = json!({"type": "string", "minLength": 1, "description": "A bare file name, with no folder"});
            properties.shift_insert(0, "filename".into(), filename);
        }
        let required = [&["filename"], self.required].concat();
        Capability {
            name: self.capability.into(),
            description: self.description.into(),
            input_schema: json!({"type": "object", "properties": properties, "required": required}),
            read_only: false,
            plugin: self.plugin.into(),
            served: None,
        }
    }

    fn executor(&'static self) -> Execute {
        Box::new(move |host, input| {
            Box::pin(async move {
                let cause = match spawn_blocking(move || self.save(host.config(), &input)).await {
                    Ok(Ok(file)) => {
                        return CapabilityResult {
                            content: format!("Saved {}", file.display()),
                            ..CapabilityResult::default()
                        };
                    }
                    Ok(Err(error)) => error.to_string(),
                    Err(error) => error.to_string(),
                };
                CapabilityResult::failure(format!("{} failed: {cause}", self.capability))
            })
        })
    }

    fn save(&self, config: &Config, input: &Value) -> Result<PathBuf, SaveError> {
        let name = text(input, "filename").unwrap_or_default();
        folder::save(config, name, self.extension, &(self.compose)(input)?)
    }
}

/// An empty field counts as left out.
fn text<'a>(input: &'a Value, field: &str) -> Option<&'a str> {
    input[field].as_str().filter(|text| !text.is_empty())
}
