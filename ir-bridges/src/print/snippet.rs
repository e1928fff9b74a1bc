//! Source text and line numbers for messages.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::lines::Lines;

const MAX_SNIPPET_LENGTH: usize = 80;

/// Returns the first line of `code`, truncated to [`MAX_SNIPPET_LENGTH`] characters.
pub fn format_snippet(code: &[u8]) -> String {
    let first_line = code.trim_ascii_start().lines().next().unwrap_or_default();
    first_line.trim_ascii_end().chars().take(MAX_SNIPPET_LENGTH).collect()
}

/// Returns the line of `document` that contains the byte at `offset`. Lines count from 1.
pub fn get_line_number(document: &Document, offset: u32) -> u32 {
    document.analysis::<Lines>().line_of(offset)
}
