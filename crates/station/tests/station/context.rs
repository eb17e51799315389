//! What the model is shown, and what gives way when it is too much.

use protocol::{ErrorCode, Event, NoticeCode};
use serde_json::json;

use crate::harness::{Script, World, call};

fn overflow() -> Script {
    Script::refusal(400, "This model's maximum context length is 4096 tokens")
}

#[tokio::test]
async fn page_text_is_shown_for_one_turn_outside_the_system_prompt_and_never_stored() {
    let world = World::start().await;
    world
        .owner
        .ask(
            &world.session,
            "First",
            json!({"context_hint": "Text of the page"}),
        )
        .await;
    assert_eq!(world.model.was_told("user"), ["Text of the page", "First"]);
    assert!(world.folder.stores("First") && !world.folder.stores("Text of the page"));
    world.turn([]).await;
    assert_eq!(world.model.was_told("user"), ["First", "Question"]);
    assert_eq!(world.model.was_told("assistant"), ["Re: First"]);
}

#[tokio::test]
async fn an_overflow_drops_the_oldest_tool_result_first_and_says_so() {
    let world = World::start().await;
    world.turn([]).await;
    let read = |page: &str| Script::calls([call(page, "act", json!({"text": page.repeat(4000)}))]);
    let turn = world
        .turn([read("a"), read("b"), overflow(), Script::text("Done")])
        .await;
    assert_eq!(
        (turn.text(), turn.notices()),
        ("Done".into(), vec![NoticeCode::ContextTrimmed])
    );
    let results = world.model.was_told("tool");
    assert!(results[0].contains("Left out") && results[1].len() > 4000);
    assert_eq!(world.model.was_told("user").len(), 2);
    assert!(
        world.answer().await.pipeline[0]
            .output
            .as_ref()
            .unwrap()
            .to_string()
            .len()
            > 4000
    );
}

#[tokio::test]
async fn the_page_gives_way_before_results_that_the_model_has_not_seen() {
    let world = World::start().await;
    let calls = ["a", "b", "c"].map(|id| call(id, "act", json!({"text": id.repeat(15_000)})));
    world.model.reply([
        Script::calls(calls),
        overflow(),
        overflow(),
        overflow(),
        Script::text("Done"),
    ]);
    let page = json!({"context_hint": "p".repeat(45_000)});
    let turn = world.owner.ask(&world.session, "Compare", page).await;
    assert_eq!(turn.notices(), [NoticeCode::ContextTrimmed]);
    let results = world.model.was_told("tool");
    assert_eq!(results.iter().filter(|it| it.len() > 15_000).count(), 3);
    assert!(world.model.was_told("user")[0].len() < 6000);
}

#[tokio::test]
async fn a_question_that_alone_fills_the_configured_size_gets_a_notice() {
    let world = World::with_config("[model]\ncontext_tokens = 4096").await;
    let ask = async |bytes| world.begin(&"q".repeat(bytes)).await.finish().await;
    assert_eq!(ask(16_000).await.notices(), [NoticeCode::ContextTrimmed]);
    assert_eq!(ask(200_000).await.notices(), [NoticeCode::ContextTrimmed]);
    assert_eq!(ask(10).await.ending(), "stop");
}

#[tokio::test]
async fn with_no_tool_results_the_oldest_messages_go() {
    let world = World::start().await;
    for question in ["old ".repeat(500), "recent".into()] {
        world.begin(&question).await.finish().await;
    }
    let under_200 =
        Script::events([json!({"error": "the request exceeds the available context size"})]);
    world.turn([under_200]).await;
    assert_eq!(world.model.was_told("user"), ["recent", "Question"]);
}

#[tokio::test]
async fn a_request_over_a_whole_minutes_tokens_is_shortened_and_not_repeated() {
    let world = World::start().await;
    world.turn([]).await;
    let over = "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 36278";
    let turn = world.turn([Script::refusal(429, over)]).await;
    assert_eq!(turn.notices(), [NoticeCode::ContextTrimmed]);
}

#[tokio::test]
async fn a_question_that_can_never_fit_is_an_error() {
    let turn = World::start().await.turn([overflow()]).await;
    turn.assert_failed(ErrorCode::ModelFailed, "too long for the model's context");
}

#[tokio::test]
async fn a_configured_context_size_cuts_a_huge_page_before_the_server_would() {
    let world = World::with_config("[model]\ncontext_tokens = 4096").await;
    assert_eq!(world.turn([]).await.notices(), []);
    let turn = world
        .owner
        .ask(
            &world.session,
            "Sum up",
            json!({"context_hint": "页".repeat(50_000)}),
        )
        .await;
    assert_eq!(turn.notices(), [NoticeCode::ContextTrimmed]);
    let told = world.model.was_told("user");
    assert!((1000..4096).contains(&told[1].chars().count()));
    assert_eq!([&told[0], &told[2]], ["Question", "Sum up"]);
}

#[tokio::test]
async fn a_large_file_is_cut_and_named_and_a_small_one_after_it_stays_whole() {
    let world = World::with_config("[model]\ncontext_tokens = 4096").await;
    let file = |name, text: &str| format!("A file follows.\n```\nFile: {name}\n\n{text}\n```");
    let small = file("beds.csv", "bed,crop\n1,kale\n2,leek");
    let large = file("diary.txt", &"Rain again.\n".repeat(12_000));
    let hint = json!({"context_hint": format!("{large}\n\n{small}")});
    let turn = world.owner.ask(&world.session, "Compare", hint).await;
    let told = &world.model.was_told("user")[0];
    assert!(told.starts_with(&large[..1000]) && told.len() < 4 * 4096);
    assert!(told.ends_with(&format!("cut to fit the context.]\n```\n\n{small}")));
    let names_it =
        |event: &Event| matches!(event, Event::Notice { names, .. } if *names == ["diary.txt"]);
    assert!(turn.events.iter().any(names_it));
}

#[tokio::test]
async fn a_turn_may_pick_only_a_model_that_is_offered() {
    let world = World::with_config("[model]\nchoices = [\"deep\"]").await;
    let profiles = world.owner.get("/api/profiles").await;
    assert_eq!(profiles["profiles"][1]["model_choices"][1]["id"], "deep");
    for (asked, used) in [("deep", "deep"), ("costly", "scripted")] {
        world
            .owner
            .ask(&world.session, "Hi", json!({"model_override": asked}))
            .await;
        assert_eq!(world.model.last_request()["model"], used);
    }
}
