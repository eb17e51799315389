//! The form that the extension's turns take for a small model.

use actions::dialog::{Dialog, DialogKind, told};
use serde_json::json;

use crate::harness::{Script, World};
use crate::steering::guided;

const SMALL: &str = "[model]\nsmall = true";
const PAGE: &str =
    "Title: Sign up\n[1] textbox \"Name\"\n[2] checkbox \"News\"\n[3] button \"Save\"";

fn reply(json: serde_json::Value) -> Script {
    Script::text(&json.to_string())
}

#[tokio::test]
async fn its_json_becomes_ordinary_calls_and_words() {
    let world = World::with_config(SMALL).await;
    let act = json!({"think": "Tick it.", "do": [{"check": "[2] News"}]});
    world
        .model
        .reply([reply(act), reply(json!({"think": "", "say": "Ticked."}))]);
    let mut turn = guided(&world, "Sign me up", PAGE).await;
    let id = turn.until_request().await;
    let output = json!({"changed": true, "checked": true, "target": {"role": "checkbox", "name": "News"}, "resolved": {"/index": 2}});
    turn.post_result(&id, json!({"output": output})).await;
    let turn = turn.finish().await;

    assert_eq!(turn.text(), "Ticked.");
    let stored = world.answer().await.pipeline.remove(0);
    assert_eq!(
        (stored.tool.as_str(), stored.input),
        (
            "browser_select",
            json!({"element": "[2] News", "option": "true"})
        )
    );
    let request = world.model.last_request();
    assert!(request["tools"].is_null() && request["temperature"] == 0.1);
    assert_eq!(request["response_format"]["type"], "json_schema");
    assert_eq!(
        world.model.was_told("assistant").pop().unwrap(),
        r#"{"request": "task", "think": "Tick it.", "do": [{"check": "[2] News"}]}"#
    );
    assert_eq!(
        world.model.was_told("user").pop().unwrap(),
        "checkbox \"News\" is now checked.\nNothing is saved or sent until I click [3] Save.\nThe request was: Sign me up"
    );
}

#[tokio::test]
async fn it_can_confirm_once_a_page_has_asked() {
    let world = World::with_config(SMALL).await;
    world.model.reply([
        reply(json!({"think": "", "do": [{"click": "[3] Save"}]})),
        reply(json!({"think": "", "do": [{"confirm": "[3] Save"}]})),
        reply(json!({"think": "", "say": "Saved."})),
    ]);
    let mut turn = guided(&world, "Save it", PAGE).await;
    let asked = Dialog {
        kind: DialogKind::Confirm,
        message: "Sure?".into(),
        accepted: false,
    };
    for output in [
        json!({"changed": false, "dialog": told(&[asked])}),
        json!({"changed": true}),
    ] {
        let id = turn.until_request().await;
        turn.post_result(&id, json!({"output": output})).await;
    }
    turn.finish().await;
    let offers = |at: usize| {
        world.model.requests()[at]["response_format"]
            .to_string()
            .contains("confirm")
    };
    assert!(!offers(0) && offers(1));
    assert_eq!(
        world.answer().await.pipeline[1].input["accept_dialog"],
        "true"
    );
}

#[tokio::test]
async fn the_other_tools_come_when_it_asks() {
    let world = World::with_config(SMALL).await;
    world.model.reply([
        reply(json!({"think": "", "do": [{"more": "tools"}]})),
        reply(json!({"think": "", "do": [{"tool": "press_key", "arguments": {"key": "Escape"}}]})),
        reply(json!({"think": "", "say": "Closed."})),
    ]);
    let turn = guided(&world, "Close it", PAGE).await.finish().await;
    assert_eq!(
        turn.field("local-tool-request", "toolId"),
        ["browser_press_key"]
    );
    let offers = |at: usize, word| world.model.requests()[at].to_string().contains(word);
    assert!(!offers(0, "press_key") && !offers(0, "\"arguments\""));
    assert!(offers(1, "press_key(key, index?, accept_dialog?)") && offers(1, "\"arguments\""));
}

#[tokio::test]
async fn a_server_that_takes_no_schema_is_asked_without_and_prose_is_an_answer() {
    let world = World::with_config(SMALL).await;
    world.model.reply([
        Script::refusal(400, "response_format is not supported"),
        Script::text("A form."),
    ]);
    assert_eq!(
        guided(&world, "What is it?", PAGE)
            .await
            .finish()
            .await
            .text(),
        "A form."
    );
    assert!(world.model.last_request()["response_format"].is_null());
}

