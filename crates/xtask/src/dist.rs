//! Gathers the extension's files in `dist/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Result;
use crate::process::{Execute, command};
use crate::project::{self, Profile};
use crate::{files, wasm};

/// Files or folders of npm packages that ship as they are: (under `node_modules/`, under `dist/`).
/// `FOLDER/*SUFFIX` takes only the files that end so.
const NPM_FILES: &[(&str, &str)] = &[
    ("katex/dist/katex.min.css", "katex/katex.min.css"),
    ("katex/dist/fonts/*.woff2", "katex/fonts"),
    (
        "pdfjs-dist/legacy/build/pdf.worker.min.mjs",
        "pdf/worker.mjs",
    ),
    ("pdfjs-dist/cmaps/*.bcmap", "pdf/cmaps"),
    ("pdfjs-dist/cmaps/LICENSE", "pdf/cmaps/LICENSE"),
];

/// The other sheets build on these, in this order.
const FIRST_STYLES: [&str; 2] = ["tokens.css", "base.css"];

/// The panel adds imports of its own to its wasm, for which wasm-bindgen's `init` leaves no way.
const PANEL_GLUE_EXPORTS: &str =
    "\nexport { __wbg_get_imports as imports, __wbg_finalize_init as start };\n";

pub fn assemble(profile: Profile) -> Result {
    // A failed build leaves the last good `dist/` in place, for a browser that has it loaded.
    let stage = project::path("target/dist-stage");
    files::remove_folder(&stage)?;
    update_manifest_version()?;
    files::copy(&project::path("public"), &stage)?;
    for name in wasm::MODULES {
        files::copy(&wasm::output(name, profile), &stage)?;
    }
    files::write(&stage.join("styles.css"), styles()?)?;
    join_page_scripts(&stage, profile)?;
    for (from, to) in NPM_FILES {
        copy_from_npm(from, &stage.join(to))?;
    }
    bundle_scripts(&stage.join("scripts"), profile)?;
    if profile == Profile::Release {
        wasm::split::panel(&stage)?;
    }

    let dist = project::path("dist");
    files::remove_folder(&dist)?;
    files::rename(&stage, &dist)
}

/// Makes one script of each page's boot script, wasm-bindgen's glue and its snippets. Apart, each
/// would be asked for only once the one before it had arrived.
fn join_page_scripts(stage: &Path, profile: Profile) -> Result {
    let (boot, glue) = (stage.join("boot"), stage.join("sidepanel.js"));
    files::write(&glue, files::read(&glue)? + PANEL_GLUE_EXPORTS)?;
    for script in files::children(&boot) {
        let is_panel = script.ends_with("sidepanel.js");
        esbuild(if is_panel { "iife" } else { "esm" }, stage, profile)
            // A boot script may import a crate's TypeScript, and the styles as text.
            .env("NODE_PATH", project::path("crates"))
            .arg(script)
            .args(["--loader:.css=text", "--allow-overwrite"])
            // The glue names a snippet once for each function in it.
            .arg("--log-override:duplicate-object-key=silent")
            // Only the glue's `init` reads it, which the panel does not call.
            .arg("--log-override:empty-import-meta=silent")
            .run()?;
    }
    files::remove_folder(&boot)?;
    files::remove_folder(&stage.join("snippets"))
}

fn copy_from_npm(from: &str, to: &Path) -> Result {
    let modules = project::path("node_modules");
    let Some((folder, suffix)) = from.split_once("/*") else {
        return files::copy(&modules.join(from), to);
    };
    files::find(&modules.join(folder), suffix)
        .iter()
        .try_for_each(|file| files::copy(file, &to.join(files::name(file))))
}

/// The workspace's version is the only one that people edit; the static manifest follows it.
fn update_manifest_version() -> Result {
    let path = project::path("public/manifest.json");
    let manifest = files::read(&path)?;
    let updated = with_version(&manifest, project::VERSION);
    if updated == manifest {
        return Ok(());
    }
    files::write(&path, updated)
}

fn with_version(manifest: &str, version: &str) -> String {
    const FIELD: &str = "\"version\": \"";
    let parts = manifest.split_once(FIELD);
    match parts.and_then(|(before, value)| Some((before, value.split_once('"')?.1))) {
        Some((before, after)) => format!("{before}{FIELD}{version}\"{after}"),
        None => manifest.to_owned(),
    }
}

fn styles() -> Result<String> {
    let mut sheets = files::find(&project::path("assets/styles"), ".css");
    sheets.sort_by_key(|sheet| {
        let rank = FIRST_STYLES.iter().position(|name| sheet.ends_with(name));
        rank.unwrap_or(FIRST_STYLES.len())
    });
    // `sidepanel/ts/styles.ts` tells them apart by these names.
    let named = |sheet: &PathBuf| {
        Ok(format!(
            "/* {} */\n{}",
            files::name(sheet),
            files::read(sheet)?
        ))
    };
    let texts: Result<Vec<_>> = sheets.iter().map(named).collect();
    Ok(texts?.join("\n"))
}

fn bundle_scripts(folder: &Path, profile: Profile) -> Result {
    let entries: Vec<PathBuf> = files::children(&project::path("crates"))
        .iter()
        .flat_map(|member| files::find(&member.join("ts/entry"), ".ts"))
        .collect();
    let (classic, modules): (Vec<_>, Vec<_>) = entries
        .iter()
        .partition(|entry| files::name(entry).ends_with(".iife.ts"));
    for (format, suffix, entries) in [("iife", ".iife.ts", classic), ("esm", ".ts", modules)] {
        if entries.is_empty() {
            continue;
        }
        let named = entries.iter().map(|entry| {
            let name = files::name(entry);
            format!("{}={}", name.trim_end_matches(suffix), entry.display())
        });
        esbuild(format, folder, profile).args(named).run()?;
    }
    Ok(())
}

fn esbuild(format: &str, folder: &Path, profile: Profile) -> Command {
    let mut esbuild = command("esbuild");
    esbuild
        .args(["--bundle", "--target=chrome140", "--log-level=warning"])
        .arg(format!("--format={format}"))
        .arg(format!("--outdir={}", folder.display()))
        .args((profile == Profile::Release).then_some("--minify"));
    esbuild
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_manifests_own_version_follows_the_workspace() {
        let manifest =
            r#"{"manifest_version": 3, "version": "0.1.0", "minimum_chrome_version": "140"}"#;
        assert_eq!(
            with_version(manifest, "2.10.0"),
            manifest.replace("0.1.0", "2.10.0")
        );
    }
}
