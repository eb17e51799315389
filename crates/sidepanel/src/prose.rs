//! Markdown inside a view.

use std::rc::Rc;

use leptos::{html, prelude::*};
use markdown::View;

use crate::{chat::state::Chat, markdown_host::PanelHost};

/// Calls `draw` at first, and again whenever a signal that it read has changed.
pub fn live(draw: impl Fn(&mut View) + 'static) -> impl IntoView {
    let host = PanelHost(expect_context::<Chat>());
    let container = NodeRef::<html::Div>::new();
    Effect::new(move |view: Option<Option<View>>| {
        let fresh = || Some(View::new(container.get()?.into(), Rc::new(host)));
        let mut view = view.flatten().or_else(fresh)?;
        draw(&mut view);
        Some(view)
    });
    view! { <div node_ref=container /> }
}

#[component]
pub fn Prose(text: String) -> impl IntoView {
    live(move |view| view.finish(&text))
}