#[tokio::test]
async fn other_models_and_other_callers_keep_every_tool() {
    let large = World::start().await;
    guided(&large, "Hello", PAGE).await.finish().await;
    assert!(large.model.offered_tools().len() > actions::Action::ALL.len());

    let small = World::with_config(SMALL).await;
    small.turn([Script::text("Hello.")]).await;
    assert!(small.model.offered_tools().contains(&"act".to_owned()));
}

#[tokio::test]
async fn it_is_offered_no_action_for_a_summary_and_no_click_without_controls() {
    let world = World::with_config(SMALL).await;
    for (question, offered) in [
        ("Summarize this page.", [false, false]),
        ("Open a.example", [true, false]),
    ] {
        world.model.reply([Script::text("Well.")]);
        guided(&world, question, "Some text").await.finish().await;
        let shape = world.model.last_request()["response_format"].to_string();
        assert_eq!(
            ["\"visit\"", "\"click\""].map(|verb| shape.contains(verb)),
            offered
        );
    }
}

#[tokio::test]
async fn it_is_offered_no_typing_where_nothing_takes_text() {
    let world = World::with_config(SMALL).await;
    for (page, offered) in [(PAGE, true), ("[1] button \"Edit\"", false)] {
        world.model.reply([Script::text("Well.")]);
        guided(&world, "Rename it", page).await.finish().await;
        let shape = world.model.last_request()["response_format"].to_string();
        assert_eq!(shape.contains("\"text\""), offered);
    }
}

#[tokio::test]
async fn a_click_in_a_doubtful_row_does_not_run_and_is_thought_over_once() {
    let rows = "text \"Ann Lee | 3\"\n[1] button \"Pay\"\ntext \"Bo Lee | 4\"\n[2] button \"Pay\"";
    let click = |index| reply(json!({"think": "", "do": [{"click": format!("[{index}] Pay")}]}));
    // The second choice stands even if it is the same, for a server that knows no schema.
    for second in [2, 1] {
        let world = World::with_config(SMALL).await;
        let done = reply(json!({"think": "", "say": "Paid."}));
        world.model.reply([click(1), click(second), done]);
        let mut turn = guided(&world, "Pay Bo", rows).await;
        let id = turn.until_request().await;
        turn.post_result(&id, json!({"output": {"changed": true}}))
            .await;
        turn.finish().await;
        let steps = world.answer().await.pipeline;
        let clicked = Vec::from_iter(steps.iter().map(|it| it.input["element"].clone()));
        assert_eq!(clicked, [format!("[{second}] Pay")]);
        let again = &world.model.requests()[1];
        assert!(
            again["response_format"]
                .to_string()
                .contains("Its button is [2] Pay.")
        );
        assert_eq!(again["messages"], world.model.requests()[0]["messages"]);
    }

    let world = World::with_config(SMALL).await;
    world
        .model
        .reply([click(1), reply(json!({"think": "", "ask": "Which Lee?"}))]);
    let turn = guided(&world, "Pay Lee", rows).await.finish().await;
    assert_eq!(turn.text(), "Which Lee?");
    assert!(world.answer().await.pipeline.is_empty());
    let shape = world.model.last_request()["response_format"].to_string();
    assert!(shape.contains("\"ask\"") && !shape.contains("\"do\""));
}

#[tokio::test]
async fn after_a_click_on_a_field_its_thought_is_to_type() {
    let world = World::with_config(SMALL).await;
    let click = json!({"think": "", "do": [{"click": "[1] Name"}]});
    world.model.reply([reply(click), Script::text("Well.")]);
    let mut turn = guided(&world, "Call me Bo", PAGE).await;
    let id = turn.until_request().await;
    let output = json!({"changed": false, "target": {"role": "textbox", "name": "Name"}});
    turn.post_result(&id, json!({"output": output})).await;
    turn.finish().await;
    let shape = world.model.last_request()["response_format"].to_string();
    assert!(shape.contains("I will type its value."));
}

#[tokio::test]
async fn it_can_upload_once_a_file_is_attached() {
    let world = World::with_config(SMALL).await;
    let attached = format!("{PAGE}\n\n{}[\"a.pdf\"].", guidance::UPLOADABLE);
    for (hint, is_offered) in [(PAGE, false), (attached.as_str(), true)] {
        world
            .model
            .reply([reply(json!({"think": "", "say": "No."}))]);
        guided(&world, "Add it", hint).await.finish().await;
        let shape = world.model.last_request()["response_format"].to_string();
        assert_eq!(shape.contains("upload"), is_offered);
    }
}
