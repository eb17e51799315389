use std::{
    rc::{Rc, Weak},
    sync::Arc,
};

use actions::file::File;
use conversation::{
    context::{Item, one_line},
    label::Label,
    outbox::{Event, Outbox, Phase, paragraphs},
    reading::note_stored,
};
use futures::channel::oneshot;
use leptos::prelude::*;
use protocol::SessionId;
use session::{Caller, CallerId};

use super::{
    entry::{Body, Entry, Question},
    pending::PendingCalls,
};
use crate::{
    attach::{attachments::Attachments, picture::Picture},
    lending::offer::Lending,
    link::{Link, Screen},
    note::Note,
    tasks::Tasks,
    tools, words,
};

const MAX_TITLE: usize = 60;

#[derive(Clone, Copy)]
pub struct Chat {
    pub id: CallerId,
    pub link: Link,
    pub tasks: Tasks,
    pub attachments: Attachments,
    pub lending: Lending,
    pub outbox: RwSignal<Outbox<Arc<Question>>>,
    pub phase: Memo<Phase>,
    pub entries: RwSignal<Vec<Entry>>,
    pub draft: RwSignal<String>,
    /// The entry whose question is being edited, and the text that the editor begins with.
    pub editing: RwSignal<Option<(u64, String)>>,
    pub note: RwSignal<Option<Note>>,
    /// What a screen reader is told.
    pub status: RwSignal<&'static str>,
    pub model: RwSignal<Option<String>>,
    /// Asks the composer to take the focus.
    pub focus: Trigger,
    /// Questions that have left the composer, and wait for a look at the page before they go to the outbox.
    pub(super) preparing: RwSignal<Vec<Arc<Question>>>,
    /// The station may hold something other than what is on screen.
    pub(super) may_be_behind: RwSignal<bool>,
    pub(super) turn_ended: Trigger,
    pub(super) stop: StoredValue<Option<oneshot::Sender<()>>>,
    /// The stored conversation that it was opened with.
    pub(super) opened: StoredValue<Option<SessionId>>,
    /// The calls of the turn under way.
    pub(super) pending: StoredValue<Weak<PendingCalls>, LocalStorage>,
    /// The worker's caller, while this only watches a turn that runs there.
    pub(super) followed: StoredValue<Option<CallerId>>,
    /// Whether the last turn or run came to its end.
    pub(super) has_succeeded: StoredValue<bool>,
    /// The page is being read for a summary.
    pub(super) is_summarizing: StoredValue<bool>,
    caller: StoredValue<Rc<Caller>, LocalStorage>,
    keys: StoredValue<u64>,
}

impl Chat {
    pub(super) fn new(link: Link, session: Option<&SessionId>) -> Self {
        let caller = Rc::new(tools::new_caller(link));
        let tasks = Tasks::of_this_view();
        let note = RwSignal::new(None);
        let on_screen =
            Signal::derive(move || link.is_shown.get() && *link.screen.read() == Screen::Chat);
        let outbox = RwSignal::new(Outbox::default());
        Self {
            id: caller.id(),
            link,
            tasks,
            attachments: Attachments::new(tasks, note, on_screen),
            lending: Lending::default(),
            outbox,
            phase: Memo::new(move |_| outbox.read().phase()),
            entries: RwSignal::default(),
            draft: RwSignal::new(link.remembered().draft(session)),
            editing: RwSignal::default(),
            note,
            status: RwSignal::new(""),
            model: RwSignal::default(),
            focus: Trigger::new(),
            preparing: RwSignal::default(),
            may_be_behind: RwSignal::default(),
            turn_ended: Trigger::new(),
            stop: StoredValue::default(),
            opened: StoredValue::new(session.cloned()),
            pending: StoredValue::new_local(Weak::new()),
            followed: StoredValue::default(),
            has_succeeded: StoredValue::default(),
            is_summarizing: StoredValue::default(),
            caller: StoredValue::new_local(caller),
            keys: StoredValue::default(),
        }
    }

