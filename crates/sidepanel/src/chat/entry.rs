//! What a conversation is made of.

use std::sync::Arc;

use actions::TabId;
use conversation::{context::Item, label::Label, turn::Turn};
use leptos::prelude::ArcRwSignal;
use protocol::{Message, Role};
use serde_json::Value;
use session::Progress;
use workflow::{Workflow, batch::Batch, repair::HandedOver};

use crate::attach::picture::Picture;

#[derive(Clone)]
pub struct Entry {
    pub key: u64,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Question(Arc<Question>),
    Answer(ArcRwSignal<Turn>),
    /// It is the panel's own: no station stores it.
    Workflow(WorkflowRun),
}

/// One run of a workflow, as its card shows it.
#[derive(Clone)]
pub struct WorkflowRun {
    pub workflow: Arc<Workflow>,
    pub starter: Starter,
    /// What its form begins with, and then what it was last run with.
    pub inputs: ArcRwSignal<Value>,
    pub progress: ArcRwSignal<Progress>,
    /// Present once the user has picked a file to run it for.
    pub rows: ArcRwSignal<Option<Rows>>,
}

/// The rows of a run's card.
#[derive(Clone, PartialEq)]
pub struct Rows {
    /// What the history knows them by.
    pub began: u64,
    pub batch: Batch,
    pub under_way: Option<usize>,
}

#[derive(Clone)]
pub enum Starter {
    Agent,
    User {
        /// The workflow as it is saved, where this run leaves a false start out of it.
        as_saved: Option<Arc<Workflow>>,
    },
}

impl WorkflowRun {
    pub fn new(workflow: Arc<Workflow>, starter: Starter) -> Self {
        Self {
            workflow,
            starter,
            inputs: ArcRwSignal::default(),
            progress: ArcRwSignal::default(),
            rows: ArcRwSignal::default(),
        }
    }

    pub fn by_user(workflow: Arc<Workflow>, inputs: Value) -> Self {
        Self {
            inputs: ArcRwSignal::new(inputs),
            ..Self::new(workflow, Starter::User { as_saved: None })
        }
    }
}

#[derive(Clone, Default)]
pub struct Question {
    pub text: String,
    pub author: Author,
    pub pictures: Vec<Picture>,
    /// What belongs to this question alone, such as the page to summarize.
    pub context: Vec<Item>,
    /// That and the composer's chips, as they were when it was sent.
    pub sent_along: Vec<Item>,
    /// Their names, which are all that is left once the conversation has been reopened.
    pub labels: Vec<Label>,
    /// The tab that was active when the user sent it.
    pub tab: Option<TabId>,
    /// The request that it asks the model to go on with.
    pub resumes: Option<String>,
    /// The run of a workflow that it asks the agent to finish.
    pub finishes: Option<Arc<HandedOver>>,
}

/// Whose words a question is in. Only the user's own are free to go to any site.
#[derive(Clone, Copy, Default)]
pub enum Author {
    User,
    /// Such as the model, which writes what its buttons and forms send.
    #[default]
    Other,
}

impl Body {
    /// A question that the station has no answer to gets one that says so.
    pub(super) fn all_of(mut messages: Vec<Message>) -> Vec<Self> {
        let answer = |turn| Self::Answer(ArcRwSignal::new(turn));
        messages.retain(|message| message.role != Role::Other);
        let (mut messages, mut bodies) = (messages.into_iter().peekable(), Vec::new());
        while let Some(message) = messages.next() {
            if message.role == Role::Assistant {
                bodies.push(answer(message.into()));
                continue;
            }
            bodies.push(Self::Question(Arc::new(Question {
                labels: Label::read(&message.about),
                text: message.content,
                pictures: message.images.into_iter().map(Picture::Stored).collect(),
                ..Question::default()
            })));
            if messages.peek().is_none_or(|next| next.role == Role::User) {
                bodies.push(answer(Turn::unanswered()));
            }
        }
        bodies
    }
}
