//! The conversation on screen, those whose tasks go on behind it, and those that the worker carries on.

use chrome::storage::SESSION;
use conversation::{
    away::{self, AwayTask, TaskState},
    outbox::Phase,
};
use leptos::{prelude::*, task::spawn_local};
use protocol::SessionId;
use session::{Approval, CallerId, link::View};

use crate::{
    chat::state::Chat,
    link::Link,
    tasks::{Start, follow_session_key},
    tools::{self, OtherAgents},
};

#[derive(Clone, Copy)]
pub struct Chats {
    link: Link,
    owner: StoredValue<Owner>,
    /// The last is the one on screen.
    held: RwSignal<Vec<(Chat, Owner)>>,
    /// One that has no session to be opened by.
    picked: StoredValue<Option<CallerId>>,
    away: RwSignal<Vec<AwayTask>>,
    pub worker: OtherAgents,
    pub schedules: RwSignal<schedule::News>,
}

/// A row of the task list.
#[derive(Clone, PartialEq)]
pub struct Listed {
    pub title: String,
    pub state: TaskState,
    caller: CallerId,
    session: Option<SessionId>,
}

impl Chats {
    pub fn of_this_view(link: Link) -> Self {
        let away = RwSignal::new(Vec::<AwayTask>::new());
        // Or a conversation that reopens could take a turn that the worker runs for one that failed.
        follow_session_key(away::KEY, Start::AtOnce, move |mut tasks: Vec<AwayTask>| {
            tasks.retain(|it| it.station == link.station());
            away.set(tasks);
        });
        let schedules = RwSignal::new(schedule::News::default());
        follow_session_key(schedule::NEWS_KEY, Start::WhenSpare, move |news| {
            schedules.set(news)
        });
        let is_busy =
            move || schedules.read().running || away.read().iter().any(|it| !it.state.has_ended());
        Self {
            link,
            owner: StoredValue::new(Owner::current().unwrap_or_default()),
            held: RwSignal::default(),
            picked: StoredValue::default(),
            away,
            schedules,
            worker: OtherAgents::follow(View::Panel, is_busy),
        }
    }

    /// Puts a conversation on screen. The one that was there goes on if it is at work.
    pub fn open(self, session: Option<SessionId>) -> Chat {
        let picked = self.picked.write_value().take();
        let is_it = |chat: &Chat| match picked {
            Some(picked) => chat.id == picked,
            None => session.is_some() && chat.link.session_id() == session,
        };
        let mut held = self.held.get_untracked();
        if let Some((last, owner)) = held.pop() {
            last.set_shown(false);
            match last.can_go_on() {
                true => held.push((last, owner)),
                false => owner.cleanup(),
            }
        }
        let found = held.extract_if(.., |(chat, _)| is_it(chat)).next();
        let ended = |(chat, _): &mut (Chat, Owner)| chat.phase.get_untracked() != Phase::Running;
        let surplus = held
            .iter_mut()
            .map(ended)
            .filter(|it| *it)
            .count()
            .saturating_sub(away::KEPT);
        (held.extract_if(.., ended).take(surplus)).for_each(|(_, owner)| owner.cleanup());
        let (chat, owner) = found.unwrap_or_else(|| {
            let owner = self.owner.read_value().child();
            (owner.with(|| self.begin(session)), owner)
        });
        chat.set_shown(true);
        held.push((chat, owner));
        self.held.set(held);
        chat
    }

    fn begin(self, session: Option<SessionId>) -> Chat {
        let chat = Chat::open(self.link, session);
        Effect::new(move |followed: Option<Option<CallerId>>| {
            let (followed, session) = (followed.flatten(), chat.link.session.get()?.id);
            let Some(task) = self.away.get().into_iter().find(|it| it.session == session) else {
                return followed;
            };
            if task.state.has_ended() {
                spawn_local(unlist(task.caller));
            } else if followed != Some(task.caller) && chat.phase.get() == Phase::Idle {
                let is_at_card = move || {
                    untrack(|| self.approvals())
                        .iter()
                        .any(|it| it.caller == task.caller)
                };
                untrack(|| chat.follow(task.clone(), is_at_card));
                return Some(task.caller);
            }
            followed
        });
        Effect::new(move || {
            let session = chat.link.session_id();
            let is_its =
                |it: &AwayTask| Some(&it.session) == session.as_ref() && !it.state.has_ended();
            if chat.phase.get() == Phase::Idle && !self.away.read().iter().any(is_its) {
                chat.entries.track();
                chat.bring_back_edit();
            }
        });
        chat
    }

    /// Stops whatever goes on in a conversation, and lists it no more.
    pub fn close(self, session: &SessionId) {
        let mut held = self.held.get_untracked();
        let on_screen = held.last().map(|it| it.0);
        (on_screen.filter(|it| it.link.session_id().as_ref() == Some(session)))
            .inspect(|it| it.stop());
        let behind = ..held.len().saturating_sub(1);
        let is_it =
            |(chat, _): &mut (Chat, Owner)| chat.link.session_id().as_ref() == Some(session);
        (held.extract_if(behind, is_it)).for_each(|(_, owner)| owner.cleanup());
        self.held.set(held);
        if let Some(task) = self
            .away
            .get_untracked()
            .into_iter()
            .find(|it| it.session == *session)
        {
            let api = self.link.api();
            spawn_local(async move {
                _ = futures::join!(unlist(task.caller), api.cancel_turn(&task.session))
            });
        }
    }

    pub fn all(self) -> Vec<Chat> {
        self.held.read().iter().map(|it| it.0).collect()
    }

    /// The cards of this panel's session, and then those of the worker's.
    pub fn approvals(self) -> Vec<Approval> {
        let mut waiting = tools::approvals();
        waiting.extend(
            self.worker
                .latest
                .read()
                .iter()
                .flat_map(|it| it.approvals.clone()),
        );
        waiting
    }

    /// Every task but that of the conversation on screen; first what needs the user.
    pub fn listed(self) -> Vec<Listed> {
        let mut chats = self.all();
        let on_screen = chats
            .pop()
            .and_then(|chat| Some(chat.link.session.get()?.id));
        let own = chats.into_iter().map(|chat| Listed {
            title: chat.title(),
            state: chat.task_state(),
            caller: chat.id,
            session: chat.link.session_id(),
        });
        let away = self.away.get().into_iter().map(|task| Listed {
            title: task.title,
            state: task.state,
            caller: task.caller,
            session: Some(task.session),
        });
        let mut listed = Vec::from_iter(own.chain(away.filter(|it| it.session != on_screen)).rev());
        let waiting = self.approvals();
        for task in listed
            .iter_mut()
            .filter(|task| waiting.iter().any(|it| it.caller == task.caller))
        {
            task.state = TaskState::Waiting;
        }
        listed.sort_by_key(|task| task.state);
        listed
    }

    pub fn show(self, task: &Listed) {
        let is_held = self
            .held
            .read_untracked()
            .iter()
            .any(|it| it.0.id == task.caller);
        self.picked.set_value(is_held.then_some(task.caller));
        self.link.open(task.session.clone());
    }

    /// The title of a card's task, unless that is on screen.
    pub fn task_of(self, approval: &Approval) -> Option<String> {
        Some(
            self.listed()
                .into_iter()
                .find(|it| it.caller == approval.caller)?
                .title,
        )
    }
}

async fn unlist(caller: CallerId) {
    let without = |tasks: &mut Vec<AwayTask>| tasks.retain(|it| it.caller != caller);
    _ = SESSION.update(away::KEY, without).await;
}
