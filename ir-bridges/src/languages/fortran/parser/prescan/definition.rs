//! The text of a `#define` line that is no code: its comments, and the backslashes that continue it.

use bstr::ByteSlice;
use rwc_matcher::term::{Span, TriviaKind};

/// Where the macro's name starts, if the line is a `#define`.
pub fn name_start(line: &[u8]) -> Option<usize> {
    let rest = line.strip_prefix(b"#")?.trim_ascii_start().strip_prefix(b"define")?;
    rest.first().is_some_and(u8::is_ascii_whitespace).then(|| line.len() - rest.trim_ascii_start().len())
}

/// In order, and counted from the start of the line.
pub fn trivia(line: &[u8]) -> Vec<(TriviaKind, Span)> {
    let (mut found, mut quote, mut at) = (Vec::new(), None, 0);
    while at < line.len() {
        let (kind, length) = match (quote, &line[at..]) {
            (_, [b'\\', b'\n', ..]) => (TriviaKind::Margin, 2),
            (_, [b'\\', b'\r', b'\n', ..]) => (TriviaKind::Margin, 3),
            (None, [b'/', b'*', rest @ ..]) => {
                (TriviaKind::BlockComment, rest.find("*/").map_or(line.len() - at, |length| length + 4))
            }
            (None, [b'!', rest @ ..]) if !rest.starts_with(b"$") => (TriviaKind::LineComment, line.len() - at),
            (_, rest) => {
                quote = match quote {
                    None => Some(rest[0]).filter(|byte| matches!(byte, b'\'' | b'"')),
                    open => open.filter(|&open| open != rest[0]),
                };
                at += 1;
                continue;
            }
        };
        found.push((kind, Span::from(at..at + length)));
        at += length;
    }
    found
}
