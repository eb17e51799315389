use leptos::{html::ElementType, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

/// A reference whose element takes the focus when it appears. A one-line field is selected whole.
pub fn on_arrival<E: ElementType + 'static>() -> NodeRef<E>
where
    E::Output: JsCast + Clone,
{
    let reference = NodeRef::<E>::new();
    Effect::new(move || {
        if let Some(element) = reference.get() {
            drop(element.unchecked_ref::<HtmlElement>().focus());
            element
                .dyn_ref::<HtmlInputElement>()
                .map(HtmlInputElement::select);
        }
    });
    reference
}

/// The id of what takes the focus on the history or knowledge screen when nothing else can.
pub const SCREEN: &str = "screen-focus";

/// If the next drawing removes or moves what has the focus, gives it to the element with this id.
pub fn rescue(id: String) {
    request_animation_frame(move || {
        let page = document();
        let has_fallen = page.active_element() == page.body().map(Into::into);
        let heir = page.get_element_by_id(&id);
        if let (true, Some(heir)) = (has_fallen, heir.or_else(|| page.get_element_by_id(SCREEN))) {
            drop(heir.unchecked_ref::<HtmlElement>().focus());
        }
    });
}
