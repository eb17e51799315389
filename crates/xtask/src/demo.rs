//! `./x demo`: the whole path once, with a real model, no display and no prompts.

use crate::args::Args;
use crate::error::Result;
use crate::model::{self, Consent, Wish};
use crate::process::Run;
use crate::progress::step;
use crate::project::{self, Profile};
use crate::station::Station;
use crate::{build, chromium, files};

const EMAIL: &str = "demo@station.local";
const CONFIG_FILE: &str = "config.toml";

pub fn command(mut args: Args) -> Result {
    let profile = Profile::dev_if(args.flag("--dev"));
    let wish = Wish::from_flags(&mut args)?;
    // The demo never asks, so this is accepted for the sake of scripts.
    args.flag("--yes");
    args.finish()?;

    build::everything(profile)?;
    let mut driver = chromium::driver()?;
    let config = Station {
        profile,
        data: None,
    }
    .config()?;
    let source = config.url_source(&wish);
    let model = model::choose(wish.or(config.model), Consent::Given)?;

    // The user's settings, but none of their accounts or conversations.
    let data = project::path("target/demo/station");
    files::remove_folder(&data)?;
    let settings = config.data.join(CONFIG_FILE);
    if settings.exists() {
        files::copy(&settings, &data.join(CONFIG_FILE))?;
    }
    let station = Station {
        profile,
        data: Some(data.clone()),
    };
    let password = station.add_user(EMAIL)?;
    let serving = station.serve(0, &model.endpoint, source)?;

    step("Asking about the example page in the side panel");
    let asked = driver
        .arg("e2e/demo/demo.mjs")
        .args([&serving.url, EMAIL])
        .arg(project::path("target/demo/screenshot.png"))
        .env("BRIDGE_DEMO_PASSWORD", password)
        .run();
    drop(serving);
    asked.and(files::remove_folder(&data))
}
