//! What all formats call levels, problems and places.

use std::path::Path;

use anstyle::Style;
use rwc_matcher::diagnostics::{Level, LineColumn, Location, ProblemKind};

use super::text::{CYAN, RED, YELLOW, shown_path};

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Note => "note",
        Level::Warning => "warning",
        Level::Error => "error",
    }
}

pub fn problem_name(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::Unparsed | ProblemKind::Skipped => "warning",
        ProblemKind::Undecided => "undecided",
        ProblemKind::Refused => "refused",
        ProblemKind::Failed => "error",
    }
}

pub fn level_style(level: Level) -> Style {
    match level {
        Level::Note => CYAN.bold(),
        Level::Warning => YELLOW.bold(),
        Level::Error => RED.bold(),
    }
}

/// `path:line:column`, or only the path for the file as a whole.
pub fn format_location(path: &Path, location: Location) -> String {
    match location.start {
        LineColumn { line: 0, .. } => shown_path(path),
        LineColumn { line, column } => format!("{}:{line}:{column}", shown_path(path)),
    }
}
