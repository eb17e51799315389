mod client;
mod database;
mod model;
mod process;

pub use client::{Client, Turn};
pub use database::{fresh_postgres, query};
pub use model::{Model, Script, call, chunk};
pub use process::{Folder, KEY, OWNER, PASSWORD, Server, stderr, stdout};

/// A running station, its model, its owner signed in, and a titled session of theirs.
pub struct World {
    pub model: Model,
    pub owner: Client,
    pub session: String,
    pub server: Server,
    pub folder: Folder,
}

impl World {
    pub async fn start() -> Self {
        Self::with_config("").await
    }

    pub async fn with_config(config: &str) -> Self {
        Self::in_folder(Folder::new(), config).await
    }

    pub async fn in_folder(folder: Folder, config: &str) -> Self {
        let model = Model::start().await;
        folder.add_user(OWNER).await;
        std::fs::write(folder.data().join("config.toml"), config).unwrap();
        let server = folder.serve(&model.url).await;
        let owner = server.sign_in(OWNER).await;
        let session = owner.new_session(Some("Titled")).await;
        Self {
            model,
            owner,
            session,
            server,
            folder,
        }
    }

    pub async fn second_account(&self) -> Client {
        self.folder.add_user("second@example.test").await;
        self.server.sign_in("second@example.test").await
    }

    /// Starts a turn in the session, offering one client action, `act`.
    pub async fn begin(&self, question: &str) -> Turn {
        self.owner
            .begin(&self.session, question, serde_json::json!({}))
            .await
    }

    /// A whole turn with these replies from the model; each action is answered with its own input.
    pub async fn turn(&self, replies: impl IntoIterator<Item = Script>) -> Turn {
        self.model.reply(replies);
        self.begin("Question").await.finish().await
    }

    /// Asks "Go", and returns once the model has said "Part" and stalled.
    pub async fn stalled_turn(&self) -> Turn {
        self.model.reply([Script::stalled("Part")]);
        let mut turn = self.begin("Go").await;
        turn.until_text().await;
        turn
    }

    pub async fn messages(&self) -> Vec<protocol::Message> {
        self.owner.messages(&self.session).await
    }

    pub async fn contents(&self) -> Vec<String> {
        self.messages()
            .await
            .into_iter()
            .map(|message| message.content)
            .collect()
    }

    pub async fn answer(&self) -> protocol::Message {
        self.messages().await.pop().unwrap()
    }

    /// A route under the session.
    pub fn path(&self, rest: &str) -> String {
        format!("/api/sessions/{}{rest}", self.session)
    }
}

/// Polls `check` until it holds, for what the station does in the background.
pub async fn eventually(check: impl AsyncFn() -> bool) {
    let polling = async {
        while !check().await {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(client::PATIENCE, polling)
        .await
        .expect("it never happened");
}
