use client::ApiError;
use conversation::transcript::{self, Words};
use js_sys::{Date, Object, Reflect};
use leptos::{ev, html, prelude::*};
use protocol::{Session, SessionId};
use serde::de::IgnoredAny;
use serde_json::json;
use ui::{Glyph, Icon, Menu};

use super::{
    deletion::Deletion,
    list::{List, title},
};
use crate::{
    focus,
    link::{Screen, session_path},
    paging::row_id,
    stored, words,
};

#[derive(Clone, Copy)]
enum Format {
    Markdown,
    Json,
}

enum Command {
    Rename(String),
    TogglePin,
    Export(Format),
    Delete,
}

#[component]
pub(super) fn Row(list: List, deletion: Deletion, id: SessionId) -> impl IntoView {
    let link = list.link;
    let is_current = link.session_id().as_ref() == Some(&id);
    let found = id.clone();
    let session = Memo::new(move |_| {
        list.sessions
            .read()
            .iter()
            .find(|session| session.id == found)
            .cloned()
    });
    let name = move || session.read().as_ref().map(title).unwrap_or_default();
    let pinned = move || {
        session
            .read()
            .as_ref()
            .is_some_and(|session| session.pinned)
    };
    let (renaming, is_saving) = (RwSignal::new(false), StoredValue::new(false));

    let run = move |command: Command| {
        let Some(session) = session.get_untracked() else {
            return;
        };
        list.problem.set(None);
        list.caveat.set(None);
        let is_rename = matches!(command, Command::Rename(_));
        is_saving.set_value(is_rename);
        // It belongs to the station, not the screen: going back must not leave it half done.
        link.tasks.spawn(async move {
            match carry_out(list, deletion, session, command).await {
                Ok(()) if is_rename => _ = renaming.try_set(false),
                Ok(()) => {}
                // A name that was typed stays in its field.
                Err(error) => _ = list.problem.try_set(Some(link.explain(&error))),
            }
            is_saving.try_set_value(false);
        });
    };
    let id = StoredValue::new(id);
    let open = move |_| {
        if is_current {
            link.screen.set(Screen::Chat)
        } else {
            link.open(Some(id.get_value()))
        }
    };
    let element_id = move || row_id(id.read_value().as_str());
    let rename = move || {
        let field = focus::on_arrival::<html::Input>();
        let finish = move |typed: String| {
            if renaming.try_get_untracked() != Some(true) || is_saving.get_value() {
                return;
            }
            if typed.trim().is_empty() || typed == untrack(name) {
                renaming.set(false);
                focus::rescue(element_id());
            } else {
                run(Command::Rename(typed.trim().to_owned()));
            }
        };
        let keydown = move |event: ev::KeyboardEvent| {
            if ui::keys::is_plain_enter(&event) || ui::keys::is_plain_escape(&event) {
                event.prevent_default();
                finish(if event.key() == "Enter" {
                    event_target_value(&event)
                } else {
                    String::new()
                });
            }
        };
        view! { <input node_ref=field aria-label=words::rename value=untrack(name) on:keydown=keydown on:blur=move |event| finish(event_target_value(&event)) /> }
    };
    view! {
        <li class="list-row" class:current=is_current>
            {move || renaming.get().then(rename)}
            <button class="list-item" id=element_id() hidden=renaming aria-current=is_current.then_some("true") on:click=open>
                <span class="truncate">{name}</span>
                <span class="muted small list-detail">
                    {move || pinned().then(|| view! { <Icon glyph=Glyph::PIN />{words::pinned}" · " })}
                    {move || session.read().as_ref().map(|session| when(&session.updated_at.as_str().into()))}
                </span>
            </button>
            <Menu label=move || words::actions_for(&name()) button=|| view! { <Icon glyph=Glyph::MORE /> }>
                <button class="menu-item" on:click=move |_| request_animation_frame(move || _ = renaming.try_set(true))><Icon glyph=Glyph::EDIT />{words::rename}</button>
                <button class="menu-item" on:click=move |_| run(Command::TogglePin)>
                    <Icon glyph=Glyph::PIN />{move || if pinned() { words::unpin() } else { words::pin() }}
                </button>
                <button class="menu-item" on:click=move |_| run(Command::Export(Format::Markdown))><Icon glyph=Glyph::DOWNLOAD />{words::export_markdown}</button>
                <button class="menu-item" on:click=move |_| run(Command::Export(Format::Json))><Icon glyph=Glyph::DOWNLOAD />{words::export_json}</button>
                <hr />
                <button class="menu-item danger" on:click=move |_| run(Command::Delete)><Icon glyph=Glyph::TRASH />{words::delete}</button>
            </Menu>
        </li>
    }
}

async fn carry_out(
    list: List,
    deletion: Deletion,
    mut session: Session,
    command: Command,
) -> Result<(), ApiError> {
    let (api, id) = (list.link.api(), session.id.clone());
    let path = session_path(&id);
    match command {
        Command::Rename(title) => {
            api.patch::<_, IgnoredAny>(&path, &json!({"title": title}))
                .await?;
            session.title = Some(title);
        }
        Command::TogglePin => {
            let path = format!("{path}/pin");
            let _: IgnoredAny = if session.pinned {
                api.delete(&path).await?
            } else {
                api.post(&path, &json!({})).await?
            };
            if session.pinned {
                list.step_back();
            }
            session.pinned = !session.pinned;
        }
        Command::Export(format) => return export(list, &session, format).await,
        Command::Delete => {
            deletion.delete(session).await?;
            list.remove(&id);
            return Ok(());
        }
    }
    list.put(session);
    Ok(())
}

async fn export(list: List, session: &Session, format: Format) -> Result<(), ApiError> {
    let stored::Whole { detail, caveat } = stored::whole(list.link, &session.id).await?;
    let title = title(session);
    let own_words = Words {
        user: words::you(),
        assistant: words::agent(),
        attached: words::export_attached(),
        image_left_out: words::export_image_left_out(),
        unfinished: words::export_unfinished(),
    };
    let (extension, media_type, content) = match format {
        Format::Markdown => (
            "md",
            "text/markdown",
            transcript::markdown(&title, &detail, own_words),
        ),
        Format::Json => ("json", "application/json", transcript::json(&detail)),
    };
    list.problem.try_set(caveat.map(|caveat| caveat.words()));
    let images: usize = detail.messages.iter().map(|it| it.images.len()).sum();
    (list.caveat).try_set((images > 0).then(|| words::export_lacks_images(images)));
    ui::download::text(
        &transcript::file_name(&title, extension),
        media_type,
        &content,
    )
    .map_err(client::browser_fault)
}

/// Chrome parses both of the forms that a station writes.
pub(super) fn when(timestamp: &wasm_bindgen::JsValue) -> String {
    let date = Date::new(timestamp);
    if date.get_time().is_nan() {
        return String::new();
    }
    let options = Object::new();
    let is_today = date.to_date_string() == Date::new_0().to_date_string();
    let (part, style) = if is_today {
        ("timeStyle", "short")
    } else {
        ("dateStyle", "medium")
    };
    drop(Reflect::set(&options, &part.into(), &style.into()));
    date.to_locale_string(ui::locale::get().tag(), &options)
        .into()
}
