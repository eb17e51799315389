//! One chip for each thing that will go with the next message.

use conversation::{context::Item, label::Label};
use leptos::prelude::*;
use session::Task;
use ui::{Glyph, Icon};

use crate::{
    attach::picture::Picture,
    chat::state::Chat,
    labels::{label_glyph, label_name},
    thread::picture::StationImage,
    tools, words,
};

#[component]
pub fn Chips(chat: Chat) -> impl IntoView {
    let attachments = chat.attachments;
    let front = Memo::new(move |_| attachments.front_item());
    let missing_access = Memo::new(move |_| {
        attachments
            .front
            .missing_access()
            .filter(|_| front.read().is_some())
    });
    let previewed = RwSignal::new(None::<Item>);
    let has_outline = Memo::new(move |_| attachments.front.is_readable());
    let outline = RwSignal::new(None::<Item>);
    Effect::new(move || {
        outline.set(None);
        if matches!(previewed.get(), Some(Item::CurrentTab(_))) && has_outline.get() {
            // A caller of its own, since the model sees none of this.
            let caller = tools::new_caller(chat.link);
            caller.begin(Task {
                tab: attachments.front.tab.get_untracked().map(|tab| tab.id),
                ..Task::default()
            });
            chat.tasks.spawn(async move {
                outline.set(tools::session().look(&caller).await.map(Item::from))
            });
        }
    });
    let preview = move || {
        let item = previewed.get()?;
        let attached =
            front.read().as_ref() == Some(&item) || attachments.items.read().contains(&item);
        let item = outline
            .get()
            .filter(|_| matches!(item, Item::CurrentTab(_)))
            .unwrap_or(item);
        attached.then(|| view! {
            <pre class="verbatim preview" tabindex="0" role="region" aria-label=words::what_is_sent>{item.text()}</pre>
        })
    };

    let chip = move |item: Item, remove: fn(Chat, Item)| {
        let label = Label::of(&item);
        let (glyph, name) = (label_glyph(&label), label_name(&label));
        let is_selection = matches!(item, Item::Selection { .. });
        let is_tab = matches!(item, Item::CurrentTab(_));
        let is_unread = matches!(item, Item::UploadOnly(_));
        let label = if is_selection {
            words::remove_selection().into()
        } else {
            words::remove(&name)
        };
        let item = StoredValue::new(item);
        let open = move || previewed.read().as_ref() == Some(&*item.read_value());
        view! {
            <span class="chip" class:selection=is_selection>
                <button
                    class="chip-name"
                    title=words::what_is_sent
                    aria-expanded=move || open().to_string()
                    on:click=move |_| previewed.set((!untrack(open)).then(|| item.get_value()))
                >
                    <Icon glyph />
                    <span class="truncate">{name}</span>
                </button>
                {move || (is_tab && has_outline.get()).then(|| view! { <span class="chip-note" title=words::outline_detail>{words::outline}</span> })}
                {is_unread.then(|| view! { <span class="chip-note" title=words::upload_only_detail>{words::upload_only}</span> })}
                {remover(chat, label, move || remove(chat, item.get_value()))}
            </span>
        }
    };
    let picture = move |(at, picture): (usize, Picture)| {
        let (name, image) = match picture {
            Picture::Local(local) => {
                let image =
                    view! { <img src=local.url.as_str().to_owned() alt=local.file.name.clone() /> };
                (local.file.name.clone(), image.into_any())
            }
            // It came back with a stored question that was asked anew and refused.
            Picture::Stored(image) => {
                let name = words::attached_image().to_owned();
                (
                    name.clone(),
                    view! { <StationImage chat url=image.url description=name /> }.into_any(),
                )
            }
        };
        view! {
            <span class="chip picture">
                {image}
                {remover(chat, words::remove(&name), move || drop(attachments.pictures.write().remove(at)))}
            </span>
        }
    };
    let allow = move |origin: String| {
        let ask = move |_| {
            let granted = client::sites::request(&origin);
            chat.tasks.spawn(async move { _ = granted.await });
        };
        view! { <button class="chip offer" title=words::see_selection_detail on:click=ask>{words::see_selection}</button> }
    };
    view! {
        <div class="chips">
            {move || front.get().map(|item| chip(item, |chat, item| chat.attachments.front.dismiss(item)))}
            {move || missing_access.get().map(allow)}
            {move || {
                let remove: fn(Chat, Item) = |chat, item| chat.attachments.items.write().retain(|kept| *kept != item);
                attachments.items.get().into_iter().map(|item| chip(item, remove)).collect_view()
            }}
            {move || attachments.pictures.get().into_iter().enumerate().map(picture).collect_view()}
            {move || (attachments.reading.get() > 0).then(|| view! { <span class="chip offer" role="status">{words::reading}</span> })}
        </div>
        {preview}
    }
}

fn remover(chat: Chat, label: String, remove: impl Fn() + 'static) -> impl IntoView {
    let click = move |_| {
        remove();
        chat.focus.notify();
    };
    view! { <button class="chip-remove" aria-label=label on:click=click><Icon glyph=Glyph::CLOSE /></button> }
}
