//! What the model is shown in a turn, and what gives way when that is too long.

use std::collections::VecDeque;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use protocol::{ChatMessage, Role};

use super::aging::Aging;
use super::context::longest_part;
use super::form::Form;
use super::replay;
use super::small::Doubt;
use crate::limits::HISTORY_IMAGES;
use crate::model::Message;
use crate::store::{History, Store, StoreError};

const DROPPED: &str = "[Left out to fit the context.]";
const CUT: &str = "\n[The rest was cut to fit the context.]";
/// A text this short is dropped whole, since half of it would be of no use.
const SMALLEST_CUT_BYTES: usize = 400;
/// The page's opening says which page it is, so this much does not give way to tool results.
const PAGE_OPENING_BYTES: usize = 1000;
const TOKENS_PER_IMAGE: usize = 800;

pub struct Transcript {
    earlier: VecDeque<Message>,
    /// A message of its own in the user's role: page text must not have the system prompt's
    /// authority, nor pass for part of the question.
    context: Option<Message>,
    question: Message,
    /// This turn's replies and tool results.
    pub steps: Vec<Message>,
    /// Why the last reply was set aside, until the next has come.
    pub doubt: Option<Doubt>,
    aging: Aging,
    pub was_trimmed: bool,
    /// The names of the files and pages of which only the beginning is left.
    pub cut: Vec<String>,
}

impl Transcript {
    /// `None` unless the history ends with a question.
    pub async fn new(
        store: &Store,
        mut history: History,
        context_hint: Option<String>,
        form: Form,
    ) -> Result<Option<Self>, StoreError> {
        if history
            .messages
            .last()
            .is_none_or(|last| last.role != Role::User)
        {
            return Ok(None);
        }
        let mut earlier = VecDeque::new();
        let mut images_left = HISTORY_IMAGES;
        let mut room = form.replay_bytes();
        for (number, message) in history.messages.into_iter().enumerate().rev() {
            let ChatMessage {
                role,
                content,
                images,
            } = message;
            match role {
                Role::User => {
                    let shown = &images[..images.len().min(images_left)];
                    images_left -= shown.len();
                    let mut images = Vec::new();
                    for image in shown {
                        images.extend(data_url(store, &image.id).await?);
                    }
                    earlier.push_front(Message::User {
                        text: content,
                        images,
                    });
                }
                Role::Assistant => {
                    let work = history.work.remove(&number).unwrap_or_default();
                    let replayed = replay::answer(number, content, work, &mut room);
                    replayed
                        .into_iter()
                        .rev()
                        .for_each(|it| earlier.push_front(it));
                }
                Role::Other => {}
            }
        }
        let context = context_hint
            .filter(|hint| !hint.trim().is_empty())
            .map(|hint| Message::user(form.context(hint)));
        let question = earlier.pop_back();
        Ok(question.map(|question| Self {
            earlier,
            context,
            question,
            steps: Vec::new(),
            doubt: None,
            aging: Aging::default(),
            was_trimmed: history.is_partial,
            cut: Vec::new(),
        }))
    }

    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.earlier
            .iter()
            .chain(&self.context)
            .chain([&self.question])
            .chain(&self.steps)
    }

    pub fn question(&self) -> &str {
        text(&self.question)
    }

    /// All that the model has read and said, less the arguments of its calls.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.messages().map(text)
    }

    /// `short` is what stands for the result once it is old.
    pub fn add_result(&mut self, result: Message, short: String) {
        self.aging.note(self.steps.len(), short);
        self.steps.push(result);
    }

    pub fn retire(&mut self, budget: usize) {
        self.aging.retire(&mut self.steps, budget);
    }

    pub fn estimated_tokens(&self) -> usize {
        self.messages().map(weight).sum()
    }

    /// Leaves something out: first the tool results that the model has seen, then the oldest
    /// messages, then the end of the longest file or page, and last the end of a result that it
    /// has yet to see. `false` when nothing more can go.
    pub fn shrink(&mut self) -> bool {
        let goal = self.estimated_tokens() / 3;
        // When one text is most of the request, losing the conversation would gain little.
        let one_text_dominates = self
            .largest_text()
            .is_some_and(|text| estimate_tokens(text) > 2 * goal);
        let shrank = self.drop_old_results(goal)
            || (!one_text_dominates && self.drop_old_messages(goal))
            || self.halve_attachment(2 * PAGE_OPENING_BYTES)
            || self.halve_largest_text()
            || self.drop_old_messages(goal);
        self.was_trimmed |= shrank;
        shrank
    }

    fn drop_old_results(&mut self, goal: usize) -> bool {
        let last_reply = self
            .steps
            .iter()
            .rposition(|step| matches!(step, Message::Assistant { .. }));
        let mut freed = 0;
        for step in &mut self.steps[..last_reply.unwrap_or(0)] {
            if let Message::Tool { result, .. } = step
                && freed <= goal
                && result != DROPPED
            {
                freed += estimate_tokens(result).max(1);
                *result = DROPPED.into();
            }
        }
        freed > 0
    }

    fn drop_old_messages(&mut self, goal: usize) -> bool {
        let mut freed = 0;
        // Some chat templates refuse a conversation that opens with an answer.
        while let Some(oldest) = self
            .earlier
            .pop_front_if(|oldest| freed <= goal || !matches!(oldest, Message::User { .. }))
        {
            freed += weight(&oldest);
        }
        freed > 0
    }

    /// Halves the longest file or page, if that has `at_least` so many bytes.
    fn halve_attachment(&mut self, at_least: usize) -> bool {
        let Some(Message::User { text, .. }) = &mut self.context else {
            return false;
        };
        let part = longest_part(text);
        if part.bytes.len() < at_least {
            return false;
        }
        let mut shorter = text[part.bytes.clone()].to_owned();
        halve(&mut shorter);
        text.replace_range(part.bytes, &shorter);
        let name = part.name.filter(|name| !self.cut.contains(name));
        self.cut.extend(name);
        true
    }

    fn halve_largest_text(&mut self) -> bool {
        let in_context = self.context.as_ref().map(|context| text(context).len());
        let is_context = self.largest_text().map(|text| text.len()) == in_context;
        (is_context && self.halve_attachment(SMALLEST_CUT_BYTES))
            || self.largest_text().map(halve).is_some()
    }

    fn largest_text(&mut self) -> Option<&mut String> {
        let results = self
            .steps
            .iter_mut()
            .filter(|step| matches!(step, Message::Tool { .. }));
        let texts = results
            .chain(&mut self.context)
            .filter_map(|message| match message {
                Message::Tool { result: text, .. } | Message::User { text, .. } => Some(text),
                _ => None,
            });
        texts
            .filter(|text| text.len() > DROPPED.len())
            .max_by_key(|text| text.len())
    }
}

