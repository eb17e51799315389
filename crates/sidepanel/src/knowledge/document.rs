//! One document, to read, edit or delete.

use client::ApiError;
use conversation::context::Item;
use leptos::{ev, html, prelude::*};
use protocol::{Document, DocumentPatch, DocumentReply, Extra};
use serde_json::Value;

use crate::{
    chat::state::Chat,
    focus,
    link::{Screen, encoded},
    prose::Prose,
    tasks::Tasks,
    words,
};

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Reading,
    Editing,
    Deleting,
}

#[derive(Clone, Copy)]
struct Open {
    chat: Chat,
    tasks: Tasks,
    document: RwSignal<Document>,
    doing: RwSignal<Doing>,
    is_busy: RwSignal<bool>,
    problem: RwSignal<Option<String>>,
}

pub fn shown(chat: Chat, document: Document) -> AnyView {
    let open = Open {
        chat,
        tasks: Tasks::of_this_view(),
        document: RwSignal::new(document),
        doing: RwSignal::new(Doing::Reading),
        is_busy: RwSignal::new(false),
        problem: RwSignal::new(None),
    };
    let is_editing = Memo::new(move |_| open.doing.get() == Doing::Editing);
    (move || {
        if is_editing.get() {
            open.editor()
        } else {
            open.article()
        }
    })
    .into_any()
}

impl Open {
    fn article(self) -> AnyView {
        let Document {
            title,
            content_markdown,
            ..
        } = self.document.get_untracked();
        let actions = move || match self.doing.get() {
            Doing::Deleting => self.confirmation(),
            _ => self.actions(),
        };
        view! {
            <article class="stack document">
                <h2>{title}</h2>
                {actions}
                {self.alert()}
                <Prose text=content_markdown />
            </article>
        }
        .into_any()
    }

    fn actions(self) -> AnyView {
        let pick = move |_| {
            let document = self.document.get_untracked();
            self.chat.attachments.add(Item::Document {
                scope: document.scope(),
                id: document.slug,
                title: document.title,
            });
            self.chat.link.screen.set(Screen::Chat);
        };
        let changes = move || {
            let is_mine = self.document.read_untracked().mine != Some(false);
            (is_mine && self.chat.link.announces(Extra::NoteEditing)).then(|| {
                view! {
                    <button class="button small" on:click=move |_| self.turn_to(Doing::Editing)>{words::edit_note}</button>
                    <button class="button small" on:click=move |_| self.turn_to(Doing::Deleting)>{words::delete}</button>
                }
            })
        };
        view! { <div class="row"><button class="button small" on:click=pick>{words::append_to_this}</button>{changes}</div> }
            .into_any()
    }

    fn confirmation(self) -> AnyView {
        let delete = move |_| {
            let (api, path) = (self.chat.link.api(), self.path());
            self.attempt(async move {
                match api.delete::<Value>(&path).await {
                    Ok(_) | Err(ApiError::NotFound) => {
                        self.chat.link.screen.set(Screen::Knowledge(None))
                    }
                    Err(error) => return Err(error),
                }
                Ok(())
            });
        };
        let keep = focus::on_arrival::<html::Button>();
        view! {
            <div class="row" role="group" aria-label=words::delete_note_question>
                <span>{words::delete_note_question}</span>
                <button class="button small danger" disabled=self.is_busy on:click=delete>{words::delete}</button>
                <button class="button small" node_ref=keep on:click=move |_| self.turn_to(Doing::Reading)>{words::cancel}</button>
            </div>
        }
        .into_any()
    }

    fn editor(self) -> AnyView {
        let opened = self.document.get_untracked();
        let (title, text) = (
            RwSignal::new(opened.title),
            RwSignal::new(opened.content_markdown),
        );
        let save = move |event: ev::SubmitEvent| {
            event.prevent_default();
            let patch = DocumentPatch {
                title: Some(title.read_untracked().trim().to_owned()),
                content_markdown: Some(text.get_untracked()),
                if_updated_at: Some(opened.updated_at.clone()),
            };
            let (api, path) = (self.chat.link.api(), self.path());
            self.attempt(async move {
                let reply: DocumentReply = api.patch(&path, &patch).await?;
                self.document.set(reply.doc);
                self.turn_to(Doing::Reading);
                Ok(())
            });
        };
        let first = focus::on_arrival::<html::Input>();
        view! {
            <form class="stack document" on:submit=save>
                <label class="field">{words::note_title}<input type="text" required node_ref=first bind:value=title /></label>
                <label class="field">{words::note_text}<textarea rows="14" required bind:value=text></textarea></label>
                {self.alert()}
                <div class="row">
                    <button type="submit" class="button primary" disabled=self.is_busy>{words::save_note}</button>
                    <button type="button" class="button" on:click=move |_| self.turn_to(Doing::Reading)>{words::cancel}</button>
                </div>
            </form>
        }
        .into_any()
    }

    fn alert(self) -> impl IntoView {
        move || {
            self.problem
                .get()
                .map(|text| view! { <p class="notice error" role="alert">{text}</p> })
        }
    }

    fn turn_to(self, doing: Doing) {
        self.problem.set(None);
        self.doing.set(doing);
        focus::rescue(focus::SCREEN.into());
    }

    fn path(self) -> String {
        format!(
            "/api/knowledge/docs/{}",
            encoded(&self.document.read_untracked().slug)
        )
    }

    /// A failure leaves the view as it is, with whatever was typed.
    fn attempt(self, change: impl Future<Output = Result<(), ApiError>> + 'static) {
        self.is_busy.set(true);
        self.problem.set(None);
        self.tasks.spawn(async move {
            let failure = change.await.err();
            self.problem
                .try_set(failure.map(|error| self.chat.link.explain(&error)));
            self.is_busy.try_set(false);
        });
    }
}
