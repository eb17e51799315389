//! One station for several people: its public address, their accounts, and shared notes.

use std::time::Duration;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::harness::{Client, Folder, OWNER, PASSWORD, Script, World, call, chunk, stderr, stdout};

const SECOND: &str = "second@example.test";
const PUBLIC: &str = "public_url = \"https://Station.test\"";

async fn refresh(client: &Client) -> (u16, Value) {
    let token = json!({"refreshToken": client.grant["refreshToken"]});
    client.call("POST", "/api/auth/refresh", token).await
}

fn account_of(client: &Client) -> String {
    format!(
        "/api/accounts/{}",
        client.grant["user"]["id"].as_str().unwrap()
    )
}

async fn share(client: &Client, slug: &str, title: &str) {
    let note = json!({"action": "knowledge.create_doc", "scope": "team", "doc_id": slug, "title": title, "content": "basil"});
    assert_eq!(
        client.write_note(note).await.1["output"]["status"],
        "created"
    );
}

#[tokio::test]
async fn a_public_station_answers_to_its_own_name_and_tells_any_load_balancer_its_health() {
    let world = World::with_config(PUBLIC).await;
    for (host, path, expected) in [
        ("station.test", "/api/sessions", 200),
        ("STATION.test:443", "/api/sessions", 200),
        ("localhost", "/api/sessions", 200),
        ("other.test", "/api/sessions", 403),
        ("station.test.other.test", "/api/sessions", 403),
        ("other.test", "/health", 200),
    ] {
        let request = world.owner.request("GET", path).header("host", host);
        assert_eq!(Client::send(request).await.0, expected, "{host}{path}");
    }
}

#[tokio::test]
async fn a_forwarded_address_counts_only_on_a_public_station() {
    for (config, from_elsewhere) in [("", 429), (PUBLIC, 200)] {
        let world = World::with_config(config).await;
        let login = async |address: &str, password: &str| {
            let request = world.owner.request("POST", "/api/auth/login");
            let body = json!({"email": OWNER, "password": password});
            Client::send(request.header("x-forwarded-for", address).json(&body))
                .await
                .0
        };
        for _ in 0..10 {
            assert_eq!(login("127.0.0.2", "wrong").await, 401);
        }
        assert_eq!(login("127.0.0.3, 127.0.0.2", PASSWORD).await, 429);
        assert_eq!(login("127.0.0.3", PASSWORD).await, from_elsewhere);
    }
}

