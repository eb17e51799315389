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
pub struct Feedback(RwSignal<Option<Note>>);

impl Feedback {
    pub fn clear(self) {
        self.0.try_set(None);
    }

    pub fn done(self, text: impl Into<String>) {
        self.0.try_set(Some(Note::Done(text.into())));
    }

    pub fn problem(self, text: impl Into<String>) {
        self.0.try_set(Some(Note::Problem(text.into())));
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
        let done = move || match self.0.get()? {
            Note::Done(text) => Some(view! { <p class="notice">{text}</p> }),
            Note::Problem(_) => None,
        };
        let problem = move || match self.0.get()? {
            Note::Problem(text) => Some(view! { <p class="notice error" role="alert">{text}</p> }),
            Note::Done(_) => None,
        };
        // A status is announced only if its region was there before it.
        view! { <div class="options-status" role="status">{done}</div> {problem} }
    }
}
