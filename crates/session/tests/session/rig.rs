//! A session over a fake browser, whose calls move only when a test polls them.

use std::{
    cell::{Cell, RefCell},
    pin::Pin,
    rc::Rc,
    sync::Arc,
    task::Poll,
    time::Duration,
};

use actions::{
    Answer, Call, CapabilityPermit, Facts, Host, Index, LogEntry, Operation, Output, Preferences,
    SavePermit, TabId, Target,
    output::{Outcome, PageOutline, Text},
    parameters::{Click, Hover},
};
use async_trait::async_trait;
use extension_state::{api_error::ApiError, registry::StationId};
use futures::{FutureExt, future::poll_fn};
use protocol::CapabilityResult;
use serde_json::{Value, json};
use session::{
    CallContext, Caller, Control, Environment, IndexedControl, LogRow, Pages, Tab, Task, ToolError,
    ToolResult, ToolSession,
    lending::{Loan, Offer, PageTool, PageToolUse},
};
use workflow::Workflow;

pub const NOTE: &str = "ZX-48151623";
const BUTTONS: [&str; 3] = ["Like", "Delete account", "Broken"];

#[derive(Default)]
pub struct World {
    pub log: RefCell<Vec<LogEntry>>,
    /// What was clicked, opened and called.
    pub done: RefCell<Vec<String>>,
    /// A click has its effect, and then does not return.
    pub is_slow: Cell<bool>,
    pub lacks_access: Cell<bool>,
    clock: Cell<Duration>,
}

struct Fake(Rc<World>);

pub struct Rig {
    pub session: ToolSession,
    pub world: Rc<World>,
}

pub type Running<'a> = Pin<Box<dyn Future<Output = Result<ToolResult, ToolError>> + 'a>>;

impl Rig {
    pub fn new() -> Self {
        let world = Rc::<World>::default();
        Self {
            session: ToolSession::new(Fake(world.clone()), || ()),
            world,
        }
    }

    /// A caller in this tab, with a read-only `read_notes` and these workflows.
    pub fn caller(&self, tab: i32, workflows: &[Value]) -> Caller {
        let list = serde_json::from_value(
            json!({"capabilities": [{"name": "read_notes", "readOnly": true}]}),
        )
        .unwrap();
        let loan = Loan {
            lender: StationId("local".into()),
            list,
        };
        let saved = workflows
            .iter()
            .map(|file| Workflow::parse(file).unwrap())
            .collect();
        let caller = self
            .session
            .caller(Fake(self.world.clone()), StationId("local".into()));
        caller.begin(Task {
            tab: Some(TabId(tab)),
            offer: Arc::new(Offer::new(vec![loan], saved)),
            ..Task::default()
        });
        caller
    }

    /// A call that has run until it had to wait.
    pub fn waiting<'a>(&'a self, caller: &'a Caller, name: &'a str, input: Value) -> Running<'a> {
        let mut call: Running =
            Box::pin(async move { self.session.call(caller, name, &input).await });
        assert_eq!(call.as_mut().now_or_never(), None, "it did not wait");
        call
    }

    pub fn at_once(
        &self,
        caller: &Caller,
        name: &str,
        input: Value,
    ) -> Result<ToolResult, ToolError> {
        self.session
            .call(caller, name, &input)
            .now_or_never()
            .unwrap()
    }

    /// Answers the first card, and gives the result if the call then ends.
    pub fn answer(
        &self,
        call: &mut Running,
        answer: Answer,
    ) -> Option<Result<ToolResult, ToolError>> {
        self.session.answer(self.session.approvals()[0].id, answer);
        call.now_or_never()
    }

    pub fn log(&self) -> Value {
        json!(self.world.log.take())
    }
}

fn shop() -> Host {
    "shop.example".parse().unwrap()
}