fn halve(text: &mut String) {
    if text.len() < SMALLEST_CUT_BYTES {
        *text = DROPPED.into();
    } else {
        text.truncate(text.floor_char_boundary(text.len() / 2));
        text.push_str(CUT);
    }
}

/// A rough count: four ASCII characters to a token, and one for any other character.
pub fn estimate_tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + (text.chars().count() - ascii)
}

fn text(message: &Message) -> &str {
    match message {
        Message::System(text)
        | Message::User { text, .. }
        | Message::Assistant { text, .. }
        | Message::Tool { result: text, .. } => text,
    }
}

fn weight(message: &Message) -> usize {
    let beside_text = match message {
        Message::User { images, .. } => images.len() * TOKENS_PER_IMAGE,
        Message::Assistant {
            calls, reasoning, ..
        } => {
            let arguments = calls.iter().map(|call| &call.arguments);
            let texts = arguments.chain(reasoning.iter().map(|it| &it.text));
            texts.map(|text| estimate_tokens(text)).sum()
        }
        Message::System(_) | Message::Tool { .. } => 0,
    };
    let role_markers = 4;
    estimate_tokens(text(message)) + beside_text + role_markers
}

async fn data_url(store: &Store, id: &str) -> Result<Option<Arc<str>>, StoreError> {
    let image = store.image(id).await?;
    Ok(image.map(|image| {
        format!(
            "data:{};base64,{}",
            image.mime_type,
            BASE64_STANDARD.encode(image.bytes)
        )
        .into()
    }))
}
