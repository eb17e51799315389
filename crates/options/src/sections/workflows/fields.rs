//! The editor's state, and the fields that change it.

use leptos::prelude::*;
use workflow::Draft;

use crate::controls::Words;

/// Typing changes the draft alone. What adds, removes or moves a field also has the form drawn anew.
#[derive(Clone, Copy)]
pub struct Editing {
    pub draft: RwSignal<Draft>,
    pub shape: Trigger,
}

impl Editing {
    pub fn reshape(self, change: impl FnOnce(&mut Draft)) {
        self.draft.update(change);
        self.shape.notify();
    }
}

pub fn text_field(label: Words, text: String, set: impl Fn(String) + 'static) -> AnyView {
    let edit = move |event| set(event_target_value(&event));
    // A one-line field would drop the line breaks.
    let control = match text.contains('\n') {
        true => view! { <textarea rows="3" prop:value=text on:input=edit /> }.into_any(),
        false => view! { <input type="text" prop:value=text on:input=edit /> }.into_any(),
    };
    view! { <label class="field">{label}{control}</label> }.into_any()
}

pub fn tick_box(label: Words, is_on: bool, set: impl Fn(bool) + 'static) -> AnyView {
    view! {
        <label class="workflow-choice">
            <input type="checkbox" prop:checked=is_on on:change=move |it| set(event_target_checked(&it)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}
