//! Finds what lies at a point of a tab, so that the gate judges that.

use actions::{ArgumentError, Index, Spot, TabId, Target};
use page_protocol::{Fault, Located, Point, Purpose, Request};
use session::Control;

use crate::{
    aim::expect,
    error::{ActionError, PageError},
    executor::Executor,
    frames::FrameFinder,
    outlining::control_of,
};

/// How a call names one of its targets.
#[derive(Clone, Copy)]
pub struct Mention {
    pub index: Option<Index>,
    pub point: Option<Point>,
}

impl Mention {
    /// `prefix` is that of the parameters' names.
    pub fn of(
        prefix: &str,
        index: Option<Index>,
        x: Option<f64>,
        y: Option<f64>,
    ) -> Result<Self, ArgumentError> {
        let missing = |name| Err(ArgumentError::Missing(format!("{prefix}{name}")));
        match (index, x, y) {
            (None, None, None) => missing("index"),
            (None, None, _) => missing("x"),
            (None, _, None) => missing("y"),
            _ => Ok(Self {
                index,
                point: x.zip(y).map(Point::from),
            }),
        }
    }
}

impl Executor<'_> {
    /// Some models fill in every parameter, so beside an index a point counts only if it is on that element.
    pub async fn mentioned(
        &self,
        Mention { index, point }: Mention,
        tab: Option<TabId>,
        purpose: Purpose,
    ) -> Result<Target, ActionError> {
        let found = match point {
            Some(point) => self.locate(tab, point, false).await,
            None => Err(Fault::Gone.into()),
        };
        match (index, found) {
            (Some(index), Ok((at, spot)))
                if self.listed(at)?.element == self.listed(index)?.element =>
            {
                self.target_at(index, spot).await
            }
            (Some(index), _) => self.target(index, tab, purpose).await,
            (None, found) => {
                let (index, spot) = found?;
                self.target_at(index, spot).await
            }
        }
    }

    /// What lies so far from where a drag takes hold of `from`, or at the viewport's edge.
    pub async fn offset_from(
        &self,
        from: &Target,
        [across, down]: Point,
        tab: Option<TabId>,
    ) -> Result<Target, ActionError> {
        let [x, y] = self.point_on(from).await?;
        let (index, spot) = self.locate(tab, [x + across, y + down], true).await?;
        self.target_at(index, spot).await
    }

    /// Where in its tab the pointer would be on a target.
    pub async fn point_on(&self, target: &Target) -> Result<Point, ActionError> {
        if let Some(spot) = target.spot {
            return Ok(spot.in_tab);
        }
        let listed = self.listed(target.index)?;
        let seen = self
            .aim(&listed.element, expect(&listed), Purpose::Hover)
            .await?;
        Ok(*seen.points.first().ok_or(Fault::Hidden)?)
    }

    /// The page may have scrolled, or put something else there, while the card waited.
    pub async fn check_spot(&self, target: &Target) -> Result<(), ActionError> {
        let Some(spot) = target.spot else {
            return Ok(());
        };
        let (index, now) = self.locate(Some(spot.tab), spot.in_tab, false).await?;
        let is_same =
            now == spot && self.listed(index)?.element == self.listed(target.index)?.element;
        is_same.then_some(()).ok_or(Fault::TargetChanged.into())
    }

    pub async fn control_under(&self, point: Point) -> Result<Control, ActionError> {
        let (index, _) = self.locate(None, point, false).await?;
        let listed = self.listed(index)?;
        let seen = (self.aim(&listed.element, expect(&listed), Purpose::Inspect)).await?;
        Ok(control_of(index, &seen.entry, &listed.element.document))
    }

    /// It is not scrolled to, since the point is one of the viewport as it stands.
    async fn target_at(&self, index: Index, spot: Spot) -> Result<Target, ActionError> {
        let target = self.target(index, Some(spot.tab), Purpose::Inspect).await?;
        self.saw(&target.host, &target.name);
        Ok(Target {
            spot: Some(spot),
            ..target
        })
    }

    async fn locate(
        &self,
        tab: Option<TabId>,
        point: Point,
        clamp: bool,
    ) -> Result<(Index, Spot), ActionError> {
        let mut document = self.enter(tab).await?;
        let mut found: Located = document.call(&Request::Locate { point, clamp }).await?;
        let (in_tab, tab_width, mut finder) =
            (found.point, found.viewport_width, FrameFinder::default());
        while let Some(point) = found.in_frame {
            document = match finder.inside(&document, &found.entry).await {
                Err(ActionError::Page(PageError::NoAccess { origin })) => {
                    self.ask_for_access(&origin).await?;
                    FrameFinder::default()
                        .inside(&document, &found.entry)
                        .await?
                }
                inner => inner?,
            };
            self.memory().note_frame(document.clone());
            found = document
                .call(&Request::Locate { point, clamp: true })
                .await?;
        }
        let spot = Spot {
            tab: document.tab,
            tab_width,
            in_tab,
            in_frame: found.point,
            corner: [found.rect[0], found.rect[1]].map(f64::round),
        };
        Ok((
            self.index_of(document, &found.entry).ok_or(Fault::Gone)?,
            spot,
        ))
    }
}
