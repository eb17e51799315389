//! The pages that show the link's cards or its state, each on a port.

use std::cell::RefCell;

use chrome::{Listener, port::Port};
use session::link::{Overview, View, Wish};

#[derive(Default)]
pub struct Views(RefCell<Vec<(Port, [Listener; 2])>>);

impl Views {
    pub fn add(&self, port: Port, on_wish: impl Fn(Wish) + 'static, on_leave: impl Fn() + 'static) {
        let listeners = [port.on_message(on_wish), port.on_disconnect(on_leave)];
        self.0.borrow_mut().push((port, listeners));
    }

    /// A port that takes no message has closed, and is let go.
    pub fn show(&self, overview: &Overview) {
        self.0
            .borrow_mut()
            .retain(|(port, _)| port.post(overview).is_ok());
    }

    pub fn has_panel(&self) -> bool {
        (self.0.borrow().iter()).any(|(port, _)| port.name() == View::Panel.port_name())
    }
}
