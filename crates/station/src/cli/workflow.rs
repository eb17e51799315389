//! `workflow`: running workflows from the shell. One with browser steps runs in the linked browser.

use std::io::{self, Write};

use actions::output::WorkflowOutput;
use clap::Subcommand;
use plugins::{Host, Wanted};
use protocol::link::Job;
use serde_json::Value;
use workflow::command_of;

use super::plugin::{self, print_content, printable, read_json, warn_of_errors};
use super::{Folders, Outcome, browser, say};
use crate::link::Browser;

#[derive(Subcommand)]
pub enum Command {
    /// Run a workflow, printing each step's result; stops at the first failure
    Run {
        name: String,
        /// Its inputs, as a JSON object; "-" reads standard input
        #[arg(default_value = "{}")]
        json: String,
        /// One input, as text; may be repeated
        #[arg(long = "input", value_name = "NAME=VALUE")]
        inputs: Vec<String>,
    },
    /// Show every workflow, its plugin and its steps
    List,
}

pub async fn run(folders: &Folders, command: Command) -> Outcome {
    let host = plugin::open(folders)?;
    let outcome = match command {
        Command::Run { name, json, inputs } => {
            run_one(folders, &host, &name, gather(&json, &inputs)?).await
        }
        Command::List => list(folders, &host).await,
    };
    host.shut_down().await;
    outcome
}

fn gather(json: &str, pairs: &[String]) -> Outcome<Value> {
    let Value::Object(mut inputs) = read_json(json)? else {
        return Err("the inputs must be a JSON object".into());
    };
    for pair in pairs {
        let (name, value) = pair.split_once('=').ok_or("write --input as NAME=VALUE")?;
        inputs.insert(name.to_owned(), value.into());
    }
    Ok(inputs.into())
}

async fn run_one(folders: &Folders, host: &Host, name: &str, inputs: Value) -> Outcome {
    let catalog = host.load(Wanted::Providers(Vec::new())).await;
    let browser = browser::connect(folders)?;
    let linked = browser.workflows().await;
    let Some(workflow) = catalog.workflow(name) else {
        let unseen = match linked {
            Some(_) => "",
            None => {
                " Those saved in the browser can be run only while the station is running and \"Let other agents use this browser\" is on."
            }
        };
        let mut saved = linked.unwrap_or_default().workflows.into_iter();
        if let Some(saved) = saved.find(|it| command_of(&it.title) == command_of(name)) {
            let (name, input) = (saved.tool.name, inputs);
            return run_in(&browser, Job::Tool { name, input }).await;
        }
        warn_of_errors(&catalog)?;
        let advice = "`bridge-station workflow list` shows those that there are";
        return Err(format!("There is no workflow named {name:?}; {advice}.{unseen}").into());
    };
    if workflow.needs_browser() && linked.is_some() {
        let definition = workflow.to_value();
        return run_in(&browser, Job::Workflow { definition, inputs }).await;
    }
    let needed = workflow.steps().iter().map(|step| step.capability.clone());
    let providers = Wanted::Providers(needed.collect());
    warn_of_errors(&*host.load(providers).await)?;
    // A reader that leaves must not stop a deployment half way.
    let print = |content: &str| drop(print_content(content));
    match host.run_workflow(workflow, &inputs, print).await?.error() {
        Some(failure) => Err(printable(&failure).into()),
        None => Ok(()),
    }
}

/// The browser runs every step, so that its gate knows what each has read.
async fn run_in(browser: &Browser, job: Job) -> Outcome {
    let output = browser::call(browser, browser::SHELL, job).await?;
    if let Some(note) = output["repeated"].as_str() {
        writeln!(io::stderr(), "{note}")?;
    }
    let run: WorkflowOutput = serde_json::from_value(output)?;
    (run.steps.iter()).try_for_each(|step| print_content(&step.content))
}

async fn list(folders: &Folders, host: &Host) -> Outcome {
    let catalog = host.load(Wanted::Providers(Vec::new())).await;
    warn_of_errors(&catalog)?;
    for (plugin, workflow) in &catalog.workflows {
        let steps = Vec::from_iter(workflow.steps().iter().map(|step| &*step.capability));
        let line = format!("{} ({plugin}): {}", workflow.name(), steps.join(", "));
        say(printable(&line))?;
    }
    let saved = browser::connect(folders)?
        .workflows()
        .await
        .unwrap_or_default();
    (saved.workflows.iter())
        .try_for_each(|it| say(printable(&format!("{} (saved in the browser)", it.title))))
}
