//! The owner's choice of a model while the station runs.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Client, Folder, KEY, Model, OWNER, Script, World, call};

const NEW_KEY: &str = "sk-pasted-on-screen";

async fn choose(owner: &Client, url: &str, key: Option<&str>) -> Value {
    let choice = json!({"url": url, "name": "sized", "key": key});
    owner.ok("POST", "/api/model", choice).await
}

async fn answer(client: &Client) -> String {
    let session = client.new_session(Some("Titled")).await;
    client.ask(&session, "Hello", json!({})).await.text()
}

/// The keys that a model server has been sent in its chat requests.
fn keys_seen(model: &Model) -> Vec<String> {
    let sent =
        |it: &reqwest::header::HeaderMap| Some(it.get("authorization")?.to_str().ok()?.to_owned());
    let mut keys = Vec::from_iter(model.received().iter().filter_map(|it| sent(&it.headers)));
    keys.dedup();
    keys
}

#[tokio::test]
async fn a_model_is_listed_tested_used_at_once_and_kept_over_a_restart() {
    let (model, folder) = (Model::start().await, Folder::on_sqlite());
    folder.add_user(OWNER).await;
    let config = folder.data().join("config.toml");
    let own = "# Mine\r\n[model]\r\n# Careful\r\ntemperature = 0.5 # low\r\n";
    fs::write(&config, own).unwrap();
    let server = folder.serve_with(&[], &[]).await;
    let owner = server.sign_in(OWNER).await;

    let listed = owner.ok("POST", "/api/model/list", json!({"url": model.url}));
    assert_eq!(listed.await, json!({"done": ["sized"]}));
    model.reply([Script::calls([call("1", "list_tabs", json!({}))])]);
    let chosen = choose(&owner, &model.url, Some(&format!(" Bearer {NEW_KEY}\n"))).await;
    let setup = json!({"url": model.url, "name": "sized", "has_key": true, "overrides": [], "is_shared": false});
    let tested = json!({"setup": setup, "calls_tools": true, "context_tokens": 16384});
    assert_eq!(chosen, json!({"done": tested}));
    assert!(answer(&owner).await.starts_with("Re: "));
    let profiles = owner.get("/api/profiles").await;
    assert_eq!(profiles["profiles"][0]["model"]["model"], "sized");
    assert!(!folder.log().contains(NEW_KEY));
    assert!(fs::read_to_string(&config).unwrap().starts_with(own));
    assert!(bridge_station::private::is_private(&config).unwrap());

    drop(server);
    let server = folder.serve_with(&[], &[]).await;
    let owner = server.sign_in(OWNER).await;
    assert_eq!(owner.get("/api/model").await, setup);
    assert!(answer(&owner).await.starts_with("Re: "));
    // With the key left out, the same address keeps it.
    assert_eq!(
        choose(&owner, &model.url, None).await["done"]["calls_tools"],
        false
    );
    assert_eq!(keys_seen(&model), [format!("Bearer {NEW_KEY}")]);
    assert!(
        model
            .received()
            .iter()
            .all(|it| it.headers.contains_key("authorization"))
    );
}

#[tokio::test]
async fn a_key_never_follows_a_change_of_address_now_or_after_a_restart() {
    let World {
        model: first,
        owner,
        server,
        folder,
        ..
    } = World::in_folder(Folder::on_sqlite(), "").await;
    let (second, third) = (Model::start().await, Model::start().await);
    let chosen = choose(&owner, &second.url, None).await;
    assert_eq!(
        chosen["done"]["setup"]["overrides"],
        json!(["--model-url", "--model"])
    );
    assert_eq!(chosen["done"]["setup"]["has_key"], false);

    drop(server);
    let server = folder.serve_with(&[], &[("BRIDGE_MODEL_KEY", KEY)]).await;
    let owner = server.sign_in(OWNER).await;
    assert!(answer(&owner).await.starts_with("Re: "));
    assert_eq!(keys_seen(&second), [""; 0]);
    choose(&owner, &third.url, Some(NEW_KEY)).await;

    drop(server);
    let server = folder
        .serve_with(&[], &[("BRIDGE_MODEL_URL", &first.url)])
        .await;
    let owner = server.sign_in(OWNER).await;
    assert!(answer(&owner).await.starts_with("Re: "));
    assert_eq!(
        owner.get("/api/model").await["overrides"],
        json!(["BRIDGE_MODEL_URL"])
    );
    assert_eq!((first.received().len(), keys_seen(&first).len()), (1, 0));
}

#[tokio::test]
async fn a_choice_that_fails_names_its_cause_and_changes_nothing() {
    let world = World::in_folder(Folder::on_sqlite(), "").await;
    let (other, before) = (Model::start().await, world.owner.get("/api/model").await);
    let echo = format!("Incorrect API key {NEW_KEY}");
    other.reply_unstreamed([
        Script::refusal(401, &echo),
        Script::refusal(401, "No key"),
        Script::refusal(404, "model sized not found"),
    ]);
    for (url, key, cause) in [
        (&*other.url, Some(NEW_KEY), "key-refused"),
        (&other.url, None, "key-missing"),
        (&other.url, None, "unknown-model"),
        (&other.url, Some("sk-two words"), "unsendable-key"),
        (other.url.trim_end_matches("/v1"), None, "not-an-api"),
        ("ftp://files.test", None, "bad-address"),
    ] {
        let outcome = choose(&world.owner, url, key).await;
        assert_eq!(outcome["failed"]["cause"], cause);
        assert!(!outcome.to_string().contains(NEW_KEY));
    }
    let config = world.folder.data().join("config.toml");
    fs::write(&config, "[model\nkey = \"sk-half-written\"").unwrap();
    let unsaved = choose(&world.owner, &other.url, None).await;
    assert_eq!(unsaved["failed"]["cause"], "not-saved");
    assert!(!unsaved.to_string().contains("sk-half"));

    assert_eq!(world.owner.get("/api/model").await, before);
    assert!(!world.folder.stores(NEW_KEY));
    assert_eq!(
        world.turn([Script::text("Still here")]).await.text(),
        "Still here"
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_station_that_may_have_peers_refuses_a_choice_that_they_would_not_follow() {
    let world = World::start().await;
    let before = world.owner.get("/api/model").await;
    assert_eq!(before["is_shared"], true);
    let choice = json!({"url": world.model.url, "name": "sized"});
    assert_eq!(world.owner.call("POST", "/api/model", choice).await.0, 409);
    assert_eq!(world.owner.get("/api/model").await, before);
}

#[tokio::test]
async fn only_the_owner_sees_or_chooses_the_model() {
    let world = World::start().await;
    let member = world.second_account().await;
    let choice = json!({"url": world.model.url, "name": "sized"});
    for (client, refusal) in [(member, 403), (world.server.anonymous(), 401)] {
        assert_eq!(client.status("/api/model").await, refusal);
        for route in ["/api/model", "/api/model/list"] {
            assert_eq!(client.call("POST", route, choice.clone()).await.0, refusal);
        }
    }
}
