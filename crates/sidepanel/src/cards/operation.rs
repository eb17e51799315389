//! What a card says of each kind of action. Nothing that will be typed, sent or saved is shortened.

use actions::{
    Definition, Field, Operation, TabSummary, Target, Traversal,
    dialog::Acceptance,
    file::{File, Origin},
    outline::without_secrets,
    pointer::{Button, Clicking},
    shown::{MASK, masked},
};
use conversation::context::{one_line, revealed};
use leptos::prelude::*;
use protocol::{KnowledgeWrite, Scope};
use serde_json::Value;

use super::text::{concealed, line, verbatim};
use crate::words;

/// A page chooses its title, and a longer one would push the host out of sight.
const MAX_TITLE: usize = 80;
const DESCRIPTION: usize = 160;
/// As much as a station gives its model.
const CHANGED_DESCRIPTION: usize = 2_000;

/// The card's title and its details.
pub fn describe(operation: &Operation) -> (String, AnyView) {
    if let (Some(ticks), [target]) = (operation.ticks(), operation.targets().as_slice()) {
        return (tick_title(target, ticks), place(target));
    }
    match operation {
        Operation::Click { target, how, .. } => (click_title(how, &name(target)), place(target)),
        Operation::Type {
            target,
            text,
            press_enter,
        } => (
            words::ask_type(&name(target)),
            (
                surroundings(target),
                // Above the text, which may be long enough to push it out of sight.
                press_enter.then(|| destination(target)),
                entered(target, text),
                press_enter.then(|| line(words::then_enter())),
            )
                .into_any(),
        ),
        Operation::Select {
            target, options, ..
        } => (
            words::ask_select(&name(target)),
            (surroundings(target), entered(target, &options.join("\n"))).into_any(),
        ),
        Operation::PressKey { target, key, .. } => {
            let is_secret = target.facts.secret.is_some() && key.to_string().chars().count() == 1;
            let shown = if is_secret {
                MASK.into()
            } else {
                key.to_string()
            };
            let may_leave = key.name() == "Enter" || (key.name() == " " && target.facts.submits);
            (
                words::ask_press(&shown, &name(target)),
                (surroundings(target), may_leave.then(|| destination(target))).into_any(),
            )
        }
        Operation::Drag { target, to } => (
            words::ask_drag(&name(target), &name(to)),
            (
                surroundings(target),
                whereabouts(to).map(|it| line(&words::drop_context(&it))),
                other_host(to, target),
            )
                .into_any(),
        ),
        Operation::FillForm { fields } => filling(fields),
        Operation::Upload { target, files } => (
            words::ask_upload(&name(target)),
            (surroundings(target), files.iter().map(file).collect_view()).into_any(),
        ),
        Operation::SaveTable {
            name: file,
            first_row,
            next,
            host,
        } => {
            let paging = next.as_ref().map(|next| {
                let other = (next.host != *host)
                    .then(|| view! { <p class="card-host">{next.host.to_string()}</p> });
                (
                    view! { <p>{revealed(&words::turns_pages(&name(next)))}</p> },
                    other,
                    place(next),
                )
            });
            (
                words::ask_save_table(file),
                (line(&words::table_begins(first_row)), paging).into_any(),
            )
        }
        Operation::OpenTab { url } => (words::ask_open().into(), address(url)),
        Operation::Navigate { tab, url } => (words::ask_navigate(&tab_name(tab)), address(url)),
        Operation::Traverse { tab, to } => {
            let title = match to {
                Traversal::Back => words::ask_back,
                Traversal::Forward => words::ask_forward,
                Traversal::Reload => words::ask_reload,
            };
            (title(&tab_name(tab)), ().into_any())
        }
        Operation::CloseTab { tab } => (words::ask_close(&tab_name(tab)), ().into_any()),
        Operation::Save {
            request:
                KnowledgeWrite::Create {
                    scope,
                    title,
                    content,
                },
            ..
        } => save(words::ask_save(title), *scope, content),
        Operation::Save {
            request:
                KnowledgeWrite::Append {
                    scope,
                    doc_id,
                    content,
                },
            known_as,
        } => {
            let title = match known_as {
                Some(title) => words::ask_append_titled(&one_line(title, MAX_TITLE)),
                None => words::ask_append(doc_id),
            };
            save(title, *scope, content)
        }
        Operation::Capability(call) => (
            words::ask_capability(&call.name),
            tool_call(&call.input, call.definition.as_ref()),
        ),
        Operation::PageTool(call) => (
            words::ask_page_tool(&call.name),
            tool_call(&call.input, Some(&call.definition)),
        ),
    }
}

fn filling(fields: &[Field]) -> (String, AnyView) {
    let tick = |Field { target, value }: &Field| {
        let ticks = target.shown.ticked.and(value.parse().ok())?;
        Some(tick_title(target, ticks))
    };
    if let [only] = fields
        && let Some(title) = tick(only)
    {
        return (title, surroundings(&only.target));
    }
    let rows = fields.iter().map(|field| {
        let Field { target, value } = field;
        let host = fields
            .first()
            .map(|first| other_host(target, &first.target));
        let ticking = tick(field);
        let value = ticking.is_none().then(|| entered(target, value));
        let label = ticking.unwrap_or_else(|| name(target));
        let label = match whereabouts(target) {
            Some(place) => words::field_in(&label, &place),
            None => label,
        };
        let label = match value {
            Some(_) => line(&label),
            None => view! { <p>{revealed(&label)}</p> }.into_any(),
        };
        (label, host, value)
    });
    (words::ask_fill().into(), rows.collect_view().into_any())
}

