//! The lexical rules of directive lines: comments, literals, line splices and words. The C lexer uses the same rules.

use memchr::{memchr_iter, memchr3};

pub use rwc_matcher::text::is_word_byte;

/// The part of a conditional that a directive is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conditional {
    If,
    /// `#if 0`, whose branch may contain any text.
    Never,
    /// `#else`, or any form of `#elif`.
    Else,
    EndIf,
}

impl Conditional {
    /// Classifies a directive, given the text after its `#`.
    pub fn of(directive: &[u8]) -> Option<Conditional> {
        // Most directives are `#define` or `#include`.
        if matches!(directive, [b'd', ..] | [b'i', b'n', ..]) {
            return None;
        }
        let (keyword, condition) = split_first_word(directive);
        match keyword {
            b"if" if is_literal_zero(condition) => Some(Conditional::Never),
            b"if" | b"ifdef" | b"ifndef" => Some(Conditional::If),
            b"else" | b"elif" | b"elifdef" | b"elifndef" => Some(Conditional::Else),
            b"endif" => Some(Conditional::EndIf),
            _ => None,
        }
    }
}

fn is_literal_zero(condition: &[u8]) -> bool {
    let (word, rest) = split_first_word(condition);
    word == b"0" && matches!(skip_blanks(rest).first(), None | Some(b'\n'))
}

/// Returns the word with which the first line of `text` starts, which may be empty, and the text after it.
pub fn split_first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = skip_blanks(text);
    text.split_at(text.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(text.len()))
}

pub fn skip_blanks(text: &[u8]) -> &[u8] {
    &text[measure_blanks(text)..]
}

/// The length of the blanks, splices and comments with which `text` starts, up to the end of its first line.
pub fn measure_blanks(text: &[u8]) -> usize {
    let mut offset = 0;
    loop {
        let rest = &text[offset..];
        offset += match rest {
            [b' ' | b'\t' | b'\r' | b'\x0b' | b'\x0c', ..] => 1,
            [b'/', b'*' | b'/', ..] => measure_literal(rest),
            [b'\\', ..] if measure_splice(rest) > 0 => measure_splice(rest),
            _ => return offset,
        };
    }
}

/// The length of the comment, string or character literal with which `text` starts, or 0. A quote that is not closed on
/// its line starts no literal.
#[inline]
pub fn measure_literal(text: &[u8]) -> usize {
    match *text {
        [b'/', b'*', ..] => measure_block_comment(text),
        [b'/', b'/', ..] => measure_line_comment(text),
        [quote @ (b'"' | b'\''), ..] => measure_quoted(text, quote).unwrap_or(0),
        _ => 0,
    }
}

fn measure_block_comment(text: &[u8]) -> usize {
    let mut slashes = memchr_iter(b'/', text);
    slashes.find(|&slash| slash >= 3 && text[slash - 1] == b'*').map_or(text.len(), |slash| slash + 1)
}

fn measure_line_comment(text: &[u8]) -> usize {
    let mut prefixes = memchr_iter(b'\n', text).map(|end| &text[..end]);
    let comment = prefixes.find(|prefix| !ends_in_splice(prefix)).unwrap_or(text);
    comment.len() - usize::from(comment.ends_with(b"\r"))
}

fn measure_quoted(text: &[u8], quote: u8) -> Option<usize> {
    let mut offset = 1;
    loop {
        offset += memchr3(quote, b'\\', b'\n', text.get(offset..)?)?;
        match text[offset] {
            b'\\' => offset += measure_splice(&text[offset..]).max(2),
            b'\n' => return None,
            _ => return Some(offset + 1),
        }
    }
}

/// Whether `line`, given without its `\n`, is continued by a backslash.
pub fn ends_in_splice(line: &[u8]) -> bool {
    line.iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) == Some(&b'\\')
}

/// The length of the backslash and line end with which `text` starts, or 0.
pub fn measure_splice(text: &[u8]) -> usize {
    let [b'\\', rest @ ..] = text else { return 0 };
    let blank_count = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
    if rest.get(blank_count) == Some(&b'\n') { blank_count + 2 } else { 0 }
}

/// The value of a C integer literal in any base, with any suffix.
pub fn parse_integer(literal: &[u8]) -> Option<i128> {
    let literal = std::str::from_utf8(literal).ok()?.to_ascii_lowercase().replace('\'', "");
    let digits = literal.trim_end_matches('u').trim_end_matches("wb").trim_end_matches(['u', 'l', 'z']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ if digits.starts_with('0') => (digits, 8),
        _ => (digits, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(i128::from)
}

/// The text of a directive after its `#`, after the digraph `%:`, or after the `#:` of fypp.
pub fn strip_hash(directive: &[u8]) -> &[u8] {
    match directive {
        [b'%' | b'#', b':', rest @ ..] | [_, rest @ ..] => rest,
        [] => directive,
    }
}
