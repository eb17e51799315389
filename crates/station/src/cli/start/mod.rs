//! `start`: `serve`, after readying a model, Node and the extension.
//!
//! The station is of use without any of the three, so a failure with one is only reported.

mod extension;
mod machine;

use std::sync::atomic::Ordering;

use clap::Args;
use plugins::{Node, Wanted};
use provision::model::{Model, Purpose, Wish};
use provision::progress::note;
use provision::{Consent, Machine, interrupt};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use self::machine::{DataFolder, OLLAMA_PORT};
use super::{Folders, Outcome, Overrides, plugin, serve};
use crate::config::ModelSettings;
use crate::{Station, private};

const NODE_SIZE: &str = "about 55 MB";

#[derive(Args)]
pub struct Options {
    /// Agree to every download; without it, none is made unless there is a terminal to ask at
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub async fn run(folders: &Folders, Options { yes, overrides }: Options) -> Outcome {
    let (data, project) = (folders.data()?, folders.project()?);
    let mut settings = folders.settings(overrides)?;
    // Now, so that nobody waits through a download to hear that the port is taken.
    drop(serve::bind(&settings)?);
    private::create_dir(&data)
        .map_err(|error| format!("cannot create {}: {error}", data.display()))?;

    let (host, channels) = plugin::open_with_channels(folders)?;
    let catalog = host.load(Wanted::Providers(Vec::new())).await;
    let lacks_node = plugin::needs_node(&catalog, &channels) && host.node().is_err();
    let node_folder = (lacks_node && Node::named().is_none()).then(|| host.config().node_folder());

    let machine = DataFolder::new(data.clone(), stop_token()?);
    let consent = Consent::given_if(yes);
    let readied = spawn_blocking(move || {
        let model = or_report(find_model(&machine, &mut settings.model, consent));
        if let Some(folder) = node_folder.filter(|_| !interrupt::requested()) {
            or_report(offer_node(&machine, &folder, consent));
        }
        (settings, model)
    });
    // An Ollama that was started for it ends when this is dropped.
    let (settings, _model) = readied.await?;
    if interrupt::requested() {
        return Ok(());
    }
    let station = Station::open(data.clone(), project, settings).await?;
    let pairs = station.settings.pairs();
    serve::serve(station, |url| extension::set_out(&data, url, pairs)).await
}

/// Also ends whatever `provision` waits for.
fn stop_token() -> Outcome<CancellationToken> {
    let (signal, token) = (serve::stop_signal()?, CancellationToken::new());
    let stopped = token.clone();
    tokio::spawn(async move {
        signal.await;
        interrupt::flag().store(true, Ordering::Relaxed);
        stopped.cancel();
    });
    Ok(token)
}

fn or_report<T: Default>(outcome: Outcome<T>) -> T {
    outcome.unwrap_or_else(|error| {
        if !interrupt::requested() {
            note(format_args!("warning: {error}"));
        }
        T::default()
    })
}

/// Fills in what the settings leave open. It holds for this run only.
fn find_model(
    machine: &dyn Machine,
    settings: &mut ModelSettings,
    consent: Consent,
) -> Outcome<Option<Model>> {
    // The options page may have saved the address of the Ollama that an earlier run started.
    let own = format!("http://127.0.0.1:{OLLAMA_PORT}/");
    let is_to_start = |url: &String| {
        url.starts_with(&own) && machine.probe(&format!("{own}api/version"), None).is_none()
    };
    let url = settings.url.as_ref().map(ToString::to_string);
    let wish = Wish {
        url: url.filter(|url| !is_to_start(url)),
        name: settings.name.clone(),
        context_tokens: settings.context_tokens.map(|size| size.get().into()),
    };
    let has_url = wish.url.is_some();
    if has_url && wish.name.is_some() {
        return Ok(None);
    }
    let Some(model) = provision::model::choose(machine, wish, Purpose::Chat, consent)? else {
        return Ok(None);
    };
    let found = &model.endpoint;
    if !has_url {
        settings.url = Some(found.url.parse()?);
    }
    settings.name = Some(found.name.clone());
    let measured =
        (found.context_tokens).and_then(|size| u32::try_from(size).ok()?.try_into().ok());
    settings.context_tokens = measured.or(settings.context_tokens);
    Ok(Some(model))
}

fn offer_node(machine: &dyn Machine, folder: &std::path::Path, consent: Consent) -> Outcome {
    let major = provision::node::MAJOR;
    let question = format!("A plugin or channel needs Node {major}. Download it ({NODE_SIZE})?");
    if consent.ask(&question)? {
        provision::node::fetch(machine, folder)?;
    }
    Ok(())
}