    /// The conversation as the tool session knows it.
    pub(super) fn caller(self) -> Rc<Caller> {
        self.caller.get_value()
    }

    /// The files among `items`, and the images that were sent in this conversation since it was opened.
    pub(super) fn files_with(self, items: &[Item]) -> Vec<File> {
        let entries = self.entries.read_untracked();
        let pictures = entries.iter().rev().flat_map(|entry| match &entry.body {
            Body::Question(question) => &question.pictures[..],
            _ => &[],
        });
        let files = items
            .iter()
            .filter_map(Item::file)
            .chain(pictures.filter_map(Picture::file));
        files.cloned().collect()
    }

    /// The same for the chips as they are now, for a workflow.
    pub(super) fn files_now(self) -> Vec<File> {
        let pictures = self.attachments.pictures.read_untracked();
        let unsent = pictures.iter().filter_map(Picture::file).cloned();
        unsent
            .chain(self.files_with(&self.attachments.items.read_untracked()))
            .collect()
    }

    /// Sends the chips along with `question`, as they are now.
    pub(super) fn add_chips(self, question: &mut Question) {
        let (own, before) = (&question.context, &question.sent_along);
        question.sent_along = self.attachments.context_with(own, before);
        question.labels = Label::all(&question.sent_along, own);
        self.attachments.has_unsent.set(false);
    }

    /// Shows these in place of all questions and answers.
    pub(super) fn show_stored(self, bodies: Vec<Body>) {
        let caller = self.caller();
        for body in &bodies {
            if let Body::Answer(turn) = body.clone() {
                caller.note_later(move |known| note_stored(&turn.read_untracked().answer, known));
            }
        }
        let mut entries = self.entries.write();
        entries.retain(|entry| matches!(entry.body, Body::Workflow(_)));
        entries.splice(..0, bodies.into_iter().map(|body| self.entry(body)));
    }

    /// Makes this a new conversation, because the station no longer has the old one.
    pub(super) fn start_over(self) {
        self.link.remember(None);
        self.link.session.set(None);
        self.show_stored(Vec::new());
        self.note
            .set(Some(Note::Info(words::conversation_gone().into())));
    }

    pub fn is_running(self) -> bool {
        self.phase.get() == Phase::Running
    }

    /// What it is at work on, in the user's words.
    pub fn title(self) -> String {
        let entries = self.entries.read_untracked();
        let asked = entries.iter().rev().find_map(|entry| match &entry.body {
            Body::Question(question) => {
                Some(question.resumes.as_ref().unwrap_or(&question.text).clone())
            }
            Body::Workflow(run) if entry.key == entries.last()?.key => {
                Some(run.workflow.name().to_owned())
            }
            _ => None,
        });
        let asked = asked
            .map(|text| one_line(&text, MAX_TITLE))
            .filter(|it| !it.is_empty());
        asked.unwrap_or_else(|| words::untitled().into())
    }

    pub fn stop(self) {
        self.stop.set_value(None);
    }

    /// All questions that the station does not have, oldest first.
    pub(super) fn undelivered(self) -> Vec<Arc<Question>> {
        let (outbox, preparing) = (self.outbox.read(), self.preparing.read());
        outbox.undelivered().chain(&*preparing).cloned().collect()
    }

    /// Notes which question the station lacks so far, if any.
    pub(super) fn set_unsent(self, question: Option<Arc<Question>>) {
        self.outbox
            .write()
            .update(question.map_or(Event::Delivered, Event::Sending));
    }

    /// Puts a question back in the composer, before whatever has been typed since.
    pub(super) fn take_back(self, question: &Question) {
        if question.resumes.is_some() {
            return self.attachments.give_back(&question.pictures, &[]);
        }
        self.draft
            .update(|draft| *draft = paragraphs([question.text.as_str(), draft]));
        self.attachments
            .give_back(&question.pictures, &question.context);
    }

    pub fn entry(self, body: Body) -> Entry {
        *self.keys.write_value() += 1;
        Entry {
            key: self.keys.get_value(),
            body,
        }
    }
}
