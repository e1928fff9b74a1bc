//! Workflow commands, which GitHub Actions shows as annotations.

use std::path::Path;

use rwc_matcher::diagnostics::{Finding, Level, Location};

use super::names::level_name;
use super::text::{put, shown_path, visible_lines};

pub fn write(mut out: &mut Vec<u8>, path: &Path, finding: &Finding, level: Level) {
    let Location { start, end, .. } = finding.location;
    let command = if level == Level::Note { "notice" } else { level_name(level) };
    put!(out, "::{command} file={},line={},endLine={}", property(&shown_path(path)), start.line, end.line);
    // GitHub takes columns only within one line.
    if start.line == end.line {
        put!(out, ",col={},endColumn={}", start.column, end.column);
    }
    let mut message = visible_lines(finding.message.as_bytes());
    if let Some(replacement) = &finding.replacement {
        message += &format!("\n=> `{}`", visible_lines(replacement));
    }
    put!(out, ",title={}::{}\n", property(&finding.rule), data(&message));
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
