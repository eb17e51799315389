//! Finds out which document each frame element shows.
//!
//! Chrome does not say without a further permission. So every document that the extension can
//! enter posts a token to its ancestors, and each notes through which of its frames it came.

use std::{collections::HashMap, rc::Rc, time::Duration};

use actions::{Host, TabId, outline::Entry};
use chrome::scripting::{Frames, Injected};
use futures::future::join_all;
use page_protocol::{Heard, Hello, Occupants, Reply, Request};

use crate::{
    access,
    clock::{Deadline, pause},
    document::{Document, Element, Holder},
    error::{ActionError, PageError},
    injection::{reply_of, responsive_documents, send, send_installing},
};

/// Messages travel between processes apart from the calls that sent them.
const DELIVERY: Duration = Duration::from_millis(600);
const MAX_DEPTH: usize = 16;

/// What a frame element holds.
pub struct Contents {
    pub documents: Vec<Rc<Document>>,
    /// Why its own document is not among them. Frames inside that one may still be.
    pub barrier: Option<Barrier>,
}

pub enum Barrier {
    NoAccess,
    Sealed,
}

struct Member {
    id: String,
    hello: Hello,
    /// The nearest ancestor that heard from it, and how many levels up that is.
    parent: Option<(String, usize)>,
}

/// One action's knowledge of a tab's frames, gathered when the first frame is met.
#[derive(Default)]
pub struct FrameFinder(Option<HashMap<String, Member>>);

impl FrameFinder {
    pub async fn contents(&mut self, frame: &Element, name: &str, origin: &str) -> Contents {
        let parent = &frame.document;
        if self.0.is_none() {
            self.0 = Some(take(parent.tab).await);
        }
        let Occupants { tokens, source } = parent
            .call(&Request::Occupants { id: frame.id })
            .await
            .unwrap_or_default();
        let members = tokens
            .iter()
            .filter_map(|token| self.0.as_ref()?.get(token));
        let document = |Member {
                            id,
                            hello,
                            parent: heard_by,
                        }: &Member| {
            let (_, hops) = heard_by.as_ref().filter(|(id, _)| *id == parent.id)?;
            let direct = *hops == 1;
            // A sandboxed `srcdoc` or a `data:` frame has no origin of its own, and is its parent's
            // work, unless another site was loaded there and has turned itself into one.
            let is_parents = direct && hello.url.split('#').next() == source.split('#').next();
            let (host, site) = (hello.site())
                .or_else(|| is_parents.then(|| (parent.host.clone(), parent.site.as_str())))?;
            access::check(site).ok()?;
            let holder = Some(Holder {
                frame: frame.clone(),
                name: name.to_owned(),
                direct,
            });
            let (url, title) = (hello.url.clone(), hello.title.clone());
            Some(Rc::new(Document {
                tab: parent.tab,
                id: id.clone(),
                url,
                title,
                host,
                site: site.to_owned(),
                is_pdf: hello.is_pdf,
                has_webmcp: hello.has_webmcp,
                holder,
            }))
        };
        let documents: Vec<_> = members
            .filter_map(document)
            .filter(|d| d.lineage().count() <= MAX_DEPTH)
            .collect();
        let entered = documents
            .iter()
            .any(|document| document.holder.as_ref().is_some_and(|h| h.direct));
        let barrier = if entered {
            None
        } else {
            Some(barrier(origin).await)
        };
        Contents { documents, barrier }
    }

    /// The document that a frame element itself shows.
    pub async fn inside(
        &mut self,
        document: &Rc<Document>,
        frame: &Entry,
    ) -> Result<Rc<Document>, ActionError> {
        let origin = frame.frame.clone().unwrap_or_default();
        let element = Element {
            document: document.clone(),
            id: frame.id,
        };
        let mut contents = self.contents(&element, &frame.name, &origin).await;
        match contents.barrier {
            None => contents.documents.pop().ok_or(ActionError::SealedFrame),
            Some(Barrier::NoAccess) => Err(PageError::NoAccess { origin }.into()),
            Some(Barrier::Sealed) => Err(ActionError::SealedFrame),
        }
    }
}

async fn barrier(origin: &str) -> Barrier {
    match Host::of_url(origin) {
        Some(_) if !access::is_allowed(origin).await => Barrier::NoAccess,
        _ => Barrier::Sealed,
    }
}

/// Has each document post its token. One that hangs is left out.
async fn announce(tab: TabId, round: f64) -> Vec<Injected> {
    let request = Request::Announce { round };
    match send_installing(tab, Frames::All, &request).await {
        Err(PageError::Blocked) => {}
        replies => return replies.unwrap_or_default(),
    }
    let documents = responsive_documents(tab).await;
    let ask_each = async |request| {
        let asked = documents
            .iter()
            .map(|id| send_installing(tab, Frames::Document(id), request));
        join_all(asked)
            .await
            .into_iter()
            .flatten()
            .flatten()
            .collect::<Vec<_>>()
    };
    // All must be listening before any of them posts.
    ask_each(&Request::Hello).await;
    ask_each(&request).await
}

/// The tab's documents by token.
async fn take(tab: TabId) -> HashMap<String, Member> {
    let round = js_sys::Math::random();
    let replies = announce(tab, round).await;
    let mut members = HashMap::new();
    for injected in replies.iter().filter(|injected| injected.frame_id != 0) {
        if let Some(Reply::<Hello>::Done(hello)) = reply_of(injected) {
            members.insert(
                hello.token.clone(),
                Member {
                    id: injected.document_id.clone(),
                    hello,
                    parent: None,
                },
            );
        }
    }
    let deadline = Deadline::after(DELIVERY);
    let request = Request::Heard { round };
    while members
        .values()
        .any(|member| !matches!(member.parent, Some((_, 1))))
    {
        let is_last_try = deadline.has_passed();
        let asked = replies
            .iter()
            .map(|injected| send(tab, Frames::Document(&injected.document_id), &request));
        for injected in join_all(asked).await.into_iter().flatten().flatten() {
            let Some(Reply::<Vec<Heard>>::Done(heard)) = reply_of(&injected) else {
                continue;
            };
            for Heard { token, hops } in heard {
                if let Some(member) = members.get_mut(&token)
                    && member
                        .parent
                        .as_ref()
                        .is_none_or(|(_, nearest)| hops < *nearest)
                {
                    member.parent = Some((injected.document_id.clone(), hops));
                }
            }
        }
        if is_last_try {
            break;
        }
        pause(10).await;
    }
    members
}
