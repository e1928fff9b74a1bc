//! Pieces of code in a message: quoted, or marked in their line.

use std::path::Path;

use rwc_matcher::diagnostics::Location;
use rwc_matcher::lines::locate;
use rwc_matcher::term::Span;
use unicode_width::UnicodeWidthStr;

use super::names::format_location;
use super::text::{CYAN, Colour, visible, visible_on_one_line, without_byte_order_mark};

/// Of a longer line, only the part around the span's start is shown.
const MOST_BYTES_EACH_WAY: usize = 300;
/// Longer code is cut short.
const LONGEST_CODE: usize = 160;

/// Three lines: the place, the code, and below it the marks with their label.
pub fn marked(path: &Path, text: &[u8], span: Span, label: &str, colour: Colour) -> String {
    let [before, inside, after] = first_line(text, span).map(|part| visible(part).replace('\t', " "));
    let before = before.trim_start();
    let marks = format!("{} {label}", "^".repeat(inside.width().max(1)));
    let (indentation, marks) = (" ".repeat(before.width()), colour.paint(CYAN, marks.trim_end()));
    format!(
        "    {}\n      {before}{inside}{after}\n      {indentation}{marks}\n",
        format_location(path, located(text, span))
    )
}

/// In backticks and on one line, for a sentence.
pub fn code(text: &[u8]) -> String {
    let line = visible_on_one_line(text);
    match line.char_indices().nth(LONGEST_CODE) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None if line.is_empty() => "nothing".to_owned(),
        None => format!("`{line}`"),
    }
}

pub fn located(text: &[u8], span: Span) -> Location {
    let mut location = span.into();
    locate(text, [&mut location]);
    location
}

/// The line on which a span starts: what stands before it, in it and after it.
pub fn first_line(text: &[u8], span: Span) -> [&[u8]; 3] {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (before, rest) = text.split_at(span.start as usize);
    let before = without_byte_order_mark(before);
    let before = &before[before.len().saturating_sub(MOST_BYTES_EACH_WAY)..];
    let rest = rest[..rest.len().min(MOST_BYTES_EACH_WAY)].split(is_line_end).next().unwrap_or_default();
    let (matched, after) = rest.split_at(span.len().min(rest.len()));
    [before.rsplit(is_line_end).next().unwrap_or_default(), matched, after]
}
