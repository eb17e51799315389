//! A recording of what the user does by hand.

use std::pin::pin;

use futures::{
    channel::oneshot,
    future::{Either, select},
};
use leptos::prelude::*;
use page::recording::{Front, record};
use workflow::{Recording, demonstration::Demonstration};

use crate::{note::Note, tasks::Tasks};

/// It outlasts a conversation, so that a new chat loses no recording.
#[derive(Clone, Copy, Default)]
pub struct Recorder {
    pub demonstration: RwSignal<Demonstration>,
    /// `None` until the recorder is in the page.
    pub front: RwSignal<Option<Front>>,
    pub stop: RwSignal<Option<oneshot::Sender<()>>>,
    pub unsaved: RwSignal<Option<Recording>>,
}

impl Recorder {
    pub fn is_busy(self) -> bool {
        self.stop.read().is_some() || self.unsaved.read().is_some()
    }

    /// `tasks` are the station's, and a failure goes to `note`.
    pub fn start(self, tasks: Tasks, note: RwSignal<Option<Note>>) {
        let (stop, stopped) = oneshot::channel();
        self.stop.set(Some(stop));
        self.front.set(None);
        self.demonstration.set(Demonstration::default());
        tasks.spawn(async move {
            let open = page::tabs::open_tabs().await;
            (self.demonstration).set(Demonstration::new(open.iter().map(|tab| tab.id)));
            let hear = move |tab, deed| self.demonstration.update(|it| it.note(tab, deed));
            let show = move |front| {
                if self.front.read_untracked().as_ref() != Some(&front) {
                    self.front.set(Some(front));
                }
            };
            if let Either::Right((Err(fault), _)) = select(stopped, pin!(record(hear, show))).await
            {
                let cause = ui::errors::explain(&client::browser_fault(fault));
                note.try_set(Some(Note::Error(cause)));
                self.stop.set(None);
            }
        });
    }
}
