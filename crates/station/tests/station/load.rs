//! A station under load, with its memory capped.

use bridge_station::limits::{DOCUMENT_BYTES, MIB};
use protocol::ErrorCode;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::harness::{OWNER, Script, World, call, eventually};
use crate::limits::capped_world;

#[cfg(target_os = "linux")]
#[tokio::test]
async fn sign_ins_leave_no_memory_behind_and_a_lack_of_it_is_not_a_wrong_password() {
    let world = World::start().await;
    let before = world.server.status("VmRSS:");
    for _ in 0..30 {
        world.server.sign_in(OWNER).await;
    }
    let grown = world.server.status("VmRSS:").saturating_sub(before) * 1024;
    assert!(grown < 12 * MIB, "{grown}");
    world.server.cap_memory(24 * MIB);
    for _ in 0..=bridge_station::store::FAILURES_PER_ACCOUNT {
        let (status, reply) = world.owner.login(OWNER, crate::harness::PASSWORD).await;
        assert!(
            status == 503 && reply.to_string().contains("too little memory"),
            "{reply}"
        );
    }
}

#[tokio::test]
async fn two_hundred_turns_at_once_all_finish() {
    let world = capped_world().await;
    let all_running = CancellationToken::new();
    let held = Script::events([crate::harness::chunk(json!({"content": "Hi"}))]);
    let held = held.then("data: {\"choices\": [{\"delta\": {}, \"finish_reason\": \"stop\"}]}\n\n");
    world.model.reply(vec![held.held(all_running.clone()); 200]);
    let turns = futures::future::join_all((0..200).map(async |_| {
        let session = world.owner.new_session(Some("Titled")).await;
        world.owner.ask(&session, "Go", json!({})).await.ending()
    }));
    let release = async {
        eventually(async || world.model.received().len() == 200).await;
        all_running.cancel();
    };
    assert_eq!(tokio::join!(turns, release).0, ["stop"; 200]);
}

#[tokio::test]
async fn a_result_of_two_million_values_reaches_the_model_and_is_stored() {
    let world = capped_world().await;
    world.model.reply([
        Script::calls([call("a", "act", json!({}))]),
        Script::text("Read"),
    ]);
    let mut turn = world.begin("Go").await;
    let id = turn.until_request().await;
    let lists = format!("[{}\"end\"]", "[0],".repeat(1_000_000));
    let result = format!(
        r#"{{"session_id": "{}", "toolCallId": "{id}", "output": {lists}}}"#,
        world.session
    );
    let post = world.owner.request("POST", "/api/client-tools/result");
    assert_eq!(post.body(result).send().await.unwrap().status(), 200);
    assert_eq!(turn.finish().await.text(), "Read");
    assert!(world.model.was_told("tool")[0].contains("[0],[0],"));
    assert!(world.answer().await.pipeline[0].output == Some(json!(lists)));
}

#[tokio::test]
async fn a_brief_list_of_notes_has_no_text_and_a_long_note_is_searched_to_its_end() {
    let world = capped_world().await;
    let text = format!("{} rhubarb", "-".repeat(DOCUMENT_BYTES - 8));
    world.owner.save_note("Long", &text).await;
    let brief = world.owner.get("/api/knowledge/docs?brief=true").await;
    assert!(brief["docs"][0]["title"] == "Long" && brief.to_string().len() < 1000);
    let found = world
        .owner
        .column("/api/knowledge/search?q=rhubarb", "results", "snippet");
    assert!(found.await.to_string().contains("<mark>rhubarb"));
}

#[tokio::test]
async fn a_model_that_sends_only_keep_alives_is_given_up_and_named() {
    let world = World::with_config("[model]\ntimeout_seconds = 1").await;
    for opening in [
        "",
        "data: {\"choices\": [{\"delta\": {\"content\": \"Part\"}}]}\n\n",
    ] {
        let turn = world.turn([Script::raw(200, opening).repeating(": still here\n\n")]);
        (turn.await).assert_failed(ErrorCode::ModelDown, "kept the connection open");
    }
}
