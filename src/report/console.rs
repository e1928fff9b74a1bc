//! Standard output and standard error. A reader that goes away is no error, and never causes a panic.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;

use anstream::AutoStream;
use anyhow::{Context, Result};
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};
use rwc_rulelang::Diagnostic;

use super::diff::Look;
use super::text::{Colour, RED, visible_lines};
use super::{FileReport, RuleErrors};

/// A run over fewer files is over before a bar could be read.
const FEWEST_FILES_WITH_PROGRESS: usize = 50;

pub struct Console {
    pub result_colour: Colour,
    pub message_colour: Colour,
    pub is_terminal: bool,
    results: BufWriter<Stdout>,
    /// After this, results are dropped.
    write_error: Option<io::Error>,
    progress: Option<ProgressBar>,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Console {
        let colour = |automatic: anstream::ColorChoice| match choice {
            ColorChoice::Auto => Colour(automatic != anstream::ColorChoice::Never),
            _ => Colour(choice == ColorChoice::Always),
        };
        Console {
            result_colour: colour(AutoStream::choice(&io::stdout())),
            message_colour: colour(AutoStream::choice(&io::stderr())),
            is_terminal: io::stdout().is_terminal(),
            results: BufWriter::with_capacity(64 << 10, io::stdout()),
            write_error: None,
            progress: None,
        }
    }

    pub fn show(&mut self, report: &FileReport) {
        self.result(&report.results);
        self.message(&report.messages);
    }

    /// For a command that only prints: it may stop once nobody reads.
    pub fn show_while_read(&mut self, report: FileReport) -> ControlFlow<()> {
        self.show(&report);
        if self.is_read() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn patch_look(&self) -> Look {
        if self.is_terminal || self.result_colour.0 { Look::Readable(self.result_colour) } else { Look::Exact }
    }

    pub fn is_read(&self) -> bool {
        self.write_error.is_none()
    }

    pub fn result(&mut self, bytes: &[u8]) {
        if bytes.is_empty() || !self.is_read() {
            return;
        }
        let results = &mut self.results;
        let written = match self.is_terminal {
            true => above_progress(&self.progress, || results.write_all(bytes).and_then(|()| results.flush())),
            false => results.write_all(bytes),
        };
        self.write_error = written.err();
    }

    /// The last line of a run. One that was cut short, because its reader went away, has none.
    pub fn summary(&mut self, line: impl Display) {
        self.flush_results();
        if self.is_read() {
            self.message(format!("{line}\n").as_bytes());
        }
    }

    pub fn error(&mut self, error: &anyhow::Error) {
        let colour = self.message_colour;
        let plain =
            |text: String| format!("{}: {}\n", colour.paint(RED.bold(), "error"), visible_lines(text.as_bytes()));
        let text = match error.downcast_ref::<RuleErrors>() {
            None => plain(format!("{error:#}")),
            Some(RuleErrors(errors)) => (errors.iter())
                .map(|error| match error.downcast_ref::<Diagnostic>() {
                    Some(diagnostic) => diagnostic.render(colour.0),
                    None => plain(error.to_string()),
                })
                .collect(),
        };
        self.finish_progress();
        self.message(text.as_bytes());
    }

    pub fn message(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            // Both streams may lead to one place, and must arrive there in order.
            self.flush_results();
            _ = above_progress(&self.progress, || io::stderr().write_all(bytes));
        }
    }

    /// Fails if results were lost for any other reason than that the reader went away.
    pub fn flush(&mut self) -> Result<()> {
        self.flush_results();
        let lost = self.write_error.take_if(|error| error.kind() != io::ErrorKind::BrokenPipe);
        lost.map_or(Ok(()), Err).context("cannot write to standard output")
    }

    pub fn start_progress(&mut self, files: usize) {
        if files >= FEWEST_FILES_WITH_PROGRESS && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files");
            self.progress = style.ok().map(|style| ProgressBar::new(files as u64).with_style(style));
        }
    }

    pub fn advance_progress(&self) {
        self.progress.iter().for_each(|bar| bar.inc(1));
    }

    pub fn finish_progress(&mut self) {
        self.progress.take().iter().for_each(ProgressBar::finish_and_clear);
    }

    fn flush_results(&mut self) {
        if self.is_read() {
            self.write_error = self.results.flush().err();
        }
    }
}

fn above_progress<T>(progress: &Option<ProgressBar>, write: impl FnOnce() -> T) -> T {
    match progress {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
