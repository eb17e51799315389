//! One document in a tab, with the in-page script in it.

use std::{
    hash::{Hash, Hasher},
    rc::Rc,
    time::Duration,
};

use actions::{
    Host, TabId,
    outline::{Whereabouts, clip},
};
use chrome::{scripting::Frames, tabs};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    ActionError, PageError,
    clock::{Deadline, pause},
    injection::{Reply, Request, send, send_installing},
};

/// How long a tab may take to show its first document.
const COMMIT: Duration = Duration::from_secs(10);
/// After this long, a document that is still arriving is taken as it is.
const PARSING: Duration = Duration::from_secs(3);
/// How long one call may go on pausing and resuming.
const WORK: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Document {
    pub tab: TabId,
    /// Chrome's id for it, which no other document ever has: a call cannot reach its successor.
    pub id: String,
    pub url: String,
    pub title: String,
    pub host: Host,
    pub holder: Option<Holder>,
}

/// The frame element that shows a document.
#[derive(Debug)]
pub struct Holder {
    pub frame: Element,
    pub name: String,
    /// False when a frame that cannot be entered lies between the two.
    pub direct: bool,
}

#[derive(Debug, Clone)]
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

#[derive(Debug, Clone, Deserialize)]
pub struct Hello {
    pub url: String,
    pub origin: String,
    pub title: String,
    /// The document is still being parsed.
    pub parsing: bool,
    /// Stands for the document in messages that pages can see.
    pub token: String,
}

impl Hello {
    /// Blank, `srcdoc` and `blob:` documents have the site of their origin.
    pub fn host(&self) -> Option<Host> {
        Host::of_url(&self.url).or_else(|| Host::of_url(&self.origin))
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
                    Err(PageError::NoAccess { .. }) => {
                        return Err(PageError::NoAccess {
                            origin: origin_of(&info.url),
                        });
                    }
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
        let replies = send_installing(tab, Frames::Top, &Request::Hello).await?;
        let injected = replies.first().ok_or(PageError::Replaced)?;
        let hello: Hello = Reply::of(injected)
            .ok_or(PageError::Replaced)?
            .into_result()?;
        let host = hello.host().ok_or(PageError::Protected)?;
        let id = injected.document_id.clone();
        let document = Self {
            tab,
            id,
            url: hello.url,
            title: clip(&hello.title, 150),
            host,
            holder: None,
        };
        Ok((Rc::new(document), hello.parsing))
    }

    /// Makes a call, and resumes it each time that it pauses.
    pub async fn call<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<T, ActionError> {
        let deadline = Deadline::after(WORK);
        let mut reply = self.exchange(request).await?;
        while let Reply::Pause(milliseconds) = reply
            && !deadline.has_passed()
        {
            pause(milliseconds).await;
            reply = self.exchange(&Request::Resume).await?;
        }
        reply.into_result()
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        request: &Request<'_>,
    ) -> Result<Reply<T>, PageError> {
        let replies = send(self.tab, Frames::Document(&self.id), request).await?;
        replies
            .first()
            .and_then(Reply::of)
            .ok_or(PageError::Replaced)
    }

    /// This document, then each that holds it, up to the top.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |document| {
            Some(&document.holder.as_ref()?.frame.document)
        })
    }

    pub fn whereabouts(&self) -> Whereabouts {
        Whereabouts {
            url: self.url.clone(),
            frame: self.holder.as_ref().map(|holder| holder.name.clone()),
        }
    }
}

pub fn origin_of(url: &str) -> String {
    web_sys::Url::new(url).map_or_else(|_| url.to_owned(), |url| url.origin())
}