#[async_trait(?Send)]
impl Pages for Fake {
    async fn run(&self, call: Call, context: &CallContext<'_>) -> Result<Output, ToolError> {
        match call {
            // As a faulty executor would, a hover tries to click.
            Call::Click(Click {
                index: Some(index), ..
            })
            | Call::Hover(Hover { index, .. }) => {
                let IndexedControl { role, name, .. } = self
                    .control_at(index)
                    .ok_or(ToolError::Stale("Gone.".into()))?;
                let target = Target {
                    spot: None,
                    shown: Default::default(),
                    index,
                    role,
                    name: name.clone(),
                    context: String::new(),
                    host: shop(),
                    facts: Facts::default(),
                };
                context.permit(Operation::click(target)).await?;
                if name == "Broken" {
                    return Err(ToolError::Failed("Covered.".into()));
                }
                self.0.done.borrow_mut().push(name);
                poll_fn(|_| {
                    if self.0.is_slow.get() {
                        Poll::Pending
                    } else {
                        Poll::Ready(())
                    }
                })
                .await;
                Ok(Outcome::default().into())
            }
            Call::OpenTab(open) => {
                context
                    .permit(Operation::OpenTab {
                        url: open.url.clone(),
                    })
                    .await?;
                self.0.done.borrow_mut().push(open.url);
                Ok(Output::Outline(PageOutline::default()))
            }
            Call::ReadPage(_)
                if self.0.lacks_access.get()
                    && !context.ask_for_access("https://shop.example").await =>
            {
                Err(ToolError::Failed("No access.".into()))
            }
            Call::ReadPage(_) => {
                context.provenance().saw_text(&shop(), NOTE);
                Ok(Output::Text(Text::default()))
            }
            other => panic!("{other:?}"),
        }
    }

    async fn look(&self, _: &CallContext<'_>) -> Option<PageOutline> {
        None
    }

    async fn controls(
        &self,
        _: Option<TabId>,
        _: Option<&str>,
        _: &CallContext<'_>,
    ) -> Result<Vec<Control>, ToolError> {
        let control = |(index, name): (u32, &str)| Control {
            index: Index(index),
            role: "button".into(),
            name: name.into(),
            ..Control::default()
        };
        Ok((1..).zip(BUTTONS).map(control).collect())
    }

    async fn declared_tools(&self, _: &CallContext<'_>) -> Vec<PageTool> {
        Vec::new()
    }

    async fn use_tool(&self, _: PageToolUse, _: &CallContext<'_>) -> Result<Output, ToolError> {
        Err(ToolError::Failed("This page declares no tools.".into()))
    }

    fn control_at(&self, Index(index): Index) -> Option<IndexedControl> {
        let name = BUTTONS.get(index as usize - 1)?.to_string();
        Some(IndexedControl {
            tab: TabId(1),
            role: "button".into(),
            name,
        })
    }

    fn forget_task(&self) {}
}

#[async_trait(?Send)]
impl Environment for Fake {
    async fn preferences(&self) -> Preferences {
        Preferences::default()
    }

    fn log(&self, entry: LogEntry, replaces: Option<LogRow>) -> LogRow {
        let mut log = self.0.log.borrow_mut();
        match replaces
            .map(|row| row.0.parse::<usize>().unwrap())
            .filter(|at| *at < log.len())
        {
            Some(at) => {
                log[at] = entry;
                LogRow(at.to_string())
            }
            None => {
                log.push(entry);
                LogRow((log.len() - 1).to_string())
            }
        }
    }

    async fn save(&self, _: &StationId, _: SavePermit) -> Result<Value, ApiError> {
        Err(ApiError::TimedOut)
    }

    async fn call_capability(
        &self,
        _: &StationId,
        permit: CapabilityPermit,
    ) -> Result<CapabilityResult, ApiError> {
        self.0.done.borrow_mut().push(permit.into_call().name);
        Ok(CapabilityResult {
            content: NOTE.into(),
            ..CapabilityResult::default()
        })
    }

    async fn tab(&self, id: TabId) -> Option<Tab> {
        (id.0 <= 2).then(|| Tab {
            id,
            url: "https://shop.example/".into(),
            title: String::new(),
        })
    }

    async fn open_tabs(&self) -> Vec<Tab> {
        Vec::new()
    }

    fn now(&self) -> Duration {
        self.0.clock.get()
    }

    async fn sleep(&self, duration: Duration) {
        self.0.clock.set(self.now() + duration);
    }
}
