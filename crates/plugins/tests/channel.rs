//! A channel's life, in real Node processes.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::time::Duration;

use plugins::{Channel, ChannelOptions, Config, Host, HostError, Incoming, Trust};
use serde_json::json;
use tempfile::TempDir;

const ECHO: &str = r#"
import lent from "lent";
let deliver;
export default {
  name: "Echo",
  onMessage(callback) { deliver = callback; },
  async start() {
    if (process.env.WORD === "refuse") throw new Error("no token");
    deliver(`${process.env.WORD} ${lent}`);
  },
  async send(text, metadata) {
    if (text === "exit") process.exit(3);
    deliver(text, metadata);
  },
};"#;

async fn start(word: &str) -> (TempDir, Result<(Channel, Incoming), HostError>) {
    let folder = TempDir::new().unwrap();
    let root = folder.path();
    let manifest = r#"{"name": "p", "channels": ["./echo.js"]}"#;
    for (file, content) in [
        (".blockrun/plugins/p/manifest.json", manifest),
        (".blockrun/plugins/p/echo.js", ECHO),
        ("sdk/node_modules/lent/index.js", "module.exports = 'lent';"),
    ] {
        fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        fs::write(root.join(file), content).unwrap();
    }
    let host = Host::new(Config {
        project: root.into(),
        home: Some(root.into()),
        data: root.join("data"),
        trust: Trust::new(root, root, None),
        export_folder: None,
        pass_env: Vec::new(),
        call_limit: Duration::from_secs(120),
        load_limit: Duration::from_secs(120),
    });
    let catalog = host.load(plugins::Wanted::Providers(Vec::new())).await;
    let spec = catalog.channels.iter().find(|it| it.name == "echo");
    let options = ChannelOptions {
        listen: true,
        env: vec![("WORD".into(), word.into())],
        modules: Some(root.join("sdk")),
    };
    let started = host.start_channel(spec.unwrap(), options).await;
    (folder, started)
}

#[tokio::test]
async fn a_channel_that_exits_is_restarted_and_its_stream_ends_only_when_it_is_stopped() {
    let (_folder, started) = start("hello").await;
    let (channel, mut incoming) = started.unwrap();
    assert_eq!(channel.name(), "Echo");
    assert_eq!(incoming.recv().await.unwrap().0.text, "hello lent");

    let exited = channel.send("exit", None).await;
    assert!(matches!(exited, Err(HostError::Exited(_))), "{exited:?}");
    channel.send("again", Some(json!({"to": 1}))).await.unwrap();
    assert_eq!(incoming.recv().await.unwrap().0.text, "hello lent");
    let (echoed, _) = incoming.recv().await.unwrap();
    assert_eq!(
        (&*echoed.text, echoed.metadata),
        ("again", json!({"to": 1}))
    );

    channel.stop().await;
    assert!(incoming.recv().await.is_none());
    assert_eq!(channel.send("late", None).await, Err(HostError::Stopped));
}

#[tokio::test]
async fn a_channel_that_cannot_start_says_why() {
    let (_folder, started) = start("refuse").await;
    let refusal = started.err().unwrap().to_string();
    assert!(refusal.starts_with("no token (at "), "{refusal}");
}
