//! Markdown inside a view.

use std::rc::Rc;

use leptos::{html, prelude::*};
use markdown::View;
use wasm_bindgen::JsCast;

use crate::{chat::state::Chat, markdown_host::PanelHost};

/// Calls `draw` at first, and again whenever a signal that it read has changed. The text's
/// questions can be answered only while it `awaits_reply`.
pub fn live(awaits_reply: Signal<bool>, draw: impl Fn(&mut View) + 'static) -> impl IntoView {
    let host = PanelHost(expect_context::<Chat>(), awaits_reply);
    let container = NodeRef::<html::Div>::new();
    Effect::new(move |view: Option<Option<View>>| {
        let fresh = || Some(View::new(container.get()?.into(), Rc::new(host)));
        let mut view = view.flatten().or_else(fresh)?;
        draw(&mut view);
        Some(view)
    });
    Effect::watch(
        move || awaits_reply.get(),
        move |awaits_reply, _, _| set_open(container.get_untracked(), *awaits_reply),
        false,
    );
    view! { <div node_ref=container /> }
}

fn set_open(container: Option<web_sys::HtmlDivElement>, is_open: bool) -> Option<()> {
    let questions = container?.query_selector_all(".md-confirm").ok()?;
    for question in (0..questions.length()).filter_map(|at| questions.item(at)) {
        let question: &web_sys::Element = question.unchecked_ref();
        drop(question.toggle_attribute_with_force("disabled", !is_open));
    }
    Some(())
}

#[component]
pub fn Prose(text: String) -> impl IntoView {
    live(true.into(), move |view| view.finish(&text))
}
