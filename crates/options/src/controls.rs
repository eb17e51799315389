//! The pieces that sections are made of.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

use chrome::ChromeError;
use chrome::permissions::{self, Permissions};
use leptos::{attr, ev, html, prelude::*};
use ui::{Glyph, Icon};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

use crate::{feedback::Feedback, live::Granted};

/// A function that `messages!` declared.
pub type Words = fn() -> &'static str;

pub mod words {
    ui::messages! {
        cancel = "Cancel", "取消";
        save = "Save", "保存";
        remove_named(name: &str) = "Remove {name}", "移除 {name}";
    }
}

#[component]
pub fn Section(
    /// The section's anchor, as in `options.html#prompts`.
    id: &'static str,
    title: Words,
    #[prop(optional, into)] about: Option<TextProp>,
    children: Children,
) -> impl IntoView {
    let heading = format!("{id}-title");
    let section = NodeRef::<html::Section>::new();
    // Chrome looked for the anchor before the page had any content.
    if location_hash().is_some_and(|hash| hash == id) {
        section.on_load(|section| section.scroll_into_view());
    }
    view! {
        <section id=id node_ref=section class="options-section stack" aria-labelledby=heading.clone()>
            <div>
                <h2 id=heading.clone()>{title}</h2>
                {about.map(|about| view! { <p class="muted">{move || about.get()}</p> })}
            </div>
            {children()}
        </section>
    }
}

/// A checkbox or a radio button, named by `label` and described by `hint`.
pub fn choice<Input: IntoView>(
    label: Words,
    hint: Words,
    input: Input,
) -> impl IntoView + use<Input> {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let hint_id = format!("hint-{}", NEXT.fetch_add(1, Ordering::Relaxed));
    let input = input.add_any_attr(attr::aria_describedby(hint_id.clone()));
    view! {
        <div class="options-choice">
            <label>{input} {label}</label>
            <p id=hint_id class="muted small">{hint}</p>
        </div>
    }
}

/// The foot of an editor's form.
pub fn save_or_cancel(on_cancel: impl Fn() + 'static) -> impl IntoView {
    view! {
        <div class="row">
            <button type="submit" class="button primary">{words::save}</button>
            <button type="button" class="button" on:click=move |_| on_cancel()>{words::cancel}</button>
        </div>
    }
}

/// A setting that is on or off.
#[component]
pub fn Switch<Done: Future<Output = Result<(), ChromeError>> + 'static>(
    label: Words,
    hint: Words,
    #[prop(into)] on: Signal<bool>,
    feedback: Feedback,
    /// Called within the click, so that it may ask for a permission.
    turn: impl Fn(bool) -> Done + 'static,
    /// Reads the state anew, since Chrome may have said no.
    is_on: impl AsyncFn() -> bool + Copy + 'static,
) -> impl IntoView {
    let changed = move |event: ev::Event| {
        let input = event_target::<HtmlInputElement>(&event);
        let turned = turn(input.checked());
        feedback.attempt_locally(async move {
            let outcome = turned.await;
            input.set_checked(is_on().await);
            outcome
        });
    };
    choice(
        label,
        hint,
        view! { <input type="checkbox" role="switch" prop:checked=on on:change=changed /> },
    )
}

/// A setting that is on while the extension holds an optional permission.
#[component]
pub fn PermissionSwitch(
    label: Words,
    hint: Words,
    permission: &'static str,
    feedback: Feedback,
    /// Undoes what would outlive the permission.
    before_removal: impl AsyncFn() -> Result<(), ChromeError> + Copy + 'static,
) -> impl IntoView {
    let Granted(granted) = expect_context();
    let wanted = move || Permissions::named(permission);
    let turn = move |on: bool| {
        let asked = on.then(|| permissions::request(&wanted()));
        async move {
            if let Some(answer) = asked {
                return answer.await.map(drop);
            }
            before_removal().await?;
            permissions::remove(&wanted()).await.map(drop)
        }
    };
    let on = Signal::derive(move || granted.read().permissions.iter().any(|it| it == permission));
    let is_on = async move || permissions::contains(&wanted()).await == Ok(true);
    view! { <Switch label hint on feedback turn is_on /> }
}

