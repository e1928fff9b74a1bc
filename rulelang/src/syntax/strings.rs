//! What a `$` starts in a string or a fragment, and the escapes of strings.

use bstr::ByteSlice;
use rwc_matcher::term::Span;

use super::ast::{Name, Quoted};
use super::lexer::{Enclosure, enclosed_len, name_len};
use crate::diagnostic::Diagnostics;
use crate::source::Source;

/// Rule code within text.
#[derive(Clone, Debug)]
pub enum Embedded {
    /// `$x`
    Variable(Name),
    /// What stands between the braces of `${…}`.
    Code(Span),
}

impl Embedded {
    /// What starts at the start of `within`, and where that ends.
    pub fn read(text: &[u8], within: Span) -> Option<(Embedded, u32)> {
        match &text[within] {
            [b'$', b'{', rest @ ..] => {
                let end = within.start + 2 + enclosed_len(rest, Enclosure::Braces)? as u32;
                Some((Embedded::Code(Span::new(within.start + 2, end - 1)), end))
            }
            [b'$', rest @ ..] if name_len(rest) > 0 => {
                let name = &rest[..name_len(rest)];
                let span = Span::new(within.start, within.start + 1 + name.len() as u32);
                Some((Embedded::Variable(Name { text: name.to_str_lossy().into(), span }), span.end))
            }
            _ => None,
        }
    }
}

pub enum Piece {
    Text(Vec<u8>),
    Embedded(Embedded),
}

/// The parts of a string, with its escapes resolved. Two texts never follow each other.
pub fn pieces(source: &Source, quoted: Quoted, diagnostics: &mut Diagnostics) -> Vec<Piece> {
    let (mut pieces, mut text) = (Vec::new(), Vec::new());
    let mut rest = inside(quoted.0);
    while !rest.is_empty() {
        if let Some((embedded, end)) = Embedded::read(&source.text, rest) {
            pieces.extend((!text.is_empty()).then(|| Piece::Text(std::mem::take(&mut text))));
            pieces.push(Piece::Embedded(embedded));
            rest.start = end;
            continue;
        }
        let length = unescape(&source.text[rest.range()], &mut text).unwrap_or_else(|| {
            diagnostics
                .error(source, Span::new(rest.start, rest.start + 2), "unknown escape")
                .help(r#"a string has \n, \r, \t, \0, \\, \", \$, \xFF and \u{FF}"#);
            1
        });
        rest.start += length as u32;
    }
    pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
    pieces
}

/// The text of a string that may embed nothing.
pub fn plain(source: &Source, quoted: Quoted, diagnostics: &mut Diagnostics) -> Vec<u8> {
    let text = &source.text[inside(quoted.0).range()];
    if text.find_byteset(b"$\\").is_none() {
        return text.to_vec();
    }
    match &mut pieces(source, quoted, diagnostics)[..] {
        [] => Vec::new(),
        [Piece::Text(text)] => std::mem::take(text),
        _ => {
            diagnostics.error(source, quoted.0, "nothing can be put into this string").help(r"a dollar is `\$`");
            Vec::new()
        }
    }
}

/// A string or a fragment without its two marks.
pub fn inside(span: Span) -> Span {
    Span::new(span.start + 1, span.end - 1)
}

/// Adds the first character of `text`, or what the escape there means, and returns how long that was.
fn unescape(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let hexadecimal =
        |digits: &[u8]| digits.iter().try_fold(0, |value, &digit| Some(value * 16 + char::from(digit).to_digit(16)?));
    let (byte, length) = match *text {
        [b'\\', b'n', ..] => (b'\n', 2),
        [b'\\', b'r', ..] => (b'\r', 2),
        [b'\\', b't', ..] => (b'\t', 2),
        [b'\\', b'0', ..] => (0, 2),
        [b'\\', byte @ (b'\\' | b'"' | b'\'' | b'$'), ..] | [b'$', byte @ b'$', ..] => (byte, 2),
        [b'\\', b'x', high, low, ..] => (hexadecimal(&[high, low])? as u8, 4),
        [b'\\', b'u', b'{', ref rest @ ..] => {
            let digits = rest.iter().take(7).position(|&byte| byte == b'}').filter(|&count| count > 0)?;
            out.extend(char::from_u32(hexadecimal(&rest[..digits])?)?.encode_utf8(&mut [0; 4]).bytes());
            return Some(digits + 4);
        }
        [b'\\', ..] | [] => return None,
        [byte, ..] => (byte, 1),
    };
    out.push(byte);
    Some(length)
}
