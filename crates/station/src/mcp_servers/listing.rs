//! A server's tools, read page by page and within limits.

use std::collections::HashSet;

use plugins::InputSchema;
use rmcp::model::{ClientRequest, JsonObject, ListToolsRequest, PaginatedRequestParams};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use super::fault::Fault;
use crate::limits::{MIB, SERVER_LIST_BYTES, SERVER_TOOLS};

/// Every tool is described before every turn, so one must not crowd out the rest.
const TOOL_BYTES: usize = 256 * 1024;
const NAME_CHARS: usize = 128;
const SHOWN_OMISSIONS: usize = 5;

pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    pub claims_read_only: bool,
    pub revision: String,
}

#[derive(Default)]
pub struct Listing {
    pub tools: Vec<Tool>,
    /// Why some are left out.
    pub omissions: Vec<String>,
}

impl Listing {
    /// Pages are taken as plain JSON, so that one malformed tool does not cost the others.
    pub async fn read(peer: &Peer<RoleClient>) -> Result<Self, Fault> {
        let (mut listing, mut cursors, mut cursor, mut bytes) =
            (Self::default(), HashSet::new(), None, 0);
        loop {
            let request =
                ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
            let page = json!(
                peer.send_request(ClientRequest::ListToolsRequest(request))
                    .await?
            );
            let tools = page["tools"]
                .as_array()
                .ok_or(Fault::Other("its list of tools is not MCP".into()))?;
            bytes += page.to_string().len();
            for tool in tools.iter().take(SERVER_TOOLS + 1) {
                listing.add(tool);
            }
            if tools.len().max(listing.tools.len()).max(cursors.len()) > SERVER_TOOLS
                || bytes > SERVER_LIST_BYTES
            {
                return Err(Fault::Other(format!(
                    "its list of tools is over the limit of {SERVER_TOOLS} tools or {} MiB",
                    SERVER_LIST_BYTES / MIB
                )));
            }
            // A cursor that comes round again has nothing new behind it.
            cursor = page["nextCursor"].as_str().map(str::to_owned);
            if cursor.as_ref().is_none_or(|it| !cursors.insert(it.clone())) {
                return Ok(listing);
            }
        }
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    fn add(&mut self, listed: &Value) {
        match Tool::read(listed) {
            Ok(tool) if self.tool(&tool.name).is_none() => self.tools.push(tool),
            Err(cause)
                if self.omissions.len() < SHOWN_OMISSIONS && !self.omissions.contains(&cause) =>
            {
                self.omissions.push(cause)
            }
            _ => {}
        }
    }
}

impl Tool {
    /// `input`, if the schema admits it. One that cannot be compiled is left to the server to enforce.
    pub fn arguments(&self, input: &Value) -> Result<JsonObject, String> {
        let mut fields = input.as_object().ok_or("it must be an object")?.clone();
        if let Ok(schema) = InputSchema::compile(&self.input_schema)
            && let Err(mistakes) = schema.check(input)
        {
            // Models write null for a parameter that they mean to leave out.
            fields.retain(|_, value| !value.is_null());
            schema.check(&fields.clone().into()).map_err(|_| mistakes)?;
        }
        Ok(fields)
    }

    fn read(listed: &Value) -> Result<Self, String> {
        let is_fit = |name: &&str| {
            (1..=NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control)
        };
        let name = (listed["name"].as_str().filter(is_fit)).ok_or(format!(
            "a tool is left out, because its name is not one line of 1 to {NAME_CHARS} characters"
        ))?;
        let mut said = json!(
            [
                "title",
                "description",
                "inputSchema",
                "outputSchema",
                "annotations"
            ]
            .map(|key| &listed[key])
        );
        // The order of a schema's keys means nothing, and some servers do not keep to one.
        said.sort_all_objects();
        let said = said.to_string();
        if said.len() > TOOL_BYTES {
            return Err(format!(
                "the tool {name:?} is left out, because it is described in more than {} KiB",
                TOOL_BYTES / 1024
            ));
        }
        let description = ["description", "title"]
            .iter()
            .find_map(|key| listed[*key].as_str());
        let schema = Some(&listed["inputSchema"]).filter(|schema| schema.is_object());
        Ok(Self {
            name: name.to_owned(),
            description: description.unwrap_or_default().to_owned(),
            input_schema: schema.cloned().unwrap_or(json!({"type": "object"})),
            claims_read_only: listed["annotations"]["readOnlyHint"] == true,
            revision: plugins::digest([said.as_bytes()]),
        })
    }
}
