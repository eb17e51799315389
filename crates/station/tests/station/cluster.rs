//! Several stations on one PostgreSQL, and getting there from SQLite.

use bridge_station::store::{Receipt, Row, StationId};
use serde_json::{Value, json};

use crate::harness::{
    Client, Folder, Model, OWNER, Script, Server, World, call, fresh_postgres, query, stderr,
    stdout,
};

/// A second station, and the owner's same sign-in there.
async fn other_station(world: &World) -> (Server, Client) {
    let server = world.folder.serve(&world.model.url).await;
    let client = server.anonymous().with_grant(world.owner.grant.clone());
    (server, client)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_actions_result_reaches_its_turn_through_another_station_and_only_from_its_user() {
    let world = World::start().await;
    let (server, other) = other_station(&world).await;
    let stranger = server
        .anonymous()
        .with_grant(world.second_account().await.grant);
    world
        .model
        .reply([Script::calls([call("a", "act", json!({}))])]);
    let mut turn = world.begin("Go").await;
    let (id, large) = (turn.until_request().await, "\0é".repeat(50_000));
    for (client, output) in [(&stranger, "forged"), (&other, &large)] {
        let result = json!({"session_id": world.session, "toolCallId": id, "output": output});
        client.ok("POST", "/api/client-tools/result", result).await;
    }
    assert!(turn.finish().await.field("tool-result", "output") == [large]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_cancel_or_a_new_question_at_another_station_waits_for_the_partial_answer() {
    let world = World::start().await;
    let (_server, other) = other_station(&world).await;
    let turn = world.stalled_turn().await;
    (other.ok(
        "POST",
        "/api/chat/cancel",
        json!({"session_id": world.session}),
    ))
    .await;
    assert_eq!(world.contents().await, ["Go", "Part"]);
    assert_eq!(turn.finish().await.ending(), "cancelled");

    let turn = world.stalled_turn().await;
    other.ask(&world.session, "Next", json!({})).await;
    assert_eq!(turn.finish().await.ending(), "cancelled");
    assert_eq!(
        world.contents().await[2..],
        ["Go", "Part", "Next", "Re: Next"]
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_lasting_turn_is_taken_over_through_another_station() {
    let world = World::start().await;
    let (_server, other) = other_station(&world).await;
    world.model.reply([
        Script::calls([call("a", "act", json!({}))]),
        Script::text("Done"),
    ]);
    let mut first = world
        .owner
        .begin(&world.session, "Go", json!({"lasting": true}))
        .await;
    first.until_request().await;
    let session = json!({"session_id": world.session});
    let second = other.stream("/api/chat/attach", &session).await;
    drop(first);
    assert_eq!(second.finish().await.text(), "Done");
    let none = json!({"session_id": other.new_session(None).await});
    assert_eq!(other.call("POST", "/api/chat/attach", none).await.0, 404);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_conversation_goes_on_at_another_station_when_its_own_is_killed() {
    let mut world = World::start().await;
    let (_server, other) = other_station(&world).await;
    let _turn = world.stalled_turn().await;
    world.server.child.kill().await.unwrap();
    let again = other.ask(&world.session, "", json!({"messages": []})).await;
    assert_eq!(again.text(), "Re: Go");
    assert_eq!(other.messages(&world.session).await.len(), 2);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn questions_sent_to_both_stations_at_once_are_each_followed_by_their_own_answer_or_none() {
    let world = World::start().await;
    let (_server, other) = other_station(&world).await;
    let (session, clients) = (&world.session, [&world.owner, &other]);
    let ask = async |n: usize| clients[n % 2].ask(session, &n.to_string(), json!({})).await;
    futures::future::join_all((0..20).map(ask)).await;
    let contents = world.contents().await;
    assert_eq!(
        contents.iter().filter(|it| !it.starts_with("Re:")).count(),
        20
    );
    for pair in contents
        .windows(2)
        .filter(|pair| pair[1].starts_with("Re:"))
    {
        assert_eq!(pair[1], format!("Re: {}", pair[0]));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_sqlite_station_moves_to_postgres_whole() {
    let (mut folder, model) = (Folder::with_fixture("format-1.db"), Model::start().await);
    let mut server = folder.serve(&model.url).await;
    let owner = server.sign_in(OWNER).await;
    let listed = owner.get("/api/sessions").await;
    let session = listed["sessions"][0]["id"].as_str().unwrap();
    owner
        .ask(
            session,
            "With \0 and \u{FFFF}0",
            json!({"about": ["a tab"]}),
        )
        .await;
    let image = owner.messages(session).await.remove(0).images.remove(0).url;
    let everything = async |client: &Client| {
        let mut all = Vec::new();
        let whole = format!("/api/sessions/{session}");
        for path in [
            &whole,
            "/api/sessions",
            "/api/accounts",
            "/api/knowledge/docs",
            "/api/knowledge/search?q=番茄",
            &image,
        ] {
            let response = client.request("GET", path).send().await.unwrap();
            all.push(response.error_for_status().unwrap().bytes().await.unwrap());
        }
        all
    };
    let before = everything(&owner).await;

    let url = fresh_postgres().unwrap();
    let command = ["move-database", "--database-url", &url];
    assert!(stderr(&folder.run(&command).await).contains("stop the station first"));
    server.child.kill().await.unwrap();
    stdout(&folder.run(&command).await);
    assert!(
        stderr(&folder.run(&["user", "disable", OWNER]).await).contains("there is no database")
    );
    let files = std::fs::read_dir(folder.data())
        .unwrap()
        .map(|it| it.unwrap().path());
    let kept = Vec::from_iter(files.filter(|it| it.to_str().unwrap().contains("before-move-")));
    assert_eq!(kept.len(), 1);
    stdout(&folder.run(&["restore", kept[0].to_str().unwrap()]).await);
    assert!(stderr(&folder.run(&command).await).contains("has accounts already"));
    std::fs::remove_dir_all(folder.data()).unwrap();
    folder.database = Some(url);
    let server = folder.serve(&model.url).await;
    let owner = server.anonymous().with_grant(owner.grant);
    assert_eq!(everything(&owner).await, before);
    // Numbers go on from where they were.
    owner.save_note("New", "note").await;
    owner.new_session(None).await;
    assert_ne!(server.sign_in(OWNER).await.grant, Value::Null);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_newer_stations_database_and_another_programs_are_left_untouched() {
    let folder = Folder::new();
    folder.add_user(OWNER).await;
    let url = folder.database.as_deref().unwrap();
    for (change, cause) in [
        (
            "UPDATE bridge_station SET format = 999",
            "newer bridge-station",
        ),
        ("DROP TABLE bridge_station", "another program's tables"),
    ] {
        query(url, change);
        assert!(stderr(&folder.run(&["user", "list"]).await).contains(cause));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_empty_database_does_not_pass_for_the_stations() {
    let folder = Folder::new();
    for command in [&["backup"][..], &["user", "list"], &["user", "usage"]] {
        assert!(stderr(&folder.run(command).await).contains("is empty; check --database-url"));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_result_for_a_station_that_is_gone_is_not_acknowledged() {
    let mut world = World::start().await;
    let (_server, other) = other_station(&world).await;
    (world.model).reply([Script::calls([call("a", "act", json!({}))])]);
    let mut turn = world.begin("Go").await;
    let result = json!({"session_id": world.session, "toolCallId": turn.until_request().await});
    world.server.child.kill().await.unwrap();
    let post = async || {
        other
            .call("POST", "/api/client-tools/result", result.clone())
            .await
    };
    crate::harness::eventually(async || post().await.0 == 503).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_letter_is_read_once_even_if_the_answer_that_brought_it_was_lost() {
    let folder = Folder::new();
    let store = folder.store().await;
    let (id, mut receipt) = (StationId::generate(), Receipt::default());
    let open = async || store.open_mailbox(id).await.unwrap().unwrap();
    let mailboxes = [open().await, open().await, open().await];
    assert!(store.post(id, b"first").await.unwrap());
    mailboxes[0].collect(&mut Receipt::default()).await.unwrap();
    assert!(store.post(id, b"second").await.unwrap());
    assert_eq!(
        mailboxes[1].collect(&mut receipt).await.unwrap(),
        ["first", "second"].map(Vec::from)
    );
    assert!(store.post(id, b"third").await.unwrap());
    assert_eq!(
        mailboxes[2].collect(&mut receipt).await.unwrap(),
        [b"third"]
    );
    assert_eq!(folder.count("letters").await, 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn only_a_copy_may_leave_its_transaction_idle_without_limit() {
    let folder = Folder::new();
    let store = folder.store().await;
    let sql = "SELECT current_setting('idle_in_transaction_session_timeout')";
    let limits = store.write(|db| {
        let usual: String = db.one(sql, &[], Row::take)?;
        db.allow_long_work()?;
        Ok([usual, db.one(sql, &[], Row::take)?])
    });
    assert_eq!(limits.await.unwrap(), ["1min", "0"]);
}
