//! A tool call in plain words, from nothing but its input and result, so that a stored one reads
//! the same. Only what was done is told in the past tense.

use actions::{Action, Output};
use conversation::{answer::Step, context::one_line};
use serde_json::Value;

use crate::words;

const NAME_LENGTH: usize = 60;

struct Done<'a> {
    input: &'a Value,
    output: Output,
}

/// What it is called while it is under way or not done, and what is said once it is done.
fn words_of(action: Action) -> (&'static str, fn(&Done) -> Option<String>) {
    match action {
        Action::ListTabs => (words::try_list_tabs(), |_| {
            Some(words::did_list_tabs().into())
        }),
        Action::ReadPage => (words::try_read(), |it| match &it.output {
            Output::Text(file) if file.url.is_empty() => {
                Some(words::did_read_file(&text(&file.title)?))
            }
            _ => Some(words::did_read(&it.host()?)),
        }),
        Action::Screenshot => (words::try_screenshot(), |it| {
            Some(words::did_screenshot(&it.host()?))
        }),
        Action::GetElements => (words::try_look(), |it| Some(words::did_look(&it.host()?))),
        Action::Scroll => (words::try_scroll(), |_| Some(words::did_scroll().into())),
        Action::Wait => (words::try_wait(), |_| Some(words::did_wait().into())),
        Action::Hover => (words::try_hover(), |it| it.on_control(words::did_hover)),
        Action::SwitchTab => (words::try_switch(), |it| {
            Some(words::did_switch(&it.host()?))
        }),
        Action::OpenTab => (words::try_open(), |it| Some(words::did_open(&it.host()?))),
        Action::Navigate => (words::try_navigate(), |it| {
            Some(words::did_navigate(&it.host()?))
        }),
        Action::CloseTab => (words::try_close(), |_| Some(words::did_close().into())),
        Action::Click => (words::try_click(), |it| it.on_control(words::did_click)),
        Action::Type => (words::try_type(), |it| it.on_control(words::did_type)),
        Action::Select => (words::try_select(), |it| it.on_control(words::did_select)),
        Action::PressKey => (words::try_press(), |it| {
            Some(words::did_press(
                &text(it.input["key"].as_str()?)?,
                &it.host()?,
            ))
        }),
        Action::Drag => (words::try_drag(), |it| it.on_control(words::did_drag)),
        Action::FillForm => (words::try_fill(), |_| Some(words::did_fill().into())),
        Action::Upload => (words::try_upload(), |it| {
            Some(words::did_upload(
                &text(it.output.outcome()?.state.value.as_ref()?)?,
                &it.host()?,
            ))
        }),
        Action::SaveTable => (words::try_save_table(), |it| {
            let saved = it.output.outcome()?.saved.as_ref()?;
            Some(words::did_save_table(&saved.name, saved.rows))
        }),
        Action::HandOver => (words::try_hand_over(), |_| {
            Some(words::did_hand_over().into())
        }),
        Action::Plan => (words::try_plan(), |_| Some(words::did_plan().into())),
        Action::Save => (words::try_save(), |_| Some(words::did_save().into())),
    }
}

pub fn sentence(step: &Step) -> String {
    let done = step.typed_output().map(|output| Done {
        input: &step.input,
        output,
    });
    let said = done.and_then(|done| match step.action() {
        Some(action) => words_of(action).1(&done).map(|said| done.with_downloads(said)),
        None => Some(done.by_another_tool(&step.tool)),
    });
    said.unwrap_or_else(|| attempt(&step.tool))
}

pub fn attempt(tool: &str) -> String {
    match (Action::named(tool), tool) {
        (Some(action), _) => words_of(action).0,
        (None, "knowledge_query") => words::try_search(),
        (None, tool) => tool,
    }
    .to_owned()
}

fn text(text: &str) -> Option<String> {
    Some(one_line(text, NAME_LENGTH)).filter(|text| !text.is_empty())
}

impl Done<'_> {
    fn host(&self) -> Option<String> {
        self.output.host().map(String::from)
    }

    fn on_control(&self, say: fn(&str, &str) -> String) -> Option<String> {
        let target = self.output.outcome()?.target.as_ref()?;
        let name = text(&target.name).unwrap_or_else(|| words::unnamed(&target.role));
        Some(say(&name, &self.host()?))
    }

    fn with_downloads(&self, said: String) -> String {
        let names = Vec::from_iter(
            self.output
                .downloads()
                .iter()
                .filter_map(|it| text(&it.name)),
        );
        match names.is_empty() {
            true => said,
            false => words::did_download(&said, &names.join(", ")),
        }
    }

    fn by_another_tool(&self, tool: &str) -> String {
        match (tool, &self.output) {
            ("more_tools", _) => words::did_more_tools().into(),
            ("ask_user", _) => words::did_ask().into(),
            ("knowledge_query", _) => match self.input["query"].as_str().and_then(text) {
                Some(query) => words::did_search(&query),
                None => words::did_consult().into(),
            },
            (_, Output::Workflow(ran)) => {
                words::did_run_workflow(&one_line(&ran.workflow, NAME_LENGTH))
            }
            (_, Output::Capability(ran)) => words::did_use(&ran.capability),
            (_, Output::Other(ran)) if let Some(name) = ran["page_tool"].as_str() => {
                words::did_use(&one_line(name, NAME_LENGTH))
            }
            _ => words::did_use(tool),
        }
    }
}
