//! OpenAI's Responses API, and how the station comes to use it.

use protocol::ErrorCode;
use serde_json::{Value, json};

use crate::harness::{Script, World, eventually};

const CHAT: &str = "chat/completions";
const RESPONSES: &str = "responses";
const SET: &str = "[model]\napi = \"responses\"";

fn tools_refused() -> Script {
    Script::refusal(
        400,
        "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
    )
}

fn message(text: &str) -> Value {
    json!({"type": "message", "id": "msg_1", "role": "assistant", "phase": "commentary", "content": [{"type": "output_text", "text": text}]})
}

fn function_call(id: &str, arguments: &str) -> Value {
    json!({"type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": "act", "arguments": arguments})
}

fn response(output: Value) -> Value {
    let usage = json!({"input_tokens": 70, "input_tokens_details": {"cached_tokens": 60}, "output_tokens": 9, "output_tokens_details": {"reasoning_tokens": 4}});
    json!({"object": "response", "status": "completed", "error": null, "output": output, "usage": usage})
}

fn item(stage: &str, index: u8, item: &Value) -> Value {
    json!({"type": format!("response.output_item.{stage}"), "output_index": index, "item": item})
}

fn delta(of: &str, index: u8, delta: &str) -> Value {
    json!({"type": format!("response.{of}.delta"), "output_index": index, "delta": delta})
}

fn completed(output: Value) -> Value {
    json!({"type": "response.completed", "response": response(output)})
}

fn says(text: &str) -> Script {
    let done = item("done", 0, &message(text));
    Script::named_events([
        delta("output_text", 0, text),
        done,
        completed(json!([message(text)])),
    ])
}

