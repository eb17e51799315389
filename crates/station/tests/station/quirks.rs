//! The ways in which OpenAI-compatible servers differ, and fail.

use protocol::{ErrorCode, NoticeCode};
use serde_json::json;

use crate::harness::{Folder, KEY, OWNER, Script, World, chunk};

#[tokio::test]
async fn reasoning_stays_out_of_the_answer_in_whichever_form_it_comes() {
    let world = World::start().await;
    for (first, second, live) in [
        (json!({"reasoning": "Hmm"}), "Yes", "Yes"),
        (
            json!({"reasoning_content": "Hmm", "reasoning": "Hmm"}),
            "Yes",
            "Yes",
        ),
        (json!({"content": "<think>Hmm</th"}), "ink>\n\nYes", "Yes"),
        (json!({"content": "Hmm</th"}), "ink>Yes", "HmmYes"),
    ] {
        let turn = world
            .turn([Script::ending(
                [chunk(first), chunk(json!({"content": second}))],
                "stop",
            )])
            .await;
        let stored = world.answer().await;
        assert_eq!(
            (stored.content.as_str(), stored.reasoning.as_deref()),
            ("Yes", Some("Hmm"))
        );
        assert_eq!(turn.text(), live);
    }
}

#[tokio::test]
async fn an_error_under_status_200_ends_the_turn_and_keeps_the_text() {
    let world = World::start().await;
    for error in [
        "data: {\"error\": {\"message\": \"GPU fell over\"}}\n\n",
        "data: {\"error\": \"GPU fell over\"}\n\ndata: [DONE]\n\n",
        "data: [{\"error\": {\"message\": \"GPU fell over\"}}]\n\n",
        "{\"error\": \"GPU fell over\"}\n\ndata: [DONE]\n\n",
        "event: error\ndata: {\"message\": \"GPU fell over\"}\n\n",
        "[{\n  \"error\": {\"message\": \"GPU fell over\"}\n}]",
    ] {
        let turn = world
            .turn([Script::events([chunk(json!({"content": "Part"}))]).then(error)])
            .await;
        turn.assert_failed(ErrorCode::ModelFailed, "GPU fell over");
        let stored = world.answer().await;
        assert_eq!(
            (stored.content.as_str(), stored.interrupted),
            ("Part", true)
        );
    }
    let as_array = Script::raw(400, r#"[{"error": {"message": "Bad field"}}]"#);
    world
        .turn([as_array])
        .await
        .assert_failed(ErrorCode::ModelFailed, ": Bad field.");
}

#[tokio::test]
async fn comments_and_chunks_without_choices_are_skipped() {
    let noise = ": ping\r\n\r\ndata: {}\n\ndata: {\"choices\": null, \"error\": null}\n\ndata: {\"choices\": []}\n\ndata:\n\n";
    let script = Script::raw(200, noise).then(&format!(
        "data:{}\r\n\r\ndata: [DONE]",
        chunk(json!({"content": "Hi"}))
    ));
    let turn = World::start().await.turn([script]).await;
    assert_eq!((turn.text(), turn.ending()), ("Hi".into(), "stop".into()));
}

#[tokio::test]
async fn a_server_that_does_not_stream_still_answers() {
    assert_eq!(
        World::start()
            .await
            .turn([Script::completion("Whole")])
            .await
            .text(),
        "Whole"
    );
}

#[tokio::test]
async fn an_address_that_is_not_a_model_api_is_named() {
    let world = World::start().await;
    let redirect = Script::raw(307, "").header("location", "/v1/chat/completions");
    for script in [
        Script::raw(200, "<!doctype html>\n<p>Hello"),
        Script::raw(200, "{\"ok\": true}"),
        Script::raw(404, "404 page not found"),
        Script::raw(404, r#"{"detail": "Not Found"}"#),
        redirect,
    ] {
        world.turn([script]).await.assert_failed(
            ErrorCode::NotAModel,
            &format!("{} is not a model API", world.model.url),
        );
    }
    let missing = Script::refusal(404, "model \"scripted\" not found, try pulling it first");
    world
        .turn([missing])
        .await
        .assert_failed(ErrorCode::ModelFailed, "correct --model");
    let reason =
        "This is not a chat model and thus not supported in the v1/chat/completions endpoint";
    let turn = world.turn([Script::refusal(404, reason)]).await;
    turn.assert_failed(ErrorCode::ModelFailed, reason);
}

#[tokio::test]
async fn a_busy_server_is_retried_after_the_time_that_it_names() {
    let world = World::start().await;
    let busy = |status, after| Script::refusal(status, "Slow down").header("retry-after", after);
    let began = std::time::Instant::now();
    let turn = world
        .turn([
            busy(429, "1"),
            busy(503, "Sun, 06 Nov 1994 08:49:37 GMT"),
            Script::text("Now"),
        ])
        .await;
    assert_eq!(turn.text(), "Now");
    assert!(began.elapsed().as_secs() >= 1);
}

#[tokio::test]
async fn retries_are_bounded_in_number_and_in_time() {
    let world = World::start().await;
    for (after, attempts) in [("0", 4), ("3600", 1)] {
        let before = world.model.requests().len();
        let busy = Script::refusal(429, "Slow down").header("retry-after", after);
        world
            .turn(vec![busy; attempts])
            .await
            .assert_failed(ErrorCode::ModelBusy, "Slow down");
        assert_eq!(world.model.requests().len() - before, attempts);
    }
}

#[tokio::test]
async fn openais_passing_faults_are_retried_unless_it_advises_against_that() {
    let world = World::start().await;
    let fault = |status| Script::refusal(status, "The server had an error. Sorry!");
    let precise = fault(504)
        .header("retry-after", "3600")
        .header("retry-after-ms", "1");
    let advised = Script::refusal(500, "Oops").header("x-should-retry", "true");
    assert_eq!(
        world.turn([fault(500), advised, precise]).await.text(),
        "Re: Question"
    );
    for (script, code) in [
        (
            fault(503).header("x-should-retry", "false"),
            ErrorCode::ModelBusy,
        ),
        (
            Script::refusal(500, "The template has an error"),
            ErrorCode::ModelFailed,
        ),
    ] {
        world.turn([script]).await.assert_failed(code, "an error");
    }
}

#[tokio::test]
async fn a_reply_that_the_server_gave_up_on_is_not_taken_for_a_whole_one() {
    let world = World::start().await;
    for (reason, ending) in [
        ("content_filter", "content-filter"),
        ("model_length", "length"),
        ("insufficient_system_resource", "error"),
    ] {
        let script = Script::ending([chunk(json!({"content": "Part"}))], reason);
        assert_eq!(world.turn([script]).await.ending(), ending);
        assert!(world.answer().await.interrupted);
    }
}

#[tokio::test]
async fn nothing_after_the_end_of_a_stream_is_read() {
    let script = Script::text("Hi").then("{\"error\": \"late\"}\n");
    assert_eq!(World::start().await.turn([script]).await.ending(), "stop");
}

#[tokio::test]
async fn a_model_that_refuses_tools_chats_and_the_user_is_told_why_it_cannot_act() {
    let world = World::start().await;
    let turn = world
        .turn([
            Script::refusal(400, "library/smol:latest does not support tools"),
            Script::text("Hi"),
        ])
        .await;
    assert_eq!(
        (turn.text(), turn.notices()),
        ("Hi".into(), vec![NoticeCode::NoTools])
    );
    assert!(
        !world
            .model
            .last_request()
            .to_string()
            .to_lowercase()
            .contains("tool")
    );
}

#[tokio::test]
async fn a_strict_server_gets_a_plainer_request() {
    let world = World::start().await;
    world.model.reply([
        Script::refusal(400, "Unknown field stream_options"),
        Script::refusal(500, "Conversation roles must alternate"),
    ]);
    let turn = world
        .owner
        .ask(&world.session, "Why?", json!({"context_hint": "Page"}))
        .await;
    assert!(turn.text().ends_with("Page\n\nWhy?"));
    let request = world.model.last_request();
    assert_eq!(
        (
            request["messages"].as_array().unwrap().len(),
            request.get("stream_options")
        ),
        (1, None)
    );
}

#[tokio::test]
async fn a_stream_that_breaks_off_or_falls_silent_is_an_error() {
    let world = World::start().await;
    let broken = Script::events([chunk(json!({"content": "Part"}))]).then("data: {\"choi");
    world
        .turn([broken])
        .await
        .assert_failed(ErrorCode::ModelDown, "broke");
    assert_eq!(world.answer().await.content, "Part");

    let impatient = World::with_config("[model]\ntimeout_seconds = 1").await;
    impatient
        .turn([Script::stalled("Part")])
        .await
        .assert_failed(ErrorCode::ModelDown, "sent nothing");
}

#[tokio::test]
async fn a_model_that_is_down_is_named_and_the_question_is_kept() {
    // Bound but not listening, so that no other test can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let (folder, url) = (
        Folder::new(),
        format!("http://{}/v1", socket.local_addr().unwrap()),
    );
    folder.add_user(OWNER).await;
    let server = folder.serve(&format!("{url}?key={KEY}")).await;
    let owner = server.sign_in(OWNER).await;
    let session = owner.new_session(None).await;
    let turn = owner.ask(&session, "Anyone?", json!({})).await;
    turn.assert_failed(
        ErrorCode::ModelDown,
        &format!("Cannot reach the model at {url} ("),
    );
    assert_eq!(owner.messages(&session).await[0].content, "Anyone?");
    assert!(!folder.log().contains(KEY));
}

#[tokio::test]
async fn the_key_reaches_the_model_and_no_reply_or_log() {
    let world = World::start().await;
    let turn = world
        .turn([Script::refusal(401, &format!("Incorrect API key: {KEY}"))])
        .await;
    turn.assert_failed(ErrorCode::ModelKey, "Incorrect API key: [key]");
    assert_eq!(world.model.authorization(), format!("Bearer {KEY}"));
    let log = world.folder.log();
    assert!(
        log.contains("refused the key") && !log.contains(KEY),
        "{log}"
    );
    assert!(
        !world
            .owner
            .get("/api/profiles")
            .await
            .to_string()
            .contains(KEY)
    );
}

#[tokio::test]
async fn a_model_acts_at_a_low_temperature_unless_another_is_set() {
    for (config, acting, chatting) in [
        ("", json!(0.1), json!(null)),
        ("[model]\ntemperature = 0.7", json!(0.7), json!(0.7)),
    ] {
        let world = World::with_config(config).await;
        let no_tools = Script::refusal(400, "smol does not support tools");
        world.turn([no_tools]).await;
        let requests = world.model.requests();
        assert_eq!(requests[0]["temperature"], acting);
        assert_eq!(requests[1]["temperature"], chatting);
    }
}

#[tokio::test]
async fn a_model_that_refuses_the_temperature_is_never_sent_one_again() {
    for refusal in [
        "Unsupported value: 'temperature' does not support 0.1 with this model. Only the default (1) value is supported.",
        "invalid temperature: only 1 is allowed for this model",
    ] {
        let world = World::with_config("[model]\nchoices = [\"other\"]").await;
        let turn = world.turn([Script::refusal(400, refusal)]).await;
        assert_eq!((turn.ending(), turn.notices()), ("stop".into(), vec![]));
        world.turn([]).await;
        let other = json!({"model_override": "other"});
        world.owner.ask(&world.session, "Hi", other).await;
        let requests = world.model.requests();
        let sent = requests.iter().map(|it| it.get("temperature").is_some());
        assert_eq!(Vec::from_iter(sent), [true, false, false, true]);
    }
}
