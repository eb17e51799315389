//! What particular services send or demand in chat completions, in their own words.

use std::time::{Duration, Instant};

use protocol::{ErrorCode, NoticeCode};
use serde_json::{Value, json};

use crate::harness::{KEY, Script, World, call, chunk};

/// OpenRouter's wrapping of what a provider said.
fn relayed(code: u16, raw: Value) -> Value {
    json!({"error": {"message": "Provider returned error", "code": code, "metadata": {"raw": raw, "provider_name": "Some"}}})
}

fn gemini_limit(quota: &str, delay: &str) -> Script {
    let details = json!([
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]);
    let error = json!({"code": 429, "message": "You exceeded your current quota.", "status": "RESOURCE_EXHAUSTED", "details": details});
    Script::json(429, json!([{"error": error}]))
}

#[tokio::test]
async fn openrouters_reasoning_details_go_back_whole_until_they_are_refused() {
    let world = World::start().await;
    let detail = |text, signature| json!({"type": "reasoning.text", "text": text, "signature": signature, "format": "anthropic-claude-v1", "index": 0});
    let opaque = json!({"type": "reasoning.encrypted", "data": "ZGF0YQ==", "id": "a", "index": 1});
    let first = [
        chunk(json!({"reasoning": "Let", "reasoning_details": [detail("Let", "")]})),
        chunk(json!({"reasoning_details": [detail(" me", "")]})),
        call("a", "act", json!({})),
        chunk(json!({"reasoning_details": [detail("", "c2ln"), opaque]})),
    ];
    let stale = json!({"type": "error", "error": {"type": "invalid_request_error", "message": "messages.1.content.0: Invalid `signature` in `thinking` block"}});
    let refusal = Script::json(400, relayed(400, json!(stale.to_string())));
    let turn = world.turn([Script::calls(first), refusal]).await;
    assert_eq!(turn.joined("reasoning-delta", "text"), "Let me");
    assert_eq!(turn.ending(), "stop");
    let requests = world.model.requests();
    let returned = |n: usize| &requests[n]["messages"][2]["reasoning_details"];
    assert_eq!(returned(1), &json!([detail("Let me", "c2ln"), opaque]));
    assert_eq!(returned(2), &Value::Null);
}

#[tokio::test]
async fn the_cause_that_openrouter_attaches_is_acted_on_and_shown() {
    let world = World::start().await;
    let overflow =
        json!({"error": {"message": "prompt is too long: 210000 tokens > 200000 maximum"}});
    for (script, notice) in [
        (
            Script::json(400, relayed(400, json!(overflow.to_string()))),
            NoticeCode::ContextTrimmed,
        ),
        (
            Script::events([relayed(502, overflow)]),
            NoticeCode::ContextTrimmed,
        ),
        (
            Script::json(400, relayed(400, json!("Tool use is not supported"))),
            NoticeCode::NoTools,
        ),
    ] {
        world.turn([]).await;
        assert_eq!(world.turn([script]).await.notices(), [notice]);
    }
    let cause = json!({"error": {"type": "invalid_request_error", "message": format!("Bad field for {KEY}")}});
    let turn = world.turn([Script::json(502, relayed(502, cause))]).await;
    turn.assert_failed(ErrorCode::ModelFailed, "Bad field for [key]");
}

#[tokio::test]
async fn a_passing_fault_under_status_200_is_retried_and_a_lasting_one_is_not() {
    let world = World::start().await;
    let in_choice = json!({"error": {"code": "server_error", "message": "Provider disconnected"}, "choices": [{"delta": {"content": ""}, "finish_reason": "error"}]});
    for script in [
        Script::json(200, json!({"error": {"code": 502}})),
        Script::raw(
            200,
            ": OPENROUTER PROCESSING\n\ndata: {\"error\":{\"code\":429,\"message\":\"Later\"}}\n\n",
        ),
        Script::events([chunk(json!({"role": "assistant"})), in_choice]),
    ] {
        assert_eq!(world.turn([script]).await.text(), "Re: Question");
    }
    for (code, cause) in [(402, "no quota left"), (500, "reported an error")] {
        let error = json!({"error": {"code": code, "message": "No", "type": "server_error"}});
        let turn = world.turn([Script::events([error])]).await;
        turn.assert_failed(ErrorCode::ModelFailed, cause);
    }
}

