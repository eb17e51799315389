//! Telling the user how something that they asked for went.

use client::ApiError;
use leptos::{prelude::*, task::spawn_local};

#[derive(Clone)]
enum Note {
    Done(String),
    Problem(String),
}

/// The latest outcome in one part of the page.
#[derive(Clone, Copy, Default)]
pub struct Feedback {
    note: RwSignal<Option<Note>>,
    is_busy: StoredValue<bool>,
}

impl Feedback {
    pub fn clear(self) {
        self.note.try_set(None);
    }

    pub fn done(self, text: impl Into<String>) {
        self.note.try_set(Some(Note::Done(text.into())));
    }

    pub fn problem(self, text: impl Into<String>) {
        self.note.try_set(Some(Note::Problem(text.into())));
    }

    pub fn is_done(self) -> bool {
        matches!(*self.note.read(), Some(Note::Done(_)))
    }

    /// Runs `work`, and explains its failure.
    pub fn attempt(self, work: impl Future<Output = Result<(), ApiError>> + 'static) {
        self.clear();
        spawn_local(async move {
            if let Err(error) = work.await {
                self.problem(ui::errors::explain(&error));
            }
        });
    }

    /// The same, for work that a second click must not repeat while it is under way.
    pub fn attempt_once(self, work: impl Future<Output = Result<(), ApiError>> + 'static) {
        if !std::mem::replace(&mut *self.is_busy.write_value(), true) {
            self.attempt(async move {
                let outcome = work.await;
                self.is_busy.try_set_value(false);
                outcome
            });
        }
    }

    /// The same, for work that only Chrome can fail.
    pub fn attempt_locally<T>(
        self,
        work: impl Future<Output = Result<T, chrome::ChromeError>> + 'static,
    ) {
        self.attempt(async { work.await.map(drop).map_err(client::browser_fault) });
    }

    /// Saves `json` as a download.
    pub fn download(self, file_name: &str, json: Result<String, serde_json::Error>) {
        let saved = json.map_err(Into::into).and_then(|json| {
            ui::download::text(file_name, "application/json", &json)
                .map_err(chrome::ChromeError::from)
        });
        self.attempt_locally(async { saved });
    }

    pub fn view(self) -> impl IntoView {
        let done = move || match self.note.get()? {
            Note::Done(text) => Some(view! { <p class="notice">{text}</p> }),
            Note::Problem(_) => None,
        };
        let problem = move || match self.note.get()? {
            Note::Problem(text) => Some(view! { <p class="notice error" role="alert">{text}</p> }),
            Note::Done(_) => None,
        };
        // A status is announced only if its region was there before it.
        view! { <div class="options-status" role="status">{done}</div> {problem} }
    }
}
