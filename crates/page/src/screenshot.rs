//! `browser_screenshot`. What the model may not read is covered before the picture leaves the panel.

use std::{cell::Cell, rc::Rc, time::Duration};

use actions::{
    Index, Output, TabId,
    output::Image,
    parameters::{GetElements, Screenshot},
};
use chrome::{tabs, windows::capture_visible_tab};
use page_protocol::{FrameBox, Layout, Point, Rect, Request};
use serde::Serialize;
use serde_json::json;

use crate::{
    background::Front,
    clock::{Deadline, pause},
    document::{Document, Element},
    error::{ActionError, PageError},
    executor::Executor,
    fetching::file_at,
    file_reading::MAX_CHARACTERS,
    file_text,
    frames::FrameFinder,
    lazy,
    page_text::PageText,
};

/// Chrome takes two pictures a second at most.
const BETWEEN: Duration = Duration::from_millis(550);

thread_local! {
    static NEXT: Cell<Option<Deadline>> = const { Cell::new(None) };
}

/// As `ts/entry/picture.ts` takes them, in the top document's pixels.
#[derive(Default, Serialize)]
struct Marks {
    size: Point,
    labels: Vec<(Index, Rect)>,
    covers: Vec<Rect>,
}

/// Where a document's viewport lies in its tab's, and how much of it shows.
struct Window {
    document: Rc<Document>,
    viewport: Option<Rect>,
    clip: Rect,
}

impl Executor<'_> {
    pub async fn screenshot(&self, call: Screenshot) -> Result<Output, ActionError> {
        let top = self.enter(call.tab_id).await?;
        // Chrome can picture only the tab in front.
        let _users_own = match self.may_show(top.tab) {
            true => None,
            false => Front::before(top.tab).await,
        };
        tabs::activate(top.tab.0).await?;
        let mut taken = self.marked_picture(&top).await;
        if matches!(taken, Err(ActionError::NoCapture)) {
            // Nothing tells of a click on the toolbar icon, except that a picture can now be had.
            let is_granted = async { while capture(top.tab).await.is_err() {} };
            if self.call.ask_for_capture(&top.host, is_granted).await {
                tabs::activate(top.tab.0).await?;
                taken = self.marked_picture(&self.enter(Some(top.tab)).await?).await;
            }
        }
        taken.map(Output::Image)
    }

    async fn marked_picture(&self, top: &Rc<Document>) -> Result<Image, ActionError> {
        let page = self
            .outline(GetElements {
                tab_id: Some(top.tab),
                ..GetElements::default()
            })
            .await?;
        turn().await;
        let before = self.marks(top).await?;
        let picture = capture_now(top.tab).await?;
        // A field that moved meanwhile is covered in both places. This fails if the page has left.
        let mut marks = self.marks(top).await?;
        marks.covers.extend(before.covers);
        // The gate cannot read a picture, so it is told all the text that one could show.
        let text = PageText::of(top).await?;
        for (host, stretch) in text.by_source(0, text.markdown.len()) {
            self.saw(host, stretch);
        }
        if top.is_pdf {
            let text = file_text::of(&file_at(&top.url).await?.bytes, MAX_CHARACTERS).await;
            self.saw(&top.host, &text.unwrap_or_default());
        }
        let image = lazy::call("picture", |it| {
            it.mark_up(&picture, &json!(marks).to_string())
        })
        .await?;
        Ok(Image {
            page,
            width: marks.size[0] as u32,
            height: marks.size[1] as u32,
            image: image.as_string().unwrap_or_default(),
        })
    }

    async fn marks(&self, top: &Rc<Document>) -> Result<Marks, ActionError> {
        let (mut marks, mut finder) = (Marks::default(), FrameFinder::default());
        let mut waiting = vec![Window {
            document: top.clone(),
            viewport: None,
            clip: [0.0, 0.0, f64::MAX, f64::MAX],
        }];
        while let Some(window) = waiting.pop() {
            let layout: Layout = match window.document.call(&Request::Layout).await {
                Ok(layout) => layout,
                Err(error) if window.viewport.is_none() => return Err(error),
                Err(_) => {
                    marks.covers.push(window.clip);
                    continue;
                }
            };
            if window.viewport.is_none() {
                marks.size = layout.size;
            }
            let placed = |rect| window.placed(rect, layout.size);
            let shown = |rect| overlap(placed(rect), window.clip);
            for (id, rect) in layout.controls {
                let element = Element {
                    document: window.document.clone(),
                    id,
                };
                marks
                    .labels
                    .extend(self.memory().indices.of(&element).zip(shown(rect)));
            }
            marks
                .covers
                .extend(layout.secrets.into_iter().filter_map(shown));
            for FrameBox {
                entry,
                rect,
                viewport,
            } in layout.frames
            {
                let Some(clip) = shown(rect) else { continue };
                match (finder.inside(&window.document, &entry).await, viewport) {
                    (Ok(document), Some(viewport)) if !document.is_pdf => waiting.push(Window {
                        document,
                        viewport: Some(placed(viewport)),
                        clip,
                    }),
                    // Its site is not allowed, or what it shows cannot be known.
                    _ => marks.covers.push(clip),
                }
            }
        }
        Ok(marks)
    }
}

impl Window {
    fn placed(&self, [x, y, width, height]: Rect, size: Point) -> Rect {
        let [left, top, across, down] = self.viewport.unwrap_or([0.0, 0.0, size[0], size[1]]);
        let (across, down) = (across / size[0].max(1.0), down / size[1].max(1.0));
        [
            left + x * across,
            top + y * down,
            width * across,
            height * down,
        ]
    }
}

fn overlap(one: Rect, other: Rect) -> Option<Rect> {
    let [x, y] = [0, 1].map(|axis| one[axis].max(other[axis]));
    let [right, bottom] =
        [0, 1].map(|axis| (one[axis] + one[axis + 2]).min(other[axis] + other[axis + 2]));
    (right > x && bottom > y).then_some([x, y, right - x, bottom - y])
}

/// A tab as it is, with nothing covered, for the user's eyes alone.
pub async fn for_the_user(tab: TabId) -> Option<String> {
    capture(tab).await.ok()
}

async fn capture(tab: TabId) -> Result<String, ActionError> {
    turn().await;
    capture_now(tab).await
}

async fn turn() {
    while NEXT.get().is_some_and(|next| !next.has_passed()) {
        pause(50).await;
    }
    NEXT.set(Some(Deadline::after(BETWEEN)));
}

async fn capture_now(tab: TabId) -> Result<String, ActionError> {
    let window = async || match tabs::get(tab.0).await? {
        tab if tab.active => Ok::<_, ActionError>(tab.window_id),
        _ => Err(PageError::Failed("another tab came to the front".into()).into()),
    };
    let picture = capture_visible_tab(window().await?).await;
    NEXT.set(Some(Deadline::after(BETWEEN)));
    window().await?;
    picture.map_err(|refusal| match refusal.0.contains("activeTab") {
        true => ActionError::NoCapture,
        false => refusal.into(),
    })
}
