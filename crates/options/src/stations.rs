//! The stations section: the first run, the saved stations and adding one.

mod accounts;
mod add;
mod card;
mod found;
mod health;
mod model;
mod password;
mod welcome;

use extension_state::registry::{Registry, StationId};
use leptos::prelude::*;
use web_sys::UrlSearchParams;

use crate::{controls::Section, live::Stations};

mod words {
    ui::messages! {
        title = "Stations", "站点";
        about = "A station is the server that runs your agent: the local one on this computer, or your team’s.",
            "站点是运行智能体的服务器：可以是本机的本地站点，也可以是团队的站点。";
    }
}

/// What `options.html?station=URL&email=EMAIL` fills in.
#[derive(Clone, Default)]
struct Prefill {
    address: String,
    email: String,
}

impl Prefill {
    fn from_location() -> Option<Self> {
        let query = UrlSearchParams::new_with_str(&location().search().ok()?).ok()?;
        Some(Self {
            address: query.get("station")?,
            email: query.get("email").unwrap_or_default(),
        })
    }

    fn saved_as(&self, registry: &Registry) -> Option<StationId> {
        let base_url = client::stations::parse_address(&self.address).ok()?;
        Some(registry.at(&base_url)?.id.clone())
    }
}

#[component]
pub fn StationList() -> impl IntoView {
    let stations = expect_context::<Stations>();
    let loaded = Memo::new(move |_| stations.0.get().map(|loaded| loaded.map(drop)));
    view! {
        <Section id="stations" title=words::title about=words::about>
            {move || loaded.get().map(|loaded| match loaded {
                Ok(()) => view! { <Loaded /> }.into_any(),
                Err(error) => view! { <p class="notice error" role="alert">{ui::errors::explain(&error)}</p> }.into_any(),
            })}
        </Section>
    }
}

#[component]
fn Loaded() -> impl IntoView {
    let stations = expect_context::<Stations>();
    let prefill = Prefill::from_location();
    let saved = prefill
        .as_ref()
        .and_then(|prefill| prefill.saved_as(&stations.get_untracked()));
    let email = prefill.as_ref().map(|prefill| prefill.email.clone());
    let for_new_station = prefill.filter(|_| saved.is_none());
    view! {
        <welcome::Welcome />
        <For each=move || stations.get().stations key=|it| (it.id.clone(), it.base_url.clone()) let:station>
            <card::StationCard
                invited=email.clone().filter(|_| saved.as_ref() == Some(&station.id))
                initial=station
            />
        </For>
        <add::AddStation prefill=for_new_station />
    }
}