#[tokio::test]
async fn moderation_is_not_blamed_on_the_key() {
    let world = World::start().await;
    let flagged = json!({"error": {"code": 403, "message": "Not allowed", "metadata": {"reasons": ["violence"], "flagged_input": "..."}}});
    for script in [
        Script::json(403, flagged.clone()),
        Script::events([flagged]),
        Script::refusal(
            403,
            "some/model requires moderation on OpenAI. Your input was flagged for \"violence\"",
        ),
    ] {
        let turn = world.turn([script]).await;
        turn.assert_failed(ErrorCode::ModelFailed, "content rules");
    }
    for (status, message) in [
        (403, "Forbidden"),
        (400, "API key not valid. Please pass a valid API key."),
    ] {
        let turn = world.turn([Script::refusal(status, message)]).await;
        turn.assert_failed(ErrorCode::ModelKey, "refused the key");
    }
}

#[tokio::test]
async fn gemini_is_retried_after_the_delay_in_its_body_unless_the_days_quota_is_spent() {
    let (world, minute) = (
        World::start().await,
        "GenerateRequestsPerMinutePerProjectPerModel",
    );
    let began = Instant::now();
    assert_eq!(
        world.turn([gemini_limit(minute, "1.2s")]).await.ending(),
        "stop"
    );
    assert!(began.elapsed() >= Duration::from_millis(1200));
    let turn = world.turn([gemini_limit(minute, "3600s")]).await;
    turn.assert_failed(ErrorCode::ModelBusy, "exceeded");
    let turn = world
        .turn([gemini_limit(
            "GenerateRequestsPerDayPerProjectPerModel",
            "0s",
        )])
        .await;
    turn.assert_failed(ErrorCode::ModelFailed, "no quota left");
}

#[tokio::test]
async fn geminis_own_finish_reasons_are_not_taken_for_a_whole_reply() {
    let world = World::start().await;
    let malformed = "function_call_filter: MALFORMED_FUNCTION_CALL";
    for (reason, ending) in [
        ("content_filter: RECITATION", "content-filter"),
        ("content_filter: OTHER", "content-filter"),
        ("SAFETY", "content-filter"),
        ("MAX_TOKENS", "length"),
        (malformed, "error"),
    ] {
        let part = [
            chunk(json!({"content": "Part"})),
            call("a", "act", json!({})),
        ];
        let turn = world.turn([Script::ending(part, reason)]).await;
        assert_eq!(turn.ending(), ending);
        assert_eq!(turn.field("local-tool-request", "toolId").len(), 0);
        assert!(world.answer().await.interrupted);
    }
    let relayed = json!({"choices": [{"delta": {}, "finish_reason": "stop", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}]});
    let with_nothing_said = [Script::ending([], malformed), Script::events([relayed])];
    assert_eq!(world.turn(with_nothing_said).await.text(), "Re: Question");
}

#[tokio::test]
async fn a_large_bound_is_left_out_and_a_server_that_still_finds_no_grammar_gets_none() {
    let world = World::start().await;
    let text = json!({"type": "string", "minLength": 1, "maxLength": 20_000, "pattern": "^\\S"});
    let action = json!({"name": "act", "description": "Acts.", "parameters": {"properties": {"text": text}}});
    let grammar = "Failed to initialize samplers: failed to parse grammar";
    world.model.reply([Script::refusal(400, grammar)]);
    let offer = json!({"client_actions": [action]});
    assert_eq!(
        world.owner.ask(&world.session, "Go", offer).await.ending(),
        "stop"
    );
    let sent = world.model.requests().into_iter().map(|request| {
        let mut tools = request["tools"].as_array().unwrap().iter();
        let act = tools
            .find(|tool| tool["function"]["name"] == "act")
            .unwrap();
        act["function"]["parameters"]["properties"]["text"].clone()
    });
    assert_eq!(
        Vec::from_iter(sent),
        [
            json!({"type": "string", "minLength": 1, "pattern": "^\\S"}),
            json!({"type": "string"})
        ]
    );
}
