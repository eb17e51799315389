//! The options page.
//!
//! Invariant: the page shows what storage and Chrome hold, and follows their changes. It keeps no
//! copy of its own, so two of them side by side agree.

mod controls;
mod feedback;
mod live;
mod sections;
mod stations;

use leptos::prelude::*;

use sections::{
    activity::Activity, appearance::Appearance, automation::Automation, instructions::Instructions,
    other_agents::OtherAgents, plugins::Plugins, privacy::Privacy, prompts::Prompts,
    schedules::Schedules, selection_menu::SelectionMenu, set_aside::SetAside,
    site_access::SiteAccess, tasks::Tasks, transfer::Transfer, workflows::Workflows,
};

mod words {
    ui::messages! {
        options = "Options", "设置";
    }
}

fn main() {
    ui::start(Page);
}

#[component]
fn Page() -> impl IntoView {
    provide_context(live::Stations::follow());
    provide_context(live::Granted::follow());
    view! {
        <div class="options">
            <header class="options-header">
                <img src="icons/icon-128.png" alt="" width="36" height="36" />
                <h1>"Greenhouse Bridge " <span class="muted">{words::options}</span></h1>
            </header>
            <main>
                <SetAside />
                <stations::StationList />
                <Privacy />
                <Appearance />
                <Automation />
                <Tasks />
                <SiteAccess />
                <Instructions />
                <Prompts />
                <Workflows />
                <Schedules />
                <Plugins />
                <OtherAgents />
                <SelectionMenu />
                <Activity />
                <Transfer />
            </main>
        </div>
    }
}
