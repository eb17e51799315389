//! A real model for the commands that cannot do without one.

pub use provision::Consent;
pub use provision::model::{Endpoint, Model, Purpose, SMOLLM3, Wish};

use crate::args::Args;
use crate::checkout::CHECKOUT;
use crate::error::{Context, Result};

pub fn wish(args: &mut Args) -> Result<Wish> {
    Ok(Wish {
        url: args.value("--model-url")?,
        name: args.value("--model")?,
        context_tokens: None,
    })
}

pub fn choose(wish: Wish, purpose: Purpose, consent: Consent) -> Result<Model> {
    provision::model::choose(CHECKOUT, wish, purpose, consent)?.context(
        "the station needs a model; start Ollama or LM Studio, \
         or name one with `--model-url URL --model NAME`",
    )
}
