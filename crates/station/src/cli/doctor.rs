//! `doctor`: one finding for each thing that the station needs.

use std::path::Path;
use std::time::Duration;

use super::{Folders, Outcome, Overrides, missing_database, say, serve};
use crate::agent::with_properties;
use crate::config::{self, Settings};
use crate::model::{Ending, Feature, Message, Model, ModelError, Request, ToolSpec};
use crate::private;
use crate::store::{self, DatabaseUrl, Store, StoreError};
use crate::tools::{AskUser, Tool};

/// The browser actions and a page outline take about half of this.
const COMFORTABLE_CONTEXT: u64 = 16_384;

/// A warning or a failure says how to mend it.
pub enum Finding {
    Fine(String),
    /// The station works, with something missing.
    Warning(String),
    Failure(String),
}

#[derive(Default)]
struct Report {
    failures: usize,
}

impl Report {
    fn add(&mut self, subject: &str, finding: Finding) -> Outcome {
        self.failures += usize::from(matches!(finding, Finding::Failure(_)));
        let (mark, text) = match finding {
            Finding::Fine(text) => ("ok", text),
            Finding::Warning(text) => ("warn", text),
            Finding::Failure(text) => ("FAIL", text),
        };
        say(format_args!("{mark:<5} {subject:<9} {text}"))
    }
}

pub async fn run(folders: &Folders, overrides: Overrides) -> Outcome {
    let (data, mut report) = (folders.data()?, Report::default());
    report.add(
        "database",
        database(&data, folders.database_url().ok().flatten())
            .await
            .unwrap_or_else(|error| Finding::Failure(error.to_string())),
    )?;
    match folders.settings(overrides) {
        Ok(settings) => {
            report.add("settings", config_file(&data, &settings))?;
            report.add("port", port(&settings).await)?;
            plugins(folders, &data, &mut report).await?;
            model(&settings, &mut report).await?;
        }
        Err(error) => report.add("settings", Finding::Failure(error.to_string()))?,
    }
    match report.failures {
        0 => Ok(()),
        1 => Err("1 check failed".into()),
        failures => Err(format!("{failures} checks failed").into()),
    }
}

async fn database(data: &Path, server: Option<DatabaseUrl>) -> Result<Finding, StoreError> {
    if let Some(words) = missing_database(data, server.as_ref())? {
        return Ok(Finding::Warning(words));
    }
    let store = Store::open(data, server.as_ref()).await?;
    store.check().await?;
    let state = match server {
        Some(server) => format!("{server} answers"),
        None => format!("{} is sound", data.join(store::FILE_NAME).display()),
    };
    Ok(match store.owner().await? {
        Some(owner) => Finding::Fine(format!("{state}; its owner is {}", owner.email)),
        None => Finding::Warning(
            "There is no account. Make one with `bridge-station user add EMAIL --password-stdin`."
                .into(),
        ),
    })
}

fn config_file(data: &Path, settings: &Settings) -> Finding {
    let file = data.join(config::FILE_NAME);
    let path = file.display();
    match private::is_private(&file) {
        Ok(false) if settings.has_secrets() => Finding::Warning(format!(
            "Other users can read {path}. If it holds a key, run `chmod 600` on it."
        )),
        Ok(_) => Finding::Fine(format!("read from {path}")),
        Err(_) => Finding::Fine("no config file; `bridge-station config --init` writes one".into()),
    }
}

async fn plugins(folders: &Folders, data: &Path, report: &mut Report) -> Outcome {
    let (host, channels) = super::plugin::open_with_channels(folders)?;
    if !data.exists() {
        // Loading them would make the folder.
        return report.add("plugins", super::plugin::diagnose(&host, &channels, None));
    }
    let catalog = host.refresh().await;
    host.shut_down().await;
    report.add(
        "plugins",
        super::plugin::diagnose(&host, &channels, Some(&catalog)),
    )?;
    let mut findings = super::mcp_servers::diagnose(&catalog.list()).into_iter();
    findings.try_for_each(|finding| report.add("mcp", finding))
}

async fn port(settings: &Settings) -> Finding {
    let port = settings.port();
    match serve::bind(settings) {
        Ok(_) => Finding::Fine(format!("{port} is free")),
        Err(_) if is_station(port).await => {
            Finding::Fine(format!("a station is running on {port}"))
        }
        Err(problem) => Finding::Failure(problem),
    }
}

async fn is_station(port: u16) -> bool {
    let status = async {
        let http = crate::model::http_client()
            .no_proxy()
            .tls_certs_only([])
            .timeout(Duration::from_secs(3))
            .build()?;
        http.get(format!("http://127.0.0.1:{port}/api/auth/status"))
            .send()
            .await?
            .json()
            .await
    };
    status.await.is_ok_and(|_: protocol::AuthStatus| true)
}

