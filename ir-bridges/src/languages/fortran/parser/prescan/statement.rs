//! One logical statement, and how the code of a line is added to it.

use bstr::ByteSlice;
use rwc_matcher::term::{Span, TriviaKind};

use super::stretch::{Stretch, WIDTH, is_word_byte};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Code,
    /// A directive, whose text starts with its sentinel: `!$omp parallel do private(i)`.
    Pragma,
    /// A line for cpp or fypp that is not a conditional.
    Preprocessor,
    /// `#if`, `#else` or `#endif`. It has no text.
    Conditional(TriviaKind),
}

/// A statement without its comments, continuations and margins.
#[derive(Debug, Default)]
pub struct Statement {
    pub sort: Sort,
    /// In lower case outside literals. The only blanks there are single ones between words: after a label, and
    /// wherever blanks count, as in free form and in directives.
    pub text: Vec<u8>,
    /// For each byte of `text`, its place in the source. A blank that is not in the source has its neighbour's.
    pub offsets: Vec<u32>,
    /// Whether `=` or `=>` occurs outside parentheses.
    pub assigns: bool,
    pub(super) blanks_count: bool,
    pub(super) after_blank: bool,
    literal: Literal,
    depth: i32,
}

/// The literal that the text so far has left open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Literal {
    #[default]
    None,
    Quoted(u8),
    Hollerith {
        remaining: usize,
    },
}

/// Why the code of a line ended, and at which byte.
pub(super) enum Stop {
    LineEnd,
    Comment(u32),
    Semicolon(u32),
    Ampersand(u32),
}

