//! `rwc graph`: draws the graphs that XAIF holds.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rwc_exchange::xaif::diagram::Diagram;

use crate::report::drawing::{Format, draw};
use crate::report::{Console, Status};
use crate::workspace::parsed::each_document;
use crate::workspace::settings::SourceOptions;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Options {
    /// Files and folders of C and Fortran, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Draw which routine calls which
    #[arg(long, group = "subject")]
    calls: bool,
    /// Draw the control flow of this routine
    #[arg(long, value_name = "ROUTINE", group = "subject")]
    flow: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
    #[command(flatten)]
    sources: SourceOptions,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let (mut calls, mut flows) = (Vec::new(), Diagram::default());
    let status = each_document(&options.paths, &options.sources, console, |_, document, report| {
        match (rwc_exchange::xaif_for(document).map(|language| (language.program)(document)), &options.flow) {
            (Some(program), Some(name)) => {
                flows.add_flow(document.tree(), &program, &document.syntax.canonical_name(name.as_bytes()))
            }
            (Some(program), None) => calls.push(program.calls()),
            (None, _) => report.warn(document.path, "it is left out, because only C and Fortran are drawn"),
        }
        Ok(())
    })?;
    if let Some(name) = &options.flow {
        ensure!(!flows.figures.is_empty(), "no source defines a routine `{name}`; --calls shows those that there are");
    }
    let diagram = if options.calls { Diagram::of_calls(&calls) } else { flows };
    console.result(&draw(&diagram, options.format));
    Ok(status)
}
