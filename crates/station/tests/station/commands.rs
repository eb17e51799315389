//! The command line.

use serde_json::{Value, json};

use crate::harness::{Folder, KEY, Model, OWNER, PASSWORD, Script, World, call, stderr, stdout};

#[tokio::test]
async fn accounts_are_added_once_and_the_first_is_the_owner() {
    let folder = Folder::new();
    let add = async |email, password| {
        folder
            .run_with_input(&["user", "add", email, "--password-stdin"], password)
            .await
    };
    assert_eq!(
        stdout(&add("Zoe@Example.test", "pw\n").await),
        "added zoe@example.test (owner)\n"
    );
    assert_eq!(
        stdout(&add("al@example.test", "pw").await),
        "added al@example.test\n"
    );
    for (email, password, cause) in [
        ("zoe@example.test", "pw", "has an account already"),
        ("zoe", "pw", "not an email address"),
        ("new@example.test", "\n", "must be one line"),
    ] {
        assert!(
            stderr(&add(email, password).await).contains(cause),
            "{cause}"
        );
    }
    assert_eq!(
        stdout(&folder.run(&["user", "list"]).await),
        "zoe@example.test\nal@example.test\n"
    );
}

#[tokio::test]
async fn resetting_a_password_signs_the_account_out_of_the_running_station() {
    let world = World::start().await;
    let from_powershell = "\u{feff} new päss \r\n";
    stdout(
        &world
            .folder
            .run_with_input(
                &["user", "passwd", OWNER, "--password-stdin"],
                from_powershell,
            )
            .await,
    );
    assert_eq!(world.owner.status("/api/sessions").await, 401);
    assert_eq!(world.owner.login(OWNER, PASSWORD).await.0, 401);
    assert_eq!(world.owner.login(OWNER, " new päss ").await.0, 200);
}

