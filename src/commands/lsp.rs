//! `rwc lsp`: serves an editor over standard input and output, until the editor ends it.

use std::path::PathBuf;

use anyhow::Result;
use lsp_server::Connection;

use crate::lsp;
use crate::report::Status;
use crate::workspace::settings::SourceOptions;

#[derive(clap::Args)]
pub struct Options {
    /// The rules to run on sources [default: those of the rwc.toml above each source]; may be repeated
    #[arg(short, long, value_name = "RULES")]
    rules: Vec<PathBuf>,
    /// Editors pass this; there is no other way to talk
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    sources: SourceOptions,
}

pub fn run(options: Options) -> Result<Status> {
    let (connection, threads) = Connection::stdio();
    let status = lsp::serve(&connection, options.rules, options.sources)?;
    drop(connection);
    threads.join()?;
    Ok(status)
}
