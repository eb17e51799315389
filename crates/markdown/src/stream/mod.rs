//! Brings a surface up to date with a growing text, in steps of bounded size.

use std::mem;
use std::time::Duration;

use crate::mend::close_open_markup;
use crate::mirror::{Mirror, Surface};
use crate::pace::{next_stride, rest_in_block};
use crate::parse::Ending;
use crate::window::Window;

#[derive(Clone, Copy)]
pub struct Limits {
    /// New text that one step takes in whole. Laying it out costs more than parsing it. More is
    /// taken in strides of a quarter to twice this, as the machine allows.
    pub step: usize,
    /// The fewest bytes for which a cut repays the parse that checks it.
    pub cut: usize,
    /// One paragraph, row or line longer than this is ended there.
    pub block: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            step: 2 << 10,
            cut: 512,
            block: 512 << 10,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    First,
    /// Again from the start, because links came before their definitions.
    Second,
    Done,
}

pub struct Stream<S: Surface> {
    pub surface: S,
    limits: Limits,
    stride: usize,
    text: String,
    ending: Ending,
    /// How much of `text` has entered the window.
    taken: usize,
    /// Roughly how much of that belongs to the last block.
    last_block: usize,
    pass: Pass,
    window: Window,
    mirror: Mirror<S::Handle>,
}

impl<S: Surface> Stream<S> {
    pub fn new(surface: S, limits: Limits) -> Self {
        Self {
            surface,
            limits,
            stride: limits.step.div_ceil(4),
            text: String::new(),
            ending: Ending::Open,
            taken: 0,
            last_block: 0,
            pass: Pass::First,
            window: Window::default(),
            mirror: Mirror::new(),
        }
    }

    /// Sets the whole text so far. Nothing new shows before the next [`step`](Self::step).
    pub fn set(&mut self, text: &str, ending: Ending) {
        match (text.strip_prefix(&self.text), self.ending) {
            (Some(more), Ending::Open) => self.text.push_str(more),
            (Some(""), Ending::Final) => return,
            _ => {
                text.clone_into(&mut self.text);
                self.restart(Window::default(), Pass::First);
            }
        }
        self.ending = ending;
    }

    pub fn is_behind(&self) -> bool {
        match self.ending {
            Ending::Open => self.taken < self.text.len(),
            Ending::Final => self.pass != Pass::Done,
        }
    }

    /// How long to leave the surface alone after a step, if at all.
    pub fn rest(&self) -> Option<Duration> {
        rest_in_block(self.last_block).filter(|_| self.ending == Ending::Open)
    }

    /// Notes how long the browser took to draw the last step.
    pub fn drawn_in(&mut self, frame: Duration) {
        let step = self.limits.step;
        self.stride = next_stride(self.stride, frame).clamp(step.div_ceil(4), step * 2);
    }

    pub fn step(&mut self) {
        if !self.is_behind() {
            return;
        }
        let end = self.text.ceil_char_boundary(self.taken + self.step_size());
        self.window.push(&self.text[self.taken..end]);
        self.last_block += end - self.taken;
        self.taken = end;

        if self.ending == Ending::Final && end == self.text.len() {
            self.show_for_good();
            match mem::take(&mut self.window).for_second_pass() {
                Some(window) if self.pass == Pass::First => {
                    self.restart(window, Pass::Second);
                    // Otherwise the answer would be blank for a frame.
                    self.step();
                }
                _ => self.pass = Pass::Done,
            }
        } else if self.window.len() > self.limits.block {
            self.show_for_good();
        } else {
            self.show_unfinished();
        }
    }

    fn step_size(&self) -> usize {
        let step = self.limits.step;
        if self.text.len() - self.taken <= step {
            return step;
        }
        // A long block is laid out whole whatever is added to it, so a short stride saves nothing.
        let in_block = step.min(self.last_block / 8);
        // A window that cannot be cut grows by a share of itself, which keeps the total linear.
        self.stride.max(in_block).max(self.window.len() / 8)
    }

    fn show_unfinished(&mut self) {
        let parsed = self.window.parse(Ending::Open);
        if parsed.blocks.len() != self.mirror.blocks() {
            self.last_block = 0;
        }
        let mut mended = parsed.blocks.clone();
        close_open_markup(&mut mended);
        self.mirror.show(&mended, &mut self.surface);
        for settled in self.window.shrink(parsed, self.limits.cut) {
            self.mirror.forget(settled);
        }
    }

    fn show_for_good(&mut self) {
        let parsed = self.window.parse(Ending::Final);
        mem::replace(&mut self.mirror, Mirror::new()).show(&parsed.blocks, &mut self.surface);
        self.window.clear(parsed.defined, parsed.used);
    }

    fn restart(&mut self, window: Window, pass: Pass) {
        self.surface.clear();
        (self.window, self.mirror, self.taken, self.pass) = (window, Mirror::new(), 0, pass);
    }
}

#[cfg(test)]
mod model;
#[cfg(test)]
mod tests;
