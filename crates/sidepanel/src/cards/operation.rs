//! What a card says of each kind of action. Nothing that will be typed, sent or saved is shortened.

use actions::{
    Operation, TabSummary, Target, Traversal,
    dialog::Acceptance,
    file::{File, Origin},
    pointer::{Button, Clicking},
};
use conversation::context::{one_line, revealed};
use leptos::prelude::*;
use protocol::{KnowledgeWrite, Scope};

use crate::words;

/// A page chooses its title, and a longer one would push the host out of sight.
const MAX_TITLE: usize = 80;
/// A text of more lines, or more characters, may not fit on the card.
const FITTING: (usize, usize) = (8, 400);

/// The card's title and its details.
pub fn describe(operation: &Operation) -> (String, AnyView) {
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
                verbatim(text),
                press_enter.then(|| line(words::then_enter())),
            )
                .into_any(),
        ),
        Operation::Select {
            target, options, ..
        } => (
            words::ask_select(&name(target)),
            (surroundings(target), verbatim(&options.join("\n"))).into_any(),
        ),
        Operation::PressKey { target, key, .. } => (
            words::ask_press(&key.to_string(), &name(target)),
            place(target),
        ),
        Operation::Drag { target, to } => (
            words::ask_drag(&name(target), &name(to)),
            (surroundings(target), other_host(to, target)).into_any(),
        ),
        Operation::FillForm { fields } => {
            let rows = fields.iter().map(|field| {
                let host = fields
                    .first()
                    .map(|first| other_host(&field.target, &first.target));
                (line(&name(&field.target)), host, verbatim(&field.value))
            });
            (words::ask_fill().into(), rows.collect_view().into_any())
        }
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
        Operation::OpenTab { url } => (words::ask_open().into(), verbatim(url)),
        Operation::Navigate { tab, url } => (words::ask_navigate(&tab_name(tab)), verbatim(url)),
        Operation::Traverse { tab, to } => {
            let title = match to {
                Traversal::Back => words::ask_back,
                Traversal::Forward => words::ask_forward,
                Traversal::Reload => words::ask_reload,
            };
            (title(&tab_name(tab)), ().into_any())
        }
        Operation::CloseTab { tab } => (words::ask_close(&tab_name(tab)), ().into_any()),
        Operation::Save(KnowledgeWrite::Create {
            scope,
            title,
            content,
        }) => save(words::ask_save(title), *scope, content),
        Operation::Save(KnowledgeWrite::Append {
            scope,
            doc_id,
            content,
        }) => save(words::ask_append(doc_id), *scope, content),
        Operation::Capability(call) => (
            words::ask_capability(&call.name),
            verbatim(&format!("{:#}", call.input)),
        ),
    }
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
    Some(line(&words::target_destination(&shown)))
}

fn other_host(target: &Target, first: &Target) -> AnyView {
    (target.host != first.host)
        .then(|| view! { <p class="card-host">{target.host.to_string()}</p> })
        .into_any()
}

fn line(text: &str) -> AnyView {
    view! { <p class="muted small">{revealed(text)}</p> }.into_any()
}

/// Characters that would hide or reorder text are spelled out.
fn verbatim(text: &str) -> AnyView {
    if text.is_empty() {
        return line(words::empty_text());
    }
    // Blank lines could make a text seem to end where the card does.
    let characters = text.chars().count();
    let may_overflow = text.lines().count() > FITTING.0 || characters > FITTING.1;
    let length = may_overflow.then(|| line(&words::full_text(characters)));
    view! { {length}<pre class="verbatim">{revealed(text)}</pre> }.into_any()
}
