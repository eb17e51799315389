//! All that the model is told beside a question.

use actions::{Host, output::PageOutline};

use crate::{
    answer::Answer,
    context::{self, Item, Page},
    resumption::recap,
};

pub struct Hint<'a> {
    /// The earlier answers, oldest first, for a station that neither guides nor replays steps.
    pub unguided: Option<Vec<&'a Answer>>,
    /// The user's standing instructions, each with its site if it has one.
    pub instructions: Vec<(Option<Host>, String)>,
    /// A sentence with the user's date, time and time zone.
    pub now: String,
    pub items: &'a [Item],
    /// The names by which the attached files can be uploaded.
    pub files: Vec<String>,
    /// The request that the model is to go on with.
    pub resumes: Option<&'a str>,
}

impl Hint<'_> {
    /// What changes least comes first, for the sake of the model server's cache.
    pub fn text(self) -> String {
        let mut parts = Vec::new();
        if let Some(earlier) = self.unguided {
            parts.push(guidance::BROWSING.to_owned());
            parts.extend(recap(earlier.into_iter()).map(|steps| context::earlier_steps(&steps)));
        }
        parts.extend(self.instructions.iter().map(|(site, text)| match site {
            Some(site) => {
                format!("The user's own standing instruction, for work on {site} only:\n{text}")
            }
            None => format!("The user's own standing instruction:\n{text}"),
        }));
        parts.push(self.now);
        parts.extend(context::hint(self.items));
        if !self.files.is_empty() {
            parts.push(format!(
                "{}{}.",
                guidance::UPLOADABLE,
                serde_json::json!(self.files)
            ));
        }
        parts.extend(self.resumes.map(context::resuming));
        parts.join("\n\n")
    }
}

impl From<PageOutline> for Item {
    fn from(look: PageOutline) -> Self {
        Self::Outline {
            page: Page {
                url: look.url,
                title: look.title,
            },
            elements: look.elements.unwrap_or_default().0,
            next_cursor: look.next_cursor,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_station_that_does_not_guide_is_sent_the_instructions_and_they_come_first() {
        let text = |unguided| {
            Hint {
                unguided,
                instructions: Vec::new(),
                now: "Noon.".into(),
                items: &[],
                files: Vec::new(),
                resumes: None,
            }
            .text()
        };
        assert_eq!(text(None), "Noon.");
        assert_eq!(
            text(Some(Vec::new())),
            format!("{}\n\nNoon.", guidance::BROWSING)
        );
    }
}
