//! Anthropic's Messages API.

use protocol::{ErrorCode, NoticeCode};
use serde_json::{Value, json};

use crate::harness::{KEY, Script, World, eventually};

const SET: &str = "[model]\napi = \"anthropic\"";

fn error(kind: &str, message: &str) -> Value {
    json!({"type": "error", "error": {"type": kind, "message": message}})
}

fn invalid(message: &str) -> Script {
    Script::json(400, error("invalid_request_error", message))
}

/// A content block as it begins, and its deltas.
type Block = (Value, Vec<Value>);

fn text(text: &str) -> Block {
    (
        json!({"type": "text", "text": ""}),
        vec![json!({"type": "text_delta", "text": text})],
    )
}

fn thinking(signature: &str) -> Block {
    let deltas = vec![
        json!({"type": "thinking_delta", "thinking": "Hm"}),
        json!({"type": "thinking_delta", "thinking": "m"}),
        json!({"type": "signature_delta", "signature": signature}),
    ];
    (
        json!({"type": "thinking", "thinking": "", "signature": ""}),
        deltas,
    )
}

fn tool_use(id: &str, pieces: &[&str]) -> Block {
    let deltas = pieces
        .iter()
        .map(|piece| json!({"type": "input_json_delta", "partial_json": piece}));
    (
        json!({"type": "tool_use", "id": id, "name": "act", "input": {}}),
        deltas.collect(),
    )
}

fn begun(blocks: impl IntoIterator<Item = Block>) -> Vec<Value> {
    let usage = json!({"input_tokens": 5, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 100, "output_tokens": 1});
    let start = json!({"type": "message_start", "message": {"type": "message", "content": [], "usage": usage}});
    let mut events = vec![start, json!({"type": "ping"})];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(
            deltas.iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events
}

fn reply(blocks: impl IntoIterator<Item = Block>, reason: &str) -> Script {
    let end = json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 9}});
    Script::named_events(
        begun(blocks)
            .into_iter()
            .chain([end, json!({"type": "message_stop"})]),
    )
}

fn says(words: &str) -> Script {
    reply([text(words)], "end_turn")
}