#[tokio::test]
async fn flags_win_over_the_environment_which_wins_over_the_file_and_the_key_is_never_shown() {
    let folder = Folder::new();
    let unset = json!({"data": folder.data(), "port": 3900, "model_url": null, "model": null});
    assert_eq!(
        stdout(&folder.run(&["config", "--json"]).await)
            .parse::<Value>()
            .unwrap(),
        unset
    );

    let file = stdout(&folder.run(&["config", "--init"]).await);
    let from_notepad = format!(
        "\u{feff}port = 1\r\n[model]\r\nurl = \"localhost:2/v1/\"\r\nname = \"file\"\r\nkey = \"{KEY}\"\r\n"
    );
    std::fs::write(
        file.trim(),
        Vec::from_iter(from_notepad.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    assert!(stderr(&folder.run(&["config", "--init"]).await).contains("exists"));
    let mut command = folder.command(&["config", "--json", "--port", "3"]);
    let output = command
        .envs([
            ("BRIDGE_PORT", "4"),
            ("BRIDGE_MODEL", "env"),
            ("BRIDGE_MODEL_URL", ""),
            ("BRIDGE_MODEL_CONTEXT_TOKENS", "4096"),
        ])
        .output()
        .await
        .unwrap();
    let merged = json!({"data": folder.data(), "port": 3, "model_url": "http://localhost:2/v1", "model": "env", "context_tokens": 4096});
    assert_eq!(stdout(&output).parse::<Value>().unwrap(), merged);
    assert!(!stdout(&folder.run(&["config"]).await).contains(KEY));
}

#[tokio::test]
async fn a_new_config_file_holds_the_flags_that_were_given() {
    let folder = Folder::new();
    let refused = folder
        .run(&["config", "--init", "--model-url", "ftp://localhost"])
        .await;
    assert!(stderr(&refused).contains("http or https"));
    let (url, name) = (
        "http://localhost:2/v1?api-version=1",
        r#"C:\models\"small""#,
    );
    let init = [
        "config",
        "--init",
        "--port",
        "7",
        "--model-url",
        url,
        "--model",
        name,
    ];
    let file = stdout(&folder.run(&init).await);
    let written: Value = toml::from_str(&std::fs::read_to_string(file.trim()).unwrap()).unwrap();
    assert_eq!(
        written,
        json!({"port": 7, "model": {"url": url, "name": name}, "plugins": {}})
    );
}

#[tokio::test]
async fn a_port_in_use_is_named_with_the_next_step() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let error = stderr(&Folder::new().run(&["serve", "--port", &port]).await);
    assert!(
        error.contains(&format!("port {port} is already in use")) && error.contains("--port"),
        "{error}"
    );
}

#[tokio::test]
async fn ask_runs_a_turn_with_the_owners_notes_and_a_failure_is_a_failing_status() {
    let world = World::start().await;
    world.owner.save_note("Basil", "Water at noon.").await;
    let ask = [
        "ask",
        "When",
        "to",
        "water?",
        "--context",
        "-",
        "--model-url",
        &world.model.url,
        "--model",
        "scripted",
    ];
    world.model.reply([
        Script::calls([call("a", "knowledge_query", json!({"action": "list"}))]),
        Script::text("At \u{1b}noon."),
    ]);
    assert_eq!(
        stdout(&world.folder.run_with_input(&ask, "A diary").await),
        "At noon.\n"
    );
    assert_eq!(world.model.was_told("user"), ["A diary", "When to water?"]);
    assert!(world.model.was_told("tool")[0].contains("Basil"));

    world.model.reply([Script::refusal(500, "Out of memory")]);
    assert_eq!(
        stderr(&world.folder.run(&ask).await)
            .matches("Out of memory")
            .count(),
        1
    );
    for nothing in ["", " \n"] {
        world.model.reply([Script::text(nothing)]);
        assert!(stderr(&world.folder.run(&ask).await).contains("The model gave no answer"));
    }
    assert!(stderr(&world.folder.run(&["ask", "Hi"]).await).contains("No model is set"));
}

#[tokio::test]
async fn doctor_reports_each_part_and_says_how_to_mend_it() {
    let world = World::with_config("[model]\ncontext_tokens = 4096").await;
    let port = world.server.url.rsplit(':').next().unwrap();
    let doctor = [
        "doctor",
        "--port",
        port,
        "--model-url",
        &world.model.url,
        "--model",
        "scripted",
    ];
    world.model.reply([
        Script::calls([call("a", "browser_list_tabs", json!({}))]),
        Script::refusal(400, "scripted does not support tools"),
    ]);
    let report = stdout(&world.folder.run(&doctor).await);
    for finding in [
        "its owner is",
        "a station is running",
        "scripted answers",
        "it calls tools",
        "OLLAMA_CONTEXT_LENGTH",
    ] {
        assert!(report.contains(finding), "{report}");
    }
    assert!(stdout(&world.folder.run(&doctor).await).contains("does not support tools"));

    world.model.title(Script::raw(200, "<html>"));
    let failed = world.folder.run(&doctor).await;
    assert!(stderr(&failed).contains("1 check failed"));
    assert!(String::from_utf8_lossy(&failed.stdout).contains("is not a model API"));
}

#[tokio::test]
async fn doctor_offers_the_browsers_tools_and_leaves_a_model_room_to_reason() {
    let (folder, model) = (Folder::new(), Model::start().await);
    let doctor = [
        "doctor",
        "--port",
        "0",
        "--model-url",
        &model.url,
        "--model",
        "m",
    ];
    let renamed = Script::refusal(
        400,
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
    let cut = Script::refusal(
        400,
        "Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.",
    );
    model.reply_unstreamed([renamed.clone(), cut, renamed]);
    let all_thought = json!({"message": {"content": null, "reasoning_content": "Hmm"}, "finish_reason": "length"});
    model.title(Script::json(200, json!({"choices": [all_thought]})));
    let thought = crate::harness::chunk(json!({"reasoning_content": "Hmm"}));
    model.reply([Script::calls([
        thought,
        call("a", "browser_list_tabs", json!({})),
    ])]);
    let report = stdout(&folder.run(&doctor).await);
    assert!(report.contains("it calls tools"), "{report}");
    let room = model.received()[3].body["max_completion_tokens"].as_u64();
    assert!(room > Some(2000));
    let offered = model.offered_tools();
    assert!(
        actions::Action::ALL
            .iter()
            .all(|action| offered.contains(&action.name().into()))
    );

    let grammar = "Failed to initialize samplers: failed to parse grammar";
    model.reply(vec![Script::refusal(400, grammar); 2]);
    let failed = folder.run(&doctor).await;
    assert!(stderr(&failed).contains("1 check failed"));
    assert!(String::from_utf8_lossy(&failed.stdout).contains(grammar));
}

#[tokio::test]
async fn doctor_compares_the_configured_context_with_the_servers() {
    let (folder, model) = (Folder::new(), Model::start().await);
    for (configured, mark) in [
        ("", "warn"),
        ("2048", "warn"),
        ("131072", "warn"),
        ("16384", "ok"),
    ] {
        let mut doctor = folder.command(&[
            "doctor",
            "--port",
            "0",
            "--model-url",
            &model.url,
            "--model",
            "sized",
        ]);
        doctor.env("BRIDGE_MODEL_CONTEXT_TOKENS", configured);
        let report = stdout(&doctor.output().await.unwrap());
        let finding = report.lines().last().unwrap();
        assert!(finding.starts_with(mark), "{finding}");
        assert_eq!(
            finding.contains("context_tokens = 16384"),
            mark == "warn",
            "{finding}"
        );
    }
}

#[tokio::test]
async fn a_mistyped_data_folder_is_named_and_not_created() {
    let folder = Folder::on_sqlite();
    let report = folder.run(&["doctor", "--port", "0"]).await.stdout;
    assert!(String::from_utf8_lossy(&report).contains("there is no database in"));
    assert!(stderr(&folder.run(&["user", "list"]).await).contains("there is no database in"));
    let passwd = ["user", "passwd", OWNER, "--password-stdin"];
    for command in [&["ask", "Hi"][..], &passwd, &["backup"]] {
        assert!(stderr(&folder.run(command).await).contains("there is no database in"));
    }
    assert!(!folder.data().exists());
}

#[cfg(unix)]
#[test]
fn each_units_instructions_install_it_on_a_fresh_account_with_the_users_node() {
    let units = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("service");
    let node = plugins::Node::find(&Folder::new().path("node"))
        .unwrap()
        .program;
    let bin = node.parent().unwrap().display();
    for (unit, indent, place, setting) in [
        (
            "bridge-station.service",
            "#   ",
            ".config/systemd/user",
            "\nEnvironment=\"PATH=",
        ),
        (
            "bridge-station.plist",
            "    ",
            "Library/LaunchAgents",
            "<key>PATH</key>\n    <string>",
        ),
    ] {
        let (home, text) = (
            Folder::new(),
            std::fs::read_to_string(units.join(unit)).unwrap(),
        );
        let steps = text.lines().filter_map(|line| line.strip_prefix(indent));
        let before_starting = Vec::from_iter(steps.take_while(|step| !step.contains("ctl ")));
        let mut shell = std::process::Command::new("/bin/sh");
        shell
            .args(["-ec", &before_starting.join("\n")])
            .current_dir(&units);
        shell
            .env("HOME", home.path(""))
            .env("PATH", format!("{bin}:/usr/bin:/bin"));
        stdout(&shell.output().unwrap());
        let installed = std::fs::read_to_string(home.path(place).join(unit)).unwrap();
        assert!(
            installed.contains(&format!("{setting}{bin}:")),
            "{installed}"
        );
    }
}

#[tokio::test]
async fn completions_know_the_commands_and_flags() {
    let script = stdout(&Folder::new().run(&["completions", "bash"]).await);
    assert!(script.contains("passwd") && script.contains("--model-url"));
}

#[tokio::test]
async fn the_environments_port_beats_one_in_the_files_listen() {
    let folder = Folder::on_sqlite();
    std::fs::create_dir(folder.data()).unwrap();
    std::fs::write(
        folder.data().join("config.toml"),
        "listen = \"127.0.0.1:5\"",
    )
    .unwrap();
    let mut command = folder.command(&["config", "--json"]);
    let output = command.env("BRIDGE_PORT", "4").output().await.unwrap();
    let merged: serde_json::Value = serde_json::from_str(&stdout(&output)).unwrap();
    assert_eq!(merged["port"], 4);
}
