//! Separates a reply's text into what is shown and the calls that it holds.

use super::form::Form;
use super::small;
use super::written::{Setting, Sieve};
use crate::model::Call;

pub enum Reader {
    /// The model was told of no tools.
    Verbatim,
    Prose(Sieve),
    Shaped(small::Reply),
}

/// What was still held when the reply ended.
#[derive(Default)]
pub struct Remainder {
    pub text: String,
    pub thought: String,
    pub calls: Vec<Call>,
}

impl Reader {
    pub fn new(form: Form, can_act: bool) -> Self {
        match form {
            Form::Small => Self::Shaped(small::Reply::default()),
            _ if can_act => Self::Prose(Sieve::default()),
            _ => Self::Verbatim,
        }
    }

    /// The text that can be shown now.
    pub fn push(&mut self, more: &str, setting: &impl Setting) -> String {
        match self {
            Self::Verbatim => more.to_owned(),
            Self::Prose(sieve) => sieve.push(more, setting),
            Self::Shaped(reply) => {
                let words = reply.push(more);
                if !reply.is_prose() {
                    return words;
                }
                let so_far = std::mem::take(&mut reply.raw);
                *self = Self::Prose(Sieve::default());
                self.push(&so_far, setting)
            }
        }
    }

    pub fn may_hold_call(&self) -> bool {
        match self {
            Self::Verbatim => false,
            Self::Prose(sieve) => sieve.has_call(),
            Self::Shaped(reply) => !reply.raw.is_empty(),
        }
    }

    /// What is held, for text that proves to be no answer.
    pub fn into_held(self) -> String {
        match self {
            Self::Verbatim => String::new(),
            Self::Prose(sieve) => sieve.into_held(),
            Self::Shaped(reply) => reply.raw,
        }
    }

    pub fn finish(self, setting: &impl Setting) -> Remainder {
        if let Self::Shaped(reply) = &self
            && let Some(small::Shaped { thought, calls }) = reply.finish()
        {
            return Remainder {
                text: String::new(),
                thought,
                calls,
            };
        }
        let (shown, sieve) = match self {
            Self::Prose(sieve) => (String::new(), sieve),
            other => {
                let mut sieve = Sieve::default();
                (sieve.push(&other.into_held(), setting), sieve)
            }
        };
        let (rest, calls) = sieve.finish(setting);
        Remainder {
            text: shown + &rest,
            calls,
            ..Remainder::default()
        }
    }
}
