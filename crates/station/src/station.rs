//! The state that routes, commands and turns share.

use std::path::PathBuf;
use std::sync::Arc;

use crate::accounts::Accounts;
use crate::agent::{LastingTurns, Peers, RunningTurns};
use crate::channels::Channels;
use crate::config::Settings;
use crate::link::{Door, Link};
use crate::mcp_servers::Servers;
use crate::model::{Model, ModelError};
use crate::model_setup::Models;
use crate::profile::Profile;
use crate::store::{Store, StoreError, User};
use crate::tools::{AskUser, KnowledgeMutation, KnowledgeQuery, Toolbox};

pub struct Station {
    pub data: PathBuf,
    /// The folder whose plugins apply.
    pub project: PathBuf,
    /// As at the start. The model can change since, so ask `models` for its settings.
    pub settings: Settings,
    pub store: Store,
    pub accounts: Accounts,
    pub turns: RunningTurns,
    pub lasting: LastingTurns,
    pub peers: Arc<Peers>,
    pub plugins: plugins::Host,
    pub mcp_servers: Arc<Servers>,
    pub channels: Arc<Channels>,
    pub link: Arc<Link>,
    pub models: Models,
}

impl Station {
    /// Opens the database, creating it on first use. The model is not contacted.
    pub async fn open(
        data: PathBuf,
        project: PathBuf,
        settings: Settings,
    ) -> Result<Arc<Self>, StoreError> {
        let store = Store::open(&data, settings.database_url.as_ref()).await?;
        let (plugins, mcp_servers) = settings.plugins.open(&data, &project);
        Ok(Arc::new(Self {
            accounts: Accounts::new(store.clone(), settings.access_token_life()),
            turns: RunningTurns::default(),
            lasting: LastingTurns::default(),
            peers: Peers::new(store.clone()),
            link: Arc::default(),
            channels: Channels::new(&data, &plugins),
            plugins,
            mcp_servers,
            models: Models::new(&data, settings.model.clone()),
            data,
            project,
            settings,
            store,
        }))
    }

    pub fn door(&self) -> Door {
        Door {
            data: self.data.clone(),
        }
    }

    /// The model for a turn, or why there is none. A `choice` that is not offered is ignored.
    pub fn model(&self, choice: Option<&str>) -> Result<Model, ModelError> {
        self.models.for_turn(choice)
    }

    /// The station's own tools, acting for `user`.
    pub fn toolbox(&self, user: &User, profile: &Profile) -> Toolbox {
        let mut tools = Toolbox::default();
        tools.add(KnowledgeQuery::new(&self.store, user));
        tools.add(AskUser);
        if profile.saves_knowledge {
            tools.add(KnowledgeMutation::new(&self.store, user));
        }
        tools
    }
}
