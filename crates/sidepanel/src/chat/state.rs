use std::sync::Arc;

use bridge::workflows::replay::command_in;
use futures::channel::oneshot;
use leptos::prelude::*;
use protocol::SessionId;

use super::{
    Author, Body, Entry, Prompt, Question, Redo,
    briefing::Briefing,
    draft::{self, paragraphs},
    stored, turn,
};
use crate::{
    attach::Attachments,
    composer,
    lending::Lending,
    link::{Link, Screen},
    tasks::Tasks,
    words,
    workflows::Replay,
};

#[derive(Clone, Copy)]
pub struct Chat {
    pub link: Link,
    pub tasks: Tasks,
    pub agent: StoredValue<page::Agent, LocalStorage>,
    pub(super) briefing: Briefing,
    pub attachments: Attachments,
    pub lending: Lending,
    pub phase: RwSignal<Phase>,
    pub entries: RwSignal<Vec<Entry>>,
    pub draft: RwSignal<String>,
    /// Questions that wait for the turn under way to end.
    pub waiting: RwSignal<Vec<Arc<Question>>>,
    /// The question that is on its way, until the station has it.
    pub(super) unsent: RwSignal<Option<Arc<Question>>>,
    /// The entry whose question is being edited.
    pub editing: RwSignal<Option<u64>>,
    /// Cards that wait for the user. Only the first is shown.
    pub prompts: RwSignal<Vec<Prompt>>,
    pub note: RwSignal<Option<Note>>,
    /// What a screen reader is told.
    pub status: RwSignal<&'static str>,
    pub model: RwSignal<Option<String>>,
    /// Asks the composer to take the focus.
    pub focus: Trigger,
    stop: StoredValue<Option<oneshot::Sender<()>>>,
    keys: StoredValue<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Loading,
    /// The stored conversation could not be fetched.
    Unopened,
    Idle,
    Running,
}

/// A line above the composer.
#[derive(Clone)]
pub enum Note {
    Info(String),
    Error(String),
    /// The station did not take the draft. Sending it again is the retry.
    Unsent(String),
    /// The conversation could not be fetched.
    Unopened(String),
}

pub(super) enum Job {
    Ask(Arc<Question>),
    Redo(Redo),
    Replay(Replay),
}

impl Chat {
    pub(super) fn open(link: Link, session: Option<SessionId>) -> Self {
        link.session.set(None);
        let tasks = Tasks::of_this_view();
        let note = RwSignal::new(None);
        let on_screen = Signal::derive(move || *link.screen.read() == Screen::Chat);
        let chat = Self {
            link,
            tasks,
            agent: StoredValue::new_local(page::Agent::new()),
            briefing: Briefing::default(),
            attachments: Attachments::new(tasks, note, on_screen),
            lending: Lending::default(),
            phase: RwSignal::new(Phase::Idle),
            entries: RwSignal::default(),
            draft: RwSignal::new(link.remembered().draft(session.as_ref())),
            waiting: RwSignal::default(),
            unsent: RwSignal::default(),
            editing: RwSignal::default(),
            prompts: RwSignal::default(),
            note,
            status: RwSignal::new(""),
            model: RwSignal::default(),
            focus: Trigger::new(),
            stop: StoredValue::default(),
            keys: StoredValue::default(),
        };
        draft::remember(chat, session);
        chat.load();
        chat
    }

    /// Fetches the stored conversation, if one is being opened.
    pub fn load(self) {
        let Some(id) = self.link.opening.get_untracked() else {
            return;
        };
        self.phase.set(Phase::Loading);
        self.note.set(None);
        self.tasks.spawn(async move {
            match stored::whole(self.link, &id).await {
                Ok(whole) => {
                    self.note
                        .set(whole.caveat.map(|caveat| Note::Info(caveat.words())));
                    self.link.session.set(Some(whole.detail.session));
                    let bodies = whole.detail.messages.into_iter().filter_map(Body::of);
                    // A workflow's card may have been opened meanwhile.
                    let stored = bodies.map(|body| self.entry(body));
                    self.entries.write().splice(..0, stored);
                }
                Err(client::ApiError::NotFound) => self.start_over(),
                Err(error) => {
                    self.note
                        .set(Some(Note::Unopened(self.link.explain(&error))));
                    self.phase.set(Phase::Unopened);
                    return self.take_back_unsent();
                }
            }
            self.phase.set(Phase::Idle);
            self.advance();
        });
    }

