//! Following something that sends no word of its changes, such as whether a station is up.

use std::time::Duration;

use chrome::timer::sleep;
use futures::future::abortable;
use leptos::{ev, prelude::*, task::spawn_local};

const EVERY: Duration = Duration::from_secs(3);

/// What `look` last found, for as long as the current view lives. It is called again after a
/// while, and at once when a signal that it reads changes. A hidden page asks nothing.
pub fn poll<T, Looking>(look: impl Fn() -> Looking + 'static) -> RwSignal<Option<T>>
where
    T: PartialEq + Send + Sync + 'static,
    Looking: Future<Output = T> + 'static,
{
    let (latest, again) = (RwSignal::new(None), Trigger::new());
    let if_visible = move || {
        if !document().hidden() {
            again.notify();
        }
    };
    let shown = window_event_listener(ev::visibilitychange, move |_| if_visible());
    on_cleanup(|| shown.remove());
    Effect::new(move || {
        again.track();
        let looking = look();
        let (round, stopper) = abortable(async move {
            let found = Some(looking.await);
            if latest.try_with_untracked(|it| *it != found) == Some(true) {
                latest.set(found);
            }
            sleep(EVERY).await;
            if_visible();
        });
        on_cleanup(move || stopper.abort());
        spawn_local(async { _ = round.await });
    });
    latest
}
