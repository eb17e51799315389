use std::sync::atomic::{AtomicU32, Ordering};

use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// A button that opens a list of choices under it.
///
/// It is a native popover, so Chrome closes it on Escape or a click elsewhere and gives the focus
/// back. A click on a `.menu-item` closes it too. The choices exist only while it is open.
#[component]
pub fn Menu(
    /// The button's accessible name.
    #[prop(into)]
    label: TextProp,
    /// What the button shows.
    #[prop(into)]
    button: ViewFn,
    #[prop(default = "icon-button")] class: &'static str,
    children: ChildrenFn,
) -> impl IntoView {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let id = format!("menu-{}", NEXT.fetch_add(1, Ordering::Relaxed));
    let label = Signal::derive(move || label.get().to_string());
    let open = RwSignal::new(false);
    let list = NodeRef::<html::Div>::new();

    let close_on_choice = move |event: ev::MouseEvent| {
        let chosen = event_target::<Element>(&event)
            .closest(".menu-item")
            .ok()
            .flatten();
        if let (Some(_), Some(Some(list))) = (chosen, list.try_get_untracked()) {
            let _ = list.hide_popover();
        }
    };
    let arrows = move |event: ev::KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            _ => return,
        };
        if let (true, Some(list)) = (open.get_untracked(), list.get_untracked()) {
            event.prevent_default();
            move_focus(&list, step);
        }
    };
    let toggled = move |event: ev::Event| {
        let state = js_sys::Reflect::get(&event, &"newState".into());
        open.try_set(state.is_ok_and(|state| state == "open"));
    };

    view! {
        <div class="menu" on:keydown=arrows>
            <button type="button" class=class popovertarget=id.clone() aria-label=label title=label>
                {button.run()}
            </button>
            <div
                id=id
                class="menu-list"
                popover="auto"
                role="group"
                aria-label=label
                node_ref=list
                on:beforetoggle=toggled
                on:click=close_on_choice
            >
                {move || open.get().then(|| children())}
            </div>
        </div>
    }
}

fn move_focus(list: &Element, step: i32) -> Option<()> {
    let items = list.query_selector_all(".menu-item:not(:disabled)").ok()?;
    let count = items.length() as i32;
    let focused = document().active_element().map(web_sys::Node::from);
    let current = (0..count).find(|&at| items.item(at as u32) == focused);
    let next = current
        .map_or(step.min(0), |at| at + step)
        .checked_rem_euclid(count)?;
    items
        .item(next as u32)?
        .dyn_into::<HtmlElement>()
        .ok()?
        .focus()
        .ok()
}
