use chrome::{storage::SESSION, timer::spare_moment};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Shared, select},
};
use leptos::{prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;

#[derive(Clone, Copy)]
pub enum Start {
    AtOnce,
    /// For what neither a new view's first frame nor a question waits for.
    WhenSpare,
}

/// Work that belongs to a view. Once the view is removed, its work is dropped without another poll.
#[derive(Clone, Copy)]
pub struct Tasks(StoredValue<Shared<oneshot::Receiver<()>>>);

impl Tasks {
    pub fn of_this_view() -> Self {
        let (open, closed) = oneshot::channel();
        on_cleanup(move || drop(open));
        Self(StoredValue::new(closed.shared()))
    }

    pub fn spawn(self, work: impl Future<Output = ()> + 'static) {
        self.spawn_boxed(work.boxed_local());
    }

    pub fn start(self, start: Start, work: impl Future<Output = ()> + 'static) {
        let work = work.boxed_local();
        self.spawn_boxed(match start {
            Start::AtOnce => work,
            Start::WhenSpare => spare_moment().then(|()| work).boxed_local(),
        });
    }

    /// Not generic, so that the wasm holds one copy.
    fn spawn_boxed(self, work: futures::future::LocalBoxFuture<'static, ()>) {
        if let Some(closed) = self.0.try_get_value() {
            spawn_local(select(closed, work).map(drop));
        }
    }
}

/// Keeps a listener's guard for as long as the current view lives.
pub fn keep(guard: impl Sized + 'static) {
    StoredValue::new_local(guard);
}

/// Tells `take` what the worker has stored under `key`, at `start` and after each change, while the current view lives.
pub fn follow_session_key<T: DeserializeOwned + Default>(
    key: &'static str,
    start: Start,
    take: impl Fn(T) + Copy + 'static,
) {
    on_session_key(key, start, Tasks::of_this_view(), move || async move {
        take(SESSION.get(key).await.ok().flatten().unwrap_or_default());
    });
}

/// Runs `look` among `tasks`, at `start` and after each change of `key`, while the current view lives.
pub fn on_session_key<Look: Future<Output = ()> + 'static>(
    key: &'static str,
    start: Start,
    tasks: Tasks,
    look: impl Fn() -> Look + Copy + 'static,
) {
    keep(SESSION.on_changed(move |keys| {
        if keys.iter().any(|it| it == key) {
            tasks.spawn(look());
        }
    }));
    tasks.start(start, look());
}
