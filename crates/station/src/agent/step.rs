//! One call to the model: getting the request accepted, then relaying the reply.

use actions::Action;
use protocol::{BROWSER_CHANNEL, CallId, Event, NoticeCode, Usage};

use super::reading::Reader;
use super::transcript::estimate_tokens;
use super::turn::Turn;
use super::written::{Setting, squeezed};
use crate::model::{
    Call, Ending, FEW_TOOLS, Feature, Message, Model, ModelError, Piece, Reply, Request,
};
use crate::secret::random_hex;

/// Of a configured context size, the rest is left for the system prompt and the reply.
const REQUEST_SHARE_PERCENT: usize = 80;

/// The stream's view of a call that is still arriving.
struct Announced {
    id: CallId,
    /// How many bytes of its arguments have been sent.
    sent: usize,
}

/// Where one step's words begin within the turn's, which are joined by blank lines.
#[derive(Clone, Copy)]
struct Paragraph(usize);

impl Paragraph {
    fn push(self, whole: &mut String, more: &str) {
        if whole.len() == self.0 && !whole.is_empty() && !more.is_empty() {
            whole.push_str("\n\n");
        }
        whole.push_str(more);
    }

    fn text(self, whole: &str) -> &str {
        whole[self.0..].trim_start()
    }
}

impl Turn {
    /// Streams one reply into the answer, and returns the calls to run.
    pub(super) async fn ask(
        &mut self,
        model: &Model,
        may_call: bool,
    ) -> Result<(Vec<Call>, Ending), ModelError> {
        let mut reply = self.open(model, may_call).await?;
        self.send_notices(model);
        self.emit(Event::StepStart);
        self.open_step = Some(Usage::default());
        let (said, thought) = (
            Paragraph(self.answer.text.len()),
            Paragraph(self.answer.reasoning.len()),
        );
        let (mut announced, mut reader) = (Vec::new(), Reader::new(self.form, self.can_act()));
        let used_before = self.answer.usage;
        loop {
            let next = reply.next().await;
            // As it comes, since a reply that is stopped or fails is paid for too.
            self.count(used_before, reply.gathered().usage);
            let piece = match next {
                Ok(Some(piece)) => piece,
                Ok(None) => break,
                Err(error) => {
                    let text = reader.finish(self).text;
                    self.relay_text(said, text);
                    return Err(error);
                }
            };
            match piece {
                Piece::Text(text) => {
                    let text = reader.push(&text, self);
                    self.relay_text(said, text);
                }
                Piece::Reasoning(text) => self.relay_reasoning(thought, &text),
                Piece::TextWasReasoning => {
                    let anew = Reader::new(self.form, self.can_act());
                    said.push(
                        &mut self.answer.text,
                        &std::mem::replace(&mut reader, anew).into_held(),
                    );
                    thought.push(&mut self.answer.reasoning, said.text(&self.answer.text));
                    self.answer.text.truncate(said.0);
                }
                // The name may still be arriving until the arguments begin.
                Piece::Call(position) if may_call && position <= announced.len() => {
                    let call = &reply.gathered().calls[position];
                    let is_known = self.tools.get(&call.name).is_some();
                    // A call in the text before it must be announced first.
                    if !call.arguments.is_empty() && is_known && !reader.may_hold_call() {
                        self.relay_call(position, call, &mut announced);
                    }
                }
                Piece::Call(_) => {}
            }
        }
        let reply = reply.into_gathered();
        let ending = reply.ending.unwrap_or(Ending::Complete);
        let remainder = reader.finish(self);
        self.relay_text(said, remainder.text);
        let mut written = remainder.calls;
        self.form.mend(&mut written, &self.transcript);
        // A reply that has been thought over stands.
        if self.transcript.doubt.take().is_none() && announced.is_empty() {
            self.transcript.doubt = self
                .form
                .doubt(&written, &remainder.thought, &self.transcript);
            if self.transcript.doubt.is_some() {
                return Ok((Vec::new(), ending));
            }
        }
        written.retain(|call| !reply.calls.iter().any(|made| self.is_same(call, made)));
        // A reply that was cut short may have lost part of a call, so none of its calls run.
        let mut calls = match may_call && ending == Ending::Complete {
            true if announced.is_empty() => [written, reply.calls].concat(),
            true => [reply.calls, written].concat(),
            false => Vec::new(),
        };
        for (position, call) in calls.iter_mut().enumerate() {
            self.relay_call(position, call, &mut announced);
            let id = announced[position].id.clone();
            call.id = id.to_string();
            call.name = self.true_name(&call.name).to_owned();
            self.emit(Event::ToolCallEnd { id });
        }
        let text = if calls.is_empty() || remainder.thought.is_empty() {
            said.text(&self.answer.text).to_owned()
        } else {
            self.relay_reasoning(thought, &remainder.thought);
            remainder.thought
        };
        self.transcript.steps.push(Message::Assistant {
            text,
            reasoning: reply.reasoning_to_return,
            calls: calls.clone(),
        });
        Ok((calls, ending))
    }

