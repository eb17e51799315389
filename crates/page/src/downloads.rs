//! Finds out what an action had the browser save, and keeps it to be read or uploaded.

use actions::{
    Host,
    download::{Head, suggests_file},
    file::{File, MAX_FILE_MIB, Origin, plain_name},
    outline::address,
    output::Download,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use page_protocol::{Request, Requested};

use crate::{access, document::Document, error::Unfetched, executor::Executor, fetching::fetch};

/// How much of a download's text comes with the outcome.
const OPENING_BYTES: usize = 2_000;
const POSTED: &str = "A form was sent and the page stayed, so a download may have begun. Chrome does not tell its name or content; ask the user.";
const NOT_ALLOWED: &str = "It may have been downloaded, but its site is not allowed; browser_open_tab on its address asks the user.";

impl Executor<'_> {
    /// Those that a document has begun since it was last asked.
    pub async fn downloads_of(&self, document: &Document) -> Vec<Download> {
        let request = Request::Downloads {
            max_bytes: MAX_FILE_MIB << 20,
        };
        let requested: Vec<Requested> = document.call(&request).await.unwrap_or_default();
        let mut downloads = Vec::new();
        for request in requested {
            downloads.extend(match request {
                Requested::Made {
                    name,
                    is_too_large,
                    media_type,
                    base64,
                } => {
                    let name = Head::default().name(Some(&name));
                    let file = base64
                        .and_then(|it| BASE64_STANDARD.decode(it).ok())
                        .map(|bytes| File {
                            name: name.clone(),
                            media_type,
                            bytes: bytes.into(),
                            origin: Origin::Site(document.host.clone()),
                        });
                    let why = if is_too_large {
                        Unfetched::TooLarge
                    } else {
                        Unfetched::Failed
                    };
                    Some(self.downloaded(name, file.ok_or(why)).await)
                }
                Requested::Linked { name, url } => Some(self.linked(&name, url).await),
                // A link that only does something, such as a vote, must not do it again.
                Requested::Visited { url, control } if !suggests_file(&url, &control) => {
                    self.call.provenance().saw_link(&url);
                    Some(not_fetched(&url))
                }
                Requested::Visited { url, .. } => {
                    self.download_at(&url, Some(&document.host)).await
                }
                Requested::Posted => Some(unread(String::new(), POSTED)),
            });
        }
        for Download { name, note, .. } in &downloads {
            self.saw(
                &document.host,
                &format!("{name} {}", note.as_deref().unwrap_or_default()),
            );
        }
        downloads
    }

    /// For an address that was loaded and did not become a page. `within` is a site that is allowed.
    pub async fn download_at(&self, url: &str, within: Option<&Host>) -> Option<Download> {
        let by_address = name_without_head(url, None);
        if Host::of_url(url).as_ref() != within && !access::is_allowed(url).await {
            return Some(unread(by_address, NOT_ALLOWED));
        }
        match fetch("HEAD", url).await {
            Ok(probe) if probe.head.status < 400 && !probe.head.is_download() => return None,
            Ok(_) => {}
            Err(error) => return Some(unread(by_address, error)),
        }
        match fetch("GET", url).await {
            Ok(fetched) if fetched.head.is_download() => {
                let name = fetched.head.name(None);
                Some(
                    self.downloaded(name.clone(), fetched.into_file(name).await)
                        .await,
                )
            }
            Ok(fetched) if fetched.head.status < 400 => None,
            _ => Some(unread(by_address, Unfetched::Failed)),
        }
    }

    async fn linked(&self, suggested: &str, url: String) -> Download {
        match fetch("GET", &url).await {
            Ok(fetched) => {
                let name = fetched.head.name(Some(suggested));
                if fetched.head.is_page_in_place_of(&name) {
                    return unread(name, Unfetched::Failed);
                }
                self.downloaded(name.clone(), fetched.into_file(name).await)
                    .await
            }
            Err(error) => unread(name_without_head(&url, Some(suggested)), error),
        }
    }

    async fn downloaded(&self, name: String, file: Result<File, Unfetched>) -> Download {
        let file = match file {
            Ok(file) => file,
            Err(error) => return unread(name, error),
        };
        let kept_as = self.call.files().keep(file.clone());
        let mut download = Download {
            note: (kept_as != name)
                .then(|| format!("Another file has that name, so call this one {kept_as:?}.")),
            name,
            bytes: Some(file.bytes.len()),
            ..Download::default()
        };
        match self.read_file(&file, String::new(), OPENING_BYTES).await {
            Ok(opening) => {
                (download.text, download.next_cursor) = (Some(opening.text), opening.next_cursor)
            }
            Err(error) => _ = download.note.get_or_insert(error.to_string()),
        }
        download
    }
}

/// What a file is called when its server has not answered, or may not be asked.
fn name_without_head(url: &str, suggested: Option<&str>) -> String {
    let head = Head {
        url: url.into(),
        ..Head::default()
    };
    head.name(suggested)
}

fn not_fetched(url: &str) -> Download {
    let note = format!(
        "The page asked for {} and stayed. If that was a download, browser_open_tab on it reads the file.",
        address(url)
    );
    unread(String::new(), note)
}

fn unread(name: String, why: impl ToString) -> Download {
    Download {
        name: plain_name(&name),
        note: Some(why.to_string()),
        ..Download::default()
    }
}
