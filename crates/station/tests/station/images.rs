//! Uploads, and their way to the model.

use protocol::NoticeCode;
use serde_json::{Value, json};

use crate::harness::{Script, Turn, World};

async fn ask_about(world: &World, image: &Value) -> Turn {
    let messages = json!([{"role": "user", "content": "What is it?", "images": [image]}]);
    world
        .owner
        .ask(&world.session, "", json!({"messages": messages}))
        .await
}

#[tokio::test]
async fn an_image_reaches_the_model_in_this_turn_and_the_next_and_goes_with_its_session() {
    let world = World::start().await;
    let image = world.owner.upload_png(9).await.1;
    ask_about(&world, &image).await;
    world.turn([]).await;
    for request in world.model.requests() {
        assert_eq!(
            request["messages"][1]["content"][1]["image_url"]["url"],
            "data:image/png;base64,iVBORw0KGgoA"
        );
    }
    let url = &world.messages().await[0].images[0].url;
    assert_eq!(world.owner.status(url).await, 200);
    world.owner.ok("DELETE", &world.path(""), Value::Null).await;
    assert_eq!(world.owner.status(url).await, 404);
}

#[tokio::test]
async fn a_model_that_takes_no_images_answers_without_them_and_the_user_is_told() {
    let world = World::start().await;
    world.model.reply([Script::refusal(
        500,
        "this model is missing data required for image input",
    )]);
    let turn = ask_about(&world, &world.owner.upload_png(9).await.1).await;
    assert_eq!(turn.notices(), [NoticeCode::NoImages]);
    assert!(turn.text().starts_with("Re: What is it?"));
    assert!(!world.model.offered_tools().is_empty());
}

#[tokio::test]
async fn a_file_that_is_not_the_image_it_claims_to_be_is_refused_with_the_cause() {
    let world = World::start().await;
    for (mime_type, bytes, cause) in [
        ("image/png", &b""[..], "empty"),
        ("image/svg+xml", b"<svg/>", "not a JPEG, PNG, WebP or GIF"),
        (
            "image/png",
            b"GIF89a",
            "labelled image/png but holds image/gif",
        ),
    ] {
        let (status, reply) = world.owner.upload(mime_type, bytes).await;
        assert!(
            status == 400 && reply["error"].as_str().unwrap().contains(cause),
            "{reply}"
        );
    }
}
