//! Shorthand for making elements. Tags and attribute names are always literals.

use wasm_bindgen::JsValue;
use web_sys::{Document, Element, Node};

use super::Fallible;

thread_local! {
    static DOCUMENT: Option<Document> = web_sys::window().and_then(|window| window.document());
}

fn with_document<T>(make: impl FnOnce(&Document) -> Fallible<T>) -> Fallible<T> {
    DOCUMENT.with(|document| make(document.as_ref().ok_or(JsValue::NULL)?))
}

pub fn element(tag: &'static str, attributes: &[(&'static str, &str)]) -> Fallible<Element> {
    let element = with_document(|document| document.create_element(tag))?;
    for (name, value) in attributes {
        element.set_attribute(name, value)?;
    }
    Ok(element)
}

pub fn text_node(text: &str) -> Fallible<Node> {
    with_document(|document| Ok(document.create_text_node(text).into()))
}

/// Adds an element to the end of `parent`.
pub fn child(
    parent: &Node,
    tag: &'static str,
    attributes: &[(&'static str, &str)],
) -> Fallible<Element> {
    let child = element(tag, attributes)?;
    parent.append_child(&child)?;
    Ok(child)
}

pub fn with_text(element: Element, text: &str) -> Element {
    element.set_text_content(Some(text));
    element
}
