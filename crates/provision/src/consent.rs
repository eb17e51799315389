//! Asking before a large download.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;

use crate::error::Result;
use crate::interrupt;
use crate::progress::note;

#[derive(Clone, Copy)]
pub enum Consent {
    Given,
    Ask,
}

impl Consent {
    pub fn given_if(yes: bool) -> Self {
        if yes { Self::Given } else { Self::Ask }
    }

    /// With no terminal to ask at, the answer is no.
    pub fn ask(self, question: &str) -> Result<bool> {
        match self {
            Self::Given => {
                note(format_args!("{question} [Y/n] yes"));
                Ok(true)
            }
            Self::Ask if !io::stdin().is_terminal() => {
                note(format_args!(
                    "{question} Not without `--yes`, since there is no terminal to ask at."
                ));
                Ok(false)
            }
            Self::Ask => {
                let _ = write!(io::stderr(), "{question} [Y/n] ");
                Ok(answer()?.is_some_and(|it| is_yes(&it)))
            }
        }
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
