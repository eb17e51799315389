//! One call under way: its way through the gate, and its row in the activity log.

use std::{
    cell::{Cell, RefCell, RefMut},
    pin::pin,
};

use actions::{
    Answer, Host, LogEntry, Operation, Permit, Provenance, Reason, Ruling, Shortfall, TabId,
    Verdict, file::Files,
};
use futures::future::{Either, select};

use crate::{
    approvals::Subject,
    caller_state::{CallerState, Event, Tabs},
    environment::{Environment, LogRow},
    error::ToolError,
    services::Services,
};

/// All that an executor may ask of the session. It writes the call's row when it is dropped.
pub struct CallContext<'a> {
    services: &'a Services,
    caller: &'a RefCell<CallerState>,
    name: &'a str,
    /// Whether the tool is declared as one that passes the gate. No other is given a permit.
    is_gated: bool,
    host: RefCell<Option<Host>>,
    verdict: Cell<Verdict>,
    /// How the call will have ended if it is dropped now.
    shortfall: Cell<Option<Shortfall>>,
    row: Cell<Option<LogRow>>,
    is_logged: Cell<bool>,
}

impl<'a> CallContext<'a> {
    pub(crate) fn new(
        services: &'a Services,
        caller: &'a RefCell<CallerState>,
        name: &'a str,
        is_gated: bool,
    ) -> Self {
        caller.borrow_mut().is_acting = false;
        Self {
            services,
            caller,
            name,
            is_gated,
            host: RefCell::default(),
            verdict: Cell::new(if is_gated {
                Verdict::NotRun
            } else {
                Verdict::Allowed(Reason::Harmless)
            }),
            shortfall: Cell::new(Some(Shortfall::Stopped)),
            row: Cell::default(),
            is_logged: Cell::new(true),
        }
    }

