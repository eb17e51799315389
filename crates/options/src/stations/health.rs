//! Whether a station answers, and whether it runs writing tools of its own.

use client::{ApiError, access, auth};
use extension_state::{address::BaseUrl, api_error::Denial};
use leptos::prelude::*;
use protocol::Extra;
use ui::{Glyph, IconButton, poll::poll};

use crate::{feedback::Feedback, live::Granted};

mod words {
    ui::messages! {
        checking = "Checking…", "正在检查…";
        online = "Online", "在线";
        online_version(version: &str) = "Online, version {version}", "在线，版本 {version}";
        unavailable = "Not available", "不可用";
        too_new = "Not supported", "不受支持";
        no_access = "No access yet", "尚无访问权限";
        allow = "Allow access", "允许访问";
        check_again = "Check connection", "检查连接";
    }
}

#[derive(Clone, PartialEq)]
enum Finding {
    NoAccess,
    Down(ApiError),
    Up {
        version: Option<String>,
        extras: Vec<Extra>,
    },
}

async fn examine(station: BaseUrl) -> Finding {
    if !access::is_granted(&station).await {
        return Finding::NoAccess;
    }
    let up = async {
        let extras = auth::status(&station).await?.extras;
        let version = auth::version(&station).await?;
        Ok(Finding::Up { version, extras })
    };
    up.await.unwrap_or_else(Finding::Down)
}

/// What is known of a station, kept current while its card shows.
#[derive(Clone, Copy)]
pub struct Health {
    base_url: StoredValue<BaseUrl>,
    finding: RwSignal<Option<Finding>>,
    /// As last announced, so that an outage does not take away a form that is half filled in.
    extras: Memo<Vec<Extra>>,
    asked: Trigger,
}

impl Health {
    pub fn follow(base_url: BaseUrl) -> Self {
        let Granted(granted) = expect_context();
        let (base_url, asked) = (StoredValue::new(base_url), Trigger::new());
        let finding = poll(move || {
            granted.track();
            asked.track();
            examine(base_url.get_value())
        });
        let extras = Memo::new(move |last: Option<&Vec<Extra>>| match finding.get() {
            Some(Finding::Up { extras, .. }) => extras,
            _ => last.cloned().unwrap_or_default(),
        });
        Self {
            base_url,
            finding,
            extras,
            asked,
        }
    }

    pub fn announces(self, extra: Extra) -> bool {
        self.extras.read().contains(&extra)
    }

    pub fn is_up(self) -> bool {
        matches!(*self.finding.read(), Some(Finding::Up { .. }))
    }

    pub fn is_too_new(self) -> bool {
        *self.finding.read() == Some(Finding::Down(ApiError::Denied(Denial::TooNew)))
    }

    pub fn view(self, feedback: Feedback) -> impl IntoView {
        let check_again = move |_| {
            self.finding.set(None);
            self.asked.notify();
        };
        let summary = move || match self.finding.get() {
            None => ("dot", words::checking().into()),
            Some(Finding::NoAccess) => ("dot", words::no_access().into()),
            Some(Finding::Down(_)) if self.is_too_new() => ("dot down", words::too_new().into()),
            Some(Finding::Down(_)) => ("dot down", words::unavailable().into()),
            Some(Finding::Up { version: None, .. }) => ("dot up", words::online().into()),
            Some(Finding::Up {
                version: Some(version),
                ..
            }) => ("dot up", words::online_version(&version)),
        };
        let allow = move |_| feedback.attempt(access::request(&self.base_url.read_value()));
        let detail = move || match self.finding.get()? {
            Finding::NoAccess => None,
            Finding::Down(error) => Some(
                view! { <p class="notice error" role="alert">{ui::errors::explain(&error)}</p> }
                    .into_any(),
            ),
            Finding::Up { extras, .. } => (!extras.contains(&Extra::GatedWrites)).then(|| {
                view! { <p class="notice small">{ui::sign_in::own_tools_notice}</p> }.into_any()
            }),
        };

        view! {
            <div class="row options-health">
                <span class=move || summary().0></span>
                <span aria-live="polite">{move || summary().1}</span>
                <Show
                    when=move || *self.finding.read() == Some(Finding::NoAccess)
                    fallback=move || view! { <IconButton glyph=Glyph::RETRY label=words::check_again on_click=check_again /> }
                >
                    <button type="button" class="button small" on:click=allow>{words::allow}</button>
                </Show>
            </div>
            {detail}
        }
    }
}
