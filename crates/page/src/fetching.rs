//! Gets the file at an address. Chrome hands an extension neither a download nor a PDF that a tab
//! shows, so each is fetched once more.

use std::time::Duration;

use actions::{
    Host,
    download::Head,
    file::{File, MAX_FILE_MIB, Origin},
};
use chrome::timer::within;
use client::{ApiError, Chunks, site_file};

use crate::{access, error::Unfetched};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Fetched {
    pub head: Head,
    host: Host,
    content: Chunks,
}

/// A redirect must not bring in the file of a site that the user has not allowed.
pub async fn fetch(method: &str, url: &str) -> Result<Fetched, Unfetched> {
    let asked = Host::of_url(url)
        .filter(|_| access::check(url).is_ok())
        .ok_or(Unfetched::Failed)?;
    let reply = within(PATIENCE, site_file::request(method, url)).await;
    let (head, content) = reply.flatten().ok_or(Unfetched::Failed)?;
    match Host::of_url(&head.url) {
        Some(host) if host == asked || access::is_allowed(&head.url).await => Ok(Fetched {
            head,
            host,
            content,
        }),
        _ => Err(Unfetched::Failed),
    }
}

impl Fetched {
    pub async fn into_file(mut self, name: String) -> Result<File, Unfetched> {
        match within(PATIENCE, self.content.read_within(MAX_FILE_MIB)).await {
            Some(Ok(bytes)) if self.head.has_content() => Ok(File {
                name,
                media_type: self.head.media_type,
                bytes: bytes.into(),
                origin: Origin::Site(self.host),
            }),
            Some(Err(ApiError::TooLarge { .. })) => Err(Unfetched::TooLarge),
            _ => Err(Unfetched::Failed),
        }
    }
}

pub async fn file_at(url: &str) -> Result<File, Unfetched> {
    let fetched = fetch("GET", url).await?;
    let name = fetched.head.name(None);
    fetched.into_file(name).await
}
