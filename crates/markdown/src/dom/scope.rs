//! What an answer holds on to outside its own elements.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{AbortController, AbortSignal, Blob, Element, Event, Url};

use super::Fallible;
use crate::Host;

type Listener = Closure<dyn Fn(Event)>;

/// Releases everything when dropped. Work that waits keeps only a `Weak` to it.
pub struct Scope {
    pub host: Rc<dyn Host>,
    listeners: RefCell<Vec<(Element, Listener)>>,
    blob_urls: RefCell<Vec<String>>,
    scripts: OnceCell<Fallible<AbortController>>,
}

impl Scope {
    pub fn new(host: Rc<dyn Host>) -> Rc<Self> {
        Rc::new(Self {
            host,
            listeners: RefCell::default(),
            blob_urls: RefCell::default(),
            scripts: OnceCell::new(),
        })
    }

    /// Calls `handle` for a click on anything inside `parent` that matches `selector`.
    pub fn on_click(
        &self,
        parent: &Element,
        selector: &'static str,
        handle: impl Fn(Element) + 'static,
    ) -> Fallible<()> {
        let listener = Listener::new(move |event: Event| {
            let target = event
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok());
            if let Some(Ok(Some(clicked))) = target.map(|target| target.closest(selector)) {
                handle(clicked);
            }
        });
        parent.add_event_listener_with_callback("click", listener.as_ref().unchecked_ref())?;
        self.listeners.borrow_mut().push((parent.clone(), listener));
        Ok(())
    }

    pub fn blob_url(&self, blob: &Blob) -> Fallible<String> {
        let url = Url::create_object_url_with_blob(blob)?;
        self.blob_urls.borrow_mut().push(url.clone());
        Ok(url)
    }

    /// Tells a script when to let go of what it has drawn.
    pub fn signal(&self) -> Fallible<AbortSignal> {
        let controller = self.scripts.get_or_init(AbortController::new);
        controller
            .as_ref()
            .map(AbortController::signal)
            .map_err(Clone::clone)
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        for (parent, listener) in self.listeners.get_mut() {
            let _ = parent
                .remove_event_listener_with_callback("click", listener.as_ref().unchecked_ref());
        }
        for url in self.blob_urls.get_mut() {
            let _ = Url::revoke_object_url(url);
        }
        if let Some(Ok(scripts)) = self.scripts.get() {
            scripts.abort();
        }
    }
}
