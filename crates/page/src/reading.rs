//! `browser_read_page` and `browser_wait`.

use std::{rc::Rc, time::Duration};

use actions::{
    Output,
    outline::address,
    output::Text,
    parameters::{MAX_WAIT_SECONDS, ReadPage, Wait},
    reading::{PAGE_BYTES, part},
};

use crate::{
    background,
    clock::{Deadline, pause},
    error::{ActionError, PageError},
    executor::Executor,
    fetching::file_at,
    page_text::PageText,
};

impl Executor<'_> {
    pub async fn read_page(&self, call: ReadPage) -> Result<Output, ActionError> {
        if let Some((number, start)) = call.cursor.as_deref().and_then(|it| parse_cursor('f', it)) {
            return self.read_on(number, start, PAGE_BYTES).map(Output::Text);
        }
        if let Some(name) = call.file {
            let file = self.call.files().find(&name)?.clone();
            return self
                .read_file(&file, String::new(), PAGE_BYTES)
                .await
                .map(Output::Text);
        }
        let (reading, number, start) = match call.cursor {
            Some(cursor) => {
                let (number, start) =
                    parse_cursor('r', &cursor).ok_or(ActionError::UnknownCursor)?;
                let reading = self
                    .memory()
                    .readings
                    .get(number)
                    .ok_or(ActionError::UnknownCursor)?;
                self.reenter(&reading.top, call.tab_id).await?;
                (reading, number, start)
            }
            None => {
                let top = self.enter(call.tab_id).await?;
                if top.is_pdf {
                    let mut file = file_at(&top.url).await?;
                    file.name = self.call.files().keep(file.clone());
                    return self
                        .read_file(&file, address(&top.url), PAGE_BYTES)
                        .await
                        .map(Output::Text);
                }
                let reading = Rc::new(PageText::of(&top).await?);
                let mut memory = self.memory();
                reading
                    .links
                    .iter()
                    .for_each(|link| self.call.provenance().saw_link(link));
                (reading.clone(), memory.readings.keep(reading), 0)
            }
        };
        let (text, next) =
            part(&reading.markdown, start, PAGE_BYTES).ok_or(ActionError::UnknownCursor)?;
        for (host, piece) in reading.by_source(start, start + text.len()) {
            self.saw(host, piece);
        }
        Ok(Output::Text(Text {
            url: address(&reading.top.url),
            title: reading.top.title.clone(),
            text: text.to_owned(),
            next_cursor: next.map(|next| format!("r{number}-{next}")),
        }))
    }

    pub async fn wait(&self, call: Wait) -> Result<Output, ActionError> {
        let usual = if call.text.is_some() { 10.0 } else { 1.0 };
        let seconds = call.seconds.unwrap_or(usual).min(MAX_WAIT_SECONDS);
        let Some(text) = call.text else {
            if let Some(tab) = call.tab_id {
                chrome::tabs::get(tab.0).await?;
            }
            background::wait(
                self.call.tab(call.tab_id).ok(),
                Duration::from_secs_f64(seconds),
            )
            .await;
            let acted_on = self.memory().acted_on.clone();
            return Ok(Output::Waited {
                waited_seconds: seconds,
                downloads: match acted_on {
                    Some(document) => self.downloads_of(&document).await,
                    None => Vec::new(),
                },
            });
        };
        let top = self.enter(call.tab_id).await?;
        let wanted = comparable(&text);
        let deadline = Deadline::after(Duration::from_secs_f64(seconds));
        loop {
            let is_last_look = deadline.has_passed();
            let look = async { PageText::of(&self.enter(Some(top.tab)).await?).await };
            let appeared = match look.await {
                Ok(reading) => comparable(&reading.without_links()).contains(&wanted),
                Err(ActionError::Page(PageError::Replaced)) => false,
                Err(error) => return Err(error),
            };
            if appeared || is_last_look {
                return Ok(Output::Appeared { appeared });
            }
            pause(200).await;
        }
    }
}

fn parse_cursor(kind: char, cursor: &str) -> Option<(u32, usize)> {
    let (number, start) = cursor.trim().strip_prefix(kind)?.split_once('-')?;
    Some((number.parse().ok()?, start.parse().ok()?))
}

/// Without case, spacing or the marks that Markdown adds.
fn comparable(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !"[]`|\\".contains(*c))
        .flat_map(char::to_lowercase)
        .collect()
}
