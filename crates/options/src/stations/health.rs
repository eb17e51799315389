//! Whether a station answers, and whether it runs writing tools of its own.

use client::{ApiError, access, auth};
use extension_state::address::BaseUrl;
use leptos::prelude::*;
use protocol::Extra;
use ui::{Glyph, IconButton};

use crate::{feedback::Feedback, live::Granted};

mod words {
    ui::messages! {
        checking = "Checking…", "正在检查…";
        online = "Online", "在线";
        online_version(version: &str) = "Online, version {version}", "在线，版本 {version}";
        unavailable = "Not available", "不可用";
        no_access = "No access yet", "尚无访问权限";
        allow = "Allow access", "允许访问";
        check_again = "Check connection", "检查连接";
    }
}

#[derive(Clone)]
enum Finding {
    NoAccess,
    Down(ApiError),
    Up {
        version: Option<String>,
        runs_own_tools: bool,
    },
}

async fn examine(station: BaseUrl) -> Finding {
    if !access::is_granted(&station).await {
        return Finding::NoAccess;
    }
    match futures::try_join!(auth::health(&station), auth::status(&station)) {
        Ok((version, status)) => Finding::Up {
            version,
            runs_own_tools: !status.extras.contains(&Extra::GatedWrites),
        },
        Err(error) => Finding::Down(error),
    }
}

#[component]
pub fn Health(base_url: BaseUrl, signed_in: Memo<bool>, feedback: Feedback) -> impl IntoView {
    let Granted(granted) = expect_context();
    let base_url = StoredValue::new(base_url);
    let checking = RwSignal::new(true);
    let found = LocalResource::new(move || {
        granted.track();
        signed_in.track();
        let examined = examine(base_url.get_value());
        async move {
            let finding = examined.await;
            checking.try_set(false);
            finding
        }
    });
    let finding = move || found.get().filter(|_| !checking.get());
    let check_again = move |_| {
        checking.set(true);
        found.refetch();
    };

    let summary = move || match finding() {
        None => ("dot", words::checking().into()),
        Some(Finding::NoAccess) => ("dot", words::no_access().into()),
        Some(Finding::Down(_)) => ("dot down", words::unavailable().into()),
        Some(Finding::Up { version: None, .. }) => ("dot up", words::online().into()),
        Some(Finding::Up {
            version: Some(version),
            ..
        }) => ("dot up", words::online_version(&version)),
    };
    let allow = move |_| feedback.attempt(access::request(&base_url.read_value()));
    let detail = move || {
        match finding()? {
            Finding::NoAccess => None,
            Finding::Down(error) => Some(
                view! { <p class="notice error" role="alert">{ui::errors::explain(&error)}</p> }
                    .into_any(),
            ),
            // Until then, the sign-in form says it.
            Finding::Up { runs_own_tools, .. } => (runs_own_tools && signed_in.get()).then(|| {
                view! { <p class="notice small">{ui::sign_in::own_tools_notice}</p> }.into_any()
            }),
        }
    };

    view! {
        <div class="row options-health">
            <span class=move || summary().0></span>
            <span aria-live="polite">{move || summary().1}</span>
            <Show
                when=move || matches!(finding(), Some(Finding::NoAccess))
                fallback=move || view! { <IconButton glyph=Glyph::RETRY label=words::check_again on_click=check_again /> }
            >
                <button type="button" class="button small" on:click=allow>{words::allow}</button>
            </Show>
        </div>
        {detail}
    }
}