    pub fn tabs(&self) -> RefMut<'a, Tabs> {
        RefMut::map(self.caller.borrow_mut(), |caller| &mut caller.tabs)
    }

    pub fn files(&self) -> RefMut<'a, Files> {
        RefMut::map(self.caller.borrow_mut(), |caller| &mut caller.files)
    }

    /// The tab that was named, or else the current one.
    pub fn tab(&self, named: Option<TabId>) -> Result<TabId, ToolError> {
        named.or(self.tabs().current).ok_or(ToolError::NoTab)
    }

    /// Whatever is about to reach the caller from a page must be noted here.
    pub fn provenance(&self) -> RefMut<'a, Provenance> {
        RefMut::map(self.caller.borrow_mut(), |caller| {
            &mut caller.gate.provenance
        })
    }

    /// Names the site for the log.
    pub fn is_at(&self, host: &Host) {
        self.host.replace(Some(host.clone()));
    }

    /// Applies the policy, and asks the user if it says so.
    pub async fn permit(&self, operation: Operation) -> Result<Permit, ToolError> {
        if !self.is_gated {
            return Err(ToolError::Failed(format!(
                "{} only reads, so it cannot do this.",
                self.name
            )));
        }
        let preferences = self.environment().preferences().await;
        if preferences.strict {
            self.visit_first_tab().await;
        }
        self.host.replace(operation.host());
        let ruling = self
            .caller
            .borrow_mut()
            .informed_gate()
            .rule(operation, &preferences);
        let permit = match ruling {
            Ruling::Run(permit) => Some(permit),
            Ruling::Ask(pending) => {
                let answer = self
                    .ask(Subject::Operation(Box::new(pending.card().clone())))
                    .await;
                let permit = self.caller.borrow_mut().gate.settle(pending, answer);
                (self.services.on_change)();
                permit
            }
        };
        self.verdict.set(
            permit
                .as_ref()
                .map_or(Verdict::Declined, |it| Verdict::Allowed(it.reason())),
        );
        let permit = permit.ok_or(ToolError::Declined)?;
        self.set_acting(true);
        // Written now too, since a panel that closes in the middle drops nothing.
        self.write_row();
        Ok(permit)
    }

    /// Says that the permit so far has changed nothing.
    pub fn has_done_nothing(&self) {
        self.set_acting(false);
    }

    /// Asks once in a task for each site.
    pub async fn ask_for_access(&self, origin: &str) -> bool {
        self.host.replace(Host::of_url(origin));
        let was_refused = self.caller.borrow().refused.contains(origin);
        let is_allowed =
            !was_refused && self.ask(Subject::Access(origin.to_owned())).await != Answer::Decline;
        if !is_allowed {
            self.caller.borrow_mut().refused.insert(origin.to_owned());
            self.access_was_declined();
        }
        is_allowed
    }

    /// Asks once in a task. The card is withdrawn if `granted` ends first, as when the user gives
    /// their leave to Chrome itself.
    pub async fn ask_for_capture(&self, host: &Host, granted: impl Future<Output = ()>) -> bool {
        let before = self.verdict.get();
        let is_allowed = !self.caller.borrow().refused_capture && {
            let asked = pin!(self.ask(Subject::Capture(host.clone())));
            !matches!(
                select(asked, pin!(granted)).await,
                Either::Left((Answer::Decline, _))
            )
        };
        self.caller.borrow_mut().refused_capture = !is_allowed;
        self.verdict.set(if is_allowed {
            before
        } else {
            Verdict::AccessDeclined
        });
        is_allowed
    }

    /// Waits until the user hands the tab back.
    pub async fn hand_over(
        &self,
        tab: TabId,
        host: Host,
        request: Option<String>,
    ) -> Result<(), ToolError> {
        self.is_at(&host);
        if self.ask(Subject::HandOver { tab, host, request }).await == Answer::Decline {
            self.verdict.set(Verdict::Declined);
            return Err(ToolError::Declined);
        }
        Ok(())
    }

    /// Two turns that changed one page would each undo the other's work.
    pub(crate) async fn claim(&self, tab: TabId) -> Result<(), ToolError> {
        if self.tabs().task.is_none() || self.caller.borrow().claims.contains_key(&tab) {
            return Ok(());
        }
        let claim = self
            .environment()
            .claim_tab(tab)
            .await
            .ok_or(ToolError::TabInUse)?;
        self.caller.borrow_mut().claims.insert(tab, claim);
        Ok(())
    }

    pub(crate) fn access_was_declined(&self) {
        self.verdict.set(Verdict::AccessDeclined);
    }

    pub(crate) fn environment(&self) -> &'a dyn Environment {
        &*self.services.environment
    }

    pub(crate) fn keep_out_of_log(&self, is_kept_out: bool) {
        self.is_logged.set(!is_kept_out);
    }

    pub(crate) fn finish<T>(self, result: Result<T, ToolError>) -> Result<T, ToolError> {
        let (verdict, was_acting) = (self.verdict.get(), self.caller.borrow().is_acting);
        let (verdict, shortfall) = match (&result, verdict) {
            (Ok(_), Verdict::NotRun) => (Verdict::Allowed(Reason::Harmless), None),
            (Ok(_), _) => (verdict, None),
            (Err(ToolError::Uncertain(_)), _) => (verdict, Some(Shortfall::MayHaveHappened)),
            (Err(ToolError::Stale(_)), Verdict::Allowed(_)) if was_acting => {
                (Verdict::TargetChanged, None)
            }
            (Err(_), Verdict::Allowed(_) | Verdict::NotRun) => (verdict, Some(Shortfall::Failed)),
            (Err(_), _) => (verdict, None),
        };
        if result.is_err() && shortfall != Some(Shortfall::MayHaveHappened) {
            self.set_acting(false);
        }
        self.verdict.set(verdict);
        self.shortfall.set(shortfall);
        result
    }

    async fn ask(&self, subject: Subject) -> Answer {
        let before = self.verdict.replace(Verdict::Unanswered);
        tell(self.caller, Event::Asking);
        let client = self.caller.borrow().client.clone();
        let caller = self.caller.borrow().id;
        let answer = self.services.approvals.ask(caller, client, subject).await;
        self.verdict.set(before);
        answer
    }

    fn set_acting(&self, is_acting: bool) {
        self.shortfall.set(Some(if is_acting {
            Shortfall::MayHaveHappened
        } else {
            Shortfall::Stopped
        }));
        self.caller.borrow_mut().is_acting = is_acting;
        tell(self.caller, Event::Acting(is_acting));
    }

    /// The site that the user is asking from is not new, even before anything has read it.
    async fn visit_first_tab(&self) {
        let first = self.tabs().first;
        if let Some(first) = first
            && let Some(tab) = self.environment().tab(first).await
            && let Some(host) = Host::of_url(&tab.url)
        {
            self.provenance().visit(host);
        }
    }

    fn write_row(&self) {
        let entry = LogEntry {
            action: self.name.to_owned(),
            host: self.host.borrow().clone(),
            client: self.caller.borrow().client.clone(),
            verdict: self.verdict.get(),
            shortfall: self.shortfall.get(),
        };
        self.row
            .set(Some(self.environment().log(entry, self.row.take())));
    }
}

impl Drop for CallContext<'_> {
    fn drop(&mut self) {
        if self.is_logged.get() {
            self.write_row();
        }
    }
}

pub(crate) fn tell(caller: &RefCell<CallerState>, event: Event) {
    let observer = caller.borrow().observer.clone();
    if let Some(observer) = observer {
        observer(event);
    }
}
