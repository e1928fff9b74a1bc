//! `rwc export`: prints one source as a document for another program.

use std::path::PathBuf;

use anyhow::Result;
use rwc_exchange::{json, xaif};

use crate::report::text::visible_lines;
use crate::report::{Console, Status};
use crate::workspace::parsed::{one_document, xaif_for};
use crate::workspace::settings::SourceOptions;

#[derive(clap::Args)]
pub struct Options {
    /// A source file, or - for standard input
    file: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Json)]
    format: Format,
    #[command(flatten)]
    sources: SourceOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The terms, with their ids
    Json,
    /// Symbols, calls and control flow, for C and Fortran
    Xaif,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let is_terminal = console.is_terminal;
    one_document(&options.file, &options.sources, console, |_, document, report| {
        let text = match options.format {
            Format::Json => {
                let scopes = rwc_exchange::xaif_for(document).map(|language| (language.scopes)(document));
                json::export(document, scopes.as_deref())?
            }
            Format::Xaif => xaif::export(document, &(xaif_for(document)?.program)(document)).into_bytes(),
        };
        report.results = if is_terminal { (visible_lines(&text) + "\n").into_bytes() } else { text };
        Ok(())
    })
}
