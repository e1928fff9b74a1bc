//! Functions on the lines and the whitespace of source text. All offsets are byte offsets.

use bstr::ByteSlice;

use super::lines::BYTE_ORDER_MARK;
use super::term::{Span, Tree};

/// Returns whether `byte` is horizontal whitespace.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0c')
}

/// Returns whether `byte` can be part of an identifier. Every non-ASCII byte can.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    const WORD_BYTES: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    WORD_BYTES[byte as usize]
}

/// Returns the spaces and tabs at the start of `line`.
#[inline]
pub fn get_indentation(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count()]
}

/// Returns the indentation of the line that contains `offset`.
pub fn get_indentation_at(text: &[u8], offset: u32) -> &[u8] {
    get_indentation(slice_from_line_start(text, offset))
}

/// Returns the start of the line that contains `offset`. A byte order mark is not part of the first line.
pub fn find_line_start(text: &[u8], offset: u32) -> u32 {
    match text[..offset as usize].rfind_byte(b'\n') {
        Some(newline) => newline as u32 + 1,
        None if text.starts_with(BYTE_ORDER_MARK) => offset.min(BYTE_ORDER_MARK.len() as u32),
        None => 0,
    }
}

/// Returns the start of the line after the one that contains `offset`, or the length of `text` if there is none.
pub fn find_next_line(text: &[u8], offset: u32) -> u32 {
    text[offset as usize..].find_byte(b'\n').map_or(text.len() as u32, |distance| offset + distance as u32 + 1)
}

/// Returns the suffix of `text` that begins with the line that contains `offset`.
pub fn slice_from_line_start(text: &[u8], offset: u32) -> &[u8] {
    &text[find_line_start(text, offset) as usize..]
}

#[inline]
pub fn skip_blanks(text: &[u8], offset: u32) -> u32 {
    offset + text[offset as usize..].iter().take_while(|&&byte| is_blank(byte)).count() as u32
}

#[inline]
pub fn skip_blanks_back(text: &[u8], offset: u32) -> u32 {
    offset - text[..offset as usize].iter().rev().take_while(|&&byte| is_blank(byte)).count() as u32
}

/// Returns the end of `span` without its trailing whitespace, including line endings.
pub fn find_trimmed_end(text: &[u8], span: Span) -> u32 {
    span.start + text[span].trim_ascii_end().len() as u32
}

/// Returns whether only blanks precede `offset` on its line.
#[inline]
pub fn starts_line(text: &[u8], offset: u32) -> bool {
    let prefix = &text[..skip_blanks_back(text, offset) as usize];
    prefix.last().is_none_or(|&byte| byte == b'\n') || prefix == BYTE_ORDER_MARK
}

/// Returns whether only blanks follow `offset` on its line.
#[inline]
pub fn ends_line(text: &[u8], offset: u32) -> bool {
    matches!(text[skip_blanks(text, offset) as usize..], [] | [b'\n', ..] | [b'\r', b'\n', ..])
}

/// Returns the line ending of the line that contains `offset`, or of the previous line if that one has none.
pub fn detect_line_ending(text: &[u8], offset: u32) -> &'static [u8] {
    let next_newline = text[offset as usize..].find_byte(b'\n').map(|distance| offset as usize + distance);
    let newline = next_newline.or_else(|| text.rfind_byte(b'\n'));
    if newline.is_some_and(|newline| text[..newline].ends_with(b"\r")) { b"\r\n" } else { b"\n" }
}

/// Returns the start of the comments directly above the code at `code_start`, or `code_start` if there are none.
/// Comments at the start of the file are excluded, because they describe the file.
pub fn find_leading_comments_start(tree: &Tree, code_start: u32) -> u32 {
    let source = tree.source();
    let mut start = code_start;
    for trivia in tree.trivia_in(Span::new(0, code_start)).iter().rev() {
        let is_adjacent = find_next_line(source, trivia.span.end) >= find_line_start(source, start);
        if !(trivia.kind.is_comment() && is_adjacent && starts_line(source, trivia.span.start)) {
            return start;
        }
        start = trivia.span.start;
    }
    let prefix = &source[..start as usize];
    let is_file_header = prefix.strip_prefix(BYTE_ORDER_MARK).unwrap_or(prefix).trim_ascii().is_empty();
    if is_file_header { code_start } else { start }
}

/// Returns one level of indentation: the most frequent increase from one line to the next, or else four spaces.
pub fn detect_indentation_step(text: &[u8]) -> &'static [u8] {
    const SPACES: &[u8; 8] = b"        ";
    const MAX_SAMPLED_LINES: usize = 2000;
    let mut tab_count = 0;
    let mut count_by_width = [0; SPACES.len() + 1];
    let mut previous_indentation: &[u8] = b"";
    let mut is_continuation = false;
    for line in text.lines().filter(|line| !line.trim_ascii().is_empty()).take(MAX_SAMPLED_LINES) {
        let code = line.trim_ascii();
        // The indentation of directives, block comments and continuation lines does not reflect nesting.
        if matches!(code[0], b'#' | b'*') {
            continue;
        }
        let indentation = get_indentation(line);
        match indentation.strip_prefix(previous_indentation) {
            _ if is_continuation => {}
            Some(b"\t") => tab_count += 1,
            Some(step) if (2..=SPACES.len()).contains(&step.len()) && !step.contains(&b'\t') => {
                count_by_width[step.len()] += 1;
            }
            _ => {}
        }
        previous_indentation = indentation;
        is_continuation = matches!(code[code.len() - 1], b',' | b'&' | b'|' | b'(');
    }
    match (2..=SPACES.len()).rev().max_by_key(|&width| count_by_width[width]) {
        Some(width) if count_by_width[width] > tab_count => &SPACES[..width],
        _ if tab_count > 0 => b"\t",
        _ => &SPACES[..4],
    }
}
