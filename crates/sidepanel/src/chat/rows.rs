//! A run of a workflow for each row of a file. What is stored is the truth about the rows, so that
//! neither a panel that closes nor a second one repeats any.

use std::sync::Arc;

use actions::{Action, TabId};
use client::settings::RUNS;
use leptos::{prelude::*, task::spawn_local};
use serde_json::{Value, json};
use session::{Caller, Progress, Stage, Task, ToolError, lending::Offer};
use workflow::{
    batch::{Batch, MAX_FAILURES, RowState},
    history::{self, Ending, KeptRun},
};

use super::{
    entry::{Rows, WorkflowRun},
    running,
    state::Chat,
};
use crate::{
    note::Note,
    tools, words,
    workflows::{failure::explain, kept},
};

impl WorkflowRun {
    /// Changes the rows where they are stored, and shows them as they then are.
    pub async fn change_rows<T>(&self, change: impl FnOnce(&mut Batch) -> T) -> Result<T, String> {
        let Some(Rows { began, batch, .. }) = self.rows.get_untracked() else {
            return Err(words::stopped().into());
        };
        let inputs = self.inputs.get_untracked();
        let mut run = KeptRun::new(began, &self.workflow, &inputs, &[], Ending::Finished);
        let mut changed = None;
        let written = RUNS.update(|list| {
            let stored = list.iter_mut().find(|it| it.began == began);
            let mut batch = stored.and_then(|it| it.batch.take()).unwrap_or(batch);
            changed = Some((change(&mut batch), batch.clone()));
            run.batch = Some(batch);
            history::keep(list, run);
        });
        (written.await).map_err(|fault| ui::errors::explain(&client::browser_fault(fault)))?;
        let (result, batch) = changed.ok_or_else(String::new)?;
        if let Some(rows) = self.rows.write().as_mut().filter(|it| it.began == began) {
            rows.batch = batch;
        }
        Ok(result)
    }

    pub async fn set_row(&self, at: usize, state: RowState) -> Result<(), String> {
        let set = |batch: &mut Batch| _ = batch.rows.get_mut(at).map(|row| row.state = state);
        self.change_rows(set).await
    }
}

/// A row that has been taken. If it is dropped, by Stop, it notes how far the row came.
struct Taken {
    run: WorkflowRun,
    at: usize,
    inputs: Value,
    is_settled: bool,
}

impl Taken {
    fn state(&self) -> RowState {
        let Progress { results, stage } = self.run.progress.get_untracked();
        let stopped = |may_have_happened| Ending::Stopped { may_have_happened };
        let ending = match &stage {
            Stage::Failed {
                error: ToolError::Declined,
                ..
            } => stopped(false),
            Stage::Failed {
                error: ToolError::Uncertain(_),
                ..
            } => stopped(true),
            stage => kept::ending_of(stage).unwrap_or(stopped(false)),
        };
        let rows = self.run.rows.read_untracked();
        rows.as_ref().map_or(RowState::Unsure, |rows| {
            (rows.batch).state_after(&self.run.workflow, &self.inputs, &results, &ending)
        })
    }

    fn show(&self, is_under_way: bool) {
        if let Some(rows) = self.run.rows.write().as_mut() {
            rows.under_way = is_under_way.then_some(self.at);
        }
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        let (run, at, state) = (self.run.clone(), self.at, self.state());
        self.show(false);
        run.progress.set(Progress::default());
        if !self.is_settled {
            spawn_local(async move { _ = run.set_row(at, state).await });
        }
    }
}

/// True if no row is left.
pub(super) async fn play(chat: Chat, run: WorkflowRun) -> bool {
    let ended = play_rows(chat, &run).await;
    if let Err(cause) = &ended {
        chat.note.set(Some(Note::Error(cause.clone())));
    }
    ended.unwrap_or_default()
}

async fn play_rows(chat: Chat, run: &WorkflowRun) -> Result<bool, String> {
    let offer = running::offer_for(chat, &run.workflow).await;
    let (caller, shown) = (chat.caller(), run.progress.clone());
    running::follow(&caller, move |progress| shown.set(progress));
    let (mut tab, mut failures) = (None, 0);
    while failures < MAX_FAILURES {
        let shared = run.inputs.get_untracked();
        let take = |batch: &mut Batch| {
            let at = batch.take()?;
            Some((
                at,
                batch.inputs(at, &run.workflow, &shared),
                batch.page.clone(),
            ))
        };
        let Some((at, inputs, page)) = run.change_rows(take).await? else {
            return Ok(true);
        };
        run.progress.set(Progress::default());
        let mut taken = Taken {
            run: run.clone(),
            at,
            inputs,
            is_settled: false,
        };
        taken.show(true);
        tab = match page {
            Some(page) => load(&caller, tab, &page, &offer)
                .await
                .map_err(|it| explain(&it))?,
            None if tab.is_none() => chat.attachments.front.refresh_tab().await.map(|it| it.id),
            None => tab,
        };
        running::begin(chat, tab, &taken.inputs, offer.clone());
        let session = tools::session();
        let ran = session.run_workflow(&caller, &run.workflow, &taken.inputs);
        ran.await.map_err(|error| error.to_string())?;
        let (state, stage) = (taken.state(), run.progress.get_untracked().stage);
        run.set_row(at, state.clone()).await?;
        taken.is_settled = true;
        failures = match (state, stage) {
            (RowState::Done(_), _) => 0,
            (RowState::Failed(_), _) => failures + 1,
            (_, Stage::Failed { error, .. }) => return Err(explain(&error)),
            _ => return Ok(false),
        };
    }
    match run.rows.get_untracked().map(|it| it.batch.waiting()) {
        Some(1..) => Err(words::rows_keep_failing(MAX_FAILURES)),
        _ => Ok(true),
    }
}

/// Loads the page afresh in the rows' own tab, which is opened if there is none.
async fn load(
    caller: &Caller,
    tab: Option<TabId>,
    url: &str,
    offer: &Arc<Offer>,
) -> Result<Option<TabId>, ToolError> {
    let open = page::tabs::open_tabs().await;
    let tab = tab.filter(|id| open.iter().any(|it| it.id == *id));
    caller.begin_part(Task {
        tab,
        own_words: url.to_owned(),
        offer: offer.clone(),
        ..Task::default()
    });
    let session = tools::session();
    let action = tab.map_or(Action::OpenTab, |_| Action::Navigate).name();
    session.call(caller, action, &json!({ "url": url })).await?;
    // Going to a fragment loads nothing, and would leave the last row's values in the form.
    if tab.is_some() && url.contains('#') {
        session
            .call(caller, action, &json!({ "to": "reload" }))
            .await?;
    }
    Ok(caller.tab())
}
