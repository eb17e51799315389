//! Finding a Node that can host plugins.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::HostError;
use crate::launcher::inherited_env;

/// Prints the version, whether it has the hooks that the host needs, and the real program, which
/// a version manager's shim hides.
const PROBE: &str =
    "[process.version, typeof require('node:module').registerHooks, process.execPath].join('\\n')";

#[derive(Debug, Clone)]
pub struct Node {
    pub program: PathBuf,
    pub version: String,
}

impl Node {
    /// The program that `BRIDGE_NODE` names. No other is then tried.
    pub fn named() -> Option<OsString> {
        env::var_os("BRIDGE_NODE").filter(|path| !path.is_empty())
    }

    /// The first good one on the `PATH`, else the one that was `fetched` for the station, else the
    /// one that `./x` installed in the checkout where this binary was built.
    pub fn find(fetched: &Path) -> Result<Self, HostError> {
        if let Some(named) = Self::named() {
            let named = std::path::absolute(named).unwrap_or_default();
            return Self::probe(&named).map_err(HostError::NoNode);
        }
        let mut first_refusal = None;
        for program in candidates(fetched).filter(|program| program.is_file()) {
            match Self::probe(&program) {
                Ok(node) => return Ok(node),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        let absent = || "there is no `node` on the PATH".to_owned();
        Err(HostError::NoNode(first_refusal.unwrap_or_else(absent)))
    }

    fn probe(program: &Path) -> Result<Self, String> {
        let shown = program.display();
        let output = Command::new(program)
            .args(["-p", PROBE])
            .env_clear()
            .envs(inherited_env(&[]))
            // A shim takes its orders from the current folder, which may not be trusted.
            .current_dir(program.ancestors().last().unwrap_or(program))
            .stdin(Stdio::null())
            .output()
            .map_err(|error| format!("{shown} does not run ({error})"))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        match Vec::from_iter(printed.lines())[..] {
            [version, "function", program] => Ok(Self {
                program: program.into(),
                version: version.to_owned(),
            }),
            [version, _, _] => Err(format!("{shown} is {version}")),
            _ => Err(format!("{shown} does not work ({})", output.status)),
        }
    }
}

fn candidates(fetched: &Path) -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = Vec::from_iter(env::split_paths(&path));
    let binary = env::current_exe().unwrap_or_default();
    let checkout = binary
        .ancestors()
        .nth(2)
        .filter(|folder| folder.ends_with("target"))
        .and_then(Path::parent);
    let installed = checkout.map(|it| ["node", "rust"].map(|tool| it.join(".tools").join(tool)));
    on_path
        .into_iter()
        // Its builds for Windows have no `bin`.
        .chain([fetched.join("bin"), fetched.to_owned()])
        .chain(installed.into_iter().flatten().map(|it| it.join("bin")))
        // A relative entry would find a `node` that came with the project.
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(format!("node{}", env::consts::EXE_SUFFIX)))
}