fn tick_title(target: &Target, ticks: bool) -> String {
    let title = match (target.role.as_str(), ticks) {
        ("switch", true) => words::ask_turn_on,
        ("switch", false) => words::ask_turn_off,
        ("radio" | "menuitemradio", true) => words::ask_choose,
        (_, true) => words::ask_tick,
        (_, false) => words::ask_untick,
    };
    title(&name(target))
}

fn entered(target: &Target, text: &str) -> AnyView {
    match target.facts.secret {
        Some(_) => concealed(MASK.into(), text.into()),
        None => verbatim(text),
    }
}

fn address(url: &str) -> AnyView {
    concealed(without_secrets(url), url.into())
}

/// The description is somebody else's text, so it comes after the input and cannot push that out of sight.
fn tool_call(input: &Value, definition: Option<&Definition>) -> AnyView {
    let has_changed = definition.is_some_and(|it| it.has_changed);
    let warning =
        has_changed.then(|| view! { <p class="notice warning">{words::tool_changed}</p> });
    let length = if has_changed {
        CHANGED_DESCRIPTION
    } else {
        DESCRIPTION
    };
    let said = definition.map(|it| one_line(&it.description, length));
    let said = said
        .filter(|it| !it.is_empty())
        .map(|it| line(&words::tool_says(&it)));
    let input = concealed(format!("{:#}", masked(input)), format!("{input:#}"));
    (warning, input, said).into_any()
}

fn file(file: &File) -> AnyView {
    let size = match file.bytes.len().div_ceil(1000) {
        kilobytes @ ..1000 => format!("{kilobytes} kB"),
        kilobytes => format!("{}.{} MB", kilobytes / 1000, kilobytes % 1000 / 100),
    };
    let origin = match &file.origin {
        Origin::Attached => words::file_attached(&size),
        Origin::Site(host) => words::file_from(&size, host.as_str()),
    };
    (verbatim(&file.name), line(&origin)).into_any()
}

fn click_title(how: &Clicking, target: &str) -> String {
    let click = match how.button {
        Button::Left if how.double => words::ask_double_click(target),
        Button::Left => words::ask_click(target),
        Button::Right => words::ask_right_click(target),
        Button::Middle => words::ask_middle_click(target),
    };
    let held: Vec<_> = how.modifiers.iter().map(|key| format!("{key:?}")).collect();
    match held.is_empty() {
        true => click,
        false => words::holding(&click, &held.join("+")),
    }
}

/// The questions that will be said yes to, and the text that answers them.
pub fn acceptance(Acceptance { messages, text }: &Acceptance) -> AnyView {
    let lead = match messages.is_empty() {
        true => words::question_unseen(),
        false => words::accepts_question(),
    };
    let questions = messages.iter().map(|it| verbatim(it)).collect_view();
    let answer = text
        .as_ref()
        .map(|text| (line(words::answers_with()), verbatim(text)));
    (line(lead), questions, answer).into_any()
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
    match named {
        _ if target.spot.is_some() && target.role == "document" => words::the_page().into(),
        Some(name) => words::quoted(name),
        None => words::unnamed(&target.role),
    }
}

fn tab_name(tab: &TabSummary) -> String {
    match tab.title.trim() {
        "" => one_line(&tab.url, MAX_TITLE),
        title => one_line(title, MAX_TITLE),
    }
}

/// A field has its form's destination too, but a click on it goes nowhere.
fn place(target: &Target) -> AnyView {
    let leads = target.facts.link || target.facts.submits;
    (surroundings(target), leads.then(|| destination(target))).into_any()
}

/// What tells this control from others of its name.
fn surroundings(target: &Target) -> AnyView {
    let Target { facts, name, .. } = target;
    let caption = !facts.caption.is_empty() && !name.is_empty();
    (
        whereabouts(target).map(|it| line(&words::target_context(&it))),
        caption.then(|| line(&words::target_caption(&facts.caption))),
    )
        .into_any()
}

/// Its section and its row.
fn whereabouts(
    Target {
        context,
        shown,
        name,
        ..
    }: &Target,
) -> Option<String> {
    let section = Some(shown.section.as_str()).filter(|it| !context.contains(it));
    let parts = section.into_iter().chain([context.as_str()]);
    let parts = Vec::from_iter(parts.filter(|it| !it.is_empty() && it != name));
    (!parts.is_empty()).then(|| parts.join(" › "))
}

fn destination(target: &Target) -> Option<AnyView> {
    let written = target.facts.destination.as_ref()?;
    // `https://bank.example@evil.example` reads as the wrong host.
    let shown = web_sys::Url::new(written).map_or_else(
        |_| written.clone(),
        |url| {
            url.set_username("");
            url.set_password("");
            url.href()
        },
    );
    Some(line(&words::target_destination(&without_secrets(&shown))))
}

fn other_host(target: &Target, first: &Target) -> AnyView {
    (target.host != first.host)
        .then(|| view! { <p class="card-host">{target.host.to_string()}</p> })
        .into_any()
}
