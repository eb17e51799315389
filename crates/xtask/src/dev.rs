//! `./x dev`: a dev build whenever a source file changes.

use std::time::Duration;

use crate::args::Args;
use crate::error::Result;
use crate::progress::step;
use crate::project::{self, Profile};
use crate::{build, files, interrupt};

const WATCHED: [&str; 3] = ["assets", "crates", "public"];

pub fn command(args: Args) -> Result {
    args.finish()?;
    loop {
        // Taken before the build, so that an edit made during it starts another.
        let built_from = sources();
        match build::everything(Profile::Dev) {
            Ok(()) => step("Built. Reload the extension at chrome://extensions"),
            Err(error) => interrupt::check().map(|()| eprintln!("error: {error}"))?,
        }
        step("Watching for changes; Ctrl-C stops");
        interrupt::wait_for(|| {
            std::thread::sleep(Duration::from_millis(200));
            Ok((sources() != built_from).then_some(()))
        })?;
    }
}

fn sources() -> String {
    let mut paths = files::children(project::root());
    paths.retain(|path| path.is_file());
    for folder in WATCHED {
        paths.extend(files::find(&project::path(folder), ""));
    }
    files::fingerprint(&paths)
}
