//! The form that an action may send, with what has changed standing out.

use actions::{
    Operation,
    shown::{FormField, Held, MASK},
};
use conversation::context::revealed;
use leptos::prelude::*;

use super::text::{length, line};
use crate::words;

pub fn shown(operation: &Operation) -> Option<AnyView> {
    let form = operation.targets().first()?.shown.form.as_ref()?;
    let fields = form.in_reading_order();
    let count = fields.len() + form.unlisted;
    let changed = fields.iter().filter(|it| it.is_changed).count();
    let lead = match form.is_submitted {
        true => words::form_sent(count, changed),
        false => words::form_around(count, changed),
    };
    let rest = (form.unlisted > 0).then(|| line(&words::form_unlisted(form.unlisted)));
    let fields = fields.into_iter().map(field).collect_view();
    Some(view! { {line(&lead)}<dl class="card-form">{fields}</dl>{rest} }.into_any())
}

fn field(field: &FormField) -> AnyView {
    let parts = [field.place.as_str(), &field.name];
    let mut name = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" › ");
    if name.is_empty() {
        name = words::unnamed_field().into();
    }
    if field.is_hidden {
        name = words::hidden_field(&name);
    }
    let text = match &field.value {
        Held::Text(text) if text.is_empty() => words::empty_text(),
        Held::Text(text) => text,
        Held::Ticked(true) => words::ticked(),
        Held::Ticked(false) => words::not_ticked(),
        Held::Secret => MASK,
    };
    let value = match field.is_changed {
        true => view! { <mark>{revealed(text)}</mark><span class="visually-hidden">{words::changed_field}</span> }.into_any(),
        false => revealed(text).into_any(),
    };
    view! { <div class:changed=field.is_changed><dt>{revealed(&name)}</dt><dd>{length(text)}{value}</dd></div> }.into_any()
}
