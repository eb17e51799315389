//! One document in a tab, with the in-page script in it.

use std::{
    hash::{Hash, Hasher},
    pin::pin,
    rc::Rc,
    time::Duration,
};

use actions::{
    Host, TabId,
    outline::{Location, clip},
};
use chrome::{scripting::Frames, tabs};
use futures::future::{Either, select};
use page_protocol::{Hello, Reply, Request};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    access,
    clock::{Deadline, pause},
    error::{ActionError, PageError},
    injection::{PROMPT, reply_of, result_of, send, send_installing},
};

/// How long a tab may take to show its first document.
const COMMIT: Duration = Duration::from_secs(10);
/// After this long, a document that is still arriving is taken as it is.
const PARSING: Duration = Duration::from_secs(3);
/// How long one call may go on pausing and resuming.
const WORK: Duration = Duration::from_secs(60);

#[derive(Debug, Serialize, Deserialize)]
pub struct Document {
    pub tab: TabId,
    /// Chrome's id for it, which no other document ever has: a call cannot reach its successor.
    pub id: String,
    pub url: String,
    pub title: String,
    pub host: Host,
    /// An address on its site, which its own need not be.
    pub site: String,
    pub is_pdf: bool,
    pub has_webmcp: bool,
    pub holder: Option<Holder>,
}

/// The frame element that shows a document.
#[derive(Debug, Serialize, Deserialize)]
pub struct Holder {
    pub frame: Element,
    pub name: String,
    /// False when a frame that cannot be entered lies between the two.
    pub direct: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Element {
    pub document: Rc<Document>,
    pub id: u32,
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.document.id == other.document.id
    }
}

impl Eq for Element {}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.id, &self.document.id).hash(state);
    }
}

impl Document {
    /// The tab's top document. One that is on its way is waited for.
    pub async fn top(tab: TabId) -> Result<Rc<Self>, PageError> {
        let (parsed_by, deadline) = (Deadline::after(PARSING), Deadline::after(COMMIT));
        loop {
            let info = tabs::get(tab.0).await?;
            if info.status == tabs::Status::Unloaded {
                // Chrome discarded it to save memory, and would reload it when next shown.
                tabs::reload(tab.0).await?;
            } else if Host::of_url(&info.url).is_some() {
                match Self::greet(tab).await {
                    Ok((document, parsing)) if !parsing || parsed_by.has_passed() => {
                        return Ok(document);
                    }
                    Ok(_) | Err(PageError::Replaced) => {}
                    Err(PageError::NoAccess { .. }) => return Err(access::no_access(&info.url)),
                    Err(error) => return Err(error),
                }
            } else if info.pending_url.as_deref().and_then(Host::of_url).is_none() {
                return Err(PageError::Protected);
            }
            if deadline.has_passed() {
                return Err(PageError::NotLoaded);
            }
            pause(100).await;
        }
    }

    /// The present top document, and whether it is still being parsed.
    pub async fn greet(tab: TabId) -> Result<(Rc<Self>, bool), PageError> {
        if access::is_any_blocked() {
            access::check(&tabs::get(tab.0).await?.url)?;
        }
        let replies = send_installing(tab, Frames::Top, &Request::Hello).await?;
        let injected = replies.first().ok_or(PageError::Replaced)?;
        let hello: Hello = result_of(reply_of(injected).ok_or(PageError::Replaced)?)?;
        let (host, site) = hello.site().ok_or(PageError::Protected)?;
        let site = site.to_owned();
        access::check(&site)?;
        let id = injected.document_id.clone();
        let document = Self {
            tab,
            id,
            url: hello.url,
            title: clip(&hello.title, 150),
            host,
            site,
            is_pdf: hello.is_pdf,
            has_webmcp: hello.has_webmcp,
            holder: None,
        };
        Ok((Rc::new(document), hello.parsing))
    }

    /// Makes a call, and resumes it each time that it pauses.
    pub async fn call<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<T, ActionError> {
        if !matches!(request, Request::Release) {
            self.check_access()?;
        }
        let deadline = Deadline::after(WORK);
        let mut reply = self.exchange(request).await?;
        while !deadline.has_passed() {
            let allowed = match &reply {
                Reply::Pause(milliseconds) => {
                    pause((*milliseconds).into()).await;
                    false
                }
                Reply::Choosing(label) => {
                    matches!(request, Request::Perform(input) if input.permit().covers_option(label))
                }
                _ => break,
            };
            reply = self.exchange(&Request::Resume { allowed }).await?;
        }
        result_of(reply)
    }

    pub fn check_access(&self) -> Result<(), PageError> {
        access::check(&self.site)?;
        self.holder
            .as_ref()
            .map_or(Ok(()), |holder| holder.frame.document.check_access())
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        request: &Request<'_>,
    ) -> Result<Reply<T>, PageError> {
        let call = pin!(send(self.tab, Frames::Document(&self.id), request));
        let replies = match request {
            Request::Perform(_) | Request::RunTool(_) | Request::Resume { .. } => {
                match select(pin!(self.frozen()), call).await {
                    Either::Left(_) => return Err(PageError::Blocked),
                    Either::Right((replies, _)) => replies?,
                }
            }
            _ => call.await?,
        };
        replies
            .first()
            .and_then(reply_of)
            .ok_or(PageError::Replaced)
    }

    /// Ends once an unanswered call is explained: the tab has moved on, and frozen this document.
    async fn frozen(&self) {
        let address = async || tabs::get(self.tab.0).await.ok().map(|tab| tab.url);
        let before = address().await;
        pause(PROMPT.as_millis() as u64).await;
        while address().await == before {
            pause(300).await;
        }
    }

    /// This document, then each that holds it, up to the top.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |document| {
            Some(&document.holder.as_ref()?.frame.document)
        })
    }

    pub fn location(&self) -> Location {
        Location {
            url: self.url.clone(),
            frame: self.holder.as_ref().map(|holder| holder.name.clone()),
        }
    }
}
