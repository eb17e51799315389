//! A list of files on the user's disk.

use web_sys::Element;

use super::Fallible;
use super::element::{child, element, with_text};
use crate::fence::FileList;
use crate::{Host, Word};

pub fn card(host: &dyn Host, list: &FileList) -> Fallible<Element> {
    let card = element("div", &[("class", "md-card md-files")])?;
    let title = list.title.clone().unwrap_or_else(|| host.word(Word::Files));
    with_text(child(&card, "div", &[("class", "md-title")])?, &title);
    let items = child(&card, "ul", &[])?;
    for file in &list.files {
        let item = child(&items, "li", &[])?;
        with_text(child(&item, "span", &[])?, &file.name);
        with_text(child(&item, "code", &[])?, &file.path);
    }
    Ok(card)
}
