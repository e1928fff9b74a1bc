//! The `rwc` command line. It finds files, hands them to the database, and reports or writes what comes back.

mod commands;
mod config;
#[cfg(unix)]
mod driver;
mod input;
mod lsp;
mod paths;
mod report;
mod rule_tools;
mod toolchain;
mod workspace;
mod write;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::CommandLine;
use report::{Console, Status};

/// A tenth of a run is spent in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    #[cfg(unix)]
    if let Some(invocation) = driver::Invocation::of_this_process(commands::Command::has_subcommand) {
        return invocation.run();
    }
    let command_line = CommandLine::parse();
    let mut console = Console::new(command_line.color);
    let status = command_line.command.run(&mut console).and_then(|status| console.flush().map(|()| status));
    let status = status.unwrap_or_else(|error| {
        console.error(&error);
        Status::Failed
    });
    ExitCode::from(status as u8)
}
