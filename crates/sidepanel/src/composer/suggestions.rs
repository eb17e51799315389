//! The list that `@` and `/` open.

use std::sync::Arc;

use client::settings::PROMPTS;
use conversation::{
    context::one_line,
    mention::{Mention, Trigger},
};
use extension_state::prompts::SavedPrompt;
use leptos::{ev, prelude::*};
use page::tabs::open_tabs;
use session::Tab;
use workflow::Workflow;

use crate::{chat::state::Chat, words, workflows::command};

const MAX_SHOWN: usize = 6;

#[derive(Clone, PartialEq)]
enum Suggestion {
    Tab(Tab),
    Summarize,
    Prompt(SavedPrompt),
    Workflow(Arc<Workflow>),
}

impl Suggestion {
    async fn all(trigger: Trigger) -> Vec<Self> {
        match trigger {
            Trigger::Tab => open_tabs().await.into_iter().map(Self::Tab).collect(),
            Trigger::Command => PROMPTS
                .get()
                .await
                .into_iter()
                .map(Self::Prompt)
                .chain([Self::Summarize])
                .collect(),
        }
    }

    /// Its name, and a line that says more.
    fn words(&self) -> (String, String) {
        match self {
            Self::Tab(tab) => (tab.title.clone(), tab.url.clone()),
            Self::Summarize => ("/summarize".into(), words::summarize_page().into()),
            Self::Prompt(prompt) => (format!("/{}", prompt.name), one_line(&prompt.text, 120)),
            Self::Workflow(workflow) => (
                format!("/{}", workflow.command()),
                one_line(
                    &words::workflow_about(workflow.steps().len(), workflow.description()),
                    120,
                ),
            ),
        }
    }

    /// Gives the text that takes the command's place in the composer.
    fn carry_out(self, chat: Chat) -> String {
        match self {
            Self::Tab(tab) => chat.attachments.attach_tab(tab),
            Self::Summarize => chat.summarize_page(),
            Self::Prompt(prompt) => return prompt.text,
            Self::Workflow(workflow) => command::open(chat, workflow, ""),
        }
        String::new()
    }

    fn matches(&self, mention: &Mention) -> bool {
        let (name, detail) = self.words();
        mention.matches(&name) || matches!(self, Self::Tab(_)) && mention.matches(&detail)
    }
}

/// Carries out a message that is a command, as if it had been picked from the list.
pub async fn take_command(chat: Chat, message: &str) -> bool {
    if command::take_command(chat, message).await {
        return true;
    }
    let typed = message.trim().to_lowercase();
    let mut all = Suggestion::all(Trigger::Command).await.into_iter();
    let Some(named) = all.find(|one| one.words().0.to_lowercase() == typed) else {
        return false;
    };
    let insert = named.carry_out(chat);
    chat.draft.write().insert_str(0, &insert);
    true
}

#[derive(Clone, Copy)]
pub struct Suggestions {
    chat: Chat,
    mention: RwSignal<Option<Mention>>,
    shown: Memo<Vec<Suggestion>>,
    /// What Enter picks. With `None` it sends the message.
    active: RwSignal<Option<usize>>,
}

impl Suggestions {
    pub const LIST_ID: &str = "suggestions";

    pub fn new(chat: Chat) -> Self {
        let mention = RwSignal::new(None::<Mention>);
        let trigger = Memo::new(move |_| mention.read().as_ref().map(|mention| mention.trigger));
        let all = RwSignal::new(Vec::new());
        Effect::new(move || {
            all.set(Vec::new());
            if let Some(wanted) = trigger.get() {
                chat.tasks.spawn(async move {
                    let found = Suggestion::all(wanted).await;
                    if trigger.get_untracked() == Some(wanted) {
                        all.set(found);
                    }
                    // Last, because a station may be slow to list its plugins' workflows.
                    if wanted == Trigger::Command {
                        let found = command::all(chat).await.into_iter();
                        if trigger.get_untracked() == Some(wanted) {
                            let mut all = all.write();
                            all.retain(|one| !matches!(one, Suggestion::Workflow(_)));
                            all.extend(found.map(Suggestion::Workflow));
                        }
                    }
                });
            }
        });
        let shown = Memo::new(move |_| {
            let Some(mention) = mention.get().filter(|_| !chat.draft.read().is_empty()) else {
                return Vec::new();
            };
            let all = all.read();
            let mut found: Vec<_> = all.iter().filter(|one| one.matches(&mention)).collect();
            // Enter on a command that is typed in full must take that command.
            found.sort_by_key(|one| one.words().0.strip_prefix('/') != Some(&mention.query));
            found.into_iter().take(MAX_SHOWN).cloned().collect()
        });
        Self {
            chat,
            mention,
            shown,
            active: RwSignal::new(None),
        }
    }

    pub fn follow(self, caret: usize) {
        let draft = self.chat.draft.read_untracked();
        let mention = Mention::at(&draft, caret);
        if *self.mention.read_untracked() != mention {
            let is_deliberate = mention.as_ref().is_some_and(|it| it.is_deliberate(&draft));
            self.mention.set(mention);
            self.active.set(is_deliberate.then_some(0));
        }
    }

    pub fn close(self) {
        self.mention.set(None);
    }

    pub fn active_id(self) -> Option<String> {
        (!self.shown.read().is_empty()).then(|| self.active.get().map(option_id))?
    }

    /// True if the key was the list's.
    pub fn take_key(self, event: &ev::KeyboardEvent) -> bool {
        let (count, active) = (
            self.shown.read_untracked().len(),
            self.active.get_untracked(),
        );
        match event.key().as_str() {
            _ if count == 0 || event.shift_key() => return false,
            "ArrowDown" => self
                .active
                .set(Some(active.map_or(0, |at| (at + 1) % count))),
            "ArrowUp" => self
                .active
                .set(Some((active.unwrap_or(0) + count - 1) % count)),
            "Enter" if active.is_none() => return false,
            "Enter" | "Tab" => self.pick(active.unwrap_or(0)),
            "Escape" => self.close(),
            _ => return false,
        }
        true
    }

    fn pick(self, at: usize) {
        let chosen = self.shown.read_untracked().get(at).cloned();
        let Some((chosen, mention)) = chosen.zip(self.mention.write().take()) else {
            return;
        };
        let insert = chosen.carry_out(self.chat);
        self.chat
            .draft
            .update(|draft| *draft = mention.replace(draft, &insert));
    }

    pub fn list(self) -> impl IntoView {
        let option = move |(at, suggestion): (usize, Suggestion)| {
            let (name, detail) = suggestion.words();
            // Acting on the press keeps the focus in the composer.
            let pick = move |event: ev::MouseEvent| {
                event.prevent_default();
                self.pick(at);
            };
            view! {
                <li id=option_id(at) role="option" aria-selected=move || (self.active.get() == Some(at)).to_string() on:mousedown=pick>
                    <span class="truncate">{name}</span>
                    <span class="truncate muted small">{detail}</span>
                </li>
            }
        };
        move || {
            let shown = self.shown.get();
            (!shown.is_empty()).then(|| view! {
                <ul id=Self::LIST_ID class="suggestions" role="listbox" aria-label=words::suggestions
                    data-hint=move || self.active.get().is_none().then(words::tab_attaches)>
                    {shown.into_iter().enumerate().map(option).collect_view()}
                </ul>
            })
        }
    }
}

fn option_id(at: usize) -> String {
    format!("suggestion-{at}")
}