const STEPS: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl Statement {
    /// The source of a part of the text, which is not empty.
    #[inline]
    pub fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span::new(self.offsets[range.start], self.offsets[range.end - 1] + 1)
    }

    pub(super) fn restart(&mut self, sort: Sort, blanks_count: bool) {
        self.text.clear();
        self.offsets.clear();
        (self.sort, self.blanks_count) = (sort, blanks_count);
        (self.assigns, self.after_blank, self.literal, self.depth) = (false, false, Literal::None, 0);
    }

    #[inline]
    pub(super) fn push(&mut self, byte: u8, offset: usize) {
        self.text.push(byte);
        self.offsets.push(offset as u32);
    }

    #[inline]
    pub(super) fn push_blank(&mut self) {
        if let Some(&offset) = self.offsets.last() {
            self.push(b' ', offset as usize);
        }
    }

    /// Adds the bytes of `span` as they are, but in lower case.
    #[inline]
    pub(super) fn push_lowered(&mut self, source: &[u8], span: Span) {
        self.text.extend(source[span].iter().map(u8::to_ascii_lowercase));
        self.offsets.extend(span.start..span.end);
    }

    /// A literal that a short fixed-form line leaves open includes the blanks up to the last column.
    pub(super) fn pad(&mut self, blanks: usize) {
        let count = match self.literal {
            Literal::None => return,
            Literal::Quoted(_) => blanks,
            Literal::Hollerith { remaining } => self.take_hollerith(remaining, blanks),
        };
        (0..count).for_each(|_| self.push_blank());
    }

    /// Adds the code of one line. `free` says whether a trailing `&` continues it.
    pub(super) fn add(&mut self, whole: &[u8], code: Span, free: bool) -> Stop {
        let (source, mut at) = (&whole[..code.end as usize], code.start as usize);
        loop {
            if self.literal != Literal::None {
                at = self.add_literal(source, at, free);
                if self.literal != Literal::None {
                    return if at < source.len() { Stop::Ampersand(at as u32) } else { Stop::LineEnd };
                }
            }
            while self.literal == Literal::None {
                at = self.add_plain(whole, at, source.len());
                let Some(&byte) = source.get(at) else { return Stop::LineEnd };
                match byte {
                    b'\t' | b'\x0c' | b'\r' => self.after_blank = true,
                    b'$' | b'#' | b'@' if source.get(at + 1) == Some(&b'{') => {
                        at = self.add_substitution(source, at) - 1
                    }
                    b'!' => return Stop::Comment(at as u32),
                    b';' if self.sort == Sort::Code => return Stop::Semicolon(at as u32),
                    b'&' if free && matches!(source[at + 1..].trim_ascii_start(), [] | [b'!', ..]) => {
                        return Stop::Ampersand(at as u32);
                    }
                    _ => self.add_special(byte, at),
                }
                at += 1;
            }
        }
    }

    /// Adds names, numbers, operators and blanks, up to `end` or the first other byte. Returns where that is.
    #[inline]
    fn add_plain(&mut self, source: &[u8], mut at: usize, end: usize) -> usize {
        while at < end {
            let last = self.text.last().copied().unwrap_or(0);
            let stretch = Stretch::new(&source[at..], end - at, last);
            let mut equals = stretch.equals;
            while equals != 0 && !self.assigns {
                self.assigns = self.depth + stretch.depth_before(equals.trailing_zeros()) == 0;
                equals &= equals - 1;
            }
            self.depth += stretch.depth_before(stretch.length);
            let apart = if self.blanks_count { stretch.words_set_apart(last, self.after_blank) } else { 0 };
            for run in stretch.runs() {
                if apart >> run.start & 1 != 0 {
                    self.push_blank();
                }
                // Copies of a fixed length need no loop.
                let (length, first) = (self.text.len() + run.len(), (at + run.start) as u32);
                self.text.extend_from_slice(stretch.lowered_from(run.start));
                let mut offsets = STEPS;
                for offset in &mut offsets {
                    *offset += first;
                }
                self.offsets.extend_from_slice(&offsets);
                self.text.truncate(length);
                self.offsets.truncate(length);
            }
            self.after_blank = stretch.ends_in_blank().unwrap_or(self.after_blank);
            at += stretch.length as usize;
            if stretch.length < WIDTH as u32 {
                break;
            }
        }
        at
    }

    /// Adds a byte that may start a literal, or is rare.
    fn add_special(&mut self, byte: u8, at: usize) {
        if is_word_byte(byte) {
            self.separate_words();
        }
        match byte {
            b'\'' | b'"' => self.literal = Literal::Quoted(byte),
            b'h' | b'H' if let Some(remaining) = self.hollerith_count() => {
                self.literal = Literal::Hollerith { remaining }
            }
            _ => {}
        }
        self.push(byte.to_ascii_lowercase(), at);
    }

    fn separate_words(&mut self) {
        if std::mem::take(&mut self.after_blank)
            && self.blanks_count
            && self.text.last().is_some_and(|&last| is_word_byte(last))
        {
            self.push_blank();
        }
    }

    /// The number with which the text ends, if an `h` after it starts a Hollerith constant.
    fn hollerith_count(&self) -> Option<usize> {
        let digits = self.text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (before, count) = self.text.split_at(self.text.len() - digits);
        let count = count.to_str().ok()?.parse().ok().filter(|&count| count > 0)?;
        let unlabelled = &before[before.iter().take_while(|byte| matches!(byte, b' ' | b'0'..=b'9')).count()..];
        let is_constant = match before.last()? {
            b'(' | b',' | b'/' | b'=' | b'.' | b'+' | b'-' | b':' | b')' | b'>' | b'<' | b'[' => true,
            // Not the length in `real*8 h`.
            b'*' => self.assigns || self.depth > 0 || unlabelled.starts_with(b"data") || before.contains(&b'/'),
            _ => self.depth > 0 && unlabelled.len() < before.len() && unlabelled.starts_with(b"format("),
        };
        (is_constant && self.sort == Sort::Code).then_some(count)
    }

    /// fypp's `${…}$` may stand for any part of a name, so it becomes one.
    fn add_substitution(&mut self, source: &[u8], start: usize) -> usize {
        self.separate_words();
        let end = source[start..].find([b'}', source[start]]).map_or(source.len(), |length| start + length + 2);
        for (at, &byte) in source.iter().enumerate().take(end).skip(start) {
            self.push(if is_word_byte(byte) { byte.to_ascii_lowercase() } else { b'$' }, at);
        }
        end
    }

    /// Adds as much of the open literal as the line holds. Returns where that ends.
    fn add_literal(&mut self, source: &[u8], start: usize, free: bool) -> usize {
        let rest = &source[start..];
        let available = || rest.trim_ascii_end().strip_suffix(b"&").filter(|_| free).unwrap_or(rest).len();
        let length = match self.literal {
            Literal::Quoted(quote) => match memchr::memchr(quote, rest) {
                Some(length) => {
                    self.literal = Literal::None;
                    length + 1
                }
                None => available(),
            },
            Literal::Hollerith { remaining } => self.take_hollerith(remaining, available()),
            Literal::None => 0,
        };
        self.text.extend_from_slice(&rest[..length]);
        self.offsets.extend(start as u32..(start + length) as u32);
        start + length
    }

    fn take_hollerith(&mut self, remaining: usize, available: usize) -> usize {
        self.literal =
            if available < remaining { Literal::Hollerith { remaining: remaining - available } } else { Literal::None };
        remaining.min(available)
    }
}