#[tokio::test]
async fn a_model_that_calls_tools_only_there_is_asked_there_from_then_on() {
    let world = World::start().await;
    let thought = |sealed| json!({"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "Hmm"}], "encrypted_content": sealed});
    let (said, called) = (message("Looking."), function_call("call_a", r#"{"n":1}"#));
    let acts = Script::named_events([
        json!({"type": "response.created", "response": {"object": "response", "status": "in_progress", "error": null}}),
        item("added", 0, &thought("gA")),
        delta("reasoning_summary_text", 0, "Hmm"),
        item("done", 0, &thought("gAAAA")),
        delta("output_text", 1, "Looking."),
        item("done", 1, &said),
        item("added", 2, &function_call("call_a", "")),
        delta("function_call_arguments", 2, r#"{"n""#),
        delta("function_call_arguments", 2, ":1}"),
        item("done", 2, &called),
        completed(json!([thought("gAAAA"), said, called])),
    ]);
    let no_temperature = Script::refusal(
        400,
        "Unsupported parameter: 'temperature' is not supported with this model.",
    );
    let turn = world
        .turn([tools_refused(), no_temperature, acts, says("Done.")])
        .await;
    assert_eq!(turn.notices(), []);
    assert_eq!(
        turn.field("local-tool-request", "params"),
        [json!({"n": 1})]
    );
    let answer = world.answer().await;
    assert_eq!(
        (&*answer.content, answer.reasoning.as_deref()),
        ("Looking.\n\nDone.", Some("Hmm"))
    );
    let usage = &turn.field("finish", "totalUsage")[0];
    assert_eq!(
        [&usage["totalTokens"], &usage["cachedInputTokens"]],
        [158, 120]
    );

    let sent = world.model.last_request();
    assert_eq!(
        sent["input"],
        json!([
            {"type": "message", "role": "user", "content": "Question"},
            thought("gAAAA"),
            {"type": "message", "role": "assistant", "content": "Looking.", "phase": "commentary"},
            {"type": "function_call", "call_id": "call_a", "name": "act", "arguments": r#"{"n":1}"#},
            {"type": "function_call_output", "call_id": "call_a", "output": r#"{"n":1}"#},
        ])
    );
    assert_eq!(
        [&sent["store"], &sent["tools"][0]["strict"]],
        [false, false]
    );
    assert_eq!(sent["include"], json!(["reasoning.encrypted_content"]));
    assert!(sent["instructions"].is_string() && sent["tools"][0]["name"].is_string());
    for unwanted in ["temperature", "reasoning_effort", "stream_options"] {
        assert_eq!(sent.get(unwanted), None);
    }
    world.turn([says("Again")]).await;
    assert_eq!(
        world.model.routes(),
        [CHAT, RESPONSES, RESPONSES, RESPONSES, RESPONSES]
    );
}

#[tokio::test]
async fn where_that_api_cannot_be_used_the_model_keeps_its_tools_and_does_not_reason() {
    let scope =
        "You have insufficient permissions for this operation. Missing scopes: api.responses.write";
    for (config, lacking) in [
        ("", Some(Script::raw(404, "404 page not found"))),
        ("", Some(Script::refusal(400, "Unknown route"))),
        ("", Some(Script::refusal(401, scope))),
        ("[model]\napi = \"chat\"", None),
    ] {
        let (world, tried) = (
            World::with_config(config).await,
            usize::from(lacking.is_some()),
        );
        let turn = world
            .turn([tools_refused()].into_iter().chain(lacking))
            .await;
        assert_eq!((turn.ending(), turn.notices()), ("stop".into(), vec![]));
        world.turn([]).await;
        assert_eq!(world.model.routes()[1 + tried..], [CHAT, CHAT]);
        assert_eq!(world.model.last_request()["reasoning_effort"], "none");
        assert!(!world.model.offered_tools().is_empty());
    }
}

#[tokio::test]
async fn a_model_that_is_served_nowhere_else_is_found_there() {
    let only = "This model is only supported in v1/responses and not in v1/chat/completions.";
    let world = World::start().await;
    let turn = world.turn([Script::refusal(404, only)]).await;
    turn.assert_failed(ErrorCode::ModelFailed, "only supported in v1/responses");
    assert_eq!(
        world
            .turn([Script::refusal(404, only), says("Hi")])
            .await
            .text(),
        "Hi"
    );
}

#[tokio::test]
async fn an_item_counts_once_whichever_events_tell_of_it() {
    let world = World::with_config(SET).await;
    let (said, called) = (message("Hi"), function_call("a", r#"{"n":1}"#));
    let output = json!([said, called]);
    for script in [
        Script::json(200, response(output.clone())),
        Script::named_events([completed(output.clone())]),
        Script::named_events([
            item("done", 0, &said),
            item("done", 1, &called),
            completed(json!([])),
        ]),
        Script::named_events([
            delta("output_text", 0, "Hi"),
            item("added", 5, &function_call("a", "")),
            delta("function_call_arguments", 5, "{"),
            completed(output),
        ]),
    ] {
        let turn = world.turn([script, says("")]).await;
        assert_eq!(turn.text(), "Hi");
        assert_eq!(
            turn.field("local-tool-request", "params"),
            [json!({"n": 1})]
        );
    }
}

#[tokio::test]
async fn a_response_that_is_cut_or_fails_is_not_taken_for_a_whole_one() {
    let world = World::with_config(SET).await;
    let incomplete = |reason| json!({"type": "response.incomplete", "response": {"status": "incomplete", "incomplete_details": {"reason": reason}}});
    let failed = |code| json!({"type": "response.failed", "response": {"status": "failed", "error": {"code": code, "message": "Try again in 10ms."}}});
    for (last, ending) in [
        (incomplete("max_output_tokens"), "length"),
        (incomplete("content_filter"), "content-filter"),
        (failed("server_error"), "error"),
        (
            json!({"type": "error", "code": null, "message": "Oops"}),
            "error",
        ),
        (json!({"type": "response.in_progress"}), "error"),
    ] {
        let script = Script::named_events([delta("output_text", 0, "Part"), last]);
        assert_eq!(world.turn([script]).await.ending(), ending);
        assert!(world.answer().await.interrupted);
    }
    let limited = Script::named_events([failed("rate_limit_exceeded")]);
    assert_eq!(world.turn([limited, says("Now")]).await.text(), "Now");
}

#[tokio::test]
async fn an_image_and_a_title_take_that_apis_form() {
    let world = World::with_config(SET).await;
    world
        .model
        .title(Script::json(200, response(json!([message("A leaf")]))));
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
        world.model.last_request()["input"][0]["content"][1],
        json!({"type": "input_image", "image_url": "data:image/png;base64,iVBORw0KGgoA", "detail": "auto"})
    );
    let path = format!("/api/sessions/{session}");
    eventually(async || world.owner.get(&path).await["session"]["title"] == "A leaf").await;
    assert!(world.model.received()[1].body["max_output_tokens"].as_u64() > Some(2000));
}
