//! The editor's list of steps. One at a time is open.

use actions::Action;
use leptos::prelude::*;
use ui::{Glyph, Icon, Menu};
use workflow::{
    Step,
    editing::{NEW_STEPS, Part, PartKind},
    target::{SITE, slots},
};

use super::{
    fields::{Editing, text_field, tick_box},
    words,
};
use crate::controls::Words;

const ROLES: &str = "button link textbox searchbox combobox checkbox radio switch tab menuitem option clickable text";

pub fn steps(editing: Editing) -> AnyView {
    let open = RwSignal::new(None);
    let count = Memo::new(move |_| editing.draft.read().steps.len());
    let new = move |action: Action| {
        let add = move |_| {
            editing.reshape(|draft| {
                let at = open.get_untracked().map_or(draft.steps.len(), |at| at + 1);
                let site = draft.steps[..at]
                    .iter()
                    .rev()
                    .find_map(|it| it.input[SITE].as_str());
                draft.steps.insert(at, Step::blank(action, site));
                open.set(Some(at));
            });
        };
        view! { <button type="button" class="menu-item" on:click=add>{move || verb(action.name())}</button> }
    };
    view! {
        <ol class="options-list">
            <For each=move || 0..count.get() key=|at| *at children=move |at| row(editing, at, open) />
        </ol>
        <Menu label=words::add_step class="button" button=|| view! { <Icon glyph=Glyph::PLUS />{words::add_step} }>{NEW_STEPS.map(new).collect_view()}</Menu>
    }
    .into_any()
}

fn verb(capability: &str) -> String {
    match Action::named(capability) {
        Some(Action::Click) => words::click(),
        Some(Action::Type) => words::type_into(),
        Some(Action::Select) => words::choose(),
        Some(Action::PressKey) => words::press(),
        Some(Action::Wait) => words::wait(),
        Some(Action::Navigate) => words::go_to(),
        Some(Action::OpenTab) => words::open_tab(),
        Some(Action::ReadPage) => words::read(),
        Some(Action::FillForm) => words::fill(),
        Some(Action::Hover) => words::hover(),
        Some(Action::Drag) => words::drag(),
        Some(Action::Upload) => words::upload(),
        Some(Action::SwitchTab) => words::switch_tab(),
        _ => capability,
    }
    .to_owned()
}

pub fn summary(step: &Step) -> String {
    let slots = slots(&step.input).unwrap_or_default();
    let names = slots.iter().map(|slot| slot.target.name.as_str());
    let details = ["url", "key"]
        .into_iter()
        .filter_map(|it| step.input[it].as_str());
    let quoted = names
        .chain(details)
        .filter(|it| !it.is_empty())
        .map(|it| format!(" “{it}”"));
    verb(&step.capability) + &String::from_iter(quoted)
}

fn row(editing: Editing, at: usize, open: RwSignal<Option<usize>>) -> AnyView {
    let draft = editing.draft;
    let is_open = Memo::new(move |_| open.get() == Some(at));
    let title = move || {
        draft
            .read()
            .steps
            .get(at)
            .map(|it| format!("{}. {}", at + 1, summary(it)))
    };
    let tool = |glyph, class, label: Words, to: Option<usize>| {
        let act = move |_| {
            editing.reshape(|draft| match to {
                Some(to) => draft.steps.swap(at, to),
                None => draft.remove_step(at),
            });
            open.set(to.filter(|_| is_open.get_untracked()));
        };
        let is_stuck = move || to.is_some_and(|to| to >= draft.read().steps.len());
        view! {
            <button type="button" class=class aria-label=label title=label disabled=is_stuck on:click=act><Icon glyph /></button>
        }
    };
    let parts = move || {
        editing.shape.track();
        is_open.get().then(|| {
            let parts = draft.read_untracked().parts(at);
            view! { <div class="workflow-parts">{parts.into_iter().map(|it| part(editing, it)).collect_view()}</div> }.into_any()
        })
    };
    view! {
        <li aria-label=move || words::step(at + 1)>
            <button type="button" class="workflow-summary" aria-expanded=move || is_open.get().to_string() on:click=move |_| open.set(Some(at).filter(|_| !is_open.get_untracked()))>
                <Icon glyph=Glyph::CHEVRON /><span class="truncate">{title}</span>
            </button>
            {tool(Glyph::DOWN, "icon-button upward", words::move_up, Some(at.wrapping_sub(1)))}
            {tool(Glyph::DOWN, "icon-button", words::move_down, Some(at + 1))}
            {tool(Glyph::TRASH, "icon-button", words::remove_step, None)}
            {parts}
        </li>
    }
    .into_any()
}

