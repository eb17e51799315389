//! One answer on the page.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

use super::page::Page;
use super::wait::{next_frame, sleep};
use crate::Host;
use crate::parse::Ending;
use crate::stream::{Limits, Stream};

/// Shows one answer in a container. Dropping it releases its listeners, charts and images.
///
/// A few kilobytes of new text show at once; more than that takes the following frames.
pub struct View(Rc<State>);

struct State {
    stream: RefCell<Stream<Page>>,
    scheduled: Cell<bool>,
}

impl View {
    /// `container` should be empty. It gains the class `markdown`.
    pub fn new(container: Element, host: Rc<dyn Host>) -> Self {
        let stream = Stream::new(Page::new(container, host), Limits::default());
        Self(Rc::new(State {
            stream: RefCell::new(stream),
            scheduled: Cell::new(false),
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
        if self.0.scheduled.get() {
            // The end of an answer does not wait out a rest.
            if ending == Ending::Final {
                self.0.stream.borrow_mut().step();
            }
        } else if let Some(pause) = self.0.step() {
            spawn_local(carry_on(Rc::downgrade(&self.0), pause));
        }
    }
}

impl State {
    /// Returns how long to wait before the next step, if one is to be scheduled.
    fn step(&self) -> Option<Duration> {
        let mut stream = self.stream.borrow_mut();
        let had_work = stream.is_behind();
        stream.step();
        let pause = if stream.is_behind() {
            Some(Duration::ZERO)
        } else {
            stream.rest().filter(|_| had_work)
        };
        self.scheduled.set(pause.is_some());
        pause
    }
}

async fn carry_on(state: Weak<State>, first: Duration) {
    let mut next = Some(first);
    while let Some(pause) = next {
        if !pause.is_zero() {
            sleep(pause).await;
        }
        next_frame().await;
        next = state.upgrade().and_then(|state| state.step());
    }
}
