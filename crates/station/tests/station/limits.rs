//! Each stated limit: what is within it works, and what is past it is refused by name, by a
//! station whose memory and processor time are capped.

use bridge_station::limits::{
    DOCUMENT_BYTES, JSON_VALUES, MESSAGE_BYTES, MIB, REPLY_BYTES, REQUEST_BYTES,
    STREAM_EVENT_BYTES, UPLOAD_BYTES,
};
use protocol::ErrorCode;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;

use crate::harness::{Client, Script, World, call, chunk};

const MEMORY_CAP: usize = 256 * MIB;
/// Processor time, unlike the clock's, does not depend on what else the machine is doing.
const SECONDS_CAP: u32 = 30;

/// Passing either cap kills the station. They are set on Linux only.
pub async fn capped_world() -> World {
    let world = World::start().await;
    if cfg!(target_os = "linux") {
        world.server.cap_memory(MEMORY_CAP);
        world.server.limit(&format!("--cpu={SECONDS_CAP}"));
    }
    world
}

#[track_caller]
fn assert_refused((status, reply): (u16, Value), expected: u16, limit: &str) {
    assert!(
        status == expected && reply.to_string().contains(&format!("limit of {limit}")),
        "{status} {reply}"
    );
}

#[tokio::test]
async fn an_oversized_request_is_refused_whether_or_not_it_declares_its_size() {
    let world = capped_world().await;
    let chat = || world.owner.request("POST", "/api/chat");
    assert_refused(
        Client::send(chat().body(vec![b' '; REQUEST_BYTES + 1])).await,
        413,
        "30 MiB",
    );
    let chunks = futures::stream::iter((0..32).map(|_| std::io::Result::Ok(vec![b' '; MIB])));
    assert_refused(
        Client::send(chat().body(reqwest::Body::wrap_stream(chunks))).await,
        413,
        "30 MiB",
    );
    assert_refused(
        world
            .owner
            .login("a@example.test", &"x".repeat(20_000))
            .await,
        413,
        "16 KiB",
    );
}

#[tokio::test]
async fn a_declared_size_is_refused_before_any_of_the_body_is_sent() {
    let world = capped_world().await;
    let mut socket = tokio::net::TcpStream::connect(world.server.url.trim_start_matches("http://"))
        .await
        .unwrap();
    socket.write_all(b"POST /api/auth/login HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99999999999\r\n\r\n").await.unwrap();
    let status = BufReader::new(socket)
        .lines()
        .next_line()
        .await
        .unwrap()
        .unwrap();
    assert!(status.starts_with("HTTP/1.1 413"), "{status}");
}

#[tokio::test]
async fn json_that_is_small_as_text_and_huge_when_parsed_is_refused_unparsed() {
    let world = capped_world().await;
    let lists = format!("[{}[]]", "[0],".repeat(JSON_VALUES / 2));
    let call = format!(r#"{{"input": {lists}}}"#);
    let post = (world.owner).request("POST", "/api/agent/tools/knowledge_query/call");
    assert_refused(Client::send(post.body(call)).await, 400, "200000");
    let event = Script::raw(200, format!("data: {{\"usage\": {lists}}}\n\n"));
    world
        .turn([event])
        .await
        .assert_failed(ErrorCode::ModelFailed, "cannot be read");
}

#[tokio::test]
async fn a_message_is_taken_up_to_its_limit_and_a_refused_one_is_not_stored() {
    let world = capped_world().await;
    let long = "x".repeat(MESSAGE_BYTES + 1);
    for (content, hint) in [(long.as_str(), ""), ("Hi", &long)] {
        let chat = json!({"session_id": world.session, "messages": [{"role": "user", "content": content}], "context_hint": hint});
        assert_refused(
            world.owner.call("POST", "/api/chat", chat).await,
            413,
            "4 MiB",
        );
    }
    assert_eq!(world.messages().await.len(), 0);
    world.model.reply([Script::text("Read")]);
    assert_eq!(world.begin(&long[1..]).await.finish().await.text(), "Read");
}

#[tokio::test]
async fn an_upload_is_taken_up_to_its_limit() {
    let world = capped_world().await;
    assert_eq!(
        world.owner.upload_png(UPLOAD_BYTES).await.1["size"],
        UPLOAD_BYTES
    );
    for size in [UPLOAD_BYTES + 1, 2 * UPLOAD_BYTES] {
        assert_refused(world.owner.upload_png(size).await, 400, "5 MiB");
    }
}

#[tokio::test]
async fn a_note_cannot_grow_past_its_limit() {
    let world = capped_world().await;
    let note = world.owner.save_note("Short", "Text").await;
    let append = json!({"action": "knowledge.append_doc", "doc_id": note, "content": "x".repeat(DOCUMENT_BYTES)});
    assert_refused(world.owner.write_note(append).await, 200, "4 MiB");
    assert_eq!(
        world
            .owner
            .column("/api/knowledge/docs", "docs", "content_markdown")
            .await,
        json!(["Text"])
    );
}

#[tokio::test]
async fn a_model_that_never_ends_its_line_or_its_reply_is_cut_off() {
    let world = capped_world().await;
    let endless = |script: Script| [script.held(CancellationToken::new())];
    let line = Script::raw(200, "data: ").then(&"x".repeat(STREAM_EVENT_BYTES));
    world.turn(endless(line)).await.assert_failed(
        ErrorCode::ModelFailed,
        "An event from the model is larger than the limit of 8 MiB",
    );
    let reply = Script::events(vec![
        chunk(json!({"reasoning": "x".repeat(MIB)}));
        REPLY_BYTES / MIB + 1
    ]);
    world.turn(endless(reply)).await.assert_failed(
        ErrorCode::ModelFailed,
        "reply is larger than the limit of 8 MiB",
    );
}

#[tokio::test]
async fn the_unknown_fields_of_a_call_count_towards_the_size_of_its_reply() {
    let fields = (0..=REPLY_BYTES / MIB)
        .map(|n| chunk(json!({"tool_calls": [{format!("f{n}"): "x".repeat(MIB)}]})));
    let turn = capped_world().await.turn([Script::events(fields)]).await;
    turn.assert_failed(ErrorCode::ModelFailed, "limit of 8 MiB");
}

#[tokio::test]
async fn a_turn_ends_after_two_hundred_steps_with_a_summary_or_an_error() {
    let world = capped_world().await;
    let act = |n: u32| Script::calls([call("a", "act", json!({ "n": n }))]);
    for (last, ending, error) in [
        (Script::text("So far"), "tool-calls", ""),
        (act(200), "error", "limit of 201 steps"),
    ] {
        let turn = world.turn((0..200).map(act).chain([last])).await;
        assert_eq!(
            (
                turn.ending().as_str(),
                turn.field("local-tool-request", "toolId").len()
            ),
            (ending, 200)
        );
        assert!(turn.joined("error", "error").contains(error));
        assert_eq!(world.model.last_request()["tool_choice"], "none");
    }
    assert_eq!(world.model.requests().len(), 402);
}
