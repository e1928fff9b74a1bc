//! Everything that is printed. Workers put a file's report together in memory, and the console writes it out.
//!
//! Results go to standard output, messages to standard error. Text from files is shown with its control characters
//! made visible; only a patch or a rewritten source that goes to a file or a pipe is written as it is.

mod console;
pub mod diff;
pub mod drawing;
pub mod excerpt;
mod findings;
mod github;
mod human;
mod json;
mod mistakes;
pub mod names;
pub mod sarif;
mod statistics;
pub mod text;
pub mod vocabulary;

use std::fmt::Display;
use std::path::Path;

pub use console::Console;
pub use findings::{Format, Reporter};
pub use mistakes::RuleErrors;
pub use statistics::{RunStatistics, Status, format_count};

use text::{put, shown_path, visible};

/// What there is to say about one file.
#[derive(Default)]
pub struct FileReport {
    pub results: Vec<u8>,
    pub messages: Vec<u8>,
    pub statistics: RunStatistics,
}

impl FileReport {
    pub fn append(&mut self, mut other: FileReport) {
        self.results.append(&mut other.results);
        self.messages.append(&mut other.messages);
        self.statistics += other.statistics;
    }

    pub fn fail(&mut self, path: &Path, message: impl Display) {
        self.statistics.failures += 1;
        self.say(path, "error", message);
    }

    pub fn warn(&mut self, path: &Path, message: impl Display) {
        self.say(path, "warning", message);
    }

    fn say(&mut self, path: &Path, kind: &str, message: impl Display) {
        put!(self.messages, "{}: {kind}: {}\n", shown_path(path), visible(message.to_string().as_bytes()));
    }
}
