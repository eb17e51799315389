//! A scheduled run of a prompt: one turn, in a conversation of its own.

use std::{rc::Rc, sync::Arc};

use client::{
    Api, clock,
    settings::{INSTRUCTIONS, PLUGIN_BORROWERS, PROFILE, WORKFLOWS},
};
use conversation::{
    away::{self, AwayTask, TaskState},
    hint::Hint,
    profile::choose_profile,
    turn::{Ending, Turn},
};
use extension_state::{instructions, registry::StationId};
use protocol::{
    BROWSER_CHANNEL, ChatMessage, ChatRequest, Extra, NewSession, ProfileList, Role, Session,
};
use schedule::{Cause, Schedule};
use session::{
    Caller, Task,
    lending::{Offer, other_lenders},
};

use super::running::{Stopped, as_caller, cause_of, loans, unless};
use crate::tasks;

const SITUATION: &str = "The user scheduled this request, and is not there to answer questions. You have no tab yet: open one with browser_open_tab, since the user's own are not yours to use. Your last message is shown to them as the result.";

/// The answer, or `None` if the user stopped it.
pub async fn run(
    schedule: &Schedule,
    text: &str,
    station: &StationId,
    stopped: Stopped,
) -> Result<Option<String>, Cause> {
    let registry = client::stations::read().await.map_err(cause_of)?.registry;
    let own = (registry.station(station).filter(|it| it.auth.is_some())).ok_or(Cause::SignedOut)?;
    let api = Api::new(station.clone());
    let _counted = api.admit_turn().await.map_err(cause_of)?;
    let (extras, session) = futures::join!(api.extras(), new_session(&api, schedule));
    let session = session?.id;
    let others = other_lenders(&registry, &own.base_url, &PLUGIN_BORROWERS.get().await);
    let (loans, _) = loans(std::iter::once(own).chain(others)).await;
    let saved = WORKFLOWS.get().await.into_iter().map(|it| it.0).collect();
    let offer = Arc::new(Offer::new(loans, saved));
    let (guided, lasting) = (
        extras.contains(&Extra::Guidance),
        extras.contains(&Extra::Lasting),
    );
    let standing = instructions::for_turn(INSTRUCTIONS.get().await, &[], text);
    let own_words = Vec::from_iter(standing.iter().map(|it| &*it.text).chain([text])).join("\n");
    let hint = Hint {
        instructions: Vec::from_iter(standing.into_iter().map(|it| (it.site, it.text))),
        unguided: (!guided).then(Vec::new),
        now: clock::in_words(),
        items: &[],
        files: Vec::new(),
        resumes: None,
    };
    let request = ChatRequest {
        session_id: Some(session.clone()),
        messages: vec![ChatMessage {
            role: Role::User,
            content: text.to_owned(),
            images: Vec::new(),
        }],
        context_hint: Some(format!("{}\n\n{SITUATION}", hint.text())),
        guided,
        lasting,
        client_actions: offer.actions(extras.contains(&Extra::Sight)),
        omit_write_tools: true,
        ..ChatRequest::default()
    };
    let task = Task {
        own_words,
        offer,
        ..Task::default()
    };
    let mut turn = Turn::default();
    let work = async |caller: &Rc<Caller>| {
        let asking = api.unless_frozen(api.stream("/api/chat", &request));
        let Some(chunks) = unless(stopped.clone(), asking).await else {
            return Ok(None);
        };
        let chunks =
            (chunks.map_err(cause_of)?).expecting_pings(extras.contains(&Extra::KeepAlive));
        let listed = |state| AwayTask {
            station: station.clone(),
            session: session.clone(),
            title: schedule.name.clone(),
            caller: caller.id(),
            state,
            replacement: None,
        };
        // Only a lasting turn can be watched from the panel.
        if lasting {
            tasks::change_list(|all| away::list(all, listed(TaskState::Running))).await;
        }
        let following = tasks::follow(&api, &session, caller, chunks, &mut turn, 0, Vec::new());
        let ending = unless(stopped, following).await;
        tasks::list_ended(
            caller.id(),
            ending.as_ref().map(TaskState::after).map(listed),
        )
        .await;
        Ok(ending)
    };
    let ending = as_caller(schedule, station.clone(), task, work).await?;
    if ending.is_none() && lasting {
        _ = api.cancel_turn(&session).await;
    }
    match ending {
        None | Some(Ending::Stopped) => Ok(None),
        Some(Ending::Finished | Ending::TooLong) => Ok(Some(turn.answer.text)),
        Some(Ending::Failed { message, .. }) => Err(Cause::other(message)),
        Some(Ending::Silent) => Err(Cause::StationDown),
        Some(_) => Err(Cause::NoAnswer),
    }
}

async fn new_session(api: &Api, schedule: &Schedule) -> Result<Session, Cause> {
    let (listed, preferred) =
        futures::join!(api.get::<ProfileList>("/api/profiles"), PROFILE.get());
    let profiles = listed.map(|it| it.profiles).unwrap_or_default();
    let new = NewSession {
        profile_id: choose_profile(&profiles, preferred.as_ref()).map(|it| it.id.clone()),
        channel: Some(BROWSER_CHANNEL.into()),
        title: Some(schedule.name.clone()),
    };
    api.post("/api/sessions", &new).await.map_err(cause_of)
}
