pub mod chips;
mod menus;
mod notes;
mod sending;
mod suggestions;

use conversation::outbox::Phase;
use leptos::{ev, html, prelude::*};
use ui::{
    Glyph, Icon,
    keys::{is_composing, is_plain_enter},
};

use self::{
    chips::Chips,
    menus::{AttachMenu, ProfileMenu},
    notes::Notes,
    sending::sender,
    suggestions::Suggestions,
};
use crate::{chat::state::Chat, link::Screen, words};

#[component]
pub fn Composer() -> impl IntoView {
    let chat = expect_context::<Chat>();
    let field = NodeRef::<html::Textarea>::new();
    let suggestions = Suggestions::new(chat);
    let running = Memo::new(move |_| chat.phase.get() == Phase::Running);
    let blank = Memo::new(move |_| {
        chat.draft.read().trim().is_empty() && chat.attachments.pictures.read().is_empty()
    });

    Effect::new(move || {
        chat.focus.track();
        if let (Some(field), Screen::Chat) = (field.get(), chat.link.screen.get()) {
            request_animation_frame(move || drop(field.focus()));
        }
    });
    let send = sender(chat);
    let input = move |event| {
        let field = event_target::<web_sys::HtmlTextAreaElement>(&event);
        chat.draft.set(field.value());
        suggestions.follow(field.selection_start().ok().flatten().unwrap_or(0) as usize);
    };
    let keydown = move |event: ev::KeyboardEvent| {
        if !is_composing(&event) && suggestions.take_key(&event) {
            event.prevent_default();
        } else if is_plain_enter(&event) {
            event.prevent_default();
            send();
            // Emptied at once, or a key that arrives before the next render would bring the text back.
            event_target::<web_sys::HtmlTextAreaElement>(&event)
                .set_value(&chat.draft.read_untracked());
        }
    };
    // Word and Excel put a picture of the copied text on the clipboard as well as the text.
    let paste = move |event: ev::ClipboardEvent| {
        let data = event.clipboard_data().filter(|data| {
            data.get_data("text/plain")
                .is_ok_and(|text| text.is_empty())
        });
        if let Some(files) = data
            .and_then(|data| data.files())
            .filter(|files| files.length() > 0)
        {
            event.prevent_default();
            chat.attachments.attach_files(&files);
        }
    };
    let dropping = accept_drops(chat);

    view! {
        <Notes chat />
        <div class="composer" class:dropping=dropping>
            {suggestions.list()}
            <Chips chat />
            <textarea
                node_ref=field
                rows="1"
                aria-label=words::message
                placeholder=move || if running.get() { words::placeholder_running() } else { words::placeholder() }
                aria-autocomplete="list"
                aria-controls=move || suggestions.active_id().map(|_| Suggestions::LIST_ID)
                aria-activedescendant=move || suggestions.active_id()
                prop:value=chat.draft
                on:input=input
                on:keydown=keydown
                on:paste=paste
                on:blur=move |_| suggestions.close()
            />
            <div class="composer-bar">
                <AttachMenu chat />
                <ProfileMenu chat />
                <Show when=move || running.get()>
                    <button class="icon-button send stop" aria-label=words::stop title=words::stop on:click=move |_| { chat.stop(); chat.focus.notify(); }>
                        <Icon glyph=Glyph::STOP />
                    </button>
                </Show>
                <button
                    class="icon-button send"
                    aria-label=words::send
                    title=words::send
                    hidden=move || running.get() && blank.get()
                    disabled=blank
                    on:click=move |_| { send(); chat.focus.notify(); }
                >
                    <Icon glyph=Glyph::SEND />
                </button>
            </div>
        </div>
    }
}

/// Files may be dropped anywhere on the panel. The signal is true while some are held over it.
fn accept_drops(chat: Chat) -> ReadSignal<bool> {
    let (dropping, set) = signal(false);
    let with_files = |event: &ev::DragEvent| {
        event
            .data_transfer()
            .filter(|data| data.types().includes(&"Files".into(), 0))
    };
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            if with_files(&event).is_some() {
                event.prevent_default();
                set.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |_| set.set(false)),
        window_event_listener(ev::drop, move |event| {
            set.set(false);
            if let Some(files) = with_files(&event).and_then(|data| data.files()) {
                event.prevent_default();
                chat.link.screen.set(Screen::Chat);
                chat.attachments.attach_files(&files);
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    dropping
}
