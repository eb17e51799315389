//! `workflow`: running the plugins' workflows from the shell.

use clap::Subcommand;
use plugins::{Host, Wanted};
use serde_json::Value;

use super::plugin::{self, print_content, printable, read_json, warn_of_errors};
use super::{Folders, Outcome, say};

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
        Command::Run { name, json, inputs } => run_one(&host, &name, gather(&json, &inputs)?).await,
        Command::List => list(&host).await,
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

async fn run_one(host: &Host, name: &str, inputs: Value) -> Outcome {
    let catalog = host.load(Wanted::Providers(Vec::new())).await;
    let Some(workflow) = catalog.workflow(name) else {
        warn_of_errors(&catalog)?;
        let advice = "`bridge-station workflow list` shows those that there are";
        return Err(format!("There is no workflow named {name:?}; {advice}.").into());
    };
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

async fn list(host: &Host) -> Outcome {
    let catalog = host.load(Wanted::Providers(Vec::new())).await;
    warn_of_errors(&catalog)?;
    for (plugin, workflow) in &catalog.workflows {
        let steps = Vec::from_iter(workflow.steps().iter().map(|step| &*step.capability));
        let line = format!("{} ({plugin}): {}", workflow.name(), steps.join(", "));
        say(printable(&line))?;
    }
    Ok(())
}
