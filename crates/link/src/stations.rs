//! Keeps a link to each station on this computer, for as long as the user wants that.

use std::{collections::HashMap, pin::pin};

use client::settings::MCP_ENABLED;
use futures::{
    StreamExt,
    channel::{mpsc, oneshot},
    future::select,
};
use wasm_bindgen_futures::spawn_local;

use crate::connection;

pub fn follow() {
    let (changed, mut changes) = mpsc::unbounded();
    let (on_switch, on_stations) = (changed.clone(), changed);
    MCP_ENABLED
        .watch(move |_| _ = on_switch.unbounded_send(()))
        .forget();
    client::stations::watch(move |_| _ = on_stations.unbounded_send(())).forget();
    spawn_local(async move {
        let mut links = HashMap::new();
        loop {
            let (is_on, stored) = futures::join!(MCP_ENABLED.get(), client::stations::read());
            let mut earlier = std::mem::take(&mut links);
            let stations = stored.unwrap_or_default().registry.stations;
            for station in stations.into_iter().filter(|it| is_on && it.may_lend()) {
                // A refreshed token must not break the link; another account must.
                let account = station.auth.as_ref().map(|it| it.user.id.clone());
                let key = (station.id.0.clone(), account);
                let link = earlier.remove(&key).unwrap_or_else(|| {
                    let (link, dropped) = oneshot::channel::<()>();
                    spawn_local(async move {
                        drop(select(dropped, pin!(connection::keep(station))).await)
                    });
                    link
                });
                links.insert(key, link);
            }
            drop(earlier);
            changes.next().await;
        }
    });
}
