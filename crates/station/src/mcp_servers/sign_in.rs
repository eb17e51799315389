//! OAuth sign-in to a remote server, in the user's browser, which comes back to a loopback port.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::RawQuery;
use axum::routing::get;
use reqwest::Url;
use rmcp::transport::auth::{
    AuthError, AuthorizationRequest, AuthorizationSession, CredentialStore,
    InMemoryCredentialStore, WWWAuthenticateParams,
};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::entry::Remote;
use super::fault::Fault;
use super::records::{Client, Records};
use super::server::Server;
use crate::secret::random_hex;
use crate::store::blocking;

const CLIENT_NAME: &str = "Greenhouse Bridge";
const WAIT: Duration = Duration::from_secs(5 * 60);

/// One that waits for the user. Until it succeeds, an earlier sign-in stays as it is.
pub struct SignIn {
    server: Arc<Server>,
    session: AuthorizationSession,
    client: Client,
    tokens: InMemoryCredentialStore,
    listener: TcpListener,
}

impl SignIn {
    pub async fn begin(server: Arc<Server>) -> Result<Self, String> {
        let refusal = |cause: String| format!("Cannot sign in to {}: {cause}.", server.name());
        let (remote, challenge) = server.challenge().await.map_err(refusal)?;
        let port = remote.oauth.callback_port;
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let bound = bound.and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) =
            bound.map_err(|error| refusal(format!("cannot listen on port {port} ({error})")))?;
        let (tokens, redirect) = (
            InMemoryCredentialStore::new(),
            format!("http://{address}/callback"),
        );
        let records = &server.spec().records;
        let prepared = prepare(remote, records, challenge, redirect, tokens.clone()).await;
        let (session, client) = prepared.map_err(|error| refusal(explain(&server, &error)))?;
        if !Url::parse(&session.auth_url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        {
            return Err(refusal("its sign-in page is not a web address".into()));
        }
        Ok(Self {
            server,
            session,
            client,
            tokens,
            listener,
        })
    }

    /// Where the user is to go.
    pub fn page(&self) -> &str {
        &self.session.auth_url
    }

    /// Waits for the browser to come back, and tells it the outcome too.
    pub async fn finish(self) -> Result<String, String> {
        let Self {
            server,
            session,
            client,
            tokens,
            listener,
        } = self;
        let expected = parameter(&session.auth_url, "state");
        let (arrivals, mut arrived) = mpsc::channel(1);
        let redirect = client.redirect_uri.clone();
        let callback = async move |RawQuery(query): RawQuery| {
            let url = format!("{redirect}?{}", query.unwrap_or_default());
            let (reply, replied) = oneshot::channel();
            // Any page can send a browser here, and must not be able to end the sign-in.
            if parameter(&url, "state") == expected {
                let _ = arrivals.send((url, reply)).await;
            } else {
                drop(reply);
            }
            replied.await.unwrap_or_else(|_| {
                "This is not the sign-in that the station is waiting for.".to_owned()
            })
        };
        let over = CancellationToken::new();
        let serving = axum::serve(listener, Router::new().route("/callback", get(callback)));
        let serving = tokio::spawn(
            serving
                .with_graceful_shutdown(over.clone().cancelled_owned())
                .into_future(),
        );
        let (ending, name) = (over.drop_guard(), server.name());
        let Ok(Some((url, reply))) = timeout(WAIT, arrived.recv()).await else {
            return Err(format!(
                "Nobody signed in to {name} within {} minutes.",
                WAIT.as_secs() / 60
            ));
        };
        let exchange = async {
            if let Some(refusal) = parameter(&url, "error_description").or(parameter(&url, "error"))
            {
                return Err(AuthError::AuthorizationFailed(refusal));
            }
            session.handle_callback_url(&url).await?;
            let tokens = tokens
                .load()
                .await?
                .ok_or(AuthError::AuthorizationRequired)?;
            let stored = blocking(|| server.spec().records.sign_in(&client, &tokens));
            stored.map_err(|error| AuthError::CredentialStoreError(error.to_string()))
        };
        let outcome = match exchange.await {
            Ok(()) => Ok(format!("Signed in to {name}.")),
            Err(error) => Err(format!(
                "The sign-in to {name} failed: {}.",
                explain(&server, &error)
            )),
        };
        let (Ok(words) | Err(words)) = &outcome;
        let _ = reply.send(format!("{words} You can close this tab."));
        drop((ending, arrived));
        let _ = timeout(Duration::from_secs(1), serving).await;
        outcome
    }
}

async fn prepare(
    remote: &Remote,
    records: &Records,
    challenge: Option<String>,
    redirect: String,
    tokens: InMemoryCredentialStore,
) -> Result<(AuthorizationSession, Client), AuthError> {
    let (oauth, mut manager) = (&remote.oauth, remote.manager().await?);
    manager.set_credential_store(tokens);
    let metadata = manager
        .resolve_metadata_from_challenge(challenge.as_deref())
        .await?
        .metadata;
    let takes_document = metadata
        .additional_fields
        .get("client_id_metadata_document_supported")
        .is_some_and(|it| *it == true);
    let earlier = records.tokens().filter(|it| it.issuer == metadata.issuer);
    manager.set_metadata(metadata);
    let mut scopes = match &oauth.scopes[..] {
        [] => manager.select_initial_scopes(&[]).await,
        chosen => chosen.to_vec(),
    };
    // A demand for one more scope must not cost those that were granted.
    if let Some(demand) = challenge
        .map(|it| WWWAuthenticateParams::parse(&it, &remote.url))
        .filter(|it| it.is_insufficient_scope())
    {
        scopes.extend(
            demand
                .scope
                .iter()
                .flat_map(|it| it.split_whitespace())
                .map(str::to_owned),
        );
        scopes.extend(earlier.into_iter().flat_map(|it| it.granted_scopes));
        scopes.sort();
        scopes.dedup();
    }
    let (id, secret) = match (&oauth.client_id, &oauth.client_metadata_url) {
        (Some(id), _) => (
            id.clone(),
            oauth
                .client_secret
                .as_ref()
                .map(|it| it.expose().to_owned()),
        ),
        (None, Some(document)) if takes_document => (document.clone(), None),
        // Done here, since a session keeps to itself the secret that a refresh will need.
        _ => {
            let wanted = Vec::from_iter(scopes.iter().map(String::as_str));
            let registered = manager
                .register_client(CLIENT_NAME, &redirect, &wanted)
                .await?;
            (registered.client_id, registered.client_secret)
        }
    };
    let mut request = AuthorizationRequest::new(&redirect)
        .with_preregistered_client(&id)
        .with_scopes(scopes)
        .with_initial_scope_selection();
    request.client_secret.clone_from(&secret);
    let session = Box::pin(AuthorizationSession::new(manager, request))
        .await
        .map_err(|(_, error)| error)?;
    let client = Client {
        sign_in: random_hex::<8>(),
        server: remote.digest(),
        id,
        secret,
        redirect_uri: redirect,
    };
    Ok((session, client))
}

fn explain(server: &Server, error: &AuthError) -> String {
    let cause = server.explain(&Fault::of(error));
    match error {
        AuthError::RegistrationFailed(_) => format!(
            "{cause}. If it wants a client that you registered, give that with `mcp add --client-id`; if it wants a key, with `--header`"
        ),
        _ => cause,
    }
}

fn parameter(url: &str, name: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    url.query_pairs()
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}
