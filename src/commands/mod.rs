//! The commands, one a module. Each has its `Options`, and a `run` that gives the exit status.

mod apply;
mod check;
mod explain;
mod export;
mod graph;
mod import;
mod kinds;
mod lint;
mod lsp;
mod new;
mod parse;
mod rules;
mod search;
mod test;
mod watch;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::report::{Console, Status};

const AS_A_COMPILER: &str =
    "`rwc cc`, `rwc c++` and `rwc fc` take the command lines of gcc, g++ and gfortran, and run rules before compiling.";

/// Rewrites C and Fortran source code by rules
#[derive(Parser)]
#[command(name = "rwc", version, after_help = AS_A_COMPILER)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colours; `auto` heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto, help_heading = "Output")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Rewrite sources in place
    #[command(override_usage = "rwc apply [OPTIONS] RULES PATH...")]
    Apply(apply::Options),
    /// Report findings and would-be rewrites, and change nothing
    #[command(override_usage = "rwc check [OPTIONS] RULES PATH...")]
    Check(check::VerifyingOptions),
    /// Check again whenever a source or a rule changes
    #[command(override_usage = "rwc watch [OPTIONS] RULES PATH...")]
    Watch(check::Options),
    /// Print the places where a pattern matches
    Search(search::Options),
    /// Run the golden tests of rule files
    Test(test::Options),
    /// Say why a rule does or does not fire at a line
    Explain(explain::Options),
    /// Find arms that never run, rules that collide, and rules without tests
    Lint(lint::Options),
    /// Serve an editor, as a language server
    Lsp(lsp::Options),
    /// Start a rule file with its first golden test
    New(new::Options),
    /// List the built-in packs, or the rules of any files
    Rules(rules::Options),
    /// Print sources as terms
    Parse(parse::Options),
    /// Print a source as JSON or XAIF, for another program to transform
    Export(export::Options),
    /// Rewrite a source as an exported and then edited document says
    Import(import::Options),
    /// Print the call graph, or the control flow of a routine, as DOT or Mermaid
    Graph(graph::Options),
    /// List a language's kinds of nodes, or its built-ins
    Kinds(kinds::Options),
    /// Print the completion script for a shell
    Completions { shell: Shell },
    /// Print the man page
    Man,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        match self {
            Command::Apply(options) => apply::run(options, console),
            Command::Check(options) => check::run(options, console),
            Command::Watch(options) => watch::run(options, console),
            Command::Search(options) => search::run(options, console),
            Command::Test(options) => test::run(options, console),
            Command::Explain(options) => explain::run(options, console),
            Command::Lint(options) => lint::run(options, console),
            Command::Lsp(options) => lsp::run(options),
            Command::New(options) => new::run(options, console),
            Command::Rules(options) => rules::run(options, console),
            Command::Parse(options) => parse::run(options, console),
            Command::Export(options) => export::run(options, console),
            Command::Import(options) => import::run(options, console),
            Command::Graph(options) => graph::run(options, console),
            Command::Kinds(options) => kinds::run(options, console),
            Command::Completions { shell } => print_completions(shell, console),
            Command::Man => print_man_page(console),
        }
    }
}

fn print_completions(shell: Shell, console: &mut Console) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "rwc", &mut script);
    console.result(&script);
    Ok(Status::Success)
}

/// One page, with a section for each command.
fn print_man_page(console: &mut Console) -> Result<Status> {
    let (command_line, mut page) = (CommandLine::command(), Vec::new());
    let top = clap_mangen::Man::new(command_line.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;
    for command in command_line.get_subcommands() {
        let (manual, mut sections) = (clap_mangen::Man::new(command.clone()), Vec::new());
        manual.render_description_section(&mut sections)?;
        manual.render_options_section(&mut sections)?;
        let subsections = String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ");
        page.extend(format!(".SH \"rwc {}\"\n{subsections}", command.get_name()).into_bytes());
    }
    console.result(&page);
    Ok(Status::Success)
}
