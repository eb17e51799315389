//! Answers one client's requests.

use std::sync::OnceLock;
use std::time::Duration;

use actions::{Action, page_tool::PAGE_TOOL};
use axum::http::request::Parts;
use futures::StreamExt;
use protocol::link::{Client, Job};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CancelledNotificationParam, Implementation,
    InitializeRequestParams, InitializeResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{NAME, endpoint::HungUp, tools};
use crate::link::{self, Browser, Call, Update, Updates};

/// Each notification restarts the timeout of a client that heeds progress.
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

type Context = RequestContext<RoleServer>;

pub struct Server {
    browser: Browser,
    /// Over HTTP there is a connection only if the client begins with `initialize`.
    is_always_connected: bool,
    connection: OnceLock<(Client, DropGuard)>,
}

impl Server {
    pub fn over_stdio(browser: Browser) -> Self {
        Self {
            browser,
            is_always_connected: true,
            connection: OnceLock::new(),
        }
    }

    pub fn over_http(browser: Browser) -> Self {
        Self {
            is_always_connected: false,
            ..Self::over_stdio(browser)
        }
    }

    /// `told` is the peer to tell when the tools change, if it has no subscriptions for that.
    fn connect(&self, name: &str, told: Option<Peer<RoleServer>>) -> Client {
        let connect = || {
            let (client, closed) = (link::client(name, true), CancellationToken::new());
            let changes = self.browser.watch(Some(client.clone()));
            let mut changes = Box::pin(changes.take_until(closed.clone().cancelled_owned()));
            tokio::spawn(async move {
                while changes.next().await.is_some() {
                    if let Some(peer) = &told {
                        _ = peer.notify_tool_list_changed().await;
                    }
                }
            });
            (client, closed.drop_guard())
        };
        self.connection.get_or_init(connect).0.clone()
    }

    fn client(&self, context: &Context) -> Client {
        let name = context.client_info().map(name_of).unwrap_or_default();
        match self.is_always_connected || self.connection.get().is_some() {
            true => self.connect(&name, None),
            false => link::client(&name, false),
        }
    }

    /// With no browser linked, a name may yet be a workflow's, and the call then says what to do.
    async fn is_unknown(&self, name: &str) -> bool {
        if name == PAGE_TOOL || Action::for_other_agents().any(|action| action.name() == name) {
            return false;
        }
        let saved = self.browser.workflows().await;
        saved.is_some_and(|saved| saved.workflows.iter().all(|it| it.tool.name != name))
    }
}

fn name_of(client: Implementation) -> String {
    let title = client.title.filter(|title| !title.trim().is_empty());
    title.unwrap_or(client.name)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools();
        ServerConfig::new(capabilities.enable_tool_list_changed().build())
            .with_server_info(Implementation::new(NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let agreed = self.negotiate_initialize(&request)?;
        self.connect(&name_of(request.client_info), Some(context.peer));
        Ok(agreed)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        self.client(&context);
        let tools = tools::list(self.browser.workflows().await);
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.into_owned();
        if self.is_unknown(&name).await {
            return Err(ErrorData::invalid_params(
                format!("No tool is named {name:?}."),
                None,
            ));
        }
        let updates = self.browser.call(Call {
            client: self.client(&context),
            job: Job::Tool {
                name: name.clone(),
                input: request.arguments.unwrap_or_default().into(),
            },
            request: self.connection.get().map(|_| json!(context.id).to_string()),
        });
        let parts = context.extensions.get::<Parts>();
        let hung_up = parts.and_then(|parts| parts.extensions.get::<HungUp>());
        let HungUp(hung_up) = hung_up.cloned().unwrap_or_default();
        let result = tokio::select! {
            // A result that is ready counts as delivered, so it is not to be dropped.
            biased;
            result = follow(updates, &context) => result,
            () = context.ct.cancelled() => None,
            () = hung_up.cancelled() => None,
        };
        let result = result.unwrap_or_else(|| Err("The call was cancelled.".into()));
        Ok(tools::result(&name, result).into())
    }

    async fn on_cancelled(
        &self,
        cancelled: CancelledNotificationParam,
        _: NotificationContext<RoleServer>,
    ) {
        if let Some((client, _)) = self.connection.get() {
            let request = json!(cancelled.request_id).to_string();
            self.browser.missed(client.clone(), request).await;
        }
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(asked.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let changes = self
            .browser
            .watch(None)
            .take_until(subscription.cancelled());
        let tell = async |()| drop(subscription.sink().notify_tool_list_changed().await);
        changes.for_each(tell).await;
        Ok(())
    }
}

/// Waits for a call's result, and meanwhile sends progress to a client that asked for it.
async fn follow(mut updates: Updates, context: &Context) -> Option<Result<Value, String>> {
    let (mut message, mut sent) = ("The browser is at work.".to_owned(), 0.0);
    loop {
        match tokio::time::timeout(PROGRESS_EVERY, updates.recv()).await {
            Ok(Some(Update::Ended(result))) => return Some(result),
            Ok(Some(Update::Progress(news))) => message = news,
            Ok(None) => return None,
            Err(_) => {}
        }
        if let Some(token) = context.meta.get_progress_token() {
            sent += 1.0;
            let progress = ProgressNotificationParam::new(token, sent).with_message(&message);
            _ = context.peer.notify_progress(progress).await;
        }
    }
}
