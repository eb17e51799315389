//! `browser_save_table`: the rows go from the page to a file, and never through the model.

use std::time::Duration;

use actions::{
    Operation, Output, Permit, TabId, Target,
    file::{File, Origin},
    outline::clip,
    output::{Outcome, SavedTable},
    parameters::SaveTable,
    sheet::{MAX_PAGES, Sheet, Table, file_name, without_numbers},
};
use page_protocol::{Fault, Purpose};

use crate::{
    clock::{Deadline, pause},
    document::Document,
    error::ActionError,
    executor::Executor,
    page_text::PageText,
    saving::save_csv,
};

/// A station waits three minutes for a result.
const PAGING: Duration = Duration::from_secs(120);
/// How long the next page's rows may take to come.
const ARRIVAL: Duration = Duration::from_secs(6);
const RETURN: Duration = Duration::from_secs(1);
const ONE_PAGE: &str = "Only the rows on this page were saved. If the table has more pages, call again with the index of its Next button.";
const TOO_LONG: &str = "The table has more pages than one call takes; call again with another file for the rest, which begins with the last page saved.";
const NOTHING_NEW: &str = "The last click brought no new rows, so that was taken for the end.";

impl Executor<'_> {
    pub async fn save_table(&self, call: SaveTable) -> Result<Output, ActionError> {
        let top = self.enter(call.tab_id).await?;
        let tables = PageText::of(&top).await?.tables;
        let table = self.table(&tables, call.table.as_deref())?;
        let next = match call.index {
            Some(index) => Some(self.target(index, call.tab_id, Purpose::Inspect).await?),
            None => None,
        };
        if next.as_ref().is_some_and(|next| !next.may_turn_pages()) {
            return Err(ActionError::NoPager);
        }
        let (name, host) = (
            file_name(call.file.as_deref().unwrap_or(&top.title)),
            table.host.clone(),
        );
        let permit = self
            .permit(Operation::SaveTable {
                name: name.clone(),
                host: host.clone(),
                first_row: clip(&table.first_row(), 200),
                next: next.clone(),
            })
            .await?;
        top.check_access()?;

        let mut sheet = Sheet::new(table, tables);
        let note = match &next {
            // The rows so far are worth keeping, whatever stopped the rest.
            Some(next) => match self.gather(&mut sheet, &permit, next, top.tab).await {
                Ok(note) => note.map(str::to_owned),
                Err(ActionError::Fault(fault)) if fault.is_change() && sheet.pages() == 1 => {
                    return Err(fault.into());
                }
                Err(error) => Some(format!(
                    "The table may have more pages, which could not be reached: {error}"
                )),
            },
            None => Some(ONE_PAGE.into()),
        };
        let text = save_csv(&name, &sheet.rows()).await?;
        let name = self.call.files().keep(File {
            name,
            media_type: "text/csv".into(),
            bytes: text.into_bytes().into(),
            origin: Origin::Site(host.clone()),
        });
        let mut outcome = Outcome {
            changed: true,
            saved: Some(SavedTable {
                name,
                rows: sheet.rows().len(),
                pages: sheet.pages(),
            }),
            target: next.as_ref().map(Into::into),
            host: Some(host),
            ..Outcome::default()
        };
        outcome.state.note = note;
        Ok(outcome.into())
    }

    fn table(&self, tables: &[Table], words: Option<&str>) -> Result<Table, ActionError> {
        if tables.is_empty() {
            return Err(ActionError::NoTable);
        }
        Table::choose(tables, words.unwrap_or_default())
            .cloned()
            .ok_or_else(|| {
                let heading = |table: &Table| {
                    let heading = clip(&table.first_row(), 100);
                    self.saw(&table.host, &heading);
                    heading
                };
                ActionError::NoSuchTable(tables.iter().take(10).map(heading).collect())
            })
    }

    /// Turns the pages to the last. Returns what to say if that is in doubt.
    async fn gather(
        &self,
        sheet: &mut Sheet,
        permit: &Permit,
        shown: &Target,
        tab: TabId,
    ) -> Result<Option<&'static str>, ActionError> {
        let deadline = Deadline::after(PAGING);
        // The first click is on the very control that the card showed.
        let mut next = Some(shown.clone());
        while let Some(target) = next {
            if sheet.pages() >= MAX_PAGES || deadline.has_passed() {
                return Ok(Some(TOO_LONG));
            }
            let click = permit.next_page(target).ok_or(Fault::TargetChanged)?;
            for input in self.inputs(&click)? {
                match self.perform(&input).await {
                    Err(ActionError::Fault(
                        Fault::Disabled | Fault::IgnoresPointer | Fault::Hidden,
                    )) => return Ok(None),
                    clicked => clicked?,
                };
            }
            let patience = Deadline::after(ARRIVAL);
            while !sheet.add_from(&PageText::of(&Document::top(tab).await?).await?.tables) {
                if patience.has_passed() {
                    return Ok(Some(NOTHING_NEW));
                }
                pause(150).await;
            }
            // It may read "Loading" for a moment longer.
            let patience = Deadline::after(RETURN);
            next = self.next_again(shown, tab).await?;
            while next.is_none() && !patience.has_passed() {
                pause(150).await;
                next = self.next_again(shown, tab).await?;
            }
        }
        Ok(None)
    }

    /// The control of the same name, or the only one whose name differs in its numbers alone.
    async fn next_again(&self, shown: &Target, tab: TabId) -> Result<Option<Target>, ActionError> {
        if let Ok(same) = self.target(shown.index, Some(tab), Purpose::Inspect).await {
            return Ok(Some(same));
        }
        let words = without_numbers(&shown.name);
        let query = words
            .split(|c: char| !c.is_alphabetic())
            .max_by_key(|word| word.len());
        let mut alike = self
            .controls(Some(tab), query.filter(|word| !word.is_empty()))
            .await?;
        alike.retain(|it| it.role == shown.role && without_numbers(&it.name) == words);
        let named = || {
            alike
                .iter()
                .filter(|it| it.name == shown.name && !it.name.is_empty())
        };
        let control = match (
            named()
                .find(|it| it.context == shown.context)
                .or(named().next()),
            &alike[..],
        ) {
            (Some(control), _) | (None, [control]) => control,
            (None, []) => return Ok(None),
            (None, _) => return Err(Fault::Gone.into()),
        };
        self.target(control.index, Some(tab), Purpose::Inspect)
            .await
            .map(Some)
    }
}
