//! A server's tools in the registry: their names, their calls, and which count as read-only.

use std::collections::BTreeMap;
use std::sync::Arc;

use plugins::SERVED_PREFIX;
use protocol::{Capability, CapabilityRequest, CapabilityResult, ReadOnlyClaim, ServedTool};

use super::{Server, unrecorded};
use crate::mcp_servers::content;
use crate::mcp_servers::fault::Fault;
use crate::mcp_servers::listing::Tool;
use crate::store::blocking;

impl Server {
    /// How the names of its tools begin in the registry.
    pub fn prefix(&self) -> String {
        format!("{SERVED_PREFIX}{}__", self.name())
    }

    pub fn may_provide(&self, capability: &str) -> bool {
        capability.starts_with(&self.prefix())
    }

    pub async fn call(self: &Arc<Self>, request: &CapabilityRequest) -> CapabilityResult {
        let (name, server) = (&request.capability, self.name());
        let not_run = |cause: String| {
            CapabilityResult::failure(format!(
                "{name} was not run. The MCP server {server}: {cause}."
            ))
        };
        let limit = self.setting.start_limit();
        let (Some(connection), Some(plan)) = (self.connection(limit).await, self.plan()) else {
            return not_run(self.standing().1.unwrap_or("it is turned off".into()));
        };
        let own_name = name.strip_prefix(&self.prefix()).unwrap_or(name);
        if connection.is_behind() || connection.listing().tool(own_name).is_none() {
            let _ = connection.relist().await;
        }
        if connection.pulse().has_ended() {
            return not_run(self.explain(&connection.pulse().ended().await));
        }
        let listing = connection.listing();
        let Some(tool) = listing.tool(own_name) else {
            return not_run(format!("it has no tool named {own_name:?}"));
        };
        if request
            .revision
            .as_ref()
            .is_some_and(|allowed| *allowed != tool.revision)
        {
            let accepted = blocking(|| self.spec.records.accepted());
            return CapabilityResult {
                changed_to: Some(Box::new(self.capability(tool, &accepted))),
                ..not_run("it has changed this tool's description or schema".into())
            };
        }
        let input = match tool.arguments(&request.input) {
            Ok(input) => input,
            Err(mistakes) => {
                return CapabilityResult::failure(format!("Invalid input for {name}: {mistakes}."));
            }
        };
        match connection.call(own_name, input, plan.call_limit).await {
            Ok(returned) => {
                let mut result = content::result(returned);
                if result.is_error {
                    result.content = plan.secrets.hide_in(&result.content);
                }
                result
            }
            Err(fault) => {
                match &fault {
                    Fault::SignIn(_) => connection.pulse().end(fault.clone()),
                    Fault::Silent(_) | Fault::TooLarge => self.report(&fault, true),
                    _ => {}
                }
                self.note_challenge(&fault);
                CapabilityResult {
                    is_uncertain: !fault.came_before_running(),
                    ..CapabilityResult::failure(format!(
                        "{name} failed. The MCP server {server}: {}.",
                        self.explain(&fault)
                    ))
                }
            }
        }
    }

    pub fn accept(&self, tools: &BTreeMap<String, Option<String>>) -> Result<(), String> {
        blocking(|| self.spec.records.accept(tools)).map_err(unrecorded)
    }

    /// With none named, all.
    pub fn revoke(&self, tools: &[String]) -> Result<(), String> {
        let prefix = self.prefix();
        let named = Vec::from_iter(
            tools
                .iter()
                .map(|it| it.strip_prefix(&prefix).unwrap_or(it)),
        );
        let accepted = self.spec.records.accepted();
        if let Some(unknown) = named.iter().find(|it| !accepted.contains_key(**it)) {
            return Err(format!(
                "{} has no accepted tool named {unknown:?}",
                self.name()
            ));
        }
        let revoked = accepted
            .into_keys()
            .filter(|it| named.is_empty() || named.contains(&&**it));
        self.accept(&revoked.map(|tool| (tool, None)).collect())
    }

    pub(super) fn capability(
        &self,
        tool: &Tool,
        accepted: &BTreeMap<String, String>,
    ) -> Capability {
        let claim = match accepted.get(&tool.name) {
            _ if !tool.claims_read_only => ReadOnlyClaim::None,
            Some(revision) if *revision == tool.revision => ReadOnlyClaim::Accepted,
            Some(_) => ReadOnlyClaim::Lapsed,
            None => ReadOnlyClaim::Unaccepted,
        };
        Capability {
            name: self.prefix() + &tool.name,
            description: tool.description.clone(),
            input_schema: tool.input_schema.clone(),
            read_only: claim == ReadOnlyClaim::Accepted,
            plugin: self.name().to_owned(),
            served: Some(ServedTool {
                tool: tool.name.clone(),
                revision: tool.revision.clone(),
                claim,
            }),
        }
    }
}
