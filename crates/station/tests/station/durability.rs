//! Nothing acknowledged is lost: kills, a full disk, backups, and databases of other versions.

use std::time::Duration;

use bridge_station::config::Settings;
use bridge_station::{Station, http};
use protocol::ErrorCode;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::harness::{Client, Folder, Model, OWNER, Script, World, call, chunk, stderr, stdout};

/// Writes until the station dies, noting each text whose storing it acknowledged.
async fn write_until_killed(
    client: &Client,
    session: &str,
    round: u64,
    acknowledged: &mut Vec<String>,
) -> reqwest::Result<()> {
    for n in 0.. {
        let question = format!("question {round}.{n}");
        let chat = json!({"session_id": session, "omit_write_tools": true, "messages": [{"role": "user", "content": question}]});
        let stream = client
            .request("POST", "/api/chat")
            .json(&chat)
            .send()
            .await?
            .error_for_status()?;
        acknowledged.push(question.clone());
        if stream.text().await?.contains(r#""type":"finish""#) {
            acknowledged.push(format!("Re: {question}"));
        }
        let title = format!("note {round}.{n}");
        let note = json!({"confirm": true, "input": {"action": "knowledge.create_doc", "title": title, "content": "x"}});
        client
            .request("POST", "/api/agent/tools/knowledge_mutation/call")
            .json(&note)
            .send()
            .await?
            .error_for_status()?;
        acknowledged.push(title);
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hundred_kills_at_random_points_lose_nothing_that_was_acknowledged() {
    let mut world = World::start().await;
    let (mut acknowledged, mut sessions, mut seed) = (Vec::new(), Vec::new(), 1u64);
    for round in 0..100 {
        // A rotation in every round shows that the last one survived.
        let token = json!({"refreshToken": world.owner.grant["refreshToken"]});
        world.owner.grant = world.owner.ok("POST", "/api/auth/refresh", token).await;
        sessions.push(world.owner.new_session(Some("Titled")).await);
        // A new station's first turn connects and prepares, and the kills are to fall on writes.
        (world
            .owner
            .ask(sessions.last().unwrap(), "First", json!({})))
        .await;
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        let kill = async {
            tokio::time::sleep(Duration::from_millis((seed >> 33) % 40)).await;
            world.server.child.kill().await.unwrap();
        };
        let session = sessions.last().unwrap();
        let (_, ended) = tokio::join!(
            kill,
            write_until_killed(&world.owner, session, round, &mut acknowledged)
        );
        assert_eq!(ended.unwrap_err().status(), None);
        world.server = world.folder.serve(&world.model.url).await;
        world.owner = world.server.anonymous().with_grant(world.owner.grant);
    }
    let store = world.folder.store().await;
    store.check().await.unwrap();
    let owner = store.owner().await.unwrap().unwrap();
    let notes = store.headings(&owner, None, u32::MAX, 0).await.unwrap();
    let mut stored: Vec<_> = notes.into_iter().map(|note| note.title).collect();
    for session in &sessions {
        stored.extend(
            world
                .owner
                .messages(session)
                .await
                .into_iter()
                .map(|message| message.content),
        );
    }
    assert!(!acknowledged.is_empty());
    acknowledged.retain(|text| !stored.contains(text));
    assert_eq!(acknowledged, [""; 0], "these were lost");
}

#[tokio::test]
async fn actions_already_taken_survive_a_kill_in_mid_turn() {
    let mut world = World::start().await;
    world.model.reply([
        Script::calls([call("a", "act", json!({}))]),
        Script::stalled("Part"),
    ]);
    let mut turn = world.begin("Go").await;
    let id = turn.until_request().await;
    turn.post_result(&id, json!({"output": "Paid"})).await;
    turn.until_text().await;
    world.server.child.kill().await.unwrap();
    let server = world.folder.serve(&world.model.url).await;
    let answer = server
        .sign_in(OWNER)
        .await
        .messages(&world.session)
        .await
        .remove(1);
    assert_eq!(
        (&answer.pipeline[0].output, answer.interrupted),
        (&Some(json!("Paid")), true)
    );
}

#[cfg(unix)]
#[tokio::test]
async fn stopping_the_station_or_closing_its_terminal_keeps_a_partial_answer() {
    // Should the tests run under nohup, this keeps the station from inheriting that.
    let _handled = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup()).unwrap();
    for signal in ["TERM", "HUP"] {
        let mut world = World::start().await;
        let _turn = world.stalled_turn().await;
        world.server.signal(signal).await;
        assert!(
            world.server.child.wait().await.unwrap().success(),
            "{signal}"
        );
        assert!(world.folder.stores("Part"), "{signal}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn under_nohup_the_station_outlives_its_terminal() {
    let (folder, model) = (Folder::new(), Model::start().await);
    folder.add_user(OWNER).await;
    let server = folder.serve_under_nohup(&model.url).await;
    server.signal("HUP").await;
    let owner = server.sign_in(OWNER).await;
    let session = owner.new_session(Some("Titled")).await;
    assert_eq!(owner.ask(&session, "Hi", json!({})).await.ending(), "stop");
}

/// The station runs in this process, where SQLite can be given a size limit that it reports as
/// it does a full disk.
#[tokio::test]
async fn a_full_disk_is_a_clear_error_and_the_station_recovers_once_there_is_room() {
    let (folder, model) = (Folder::on_sqlite(), Model::start().await);
    folder.add_user(OWNER).await;
    let mut settings = Settings::default();
    (settings.model.url, settings.model.name) = (model.url.parse().ok(), Some("scripted".into()));
    let station = Station::open(folder.data(), folder.path(""), settings)
        .await
        .unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(&format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(http::serve(
        station.clone(),
        listener,
        std::future::pending(),
    ));
    let owner = client.sign_in(OWNER).await;
    let session = owner.new_session(Some("Titled")).await;
    let allow_pages = async |pages: u32| {
        let sql = format!("PRAGMA max_page_count = {pages}");
        station.store.write(|db| db.batch(&sql)).await.unwrap();
    };

    allow_pages(1).await;
    let long = "x".repeat(100_000);
    let chat = json!({"session_id": session, "messages": [{"role": "user", "content": long}]});
    let (status, reply) = owner.call("POST", "/api/chat", chat).await;
    assert!(
        status == 507 && reply["error"].as_str().unwrap().contains("disk is full"),
        "{reply}"
    );
    model.reply([Script::text(&long)]);
    owner
        .ask(&session, "Short", json!({}))
        .await
        .assert_failed(ErrorCode::Storage, "disk is full");

    allow_pages(100_000).await;
    assert_eq!(
        owner.ask(&session, "Again", json!({})).await.ending(),
        "stop"
    );
    assert_eq!(owner.messages(&session).await.len(), 3);
}

#[tokio::test]
async fn a_backup_taken_in_mid_turn_restores_on_another_machine_and_over_a_running_station() {
    let world = World::start().await;
    world.owner.save_note("Before", "basil").await;
    let _turn = world.stalled_turn().await;
    let printed = stdout(&world.folder.run(&["backup"]).await);
    let backup = printed.trim();
    assert!(stderr(&world.folder.run(&["backup", backup]).await).contains("exists already"));
    world.owner.save_note("After", "basil").await;

    let elsewhere = Folder::new();
    stdout(&elsewhere.run(&["restore", backup]).await);
    let server = elsewhere.serve(&world.model.url).await;
    let restored = stdout(&world.folder.run(&["restore", backup]).await);
    for owner in [&server.sign_in(OWNER).await, &world.owner] {
        assert_eq!(
            owner
                .column("/api/knowledge/search?q=basil", "results", "title")
                .await,
            json!(["Before"])
        );
        assert_eq!(owner.messages(&world.session).await[0].content, "Go");
    }
    stdout(
        &world
            .folder
            .run(&[
                "restore",
                restored.trim().rsplit_once("kept as ").unwrap().1,
            ])
            .await,
    );
    assert_eq!(
        world
            .owner
            .column("/api/knowledge/docs", "docs", "title")
            .await,
        json!(["After", "Before"])
    );
}

#[tokio::test]
async fn an_answer_is_never_stored_under_the_question_that_a_restore_brought_back() {
    let world = World::start().await;
    world.turn([Script::refusal(401, "No")]).await;
    stdout(&world.folder.run(&["backup", "first.db"]).await);
    let waiting = CancellationToken::new();
    let answer = Script::events([chunk(json!({"content": "To the second"}))]);
    world.model.reply([answer.held(waiting.clone())]);
    let mut turn = world.begin("Second").await;
    turn.until_text().await;
    stdout(&world.folder.run(&["restore", "first.db"]).await);
    waiting.cancel();
    (turn.finish().await).assert_failed(ErrorCode::Storage, "restored from a backup");
    assert_eq!(world.contents().await, ["Question"]);
}

#[tokio::test]
async fn whatever_is_acknowledged_during_a_restore_is_in_the_new_database_or_the_kept_one() {
    let world = World::start().await;
    stdout(&world.folder.run(&["backup", "first.db"]).await);
    let restored = CancellationToken::new();
    let write = async |writer| {
        let mut titles = Vec::new();
        while !restored.is_cancelled() {
            titles.push(format!("{writer}.{}", titles.len()));
            world.owner.save_note(titles.last().unwrap(), "x").await;
        }
        titles.len()
    };
    let restore = async {
        let _done = restored.clone().drop_guard();
        stdout(&world.folder.run(&["restore", "first.db"]).await)
    };
    let (written, said) = tokio::join!(futures::future::join_all((0..8).map(write)), restore);
    let kept = Folder::on_sqlite();
    stdout(
        &kept
            .run(&["restore", said.trim().rsplit_once("kept as ").unwrap().1])
            .await,
    );
    assert_eq!(
        world.folder.count("documents").await + kept.count("documents").await,
        written.iter().sum::<usize>()
    );
}

/// Root may write anywhere, so here the command runs as nobody.
#[cfg(unix)]
#[tokio::test]
async fn a_read_only_data_folder_is_backed_up_with_what_its_log_holds() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let mut world = World::in_folder(Folder::on_sqlite(), "").await;
    world.owner.save_note("Last", "basil").await;
    world.server.child.kill().await.unwrap();
    let (folder, data) = (&world.folder, world.folder.data());
    let allow =
        |path, mode| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    std::fs::remove_file(data.join("station.db-shm")).unwrap();
    for name in ["station.db", "station.db-wal", "config.toml"] {
        allow(data.join(name), 0o444);
    }
    allow(data.clone(), 0o555);
    allow(folder.path(""), 0o777);
    // The checkout may be closed to other users.
    let mut copy = tokio::process::Command::new("cp");
    copy.arg(env!("CARGO_BIN_EXE_bridge-station"))
        .arg(folder.path("station"));
    stdout(&copy.output().await.unwrap());
    let mut backup = tokio::process::Command::new("sh");
    backup
        .args(["-c", "./station backup copy.db --data data"])
        .current_dir(folder.path(""));
    if data.metadata().unwrap().uid() == 0 {
        backup.uid(65534).gid(65534);
    }
    stdout(&backup.env_clear().output().await.unwrap());
    allow(data, 0o700);
    let elsewhere = Folder::new();
    stdout(
        &elsewhere
            .run(&["restore", folder.path("copy.db").to_str().unwrap()])
            .await,
    );
    assert_eq!(elsewhere.count("documents").await, 1);
}

/// With the signal ignored, a limit on a file's size makes writes fail as a full disk does.
#[cfg(unix)]
#[tokio::test]
async fn a_backup_that_cannot_be_written_names_its_own_file_and_leaves_nothing() {
    let folder = Folder::new();
    folder.add_user(OWNER).await;
    std::fs::create_dir(folder.path("usb")).unwrap();
    let mut shell = tokio::process::Command::new("sh");
    let limited = "trap '' XFSZ; ulimit -f 100; exec \"$0\" \"$@\"";
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_bridge-station")]);
    let error = stderr(
        &folder
            .prepare(shell, &["backup", "usb/copy.db"])
            .output()
            .await
            .unwrap(),
    );
    assert!(
        error.contains("usb/copy.db") && !error.contains("station"),
        "{error}"
    );
    assert_eq!(std::fs::read_dir(folder.path("usb")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_damaged_database_is_named_and_a_backup_mends_it_but_any_other_file_is_refused() {
    let folder = Folder::on_sqlite();
    folder.add_user(OWNER).await;
    stdout(&folder.run(&["backup", "good.db"]).await);
    let garbage = "not a database ".repeat(100);
    std::fs::write(folder.data().join("station.db"), &garbage).unwrap();
    assert!(stderr(&folder.run(&["user", "list"]).await).contains("bridge-station restore"));
    for content in ["", &garbage] {
        std::fs::write(folder.path("bad.db"), content).unwrap();
        assert!(
            stderr(&folder.run(&["restore", "bad.db"]).await)
                .contains("not a bridge-station database")
        );
    }
    stdout(&folder.run(&["restore", "good.db"]).await);
    assert_eq!(stdout(&folder.run(&["user", "list"]).await).trim(), OWNER);
    assert!(folder.stores(&garbage));
}

#[cfg(unix)]
#[tokio::test]
async fn a_damaged_or_deleted_database_is_not_replaced_under_a_running_station() {
    let mut world = World::in_folder(Folder::on_sqlite(), "").await;
    let (folder, live) = (&world.folder, world.folder.data().join("station.db"));
    stdout(&folder.run(&["backup", "good.db"]).await);
    let mut damaged = std::fs::read(&live).unwrap();
    damaged[4096..].fill(0xff);
    std::fs::write(&live, &damaged).unwrap();
    let restore = async || folder.run(&["restore", "good.db"]).await;
    assert!(stderr(&restore().await).contains("stop the station first"));
    assert!(std::fs::read(&live).unwrap() == damaged);
    std::fs::remove_file(&live).unwrap();
    // It opens another connection, which must not make the file anew.
    world.owner.status("/health").await;
    assert!(stderr(&restore().await).contains("stop the station first"));

    world.server.child.kill().await.unwrap();
    stdout(&restore().await);
    assert_eq!(stdout(&folder.run(&["user", "list"]).await).trim(), OWNER);
}

#[tokio::test]
async fn a_damaged_backup_is_named_and_the_database_is_not_blamed() {
    let folder = Folder::new();
    folder.add_user(OWNER).await;
    stdout(&folder.run(&["backup", "good.db"]).await);
    let good = std::fs::read(folder.path("good.db")).unwrap();
    let mut overwritten = good.clone();
    overwritten[4096..8192].fill(0xff);
    let cuts = [10, 200, 8192, good.len() - 1].map(|length| &good[..length]);
    for content in cuts.into_iter().chain([&overwritten[..]]) {
        std::fs::write(folder.path("bad.db"), content).unwrap();
        let error = stderr(&folder.run(&["restore", "bad.db"]).await);
        assert!(
            error.contains("bad.db: it is damaged or cut short"),
            "{error}"
        );
    }
    assert_eq!(stdout(&folder.run(&["user", "list"]).await).trim(), OWNER);
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused_and_left_untouched() {
    let folder = Folder::on_sqlite();
    folder.add_user(OWNER).await;
    let file = folder.data().join("station.db");
    rusqlite::Connection::open(&file)
        .unwrap()
        .pragma_update(None, "user_version", 999)
        .unwrap();
    let before = std::fs::read(&file).unwrap();
    assert!(stderr(&folder.run(&["serve", "--port", "0"]).await).contains("newer bridge-station"));
    assert!(std::fs::read(&file).unwrap() == before);
}

#[cfg(unix)]
#[tokio::test]
async fn every_file_that_the_station_makes_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::in_folder(Folder::on_sqlite(), "").await;
    std::fs::remove_file(world.folder.data().join("config.toml")).unwrap();
    stdout(&world.folder.run(&["config", "--init"]).await);
    let backup = stdout(&world.folder.run(&["backup"]).await);
    for name in [
        "",
        "station.db",
        "station.db-wal",
        "station.db-shm",
        "station.lock",
        "config.toml",
        "backups",
        backup.trim(),
    ] {
        let mode = std::fs::metadata(world.folder.data().join(name))
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[tokio::test]
async fn a_database_of_the_second_format_keeps_what_its_channels_stored() {
    let folder = Folder::with_fixture("format-2.db");
    let store = folder.store().await;
    store.check().await.unwrap();
    let owner = store.owner().await.unwrap().unwrap();
    let session = store
        .channel_session(&owner, "slack", "C0TEAM")
        .await
        .unwrap();
    assert_eq!(session.unwrap().title.as_deref(), Some("Tomato care"));
    let waiting = store
        .take_channel_message("slack", "a")
        .await
        .unwrap()
        .unwrap()
        .message;
    assert_eq!(waiting.text, "Still waiting");
    let again = store.queue_channel_message("slack", Some("C0TEAM:1.1"), &waiting);
    assert!(matches!(
        again.await,
        Ok(bridge_station::store::Arrival::Redelivered)
    ));
}

#[tokio::test]
async fn a_backup_of_an_earlier_format_is_restored_and_itself_left_as_it_was() {
    let (old, folder) = (Folder::with_fixture("format-2.db"), Folder::new());
    let file = old.data().join("station.db");
    let before = std::fs::read(&file).unwrap();
    stdout(&folder.run(&["restore", file.to_str().unwrap()]).await);
    assert_eq!(
        stdout(&folder.run(&["user", "list"]).await).lines().next(),
        Some(OWNER)
    );
    assert_eq!(folder.count("channel_inbox").await, 1);
    assert!(std::fs::read(&file).unwrap() == before);
}

#[tokio::test]
async fn a_database_of_the_first_format_opens_with_everything_in_it() {
    let (folder, model) = (Folder::with_fixture("format-1.db"), Model::start().await);
    let server = folder.serve(&model.url).await;
    let owner = server.sign_in(OWNER).await;
    let row = &owner.get("/api/sessions?q=tomato").await["sessions"][0];
    assert_eq!(
        (&row["title"], &row["pinned"]),
        (&json!("Tomato care"), &Value::Bool(true))
    );
    let session = row["id"].as_str().unwrap();
    let messages = owner.messages(session).await;
    assert_eq!(owner.status(&messages[0].images[0].url).await, 200);
    assert_eq!(
        (
            messages[1].content.as_str(),
            messages[1].reasoning.as_deref()
        ),
        ("Looking.\n\nWater at dawn.", Some("Check the notes."))
    );
    assert_eq!(messages[1].pipeline[0].output.as_ref().unwrap()["found"], 1);
    assert_eq!(
        owner
            .column("/api/knowledge/search?q=番茄", "results", "title")
            .await,
        json!(["Watering"])
    );
    assert_eq!(owner.ask(session, "More", json!({})).await.ending(), "stop");
}
