//! A question whose buttons send the user's next message.

use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

use super::Fallible;
use super::element::{child, element, with_text};
use super::scope::Scope;
use super::wait::sleep;
use crate::fence::{Confirm, Variant};

/// The buttons may appear under a pointer that was about to click something else.
const STRAY_CLICK_GUARD: Duration = Duration::from_millis(400);

pub fn card(scope: &Scope, question: &Confirm) -> Fallible<Element> {
    let card = element(
        "fieldset",
        &[("class", "md-card md-confirm"), ("disabled", "")],
    )?;
    with_text(child(&card, "legend", &[])?, &question.text);
    let row = child(&card, "div", &[])?;
    for choice in &question.choices {
        let class = match choice.variant {
            Variant::Primary => "button primary",
            Variant::Secondary => "button",
            Variant::Destructive => "button danger",
        };
        // The tooltip shows what will be said in the user's name.
        let attributes = [
            ("type", "button"),
            ("class", class),
            ("value", &choice.value),
            ("title", &choice.value),
        ];
        with_text(child(&row, "button", &attributes)?, &choice.label);
    }

    let (host, answered) = (scope.host.clone(), card.clone());
    scope.on_click(&card, "button:enabled", move |button| {
        let _ = answered.set_attribute("disabled", "");
        let _ = button.set_attribute("aria-pressed", "true");
        host.reply(button.get_attribute("value").unwrap_or_default());
    })?;
    let (host, guarded) = (scope.host.clone(), card.clone());
    spawn_local(async move {
        sleep(STRAY_CLICK_GUARD).await;
        let _ = guarded.toggle_attribute_with_force("disabled", !host.awaits_reply());
    });
    Ok(card)
}
