//! `./x eval`: a real model's score on tasks in real pages. `e2e/eval/` does the work.

use std::num::NonZeroU16;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::args::Args;
use crate::error::{Context, Result};
use crate::model::{self, Consent, Model, Purpose, SMOLLM3, Wish};
use crate::project::{self, Profile};
use crate::{build, chromium, files, interrupt, orders, process, tools};

const SCRIPT: &str = "e2e/eval/main.ts";
/// The task of `./x test`. It is decided after one right call.
const ONE_CLICK: &str = "click-test";

pub fn command(mut args: Args) -> Result {
    let profile = Profile::dev_if(args.flag("--dev"));
    let build_first = !args.flag("--no-build");
    let (list, fresh) = (args.flag("--list"), args.flag("--fresh"));
    let only = args.value("--only")?;
    let seeds = args
        .value("--seeds")?
        .map_or(Some(vec![1]), |it| seeds(&it));
    let seeds = seeds.context("`--seeds` takes a count such as 3, or a range such as 4-6")?;
    let steps = args.value("--steps")?.map(|it| it.parse::<NonZeroU16>());
    let steps = steps.transpose().ok();
    let steps = steps.context("`--steps` takes a number of model calls, from 1 to 65535")?;
    let (out, resent) = (args.path("--out")?, args.path("--resend")?);
    let wish = model::wish(&mut args)?;
    // It never asks, so this is accepted for the sake of scripts.
    args.flag("--yes");
    args.finish()?;

    tools::npm_packages()?;
    if list {
        return without_browser(&json!({"do": "list", "only": only}));
    }
    // Before the build and the model, so that nobody waits for them to hear of a misspelling.
    let file = resent.as_deref().map(|it| it.to_string_lossy());
    without_browser(&json!({"do": "check", "only": only, "file": file}))?;

    let profile = if build_first && file.is_none() {
        build::everything(profile).map(|()| profile)?
    } else {
        build::last_profile()?
    };
    let (model, choice) = orders::choose_model(profile, wish)?;
    if file.is_some() {
        return without_browser(&json!({"do": "resend", "model": choice, "file": file}));
    }
    let out = out.unwrap_or_else(|| folder_for(&model.endpoint.name));
    let played = play(&json!({
        "do": "run", "model": choice, "only": only, "seeds": seeds, "steps": steps,
        "out": out.to_string_lossy(), "fresh": fresh,
    }));
    if interrupt::requested() {
        eprintln!("\nThe same command, without `--fresh`, goes on from here.");
    }
    played
}

/// The model of `./x test`. The developer's own settings, such as a paid model, have no part in it.
pub fn test_model(flags: &Wish) -> Result<Model> {
    let mut wish = flags.clone();
    if wish.url.is_none() {
        wish.name.get_or_insert_with(|| SMOLLM3.name.into());
    }
    model::choose(wish, Purpose::Act, Consent::Given)
}

/// The real-model check of `./x test`.
pub fn one_click(flags: &Wish) -> Result {
    let model = test_model(flags)?;
    let out = project::path("target/eval-check");
    files::remove_folder(&out)?;
    play(&json!({
        "do": "run", "model": orders::describe(&model), "only": ONE_CLICK, "seeds": [1],
        "out": out.to_string_lossy(), "fresh": true, "mustPass": true,
    }))
}

fn play(orders: &Value) -> Result {
    orders::give(chromium::driver()?, SCRIPT, orders)
}

fn without_browser(orders: &Value) -> Result {
    orders::give(process::node(), SCRIPT, orders)
}

/// `3` is the seeds 1 to 3.
fn seeds(text: &str) -> Option<Vec<u16>> {
    let (first, last) = text.split_once('-').unwrap_or(("1", text));
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (1 <= first && first <= last).then(|| (first..=last).collect())
}

fn folder_for(model: &str) -> PathBuf {
    let is_unsafe = |sign: char| !sign.is_alphanumeric() && sign != '-';
    let name = model.trim_end_matches(":latest").replace(is_unsafe, "-");
    project::path("target/eval").join(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_a_count_or_a_range() {
        assert_eq!(seeds("3"), Some(vec![1, 2, 3]));
        assert_eq!(seeds("4-5"), Some(vec![4, 5]));
        for wrong in ["0", "0-2", "5-4", "-1", "1,2", "many"] {
            assert_eq!(seeds(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_models_name_cannot_lead_out_of_the_results_folder() {
        assert!(folder_for("../org/small:4b").ends_with("target/eval/---org-small-4b"));
    }
}
