//! A server that is reached over HTTP, as whoever is signed in to it.

use reqwest::header::AUTHORIZATION;
use reqwest::redirect::Policy;
use reqwest::{StatusCode, Url};
use rmcp::transport::auth::{AuthError, OAuthClientConfig};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{AuthClient, AuthorizationManager, StreamableHttpClientTransport};

use super::entry::Remote;
use super::fault::Fault;
use super::measured::Measured;
use super::records::Records;
use crate::limits::SERVER_MESSAGE_BYTES;

const REDIRECTS: usize = 5;

pub type Http = AuthClient<Measured>;

impl Remote {
    pub fn has_own_key(&self) -> bool {
        self.headers.contains_key(AUTHORIZATION)
    }

    /// It sends the entry's headers, and the stored token if there is one.
    pub async fn client(&self, records: &Records) -> Result<Http, Fault> {
        let mut http = crate::model::http_client()
            .default_headers(self.headers.clone())
            .redirect(Policy::custom(|attempt| {
                // Any other redirect would lose the message, or take the headers to another site.
                let keeps_body = matches!(
                    attempt.status(),
                    StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT
                );
                let stays =
                    (attempt.previous().iter()).all(|from| from.origin() == attempt.url().origin());
                match keeps_body && stays && attempt.previous().len() <= REDIRECTS {
                    true => attempt.follow(),
                    false => attempt.stop(),
                }
            }));
        if is_loopback(&self.url) {
            http = http.no_proxy();
        }
        if self.url.scheme() == "http" {
            // Reading the system's certificates takes a while, and it may have none.
            http = http.tls_certs_only([]);
        }
        let http = http.build().map_err(|error| Fault::of(&error))?;
        let manager = self
            .signed_in(records)
            .await
            .map_err(|error| Fault::of(&error))?;
        Ok(AuthClient::new(Measured(http), manager))
    }

    pub fn transport(&self, http: Http) -> StreamableHttpClientTransport<Http> {
        let config = StreamableHttpClientTransportConfig::with_uri(self.url.as_str())
            .max_sse_event_size(SERVER_MESSAGE_BYTES)
            .max_json_response_size(SERVER_MESSAGE_BYTES);
        StreamableHttpClientTransport::with_client(http, config)
    }

    /// One that holds no token.
    pub async fn manager(&self) -> Result<AuthorizationManager, AuthError> {
        // It builds clients of its own, which need the TLS provider that this installs.
        drop(crate::model::http_client());
        match self.oauth.allows_private_addresses {
            true => AuthorizationManager::new_allowing_private_addresses(self.url.clone()).await,
            false => AuthorizationManager::new(self.url.clone()).await,
        }
    }

    /// Stands for the address in a record, since that may hold a key.
    pub fn digest(&self) -> String {
        plugins::digest([self.url.as_str().as_bytes()])
    }

    async fn signed_in(&self, records: &Records) -> Result<AuthorizationManager, AuthError> {
        let mut manager = self.manager().await?;
        let Some(client) = records
            .client()
            .filter(|it| it.server == self.digest() && !self.has_own_key())
        else {
            return Ok(manager);
        };
        manager.set_credential_store(records.clone());
        if manager.initialize_from_store().await? {
            let mut config = OAuthClientConfig::new(client.id, client.redirect_uri);
            config.client_secret = client.secret;
            manager.configure_client(config)?;
        }
        Ok(manager)
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}
