//! `mcp`: the linked browser as an MCP server on standard input and output.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use rmcp::{ServiceExt, service::ServerInitializeError};
use serde_json::json;

use super::{Folders, Outcome, Overrides, mcp_servers, say};
use crate::link::{Browser, Door};
use crate::mcp::{NAME, PATH, Server};

#[derive(Args)]
pub struct Options {
    /// Print what to paste into a client's settings
    #[arg(long, value_name = "TRANSPORT", num_args = 0..=1, default_missing_value = "stdio")]
    print_config: Option<Transport>,
    #[command(subcommand)]
    servers: Option<mcp_servers::Command>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Transport {
    Stdio,
    Http,
}

pub async fn run(folders: &Folders, options: Options) -> Outcome {
    if let Some(command) = options.servers {
        return mcp_servers::run(folders, command).await;
    }
    if let Some(transport) = options.print_config {
        return print_config(folders, transport);
    }
    let browser = Browser::behind(Door {
        data: folders.data()?,
    })?;
    match Server::over_stdio(browser)
        .serve(rmcp::transport::stdio())
        .await
    {
        Ok(server) => Ok(server.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("standard input is not an MCP client: {error}").into()),
    }
}

fn print_config(folders: &Folders, transport: Transport) -> Outcome {
    let door = Door {
        data: folders.existing_data()?,
    };
    let port = folders.settings(Overrides::default())?.port();
    let url = door
        .address()
        .unwrap_or_else(|| format!("http://127.0.0.1:{port}"))
        + PATH;
    let bearer = format!("Bearer {}", door.token()?.expose());
    let server = match transport {
        Transport::Stdio => {
            let program = std::env::current_exe()?;
            json!({"command": program.to_string_lossy(), "args": ["mcp", "--data", door.data.to_string_lossy()]})
        }
        Transport::Http => {
            json!({"type": "http", "url": url, "headers": {"Authorization": bearer}})
        }
    };
    say(format_args!("{:#}", json!({"mcpServers": {NAME: server}})))?;
    let mut hints = io::stderr();
    writeln!(
        hints,
        "Paste this into the client's MCP settings, and turn on \"Let other agents use this browser\" in the extension's options."
    )?;
    if let Transport::Stdio = transport {
        writeln!(
            hints,
            "For a client that takes an address, {url}, use `--print-config http`."
        )?;
    }
    Ok(())
}
