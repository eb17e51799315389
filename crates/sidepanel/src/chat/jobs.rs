//! Does what the outbox says: opens the conversation, and starts each turn when its time comes.

use std::sync::Arc;

use conversation::outbox::{Effect, Event, Phase};
use futures::channel::oneshot;
use leptos::prelude::*;

use protocol::SessionId;

use super::{
    catching_up, draft,
    entry::{Body, Question},
    replay::Replay,
    rewind::Redo,
    state::Chat,
    turn::{self, Job},
};
use crate::{attach::tabs, link::Link, note::Note, stored, words};

impl Chat {
    /// It lasts as long as the current owner, which need not be a view's.
    pub fn open(link: Link, session: Option<SessionId>) -> Self {
        let chat = Self::new(link.for_conversation(), session.as_ref());
        draft::remember(chat, session);
        catching_up::keep_up(chat);
        chat.load();
        chat
    }

    /// Fetches the stored conversation, if one is being opened.
    pub fn load(self) {
        let Some(id) = self.opened.get_value() else {
            return;
        };
        self.update(Event::LoadBegan);
        self.note.set(None);
        self.tasks.spawn(async move {
            match stored::whole(self.link, &id).await {
                Ok(whole) => {
                    if let Some(caveat) = whole.caveat {
                        self.note.set(Some(Note::Info(caveat.words())));
                    }
                    self.link.session.set(Some(whole.detail.session));
                    self.show_stored(Body::all_of(whole.detail.messages));
                }
                Err(client::ApiError::NotFound) => self.start_over(),
                Err(error) => {
                    self.note
                        .set(Some(Note::Unopened(self.link.explain(&error))));
                    return self.update(Event::LoadFailed);
                }
            }
            self.update(Event::Loaded);
        });
    }

    /// Sends `text` and leaves the composer alone.
    pub fn say(self, text: String) {
        self.ask(Question {
            text,
            ..Question::default()
        });
    }

    /// Adds the attached context to `question`, and sends it once no other turn is under way.
    pub fn ask(self, question: Question) {
        self.tasks.spawn(self.asking(question));
    }

    fn asking(self, question: Question) -> impl Future<Output = ()> {
        let typed = Arc::new(question);
        self.preparing.write().push(typed.clone());
        async move {
            let mut question = Question::clone(&typed);
            question.tab = self.attachments.front.refresh_tab().await.map(|tab| tab.id);
            self.add_chips(&mut question);
            self.preparing.write().retain(|it| !Arc::ptr_eq(it, &typed));
            self.update(Event::Asked(Arc::new(question)));
        }
    }

    /// The one way that the front tab's full text is sent.
    pub fn summarize_page(self) {
        if std::mem::replace(&mut *self.is_summarizing.write_value(), true) {
            return;
        }
        self.tasks.spawn(async move {
            let page = match self.attachments.front.refresh_tab().await {
                Some(tab) => tabs::read("summarize_page", &tab).await,
                None => Err(words::page_protected().into()),
            };
            match page {
                Ok(page) => {
                    let question = Question {
                        text: words::summarize_this_page().into(),
                        context: vec![page],
                        ..Question::default()
                    };
                    self.asking(question).await;
                }
                Err(why) => self.note.set(Some(Note::Error(why))),
            }
            self.is_summarizing.set_value(false);
        });
    }

    pub fn redo(self, redo: Redo) {
        if self.begin() {
            if let Redo::Edit { key, text } = &redo {
                self.keep_edit(*key, text);
            }
            self.start(Job::Redo(redo));
        }
    }

    pub fn replay(self, replay: Replay) {
        if self.outbox.read_untracked().phase() == Phase::Running {
            return;
        }
        self.update(Event::ReplayBegan);
        let mut stopped = self.stoppable();
        (self.note).update(|note| _ = note.take_if(|it| !matches!(it, Note::Unopened(_))));
        self.tasks.spawn(async move {
            let finished = turn::unless(&mut stopped, replay.play(self)).await == Some(true);
            self.update(Event::ReplayEnded { finished });
        });
    }

    pub fn update(self, event: Event<Arc<Question>>) {
        if let Event::Ended { answered: whole } | Event::ReplayEnded { finished: whole } = event {
            self.has_succeeded.set_value(whole);
            self.caller().end();
            // Leaving a conversation takes back its grants, once its work no longer needs them.
            if !self.link.is_shown.get_untracked() {
                let caller = self.caller();
                caller
                    .grants()
                    .iter()
                    .for_each(|place| caller.revoke(place));
            }
        }
        let effect = self.outbox.write().update(event);
        match effect {
            None => {}
            Some(Effect::Load) => self.load(),
            Some(Effect::Send(question)) => self.start(Job::Ask(question)),
            Some(Effect::TakeBack(questions)) => {
                (questions.iter().rev()).for_each(|question| self.take_back(question));
            }
        }
    }

    /// Makes the conversation busy, or returns false if it was not idle.
    pub(super) fn begin(self) -> bool {
        let is_idle = self.outbox.read_untracked().phase() == Phase::Idle;
        if is_idle {
            self.update(Event::Began);
        }
        is_idle
    }

    /// Resolves when the user presses Stop.
    pub(super) fn stoppable(self) -> oneshot::Receiver<()> {
        let (stop, stopped) = oneshot::channel();
        self.stop.set_value(Some(stop));
        stopped
    }

    pub(super) fn start(self, job: Job) {
        let stopped = self.stoppable();
        self.note.set(None);
        self.status.set(words::status_answering());
        self.tasks.spawn(async move {
            let answered = turn::run(self, job, stopped).await;
            self.status.set(if answered {
                words::status_answered()
            } else {
                ""
            });
            self.settle_edit();
            self.turn_ended.notify();
            self.update(Event::Ended { answered });
        });
    }
}
