use client::settings::PROFILE;
use conversation::profile::choose_profile;
use leptos::{html, prelude::*};
use protocol::{ModelChoice, Profile};
use ui::{Glyph, Icon, Menu, setting::follow};

use crate::{chat::state::Chat, choice::Choice, words};

#[component]
pub fn AttachMenu(chat: Chat) -> impl IntoView {
    let recorder = chat.link.recorder;
    let picker = NodeRef::<html::Input>::new();
    let picked = move |event| {
        let picker = event_target::<web_sys::HtmlInputElement>(&event);
        picker
            .files()
            .inspect(|files| chat.attachments.attach_files(files));
        picker.set_value("");
    };
    let pick = move |_| _ = picker.get_untracked().map(|picker| picker.click());
    view! {
        <input type="file" multiple hidden node_ref=picker on:change=picked />
        <Menu label=words::attach button=|| view! { <Icon glyph=Glyph::ATTACH /> }>
            <button class="menu-item" on:click=pick><Icon glyph=Glyph::IMAGE />{words::attach_files}</button>
            <button class="menu-item" on:click=move |_| chat.attachments.attach_screenshot()>
                <Icon glyph=Glyph::CAMERA />{words::attach_screenshot}
            </button>
            <button class="menu-item" on:click=move |_| chat.summarize_page()>
                <Icon glyph=Glyph::FILE />{words::summarize_page}
            </button>
            <button class="menu-item" disabled=move || recorder.is_busy() on:click=move |_| recorder.start(chat.link.tasks, chat.note)>
                <Icon glyph=Glyph::RECORD />{words::record_workflow}
            </button>
        </Menu>
    }
}

/// A conversation keeps the profile that it was made with; its model can change at any turn.
#[component]
pub fn ProfileMenu(chat: Chat) -> impl IntoView {
    let link = chat.link;
    let preferred = follow(PROFILE);
    let current = Memo::new(move |_| {
        let fixed = link
            .session
            .read()
            .as_ref()
            .and_then(|session| session.profile_id.clone());
        choose_profile(&link.profiles.read(), fixed.or(preferred.get()).as_ref()).cloned()
    });
    let models = Memo::new(move |_| {
        current
            .get()
            .map(|profile| profile.model_choices)
            .unwrap_or_default()
    });
    let name = move || {
        let model = models
            .get()
            .into_iter()
            .find(|model| chat.model.read().as_ref() == Some(&model.id));
        let profile = current
            .get()
            .map(|profile| profile_name(&profile))
            .unwrap_or_default();
        model.map_or(profile.clone(), |model| {
            format!("{profile} · {}", model_name(&model))
        })
    };

    let profile_choice = move |profile: Profile| {
        let chosen = current.read().as_ref() == Some(&profile);
        let restarts = !chosen && link.session.read().is_some();
        let detail = if restarts {
            words::starts_new_chat().to_owned()
        } else {
            profile_words(&profile).1
        };
        let name = profile_name(&profile);
        let choose = move |_| {
            let id = Some(profile.id.clone());
            chat.model.set(None);
            link.tasks.spawn(async move {
                if PROFILE.set(&id).await.is_ok() && restarts {
                    link.open(None);
                }
            });
        };
        view! { <Choice chosen name detail on_click=choose /> }
    };
    let model_choice = move |id: Option<String>, name: String| {
        let chosen = *chat.model.read() == id;
        view! { <Choice chosen name on_click=move |_| chat.model.set(id.clone()) /> }
    };
    let model_choices = move || {
        let choices = models
            .get()
            .into_iter()
            .map(|model| model_choice(Some(model.id.clone()), model_name(&model)));
        (!models.read().is_empty()).then(|| view! { <hr />{model_choice(None, words::default_model().into())}{choices.collect_view()} })
    };
    view! {
        <Show when=move || current.read().is_some()>
            <Menu
                label=move || words::profile_and_model(&name())
                class="pill muted small"
                button=move || view! { <span class="truncate">{name}</span><Icon glyph=Glyph::CHEVRON /> }
            >
                {move || link.profiles.get().into_iter().map(profile_choice).collect_view()}
                {model_choices}
            </Menu>
        </Show>
    }
}

fn profile_name(profile: &Profile) -> String {
    profile_words(profile).0
}

/// Its name and description. The local station gives its own two in English only.
fn profile_words(profile: &Profile) -> (String, String) {
    let (name, description) = match (profile.id.as_str(), profile.name.as_str()) {
        ("team", "Assistant") => (words::assistant(), words::assistant_detail()),
        ("default", "Quick assistant") => {
            (words::quick_assistant(), words::quick_assistant_detail())
        }
        (name, "") | (_, name) => (name, profile.description.as_str()),
    };
    (name.to_owned(), description.to_owned())
}

fn model_name(model: &ModelChoice) -> String {
    if model.label.is_empty() {
        &model.id
    } else {
        &model.label
    }
    .clone()
}
