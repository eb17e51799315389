//! Saving, finding and reading notes.

use serde_json::json;

use crate::harness::{Script, World, call};

#[tokio::test]
async fn notes_are_found_as_people_search_for_them() {
    let world = World::start().await;
    world
        .owner
        .save_note("Tomato care", "Water at dawn, behind the café.")
        .await;
    world
        .owner
        .save_note("种植笔记", "每天清晨给番茄浇水，用pH试纸。")
        .await;
    world.owner.save_note("Basil", "Water at noon.").await;
    for (query, titles) in [
        ("toma", json!(["Tomato care"])),
        ("water DAWN", json!(["Tomato care"])),
        ("cafe", json!(["Tomato care"])),
        ("when do I feed my tomatoes?", json!(["Tomato care"])),
        ("番茄", json!(["种植笔记"])),
        ("笔", json!(["种植笔记"])),
        ("ph", json!(["种植笔记"])),
        ("什么时候浇水", json!(["种植笔记"])),
        ("茄番", json!([])),
        ("\"basil\" (*", json!(["Basil"])),
        ("", json!([])),
    ] {
        assert_eq!(
            world
                .owner
                .column(
                    &format!("/api/knowledge/search?q={query}"),
                    "results",
                    "title"
                )
                .await,
            titles,
            "{query}"
        );
    }
}

#[tokio::test]
async fn appended_text_is_kept_and_found_by_the_agent() {
    let world = World::start().await;
    let note = world
        .owner
        .save_note("Tomato care", "Water at dawn.\n")
        .await;
    world.owner.write_note(json!({"action": "knowledge.append_doc", "scope": "personal", "doc_id": note, "content": "Feed weekly."})).await;
    let search = call(
        "a",
        "knowledge_query",
        json!({"action": "search", "query": "weekly"}),
    );
    let get = call(
        "b",
        "knowledge_query",
        json!({"action": "get", "doc_id": note}),
    );
    let outputs = world
        .turn([Script::calls([search]), Script::calls([get])])
        .await
        .field("tool-result", "output");
    assert_eq!(
        outputs[0]["results"][0]["snippet"],
        "Water at dawn.\n\nFeed <mark>weekly</mark>."
    );
    assert_eq!(outputs[1]["content"], "Water at dawn.\n\nFeed weekly.");
    assert_eq!(
        world
            .owner
            .column("/api/knowledge/docs", "docs", "visibility")
            .await,
        json!(["private"])
    );
}

#[tokio::test]
async fn a_retried_create_that_names_its_id_does_not_overwrite() {
    let world = World::start().await;
    let create = |content| json!({"action": "knowledge.create_doc", "doc_id": "mine", "title": "T", "content": content});
    world.owner.write_note(create("First")).await;
    assert_eq!(
        world.owner.write_note(create("Second")).await.1["output"]["error"],
        "Document already exists: mine"
    );
    assert_eq!(
        world.owner.get("/api/knowledge/docs/mine").await["doc"]["content_markdown"],
        "First"
    );
}

#[tokio::test]
async fn with_omit_write_tools_the_station_writes_nothing_even_if_the_model_insists() {
    let world = World::start().await;
    let write = call(
        "a",
        "knowledge_mutation",
        json!({"action": "knowledge.create_doc", "title": "T", "content": "C"}),
    );
    for (omit, titles) in [(true, json!([])), (false, json!(["T"]))] {
        world.model.reply([Script::calls([write.clone()])]);
        world
            .owner
            .ask(&world.session, "Save", json!({"omit_write_tools": omit}))
            .await;
        assert_eq!(
            world
                .model
                .offered_tools()
                .contains(&"knowledge_mutation".into()),
            !omit
        );
        assert_eq!(
            world
                .owner
                .column("/api/knowledge/docs", "docs", "title")
                .await,
            titles
        );
    }
}

#[tokio::test]
async fn a_note_is_edited_and_deleted_and_the_search_follows() {
    let world = World::start().await;
    let owner = &world.owner;
    let path = format!(
        "/api/knowledge/docs/{}",
        owner.save_note("Basil", "Water at noon.").await
    );
    let found = async |word| {
        owner
            .column(
                &format!("/api/knowledge/search?q={word}"),
                "results",
                "title",
            )
            .await
    };
    let opened = owner.get(&path).await;
    for (patch, status) in [
        (json!({}), 400),
        (json!({"title": " "}), 400),
        (json!({"content_markdown": ""}), 400),
        (json!({"title": "t".repeat(5_000)}), 400),
        (
            json!({"title": "Mint", "if_updated_at": "2001-01-01T00:00:00.000Z"}),
            409,
        ),
    ] {
        assert_eq!(
            owner.call("PATCH", &path, patch.clone()).await.0,
            status,
            "{patch}"
        );
    }
    assert_eq!(owner.get(&path).await, opened);

    let patch = json!({"content_markdown": "黄昏浇水 at dusk.", "if_updated_at": opened["doc"]["updated_at"]});
    owner.ok("PATCH", &path, patch).await;
    assert_eq!(
        (found("noon").await, found("黄昏").await),
        (json!([]), json!(["Basil"]))
    );

    owner.ok("DELETE", &path, json!({})).await;
    assert_eq!(
        (owner.status(&path).await, found("dusk").await),
        (404, json!([]))
    );
    assert_eq!(owner.call("DELETE", &path, json!({})).await.0, 404);
}