async fn model(settings: &Settings, report: &mut Report) -> Outcome {
    let model = match Model::new(&settings.model) {
        Ok(model) => model,
        Err(error) => return report.add("model", Finding::Failure(error.to_string())),
    };
    if let Err(error) = model.probe().await {
        let mut problem = error.to_string();
        if matches!(error, ModelError::UnknownModel(_))
            && let names @ [_, ..] = model.available().await.as_slice()
        {
            problem += &format!(" It has: {}.", names.join(", "));
        }
        return report.add("model", Finding::Failure(problem));
    }
    report.add("model", Finding::Fine(format!("{} answers", model.name())))?;
    report.add("tools", tools(&model).await)?;
    let configured = settings.model.context_tokens.map(|size| size.get().into());
    report.add("context", context(model.context_tokens().await, configured))
}

/// Offers what a turn in the panel does, since a server can choke on one schema or on their size.
async fn tools(model: &Model) -> Finding {
    let in_browser = actions::descriptors().into_iter().map(|action| ToolSpec {
        name: action.name,
        description: action.description,
        parameters: with_properties(action.parameters),
    });
    let tools = Vec::from_iter(in_browser.chain([AskUser.spec()]));
    let question = Message::user("Which tabs are open in my browser? Use a tool.");
    let request = Request {
        messages: vec![&question],
        tools: tools.iter().collect(),
        without: &[Feature::Usage],
        ..Request::default()
    };
    let replied = async {
        let mut reply = model.stream(&request).await?;
        while reply.gathered().calls.is_empty() && reply.next().await?.is_some() {}
        Ok::<_, ModelError>(reply.into_gathered())
    };
    let remedy = "so it can chat but not act. Choose a model that calls tools.";
    match replied.await {
        Ok(reply) if !reply.calls.is_empty() => {
            Finding::Fine(format!("it calls tools, through {}", model.api()))
        }
        Ok(reply) if reply.ending == Some(Ending::Length) => Finding::Warning(
            "It ran out of room before it called a tool. Give it a larger context or output limit."
                .into(),
        ),
        Ok(_) => Finding::Warning(format!(
            "It accepts tools but did not call one when asked to, {remedy}"
        )),
        Err(error) if error.refuses(Feature::Tools) => {
            Finding::Warning(format!("It does not support tools, {remedy}"))
        }
        Err(ModelError::ContextOverflow(cause)) => Finding::Failure(format!(
            "The browser's tools alone are too long for its context ({cause}). Give it a larger one."
        )),
        Err(error) => Finding::Failure(error.to_string()),
    }
}

/// Compares the size that the server reports with the `context_tokens` setting.
fn context(served: Option<u64>, configured: Option<u64>) -> Finding {
    let set = |tokens| format!("context_tokens = {tokens} under [model] in config.toml");
    match (served, configured) {
        (Some(tokens), _) | (None, Some(tokens)) if tokens < COMFORTABLE_CONTEXT => {
            let meanwhile = match configured == Some(tokens) {
                true => String::new(),
                false => format!(" Until then, set it to {tokens}."),
            };
            Finding::Warning(format!(
                "{tokens} tokens is too few for most pages. Raise it to {COMFORTABLE_CONTEXT}: start Ollama with \
                 OLLAMA_CONTEXT_LENGTH={COMFORTABLE_CONTEXT}, or llama.cpp with -c, or set it when loading the model in LM Studio. \
                 Then set {}.{meanwhile}",
                set(COMFORTABLE_CONTEXT)
            ))
        }
        (Some(served), None) => Finding::Warning(format!(
            "The server takes {served} tokens, and may drop what does not fit without saying so. Set {}.",
            set(served)
        )),
        (Some(served), Some(configured)) if configured > served => Finding::Warning(format!(
            "The server takes {served} tokens, but the station sends up to {configured}. Set {}.",
            set(served)
        )),
        (Some(served), Some(configured)) if configured < COMFORTABLE_CONTEXT => {
            Finding::Warning(format!(
                "The server takes {served} tokens, but the station trims to {configured}, too few for most pages. Set {}.",
                set(served)
            ))
        }
        (Some(served), Some(configured)) if configured < served => Finding::Fine(format!(
            "{configured} of the server's {served} tokens; to use them all, set {}",
            set(served)
        )),
        (Some(served), Some(_)) => Finding::Fine(format!("{served} tokens")),
        (None, Some(configured)) => Finding::Fine(format!(
            "{configured} tokens, by context_tokens; the server does not say"
        )),
        (None, None) => Finding::Fine(format!(
            "the server does not say; pages need about {COMFORTABLE_CONTEXT} tokens"
        )),
    }
}
