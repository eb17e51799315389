//! One plugin's folder, as it was when it was read.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use workflow::Workflow;

use crate::discovery::Location;
use crate::handler::Handler;
use crate::manifest::{self, Manifest, file_in};
use crate::worker::Worker;
use crate::{ChannelSpec, Fault, json_file};

const WORKFLOW_FOLDER: &str = "workflows";

/// Where a plugin is while it loads.
pub const LOADING: &str = "in its `onLoad` or in the code that runs on import";

/// How far a plugin's code has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// It has code, which nobody has asked for or which there is no Node to run.
    Unstarted,
    Starting,
    /// It provides all that it is going to.
    Settled,
}

#[derive(Clone)]
pub struct Plugin {
    pub stage: Stage,
    pub location: Location,
    /// Only a name, that of the folder, if the file is unusable.
    pub manifest: Manifest,
    pub entry: Option<PathBuf>,
    pub workflows: Vec<Arc<Workflow>>,
    pub channels: Vec<ChannelSpec>,
    /// The files and folders that were read for the above.
    pub sources: Vec<PathBuf>,
    /// Both come from its code; see [`Plugin::start`].
    pub handlers: Vec<Arc<Handler>>,
    pub worker: Option<Arc<Worker>>,
    pub faults: Vec<Fault>,
}

impl Plugin {
    /// One with no files.
    pub fn new(location: Location, manifest: Manifest) -> Self {
        Self {
            stage: Stage::Settled,
            location,
            manifest,
            entry: None,
            workflows: Vec::new(),
            channels: Vec::new(),
            sources: Vec::new(),
            handlers: Vec::new(),
            worker: None,
            faults: Vec::new(),
        }
    }

    /// Runs no code. A mistake in one file leaves the plugin's other parts usable.
    pub fn read(location: Location) -> Self {
        let read = Manifest::read(&location.folder);
        let sources = [manifest::FILE_NAME, WORKFLOW_FOLDER].map(|it| location.folder.join(it));
        let unusable = Manifest {
            name: location.folder_name.clone(),
            ..Manifest::default()
        };
        let mut plugin = Self::new(location, unusable);
        plugin.sources.extend(sources);
        match read {
            Ok(manifest) => {
                plugin.manifest = manifest;
                plugin.entry = plugin.files("entry", plugin.manifest.entry.clone()).pop();
                plugin.read_workflows();
                plugin.read_channels();
            }
            Err(fault) => plugin.faults.push(fault),
        }
        if plugin.entry.is_some() {
            plugin.stage = Stage::Unstarted;
        }
        plugin
    }

    pub fn declares(&self, capability: &str) -> bool {
        self.manifest.capabilities.iter().any(|it| it == capability)
    }

    pub fn manifest_fault(&mut self, cause: impl std::fmt::Display) {
        let file = self.location.folder.join(manifest::FILE_NAME);
        self.faults.push(Fault::new(&file, cause));
    }

    fn files(
        &mut self,
        field: &'static str,
        named: impl IntoIterator<Item = String>,
    ) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for name in named {
            match file_in(&self.location.folder, field, &name) {
                Ok(file) if files.contains(&file) => {}
                Ok(file) => files.push(file),
                Err(cause) => self.manifest_fault(cause),
            }
        }
        self.sources.extend_from_slice(&files);
        files
    }

    fn read_workflows(&mut self) {
        let listed = self.manifest.workflows.clone().into_iter();
        let named = listed.chain(workflows_in(&self.location.folder));
        for file in self.files("workflows", named) {
            match self.read_workflow(&file) {
                Ok(workflow) => self.workflows.push(Arc::new(workflow)),
                Err(fault) => self.faults.push(fault),
            }
        }
    }

    fn read_workflow(&self, file: &Path) -> Result<Workflow, Fault> {
        let workflow =
            Workflow::parse(&json_file::read(file)?).map_err(|cause| Fault::new(file, cause))?;
        let name = workflow.name();
        if self.workflows.iter().any(|other| other.name() == name) {
            let cause = format!("another of this plugin's workflows is already named {name:?}");
            return Err(Fault::new(file, cause));
        }
        Ok(workflow)
    }

    fn read_channels(&mut self) {
        for file in self.files("channels", self.manifest.channels.clone()) {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            if self.channels.iter().any(|other| other.name == name) {
                self.manifest_fault(format!("two of its \"channels\" are named {name:?}"));
                continue;
            }
            self.channels.push(ChannelSpec {
                name: name.into_owned(),
                plugin: self.manifest.name.clone(),
                source: self.location.source,
                folder: self.location.folder.clone(),
                file,
            });
        }
    }
}

fn workflows_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder.join(WORKFLOW_FOLDER));
    let mut names: Vec<_> = (entries.into_iter().flatten().flatten())
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| !name.starts_with('.') && name.to_lowercase().ends_with(".json"))
        .map(|name| format!("{WORKFLOW_FOLDER}/{name}"))
        .collect();
    names.sort();
    names
}
