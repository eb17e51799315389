//! One answer on the page.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

use super::page::Page;
use super::wait::{next_frame, past_next_frame, sleep};
use crate::Host;
use crate::parse::Ending;
use crate::stream::{Limits, Stream};

/// Shows one answer in a container. Dropping it releases its listeners, charts and images.
///
/// A few kilobytes of new text show at once; more than that takes the following frames.
pub struct View(Rc<State>);

struct State {
    stream: RefCell<Stream<Page>>,
    next: Cell<Next>,
}

/// When the next step is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    OnUpdate,
    Frame,
    After(Duration),
}

impl View {
    /// `container` should be empty. It gains the class `markdown`.
    pub fn new(container: Element, host: Rc<dyn Host>) -> Self {
        let stream = Stream::new(Page::new(container, host), Limits::default());
        Self(Rc::new(State {
            stream: RefCell::new(stream),
            next: Cell::new(Next::OnUpdate),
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
        let mut stream = self.0.stream.borrow_mut();
        stream.set(text, ending);
        stream.surface.set_streaming(ending == Ending::Open);
        match (self.0.next.get(), ending) {
            (Next::OnUpdate, _) => {
                drop(stream);
                if self.0.step() != Next::OnUpdate {
                    spawn_local(carry_on(Rc::downgrade(&self.0)));
                }
            }
            // The end of an answer does not wait out a rest.
            (Next::After(_), Ending::Final) => stream.step(),
            (Next::After(_) | Next::Frame, _) => {}
        }
    }
}

impl State {
    fn step(&self) -> Next {
        let mut stream = self.stream.borrow_mut();
        let had_work = stream.is_behind();
        stream.step();
        self.next.set(match stream.rest() {
            _ if stream.is_behind() => Next::Frame,
            Some(rest) if had_work => Next::After(rest),
            _ => Next::OnUpdate,
        });
        self.next.get()
    }
}

/// Takes steps until there is nothing to wait for, or the view is dropped.
async fn carry_on(state: Weak<State>) {
    let mut next = state.upgrade().map(|state| state.next.get());
    while let Some(wait @ (Next::Frame | Next::After(_))) = next {
        let frame = if let Next::After(rest) = wait {
            sleep(rest).await;
            next_frame().await;
            None
        } else {
            Some(past_next_frame().await)
        };
        next = state.upgrade().map(|state| {
            if let Some(frame) = frame {
                state.stream.borrow_mut().drawn_in(frame);
            }
            state.step()
        });
    }
}
