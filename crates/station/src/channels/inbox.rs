//! One station's share of a channel's inbox. A message stays there until its answer has been sent,
//! so that one which a crash interrupts is taken up again.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use futures::future::BoxFuture;
use protocol::CallId;
use serde_json::Value;

use crate::private;
use crate::secret::random_hex;
use crate::store::{Store, Taken};
use crate::tools::{Tool, ToolError, ToolSpec, Toolbox};

/// The name under which a station takes messages. It outlasts a restart, and no two running
/// stations have the same, though they share a data folder or a database.
pub struct Taker {
    pub name: String,
    _locked: File,
}

impl Taker {
    pub fn claim(folder: &Path, channel: &str) -> io::Result<Self> {
        private::create_dir(folder)?;
        let mut number = 1;
        let mut file = loop {
            let path = folder.join(format!("{channel}.taker-{number}"));
            let file = (File::options().read(true).append(true).create(true)).open(path)?;
            match file.try_lock() {
                Ok(()) => break file,
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        };
        let mut name = String::new();
        if file.read_to_string(&mut name)? == 0 {
            name = random_hex::<16>();
            file.write_all(name.as_bytes())?;
            file.sync_all()?;
        }
        Ok(Self {
            name,
            _locked: file,
        })
    }
}

/// Has each of the writing `tools` note, before it runs, that `message` must not be run again.
pub fn noting_writes(tools: &Toolbox, store: &Store, message: &Arc<Taken>) -> Toolbox {
    let mut noting = Toolbox::default();
    for tool in tools.specs().filter_map(|spec| tools.get(&spec.name)) {
        noting.add(Noting {
            tool: Arc::clone(tool),
            store: store.clone(),
            message: Arc::clone(message),
        });
    }
    noting
}

struct Noting {
    tool: Arc<dyn Tool>,
    store: Store,
    message: Arc<Taken>,
}

impl Tool for Noting {
    fn spec(&self) -> ToolSpec {
        self.tool.spec()
    }

    fn writes(&self) -> bool {
        self.tool.writes()
    }

    fn call(&self, id: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async move {
            if self.writes() {
                self.store.forbid_channel_rerun(&self.message).await?;
            }
            self.tool.call(id, input).await
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_comes_back_after_a_restart_and_is_never_held_twice() {
        let folder = tempfile::tempdir().unwrap();
        let claim = || Taker::claim(folder.path(), "slack").unwrap();
        let (first, second) = (claim(), claim());
        assert_ne!(first.name, second.name);
        first._locked.unlock().unwrap();
        assert_eq!(claim().name, first.name);
    }
}
