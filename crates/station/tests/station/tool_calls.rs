//! The ways in which OpenAI-compatible servers stream tool calls.

use serde_json::{Value, json};

use crate::harness::{Script, World, call, chunk};

fn fragment(call: Value) -> Value {
    chunk(json!({"tool_calls": [call]}))
}

#[tokio::test]
async fn parallel_calls_that_share_an_index_or_have_none_are_told_apart_by_id() {
    for index in [json!(0), Value::Null] {
        let world = World::start().await;
        let halves = |id, n| {
            [
                fragment(
                    json!({"index": index, "id": id, "function": {"name": "act", "arguments": "{\"n\":"}}),
                ),
                fragment(json!({"index": index, "function": {"arguments": format!("{n}}}")}})),
            ]
        };
        let turn = world
            .turn([Script::calls([halves("a", 1), halves("b", 2)].concat())])
            .await;
        assert_eq!(
            turn.field("local-tool-request", "params"),
            [json!({"n": 1}), json!({"n": 2})]
        );
        assert_eq!(world.model.was_told("tool"), [r#"{"n":1}"#, r#"{"n":2}"#]);
    }
}

#[tokio::test]
async fn a_name_that_arrives_in_pieces_is_joined() {
    let pieces = [
        fragment(json!({"index": 0, "id": "a", "function": {"name": "a"}})),
        fragment(json!({"index": 0, "function": {"name": "ct", "arguments": "{}"}})),
    ];
    let turn = World::start().await.turn([Script::calls(pieces)]).await;
    assert_eq!(turn.field("tool-call-start", "toolName"), ["act"]);
    assert_eq!(turn.field("local-tool-request", "toolId"), ["act"]);
}

#[tokio::test]
async fn calls_run_although_the_finish_reason_is_stop() {
    let replies = [
        Script::ending([call("a", "act", json!({}))], "stop"),
        Script::text("Done"),
    ];
    let turn = World::start().await.turn(replies).await;
    assert_eq!(
        turn.field("step-finish", "finishReason"),
        ["tool-calls", "stop"]
    );
    assert_eq!(turn.text(), "Done");
}

#[tokio::test]
async fn missing_and_reused_ids_are_made_unique() {
    let turn = World::start()
        .await
        .turn(["a", "a", ""].map(|id| Script::calls([call(id, "act", json!({}))])))
        .await;
    let ids = turn.field("tool-result", "id");
    assert!(
        ids[0] != ids[1] && ids[1] != ids[2] && ids[2] != "",
        "{ids:?}"
    );
}

#[tokio::test]
async fn a_bad_call_gets_an_error_that_the_model_can_act_on() {
    let world = World::start().await;
    let broken = fragment(json!({"id": "a", "function": {"name": "act", "arguments": "{\"n\":"}}));
    let calls = [
        broken,
        call("b", "nope", json!({})),
        call("c", "knowledge_query", json!({"action": "search"})),
    ];
    let turn = world.turn([Script::calls(calls)]).await;
    assert_eq!(turn.field("local-tool-request", "toolId").len(), 0);
    let told = world.model.was_told("tool");
    assert!(
        told[0].contains("not a JSON object")
            && told[1].contains("no tool named")
            && told[2].contains("`query`"),
        "{told:?}"
    );
    assert_eq!(
        world.model.last_request()["messages"][2]["tool_calls"][0]["function"]["arguments"],
        "{}"
    );
}

#[tokio::test]
async fn a_reply_cut_by_its_length_limit_is_marked_and_runs_no_call() {
    let world = World::start().await;
    let turn = world
        .turn([Script::ending(
            [
                chunk(json!({"content": "Half"})),
                call("a", "act", json!({})),
            ],
            "length",
        )])
        .await;
    assert_eq!(
        (
            turn.ending().as_str(),
            turn.field("local-tool-request", "toolId").len()
        ),
        ("length", 0)
    );
    assert!(world.answer().await.interrupted);
}

#[tokio::test]
async fn a_thought_signature_and_its_reasoning_are_sent_back() {
    let world = World::start().await;
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let signed = fragment(
        json!({"id": "a", "extra_content": signature, "function": {"name": "act", "arguments": {"n": 1}}}),
    );
    world
        .turn([Script::calls([
            chunk(json!({"reasoning_content": "Hmm"})),
            signed,
        ])])
        .await;
    let replayed = &world.model.last_request()["messages"][2];
    assert_eq!(replayed["tool_calls"][0]["extra_content"], signature);
    assert_eq!(
        replayed["tool_calls"][0]["function"]["arguments"],
        r#"{"n":1}"#
    );
    assert_eq!(replayed["reasoning_content"], "Hmm");
}

#[tokio::test]
async fn reasoning_in_ollamas_field_goes_back_to_ollama_alone() {
    let world = World::start().await;
    for (server, returned) in [("fp_ollama", json!("Hmm")), ("fp_other", Value::Null)] {
        let mut thought = chunk(json!({"reasoning": "Hmm"}));
        thought["system_fingerprint"] = json!(server);
        world
            .turn([Script::calls([thought, call("a", "act", json!({}))])])
            .await;
        let request = world.model.last_request();
        let replayed = request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .nth_back(1)
            .unwrap();
        assert_eq!(replayed["reasoning"], returned);
    }
}
