//! Starting a plugin's code, and holding what it exports against its manifest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use protocol::Capability;

use crate::handler::{Executor, Handler};
use crate::launcher::Launcher;
use crate::plugin::{LOADING, Plugin};
use crate::schema::InputSchema;
use crate::worker::{Exported, ExportedHandler, Worker};
use crate::{Fault, HostError};

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("the capability {0:?} is not listed under \"capabilities\" in manifest.json")]
    Undeclared(String),
    #[error("the capability {0:?} is defined twice")]
    Repeated(String),
    #[error("the capability {0:?} has a name that is reserved for the browser's own actions")]
    Reserved(String),
    #[error("the \"inputSchema\" of {0:?} is not a usable JSON Schema: {1}")]
    Schema(String, String),
}

impl Plugin {
    /// Gives the files that Node read, and the reason if the code did not load.
    pub async fn start(&mut self, launcher: &Arc<Launcher>) -> (Vec<PathBuf>, Option<HostError>) {
        let Some(entry) = self.entry.clone() else {
            return (Vec::new(), None);
        };
        let worker = Arc::new(Worker::new(
            Arc::clone(launcher),
            self.manifest.name.clone(),
            self.location.folder.clone(),
            entry.clone(),
        ));
        let (exported, modules) = worker.load().await;
        let exported = match exported {
            Ok(exported) => exported,
            Err(error) => {
                let cause = match error {
                    HostError::TimedOut(_) => format!("it did not load: {error}, {LOADING}"),
                    _ => format!("it did not load: {error}"),
                };
                self.faults.push(Fault::new(&entry, cause));
                return (modules, Some(error));
            }
        };
        self.compare(&entry, &exported);
        for handler in exported.capabilities {
            if let Err(refusal) = self.admit(&entry, handler, &worker, launcher.config.call_limit) {
                self.faults.push(Fault::new(&entry, refusal));
            }
        }
        self.worker = Some(worker);
        (modules, None)
    }

    fn compare(&mut self, entry: &Path, exported: &Exported) {
        let code = entry.file_name().unwrap_or_default().display();
        let manifest = &self.manifest;
        let fields = [
            ("name", &manifest.name, &exported.name),
            ("version", &manifest.version, &exported.version),
        ];
        let differing = fields.into_iter().filter_map(|(field, stated, actual)| {
            let actual = actual.as_ref().filter(|actual| *actual != stated)?;
            Some(format!(
                "\"{field}\" is {stated:?}, but {code} says {actual:?}"
            ))
        });
        let absent = (manifest.capabilities.iter())
            .filter(|name| !exported.capabilities.iter().any(|it| it.name == **name))
            .map(|name| format!("\"capabilities\" lists {name:?}, which {code} does not export"));
        for cause in Vec::from_iter(differing.chain(absent)) {
            self.manifest_fault(cause);
        }
    }

    fn admit(
        &mut self,
        entry: &Path,
        exported: ExportedHandler,
        worker: &Arc<Worker>,
        usual_limit: Duration,
    ) -> Result<(), Refusal> {
        let name = exported.name;
        if actions::is_reserved(&name) {
            return Err(Refusal::Reserved(name));
        }
        if !self.manifest.capabilities.contains(&name) {
            return Err(Refusal::Undeclared(name));
        }
        if self.handlers.iter().any(|it| it.capability.name == name) {
            return Err(Refusal::Repeated(name));
        }
        let schema = InputSchema::compile(&exported.input_schema)
            .map_err(|cause| Refusal::Schema(name.clone(), cause))?;
        for pattern in &schema.unchecked_patterns {
            let cause = format!(
                "the pattern {pattern} of {name:?} is not enforced, because it is malformed or uses look-around or a back-reference; check that in \"execute\""
            );
            self.faults.push(Fault::new(entry, cause));
        }
        let limit = (exported.timeout_seconds).map_or(usual_limit, Duration::from_secs);
        self.handlers.push(Arc::new(Handler {
            capability: Capability {
                name,
                description: exported.description,
                input_schema: exported.input_schema,
                read_only: exported.read_only,
                plugin: self.manifest.name.clone(),
                served: None,
            },
            schema,
            executor: Executor::Node(Arc::clone(worker), limit),
        }));
        Ok(())
    }
}
