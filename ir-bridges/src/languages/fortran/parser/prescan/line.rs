//! Physical lines: what each is, and where its fields lie. The only code that knows the columns of either form.

use bstr::ByteSlice;
use rwc_matcher::term::Span;

use super::stretch;
use crate::languages::fortran::form::Format;

/// The columns before the code of a fixed-form line.
pub const FIXED_MARGIN: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// Without the line end. A preprocessor line includes the lines that continue it.
    pub span: Span,
    pub class: Class,
}

#[derive(Clone, Copy, Debug)]
pub enum Class {
    Blank,
    Comment {
        start: u32,
    },
    /// A line for cpp or fypp.
    Preprocessor {
        start: u32,
    },
    Code(Fields),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Fields {
    /// `!$`, `!$omp` or a `D` in column 1; empty if there is none.
    pub sentinel: Span,
    /// Fixed form's label field.
    pub label: Span,
    /// Where the mark stands that makes this a continuation line: in column 6, or free form's leading `&`.
    pub mark: Option<u32>,
    /// Up to the end of the line or the last column; a trailing `&` or comment is part of it.
    pub code: Span,
    /// The blanks by which a fixed-form line falls short of the last column.
    pub padding: u32,
}

impl Fields {
    /// Whether the line belongs to a directive such as `!$omp`.
    #[inline]
    pub fn is_pragma(&self) -> bool {
        self.sentinel.len() > 2
    }
}

#[derive(Clone)]
pub struct Lines<'t> {
    text: &'t [u8],
    format: Format,
    next: usize,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t [u8], format: Format) -> Lines<'t> {
        Lines::from(text, format, 0)
    }

    /// The lines from `start` on, which is where one begins.
    pub fn from(text: &'t [u8], format: Format, start: usize) -> Lines<'t> {
        const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
        let next = if start == 0 && text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { start };
        Lines { text, format, next }
    }

    /// Moves past the next line end, and says where the text before it ends.
    #[inline]
    fn take_line(&mut self) -> usize {
        let start = self.next;
        let end = start + stretch::line_length(&self.text[start..]);
        self.next = end + 1;
        if end > start && self.text[end - 1] == b'\r' { end - 1 } else { end }
    }

    fn take_lines_while(&mut self, mut end: usize, continues: impl Fn(&[u8]) -> bool) -> usize {
        let mut start = self.text[..end].rfind_byte(b'\n').map_or(0, |before| before + 1);
        while self.next < self.text.len() && continues(&self.text[start..end]) {
            start = self.next;
            end = self.take_line();
        }
        end
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    #[inline]
    fn next(&mut self) -> Option<Line> {
        let start = self.next;
        if start >= self.text.len() {
            return None;
        }
        let mut end = self.take_line();
        let line = &self.text[start..end];
        let indent = indentation(line);
        let first = (start + indent) as u32;
        let is_mark = self.format.is_fixed() && indent == FIXED_MARGIN - 1 && !line.starts_with(b"\t");
        let class = match &line[indent..] {
            [] => Class::Blank,
            [b'#', b'!', ..] if !is_mark => Class::Comment { start: first },
            [b'#', b':', ..] | [b'$' | b'@', b':', ..] if !is_mark => {
                end = self.take_lines_while(end, |line| line.trim_ascii_end().ends_with(b"&"));
                Class::Preprocessor { start: first }
            }
            [b'#', rest @ ..] if !is_mark && !rest.starts_with(b"{") => {
                end = self.take_lines_while(end, |line| line.ends_with(b"\\"));
                Class::Preprocessor { start: first }
            }
            [b'/', b'*', ..] if !is_mark => {
                end = self.take_lines_while(end, |line| !line.contains_str("*/"));
                Class::Comment { start: first }
            }
            _ if self.format.is_fixed() => fixed(line, start, indent, self.format.line_length),
            _ => free(line, start, indent),
        };
        Some(Line { span: Span::from(start..end), class })
    }
}

#[inline]
fn indentation(line: &[u8]) -> usize {
    let mut indent = 0;
    while let Some(chunk) = line[indent..].first_chunk::<8>() {
        let blanks = (u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
        indent += blanks;
        if blanks < 8 {
            break;
        }
    }
    indent + line[indent..].iter().take_while(|byte| byte.is_ascii_whitespace()).count()
}

#[inline]
fn free(line: &[u8], start: usize, indent: usize) -> Class {
    let mut code = indent;
    if line[indent] == b'!' {
        match sentinel_length(&line[indent..]) {
            0 => return Class::Comment { start: (start + indent) as u32 },
            length => code += length,
        }
    }
    let sentinel = Span::from(start + indent..start + code);
    code += line[code..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    if sentinel.len() == 2 && matches!(line.get(code), None | Some(b'!')) {
        return Class::Comment { start: sentinel.start };
    }
    let mark = (line.get(code) == Some(&b'&')).then_some((start + code) as u32);
    let code = Span::from(start + code + usize::from(mark.is_some())..start + line.len());
    Class::Code(Fields { sentinel, mark, code, ..Fields::default() })
}

/// The length of the `!$`, `!$name` or `!dir$` with which a free-form comment starts, or 0 if it is only a comment.
pub fn sentinel_length(comment: &[u8]) -> usize {
    match comment {
        [_, b'$', b' ' | b'\t' | b'&', ..] => 2,
        [_, b'$', name @ ..] if name.first().is_some_and(u8::is_ascii_alphabetic) => {
            2 + name.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
        }
        _ if is_compiler_directive(comment) => "!dir$".len(),
        _ => 0,
    }
}

/// Whether a comment is a line such as `!DIR$ IVDEP`. Those that compile code conditionally belong to no statement.
#[inline]
fn is_compiler_directive(comment: &[u8]) -> bool {
    let [_, first, second, third, b'$', b' ' | b'\t' | b'&' | b'+', rest @ ..] = comment else { return false };
    let (name, rest) =
        ([first, second, third].map(u8::to_ascii_lowercase), rest.trim_ascii_start().to_ascii_lowercase());
    matches!(&name, b"dir" | b"dec" | b"gcc" | b"pgi" | b"nvf" | b"hpf")
        && !["if", "else", "end", "define", "undefine"].iter().any(|word| rest.starts_with_str(word))
}

#[inline]
fn fixed(line: &[u8], start: usize, indent: usize, line_length: usize) -> Class {
    let comment = Class::Comment { start: (start + indent) as u32 };
    let sentinel = match line {
        [b'c' | b'C' | b'*' | b'!', b'$', letter, ..] if letter.is_ascii_alphabetic() => {
            return fixed_pragma(line, start, line_length);
        }
        [b'c' | b'C' | b'*' | b'!', ..] if is_compiler_directive(line) => {
            return fixed_pragma(line, start, line_length);
        }
        [b'c' | b'C' | b'*' | b'!', b'$', ..] => 2,
        [b'c' | b'C' | b'*', ..] => return comment,
        [b'd' | b'D', ..] => 1,
        _ if indent >= line_length || (line[indent] == b'!' && indent != FIXED_MARGIN - 1) => return comment,
        _ => 0,
    };
    let margin = &line[..line.len().min(FIXED_MARGIN)];
    let (label_end, mark, code) = match margin.iter().position(|&byte| byte == b'\t') {
        Some(tab) if matches!(line.get(tab + 1), Some(b'1'..=b'9')) => (tab, Some(tab + 1), tab + 2),
        Some(tab) => (tab, None, tab + 1),
        None => {
            let mark = margin.get(FIXED_MARGIN - 1).filter(|mark| !b" 0".contains(mark));
            (margin.len().min(FIXED_MARGIN - 1), mark.map(|_| FIXED_MARGIN - 1), margin.len())
        }
    };
    if sentinel > 0 {
        let is_label = line[sentinel..label_end].iter().all(|byte| matches!(byte, b' ' | b'0'..=b'9'));
        if !is_label || matches!(line[label_end..].trim_ascii_start(), [] | [b'!', ..]) {
            return comment;
        }
    }
    let last = code + line_length.saturating_sub(FIXED_MARGIN);
    Class::Code(Fields {
        sentinel: Span::from(start..start + sentinel),
        label: Span::from(start + sentinel.max(indent).min(label_end)..start + label_end),
        mark: mark.map(|mark| (start + mark) as u32),
        code: Span::from(start + code.max(indent)..start + line.len().min(last).max(indent)),
        padding: last.saturating_sub(line.len()) as u32,
    })
}

/// Only a sentinel of five characters has a column 6 to itself. After any other, the mark must be punctuation.
fn fixed_pragma(line: &[u8], start: usize, line_length: usize) -> Class {
    let is_standard = line.get(2..5).is_some_and(|name| [b"omp", b"acc"].iter().any(|n| name.eq_ignore_ascii_case(*n)));
    let sentinel = if is_standard { FIXED_MARGIN - 1 } else { sentinel_length(line) };
    let column = sentinel
        + line[sentinel..]
            .iter()
            .take((FIXED_MARGIN - 1).saturating_sub(sentinel))
            .take_while(|&&byte| byte == b' ')
            .count();
    let is_mark =
        line.get(column).is_some_and(|mark| if is_standard { !b" \t0".contains(mark) } else { b"&+$*".contains(mark) });
    let code = (column + usize::from(is_mark || is_standard)).min(line.len());
    Class::Code(Fields {
        sentinel: Span::from(start..start + sentinel),
        mark: is_mark.then_some((start + column) as u32),
        code: Span::from(start + code..start + line.len().min(line_length).max(code)),
        ..Fields::default()
    })
}
