//! Screenshots go to a model that takes images, and to no other.

use serde_json::{Value, json};

use crate::harness::{Script, Turn, World, call};
use crate::steering::guided;

const SCREENSHOT: &str = "browser_screenshot";

fn looking() -> Script {
    Script::calls([call("", SCREENSHOT, json!({}))])
}

/// A turn in which the panel answers each screenshot with the next of these.
async fn shown(world: &World, pictures: &[String]) -> Turn {
    let mut turn = guided(world, "Look", "").await;
    for picture in pictures {
        let id = turn.until_request().await;
        let output = json!({"url": "https://a.example/", "elements": "", "image": picture});
        turn.post_result(&id, json!({"output": output})).await;
    }
    turn.finish().await
}

fn picture(number: usize) -> String {
    format!("data:image/jpeg;base64,AAA{number}")
}

fn images_in(request: &Value) -> Vec<&str> {
    let parts =
        (request["messages"].as_array().unwrap().iter()).filter_map(|it| it["content"].as_array());
    parts
        .flatten()
        .filter_map(|it| it["image_url"]["url"].as_str())
        .collect()
}

/// Whether the next turn offers the screenshot, and coordinates.
async fn offers_sight(world: &World) -> [bool; 2] {
    shown(world, &[]).await;
    let tools = world.model.last_request()["tools"].to_string();
    [SCREENSHOT, "\"to_x\""].map(|word| tools.contains(word))
}

#[tokio::test]
async fn a_screenshot_reaches_the_model_as_an_image_and_is_not_stored() {
    let world = World::start().await;
    world
        .model
        .reply((0..7).map(|_| looking()).chain([Script::text("Seen.")]));
    let pictures = Vec::from_iter((0..7).map(picture));
    assert_eq!(shown(&world, &pictures).await.text(), "Seen.");

    let requests = world.model.requests();
    assert_eq!(images_in(&requests[1]), pictures[..1]);
    assert_eq!(images_in(&requests[7]), pictures[4..]);
    assert_eq!(requests[1].to_string().matches("base64").count(), 1);
    assert!(
        !json!(world.answer().await.pipeline)
            .to_string()
            .contains("base64")
    );
    assert_eq!(offers_sight(&world).await, [true; 2]);
}

#[tokio::test]
async fn an_address_in_the_place_of_a_picture_is_not_passed_on() {
    let world = World::start().await;
    world.model.reply([looking(), Script::text("Nothing.")]);
    shown(&world, &["https://a.example/x.png".into()]).await;
    assert!(!world.model.last_request().to_string().contains("x.png"));
}

#[tokio::test]
async fn a_model_that_refuses_images_is_offered_none_again_unless_it_refused_only_that_one() {
    for (refusal, sees) in [
        ("This model does not support images", false),
        ("The image is too large", true),
    ] {
        let world = World::start().await;
        world.model.reply([
            looking(),
            Script::refusal(400, refusal),
            Script::text("Blind."),
        ]);
        assert_eq!(shown(&world, &[picture(0)]).await.text(), "Blind.");
        assert_eq!(offers_sight(&world).await, [sees; 2]);
    }
}

#[tokio::test]
async fn the_setting_decides_and_else_what_the_server_says() {
    let listed = |more: Value| ("/v1/models", more);
    for (config, (route, says), sees) in [
        ("[model]\nvision = false", listed(json!({})), false),
        (
            "[model]\nvision = true",
            listed(json!({"capabilities": {"vision": false}})),
            true,
        ),
        (
            "",
            listed(json!({"capabilities": {"vision": false}})),
            false,
        ),
        (
            "",
            listed(json!({"architecture": {"input_modalities": ["text"]}})),
            false,
        ),
        (
            "",
            listed(json!({"architecture": {"input_modalities": ["text", "image"]}})),
            true,
        ),
        (
            "",
            (
                "/api/show",
                json!({"capabilities": ["completion", "tools"]}),
            ),
            false,
        ),
        ("", ("/api/show", json!({"capabilities": ["vision"]})), true),
        ("", ("/api/v0/models", json!({"type": "llm"})), false),
        (
            "",
            ("/props", json!({"modalities": {"vision": false}})),
            false,
        ),
    ] {
        let world = World::with_config(config).await;
        world.model.describes_itself("/v1/models", json!({}));
        world
            .model
            .describes_itself("/api/version", json!({"version": "0.12.0"}));
        world.model.describes_itself(route, says.clone());
        assert_eq!(offers_sight(&world).await, [sees; 2], "{config} {says}");
    }
}