#[tokio::test]
async fn a_reply_goes_back_as_it_came_with_its_results_in_one_message() {
    let world = World::with_config(SET).await;
    let redacted = json!({"type": "redacted_thinking", "data": "ZGF0YQ=="});
    let blocks = [
        thinking("c2ln"),
        text("Looking."),
        tool_use("toolu_a", &["", r#"{"n""#, ":1}"]),
        (redacted.clone(), Vec::new()),
        tool_use("toolu_b", &[""]),
    ];
    let turn = world.turn([reply(blocks, "tool_use"), says("Done.")]).await;
    let answer = world.answer().await;
    assert_eq!(
        (&*answer.content, answer.reasoning.as_deref()),
        ("Looking.\n\nDone.", Some("Hmm"))
    );
    let usage = &turn.field("step-finish", "usage")[0];
    let counts = ["inputTokens", "cachedInputTokens", "outputTokens"].map(|name| &usage[name]);
    assert_eq!(counts, [125, 100, 9]);

    let sent = world.model.received().pop().unwrap();
    assert_eq!(sent.route, "messages");
    assert_eq!(
        [
            &sent.headers["x-api-key"],
            &sent.headers["anthropic-version"]
        ],
        [KEY, "2023-06-01"]
    );
    assert_eq!(sent.headers.get("authorization"), None);
    assert_eq!(
        sent.body["messages"][1]["content"],
        json!([
            {"type": "thinking", "thinking": "Hmm", "signature": "c2ln"},
            {"type": "text", "text": "Looking."},
            {"type": "tool_use", "id": "toolu_a", "name": "act", "input": {"n": 1}},
            redacted,
            {"type": "tool_use", "id": "toolu_b", "name": "act", "input": {}},
        ])
    );
    let results = &sent.body["messages"][2]["content"];
    assert_eq!(
        results[0],
        json!({"type": "tool_result", "tool_use_id": "toolu_a", "content": r#"{"n":1}"#})
    );
    assert_eq!(results[1]["tool_use_id"], "toolu_b");
    assert_eq!(sent.body["tools"][0]["input_schema"]["type"], "object");
}

#[tokio::test]
async fn each_step_marks_its_end_and_the_last_steps_for_the_cache_and_changes_nothing_before() {
    let world = World::with_config(SET).await;
    let acts = |id, input| reply([tool_use(id, &[input])], "tool_use");
    world
        .turn([acts("a", "{}"), acts("b", r#"{"n":1}"#), says("Done")])
        .await;
    let (requests, mark) = (
        world.model.requests(),
        r#","cache_control":{"type":"ephemeral"}"#,
    );
    let last = &requests[2];
    assert_eq!(last.to_string().matches(mark).count(), 4);
    for block in [
        last["tools"].as_array().unwrap().last().unwrap(),
        &last["system"][0],
        &last["messages"][2]["content"][0],
        &last["messages"][4]["content"][0],
    ] {
        assert_eq!(block["cache_control"]["type"], "ephemeral");
    }
    let unmarked = |n: usize| requests[n]["messages"].to_string().replace(mark, "");
    assert!(unmarked(2).starts_with(unmarked(1).trim_end_matches(']')));
}

#[tokio::test]
async fn refused_thinking_is_left_out_and_later_thinking_still_goes_back() {
    let world = World::with_config(SET).await;
    let acts = |id| reply([thinking(id), tool_use(id, &[])], "tool_use");
    let stale = invalid(
        "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.",
    );
    assert_eq!(
        world
            .turn([acts("a"), stale, acts("b"), says("Done")])
            .await
            .text(),
        "Done"
    );
    let messages = &world.model.last_request()["messages"];
    assert_eq!(messages[1]["content"][0]["type"], "tool_use");
    assert_eq!(messages[3]["content"][0]["signature"], "b");
}

#[tokio::test]
async fn the_output_limit_and_the_temperature_are_fitted_to_the_model() {
    let world = World::with_config(SET).await;
    let refusals = [
        invalid(
            "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for claude-9999",
        ),
        invalid("`temperature` is deprecated for this model."),
    ];
    world.turn(refusals.into_iter().chain([says("Hi")])).await;
    assert_eq!(world.turn([says("Again")]).await.text(), "Again");
    let sent = world.model.last_request();
    assert_eq!(
        (&sent["max_tokens"], sent.get("temperature")),
        (&json!(8192), None)
    );
}

#[tokio::test]
async fn each_error_and_stop_reason_is_understood() {
    let world = World::with_config(SET).await;
    let overloaded = || error("overloaded_error", "Overloaded");
    let in_stream =
        |blocks: Vec<Block>| Script::named_events(begun(blocks).into_iter().chain([overloaded()]));
    let passing = [
        Script::json(529, overloaded()),
        in_stream(Vec::new()),
        says("Now"),
    ];
    assert_eq!(world.turn(passing).await.text(), "Now");
    let too_long = invalid("prompt is too long: 210000 tokens > 200000 maximum");
    assert_eq!(
        world.turn([too_long, says("Hi")]).await.notices(),
        [NoticeCode::ContextTrimmed]
    );
    for (script, code, cause) in [
        (
            in_stream(vec![text("Part")]),
            ErrorCode::ModelBusy,
            "Overloaded",
        ),
        (
            Script::named_events(begun([text("Part")])),
            ErrorCode::ModelDown,
            "broke",
        ),
        (
            Script::json(401, error("authentication_error", "invalid x-api-key")),
            ErrorCode::ModelKey,
            "refused the key",
        ),
        (
            Script::json(404, error("not_found_error", "model: scripted")),
            ErrorCode::ModelFailed,
            "does not have that model",
        ),
        (
            invalid("Your credit balance is too low to access the Anthropic API."),
            ErrorCode::ModelFailed,
            "no quota left",
        ),
    ] {
        world.turn([script]).await.assert_failed(code, cause);
    }
    for (reason, ending) in [
        ("max_tokens", "length"),
        ("model_context_window_exceeded", "length"),
        ("refusal", "content-filter"),
    ] {
        let turn = world
            .turn([reply([text("Part"), tool_use("a", &["{}"])], reason)])
            .await;
        assert_eq!(
            (turn.ending(), turn.field("tool-call", "id")),
            (ending.into(), vec![])
        );
    }
}

#[tokio::test]
async fn a_server_that_refuses_chat_completions_in_anthropics_words_is_spoken_to_in_its_api() {
    for refusal in [
        Script::json(404, error("not_found_error", "Not found")),
        Script::json(
            401,
            error("authentication_error", "x-api-key header is required"),
        ),
    ] {
        let world = World::start().await;
        assert_eq!(world.turn([refusal, says("Hi")]).await.text(), "Hi");
        world.turn([says("Again")]).await;
        assert_eq!(
            world.model.routes(),
            ["chat/completions", "messages", "messages"]
        );
    }
}

#[tokio::test]
async fn an_imitation_gets_the_key_as_a_bearer_token_and_no_cache_marks_if_it_needs_that() {
    let world = World::with_config(SET).await;
    let refusals = [
        Script::refusal(401, "No credentials"),
        invalid("cache_control: Extra inputs are not permitted"),
    ];
    assert_eq!(
        world
            .turn(refusals.into_iter().chain([says("Hi")]))
            .await
            .text(),
        "Hi"
    );
    assert_eq!(world.model.authorization(), format!("Bearer {KEY}"));
    assert!(
        !world
            .model
            .last_request()
            .to_string()
            .contains("cache_control")
    );
}

#[tokio::test]
async fn an_image_and_a_title_take_that_apis_form() {
    let world = World::with_config(SET).await;
    let content = json!([{"type": "thinking", "thinking": "Hmm", "signature": "c2ln"}, {"type": "text", "text": "A leaf"}]);
    world.model.title(Script::json(
        200,
        json!({"type": "message", "content": content, "stop_reason": "end_turn"}),
    ));
    world.model.reply([says("A leaf.")]);
    let (session, image) = (
        world.owner.new_session(None).await,
        world.owner.upload_png(9).await.1,
    );
    let messages = json!([{"role": "user", "content": "What?", "images": [image]}]);
    world
        .owner
        .ask(&session, "", json!({"messages": messages}))
        .await;
    assert_eq!(
        world.model.last_request()["messages"][0]["content"][0]["source"],
        json!({"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgoA"})
    );
    let path = format!("/api/sessions/{session}");
    eventually(async || world.owner.get(&path).await["session"]["title"] == "A leaf").await;
}
