//! Writes `#line` into a generated text, so that messages, `__FILE__`, `__LINE__` and debug information name the source.
//! Where the source has such lines itself, as a parser generator's output does, they still hold.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use rwc_matcher::bridge::Syntax;

use super::origins::Origins;
use crate::report::text::{put, without_byte_order_mark};

/// A file's name as a string literal, and a line in it.
type Position<'p> = (&'p [u8], usize);

/// `text` comes from `source`, the text of the file `name`. `syntax` finds C's comments; Fortran has none to mind.
pub fn marked(text: &[u8], origins: &Origins, source: &[u8], name: &Path, syntax: Option<&dyn Syntax>) -> Vec<u8> {
    let (name, text) = (literal(name), without_byte_order_mark(text));
    let positions = positions(source, &name);
    // gfortran reads only this short form unless it runs the preprocessor.
    let directive = if syntax.is_some() { "#line" } else { "#" };
    let (mut out, mut expected, mut at, mut literal_end) = (Vec::with_capacity(text.len() + 100), None, 0, 0);
    for (index, line) in text.lines_with_terminator().enumerate() {
        let position = positions[origins.of_line(index).min(positions.len() - 1)];
        let is_continued = text[..at].ends_with(b"\\\n") || text[..at].ends_with(b"\\\r\n");
        if expected != Some(position) && literal_end <= at && !is_continued {
            put!(out, "{directive} {} ", position.1);
            out.extend([position.0, b"\n"].concat());
            expected = Some(position);
        }
        out.extend_from_slice(line);
        // A marker in an arm that is left out has no effect, but takes a line.
        let loses_count = directive_of(line).is_some_and(|it| it.starts_with(b"el") || it.starts_with(b"endif"));
        expected = expected.filter(|_| !loses_count && marker_of(line).is_none()).map(|(file, line)| (file, line + 1));
        literal_end = literal_end.max(at);
        at += line.len();
        while let Some(syntax) = syntax.filter(|_| literal_end < at) {
            literal_end += syntax.literal_len(&text[literal_end..]).max(1);
        }
    }
    out
}

/// Of each line of the source, as the compiler would see it.
fn positions<'p>(source: &'p [u8], name: &'p [u8]) -> Vec<Position<'p>> {
    let mut positions = vec![(name, 1)];
    for line in source.lines() {
        let (file, number) = positions[positions.len() - 1];
        positions.push(marker_of(line).map_or((file, number + 1), |(own, number)| (own.unwrap_or(file), number)));
    }
    positions
}

/// What `#line 3 "x.y"` or `# 3 "x.y"` says.
fn marker_of(line: &[u8]) -> Option<(Option<&[u8]>, usize)> {
    let directive = directive_of(line)?;
    let rest = directive.strip_prefix(b"line").unwrap_or(directive).trim_ascii();
    let (number, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let file = rest.find_byte(b'"').zip(rest.rfind_byte(b'"')).map(|(first, last)| &rest[first..=last]);
    Some((file, number.to_str().ok()?.parse().ok()?))
}

fn directive_of(line: &[u8]) -> Option<&[u8]> {
    line.trim_ascii_start().strip_prefix(b"#").map(<[u8]>::trim_ascii_start)
}

/// A path as the preprocessor writes it, with its quotes.
pub fn literal(path: &Path) -> Vec<u8> {
    let escaped = path.as_os_str().as_bytes().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    [b"\"", &escaped[..], b"\""].concat()
}
