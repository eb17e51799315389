//! Keeps the end of the thread in view, unless the user has scrolled up.

use leptos::{html, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use crate::tasks::keep;

/// Scrolling down to within this many pixels of the end follows again.
const NEAR: i32 = 32;
/// Zoom makes positions fractional, so "at the end" is never exact.
const ROUNDING: i32 = 2;

#[derive(Clone, Copy)]
pub struct Follow {
    pub following: RwSignal<bool>,
    scroller: NodeRef<html::Div>,
    /// The position and the scrollable distance at the last look.
    last: StoredValue<(i32, i32)>,
}

struct Watch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

impl Follow {
    pub fn new(scroller: NodeRef<html::Div>, content: NodeRef<html::Div>) -> Self {
        let follow = Self {
            following: RwSignal::new(true),
            scroller,
            last: StoredValue::default(),
        };
        Effect::new(move |_| {
            let (scroller, content) = scroller.get().zip(content.get())?;
            let callback = Closure::<dyn Fn()>::new(move || follow.catch_up());
            let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
            observer.observe(&scroller);
            observer.observe(&content);
            keep(Watch {
                observer,
                _callback: callback,
            });
            Some(())
        });
        follow
    }

    pub fn resume(self) {
        self.following.set(true);
        self.catch_up();
    }

    pub fn scrolled(self) {
        let Some(scroller) = self.scroller.try_get_untracked().flatten() else {
            return;
        };
        let (top, range) = (
            scroller.scroll_top(),
            scroller.scroll_height() - scroller.client_height(),
        );
        let (last_top, last_range) = std::mem::replace(&mut *self.last.write_value(), (top, range));
        // Content that shrinks moves the position up as well, but by no more than it shrank.
        let went_up = last_top - top > (last_range - range).max(0);
        let following = self.following.get_untracked();
        let follows = if went_up {
            range - top <= ROUNDING
        } else {
            following || range - top <= NEAR
        };
        if follows != following {
            self.following.set(follows);
        }
    }

    fn catch_up(self) {
        // A scroll whose event has not been delivered yet must not be undone.
        self.scrolled();
        if let (Some(true), Some(Some(scroller))) = (
            self.following.try_get_untracked(),
            self.scroller.try_get_untracked(),
        ) {
            scroller.set_scroll_top(scroller.scroll_height());
            self.scrolled();
        }
    }
}
