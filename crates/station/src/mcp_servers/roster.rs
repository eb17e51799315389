//! Bringing the servers into line with the two files that name them.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::entry::{self, Entry};
use super::records::Records;
use super::server::{Server, Spec};
use super::{FILE_NAME, PROJECT_FILE, Setting, file};

#[derive(Default)]
pub struct Roster {
    servers: Vec<Arc<Server>>,
    /// A slip in a file that is being edited must not end the servers that run.
    last_good: HashMap<PathBuf, Vec<(String, Value)>>,
}

impl Roster {
    /// A server whose entry is unchanged is kept. Also gives what is wrong with the files.
    pub fn renew(&mut self, setting: &Arc<Setting>) -> (Vec<Arc<Server>>, Vec<String>) {
        let (mut specs, mut problems) = (Vec::<Spec>::new(), Vec::new());
        let project = &setting.plugins.project;
        let (shared, own) = (project.join(PROJECT_FILE), setting.data.join(FILE_NAME));
        // `npx` and `python -m` run what they find in their folder, so an untrusted one is not used.
        let folder = setting.plugins.trust.covers(project).then_some(&**project);
        if folder.is_none() && shared.exists() {
            problems.push(format!(
                "The MCP servers in {} are not started, because that folder is not trusted. If you trust them, run `bridge-station plugin trust` in the project, with the station's `--data` if it was given one.",
                shared.display()
            ));
        }
        for path in folder.map(|_| &shared).into_iter().chain([&own]) {
            let entries = self.entries_of(path, &mut problems);
            for (name, value) in entries {
                if specs.iter().any(|known| known.name == *name) {
                    continue;
                }
                let entry = match entries
                    .iter()
                    .any(|(other, it)| other == name && it != value)
                {
                    true => Entry::Mistaken("two servers have this name; rename one".into()),
                    false => Entry::read(name, value, folder, setting),
                };
                let is_of_project = *path == shared;
                // The data folder may be moved, but one project's server is not another's.
                let scope = if is_of_project {
                    path.as_path()
                } else {
                    Path::new("")
                };
                let identity =
                    [&*scope.to_string_lossy(), name, &entry::identity(value)].join("\n");
                let records = Records::of(&setting.data, &identity);
                specs.push(Spec {
                    name: name.clone(),
                    file: path.clone(),
                    is_of_project,
                    entry,
                    sign_in: records.sign_in_id(),
                    records,
                });
            }
        }
        let mut before = self.take();
        for spec in specs {
            let kept = before.iter().position(|server| *server.spec() == spec);
            let server = kept.map(|at| before.swap_remove(at));
            self.servers
                .push(server.unwrap_or_else(|| Server::new(spec, setting)));
        }
        before.iter().for_each(|server| server.retire());
        (self.servers.clone(), problems)
    }

    pub fn take(&mut self) -> Vec<Arc<Server>> {
        mem::take(&mut self.servers)
    }

    fn entries_of(&mut self, path: &Path, problems: &mut Vec<String>) -> &[(String, Value)] {
        let known = self.last_good.entry(path.to_owned()).or_default();
        match file::read(path) {
            Ok(entries) => *known = entries,
            Err(fault) => problems.push(fault.to_string()),
        }
        known
    }
}
