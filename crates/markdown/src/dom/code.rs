//! Code blocks. Every fence begins as one, and stays one unless its rich form can be drawn.

use std::time::Duration;

use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Element;

use super::element::{child, element, with_text};
use super::scope::Scope;
use super::script::Script;
use super::wait::sleep;
use super::{Fallible, confirm, files};
use crate::fence::{Confirm, Fence, FileList};
use crate::{Host, Word};

const COPY_NOTICE: Duration = Duration::from_millis(1500);

/// Set while a rich block's JSON is hidden behind a note.
const PENDING: &str = "data-pending";

/// Returns the block and the element in it that takes the lines.
pub fn block(host: &dyn Host, language: &str) -> Fallible<(Element, Element)> {
    let block = element("div", &[("class", "md-code")])?;
    if Fence::named(language) != Fence::Code {
        block.set_attribute(PENDING, &host.word(Word::Preparing))?;
    }
    let name = if language.is_empty() {
        host.word(Word::Code)
    } else {
        language.to_owned()
    };
    let bar = child(&block, "div", &[("class", "md-code-bar")])?;
    with_text(child(&bar, "span", &[])?, &name);
    let copy = child(&bar, "button", &[("type", "button"), ("class", "md-copy")])?;
    with_text(copy, &host.word(Word::Copy));
    let scroller = child(&block, "pre", &[("tabindex", "0")])?;
    let lines = child(&scroller, "code", &[("data-language", language)])?;
    Ok((block, lines))
}

/// Highlights a finished block, or puts its rich form in its place.
pub fn complete(scope: &Scope, block: &Element, lines: &Element, language: &str) {
    let source = || lines.text_content().unwrap_or_default();
    let draw = |script: Script, class| {
        let Ok(target) = element("div", &[("class", class)]) else {
            return;
        };
        let (block, drawn) = (block.clone(), target.clone());
        script.start(scope, &target, &source(), move |ok| {
            settle(&block, ok.then_some(drawn))
        });
    };
    match Fence::named(language) {
        Fence::Code if language.is_empty() => {}
        Fence::Code => Script::Highlight.start(scope, lines, "", |_| {}),
        Fence::Maths => draw(Script::Maths, "md-maths md-display"),
        Fence::Chart => draw(Script::Chart, "md-card md-chart"),
        Fence::DataTable => draw(Script::DataTable, "md-card md-data"),
        Fence::Confirm => {
            let question = Confirm::read(&source());
            settle(
                block,
                question.and_then(|question| confirm::card(scope, &question).ok()),
            );
        }
        Fence::Files => {
            let list = FileList::read(&source());
            settle(
                block,
                list.and_then(|list| files::card(&*scope.host, &list).ok()),
            );
        }
    }
}

fn settle(block: &Element, rich: Option<Element>) {
    let _ = block.remove_attribute(PENDING);
    if let Some(rich) = rich {
        block.set_class_name("md-rich");
        block.replace_children_with_node_1(&rich);
    }
}

pub fn listen_for_copy(scope: &Scope, container: &Element) -> Fallible<()> {
    let host = scope.host.clone();
    scope.on_click(container, ".md-copy", move |button| {
        // The host may be gone by the time the clipboard answers.
        let [copied, failed, idle] =
            [Word::Copied, Word::CopyFailed, Word::Copy].map(|w| host.word(w));
        let _ = button.set_attribute("aria-live", "polite");
        spawn_local(async move {
            let outcome = if copy(&button).await.is_some() {
                copied
            } else {
                failed
            };
            button.set_text_content(Some(&outcome));
            sleep(COPY_NOTICE).await;
            let _ = button.remove_attribute("aria-live");
            button.set_text_content(Some(&idle));
        });
    })
}

async fn copy(button: &Element) -> Option<()> {
    let source = button
        .parent_element()?
        .next_element_sibling()?
        .text_content()?;
    // A final newline would run a command as soon as it is pasted into a terminal.
    let source = source.trim_end_matches('\n');
    let written = web_sys::window()?
        .navigator()
        .clipboard()
        .write_text(source);
    JsFuture::from(written).await.ok().map(drop)
}
