//! The browser's side: elements for the tree's nodes, and what makes them work.

mod address;
mod code;
mod confirm;
mod element;
mod files;
mod image;
mod page;
mod scope;
mod script;
mod view;
mod wait;

pub use image::is_inert_image;
pub use view::View;

/// A DOM call that failed. It costs the node that was being made and nothing else.
type Fallible<T> = Result<T, wasm_bindgen::JsValue>;
