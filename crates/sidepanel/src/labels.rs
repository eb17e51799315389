//! How a thing that goes with a question is shown, on its chip and above the question.

use conversation::label::{Kind, Label};
use ui::Glyph;

use crate::words;

pub fn label_glyph(label: &Label) -> Glyph {
    match label.kind {
        Kind::Tab => Glyph::TAB,
        Kind::Selection => Glyph::QUOTE,
        Kind::Page | Kind::File => Glyph::FILE,
        Kind::Document => Glyph::BOOK,
    }
}

pub fn label_name(label: &Label) -> String {
    match label.kind {
        Kind::Document => words::append_to(&label.name),
        Kind::Selection => {
            (label.quote.clone()).unwrap_or_else(|| words::selection_on(&label.name))
        }
        _ => label.name.clone(),
    }
}
