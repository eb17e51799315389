//! Asking before a large download.

use std::io::{self, IsTerminal};
use std::sync::mpsc;

use crate::error::{Result, fail};
use crate::interrupt;

const ALTERNATIVE: &str = "name a model with `--model-url URL --model NAME`";

#[derive(Clone, Copy)]
pub enum Consent {
    Given,
    Ask,
}

impl Consent {
    pub fn ask(self, question: &str) -> Result<bool> {
        eprint!("{question} [Y/n] ");
        match self {
            Self::Given => {
                eprintln!("yes");
                Ok(true)
            }
            Self::Ask if !io::stdin().is_terminal() => {
                eprintln!();
                fail(format!(
                    "there is no terminal to ask at; pass `--yes`, or {ALTERNATIVE}"
                ))
            }
            Self::Ask => Ok(answer()?.is_some_and(|it| is_yes(&it))),
        }
    }

    pub fn require(self, question: &str) -> Result {
        if self.ask(question)? {
            return Ok(());
        }
        fail(format!(
            "the station needs a model; start Ollama or LM Studio, or {ALTERNATIVE}"
        ))
    }
}

/// The next line, or `None` at the end of input. Read on a thread so that Ctrl-C is noticed.
fn answer() -> Result<Option<String>> {
    let (send, receive) = mpsc::channel();
    std::thread::spawn(move || send.send(io::stdin().lines().next().and_then(|it| it.ok())));
    interrupt::wait_for(|| Ok(receive.try_recv().ok()))
}

fn is_yes(answer: &str) -> bool {
    matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes")
}