/// Each option is its value and its label.
fn choice(
    label: Words,
    options: Vec<(String, String)>,
    chosen: String,
    set: impl Fn(String) + 'static,
) -> AnyView {
    let option = |(value, label): (String, String)| view! { <option prop:selected=value == chosen value=value.clone()>{label}</option> };
    let options = options.into_iter().map(option).collect_view();
    view! { <label class="field">{label}<select on:change=move |it| set(event_target_value(&it))>{options}</select></label> }.into_any()
}

fn part(editing: Editing, part: Part) -> AnyView {
    let draft = editing.draft;
    let (kind, text) = (part.kind, draft.read_untracked().text_of(&part));
    let part = StoredValue::new(part);
    let set = move |text: String| _ = draft.write().set(&part.read_value(), &text);
    let flag = |label| {
        tick_box(label, !["", "false"].contains(&&*text), move |is_on| {
            set(if is_on { "true" } else { "" }.into())
        })
    };
    let label = match kind {
        PartKind::Name => {
            return view! { <div class="first">{text_field(words::control, text, set)}</div> }
                .into_any();
        }
        PartKind::Context => words::context,
        PartKind::Address => words::address,
        PartKind::Key => words::key,
        PartKind::AwaitedText => words::awaited,
        PartKind::Site => words::site,
        PartKind::PressEnter => return flag(words::press_enter),
        PartKind::AcceptDialog => return flag(words::accept_dialog),
        PartKind::DespiteErrors => return flag(words::despite_errors),
        PartKind::Value => return value(editing, part, text_field(words::text, text, set)),
        PartKind::Role => {
            let others = ROLES.split(' ').filter(|it| *it != text);
            let roles = [text.as_str()]
                .into_iter()
                .chain(others)
                .map(|it| (it.into(), it.into()));
            let reshape =
                move |role: String| editing.reshape(|it| _ = it.set(&part.read_value(), &role));
            return choice(words::role, roles.collect(), text.clone(), reshape);
        }
        PartKind::Checked => {
            let states = [
                ("", words::toggled()),
                ("true", words::ticked()),
                ("false", words::unticked()),
            ];
            return choice(
                words::checked,
                states.map(|(a, b)| (a.into(), b.into())).into(),
                text,
                set,
            );
        }
        PartKind::Seconds => {
            return view! {
                <label class="field">{words::seconds}<input type="number" min="0" max="30" step="any" prop:value=text on:input=move |it| set(event_target_value(&it)) /></label>
            }
            .into_any();
        }
        PartKind::Json => {
            let edit = move |event| {
                let field = event_target::<web_sys::HtmlTextAreaElement>(&event);
                let is_taken = draft.write().set(&part.read_value(), &field.value());
                field.set_custom_validity(if is_taken { "" } else { words::not_json() });
            };
            // Leaving it would lose a text that was not taken.
            let check = move |event| {
                _ = event_target::<web_sys::HtmlTextAreaElement>(&event).report_validity()
            };
            return view! { <label class="field wide">{words::json}<textarea rows="5" prop:value=text on:input=edit on:change=check /></label> }.into_any();
        }
    };
    text_field(label, text, set)
}

/// Where a value comes from, and `fixed` if that is no input.
fn value(editing: Editing, part: StoredValue<Part>, fixed: AnyView) -> AnyView {
    const NEW: &str = "new";
    let draft = editing.draft.read_untracked();
    let taken = draft.input_of(&part.read_value());
    let inputs = (draft.inputs.iter().enumerate())
        .map(|(at, it)| (at.to_string(), format!("“{}”", it.label())));
    let options = [(String::new(), words::fixed().into())]
        .into_iter()
        .chain(inputs);
    let options = options
        .chain([(NEW.into(), words::new_input().into())])
        .collect();
    let choose = move |source: String| {
        editing.reshape(|draft| match source.as_str() {
            NEW => draft.ask_for(&part.read_value(), words::new_label()),
            other => draft.link(&part.read_value(), other.parse().ok()),
        });
    };
    let chosen = taken.map(|at| at.to_string()).unwrap_or_default();
    (
        choice(words::source, options, chosen, choose),
        taken.is_none().then_some(fixed),
    )
        .into_any()
}
