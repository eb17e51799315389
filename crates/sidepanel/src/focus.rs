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
