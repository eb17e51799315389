//! Reads a file for the model, a part at a time.

use std::rc::Rc;

use actions::{
    file::{File, Origin},
    output::Text,
    reading::part,
};

use crate::{access, error::ActionError, executor::Executor, file_text, memory::FileText};

/// As for a page.
pub const MAX_CHARACTERS: usize = 5_000_000;

impl Executor<'_> {
    /// The first `bytes` of its text.
    pub async fn read_file(
        &self,
        file: &File,
        url: String,
        bytes: usize,
    ) -> Result<Text, ActionError> {
        let reading = Rc::new(FileText {
            name: file.name.clone(),
            url,
            origin: file.origin.clone(),
            text: file_text::of(&file.bytes, MAX_CHARACTERS).await?,
        });
        let number = self.memory().file_readings.keep(reading);
        self.read_on(number, 0, bytes)
    }

    pub fn read_on(&self, number: u32, start: usize, bytes: usize) -> Result<Text, ActionError> {
        let reading = self
            .memory()
            .file_readings
            .get(number)
            .ok_or(ActionError::UnknownCursor)?;
        let (text, next) = part(&reading.text, start, bytes).ok_or(ActionError::UnknownCursor)?;
        match &reading.origin {
            Origin::Attached => self.call.provenance().saw_file(text),
            Origin::Site(host) => {
                access::check_host(host)?;
                self.saw(host, &format!("{} {text}", reading.name));
                self.call.provenance().saw_links_in(text);
            }
        }
        Ok(Text {
            url: reading.url.clone(),
            title: reading.name.clone(),
            text: text.to_owned(),
            next_cursor: next.map(|next| format!("f{number}-{next}")),
        })
    }
}
