//! The capabilities and workflows of one turn, under the names that the model knows them by.

use std::sync::Arc;

use extension_state::registry::StationId;
use protocol::{Capability, ClientAction, PluginList, PluginSource};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use workflow::{Workflow, command_of};

use super::{
    names::{self, CALL, SEARCH},
    page_tools::{PAGE_TOOL, PageTool, PageToolUse},
    search,
};

/// A station drops the client actions beyond this many.
pub const MAX_ACTIONS: usize = 32;

/// What one station lends.
#[derive(Debug, Clone)]
pub struct Loan {
    pub lender: StationId,
    pub list: PluginList,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lent {
    pub lender: StationId,
    pub capability: Capability,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Offer {
    /// Those that most deserve a place of their own come first.
    tools: Vec<(String, Tool)>,
    reaches_page_tools: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Tool {
    Capability(Lent),
    Workflow(Arc<Workflow>),
    Saved {
        stored: Arc<Workflow>,
        /// Without a value that an early release saved although the page had refused it.
        called: Arc<Workflow>,
    },
    Page(PageTool),
}

/// What the panel must do for a call from the model.
#[derive(Debug, PartialEq)]
pub enum Route<'a> {
    Capability(&'a Lent, Value),
    Workflow(&'a Arc<Workflow>, Value),
    Page(PageToolUse),
    /// Nothing: this is the result.
    Answered(Result<Value, String>),
}

impl Offer {
    /// Where two provide one name, a saved workflow wins, and then the earlier loan.
    pub fn new(loans: Vec<Loan>, saved: Vec<Workflow>) -> Self {
        let mut ranked: Vec<_> = (saved.into_iter())
            .map(|workflow| (PluginSource::User, Tool::saved(workflow)))
            .collect();
        for Loan { lender, list } in loans {
            let source = |plugin: &str| {
                let found = list.plugins.iter().find(|known| known.name == plugin);
                found.map(|known| known.source).unwrap_or_default()
            };
            let capabilities = (list.capabilities.into_iter())
                .filter(|capability| !actions::is_reserved(&capability.name))
                .map(|capability| {
                    let (source, lender) = (source(&capability.plugin), lender.clone());
                    (source, Tool::Capability(Lent { lender, capability }))
                });
            let workflows = list.workflows.iter().filter_map(|listed| {
                let workflow = Workflow::parse(&listed.definition).ok()?;
                Some((source(&listed.plugin), Tool::Workflow(workflow.into())))
            });
            for (source, tool) in capabilities.chain(workflows) {
                if !ranked.iter().any(|(_, known)| known.shadows(&tool)) {
                    ranked.push((source, tool));
                }
            }
        }
        // A server may have hundreds of tools, which must not crowd out what the user wrote.
        let is_served =
            |tool: &Tool| matches!(tool, Tool::Capability(it) if it.capability.served.is_some());
        ranked.sort_by_key(|(source, tool)| match is_served(tool) {
            true => (PluginSource::User, true),
            false => (*source, false),
        });
        let wanted: Vec<_> = ranked.iter().map(|(_, tool)| tool.name()).collect();
        let names = names::assign(&wanted).into_iter();
        Self {
            tools: names
                .zip(ranked.into_iter().map(|(_, tool)| tool))
                .collect(),
            reaches_page_tools: false,
        }
    }

    /// With `changed` in place of the capability of its name.
    pub(crate) fn with_changed(&self, changed: &Lent) -> Self {
        let mut offer = self.clone();
        for (_, tool) in &mut offer.tools {
            if matches!(tool, Tool::Capability(it) if it.capability.name == changed.capability.name)
            {
                *tool = Tool::Capability(changed.clone());
            }
        }
        offer
    }

    /// They come last, so that a page takes no other tool's name or place.
    pub(crate) fn with_page_tools(&self, declared: Vec<PageTool>) -> Self {
        let prefixed = Vec::from_iter(declared.iter().map(|tool| format!("page_{}", tool.name)));
        let known = self.tools.iter().map(|(name, _)| name);
        let wanted = Vec::from_iter(known.chain(&prefixed).map(String::as_str));
        let names = names::assign(&wanted).into_iter().skip(self.tools.len());
        let added = names.zip(declared.into_iter().map(Tool::Page));
        Self {
            tools: self.tools.iter().cloned().chain(added).collect(),
            reaches_page_tools: true,
        }
    }

    /// The `client_actions` of a chat request: the panel's own, and these in the places left.
    /// `shows_pictures` is whether the station can give its model a screenshot.
    pub fn actions(&self, shows_pictures: bool) -> Vec<ClientAction> {
        let mut actions = actions::descriptors();
        if !shows_pictures {
            actions::withhold_sight(&mut actions);
        }
        actions.extend(self.reaches_page_tools.then(actions::page_tool::descriptor));
        let room = MAX_ACTIONS.saturating_sub(actions.len());
        if self.tools.len() <= room {
            actions.extend(self.descriptors());
        } else {
            let placed = room.saturating_sub(2);
            actions.extend(self.descriptors().take(placed));
            let rest: Vec<_> = self.tools[placed..]
                .iter()
                .map(|(name, _)| &**name)
                .collect();
            actions.extend(search::actions(&rest));
        }
        actions
    }

    /// `None` for an action that is not one of these.
    pub fn route(&self, action: &str, params: &Value) -> Option<Route<'_>> {
        let text = |field: &str| params[field].as_str().unwrap_or_default();
        let (tool, input) = match action {
            SEARCH => {
                let found = search::find(self.descriptors().collect(), text("query"));
                return Some(Route::Answered(Ok(found)));
            }
            PAGE_TOOL => {
                let name = Some(text("name").to_owned()).filter(|name| !name.is_empty());
                let input = arguments_of(action, params);
                return Some(Route::Page(PageToolUse {
                    host: None,
                    name,
                    input,
                }));
            }
            CALL => {
                let name = text("name");
                let own = || self.tools.iter().find(|(_, tool)| tool.name() == name);
                let Some(tool) = self.offered(name).or_else(own) else {
                    let error = format!("No tool is named {name:?}; find one with {SEARCH}.");
                    return Some(Route::Answered(Err(error)));
                };
                (tool, arguments_of(action, params))
            }
            _ => (self.offered(action)?, arguments_of(action, params)),
        };
        Some(match &tool.1 {
            Tool::Capability(lent) => Route::Capability(lent, input),
            Tool::Workflow(workflow)
            | Tool::Saved {
                called: workflow, ..
            } => Route::Workflow(workflow, input),
            Tool::Page(tool) => Route::Page(PageToolUse {
                host: Some(tool.host.clone()),
                name: Some(tool.name.clone()),
                input,
            }),
        })
    }

    /// By the name that its plugin gave it, which is the one that a workflow uses.
    pub fn capability(&self, name: &str) -> Option<&Lent> {
        self.tools.iter().find_map(|(_, tool)| match tool {
            Tool::Capability(lent) if lent.capability.name == name => Some(lent),
            _ => None,
        })
    }

    /// Whether a workflow's step can name this.
    pub fn provides(&self, name: &str) -> bool {
        actions::is_builtin(name) || self.capability(name).is_some()
    }

    pub fn workflows(&self) -> impl Iterator<Item = &Arc<Workflow>> {
        self.tools.iter().filter_map(|(_, tool)| tool.workflow())
    }

    fn offered(&self, name: &str) -> Option<&(String, Tool)> {
        self.tools.iter().find(|(offered, _)| offered == name)
    }

    pub fn descriptors(&self) -> impl Iterator<Item = ClientAction> {
        self.tools.iter().map(|(name, tool)| ClientAction {
            name: name.clone(),
            description: tool.description(),
            parameters: tool.parameters(),
        })
    }
}

impl Tool {
    fn saved(workflow: Workflow) -> Self {
        let mended = workflow.second_try().filter(|it| it.is_likely);
        let stored = Arc::new(workflow);
        let called = mended.map_or_else(|| stored.clone(), |it| it.mended.into());
        Self::Saved { stored, called }
    }

    fn name(&self) -> &str {
        match self {
            Self::Capability(lent) => &lent.capability.name,
            Self::Workflow(workflow)
            | Self::Saved {
                stored: workflow, ..
            } => workflow.name(),
            Self::Page(tool) => &tool.name,
        }
    }

    fn workflow(&self) -> Option<&Arc<Workflow>> {
        match self {
            Self::Capability(_) | Self::Page(_) => None,
            Self::Workflow(workflow)
            | Self::Saved {
                stored: workflow, ..
            } => Some(workflow),
        }
    }

    fn shadows(&self, other: &Self) -> bool {
        match (self.workflow(), other.workflow()) {
            (None, None) => self.name() == other.name(),
            (Some(one), Some(other)) => command_of(one.name()) == command_of(other.name()),
            _ => false,
        }
    }

    fn description(&self) -> String {
        match self {
            // A station drops an action whose description is blank.
            Self::Capability(lent) if lent.capability.description.trim().is_empty() => {
                format!("Runs {:?}.", self.name())
            }
            Self::Capability(lent) => lent.capability.description.clone(),
            Self::Workflow(workflow)
            | Self::Saved {
                called: workflow, ..
            } => workflow.tool_description(),
            Self::Page(tool) => tool.introduction(),
        }
    }

    fn parameters(&self) -> Value {
        match self {
            Self::Capability(Lent {
                capability: Capability { input_schema, .. },
                ..
            })
            | Self::Page(PageTool { input_schema, .. }) => {
                let mut schema = input_schema.as_object().cloned().unwrap_or_default();
                // Several model servers refuse a whole request for one tool that lacks these.
                schema.insert("type".into(), "object".into());
                schema.entry("properties").or_insert_with(|| json!({}));
                schema.into()
            }
            Self::Workflow(workflow) => workflow.input_schema(),
            // Its defaults are what the user once typed, which no station needs on every turn.
            Self::Saved {
                called: workflow, ..
            } => {
                let mut schema = workflow.input_schema();
                for input in workflow.inputs() {
                    if let Some(fields) = schema["properties"][&input.name].as_object_mut() {
                        fields.shift_remove("default");
                    }
                }
                schema
            }
        }
    }
}

/// What a call gives to its tool, whether it calls it directly or by name.
pub fn arguments_of(action: &str, params: &Value) -> Value {
    match if [CALL, PAGE_TOOL].contains(&action) {
        &params["input"]
    } else {
        params
    } {
        Value::Null => json!({}),
        // Small models send an object as a string of JSON.
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| json!(text)),
        input => input.clone(),
    }
}
