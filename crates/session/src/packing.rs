//! A caller on its way from a panel that is closing to the worker. It goes in one message, and is
//! never stored.

use std::{collections::HashSet, sync::Arc};

use actions::{Gate, TabId, file::File};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{caller::Caller, caller_state::Tabs, earlier_writes::EarlierWrites, lending::Offer};

/// Chrome takes a message of 64 MiB, and a closing page has little time.
const MAX_FILES_BYTES: usize = 25 << 20;

#[derive(Serialize, Deserialize)]
pub struct Packed {
    gate: Gate,
    tabs: Tabs,
    /// Each with its content in base64.
    files: Vec<(File, String)>,
    refused: HashSet<String>,
    refused_capture: bool,
    offer: Arc<Offer>,
    earlier_writes: EarlierWrites,
    /// The tabs that its turn had to itself, to be claimed again.
    pub claimed: Vec<TabId>,
    /// What the executors remember, for their own `unpack`.
    pub pages: Value,
}

impl Caller {
    /// Leaves this one knowing nothing and holding no grant. Files past the limit stay behind.
    pub fn pack(&self) -> Packed {
        self.state.borrow_mut().informed_gate();
        let state = self.state.take();
        let mut room = MAX_FILES_BYTES;
        let fits = |file: &&File| {
            room.checked_sub(file.bytes.len())
                .map(|left| room = left)
                .is_some()
        };
        let files = state.files.all().filter(fits);
        Packed {
            files: Vec::from_iter(files.map(|it| (it.clone(), BASE64_STANDARD.encode(&it.bytes)))),
            claimed: state.claims.into_keys().collect(),
            gate: state.gate,
            tabs: state.tabs,
            refused: state.refused,
            refused_capture: state.refused_capture,
            offer: state.offer,
            earlier_writes: state.earlier_writes,
            pages: self.pages.pack(),
        }
    }

    /// Goes on with the task of the caller that was packed.
    pub fn unpack(&self, packed: Packed) {
        let with_content = |(file, content): (File, String)| {
            let bytes = BASE64_STANDARD.decode(content).ok()?.into();
            Some(File { bytes, ..file })
        };
        let mut state = self.state.borrow_mut();
        (state.files).attach(packed.files.into_iter().filter_map(with_content).collect());
        (state.gate, state.tabs, state.offer) = (packed.gate, packed.tabs, packed.offer);
        (state.refused, state.refused_capture) = (packed.refused, packed.refused_capture);
        state.earlier_writes = packed.earlier_writes;
    }
}
