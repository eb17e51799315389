//! Who gets in, and what one account can see of another.

use serde_json::{Value, json};

use crate::harness::{Client, OWNER, PASSWORD, Script, World, call, eventually};

const EXTENSION: &str = "chrome-extension://abcdefghijklmnopabcdefghijklmnop";

fn token_of(client: &Client) -> Value {
    json!({"refreshToken": client.grant["refreshToken"]})
}

async fn refresh(client: &Client, origin: Option<&str>) -> Option<Client> {
    let request = client
        .with_grant(Value::Null)
        .request("POST", "/api/auth/refresh")
        .json(&token_of(client));
    let (status, grant) = Client::send(
        origin
            .into_iter()
            .fold(request, |request, origin| request.header("origin", origin)),
    )
    .await;
    assert!(matches!(status, 200 | 401), "{grant}");
    (status == 200).then(|| client.with_grant(grant))
}

#[tokio::test]
async fn a_foreign_host_and_a_web_pages_origin_are_refused() {
    let world = World::start().await;
    for (header, value, expected) in [
        ("host", "LOCALHOST:3900", 200),
        ("host", "[::1]", 200),
        ("host", "rebound.test:3900", 403),
        ("host", "127.0.0.1.rebound.test", 403),
        ("host", "localhost:80@rebound.test", 403),
        ("origin", EXTENSION, 200),
        ("origin", "https://site.test", 403),
        ("origin", &world.server.url, 403),
        ("origin", "null", 403),
    ] {
        for path in ["/health", "/api/sessions"] {
            let (status, _) =
                Client::send(world.owner.request("GET", path).header(header, value)).await;
            assert_eq!(status, expected, "{header}: {value}");
        }
    }
}

#[tokio::test]
async fn one_account_can_neither_see_nor_change_anothers_data() {
    let world = World::start().await;
    world.turn([]).await;
    let note = world.owner.save_note("Private", "basil").await;
    let image = world.owner.upload_png(70).await.1;
    let question = world.path(&format!("/messages/{}", world.messages().await[0].id));
    let other = world.second_account().await;
    let own = other.new_session(Some("Mine")).await;
    let body = json!({"session_id": world.session, "content": "x", "title": "x", "messages": [{"role": "user", "content": "x"}]});
    let before = world.owner.get(&world.path("")).await;
    for (method, path) in [
        ("GET", world.path("")),
        ("PATCH", world.path("")),
        ("DELETE", world.path("")),
        ("GET", world.path("/messages")),
        ("POST", world.path("/pin")),
        ("DELETE", world.path("/pin")),
        ("POST", world.path("/regenerate")),
        ("POST", world.path("/generate-title")),
        ("PATCH", question.replace(&world.session, &own)),
        ("PATCH", question),
        ("POST", "/api/chat".into()),
        ("POST", "/api/chat/cancel".into()),
        ("GET", format!("/api/knowledge/docs/{note}")),
        ("DELETE", format!("/api/knowledge/docs/{note}")),
    ] {
        assert_eq!(
            other.call(method, &path, body.clone()).await.0,
            404,
            "{method} {path}"
        );
        assert_eq!(
            world
                .server
                .anonymous()
                .call(method, &path, body.clone())
                .await
                .0,
            401,
            "{method} {path}"
        );
    }
    assert_eq!(world.owner.get(&world.path("")).await, before);
    assert_eq!(
        other.column("/api/sessions", "sessions", "title").await,
        json!(["Mine"])
    );
    assert_eq!(other.get("/api/knowledge/docs").await["docs"], json!([]));
    assert_eq!(
        other.get("/api/knowledge/search?q=basil").await["results"],
        json!([])
    );
    assert_eq!(other.status(image["url"].as_str().unwrap()).await, 404);

    let (_, appended) = other
        .write_note(json!({"action": "knowledge.append_doc", "doc_id": note, "content": "x"}))
        .await;
    assert_eq!(
        appended["output"]["error"],
        format!("Document not found: {note}")
    );
    let with_image = json!({"session_id": own, "messages": [{"role": "user", "content": "x", "images": [image]}]});
    assert_eq!(other.call("POST", "/api/chat", with_image).await.0, 400);
    world.model.reply([Script::calls([call(
        "a",
        "knowledge_query",
        json!({"action": "search", "query": "basil"}),
    )])]);
    assert_eq!(
        other
            .ask(&own, "Look", json!({}))
            .await
            .field("tool-result", "output")[0]["found"],
        0
    );
}

