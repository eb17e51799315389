//! The `[plugins]` section of the settings.

use std::env;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use plugins::{Config, DEFAULT_CALL_LIMIT, DEFAULT_LOAD_LIMIT, Host, Trust};
use serde::Deserialize;

use crate::config::default_data_folder;
use crate::limits::SERVER_CALL;
use crate::mcp_servers::Servers;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PluginSettings {
    pub call_seconds: Option<NonZeroU32>,
    pub load_seconds: Option<NonZeroU32>,
    pub export_folder: Option<PathBuf>,
    pub pass_env: Vec<String>,
}

impl PluginSettings {
    /// The one registry, and the MCP servers whose tools are in it.
    pub fn open(&self, data: &Path, project: &Path) -> (Host, Arc<Servers>) {
        let config = self.host_config(data, project);
        let call_limit = self.call_seconds.map_or(SERVER_CALL, |_| config.call_limit);
        let servers = Arc::new(Servers::new(data, config.clone(), call_limit));
        (Host::new(config).with_servers(servers.clone()), servers)
    }

    fn host_config(&self, data: &Path, project: &Path) -> Config {
        let home = env::home_dir().filter(|home| home.is_absolute());
        let chosen = self.export_folder.as_deref();
        let export_folder = chosen.unwrap_or("~/Downloads/Greenhouse Bridge".as_ref());
        let seconds = |setting: NonZeroU32| Duration::from_secs(setting.get().into());
        Config {
            project: project.to_owned(),
            data: data.join("plugins"),
            trust: Trust::new(project, data, default_data_folder().ok()),
            export_folder: match export_folder.strip_prefix("~") {
                Ok(under_home) => home.as_ref().map(|home| home.join(under_home)),
                Err(_) => Some(project.join(export_folder)),
            },
            pass_env: self.pass_env.clone(),
            call_limit: self.call_seconds.map_or(DEFAULT_CALL_LIMIT, seconds),
            load_limit: self.load_seconds.map_or(DEFAULT_LOAD_LIMIT, seconds),
            home,
        }
    }
}
