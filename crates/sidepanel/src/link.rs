//! The panel's link to the active station, for as long as one account is signed in to it.

use std::{sync::Arc, time::Duration};

use client::{Api, ApiError, settings::PROFILE};
use conversation::profile::choose_profile;
use extension_state::{
    address::BaseUrl,
    registry::{Station, StationId},
};
use futures::lock::Mutex;
use leptos::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use protocol::{Extra, Profile, ProfileId, ProfileList, Session, SessionId};
use workflow::history::KeptRun;

use crate::{
    recorder::Recorder,
    remembered::Remembered,
    tasks::{Start, Tasks},
};

const CHECK_EVERY: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Screen {
    Chat,
    History,
    /// With the document that is open.
    Knowledge(Option<String>),
}

#[derive(Clone, Copy)]
pub struct Link {
    pub tasks: Tasks,
    station: StoredValue<StationId>,
    base_url: StoredValue<BaseUrl>,
    remembered: StoredValue<Remembered>,
    extras: RwSignal<Vec<Extra>>,
    /// Held while an ended turn is still settling on the station. The next turn waits for it.
    settling: StoredValue<Arc<Mutex<()>>>,
    pub profiles: RwSignal<Vec<Profile>>,
    /// `None` until the first check.
    pub reachable: RwSignal<Option<bool>>,
    pub screen: RwSignal<Screen>,
    /// Setting it replaces the conversation, with a stored one or a new one.
    pub opening: RwSignal<Option<SessionId>>,
    /// The conversation on screen, once the station has it.
    pub session: RwSignal<Option<Session>>,
    /// False for a conversation that goes on behind another.
    pub is_shown: RwSignal<bool>,
    /// A run that was picked in the history, until the conversation shows its card.
    pub past_run: RwSignal<Option<KeptRun>>,
    pub recorder: Recorder,
}

impl Link {
    pub fn to(station: &Station) -> Self {
        let remembered = Remembered::of(station);
        let link = Self {
            tasks: Tasks::of_this_view(),
            station: StoredValue::new(station.id.clone()),
            base_url: StoredValue::new(station.base_url.clone()),
            extras: RwSignal::default(),
            settling: StoredValue::default(),
            profiles: RwSignal::default(),
            reachable: RwSignal::new(None),
            screen: RwSignal::new(Screen::Chat),
            opening: RwSignal::new(remembered.conversation()),
            session: RwSignal::new(None),
            is_shown: RwSignal::new(true),
            past_run: RwSignal::new(None),
            recorder: Recorder::default(),
            remembered: StoredValue::new(remembered),
        };
        // Whatever needs the answers sooner asks for them itself.
        link.tasks.start(Start::WhenSpare, async move {
            loop {
                link.check().await;
                chrome::timer::sleep(CHECK_EVERY).await;
            }
        });
        link
    }

    /// The same station, with a `session` that is one conversation's own.
    pub fn for_conversation(self) -> Self {
        Self {
            session: RwSignal::new(None),
            is_shown: RwSignal::new(true),
            ..self
        }
    }

    /// Has the panel reopen with this session, if the conversation is on screen.
    pub fn remember(self, session: Option<&SessionId>) {
        if self.is_shown.get_untracked() {
            self.remembered().set_conversation(session);
        }
    }

    pub fn station(self) -> StationId {
        self.station.get_value()
    }

    pub fn api(self) -> Api {
        Api::new(self.station())
    }

    pub fn base_url(self) -> BaseUrl {
        self.base_url.get_value()
    }

    pub fn remembered(self) -> Remembered {
        self.remembered.get_value()
    }

    pub fn settling(self) -> Arc<Mutex<()>> {
        self.settling.get_value()
    }

    pub fn announces(self, extra: Extra) -> bool {
        self.extras.read_untracked().contains(&extra)
    }

    pub fn open(self, session: Option<SessionId>) {
        self.remembered().set_conversation(session.as_ref());
        self.opening.set(session);
        self.screen.set(Screen::Chat);
    }

    pub fn session_id(self) -> Option<SessionId> {
        self.session
            .read_untracked()
            .as_ref()
            .map(|session| session.id.clone())
    }

    /// Makes sure that the station's extras are known, if it can be reached. A Greenhouse server is
    /// asked each time, since it may have been upgraded to one that must get no turn.
    pub async fn acquaint(self) {
        if self.reachable.get_untracked() != Some(true) || !self.announces(Extra::GatedWrites) {
            self.read_status().await;
        }
    }

    /// As [`Api::unless_frozen`], which also tells the status dot.
    pub async fn unless_frozen<T>(
        self,
        work: impl Future<Output = Result<T, ApiError>>,
    ) -> Result<T, ApiError> {
        let outcome = self.api().unless_frozen(work).await;
        if matches!(outcome, Err(ApiError::TimedOut)) {
            self.reachable.set(Some(false));
        }
        outcome
    }

    /// Words for a failed request, which also tells the status dot.
    pub fn explain(self, error: &ApiError) -> String {
        if matches!(error, ApiError::Unreachable | ApiError::NoPermission) {
            self.reachable.set(Some(false));
        }
        ui::errors::explain(error)
    }

    /// The profile for a new conversation. With none to choose from, the station picks.
    pub async fn profile(self) -> Option<ProfileId> {
        self.read_profiles().await;
        let preferred = PROFILE.get().await;
        choose_profile(&self.profiles.read_untracked(), preferred.as_ref())
            .map(|profile| profile.id.clone())
    }

    async fn check(self) {
        futures::join!(self.read_status(), self.read_profiles());
    }

    /// Brings the extras and the status dot up to date.
    pub async fn read_status(self) {
        let status = client::auth::status(&self.base_url()).await;
        // The route is optional: any answer at all shows that the station is up.
        let silent = matches!(
            status,
            Err(ApiError::Unreachable | ApiError::TimedOut | ApiError::NoPermission)
        );
        if let Ok(status) = status {
            self.extras.set(status.extras);
        }
        self.reachable.set(Some(!silent));
    }

    async fn read_profiles(self) {
        if self.profiles.read_untracked().is_empty()
            && let Ok(list) = self.api().get::<ProfileList>("/api/profiles").await
        {
            self.profiles.set(list.profiles);
        }
    }
}

/// One segment of a path, or one value of a query.
pub fn encoded(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    utf8_percent_encode(text, ESCAPED).to_string()
}

pub fn session_path(session: &SessionId) -> String {
    format!("/api/sessions/{}", encoded(session.as_str()))
}
