//! A tool call in plain words, from nothing but its input and result, so that a stored one reads
//! the same. Only what was done is told in the past tense.

use actions::Host;
use bridge::chat::{answer::Step, context::one_line};
use serde_json::Value;

use crate::words;

const NAME_LENGTH: usize = 60;

pub fn sentence(step: &Step) -> String {
    step.output()
        .and_then(|output| done(step, output))
        .unwrap_or_else(|| attempt(&step.tool))
}

fn text(value: &Value) -> Option<String> {
    value
        .as_str()
        .map(|text| one_line(text, NAME_LENGTH))
        .filter(|text| !text.is_empty())
}

fn done(step: &Step, output: &Value) -> Option<String> {
    let host = || match output["host"].as_str() {
        Some(host) => Some(host.to_owned()),
        None => Some(Host::of_url(output["url"].as_str()?)?.to_string()),
    };
    let target = &output["target"];
    let name = || text(&target["name"]).or_else(|| Some(words::unnamed(target["role"].as_str()?)));
    Some(match step.tool.as_str() {
        "browser_click" => words::did_click(&name()?, &host()?),
        "browser_type" => words::did_type(&name()?, &host()?),
        "browser_select" => words::did_select(&name()?, &host()?),
        "browser_hover" => words::did_hover(&name()?, &host()?),
        "browser_drag" => words::did_drag(&name()?, &host()?),
        "browser_press_key" => words::did_press(&text(&step.input["key"])?, &host()?),
        "browser_fill_form" => words::did_fill().into(),
        "browser_read_page" => words::did_read(&host()?),
        "browser_get_elements" => words::did_look(&host()?),
        "browser_open_tab" => words::did_open(&host()?),
        "browser_navigate" => words::did_navigate(&host()?),
        "browser_switch_tab" => words::did_switch(&host()?),
        "browser_close_tab" => words::did_close().into(),
        "browser_list_tabs" => words::did_list_tabs().into(),
        "browser_scroll" => words::did_scroll().into(),
        "browser_wait" => words::did_wait().into(),
        "browser_plan" => words::did_plan().into(),
        "more_tools" => words::did_more_tools().into(),
        "save_to_knowledge" => words::did_save().into(),
        "knowledge_query" => text(&step.input["query"]).map_or_else(
            || words::did_consult().into(),
            |query| words::did_search(&query),
        ),
        "ask_user" => words::did_ask().into(),
        tool => match text(&output["workflow"]) {
            Some(workflow) => words::did_run_workflow(&workflow),
            None => words::did_use(output["capability"].as_str().unwrap_or(tool)),
        },
    })
}

pub fn attempt(tool: &str) -> String {
    match tool {
        "browser_click" => words::try_click(),
        "browser_type" => words::try_type(),
        "browser_select" => words::try_select(),
        "browser_hover" => words::try_hover(),
        "browser_drag" => words::try_drag(),
        "browser_press_key" => words::try_press(),
        "browser_fill_form" => words::try_fill(),
        "browser_read_page" => words::try_read(),
        "browser_get_elements" => words::try_look(),
        "browser_open_tab" => words::try_open(),
        "browser_navigate" => words::try_navigate(),
        "browser_switch_tab" => words::try_switch(),
        "browser_close_tab" => words::try_close(),
        "browser_list_tabs" => words::try_list_tabs(),
        "browser_scroll" => words::try_scroll(),
        "browser_wait" => words::try_wait(),
        "browser_plan" => words::try_plan(),
        "save_to_knowledge" => words::try_save(),
        "knowledge_query" => words::try_search(),
        tool => tool,
    }
    .to_owned()
}
