//! Listing, paging, editing and regenerating.

use serde_json::{Value, json};

use crate::harness::{Script, World};

#[tokio::test]
async fn a_long_session_opens_whole_pages_backwards_and_regenerates_only_its_last_answer() {
    let world = World::start().await;
    for n in 0..52 {
        world.begin(&n.to_string()).await.finish().await;
    }
    assert_eq!(world.messages().await.len(), 104);
    for (query, seqs, has_more) in [
        ("limit=2", json!([102, 103]), true),
        ("limit=2&before=3", json!([1, 2]), true),
        ("before=2", json!([0, 1]), false),
    ] {
        let path = world.path(&format!("/messages?{query}"));
        assert_eq!(world.owner.column(&path, "messages", "seq").await, seqs);
        assert_eq!(world.owner.get(&path).await["has_more"], has_more);
    }
    assert_eq!(
        world
            .owner
            .ok("POST", &world.path("/regenerate"), Value::Null)
            .await["lastUserMessage"],
        "51"
    );
    assert_eq!(world.messages().await.len(), 103);
}

#[tokio::test]
async fn retrying_after_an_error_keeps_every_earlier_answer() {
    let world = World::start().await;
    world.turn([Script::text("Kept")]).await;
    world.turn([Script::refusal(500, "Down")]).await;
    world
        .owner
        .ok("POST", &world.path("/regenerate"), Value::Null)
        .await;
    world
        .owner
        .ask(&world.session, "", json!({"messages": []}))
        .await;
    assert_eq!(
        world.contents().await,
        ["Question", "Kept", "Question", "Re: Question"]
    );
}

#[tokio::test]
async fn editing_a_question_drops_what_followed_it() {
    let world = World::start().await;
    world.turn([]).await;
    world.turn([]).await;
    let first = world.path(&format!("/messages/{}", world.messages().await[0].id));
    assert_eq!(
        world
            .owner
            .call("PATCH", &first, json!({"content": " "}))
            .await
            .0,
        400
    );
    assert_eq!(world.messages().await.len(), 4);
    world
        .owner
        .ok("PATCH", &first, json!({"content": "Edited"}))
        .await;
    world
        .owner
        .ask(&world.session, "", json!({"messages": []}))
        .await;
    assert_eq!(world.contents().await, ["Edited", "Re: Edited"]);
}

#[tokio::test]
async fn sessions_are_listed_by_their_last_message_and_found_by_any_part_of_their_title() {
    let world = World::start().await;
    for title in ["Été 100%", "番茄 notes"] {
        world.owner.new_session(Some(title)).await;
    }
    world.turn([]).await;
    world
        .owner
        .ok(
            "PATCH",
            &world.path(""),
            json!({"title": "Renamed NOTES", "status": "deleted"}),
        )
        .await;
    for (query, titles) in [
        ("", json!(["Renamed NOTES", "番茄 notes", "Été 100%"])),
        ("limit=1&offset=1", json!(["番茄 notes"])),
        ("q=notes", json!(["Renamed NOTES", "番茄 notes"])),
        ("q=notes&status=active", json!(["番茄 notes"])),
        ("q=éTÉ", json!(["Été 100%"])),
        ("q=%25", json!(["Été 100%"])),
        ("channel=web", json!([])),
    ] {
        assert_eq!(
            world
                .owner
                .column(&format!("/api/sessions?{query}"), "sessions", "title")
                .await,
            titles,
            "{query}"
        );
    }
}

#[tokio::test]
async fn a_pin_and_feedback_can_be_set_and_cleared() {
    let world = World::start().await;
    for (method, pinned, feedback) in [
        ("POST", true, json!("good")),
        ("DELETE", false, Value::Null),
    ] {
        world
            .owner
            .ok(method, &world.path("/pin"), Value::Null)
            .await;
        world
            .owner
            .ok("PATCH", &world.path(""), json!({"feedback": feedback}))
            .await;
        let row = &world.owner.get("/api/sessions").await["sessions"][0];
        assert_eq!(
            (&row["pinned"], &row["feedback"], &row["title"]),
            (&json!(pinned), &feedback, &json!("Titled"))
        );
    }
}
