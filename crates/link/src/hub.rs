//! What the worker holds for as long as it runs, and shows to its views.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use actions::Mode;
use chrome::port::Port;
use client::settings::{CUT_OFF_CLIENTS, MODE};
use futures::{StreamExt, channel::mpsc};
use js_sys::Function;
use page::ChromeEnvironment;
use session::{
    ToolSession,
    link::{LinkState, Overview, Status, Wish},
};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::{agents::Agents, card_window::CardWindow, schedules, tasks::Tasks, views::Views};

pub struct Hub {
    pub session: ToolSession,
    pub agents: Agents,
    pub tasks: Tasks,
    /// By the station's name.
    pub stations: RefCell<BTreeMap<String, LinkState>>,
    views: Views,
    /// Puts the number of waiting cards on the toolbar icon.
    show_count: OnceCell<Function>,
    changed: mpsc::UnboundedSender<()>,
}

thread_local!(static HUB: Rc<Hub> = Hub::new());

pub fn get() -> Rc<Hub> {
    HUB.with(Rc::clone)
}

pub fn start(show_count: Function) {
    _ = get().show_count.set(show_count);
    // Ask means ask.
    let on_mode = |mode| (mode == Mode::Ask).then(|| get().session.revoke_all());
    MODE.watch(move |mode| _ = on_mode(mode)).forget();
    (CUT_OFF_CLIENTS.watch(|names| get().agents.cut_off(&names))).forget();
}

impl Hub {
    fn new() -> Rc<Self> {
        let (changed, changes) = mpsc::unbounded();
        spawn_local(async {
            let (mut changes, mut window) = (changes.ready_chunks(64), CardWindow::default());
            while window.close_unless(changes.next()).await.is_some() {
                let hub = get();
                let overview = hub.overview();
                hub.views.show(&overview);
                (hub.show_count.get())
                    .map(|show| show.call1(&JsValue::NULL, &overview.approvals.len().into()));
                let mut of_agents = overview.approvals;
                of_agents.retain(|it| !hub.tasks.has(it.caller));
                window.follow(&of_agents, hub.views.has_panel()).await;
            }
        });
        let notify = changed.clone();
        Rc::new(Self {
            session: ToolSession::new(ChromeEnvironment, move || _ = notify.unbounded_send(())),
            agents: Agents::default(),
            tasks: Tasks::default(),
            show_count: OnceCell::new(),
            stations: RefCell::default(),
            views: Views::default(),
            changed,
        })
    }

    /// Has the views brought up to date.
    pub fn notify(&self) {
        _ = self.changed.unbounded_send(());
    }

    pub fn attach(&self, port: Port) {
        self.views
            .add(port, |wish| get().grant(wish), || get().notify());
        self.notify();
    }

    fn grant(&self, wish: Wish) {
        match wish {
            Wish::Answer {
                caller,
                approval,
                answer,
            } => {
                if self
                    .session
                    .approvals()
                    .iter()
                    .any(|it| (it.caller, it.id) == (caller, approval))
                {
                    self.session.answer(approval, answer);
                }
            }
            Wish::Revoke { client, place } => {
                self.agents.revoke(&client, &place);
                self.tasks.revoke(&client, &place);
            }
            Wish::RevokeAll => self.session.revoke_all(),
            Wish::RunSchedule(id) => schedules::run_now(id),
            Wish::StopSchedule(id) => schedules::stop(id),
        }
    }

    fn overview(&self) -> Overview {
        Overview {
            approvals: self.session.approvals(),
            status: Status {
                stations: self.stations.borrow().clone(),
                clients: self.agents.connected(),
                tasks: self.tasks.grants(),
            },
        }
    }
}
