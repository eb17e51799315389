//! The tools that a page declares through WebMCP. Each call is a write on its site, whatever the
//! page says of it.

use actions::{Definition, Operation, Output, PageToolCall, outline::clip};
use page_protocol::{DeclaredTool, Request, ToolEnd, ToolInput};
use serde_json::{Value, json};
use session::{
    ToolError,
    lending::{PageTool, PageToolUse},
};

use crate::{
    document::Document,
    error::{ActionError, PageError},
    executor::Executor,
};

const MENTION_CHARS: usize = 400;
const RESULT_CHARS: usize = 20_000;

impl Executor<'_> {
    /// It asks for nothing, and a page that does not answer has none.
    pub async fn offered_tools(&self) -> Vec<PageTool> {
        let listed = async {
            let top = Document::top(self.current_tab()?).await.ok()?;
            let offered = |tool: DeclaredTool| PageTool {
                host: top.host.clone(),
                input_schema: schema_of(&tool),
                name: tool.name,
                description: tool.description,
            };
            Some(
                self.tools_of(&top)
                    .await
                    .ok()?
                    .into_iter()
                    .map(offered)
                    .collect(),
            )
        };
        listed.await.unwrap_or_default()
    }

    /// A last line for a look at a page that has some.
    pub async fn mention_of_tools(&self, top: &Document) -> Option<String> {
        let tools = self.tools_of(top).await.ok().filter(|it| !it.is_empty())?;
        Some(format!("\n(The page declares tools: {})", names(&tools)))
    }

    pub async fn use_tool(
        &self,
        PageToolUse { host, name, input }: PageToolUse,
    ) -> Result<Output, ActionError> {
        let top = self.enter(None).await?;
        if let Some(host) = host.filter(|host| *host != top.host) {
            let cause = format!(
                "That tool belongs to a page at {host}, which is no longer the current one."
            );
            return Err(ToolError::Stale(cause).into());
        }
        let tools = self.tools_of(&top).await?;
        let Some(name) = name else {
            let described = |it: &DeclaredTool| json!({"name": it.name, "description": it.description, "parameters": schema_of(it)});
            return Ok(Output::Other(
                json!({"tools": Vec::from_iter(tools.iter().map(described))}),
            ));
        };
        let Some(tool) = tools.iter().find(|tool| tool.name == name) else {
            let cause = format!(
                "The page declares no tool named {name:?} now. It has: {}.",
                names(&tools)
            );
            return Err(ToolError::Stale(cause).into());
        };
        if !input.is_object() {
            return Err(ToolError::Failed("The tool's input must be a JSON object.".into()).into());
        }
        let definition = Definition {
            description: tool.description.clone(),
            revision: tool.revision.clone(),
            has_changed: false,
        };
        let call = PageToolCall {
            host: top.host.clone(),
            name: name.clone(),
            input,
            definition,
            submits: tool.submits,
        };
        let permit = self.permit(Operation::PageTool(call)).await?;
        let input = ToolInput::of(&permit).ok_or(ToolError::Declined)?;
        // A document that went while the card waited must not pass for one that the tool took away.
        self.tools_of(&top).await?;
        self.touch(&top);
        let content = match top.call(&Request::RunTool(input)).await {
            Ok(end) => self.content_of(&top, end)?,
            Err(ActionError::Page(PageError::Replaced)) => {
                "The page navigated; look at the new one.".into()
            }
            Err(error @ ActionError::Page(PageError::Blocked | PageError::Closed)) => {
                return Err(ToolError::Uncertain(error.to_string()).into());
            }
            Err(error) => return Err(error),
        };
        Ok(Output::Other(
            json!({"page_tool": name, "host": top.host, "content": content}),
        ))
    }

    async fn tools_of(&self, top: &Document) -> Result<Vec<DeclaredTool>, ActionError> {
        if !top.has_webmcp {
            return Ok(Vec::new());
        }
        let tools: Vec<DeclaredTool> = top.call(&Request::Tools).await?;
        tools
            .iter()
            .for_each(|tool| self.saw(&top.host, &tool.revision));
        Ok(tools)
    }

    fn content_of(&self, top: &Document, end: ToolEnd) -> Result<String, ToolError> {
        let seen = |text: &str| {
            let text = clip(text, RESULT_CHARS);
            self.saw(&top.host, &text);
            text
        };
        match end {
            ToolEnd::Returned(text) => Ok(seen(&text)),
            ToolEnd::Threw(text) => Err(ToolError::Failed(format!("The page's tool failed: {}", seen(&text)))),
            ToolEnd::Changed => Err(ToolError::Stale("The page changed or withdrew that tool, so it was not run.".into())),
            ToolEnd::TimedOut => Err(ToolError::Uncertain(
                "The page's tool did not finish in time; it may be waiting for the user to submit its form.".into(),
            )),
        }
    }
}

fn schema_of(tool: &DeclaredTool) -> Value {
    serde_json::from_str(&tool.schema).unwrap_or_default()
}

fn names(tools: &[DeclaredTool]) -> String {
    match Vec::from_iter(tools.iter().map(|tool| &*tool.name)).join(", ") {
        names if names.is_empty() => "none".into(),
        names => clip(&names, MENTION_CHARS),
    }
}
