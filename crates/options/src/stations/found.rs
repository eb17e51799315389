//! The station on this computer, offered for pairing while it is not saved.

use client::{pairing, stations::Arrival};
use extension_state::{address::BaseUrl, registry::Station};
use leptos::prelude::*;
use ui::{pair::Pair, poll::poll};

use crate::live::Stations;

mod words {
    ui::messages! {
        title = "A station is running on this computer", "本机上有一个站点正在运行";
    }
}

/// Looks at `given`, or else where the local station would be.
pub fn look_for_station(given: Option<BaseUrl>) -> Memo<Option<BaseUrl>> {
    let stations = expect_context::<Stations>();
    let address = LocalResource::new(move || {
        let given = given.clone().filter(BaseUrl::is_loopback);
        async move {
            match given {
                Some(given) => Some(given),
                None => pairing::local_address().await,
            }
        }
    });
    let unsaved = Memo::new(move |_| {
        let address = address.get()??;
        // `localhost` and `127.0.0.1` are one station.
        let is_it =
            |it: &Station| it.base_url.is_loopback() && it.base_url.port() == address.port();
        (!stations.get().stations.iter().any(is_it)).then_some(address)
    });
    let found = poll(move || {
        let unsaved = unsaved.get();
        async move {
            let address = unsaved?;
            pairing::is_offered_at(&address).await.then_some(address)
        }
    });
    Memo::new(move |_| found.get().flatten().and(unsaved.get()))
}

#[component]
pub fn Found(station: BaseUrl, on_signed_in: Callback<()>) -> impl IntoView {
    view! {
        <div class="card stack" role="group" aria-label=words::title>
            <div>
                <h3>{words::title}</h3>
                <p class="muted small">{station.to_string()}</p>
            </div>
            <Pair station arrival=Arrival::Adding on_signed_in />
        </div>
    }
}
