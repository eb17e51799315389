//! The life of a turn: steps, client actions, cancelling, titles.

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::harness::{Script, World, call, chunk, eventually};

#[tokio::test]
async fn the_stored_answer_holds_every_step() {
    let world = World::start().await;
    let first = [
        chunk(json!({"reasoning": "Plan", "content": "Looking."})),
        call("a", "act", json!({"n": 1})),
    ];
    let second = chunk(json!({"reasoning": "Check", "content": "Done."}));
    let turn = world
        .turn([Script::calls(first), Script::ending([second], "stop")])
        .await;
    assert_eq!(turn.field("finish", "totalUsage")[0]["totalTokens"], 20);
    assert_eq!(world.contents().await, ["Question", "Looking.\n\nDone."]);
    assert_eq!(turn.joined("reasoning-delta", "text"), "Plan\n\nCheck");
    let answer = world.answer().await;
    assert_eq!(
        (answer.reasoning.as_deref(), answer.interrupted),
        (Some("Plan\n\nCheck"), false)
    );
    assert_eq!(
        (answer.pipeline[0].tool.as_str(), &answer.pipeline[0].output),
        ("act", &Some(json!({"n": 1})))
    );
}

#[tokio::test]
async fn a_message_is_stored_and_passed_on_as_written() {
    let world = World::start().await;
    let text = format!(
        " a:\r\nuser: b\n<function>👩‍🌾\u{200f}\0 {}",
        "长".repeat(9000)
    );
    world.begin(&text).await.finish().await;
    assert_eq!(world.contents().await[0], text);
    assert_eq!(world.model.was_told("user"), [text]);
}

