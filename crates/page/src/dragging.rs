//! `browser_drag`: onto an element, to a point or by an offset, within a document or into another.

use actions::{ArgumentError, Operation, Output, Target, parameters::Drag};
use page_protocol::{Input, Point, Purpose, Report, Request};
use session::ToolError;

use crate::{error::ActionError, executor::Executor, pointing::Mention};

impl Executor<'_> {
    pub async fn drag(&self, call: Drag) -> Result<Output, ActionError> {
        let from = Mention::of("", call.index, call.x, call.y)?;
        let by = [call.by_x, call.by_y].map(Option::unwrap_or_default);
        let (target, to) = if call.to_index.is_none() && by != [0.0, 0.0] {
            let target = self.mentioned(from, call.tab_id, Purpose::Click).await?;
            let to = self.offset_from(&target, by, call.tab_id).await?;
            (target, to)
        } else {
            let to = Mention::of("to_", call.to_index, call.to_x, call.to_y)?;
            let to = self.mentioned(to, call.tab_id, Purpose::Inspect).await?;
            (self.mentioned(from, call.tab_id, Purpose::Click).await?, to)
        };
        if (target.index, target.spot) == (to.index, to.spot) {
            return Err(ArgumentError::invalid("to_index", "another element than `index`").into());
        }
        self.propose(Operation::Drag { target, to }).await
    }

    /// How far the pointer has to go, if the two are in different documents.
    pub async fn across_frames(
        &self,
        from: &Target,
        to: &Target,
    ) -> Result<Option<Point>, ActionError> {
        if self.listed(from.index)?.element.document.id
            == self.listed(to.index)?.element.document.id
        {
            return Ok(None);
        }
        let (end, start) = (self.point_on(to).await?, self.point_on(from).await?);
        Ok(Some([end[0] - start[0], end[1] - start[1]]))
    }

    /// Each document gets the events that it would from a real pointer, and the drag's data passes between.
    pub async fn drag_across(&self, input: &Input<'_>, by: Point) -> Result<Report, ActionError> {
        let held = self
            .dispatch(&input.lift(by).ok_or(ToolError::Declined)?)
            .await?;
        let input: Input = input.clone();
        let receive = input
            .receive(held.dragged.as_deref())
            .ok_or(ToolError::Declined)?;
        let received = self.dispatch(&receive).await?;
        let source = self.listed(input.target().index)?.element.document;
        source
            .call::<()>(&Request::LetGo {
                dropped: received.dropped,
            })
            .await?;
        Ok(received)
    }
}
