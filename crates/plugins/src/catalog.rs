//! What the loaded plugins offer, with each name given to the source that wins it.

use std::collections::HashSet;
use std::sync::Arc;

use protocol::{Capability, PluginInfo, PluginList, PluginWorkflow};
use workflow::Workflow;

use crate::handler::Handler;
use crate::plugin::Plugin;
use crate::{ChannelSpec, Provider, Served};

#[derive(Default, Clone)]
pub struct Catalog {
    /// In order of priority.
    pub(crate) plugins: Vec<Arc<Plugin>>,
    handlers: Vec<Arc<Handler>>,
    /// Each with the name of its plugin.
    pub workflows: Vec<(String, Arc<Workflow>)>,
    pub channels: Vec<ChannelSpec>,
    /// What keeps whole folders of plugins from loading.
    pub problems: Vec<String>,
    pub served: Arc<Served>,
}

impl Catalog {
    /// The station's own capabilities rank with the bundled ones.
    pub(crate) fn new(
        plugins: Vec<Arc<Plugin>>,
        provider: Option<&Provider>,
        mut problems: Vec<String>,
    ) -> Self {
        let channels = plugins.iter().flat_map(|it| &it.channels);
        let channels = first_of_each(channels.cloned(), |it| &it.name);
        let mut native = Vec::new();
        for provided in provider.into_iter().flat_map(|provide| provide(&channels)) {
            match Handler::native(provided) {
                Ok(handler) => native.push(Arc::new(handler)),
                Err(mistake) => problems.push(mistake),
            }
        }
        let handlers = plugins.iter().flat_map(|it| &it.handlers).chain(&native);
        let workflows = plugins.iter().flat_map(|plugin| {
            let owned = |workflow| (plugin.manifest.name.clone(), Arc::clone(workflow));
            plugin.workflows.iter().map(owned)
        });
        Self {
            handlers: first_of_each(handlers.cloned(), |it| &it.capability.name),
            channels,
            workflows: first_of_each(workflows, |(_, workflow)| workflow.name()),
            plugins,
            problems,
            served: Arc::default(),
        }
    }

    pub(crate) fn with_served(self, served: Arc<Served>) -> Self {
        Self { served, ..self }
    }

    /// The plugins' own, and then the servers' tools.
    pub fn capabilities(&self) -> impl Iterator<Item = &Capability> {
        let served = self.served.capabilities.iter();
        (self.handlers.iter().map(|handler| &handler.capability))
            .chain(served.filter(|tool| self.handler(&tool.name).is_none()))
    }

    pub(crate) fn handler(&self, name: &str) -> Option<&Arc<Handler>> {
        self.handlers.iter().find(|it| it.capability.name == name)
    }

    pub fn provides(&self, capability: &str) -> bool {
        self.capabilities().any(|it| it.name == capability)
    }

    pub fn workflow(&self, name: &str) -> Option<&Arc<Workflow>> {
        let mut workflows = self.workflows.iter().map(|(_, workflow)| workflow);
        workflows.find(|workflow| workflow.name() == name)
    }

    /// Every problem, and every mistake in a plugin's files.
    pub fn errors(&self) -> Vec<String> {
        let faults = self.plugins.iter().flat_map(|plugin| &plugin.faults);
        let problems = self.problems.iter().cloned();
        problems.chain(faults.map(ToString::to_string)).collect()
    }

    /// Says that there is no such capability, and what is known of the reason.
    pub(crate) fn absence_of(&self, capability: &str) -> String {
        let declaring = (self.plugins.iter()).filter(|plugin| {
            plugin
                .manifest
                .capabilities
                .iter()
                .any(|it| it == capability)
        });
        let faults = declaring.flat_map(|plugin| &plugin.faults);
        let reasons = (self.problems.iter().cloned()).chain(faults.map(ToString::to_string));
        let absent = format!("No plugin provides the capability {capability:?}.");
        reasons.fold(absent, |text, reason| format!("{text}\n{reason}"))
    }

    pub fn list(&self) -> PluginList {
        let workflows = self.workflows.iter().map(|(plugin, it)| PluginWorkflow {
            plugin: plugin.clone(),
            definition: it.to_value(),
        });
        PluginList {
            capabilities: self.capabilities().cloned().collect(),
            workflows: workflows.collect(),
            plugins: self.plugins.iter().map(|it| self.describe(it)).collect(),
            problems: self.problems.clone(),
            servers: self.served.servers.clone(),
            server_problems: self.served.problems.clone(),
        }
    }

    fn describe(&self, plugin: &Plugin) -> PluginInfo {
        let has_won = |handler| self.handlers.iter().any(|it| Arc::ptr_eq(it, handler));
        let shadowed = plugin.handlers.iter().filter(|handler| !has_won(handler));
        PluginInfo {
            name: plugin.manifest.name.clone(),
            version: plugin.manifest.version.clone(),
            description: plugin.manifest.description.clone(),
            source: plugin.location.source,
            capabilities: plugin.manifest.capabilities.clone(),
            shadowed: shadowed.map(|it| it.capability.name.clone()).collect(),
            errors: plugin.faults.iter().map(ToString::to_string).collect(),
        }
    }
}

fn first_of_each<T>(items: impl Iterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let mut taken = HashSet::new();
    items
        .filter(|item| taken.insert(name(item).to_owned()))
        .collect()
}