#[tokio::test]
async fn parallel_actions_are_pending_together_and_each_gets_its_own_result() {
    let world = World::start().await;
    world.model.reply([Script::calls([
        call("a", "act", json!({})),
        call("b", "act", json!({})),
    ])]);
    let mut turn = world.begin("Both").await;
    let (first, second) = (turn.until_request().await, turn.until_request().await);
    turn.post_result(&second, json!({"output": "ignored", "error": "Declined"}))
        .await;
    turn.post_result(&first, json!({"output": "Clicked", "error": ""}))
        .await;
    turn.finish().await;
    assert_eq!(
        world.model.was_told("tool"),
        ["Clicked", r#"{"error":"Declined"}"#]
    );
}

#[tokio::test]
async fn only_the_first_32_valid_actions_are_offered() {
    let world = World::start().await;
    let names = ["Bad", "ask_user", "ask_user"]
        .map(String::from)
        .into_iter()
        .chain((0..40).map(|n| format!("a{n}")));
    let actions: Value = names
        .map(|name| json!({"name": name, "description": "Acts.", "parameters": {}}))
        .collect();
    world
        .owner
        .ask(&world.session, "Hi", json!({"client_actions": actions}))
        .await;
    let offered = world.model.offered_tools();
    assert_eq!(offered[..3], ["knowledge_query", "ask_user", "a0"]);
    assert_eq!(offered.last().unwrap(), "a30");
}

#[tokio::test]
async fn cancelling_aborts_the_model_call_and_keeps_the_partial_answer() {
    let (world, script) = (World::start().await, Script::stalled("Part"));
    world.model.reply([script.clone()]);
    let mut turn = world.begin("Go").await;
    turn.until_text().await;
    world
        .owner
        .ok(
            "POST",
            "/api/chat/cancel",
            json!({"session_id": world.session}),
        )
        .await;
    let answer = world.answer().await;
    assert_eq!(
        (answer.content.as_str(), answer.interrupted),
        ("Part", true)
    );
    assert_eq!(turn.finish().await.ending(), "cancelled");
    eventually(async || script.closed.is_cancelled()).await;
}

#[tokio::test]
async fn cancelling_releases_a_pending_action() {
    let world = World::start().await;
    world
        .model
        .reply([Script::calls([call("a", "act", json!({}))])]);
    let mut turn = world.begin("Go").await;
    let id = turn.until_request().await;
    world
        .owner
        .ok(
            "POST",
            "/api/chat/cancel",
            json!({"session_id": world.session}),
        )
        .await;
    turn.post_result(&id, json!({"output": "late"})).await;
    assert_eq!(turn.finish().await.ending(), "cancelled");
    assert_eq!(world.answer().await.pipeline[0].output, None);
    assert_eq!(world.model.requests().len(), 1);
}

#[tokio::test]
async fn a_client_that_leaves_ends_its_turn() {
    let (world, script) = (World::start().await, Script::stalled("Part"));
    world.model.reply([script.clone()]);
    world.begin("Go").await.until_text().await;
    eventually(async || script.closed.is_cancelled() && world.contents().await == ["Go", "Part"])
        .await;
}

#[tokio::test]
async fn a_new_turn_cancels_the_running_one_and_is_stored_after_it() {
    let world = World::start().await;
    let first = world.stalled_turn().await;
    world.begin("Two").await.finish().await;
    assert_eq!(first.finish().await.ending(), "cancelled");
    assert_eq!(world.contents().await, ["Go", "Part", "Two", "Re: Two"]);
}

#[tokio::test]
async fn deleting_a_session_ends_its_turn() {
    let world = World::start().await;
    let turn = world.stalled_turn().await;
    world.owner.ok("DELETE", &world.path(""), Value::Null).await;
    assert_eq!(turn.finish().await.ending(), "cancelled");
}

#[tokio::test]
async fn turns_in_many_sessions_at_once_are_not_mixed() {
    let world = World::start().await;
    let converse = async |n: u32| {
        let session = world.owner.new_session(Some("Titled")).await;
        let turn = world.owner.ask(&session, &n.to_string(), json!({})).await;
        assert_eq!(turn.text(), format!("Re: {n}"));
        assert_eq!(
            world.owner.messages(&session).await[1].content,
            format!("Re: {n}")
        );
    };
    futures::future::join_all((0..40).map(converse)).await;
}

#[tokio::test]
async fn the_model_titles_a_session_and_the_question_stands_in_if_it_fails() {
    let world = World::start().await;
    for (reply, title) in [
        (Script::completion("\"Tomato care\""), "Tomato care"),
        (Script::refusal(500, "No"), "When to water?"),
    ] {
        world.model.title(reply);
        let session = world.owner.new_session(None).await;
        let turn = world.owner.ask(&session, "When to water?", json!({})).await;
        assert_eq!(turn.field("title", "title").len(), 1);
        eventually(async || {
            world.owner.get(&format!("/api/sessions/{session}")).await["session"]["title"] == title
        })
        .await;
        assert_eq!(
            world
                .owner
                .ask(&session, "And feed?", json!({}))
                .await
                .field("title", "title")
                .len(),
            0
        );
    }
}

#[tokio::test]
async fn a_slow_title_does_not_hold_the_stream_and_is_stored_when_it_comes() {
    let (world, release) = (World::start().await, CancellationToken::new());
    world
        .model
        .title(Script::completion("Late title").held(release.clone()));
    let session = world.owner.new_session(None).await;
    assert_eq!(
        world
            .owner
            .ask(&session, "Hello", json!({}))
            .await
            .field("title", "title"),
        ["Hello"]
    );
    release.cancel();
    eventually(async || {
        world
            .owner
            .column("/api/sessions", "sessions", "title")
            .await[0]
            == "Late title"
    })
    .await;
}

#[tokio::test]
async fn a_form_is_passed_on_only_if_it_can_be_filled_in() {
    let world = World::start().await;
    let form = |id, kind| {
        call(
            id,
            "ask_user",
            json!({"title": "T", "questions": [{"id": "q", "label": "L", "type": kind}]}),
        )
    };
    let turn = world
        .turn([
            Script::calls([form("a", "text")]),
            Script::calls([form("b", "single_choice")]),
        ])
        .await;
    let outputs = turn.field("tool-result", "output");
    assert_eq!(outputs[0]["status"], "pending_user_input");
    assert!(
        outputs[1]["error"]
            .as_str()
            .unwrap()
            .contains("needs options")
    );
}
