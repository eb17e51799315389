//! What the loaded plugins offer, with each name given to the source that wins it.

use std::collections::HashSet;
use std::sync::Arc;

use protocol::{Capability, PluginInfo, PluginList, PluginWorkflow};
use workflow::Workflow;

use crate::handler::Handler;
use crate::plugin::{LOADING, Plugin, Stage};
use crate::{ChannelSpec, Fault, Provider, SERVED_PREFIX, Served};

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

    pub(crate) fn is_starting(&self, capability: &str) -> bool {
        (self.plugins.iter()).any(|it| it.stage == Stage::Starting && it.declares(capability))
    }

    /// Whether a plugin has code, which takes Node to run.
    pub fn has_code(&self) -> bool {
        self.plugins.iter().any(|plugin| plugin.entry.is_some())
    }

    /// The workflows that have all that they need, each with the name of its plugin.
    pub fn runnable_workflows(&self) -> impl Iterator<Item = &(String, Arc<Workflow>)> {
        (self.workflows.iter()).filter(|(_, workflow)| self.lacked_by(workflow).next().is_none())
    }

    fn lacked_by<'a>(&'a self, workflow: &'a Workflow) -> impl Iterator<Item = &'a str> {
        let needed = workflow.steps().iter().map(|step| &*step.capability);
        needed.filter(|name| !self.provides(name) && !actions::is_builtin(name))
    }

    /// What `plugin`'s workflows need that is not coming. `is_excused` names what may yet.
    fn broken_workflows(&self, plugin: &Plugin, is_excused: fn(&str) -> bool) -> Vec<String> {
        let is_coming = |name: &str| {
            (self.plugins.iter()).any(|it| it.stage != Stage::Settled && it.declares(name))
        };
        let mut mistakes = Vec::new();
        for workflow in &plugin.workflows {
            let lacked = self.lacked_by(workflow);
            let lacked = lacked.filter(|name| !is_coming(name) && !is_excused(name));
            mistakes.extend(first_of_each(lacked, |name| name).iter().map(|needed| {
                let name = workflow.name();
                format!("The workflow {name:?} needs {needed:?}, which no plugin provides.")
            }));
        }
        mistakes
    }

    /// Every problem, and every mistake in a plugin's files. MCP servers may not have been started.
    pub fn errors(&self) -> Vec<String> {
        let mut errors = self.problems.clone();
        for plugin in &self.plugins {
            errors.extend(plugin.faults.iter().map(ToString::to_string));
            errors.extend(self.broken_workflows(plugin, |it| it.starts_with(SERVED_PREFIX)));
        }
        errors
    }

    /// Says that there is no such capability, and what is known of the reason.
    pub(crate) fn absence_of(&self, capability: &str) -> String {
        let declaring = self.plugins.iter().filter(|it| it.declares(capability));
        let faults = declaring.flat_map(|plugin| &plugin.faults);
        let reasons = (self.problems.iter().cloned()).chain(faults.map(ToString::to_string));
        let absent = format!("No plugin provides the capability {capability:?}.");
        reasons.fold(absent, |text, reason| format!("{text}\n{reason}"))
    }

    pub fn list(&self) -> PluginList {
        let workflows = self
            .runnable_workflows()
            .map(|(plugin, it)| PluginWorkflow {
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
        let slow = plugin
            .entry
            .as_ref()
            .filter(|_| plugin.stage == Stage::Starting);
        let slow = slow.map(|entry| Fault::new(entry, format!("it is still loading, {LOADING}")));
        let faults = plugin.faults.iter().chain(&slow).map(ToString::to_string);
        PluginInfo {
            name: plugin.manifest.name.clone(),
            version: plugin.manifest.version.clone(),
            description: plugin.manifest.description.clone(),
            source: plugin.location.source,
            capabilities: plugin.manifest.capabilities.clone(),
            shadowed: shadowed.map(|it| it.capability.name.clone()).collect(),
            errors: faults
                .chain(self.broken_workflows(plugin, |_| false))
                .collect(),
        }
    }
}

fn first_of_each<T>(items: impl Iterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let mut taken = HashSet::new();
    items
        .filter(|item| taken.insert(name(item).to_owned()))
        .collect()
}
