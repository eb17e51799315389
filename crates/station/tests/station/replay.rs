//! A history that no server streamed, with a nudge after its results, as each server must get it.

use bridge_station::config::ModelSettings;
use bridge_station::model::{self, Api, Call, Feature, Message, Request, ToolSpec};
use serde_json::{Value, json};

use crate::harness::{Model, Script};

struct Replay {
    server: Model,
    client: model::Model,
}

impl Replay {
    async fn to(api: Api) -> Self {
        let server = Model::start().await;
        let settings = ModelSettings {
            url: server.url.parse().ok(),
            name: Some("scripted".into()),
            api: Some(api),
            ..ModelSettings::default()
        };
        let client = model::Model::new(&settings).unwrap();
        Self { server, client }
    }

    /// The request that was accepted, after these refusals.
    async fn after(&self, refusals: &[&str], without: &[Feature]) -> Value {
        let result = |id: &str| Message::Tool {
            call_id: id.into(),
            result: "Done".into(),
        };
        let calls = vec![
            Call::new("abcDEF123", "gone", r#"{"n":1}"#),
            Call::new("call_0123456789", "made up!", "{"),
        ];
        let messages = [
            Message::System("Rules".into()),
            Message::user("First"),
            Message::earlier_answer(String::new(), "Thought".into(), calls),
            result("abcDEF123"),
            result("call_0123456789"),
            Message::assistant(""),
            Message::user("Nudge"),
            Message::earlier_answer("Answer".into(), String::new(), Vec::new()),
            Message::user("Second"),
        ];
        let tool = ToolSpec {
            name: "act".into(),
            description: "Acts.".into(),
            parameters: json!({"type": "object", "properties": {}}),
        };
        let request = Request {
            messages: messages.iter().collect(),
            tools: vec![&tool],
            without,
            ..Request::default()
        };
        let refusals = refusals.iter().map(|words| Script::refusal(400, words));
        self.server.reply(refusals.chain([Script::text("Yes")]));
        self.client.stream(&request).await.unwrap();
        self.server.last_request()
    }
}

fn column(list: &Value, name: &str) -> Value {
    let rows = list.as_array().unwrap().iter();
    rows.map(|row| row[name].clone()).collect()
}

#[tokio::test]
async fn a_server_that_demands_nothing_gets_no_field_that_it_may_not_know() {
    let sent = Replay::to(Api::Chat).await.after(&[], &[]).await;
    let call = |id, name, arguments| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    let calls = [
        call("abcDEF123", "gone", r#"{"n":1}"#),
        call("call_0123456789", "made_up_", "{}"),
    ];
    assert_eq!(
        sent["messages"][2],
        json!({"role": "assistant", "content": "", "tool_calls": calls})
    );
    assert_eq!(sent["messages"][5]["content"], "Nudge");
}

#[tokio::test]
async fn deepseek_and_kimi_get_reasoning_on_every_reply_from_their_first_refusal_on() {
    for refusal in [
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
        "thinking is enabled but reasoning_content is missing in assistant tool call message at index 2",
    ] {
        let replay = Replay::to(Api::Chat).await;
        let sent = replay.after(&[refusal], &[]).await;
        assert_eq!(
            column(&sent["messages"], "reasoning_content"),
            json!([null, null, "Thought", null, null, null, "(Not kept.)", null])
        );
        assert_eq!(replay.after(&[], &[]).await, sent);
    }
}

#[tokio::test]
async fn gemini_gets_its_stand_in_for_a_signature_on_the_first_call() {
    let refusal = "Function call is missing a thought_signature in functionCall parts. This is required for tools to work correctly";
    let sent = Replay::to(Api::Chat).await.after(&[refusal], &[]).await;
    assert_eq!(
        column(&sent["messages"][2]["tool_calls"], "extra_content"),
        json!([{"google": {"thought_signature": "skip_thought_signature_validator"}}, null])
    );
}

#[tokio::test]
async fn mistral_gets_a_reply_after_results_and_ids_of_nine_characters() {
    let refusals = [
        "Unexpected role 'user' after role 'tool'",
        "Tool call id was call_0123456789 but must be a-z, A-Z, 0-9, with a length of 9.",
    ];
    let messages = &Replay::to(Api::Chat).await.after(&refusals, &[]).await["messages"];
    assert_eq!(
        column(messages, "role"),
        json!([
            "system",
            "user",
            "assistant",
            "tool",
            "tool",
            "assistant",
            "user",
            "assistant",
            "user"
        ])
    );
    let ids = column(&messages[2]["tool_calls"], "id");
    assert_eq!(ids, json!(["abcDEF123", messages[4]["tool_call_id"]]));
    let short = ids[1].as_str().unwrap();
    assert!(short.len() == 9 && short.chars().all(|c| c.is_ascii_alphanumeric()));
}

#[tokio::test]
async fn a_server_that_objects_to_an_id_gets_a_plain_one() {
    for refusal in [
        "Invalid 'messages[2].tool_calls[1].id': string too long. Expected a string with maximum length 40, but got a string with length 43 instead.",
        "messages.1.content.1.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
    ] {
        let messages = &Replay::to(Api::Chat).await.after(&[refusal], &[]).await["messages"];
        let id = messages[2]["tool_calls"][1]["id"].as_str().unwrap();
        assert_eq!((id.len(), &messages[4]["tool_call_id"]), (9, &json!(id)));
    }
}

#[tokio::test]
async fn a_template_that_must_alternate_gets_a_reply_after_results_too() {
    let sent = Replay::to(Api::Chat)
        .await
        .after(&[], &[Feature::FreeRoles])
        .await;
    assert_eq!(
        column(&sent["messages"], "role"),
        json!([
            "user",
            "assistant",
            "tool",
            "tool",
            "assistant",
            "user",
            "assistant",
            "user"
        ])
    );
}

#[tokio::test]
async fn a_model_with_no_tools_is_told_of_earlier_calls_in_words() {
    let without = [Feature::Tools, Feature::FreeRoles];
    let messages = &Replay::to(Api::Chat).await.after(&[], &without).await["messages"];
    assert_eq!(
        column(messages, "role"),
        json!(["user", "assistant", "user", "assistant", "user"])
    );
    assert!(
        messages[1]["content"]
            .as_str()
            .unwrap()
            .contains(r#"gone {"n":1}"#)
    );
    assert!(!messages.to_string().contains("tool_call"));
}

#[tokio::test]
async fn anthropic_gets_the_results_and_the_nudge_as_one_message() {
    let messages = &Replay::to(Api::Anthropic).await.after(&[], &[]).await["messages"];
    assert_eq!(
        column(messages, "role"),
        json!(["user", "assistant", "user", "assistant", "user"])
    );
    assert_eq!(
        messages[1]["content"],
        json!([
            {"type": "tool_use", "id": "abcDEF123", "name": "gone", "input": {"n": 1}},
            {"type": "tool_use", "id": "call_0123456789", "name": "made_up_", "input": {}},
        ])
    );
    assert_eq!(
        column(&messages[2]["content"], "type"),
        json!(["tool_result", "tool_result", "text"])
    );
}

#[tokio::test]
async fn the_responses_api_gets_calls_with_no_item_id_and_no_reasoning() {
    let input = &Replay::to(Api::Responses).await.after(&[], &[]).await["input"];
    let (said, call, output) = ("message", "function_call", "function_call_output");
    assert_eq!(
        column(input, "type"),
        json!([said, call, call, output, output, said, said, said])
    );
    assert_eq!(
        input[1],
        json!({"type": call, "call_id": "abcDEF123", "name": "gone", "arguments": r#"{"n":1}"#})
    );
}
