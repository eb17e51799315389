//! The body of a request, in the API and the dialect of one model. No I/O.

mod anthropic;
mod chat;
mod history;
mod pairing;
mod responses;
mod schema;

use serde_json::{Value, json};

use super::dialect::{Dialect, Quirk};
use super::stream::Sealed;
use super::{Api, Call, FEW_TOOLS, Feature, Reasoning, Request, Temperature, ToolSpec};

/// Anthropic's API must be given a limit. Every Claude since version 4 takes this one.
const ANTHROPIC_OUTPUT_TOKENS: u32 = 32_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Streamed,
    Whole { max_tokens: u32 },
}

pub struct Wire<'a> {
    pub request: &'a Request<'a>,
    pub delivery: Delivery,
    pub model: &'a str,
    /// The user's setting.
    pub temperature: Option<Temperature>,
    pub dialect: &'a Dialect,
}

/// One part of a reply, for the APIs that take them as a list.
enum Part<'a> {
    Sealed(&'a Value),
    Text(&'a str),
    Call(&'a Call),
}

impl Wire<'_> {
    pub fn body(&self) -> Value {
        let mut body = json!({"model": self.model, "stream": self.is_streamed()});
        let messages = history::shaped(self.request, self.dialect);
        match self.dialect.api {
            Api::Chat => chat::fill(&mut body, self, &messages),
            Api::Responses => responses::fill(&mut body, self, &messages),
            Api::Anthropic => anthropic::fill(&mut body, self, &messages),
        }
        let acting =
            (self.has_tools() || self.request.shape.is_some()).then_some(Temperature::ACTING);
        if let Some(temperature) = self.temperature.or(acting)
            && !self.dialect.has(Quirk::FixedTemperature)
        {
            body["temperature"] = json!(temperature);
        }
        body
    }

    pub fn max_tokens(&self) -> Option<u32> {
        let wanted = match (self.delivery, self.dialect.api) {
            (Delivery::Whole { max_tokens }, _) => max_tokens,
            (Delivery::Streamed, Api::Anthropic) => ANTHROPIC_OUTPUT_TOKENS,
            (Delivery::Streamed, _) => return None,
        };
        Some(wanted.min(self.dialect.output_limit.unwrap_or(wanted)))
    }

    fn is_streamed(&self) -> bool {
        self.delivery == Delivery::Streamed
    }

    fn has_tools(&self) -> bool {
        self.request.uses(Feature::Tools)
    }

    /// Each tool as `describe` writes it, given the schema that this server can take.
    fn tools(&self, describe: impl Fn(&ToolSpec, Value) -> Value) -> Value {
        let most = if self.request.uses(Feature::ManyTools) {
            usize::MAX
        } else {
            FEW_TOOLS
        };
        let tools = self.request.tools.iter().take(most);
        tools
            .map(|tool| describe(tool, schema::fitted(&tool.parameters, self.dialect)))
            .collect()
    }
}

/// The parts of a reply in the order in which they came.
fn parts<'a>(text: &'a str, reasoning: Option<&'a Reasoning>, calls: &'a [Call]) -> Vec<Part<'a>> {
    let returned = reasoning.filter(|reasoning| reasoning.is_returned());
    let mut sealed = returned.into_iter().flat_map(|it| &it.sealed).peekable();
    let mut parts = Vec::new();
    let mut take_while = |parts: &mut Vec<_>, is_due: &dyn Fn(&Sealed) -> bool| {
        while let Some(due) = sealed.next_if(|next| is_due(next)) {
            parts.push(Part::Sealed(&due.block));
        }
    };
    take_while(&mut parts, &|it| !it.follows_text && it.calls_before == 0);
    if !text.trim().is_empty() {
        parts.push(Part::Text(text));
    }
    // One that nothing follows is left out: neither API lets a reply end with it.
    for (position, call) in calls.iter().enumerate() {
        take_while(&mut parts, &|it| it.calls_before <= position);
        parts.push(Part::Call(call));
    }
    parts
}
