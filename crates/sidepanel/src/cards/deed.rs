//! What a card says of each kind of action. Nothing that will be typed, sent or saved is shortened.

use actions::{Deed, TabSummary, Target, Traversal};
use leptos::prelude::*;
use protocol::{KnowledgeWrite, Scope};

use crate::words;

/// The card's title and its details.
pub fn describe(deed: &Deed) -> (String, AnyView) {
    match deed {
        Deed::Click { target } => (words::ask_click(&name(target)), place(target)),
        Deed::Type {
            target,
            text,
            press_enter,
        } => (
            words::ask_type(&name(target)),
            (
                surroundings(target),
                verbatim(text),
                press_enter.then(|| (line(words::then_enter()), destination(target))),
            )
                .into_any(),
        ),
        Deed::Select { target, options } => (
            words::ask_select(&name(target)),
            (surroundings(target), verbatim(&options.join("\n"))).into_any(),
        ),
        Deed::PressKey { target, key } => (
            words::ask_press(&key.to_string(), &name(target)),
            place(target),
        ),
        Deed::Drag { target, to } => (
            words::ask_drag(&name(target), &name(to)),
            other_host(to, target),
        ),
        Deed::FillForm { fields } => {
            let rows = fields.iter().map(|field| {
                let host = fields
                    .first()
                    .map(|first| other_host(&field.target, &first.target));
                (line(&name(&field.target)), host, verbatim(&field.value))
            });
            (words::ask_fill().into(), rows.collect_view().into_any())
        }
        Deed::OpenTab { url } => (words::ask_open().into(), verbatim(url)),
        Deed::Navigate { tab, url } => (words::ask_navigate(tab_name(tab)), verbatim(url)),
        Deed::Traverse { tab, to } => {
            let title = match to {
                Traversal::Back => words::ask_back,
                Traversal::Forward => words::ask_forward,
                Traversal::Reload => words::ask_reload,
            };
            (title(tab_name(tab)), ().into_any())
        }
        Deed::CloseTab { tab } => (words::ask_close(tab_name(tab)), ().into_any()),
        Deed::Save(KnowledgeWrite::Create {
            scope,
            title,
            content,
        }) => save(words::ask_save(title), *scope, content),
        Deed::Save(KnowledgeWrite::Append {
            scope,
            doc_id,
            content,
        }) => save(words::ask_append(doc_id), *scope, content),
        Deed::Capability(call) => (
            words::ask_capability(&call.name),
            verbatim(&format!("{:#}", call.input)),
        ),
    }
}

fn save(title: String, scope: Scope, content: &str) -> (String, AnyView) {
    let audience = match scope {
        Scope::Personal => line(words::scope_personal()),
        Scope::Team => view! { <p class="notice warning">{words::scope_team}</p> }.into_any(),
    };
    (title, (audience, verbatim(content)).into_any())
}

fn name(target: &Target) -> String {
    let named = [&target.name, &target.facts.caption]
        .into_iter()
        .find(|name| !name.is_empty());
    named.map_or_else(
        || words::unnamed(&target.role),
        |name| words::quoted(&bridge::chat::context::revealed(name)),
    )
}

fn tab_name(tab: &TabSummary) -> &str {
    if tab.title.is_empty() {
        &tab.url
    } else {
        &tab.title
    }
}

fn place(target: &Target) -> AnyView {
    (surroundings(target), destination(target)).into_any()
}

/// What tells this control from others of its name.
fn surroundings(
    Target {
        context,
        facts,
        name,
        ..
    }: &Target,
) -> AnyView {
    let caption = !facts.caption.is_empty() && !name.is_empty();
    (
        (!context.is_empty()).then(|| line(&words::target_context(context))),
        caption.then(|| line(&words::target_caption(&facts.caption))),
    )
        .into_any()
}

fn destination(target: &Target) -> Option<AnyView> {
    Some(line(&words::target_destination(
        target.facts.destination.as_ref()?,
    )))
}

fn other_host(target: &Target, first: &Target) -> AnyView {
    (target.host != first.host)
        .then(|| view! { <p class="card-host">{target.host.to_string()}</p> })
        .into_any()
}

fn line(text: &str) -> AnyView {
    view! { <p class="muted small">{text.to_owned()}</p> }.into_any()
}

/// Characters that would hide or reorder text are spelled out.
fn verbatim(text: &str) -> AnyView {
    match text {
        "" => line(words::empty_text()),
        text => {
            view! { <pre class="verbatim">{bridge::chat::context::revealed(text)}</pre> }.into_any()
        }
    }
}
