//! Shows where a click or a drag by coordinates will land.

use actions::{Operation, Spot};
use leptos::prelude::*;

use crate::{tasks::Tasks, words};

/// Each point in words, and ringed in a piece of the tab's picture if Chrome allows one.
pub fn shown(operation: &Operation) -> Option<AnyView> {
    let says: [fn(f64, f64) -> String; 2] = [words::at_point, words::to_point];
    let targets = operation.targets().into_iter().zip(says);
    let spots = Vec::from_iter(targets.filter_map(|(target, say)| Some((target.spot?, say))));
    let tab = spots.first()?.0.tab;
    let picture = RwSignal::new(None);
    Tasks::of_this_view()
        .spawn(async move { picture.set(page::screenshot::for_the_user(tab).await) });
    let figure = move |(
        Spot {
            in_tab: [x, y],
            tab_width,
            ..
        },
        say,
    ): (Spot, fn(f64, f64) -> String)| {
        let place = format!("width: {tab_width}px; translate: -{x}px -{y}px");
        let piece = move || {
            picture
                .get()
                .map(|url| view! { <div><img src=url alt="" style=place.clone() /></div> })
        };
        view! { <figure>{piece}<figcaption class="muted small">{say(x, y)}</figcaption></figure> }
    };
    Some(
        view! { <div class="spots">{spots.into_iter().map(figure).collect_view()}</div> }
            .into_any(),
    )
}
