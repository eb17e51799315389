//! The worker's tool session. It runs the calls of other agents, of schedules, and of turns whose panel has closed.
//! `ts/entry/link-host.ts` loads it when one of those needs it.
//!
//! Invariants: every call goes through a tool session, as the panel's do. A client's grants and what
//! it has read are in memory only. While the setting is off, no station is linked and no grant is held.

mod agents;
mod card_window;
mod connection;
mod hub;
mod job;
mod schedules;
mod stations;
mod tasks;
mod views;
mod workflows;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into())
    }));
}

/// The worker can neither send itself a message nor import a module, so `answer` and `load` do that.
#[wasm_bindgen]
pub fn start(answer: Function, load: Function, show_count: Function) {
    client::answer_with(answer);
    page::load_modules_with(load);
    hub::start(show_count);
    spawn_local(tasks::close_earlier());
    stations::follow();
    schedules::follow();
}

/// Looks for schedules that are due.
#[wasm_bindgen]
pub fn wake() {
    schedules::wake();
}

/// Takes a port that one of the extension's own pages has opened.
#[wasm_bindgen]
pub fn attach(port: chrome::port::Port) {
    hub::get().attach(port);
}

/// Takes a turn from a panel that is closing. One that cannot be read is cancelled by its station.
#[wasm_bindgen(js_name = takeOver)]
pub fn take_over(turn: &str) -> Result<(), JsError> {
    spawn_local(tasks::carry_on(serde_json::from_str(turn)?));
    Ok(())
}
