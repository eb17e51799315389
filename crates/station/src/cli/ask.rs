//! `ask`: one turn from the shell, with no server running.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use protocol::{ChatMessage, Event, Role};

use super::{Folders, ModelFlags, Outcome, Overrides, read_stdin};
use crate::agent::{self, Conversation, Events, TurnRequest};
use crate::limits::MESSAGE_BYTES;
use crate::tools::AskUser;
use crate::{bounded_text, profile};

#[derive(Args)]
pub struct Options {
    /// The question [default: read from standard input]
    question: Vec<String>,
    /// A text file to ask about; "-" is standard input
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
    /// Ask as this account [default: the owner]
    #[arg(long, value_name = "EMAIL")]
    user: Option<String>,
    /// Offer no tool that writes
    #[arg(long)]
    read_only: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub async fn run(folders: &Folders, options: Options) -> Outcome {
    folders.existing_data()?;
    let station = folders
        .open(Overrides {
            model: options.model,
            ..Overrides::default()
        })
        .await?;
    let no_owner =
        "there is no account yet; make one with `bridge-station user add EMAIL --password-stdin`";
    let user = match options.user {
        Some(email) => station.accounts.find(&email).await?,
        None => station.store.owner().await?.ok_or(no_owner)?,
    };
    let content = match options.question.join(" ") {
        question if !question.is_empty() => question,
        _ if io::stdin().is_terminal() => {
            return Err(
                "give a question, as in `bridge-station ask \"What is in my notes?\"`".into(),
            );
        }
        _ => read_stdin(MESSAGE_BYTES)?,
    };
    let context_hint = options.context.as_deref().map(read_context).transpose()?;
    let mut tools = station.toolbox(&user, profile::TEAM);
    tools.remove(AskUser::NAME);
    tools.add_plugins(&station.plugins, &user).await;
    super::plugin::warn_of_errors(&station.plugins.catalog())?;
    if options.read_only {
        tools.remove_writers();
    }
    let messages = vec![ChatMessage {
        role: Role::User,
        content,
        images: Vec::new(),
    }];
    let conversation = Conversation::Stateless {
        profile: profile::TEAM,
        messages,
    };
    let request = TurnRequest {
        context_hint,
        ..TurnRequest::new(user, conversation, tools)
    };
    let outcome = async { print_answer(agent::start(&station, request).await?).await }.await;
    station.plugins.shut_down().await;
    outcome
}

fn read_context(file: &Path) -> Outcome<String> {
    if file.as_os_str() == "-" {
        return read_stdin(MESSAGE_BYTES);
    }
    let text = File::open(file).and_then(|file| bounded_text::read(file, MESSAGE_BYTES));
    text.map_err(|error| format!("cannot read {}: {error}", file.display()).into())
}

/// The answer goes to standard output; tool calls and notices go to standard error.
async fn print_answer(mut events: Events) -> Outcome {
    let (mut out, mut failure) = (io::stdout(), None);
    let (mut mid_line, mut has_answered) = (false, false);
    while let Some(event) = events.recv().await {
        if !matches!(
            event,
            Event::TextDelta { .. } | Event::ReasoningDelta { .. }
        ) && std::mem::take(&mut mid_line)
        {
            writeln!(out)?;
        }
        match event {
            Event::TextDelta { text } => {
                // A page or a note can make the model write escape codes, which a terminal obeys.
                write!(out, "{}", super::plugin::printable(&text))?;
                out.flush()?;
                mid_line = !text.ends_with('\n');
                has_answered |= !text.trim().is_empty();
            }
            Event::ToolCall { tool_name, .. } => {
                has_answered = true;
                writeln!(io::stderr(), "[{}]", tool_name.escape_debug())?
            }
            Event::Notice { text, .. } => writeln!(io::stderr(), "note: {text}")?,
            Event::Error { error, .. } => failure = Some(error),
            Event::Finish { finish_reason, .. } if finish_reason != "stop" => {
                failure.get_or_insert(format!(
                    "the answer is incomplete (it ended with \"{finish_reason}\")"
                ));
            }
            _ => {}
        }
    }
    match failure {
        Some(failure) => Err(failure.into()),
        None if has_answered => Ok(()),
        None => Err("The model gave no answer.".into()),
    }
}
