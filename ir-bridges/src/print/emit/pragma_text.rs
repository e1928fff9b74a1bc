//! Detects whether the output ends inside a C pragma, where code must be escaped or lines must be continued.

use bstr::ByteSlice;
use rwc_matcher::text::get_indentation;

/// Returns whether `line` ends inside the string of a `_Pragma`.
pub fn ends_in_pragma_string(line: &[u8]) -> bool {
    // Searching all of a very long line for each of its literals would take quadratic time.
    const MAX_SEARCH_LENGTH: usize = 1 << 12;
    let line = &line[line.len().saturating_sub(MAX_SEARCH_LENGTH)..];
    let count_backslashes = |end: usize| line[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
    let Some(quote) = line.rfind_iter("\"").find(|&index| count_backslashes(index) % 2 == 0) else { return false };
    line[..quote].trim_ascii_end().strip_suffix(b"(").is_some_and(|text| text.trim_ascii_end().ends_with(b"_Pragma"))
}

pub fn escape_pragma_string(code: &[u8]) -> Vec<u8> {
    code.replace("\\", "\\\\").replace("\"", "\\\"")
}

/// Returns the indentation of the first line of the `#pragma` in which `text` ends, if there is one.
pub fn find_pragma_indentation(text: &[u8]) -> Option<&[u8]> {
    let mut lines = text.rsplit(|&byte| byte == b'\n');
    let last_line = lines.next()?;
    let first_line = lines.take_while(|line| line.trim_ascii_end().ends_with(b"\\")).last().unwrap_or(last_line);
    let directive = first_line.trim_ascii_start().strip_prefix(b"#")?;
    directive.trim_ascii_start().starts_with(b"pragma").then(|| get_indentation(first_line))
}
