//! Signing in with a code from the station's terminal.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::{Client, Folder, OWNER, Server, stdout};

const ASK: &str = "/api/auth/pair";

/// Asks to pair, and reads the code as its user would.
async fn printed_code(server: &mut Server) -> String {
    let reply = server.anonymous().ok("POST", ASK, json!({})).await;
    assert_eq!(reply, json!({"code_digits": 8}));
    let mut line = String::new();
    let mut terminal = BufReader::new(server.child.stdout.as_mut().unwrap());
    terminal.read_line(&mut line).await.unwrap();
    line.strip_prefix("Pairing code: ").unwrap()[..9].to_owned()
}

async fn confirm(server: &Server, code: &str) -> (u16, Value) {
    let (client, body) = (server.anonymous(), json!({"code": code}));
    client.call("POST", "/api/auth/pair/confirm", body).await
}

#[tokio::test]
async fn a_code_makes_the_owner_of_a_new_station_and_works_once() {
    let folder = Folder::new();
    let mut server = folder.serve_with(&[], &[]).await;
    assert_eq!(confirm(&server, "0000-0000").await.1["code"], "code-ended");

    let code = printed_code(&mut server).await;
    let (status, wrong) = confirm(&server, "").await;
    assert_eq!((status, &wrong["code"]), (401, &json!("wrong-code")));
    assert_eq!(stdout(&folder.run(&["user", "list"]).await), "");

    let (_, grant) = confirm(&server, &format!(" {} ", code.replace('-', " "))).await;
    let me = server
        .anonymous()
        .with_grant(grant)
        .get("/api/auth/me")
        .await;
    assert_eq!(me["user"]["role"], "super");
    assert_eq!(confirm(&server, &code).await.1["code"], "code-ended");
    assert!(!folder.log().contains(&code));
}

#[tokio::test]
async fn a_code_signs_in_as_the_owner_that_there_is_whose_password_still_works() {
    let folder = Folder::new();
    folder.add_user(OWNER).await;
    let mut server = folder.serve_with(&[], &[]).await;
    let code = printed_code(&mut server).await;
    assert_eq!(confirm(&server, &code).await.1["user"]["email"], OWNER);
    server.sign_in(OWNER).await;
}

#[tokio::test]
async fn an_extension_can_find_the_station_and_a_web_page_cannot() {
    let folder = Folder::new();
    let server = folder.serve_with(&[], &[]).await;
    let from = |method, origin| {
        server
            .anonymous()
            .request(method, ASK)
            .header("origin", origin)
    };
    let found = from("GET", "chrome-extension://abc").send().await.unwrap();
    let reader = &found.headers()["access-control-allow-origin"];
    assert_eq!(reader, "chrome-extension://abc");
    for method in ["GET", "POST"] {
        assert_eq!(Client::send(from(method, "https://site.test")).await.0, 403);
    }
}

#[tokio::test]
async fn a_station_with_a_public_address_does_not_pair() {
    let folder = Folder::new();
    let public = ["--public-url", "https://team.test"];
    let server = folder.serve_with(&public, &[]).await;
    let status = server.anonymous().get("/api/auth/status").await;
    assert!(
        !status["extras"]
            .as_array()
            .unwrap()
            .contains(&json!("pairing"))
    );
    let asked = server.anonymous().call("POST", ASK, json!({})).await;
    for (status, refusal) in [asked, confirm(&server, "0000-0000").await] {
        assert_eq!(status, 403);
        assert!(refusal["error"].as_str().unwrap().contains("does not pair"));
    }
}
