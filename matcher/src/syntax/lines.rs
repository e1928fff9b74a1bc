//! Lines and columns of byte offsets.

use bstr::ByteSlice;

use super::term::{Span, Text};

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub span: Span,
    pub start: LineColumn,
    pub end: LineColumn,
}

/// Its lines and columns are left to [`locate`].
impl From<Span> for Location {
    fn from(span: Span) -> Location {
        Location { span, ..Location::default() }
    }
}

/// Both count from 1. A column counts characters where the line is UTF-8, and bytes where it is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// The offsets of the carriage returns that no line feed follows. For gcc, each of them ends a line.
fn find_lone_returns(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'\r', text).filter(|&offset| text.get(offset + 1) != Some(&b'\n'))
}

pub fn has_lone_returns(text: &[u8]) -> bool {
    find_lone_returns(text).next().is_some()
}

/// The text as the bridges read it. Lone carriage returns become line feeds, which moves no byte.
pub fn with_line_feeds(text: &Text) -> Text {
    if !has_lone_returns(text) {
        return text.clone();
    }
    let mut converted = text.to_vec();
    find_lone_returns(text).for_each(|offset| converted[offset] = b'\n');
    Text::new(converted)
}

/// Gives the line ends of `new_text`, which replaces `span` of `source`, the spelling of those that they replace.
/// `source` has lone carriage returns, which the printer has seen as line feeds.
pub(crate) fn restore_lone_returns(source: &[u8], span: Span, new_text: &mut [u8]) {
    let has_only_returns = !source.contains(&b'\n');
    let is_line_end = |&offset: &usize| match source[offset..] {
        [b'\r', b'\n', ..] => false,
        [byte, ..] => matches!(byte, b'\r' | b'\n'),
        [] => false,
    };
    let mut old_line_ends = span.range().filter(is_line_end).map(|offset| source[offset]);
    for offset in new_text.find_iter("\n").collect::<Vec<_>>() {
        let was_return = old_line_ends.next() == Some(b'\r');
        // A carriage return next to another line end could merge with it.
        let is_isolated = !new_text[..offset].ends_with(b"\r") && new_text.get(offset + 1) != Some(&b'\n');
        if has_only_returns || (was_return && is_isolated) {
            new_text[offset] = b'\r';
        }
    }
}

/// Where the lines of a text start.
pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(text: &[u8]) -> Lines {
        let later = memchr::memchr_iter(b'\n', text).map(|end| end as u32 + 1);
        Lines { starts: std::iter::once(0).chain(later).collect() }
    }

    /// Counts from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}

/// Fills in the lines and columns from the spans, in one sweep over the text.
pub fn locate<'l>(text: &[u8], locations: impl IntoIterator<Item = &'l mut Location>) {
    let mut points = Vec::new();
    for Location { span: Span { start: from, end: to }, start, end } in locations {
        points.extend([(*from as usize, start), (*to as usize, end)]);
    }
    if points.is_empty() {
        return;
    }
    points.sort_by_key(|(offset, _)| *offset);
    let mut reached = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let line_is_utf8 = |start: usize| text[start..].lines().next().is_none_or(ByteSlice::is_utf8);
    let (mut position, mut is_utf8) = (LineColumn { line: 1, column: 1 }, line_is_utf8(0));
    for (offset, point) in points {
        let offset = offset.clamp(reached, text.len());
        let passed = &text[reached..offset];
        if let Some(last) = memchr::memrchr(b'\n', passed) {
            position =
                LineColumn { line: position.line + memchr::memchr_iter(b'\n', passed).count() as u32, column: 1 };
            reached += last + 1;
            is_utf8 = line_is_utf8(reached);
        }
        let starts_character = |byte: &&u8| !is_utf8 || **byte & 0xc0 != 0x80;
        position.column += text[reached..offset].iter().filter(starts_character).count() as u32;
        (*point, reached) = (position, offset);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start_of(text: &[u8], offset: u32) -> (u32, u32) {
        let mut location = Location { span: Span::empty(offset), ..Location::default() };
        locate(text, [&mut location]);
        (location.start.line, location.start.column)
    }

    #[test]
    fn columns_count_characters_in_utf8_and_bytes_elsewhere() {
        assert_eq!(start_of("a\r\n°é x".as_bytes(), 8), (2, 4));
        assert_eq!(start_of(b"a\n\xb0\xb0 x", 5), (2, 4));
        assert_eq!(start_of("\u{feff}x".as_bytes(), 3), (1, 1));
    }
}
