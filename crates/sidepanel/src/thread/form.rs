//! The form of an `ask_user` call. Its answers go back as an ordinary message.

use conversation::form::{Form, Kind, Question};
use leptos::{ev, prelude::*};
use web_sys::{FormData, HtmlFormElement};

use crate::{chat::state::Chat, prose::Prose, words};

#[component]
pub fn FormView(chat: Chat, form: Form, is_last: Memo<bool>) -> impl IntoView {
    let fields = form
        .questions
        .iter()
        .enumerate()
        .map(|(at, question)| field(at.to_string(), question))
        .collect_view();
    let (title, description) = (form.title.clone(), form.description.clone());
    let (missing, sent) = (RwSignal::new(None), RwSignal::new(false));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let Ok(data) = FormData::new_with_form(&event_target::<HtmlFormElement>(&event)) else {
            return;
        };
        let given = |at: usize| {
            data.get_all(&at.to_string())
                .iter()
                .filter_map(|value| value.as_string())
                .collect()
        };
        match form.reply(&(0..form.questions.len()).map(given).collect::<Vec<_>>()) {
            Ok(reply) => {
                missing.set(None);
                sent.set(true);
                chat.say(reply);
                chat.focus.notify();
            }
            Err(question) => missing.set(Some(words::answer_needed(&question.label))),
        }
    };
    view! {
        <form class="card" novalidate on:submit=submit>
            <fieldset class="stack" disabled=move || sent.get() || !is_last.get()>
                <legend>{title}</legend>
                {description.map(|text| view! { <Prose text /> })}
                {fields}
                {move || missing.get().map(|text| view! { <p class="notice error" role="alert">{text}</p> })}
                <div><button class="button primary">{words::submit}</button></div>
            </fieldset>
        </form>
    }
}

fn field(name: String, question: &Question) -> AnyView {
    let required = question.required();
    let label = if required {
        question.label.clone()
    } else {
        words::optional(&question.label)
    };
    let placeholder = question.placeholder.clone();
    let control = match question.kind() {
        Kind::Text => {
            view! { <input name=name required=required placeholder=placeholder /> }.into_any()
        }
        Kind::Textarea => {
            view! { <textarea name=name required=required placeholder=placeholder /> }.into_any()
        }
        kind @ (Kind::SingleChoice | Kind::MultiChoice) => {
            let kind = if kind == Kind::SingleChoice {
                "radio"
            } else {
                "checkbox"
            };
            let choices = question.choices().iter().map(|choice| view! {
                <label class="option"><input type=kind name=name.clone() value=choice.label.clone() />{choice.label.clone()}</label>
            });
            return view! { <fieldset><legend>{label}</legend>{choices.collect_view()}</fieldset> }
                .into_any();
        }
    };
    view! { <label class="field">{label}{control}</label> }.into_any()
}
