//! Images. Loading one is a request that the answer's author chose, so only the station's load.

use std::rc::{Rc, Weak};

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Element, HtmlImageElement};

use super::Fallible;
use super::address::Address;
use super::element::{child, element, with_text};
use super::scope::Scope;
use crate::Word;
use crate::tree::Target;

pub fn image(scope: &Rc<Scope>, target: &Target, alt: &str, in_link: bool) -> Fallible<Element> {
    let name = if alt.is_empty() {
        scope.host.word(Word::Image)
    } else {
        alt.to_owned()
    };
    let station = scope.host.station_origin();
    let address = Address::resolve(&target.address, &station).filter(|to| !to.host().is_empty());
    let Some(address) = address else {
        return placeholder(
            element("span", &[])?,
            &name,
            &scope.host.word(Word::ImageUnavailable),
        );
    };
    let Some(path) = address.path_on(&station) else {
        let frame = if in_link {
            element("span", &[])?
        } else {
            address.anchor(target)?
        };
        return placeholder(frame, &name, &address.host());
    };

    let frame = with_text(element("span", &[("class", "md-placeholder")])?, &name);
    let (blob, scope, shown) = (scope.host.fetch(path), Rc::downgrade(scope), frame.clone());
    spawn_local(async move {
        if show(&scope, &shown, blob.await, &name).await.is_none()
            && let Some(scope) = scope.upgrade()
        {
            let _ = placeholder(shown, &name, &scope.host.word(Word::ImageUnavailable));
        }
    });
    Ok(frame)
}

fn placeholder(frame: Element, name: &str, note: &str) -> Fallible<Element> {
    frame.set_class_name("md-placeholder");
    frame.set_text_content(Some(&format!("{name} ")));
    with_text(child(&frame, "small", &[])?, note);
    Ok(frame)
}

/// Opened in a tab, an SVG or HTML blob would be a document of the extension's own origin.
pub fn is_inert_image(blob: &Blob) -> bool {
    let kind = blob.type_();
    (kind.starts_with("image/") && !kind.contains("xml")) || kind == "application/octet-stream"
}

async fn show(scope: &Weak<Scope>, frame: &Element, blob: Option<Blob>, alt: &str) -> Option<()> {
    let blob = blob.filter(is_inert_image)?;
    let url = scope.upgrade()?.blob_url(&blob).ok()?;
    let image: HtmlImageElement = element("img", &[("src", &url), ("alt", alt)])
        .ok()?
        .unchecked_into();
    JsFuture::from(image.decode()).await.ok()?;
    frame.set_class_name("md-image");
    frame.replace_children_with_node_1(&image);
    Some(())
}
