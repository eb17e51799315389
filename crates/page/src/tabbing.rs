//! Follows a press of Tab into a frame, or out of one.

use std::rc::Rc;

use page_protocol::{Handover, Input, Request};

use crate::{document::Document, error::ActionError, executor::Executor, frames::FrameFinder};

/// Each frame with nothing to focus takes two.
const MAX_HANDOVERS: usize = 40;

impl Executor<'_> {
    /// The focus stays on a frame that cannot be entered, as the outcome then shows.
    pub async fn pass_focus(
        &self,
        input: &Input<'_>,
        mut document: Rc<Document>,
        first: Handover,
    ) -> Result<(), ActionError> {
        let (mut handover, mut finder) = (Some(first), FrameFinder::default());
        for _ in 0..MAX_HANDOVERS {
            let (next, from) = match (handover, &document.holder) {
                (Some(Handover::Into(frame)), _) => {
                    (finder.inside(&document, &frame).await.ok(), None)
                }
                (Some(Handover::Out), Some(holder)) => {
                    (Some(holder.frame.document.clone()), Some(holder.frame.id))
                }
                _ => break,
            };
            let (Some(next), Some(tabbing)) = (next, input.tabbing(from)) else {
                break;
            };
            document = next;
            handover = document.call(&Request::PassFocus(tabbing)).await?;
        }
        Ok(())
    }
}
