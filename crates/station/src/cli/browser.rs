//! `browser`: one action in the linked browser, from the shell.

use std::io::{self, Write};
use std::path::PathBuf;

use actions::{Action, BROWSER_PREFIX};
use base64::{Engine, prelude::BASE64_STANDARD};
use clap::Args;
use protocol::link::Job;
use serde_json::Value;

use super::plugin::{print_content, printable, read_json};
use super::{Folders, Outcome, say};
use crate::link::{self, Browser, Call, Door, Update};
use crate::mcp::tools;

pub const SHELL: &str = "Shell";

#[derive(Args)]
pub struct Options {
    /// An action, such as browser_click or just click, or a saved workflow [default: list them]
    action: Option<String>,
    /// Its arguments, as a JSON object; "-" reads standard input
    #[arg(default_value = "{}")]
    json: String,
    /// The name on the cards. Each name has its own tab, indices and grants
    #[arg(long, value_name = "NAME", default_value = SHELL)]
    client: String,
    /// Write a screenshot to this file, in place of its data URL
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub async fn run(folders: &Folders, options: Options) -> Outcome {
    let browser = connect(folders)?;
    let Some(given) = options.action else {
        return list(&browser).await;
    };
    let is_meant = |action: &Action| {
        let given = given.to_lowercase().replace('-', "_");
        [&given, &format!("{BROWSER_PREFIX}{given}")]
            .iter()
            .any(|it| *it == action.name())
    };
    let action = Action::for_other_agents().find(is_meant);
    if options.out.is_some() && action != Some(Action::Screenshot) {
        return Err("--out is for a screenshot; for any other result, redirect the output".into());
    }
    let name = action.map_or(given, |action| action.name().to_owned());
    let input = Some(read_json(&options.json)?).filter(Value::is_object);
    let job = Job::Tool {
        name: name.clone(),
        input: input.ok_or("the arguments must be a JSON object")?,
    };
    let mut output = call(&browser, &options.client, job).await?;
    if let Some(file) = options.out
        && let Some((_, data)) = tools::take_picture(&mut output)
    {
        std::fs::write(&file, BASE64_STANDARD.decode(data)?)
            .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    }
    print_content(&guidance::result::fresh(&name, &output))
}

pub fn connect(folders: &Folders) -> Outcome<Browser> {
    let data = folders.data()?;
    Ok(Browser::behind(Door { data })?)
}

/// Ending the command withdraws its card.
pub async fn call(browser: &Browser, client: &str, job: Job) -> Outcome<Value> {
    let mut updates = browser.call(Call {
        client: link::client(client, false),
        job,
        request: None,
    });
    loop {
        match updates
            .recv()
            .await
            .ok_or("the call ended with no result")?
        {
            Update::Progress(message) => _ = writeln!(io::stderr(), "{}", printable(&message)),
            Update::Ended(result) => return Ok(result.map_err(|cause| printable(&cause))?),
        }
    }
}

async fn list(browser: &Browser) -> Outcome {
    for tool in tools::list(browser.workflows().await) {
        let properties = tool
            .input_schema
            .get("properties")
            .and_then(Value::as_object);
        let names = Vec::from_iter(properties.into_iter().flatten().map(|(name, _)| &**name));
        let description = tool.description.unwrap_or_default();
        say(printable(&format!(
            "{}({}): {description}",
            tool.name,
            names.join(", ")
        )))?;
    }
    Ok(())
}
