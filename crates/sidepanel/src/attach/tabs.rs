//! Reads or photographs a tab because the user asked.

use actions::Host;
use conversation::context::{Item, MAX_FILE_TEXT, MAX_PAGE_TEXT, clip};
use page::{
    PageError,
    attachments::{check_access, pdf, text},
    file_text,
};
use session::Tab;

use super::{files::why_unread, front::page_of, picture::Picture};
use crate::{tools, words};

/// Why a tab was not read.
enum Unread {
    NoAccess(String),
    Other(String),
}

impl From<String> for Unread {
    fn from(words: String) -> Self {
        Self::Other(words)
    }
}

pub async fn screenshot(tab: &Tab) -> Result<Picture, String> {
    let capture = async {
        check_access(&tab.url)
            .await
            .map_err(|error| explain(&error))?;
        let picture = match chrome::windows::capture_visible_tab(chrome::windows::CURRENT).await {
            Ok(data_url) => Picture::of_data_url(&data_url),
            Err(_) if Host::of_url(&tab.url).is_none() => Err(words::page_protected().into()),
            Err(refusal) if refusal.0.contains("activeTab") => {
                Err(words::screenshot_needs_click().into())
            }
            Err(refusal) => Err(words::page_failed(&refusal.0)),
        };
        Ok(picture?)
    };
    logged("attach_screenshot", tab, capture).await
}

/// A tab's full text. `purpose` names the read in the activity log.
pub async fn read(purpose: &str, tab: &Tab) -> Result<Item, String> {
    logged(purpose, tab, full_text(tab)).await
}

async fn logged<T>(
    purpose: &str,
    tab: &Tab,
    read: impl Future<Output = Result<T, Unread>>,
) -> Result<T, String> {
    let is_refusal = |error: &Unread| matches!(error, Unread::NoAccess(_));
    let read = tools::session()
        .logged(purpose, &tab.url, read, is_refusal)
        .await;
    match read {
        Ok(read) => Ok(read),
        Err(Unread::NoAccess(origin)) if check_access(&origin).await.is_err() => {
            Err(words::page_removed(&origin))
        }
        Err(Unread::NoAccess(origin)) => Err(words::page_no_access(&origin)),
        Err(Unread::Other(words)) => Err(words),
    }
}

async fn full_text(tab: &Tab) -> Result<Item, Unread> {
    let mut outcome = text(tab.id, MAX_PAGE_TEXT + 1).await;
    // Chrome would give a removed site back with no prompt, so that takes a press on "Allow".
    if let Err(PageError::NoAccess { origin }) = &outcome
        && check_access(origin).await.is_ok()
        && client::sites::request(origin).await
    {
        outcome = text(tab.id, MAX_PAGE_TEXT + 1).await;
    }
    let (text, by_site) = match outcome {
        Ok(text) if !text.whole.trim().is_empty() => {
            (clip(&text.whole, MAX_PAGE_TEXT), text.by_site)
        }
        Err(error @ (PageError::NoAccess { .. } | PageError::Closed | PageError::Blocked)) => {
            return Err(explain(&error));
        }
        outcome => match pdf(tab.id).await {
            Some(file) => match file_text::of(&file.bytes, MAX_FILE_TEXT).await {
                Ok(text) => (clip(&text, MAX_FILE_TEXT), Vec::new()),
                Err(cause) => return Err(why_unread(words::this_pdf(), cause).into()),
            },
            None => {
                return Err(outcome.map_or_else(
                    |error| explain(&error),
                    |_| Unread::Other(words::page_empty().into()),
                ));
            }
        },
    };
    Ok(Item::PageText {
        page: page_of(tab),
        text,
        by_site,
    })
}

fn explain(error: &PageError) -> Unread {
    Unread::Other(match error {
        PageError::NoAccess { origin } => return Unread::NoAccess(origin.clone()),
        PageError::Protected => words::page_protected().into(),
        PageError::Closed => words::page_closed().into(),
        PageError::Blocked => words::page_blocked().into(),
        other => words::page_failed(&other.to_string()),
    })
}