/// A button for something that cannot be undone. It asks first, in its own place.
#[component]
pub fn Confirm(
    label: Words,
    question: impl Fn() -> &'static str + Copy + Send + Sync + 'static,
    on_confirm: impl Fn() + Send + Sync + 'static,
) -> impl IntoView {
    let asking = RwSignal::new(false);
    let opener = NodeRef::<html::Button>::new();
    let on_confirm = StoredValue::new(on_confirm);
    let close = move || {
        asking.set(false);
        refocus(opener);
    };
    let confirm = move |_| {
        close();
        on_confirm.with_value(|confirm| confirm());
    };
    view! {
        <button type="button" class="button danger" hidden=asking node_ref=opener on:click=move |_| asking.set(true)>
            {label}
        </button>
        <Show when=move || asking.get()>
            <div class="options-confirm notice row" role="group" aria-label=question on:keydown=on_escape(close)>
                <span>{question}</span>
                <button type="button" class="button danger" on:click=confirm>{label}</button>
                <button type="button" class="button" node_ref=autofocus() on:click=move |_| close()>
                    {words::cancel}
                </button>
            </div>
        </Show>
    }
}

/// Sites or the like, each with a button that removes it.
#[component]
pub fn RemovableList(
    #[prop(into)] items: Signal<Vec<String>>,
    empty: Words,
    /// What to say beside an item.
    #[prop(optional)]
    note: Option<Callback<String, Option<String>>>,
    on_remove: impl Fn(String) + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let row = move |item: String| {
        let item = StoredValue::new(item);
        let label = move || words::remove_named(&item.read_value());
        view! {
            <li>
                <span>
                    <span>{item.get_value()}</span>
                    {move || note?.run(item.get_value()).map(|note| view! { " " <span class="muted small">{note}</span> })}
                </span>
                <button type="button" class="icon-button" aria-label=label title=label on:click=move |_| on_remove(item.get_value())>
                    <Icon glyph=Glyph::CLOSE />
                </button>
            </li>
        }
    };
    view! {
        <Show when=move || !items.read().is_empty() fallback=move || view! { <p class="muted">{empty}</p> }>
            <ul class="options-list">
                <For each=move || BTreeSet::from_iter(items.get()) key=String::clone children=row />
            </ul>
        </Show>
    }
}

/// A count, with its digits grouped as the user's language has them.
pub fn grouped(count: u64) -> String {
    let count = js_sys::Number::from(count as f64);
    count.to_locale_string(ui::locale::get().tag()).into()
}

pub fn on_escape(close: impl Fn() + 'static) -> impl Fn(ev::KeyboardEvent) {
    move |event| {
        if ui::keys::is_plain_escape(&event) {
            close();
        }
    }
}

/// A reference whose element takes the focus when it appears.
pub fn autofocus<E: html::ElementType + 'static>() -> NodeRef<E>
where
    E::Output: JsCast + Clone + 'static,
{
    let element = NodeRef::new();
    refocus(element);
    element
}

/// Gives `element` the focus once the changes now pending have reached the page, unless the user has
/// gone to a field meanwhile.
pub fn refocus<E: html::ElementType + 'static>(element: NodeRef<E>)
where
    E::Output: JsCast + Clone + 'static,
{
    let before = document().active_element();
    request_animation_frame(move || {
        let now = document().active_element();
        let has_chosen_a_field =
            now != before && now.is_some_and(|it| it.matches("input,textarea") == Ok(true));
        if !has_chosen_a_field && let Some(Some(element)) = element.try_get_untracked() {
            let _ = element.unchecked_ref::<HtmlElement>().focus();
        }
    });
}
