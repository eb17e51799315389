//! One answer on the page.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

use super::page::Page;
use super::wait::next_frame;
use crate::Host;
use crate::parse::Ending;
use crate::stream::{Limits, Stream};

/// Shows one answer in a container. Dropping it releases its listeners, charts and images.
///
/// A few kilobytes of new text show at once; more than that takes the following frames.
pub struct View(Rc<State>);

struct State {
    stream: RefCell<Stream<Page>>,
    catching_up: Cell<bool>,
}

impl View {
    /// `container` should be empty. It gains the class `markdown`.
    pub fn new(container: Element, host: Rc<dyn Host>) -> Self {
        let stream = Stream::new(Page::new(container, host), Limits::default());
        Self(Rc::new(State {
            stream: RefCell::new(stream),
            catching_up: Cell::new(false),
        }))
    }

    /// Shows the whole text so far, which may extend or replace the last.
    pub fn update(&self, text: &str) {
        self.show(text, Ending::Open);
    }

    /// Shows the final text.
    pub fn finish(&self, text: &str) {
        self.show(text, Ending::Final);
    }

    fn show(&self, text: &str, ending: Ending) {
        self.0.stream.borrow_mut().set(text, ending);
        if self.0.catching_up.get() || !self.0.step() {
            return;
        }
        let state = Rc::downgrade(&self.0);
        spawn_local(async move {
            next_frame().await;
            while state.upgrade().is_some_and(|state| state.step()) {
                next_frame().await;
            }
        });
    }
}

impl State {
    /// Returns whether there is more to show.
    fn step(&self) -> bool {
        let mut stream = self.stream.borrow_mut();
        stream.step();
        self.catching_up.set(stream.is_behind());
        stream.is_behind()
    }
}