    fn relay_text(&mut self, said: Paragraph, text: String) {
        if !text.is_empty() {
            said.push(&mut self.answer.text, &text);
            self.emit(Event::TextDelta { text });
        }
    }

    fn relay_reasoning(&mut self, thought: Paragraph, text: &str) {
        // Clients put the blank line between steps into the text, but not here.
        let shown = self.answer.reasoning.len();
        thought.push(&mut self.answer.reasoning, text);
        self.emit(Event::ReasoningDelta {
            text: self.answer.reasoning[shown..].to_owned(),
        });
    }

    fn is_same(&self, one: &Call, other: &Call) -> bool {
        self.true_name(&one.name) == self.true_name(&other.name) && one.input() == other.input()
    }

    /// Asks until the server accepts, each time giving up the part that it refused.
    async fn open<'a>(
        &mut self,
        model: &'a Model,
        may_call: bool,
    ) -> Result<Reply<'a>, ModelError> {
        let in_panel = self
            .ledger
            .session()
            .is_some_and(|session| session.channel == BROWSER_CHANNEL);
        let shape = self.form.shape(&self.transcript, may_call);
        loop {
            self.fit_configured_context();
            let retold = self.form.retold(&self.transcript);
            let mut request = Request {
                messages: match &retold {
                    Some(retold) => retold.iter().collect(),
                    None => self.transcript.messages().collect(),
                },
                tools: self.form.offer(&self.tools).collect(),
                shape: shape.as_ref(),
                forbid_calls: !may_call,
                without: &self.without,
            };
            let opening = self.form.opening(request.uses(Feature::Tools), in_panel);
            request.messages.splice(..0, &opening);
            let error = match model.stream(&request).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            match request.refused(&error) {
                Some(Feature::Images) => {
                    model.refused_images(&error);
                    self.tools.remove(Action::Screenshot.name());
                    self.without.push(Feature::Images);
                }
                Some(feature) => self.without.push(feature),
                None if matches!(error, ModelError::ContextOverflow(_))
                    && self.transcript.shrink() => {}
                None => return Err(error),
            }
        }
    }

    /// For servers that cut an overlong request silently, and so never report an overflow.
    fn fit_configured_context(&mut self) {
        if let Some(budget) = self.transcript_budget() {
            while self.transcript.estimated_tokens() > budget && self.transcript.shrink() {}
        }
    }

    /// The tokens that the configured context leaves beside the tools and the answer.
    fn transcript_budget(&self) -> Option<usize> {
        let context = self.station.models.settings().context_tokens?;
        let offered = self
            .form
            .offer(&self.tools)
            .filter(|_| !self.without.contains(&Feature::Tools));
        let in_tools: usize = offered
            .map(|tool| {
                estimate_tokens(&tool.description) + estimate_tokens(&tool.parameters.to_string())
            })
            .sum();
        let share = context.get() as usize * REQUEST_SHARE_PERCENT / 100;
        // If the tools alone overflow, the model may be one that refuses them anyway.
        Some(share.saturating_sub(in_tools).max(share / 4))
    }

    fn send_notices(&mut self, model: &Model) {
        let name = model.name();
        if self.without.contains(&Feature::Tools) {
            let text = format!(
                "{name} does not support tools, so it can chat but cannot act on pages or search your notes. Choose a model that calls tools."
            );
            self.notify(NoticeCode::NoTools, text);
        }
        if self.without.contains(&Feature::ManyTools) {
            let text = format!(
                "{name} takes {FEW_TOOLS} tools, so the rest were not offered. Remove the plugins that you do not need."
            );
            self.notify(NoticeCode::FewerTools, text);
        }
        if self.without.contains(&Feature::Images) {
            self.notify(
                NoticeCode::NoImages,
                format!("{name} could not take the images, so it answered without seeing them."),
            );
        }
        let budget = self.transcript_budget();
        // Not refused, because the count is only an estimate.
        if budget.is_some_and(|budget| self.transcript.estimated_tokens() > budget) {
            let text = "This fills the model's context even with all else left out, so the model may have missed part of it. Shorten the message, or give the model a larger context.";
            self.notify(NoticeCode::ContextTrimmed, text.into());
        } else if !self.transcript.cut.is_empty() {
            let text = format!(
                "This is too long for the model's context, so it saw only the beginning of: {}",
                self.transcript.cut.join(", ")
            );
            self.notify(NoticeCode::ContextTrimmed, text);
        } else if self.transcript.was_trimmed {
            let text = "This is too long for the model's context, so older tool results, earlier messages or some page text were left out.";
            self.notify(NoticeCode::ContextTrimmed, text.into());
        }
    }

    fn notify(&mut self, code: NoticeCode, text: String) {
        if !self.notices.contains(&code) {
            self.notices.push(code);
            let names = match code {
                NoticeCode::ContextTrimmed => self.transcript.cut.clone(),
                _ => Vec::new(),
            };
            self.emit(Event::Notice { code, text, names });
        }
    }

    /// Sends what the stream has not yet seen of `call`. Calls are announced in order.
    fn relay_call(&mut self, position: usize, call: &Call, announced: &mut Vec<Announced>) {
        if position == announced.len() {
            // Some servers give no ids, and some start again from the same one in every reply.
            let is_usable = !call.id.is_empty() && self.call_ids.insert(call.id.clone());
            let id = CallId(if is_usable {
                call.id.clone()
            } else {
                format!("call_{}", random_hex::<8>())
            });
            self.emit(Event::ToolCallStart {
                id: id.clone(),
                tool_name: self.true_name(&call.name).to_owned(),
            });
            announced.push(Announced { id, sent: 0 });
        }
        let Announced { id, sent } = &mut announced[position];
        if *sent < call.arguments.len() {
            self.emit(Event::ToolCallDelta {
                id: id.clone(),
                delta: call.arguments[*sent..].to_owned(),
            });
            *sent = call.arguments.len();
        }
    }

    fn count(&mut self, before: Usage, step: Usage) {
        self.open_step = Some(step);
        let sum = |part: fn(Usage) -> u64| part(before).saturating_add(part(step));
        self.answer.usage = Usage {
            input_tokens: sum(|it| it.input_tokens),
            output_tokens: sum(|it| it.output_tokens),
            total_tokens: sum(|it| it.total_tokens),
            reasoning_tokens: sum(|it| it.reasoning_tokens),
            cached_input_tokens: sum(|it| it.cached_input_tokens),
        };
    }
}

impl Setting for Turn {
    fn has_tool(&self, name: &str) -> bool {
        self.tools.meant_by(name).is_some()
    }

    fn has_shown(&self, text: &str) -> bool {
        self.transcript
            .texts()
            .any(|shown| squeezed(shown).contains(text))
    }
}
