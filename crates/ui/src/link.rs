//! A page's connection to the worker, for as long as it needs one.

use std::time::Duration;

use chrome::port::{self, Port};
use client::settings::MCP_ENABLED;
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use session::link::View;

/// Chrome has stopped the worker. Connecting starts it again.
const RECONNECT_AFTER: Duration = Duration::from_millis(500);

/// What the worker last said, which is `None` while there is no connection.
pub struct Feed<T: 'static> {
    pub latest: RwSignal<Option<T>>,
    /// Notified with each new connection.
    pub opened: Trigger,
    port: StoredValue<Option<Port>, LocalStorage>,
}

impl<T> Clone for Feed<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Feed<T> {}

impl<T: DeserializeOwned + Send + Sync> Feed<T> {
    /// Connected to the link while other agents may use the browser, or `is_needed` says so.
    pub fn follow(view: View, is_needed: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let is_on = crate::setting::follow(MCP_ENABLED);
        Self::connect(view.port_name(), move || is_on.get() || is_needed())
    }

    /// Lasts no longer than the current view.
    pub fn connect(
        name: &'static str,
        is_wanted: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let (latest, port) = (RwSignal::new(None), StoredValue::new_local(None));
        let (again, connected) = (Trigger::new(), Trigger::new());
        let is_on = Memo::new(move |_| is_wanted());
        Effect::new(move |_: Option<Option<()>>| {
            again.track();
            latest.maybe_update(|it| it.take().is_some());
            let opened = is_on.get().then(|| port::connect(name))?.ok()?;
            let on_disconnect = move || {
                latest.try_set(None);
                set_timeout(move || again.notify(), RECONNECT_AFTER);
            };
            port.set_value(Some(opened.clone()));
            StoredValue::new_local((
                opened.on_message(move |message| drop(latest.try_set(Some(message)))),
                opened.on_disconnect(on_disconnect),
                Closing(opened),
            ));
            connected.notify();
            Some(())
        });
        Self {
            latest,
            opened: connected,
            port,
        }
    }

    /// A worker that has gone has taken with it whatever this is about.
    pub fn send(self, wish: &impl Serialize) {
        self.port
            .try_with_value(|port| port.as_ref().map(|port| port.post(wish)));
    }
}

struct Closing(Port);

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}
