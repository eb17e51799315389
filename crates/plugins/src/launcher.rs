//! The command line and the environment of a plugin's process.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tokio::process::Command;

use crate::config::HEAP_MIB;
use crate::embedded::Runtime;
use crate::{Config, HostError, Node, private};

/// What programs need in order to work at all. Anything else may be somebody's key.
const USUAL: &str = "PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR TMP TEMP \
    DISPLAY WAYLAND_DISPLAY XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR \
    HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy \
    NODE_EXTRA_CA_CERTS SSL_CERT_DIR SSL_CERT_FILE \
    APPDATA COMSPEC LOCALAPPDATA PATHEXT SYSTEMDRIVE SYSTEMROOT USERPROFILE WINDIR";

/// The usual variables and those `also` named, but never one of the station's own.
pub fn inherited_env(also: &[String]) -> Vec<(String, OsString)> {
    USUAL
        .split_whitespace()
        .chain(also.iter().map(String::as_str))
        .filter(|name| !name.to_ascii_uppercase().starts_with("BRIDGE_"))
        .filter_map(|name| Some((name.to_owned(), env::var_os(name)?)))
        .collect()
}

pub struct Launcher {
    pub config: Config,
    node: Mutex<Option<Node>>,
    pub runtime: Runtime,
}

impl Launcher {
    pub fn new(config: Config) -> Result<Self, HostError> {
        Ok(Self {
            node: Mutex::default(),
            runtime: Runtime::unpack(&config.runtime_folder())?,
            config,
        })
    }

    /// Node's program. A failure is not remembered, so that installing Node needs no restart, and
    /// its path often holds its version, so an upgrade calls for another search.
    pub fn node(&self) -> Result<PathBuf, HostError> {
        let mut known = self.node.lock().unwrap_or_else(PoisonError::into_inner);
        let node = match known.take().filter(|node| node.program.is_file()) {
            Some(node) => node,
            None => Node::find(&self.config.node_folder())?,
        };
        Ok(known.insert(node).program.clone())
    }

    /// The command that hosts code from the plugin in `folder`.
    pub fn command(&self, folder: &Path) -> Result<Command, HostError> {
        let config = &self.config;
        let store = config
            .data
            .join("store")
            .join(folder.file_name().unwrap_or_default());
        private::create_dir(&store).map_err(HostError::spawn)?;
        let node = self.node()?;
        let mut command = Command::new(&node);
        command
            .arg(format!("--max-old-space-size={HEAP_MIB}"))
            .arg(self.runtime.host_script())
            .current_dir(&config.project)
            .env_clear()
            .envs(inherited_env(&config.pass_env))
            .envs(path_with(&node).map(|path| ("PATH", path)))
            .env("BRIDGE_PLUGIN_DATA", store)
            .envs(
                config
                    .export_folder
                    .iter()
                    .map(|it| ("BRIDGE_EXPORT_FOLDER", it)),
            );
        Ok(command)
    }
}

/// With Node's own folder last, so that a plugin can always run `node` and `npm`.
pub fn path_with(node: &Path) -> Option<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty());
    env::join_paths(folders.chain(node.parent().map(PathBuf::from))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Trust;
    use crate::config::{DEFAULT_CALL_LIMIT, DEFAULT_LOAD_LIMIT};

    #[test]
    fn a_node_that_an_upgrade_removed_is_looked_for_again() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let launcher = Launcher::new(Config {
            project: root.into(),
            home: None,
            data: root.join("data"),
            trust: Trust::new(root, root, None),
            export_folder: None,
            pass_env: Vec::new(),
            call_limit: DEFAULT_CALL_LIMIT,
            load_limit: DEFAULT_LOAD_LIMIT,
        })
        .unwrap();
        let installed = launcher.node().unwrap();
        launcher.node.lock().unwrap().as_mut().unwrap().program = root.join("22.15.0/bin/node");
        let command = launcher.command(&root.join("plugin")).unwrap();
        assert_eq!(command.as_std().get_program(), installed);
    }
}
