//! `./x demo`: a real model fills in and sends a form, with no display and no prompts.

use serde_json::json;

use crate::args::Args;
use crate::error::Result;
use crate::progress::step;
use crate::project::{self, Profile};
use crate::{build, chromium, model, orders, tools};

pub fn command(mut args: Args) -> Result {
    let profile = Profile::dev_if(args.flag("--dev"));
    let build_first = !args.flag("--no-build");
    let screenshot = args.path("--screenshot")?;
    let wish = model::wish(&mut args)?;
    // The demo never asks, so this is accepted for the sake of scripts.
    args.flag("--yes");
    args.finish()?;

    let profile = if build_first {
        build::everything(profile).map(|()| profile)?
    } else {
        tools::npm_packages().and_then(|()| build::last_profile())?
    };
    let driver = chromium::driver()?;
    let (model, choice) = orders::choose_model(profile, wish)?;

    step("Giving the agent its task in the side panel");
    let screenshot = screenshot.unwrap_or_else(|| project::path("target/demo/screenshot.png"));
    let orders = json!({
        "model": choice,
        "chatsOnly": model.chats_only,
        "screenshot": screenshot.to_string_lossy(),
        "trace": project::path("target/demo/trace.txt").to_string_lossy(),
    });
    orders::give(driver, "e2e/demo/main.ts", &orders)
}
