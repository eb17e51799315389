//! What the panel attaches to a message: a page's selection, and its text.

use std::time::Duration;

use actions::{
    Host, TabId,
    file::{File, Origin},
    outline::clip,
};
use chrome::{scripting::Frames, tabs, timer::within};

use crate::{
    access, document::Document, error::PageError, fetching::file_at, injection, page_text::PageText,
};

const READING: Duration = Duration::from_secs(15);

/// Fails for a site that the user has taken back.
pub async fn check_access(url: &str) -> Result<(), PageError> {
    access::refresh().await;
    access::check(url)
}

/// The selected text, from whichever frame has the focus. A secret field's is never given.
pub async fn selection(tab: TabId) -> Result<String, PageError> {
    let (found, ()) = futures::join!(tabs::get(tab.0), access::refresh());
    let url = found?.url;
    access::check(&url)?;
    Host::of_url(&url).ok_or(PageError::Protected)?;
    let ask = |frames| injection::selection(tab, frames);
    match ask(Frames::Top).await {
        Ok(Some(text)) => Ok(text),
        // The focus is in one of its frames.
        Ok(None) => Ok(ask(Frames::All).await?.unwrap_or_default()),
        Err(PageError::NoAccess { .. }) => Err(access::no_access(&url)),
        Err(error) => Err(error),
    }
}

/// A page's visible text as Markdown, main content first.
pub struct Text {
    pub whole: String,
    /// Its stretches, each with the site of the frame that showed it.
    pub by_site: Vec<(Host, String)>,
}

pub async fn text(tab: TabId, max_chars: usize) -> Result<Text, PageError> {
    let read = async {
        access::refresh().await;
        let reading = PageText::of(&Document::top(tab).await?).await?;
        let whole = clip(&reading.markdown, max_chars);
        let end = reading.markdown.ceil_char_boundary(whole.len());
        let by_site = (reading.by_source(0, end))
            .map(|(host, stretch)| (host.clone(), stretch.to_owned()))
            .collect();
        Ok(Text { whole, by_site })
    };
    within(READING, read).await.ok_or(PageError::Blocked)?
}

/// The file that a tab shows, or `None` if that is not a PDF. Chrome's viewer gives a script no text.
pub async fn pdf(tab: TabId) -> Option<File> {
    let top = Document::top(tab).await.ok().filter(|top| top.is_pdf)?;
    let file = file_at(&top.url).await.ok()?;
    // Its text is taken for the tab's, so a redirect must not have led to another site.
    (file.origin == Origin::Site(top.host.clone())).then_some(file)
}