#[tokio::test]
async fn an_unsafe_or_mistyped_address_is_refused_by_name() {
    let folder = Folder::new();
    for (flag, value, cause) in [
        ("--listen", "0.0.0.0:0", "--public-url"),
        ("--listen", "everywhere", "must be an IP address"),
        (
            "--public-url",
            "http://station.test",
            "must begin with https://",
        ),
        ("--public-url", "https://station.test/team", "a host alone"),
        (
            "--database-url",
            "mysql://ada:hunter2@127.0.0.1",
            "postgres://",
        ),
        ("--model-url", "notaurl", "must be an http or https URL"),
    ] {
        let error = stderr(&folder.run(&["serve", flag, value]).await);
        assert!(
            error.contains(cause) && !error.contains("hunter2"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn changing_a_password_ends_the_other_sign_ins_and_tells_them_why() {
    let world = World::start().await;
    let (here, elsewhere) = (
        world.second_account().await,
        world.server.sign_in(SECOND).await,
    );
    let change = async |current, new| {
        (here.call(
            "POST",
            "/api/auth/password",
            json!({"current": current, "new": new}),
        ))
        .await
    };
    assert_eq!(change("wrong", "new one").await.0, 403);
    assert_eq!(change(PASSWORD, "").await.0, 400);
    assert_eq!(elsewhere.status("/api/auth/me").await, 200);
    let here = here.with_grant(change(PASSWORD, "new one").await.1);
    assert_eq!(here.status("/api/auth/me").await, 200);
    assert_eq!(elsewhere.status("/api/auth/me").await, 401);
    assert_eq!(refresh(&elsewhere).await.1["code"], "password-changed");
    assert_eq!(here.login(SECOND, PASSWORD).await.0, 401);
    assert_eq!(here.login(SECOND, "new one").await.0, 200);
    assert_eq!(world.owner.status("/api/auth/me").await, 200);
}

#[tokio::test]
async fn a_disabled_account_is_cut_off_at_once_and_comes_back_with_its_data() {
    let world = World::start().await;
    let second = world.second_account().await;
    let session = second.new_session(Some("Mine")).await;
    world.model.reply([Script::stalled("Part")]);
    let mut turn = second.begin(&session, "Go", json!({})).await;
    turn.until_text().await;
    (world
        .owner
        .ok("PATCH", &account_of(&second), json!({"disabled": true})))
    .await;
    assert_eq!(turn.finish().await.ending(), "cancelled");
    assert_eq!(second.status("/api/sessions").await, 401);
    assert_eq!(refresh(&second).await.1["code"], "account-disabled");
    assert_eq!(
        second.login(SECOND, PASSWORD).await.1["code"],
        "account-disabled"
    );
    assert_eq!(second.login(SECOND, "wrong").await.1["code"], Value::Null);

    stdout(&world.folder.run(&["user", "enable", SECOND]).await);
    assert_eq!(second.status("/api/sessions").await, 401);
    let again = world.server.sign_in(SECOND).await;
    assert_eq!(again.messages(&session).await[1].content, "Part");
}

#[tokio::test]
async fn a_turn_ends_after_its_step_when_a_command_disables_its_account() {
    for is_stored in [true, false] {
        let world = World::start().await;
        let second = world.second_account().await;
        let search = call(
            "a",
            "knowledge_query",
            json!({"action": "search", "query": "basil"}),
        );
        let go_on = CancellationToken::new();
        let step = Script::calls([chunk(json!({"content": "Part"})), search]);
        world.model.reply([step.after(go_on.clone())]);
        let mut chat =
            json!({"profile_id": "team", "messages": [{"role": "user", "content": "Go"}]});
        if is_stored {
            chat["session_id"] = json!(second.new_session(Some("Mine")).await);
        }
        let turn = second.stream("/api/chat", &chat).await;
        stdout(&world.folder.run(&["user", "disable", SECOND]).await);
        go_on.cancel();
        let errors = turn.finish().await.joined("error", "error");
        assert!(errors.contains("account has been disabled"), "{errors}");
        assert_eq!(world.model.requests().len(), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sign_in_is_not_granted_for_a_password_that_changed_while_it_was_checked() {
    let folder = Folder::new();
    folder.add_user(OWNER).await;
    let store = folder.store().await;
    let found = store.credentials(OWNER).await.unwrap().unwrap();
    let sign_in = async || {
        let (user, checked) = (found.user.clone(), Some(found.password_hash.as_str()));
        (store.sign_in(user, checked, Duration::from_secs(1)).await).unwrap()
    };
    assert!(sign_in().await.is_some());
    store.set_password(&found.user, "another").await.unwrap();
    assert!(sign_in().await.is_none());
}

#[tokio::test]
async fn a_reply_that_breaks_off_counts_the_tokens_that_were_reported() {
    let world = World::start().await;
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 70, "completion_tokens": 1}});
    let broken = Script::events([usage, chunk(json!({"content": "Part"}))]);
    assert_eq!(world.turn([broken]).await.ending(), "error");
    let tokens = world
        .owner
        .column("/api/accounts", "accounts", "total_tokens");
    assert_eq!(tokens.await, json!([71]));
}

#[tokio::test]
async fn a_deleted_account_takes_all_its_data_and_no_one_elses() {
    let world = World::start().await;
    world.owner.save_note("Kept", "basil").await;
    let second = world.second_account().await;
    let image = second.upload_png(70).await.1;
    let question = json!({"messages": [{"role": "user", "content": "Mine", "images": [image]}]});
    let session = second.new_session(Some("Mine")).await;
    second.ask(&session, "", question).await;
    share(&second, "shared", "Shared").await;
    assert!(stderr(&world.folder.run(&["user", "delete", SECOND]).await).contains("--yes"));
    stdout(&world.folder.run(&["user", "delete", SECOND, "--yes"]).await);

    assert_eq!(second.status("/api/auth/me").await, 401);
    for table in ["messages", "uploads", "attachments", "token_use"] {
        assert_eq!(world.folder.count(table).await, 0, "{table}");
    }
    for table in [
        "users",
        "sign_ins",
        "sessions",
        "documents",
        "document_words",
    ] {
        assert_eq!(world.folder.count(table).await, 1, "{table}");
    }
}

#[tokio::test]
async fn only_the_owner_manages_accounts_and_the_owners_own_stays() {
    let world = World::start().await;
    let new = json!({"email": " Second@example.test", "password": PASSWORD});
    assert_eq!(
        world
            .owner
            .call("POST", "/api/accounts", new.clone())
            .await
            .0,
        201
    );
    assert_eq!(
        world
            .owner
            .call("POST", "/api/accounts", new.clone())
            .await
            .0,
        409
    );
    let (second, own) = (world.server.sign_in(SECOND).await, account_of(&world.owner));
    for (client, method, path, body, expected) in [
        (&second, "GET", "/api/accounts", Value::Null, 403),
        (&second, "POST", "/api/accounts", new, 403),
        (&second, "PATCH", &own, json!({"disabled": true}), 403),
        (&second, "DELETE", &own, Value::Null, 403),
        (&world.owner, "PATCH", &own, json!({"disabled": true}), 400),
        (&world.owner, "DELETE", &own, Value::Null, 400),
        (
            &world.owner,
            "DELETE",
            &account_of(&second),
            Value::Null,
            200,
        ),
    ] {
        assert_eq!(
            client.call(method, path, body).await.0,
            expected,
            "{method}"
        );
    }
    assert_eq!(
        world
            .owner
            .column("/api/accounts", "accounts", "email")
            .await,
        json!([OWNER])
    );
}

#[tokio::test]
async fn the_owner_sees_every_token_that_an_account_used_even_in_what_it_deleted() {
    let world = World::start().await;
    let second = world.second_account().await;
    let session = second.new_session(Some("Mine")).await;
    let act = Script::calls([crate::harness::call("a", "act", json!({}))]);
    world
        .model
        .reply([act, Script::text("One"), Script::text("Two")]);
    second.ask(&session, "Two steps", json!({})).await;
    second
        .ask("", "Not stored", json!({"session_id": null}))
        .await;
    (second.ok("DELETE", &format!("/api/sessions/{session}"), Value::Null)).await;
    for field in ["month_tokens", "total_tokens"] {
        assert_eq!(
            world.owner.column("/api/accounts", "accounts", field).await,
            json!([0, 30])
        );
    }
    let table = stdout(&world.folder.run(&["user", "usage"]).await);
    let last = Vec::from_iter(table.lines().last().unwrap().split_whitespace());
    assert_eq!(last, ["30", "30", SECOND]);
}

#[tokio::test]
async fn a_team_note_is_read_found_and_added_to_by_all_and_rewritten_by_its_author() {
    let world = World::start().await;
    let (owner, second) = (&world.owner, world.second_account().await);
    share(owner, "care", "Shared").await;
    owner.save_note("Private", "basil").await;
    assert_eq!(
        second.column("/api/knowledge/docs", "docs", "mine").await,
        json!([false])
    );
    let found = second.column("/api/knowledge/search?q=basil", "results", "title");
    assert_eq!(found.await, json!(["Shared"]));
    let more = json!({"action": "knowledge.append_doc", "doc_id": "care", "content": "and mint"});
    second.write_note(more).await;
    let path = "/api/knowledge/docs/care";
    for method in ["PATCH", "DELETE"] {
        assert_eq!(
            second.call(method, path, json!({"title": "Mine"})).await.0,
            403
        );
    }
    assert_eq!(
        owner.get(path).await["doc"]["content_markdown"],
        "basil\n\nand mint"
    );

    share(&second, "care", "Namesake").await;
    for client in [owner, &second] {
        for listed in client.get("/api/knowledge/docs").await["docs"]
            .as_array()
            .unwrap()
        {
            let path = format!("/api/knowledge/docs/{}", listed["slug"].as_str().unwrap());
            assert_eq!(&client.get(&path).await["doc"], listed);
        }
    }
}

#[tokio::test]
async fn a_station_with_no_account_says_so() {
    let folder = Folder::new();
    let server = folder.serve("http://127.0.0.1:9/v1").await;
    let (status, reply) = server.anonymous().login(OWNER, PASSWORD).await;
    assert_eq!((status, &reply["code"]), (401, &json!("no-accounts")));
}

#[tokio::test]
async fn a_refresh_token_ends_thirty_days_after_its_last_use() {
    const DAY_MS: u64 = 24 * 60 * 60 * 1000;
    let world = World::start().await;
    let wait = async |ms: u64| {
        let sql = format!(
            "UPDATE sign_ins SET expires_ms = expires_ms - {ms}; UPDATE access_tokens SET expires_ms = expires_ms - {ms}"
        );
        world.folder.sql(&sql).await;
    };
    let mut client = world.owner.clone();
    for _ in 0..2 {
        wait(30 * DAY_MS - DAY_MS / 24).await;
        assert_eq!(client.status("/api/auth/me").await, 401);
        client.grant = refresh(&client).await.1;
        assert_eq!(client.status("/api/auth/me").await, 200);
    }
    wait(30 * DAY_MS).await;
    let (status, reply) = refresh(&client).await;
    assert_eq!(
        (status, &reply["error"]),
        (401, &json!("Invalid or expired refresh token"))
    );
    world.server.sign_in(OWNER).await;
}
