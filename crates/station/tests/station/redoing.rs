//! Asking again, deleting and undoing, none of which may lose what the user had.

use protocol::{Ended, ErrorCode};
use serde_json::{Value, json};

use crate::harness::{Script, World, chunk};

#[tokio::test]
async fn a_question_and_its_answers_are_replaced_only_once_there_is_a_new_answer() {
    let world = World::start().await;
    let (kept, dropped) = (
        world.owner.upload_png(70).await.1,
        world.owner.upload_png(70).await.1,
    );
    let with =
        |text: &str, images: Value| json!([{"role": "user", "content": text, "images": images}]);
    world.owner.ask(&world.session, "First", json!({})).await;
    let second = json!({"messages": with("Second", json!([kept, dropped])), "about": ["a.csv"]});
    world.owner.ask(&world.session, "", second).await;
    world.owner.ask(&world.session, "Third", json!({})).await;
    let before = world.messages().await;
    assert_eq!(before[2].about, json!(["a.csv"]));

    let edit = json!({"messages": with("Edited", json!([kept])), "about": ["b.csv"], "replaces": before[2].id});
    for no_answer in [
        Script::refusal(401, "No"),
        Script::events([chunk(json!({"reasoning_content": "Let me think"}))]),
        Script::events([chunk(json!({"content": "\n\n"}))]),
    ] {
        world.model.reply([no_answer]);
        let turn = world.owner.ask(&world.session, "", edit.clone()).await;
        assert_eq!(turn.ending(), "error");
        assert_eq!(world.messages().await, before);
    }

    world.model.reply([Script::text("New")]);
    world.owner.ask(&world.session, "", edit).await;
    assert!(!world.model.last_request().to_string().contains("Second"));
    assert_eq!(
        world.contents().await,
        ["First", "Re: First", "Edited", "New"]
    );
    let question = world.messages().await.remove(2);
    assert_eq!(
        (&question.id, question.about),
        (&before[2].id, json!(["b.csv"]))
    );
    for (image, status) in [(kept, 200), (dropped, 404)] {
        assert_eq!(
            world.owner.status(image["url"].as_str().unwrap()).await,
            status
        );
    }
    for stale in [&before[1].id, &before[4].id] {
        let chat = json!({"session_id": world.session, "messages": with("x", json!([])), "replaces": stale});
        assert_eq!(world.owner.call("POST", "/api/chat", chat).await.0, 409);
    }
}

#[tokio::test]
async fn a_deletion_is_not_finished_once_it_is_undone_or_the_conversation_is_written_in() {
    let world = World::start().await;
    let set = async |status| {
        world
            .owner
            .ok("PATCH", &world.path(""), json!({"status": status}))
            .await
    };
    let finish = async || {
        world
            .owner
            .call("DELETE", &world.path("?if_deleted=true"), Value::Null)
            .await
            .0
    };
    set("deleted").await;
    let turn = world.stalled_turn().await;
    assert_eq!(finish().await, 409);
    assert_eq!(world.contents().await, ["Go"], "its turn goes on");
    drop(turn);
    set("deleted").await;
    assert_eq!(finish().await, 200);
    assert_eq!(world.owner.status(&world.path("")).await, 404);
}

#[tokio::test]
async fn pinned_conversations_come_first_on_every_page_size_however_old() {
    let world = World::start().await;
    for title in ["a", "b", "c", "d"] {
        let session = world.owner.new_session(Some(title)).await;
        if title < "c" {
            (world
                .owner
                .ok("POST", &format!("/api/sessions/{session}/pin"), json!({})))
            .await;
        }
    }
    for limit in 1..5 {
        let mut titles = Vec::new();
        for offset in (0..6).step_by(limit) {
            let path = format!("/api/sessions?pinned_first=true&limit={limit}&offset={offset}");
            titles.extend(
                world
                    .owner
                    .column(&path, "sessions", "title")
                    .await
                    .as_array()
                    .unwrap()
                    .clone(),
            );
        }
        assert_eq!(titles, ["b", "a", "d", "c", "Titled"]);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_stored_answer_says_how_it_ended() {
    let world = World::start().await;
    let part = || [chunk(json!({"content": "Part"}))];
    world.turn([Script::text("Whole")]).await;
    world.turn([Script::ending(part(), "length")]).await;
    world.turn([Script::events(part())]).await;
    let _stopped = world.stalled_turn().await;
    let turn = world.stalled_turn().await;
    world.server.signal("TERM").await;
    assert_eq!(
        turn.finish().await.field("error", "code"),
        [json!(ErrorCode::StationStopped)]
    );
    let server = world.folder.serve(&world.model.url).await;
    let messages = server
        .anonymous()
        .with_grant(world.owner.grant)
        .messages(&world.session)
        .await;
    use Ended::*;
    assert_eq!(
        Vec::from_iter(messages.iter().skip(1).step_by(2).map(|it| it.ended)),
        [
            None,
            Some(TooLong),
            Some(Failed),
            Some(Stopped),
            Some(StationStopped)
        ]
    );
}