#[tokio::test]
async fn another_account_cannot_answer_a_pending_action() {
    let world = World::start().await;
    let other = world.second_account().await;
    world
        .model
        .reply([Script::calls([call("a", "act", json!({}))])]);
    let mut turn = world.begin("Go").await;
    let id = turn.until_request().await;
    other
        .ok(
            "POST",
            "/api/client-tools/result",
            json!({"session_id": world.session, "toolCallId": id, "output": "forged"}),
        )
        .await;
    turn.post_result(&id, json!({"output": "real"})).await;
    assert_eq!(turn.finish().await.field("tool-result", "output"), ["real"]);
}

#[tokio::test]
async fn of_simultaneous_uses_of_a_refresh_token_exactly_one_succeeds() {
    let world = World::start().await;
    let attempts = futures::future::join_all((0..8).map(|_| refresh(&world.owner, None))).await;
    let winners: Vec<_> = attempts.into_iter().flatten().collect();
    assert_eq!(winners.len(), 1);
    assert!(refresh(&winners[0], None).await.is_some());
}

#[tokio::test]
async fn an_extension_that_lost_the_new_pair_may_ask_again_until_a_new_pair_is_used() {
    let world = World::start().await;
    let lost = refresh(&world.owner, Some(EXTENSION)).await.unwrap();
    world.owner.get("/api/auth/me").await;
    let received = refresh(&world.owner, Some(EXTENSION)).await.unwrap();
    assert!(refresh(&lost, Some(EXTENSION)).await.is_none());
    received.get("/api/auth/me").await;
    assert!(refresh(&world.owner, Some(EXTENSION)).await.is_none());
    assert!(refresh(&received, Some(EXTENSION)).await.is_some());
}

#[tokio::test]
async fn signing_out_revokes_that_sign_in_alone_even_when_it_crosses_with_a_refresh() {
    let world = World::start().await;
    let elsewhere = world.server.sign_in(OWNER).await;
    let rotated = refresh(&world.owner, None).await.unwrap();
    world
        .server
        .anonymous()
        .ok("POST", "/api/auth/logout", token_of(&world.owner))
        .await;
    for client in [&world.owner, &rotated] {
        assert_eq!(client.status("/api/auth/me").await, 401);
        assert!(refresh(client, Some(EXTENSION)).await.is_none());
    }
    assert_eq!(elsewhere.status("/api/auth/me").await, 200);
}

#[tokio::test]
async fn an_access_token_expires_and_its_refresh_token_outlives_it() {
    let world = World::start().await;
    std::fs::write(
        world.folder.data().join("config.toml"),
        "access_token_seconds = 1",
    )
    .unwrap();
    let server = world.folder.serve(&world.model.url).await;
    let client = server.sign_in(OWNER).await;
    eventually(async || {
        client.call("GET", "/api/sessions", Value::Null).await.1["needsAuth"] == true
    })
    .await;
    assert!(refresh(&client, None).await.is_some());
}

#[tokio::test]
async fn no_password_or_token_is_stored_in_the_clear() {
    let world = World::start().await;
    assert!(world.folder.stores("$argon2id$"));
    for secret in [
        PASSWORD,
        world.owner.grant["accessToken"].as_str().unwrap(),
        world.owner.grant["refreshToken"].as_str().unwrap(),
    ] {
        assert!(!world.folder.stores(secret));
    }
}

#[tokio::test]
async fn parallel_guesses_get_ten_tries_and_then_even_the_right_password_waits() {
    let world = World::start().await;
    let guesses = futures::future::join_all(
        (0..14).map(|_| world.owner.login(" Owner@Example.test", "wrong")),
    )
    .await;
    assert_eq!(
        guesses.iter().filter(|(status, _)| *status == 401).count(),
        10
    );
    let (status, reply) = world.owner.login(OWNER, PASSWORD).await;
    assert_eq!(status, 429);
    assert!(reply["error"].as_str().unwrap().contains("Try again in"));
    world.second_account().await;
}