    /// Makes this a new conversation, because the station no longer has the old one.
    pub(super) fn start_over(self) {
        self.link.remembered().set_conversation(None);
        self.link.session.set(None);
        self.entries
            .write()
            .retain(|entry| matches!(entry.body, Body::Workflow(_)));
        self.note
            .set(Some(Note::Info(words::conversation_gone().into())));
    }

    /// Sends the composer's text with all that is attached.
    pub fn send_draft(self) {
        let text = self.draft.get_untracked();
        let blank = text.trim().is_empty();
        if command_in(&text).is_some() && !self.attachments.has_pictures() {
            self.draft.set(String::new());
            self.tasks.spawn(async move {
                if !composer::take_command(self, &text).await {
                    self.ask(Question {
                        text,
                        author: Author::User,
                        ..Question::default()
                    });
                }
            });
        } else if !blank || self.attachments.has_pictures() {
            self.draft.set(String::new());
            let text = if blank {
                words::about_these_images().into()
            } else {
                text
            };
            self.ask(Question {
                text,
                author: Author::User,
                pictures: self.attachments.take_pictures(),
                context: self.attachments.take_given_back(),
                ..Question::default()
            });
        }
    }

    /// Sends `text` and leaves the composer alone.
    pub fn say(self, text: String) {
        self.ask(Question {
            text,
            ..Question::default()
        });
    }

    /// Adds the attached context to `question`, and sends it once no other turn is under way.
    pub fn ask(self, mut question: Question) {
        self.tasks.spawn(async move {
            question.tab = self.attachments.front.refresh_tab().await.map(|tab| tab.id);
            question.sent_along = self.attachments.context_with(question.context.clone());
            self.waiting.write().push(Arc::new(question));
            self.advance();
        });
    }

    pub fn redo(self, redo: Redo) {
        if self.phase.get_untracked() == Phase::Idle {
            self.start(Job::Redo(redo));
        }
    }

    pub fn replay(self, replay: Replay) {
        if self.phase.get_untracked() == Phase::Idle {
            self.start(Job::Replay(replay));
        }
    }

    pub fn stop(self) {
        self.stop.set_value(None);
    }

    /// Puts a question back in the composer, before whatever has been typed since.
    pub fn take_back(self, question: &Question) {
        self.draft
            .update(|draft| *draft = paragraphs([question.text.as_str(), draft]));
        self.attachments.give_back(question);
    }

    pub fn entry(self, body: Body) -> Entry {
        Entry {
            key: self.key(),
            body,
        }
    }

    pub(super) fn key(self) -> u64 {
        *self.keys.write_value() += 1;
        self.keys.get_value()
    }

    fn advance(self) {
        match self.phase.get_untracked() {
            _ if self.waiting.read_untracked().is_empty() => {}
            Phase::Idle => {
                let question = self.waiting.write().remove(0);
                self.unsent.set(Some(question.clone()));
                self.start(Job::Ask(question));
            }
            Phase::Unopened => self.load(),
            Phase::Loading | Phase::Running => {}
        }
    }

    pub(super) fn start(self, job: Job) {
        let (stop, stopped) = oneshot::channel();
        self.stop.set_value(Some(stop));
        self.phase.set(Phase::Running);
        self.note.set(None);
        self.status.set(words::status_answering());
        self.tasks.spawn(async move {
            let answered = turn::run(self, job, stopped).await;
            self.phase.set(Phase::Idle);
            self.status.set(if answered {
                words::status_answered()
            } else {
                ""
            });
            // What was typed ahead assumed an answer, so without one the user decides again.
            if answered {
                self.advance()
            } else {
                self.take_back_unsent()
            }
        });
    }

    fn take_back_unsent(self) {
        let waiting = std::mem::take(&mut *self.waiting.write());
        let unsent = self.unsent.write().take();
        let typed = unsent
            .iter()
            .chain(&waiting)
            .filter(|it| it.resumes.is_none());
        for question in typed.rev() {
            self.take_back(question);
        }
    }
}
