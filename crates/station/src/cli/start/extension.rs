//! Writing out the extension that a packaged station carries, and saying how to load it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use provision::error::{Context, Result, fail};
use provision::files;
use provision::payload::{self, Files};
use serde_json::json;

const FOLDER: &str = "extension";
/// Lists the files. Only a folder that has it is ever replaced.
const LIST: &str = "written-by-bridge-station.txt";
/// Where the options page reads the station's address.
const ADDRESS: &str = "station.json";

#[derive(Debug, PartialEq, Eq)]
enum Change {
    Written,
    Kept,
    Refreshed,
}

/// Gives the words for the user.
pub fn set_out(data: &Path, url: &str, pairs: bool) -> String {
    let sign_in = match pairs {
        true => "press \"Pair with a code\". The code will appear here.",
        false => "add the station's public address, and sign in with a password.",
    };
    try_to_set_out(&data.join(FOLDER), url, sign_in)
        .unwrap_or_else(|error| format!("The extension was not written: {error}"))
}

fn try_to_set_out(folder: &Path, url: &str, sign_in: &str) -> Result<String> {
    let program = env::current_exe().context("cannot find the station's own program")?;
    let Some(carried) = payload::read(&program)? else {
        return Ok(built_beside(&program)
            .map_or_else(|| absence(folder, sign_in), |dist| steps(&dist, sign_in)));
    };
    let change = write(folder, carried)?;
    files::write(&folder.join(ADDRESS), json!({"url": url}).to_string())?;
    let reload = match change {
        Change::Refreshed => {
            "The extension was updated. If Chrome has it, press its reload button in chrome://extensions.\n"
        }
        Change::Written | Change::Kept => "",
    };
    Ok(format!("{reload}{}", steps(folder, sign_in)))
}

fn steps(folder: &Path, sign_in: &str) -> String {
    format!(
        "1. In Chrome, open chrome://extensions and turn on \"Developer mode\".\n\
         2. Press \"Load unpacked\" and choose {}\n\
         3. On the extension's options page, {sign_in}",
        folder.display()
    )
}

fn absence(folder: &Path, sign_in: &str) -> String {
    let stale = match folder.join(LIST).exists() {
        true => format!(", and has not refreshed the one in {}", folder.display()),
        false => String::new(),
    };
    format!(
        "This station was built without the extension inside it, as `cargo install` builds it{stale}.\n\
         To get the extension, unzip a release's greenhouse-bridge-{}.zip, or run `./x build --no-station` in the source, which makes dist/.\n\
         Load that folder in chrome://extensions (\"Developer mode\", \"Load unpacked\"). On its options page, {sign_in}",
        env!("CARGO_PKG_VERSION")
    )
}

/// The `dist/` of the checkout whose `target/` holds the program.
fn built_beside(program: &Path) -> Option<PathBuf> {
    let target = program
        .ancestors()
        .nth(2)
        .filter(|it| it.ends_with("target"))?;
    Some(target.with_file_name("dist")).filter(|dist| dist.join("manifest.json").is_file())
}

/// Makes `folder` hold exactly these files. Chrome may have it loaded, so it changes in one step.
fn write(folder: &Path, mut carried: Files) -> Result<Change> {
    let names = String::from_iter(carried.iter().map(|(name, _)| format!("{name}\n")));
    carried.push((LIST.into(), names.into()));
    let is_there = |(name, content): &(String, Vec<u8>)| {
        fs::read(folder.join(name)).is_ok_and(|found| found == *content)
    };
    let change = if carried.iter().all(is_there) {
        return Ok(Change::Kept);
    } else if folder.join(LIST).is_file() {
        Change::Refreshed
    } else if !folder.is_file() && files::children(folder).is_empty() {
        Change::Written
    } else {
        return fail(format!(
            "{} is not the station's own folder; move it away, and start again",
            folder.display()
        ));
    };
    files::replace_folder(folder, |stage| {
        (carried.iter()).try_for_each(|(name, content)| files::write(&stage.join(name), content))
    })?;
    Ok(change)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(names: &[&str]) -> Files {
        Vec::from_iter(names.iter().map(|name| ((*name).into(), b"text".into())))
    }

    #[test]
    fn an_upgrade_leaves_nothing_of_the_version_before() {
        let data = tempfile::tempdir().unwrap();
        let folder = data.path().join(FOLDER);
        let changes = [&["a", "old/b"][..], &["a", "old/b"], &["a"]]
            .map(|names| write(&folder, version(names)).unwrap());
        assert_eq!(changes, [Change::Written, Change::Kept, Change::Refreshed]);
        assert_eq!(
            files::find(data.path(), ""),
            [folder.join("a"), folder.join(LIST)]
        );
    }

    #[test]
    fn a_folder_of_the_users_own_is_left_alone() {
        let data = tempfile::tempdir().unwrap();
        files::write(&data.path().join("a"), "mine").unwrap();
        assert!(write(data.path(), version(&["a"])).is_err());
        assert_eq!(files::read(&data.path().join("a")).unwrap(), "mine");
    }
}
