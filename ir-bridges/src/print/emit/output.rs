//! Writes tokens and lines. It separates tokens that would merge, and defers line comments to the end of their line.

use std::borrow::Cow;

use rwc_matcher::Document;
use rwc_matcher::term::{Span, Tree};
use rwc_matcher::text::{get_indentation, is_blank};

use super::buffer::Buffer;
use super::mapped_output::{InsertedBreak, OutputSourceMap};
use super::pragma_text::{ends_in_pragma_string, escape_pragma_string, find_pragma_indentation};
use crate::print::render::{Comment, SentinelSource};
use crate::print::{BreakContext, Notation};

const MAX_PRAGMA_WIDTH: usize = 120;

/// Replaces the indentation prefix `from` with `to` in copied lines.
#[derive(Clone, Default)]
pub struct IndentationShift {
    pub from: Vec<u8>,
    pub to: Vec<u8>,
}

impl IndentationShift {
    pub fn apply_to(&self, indentation: &[u8]) -> Vec<u8> {
        indentation.strip_prefix(&self.from[..]).map_or_else(|| indentation.to_vec(), |rest| [&self.to, rest].concat())
    }
}

pub struct Output<'o, 'a> {
    document: &'o Document<'a>,
    notation: &'o dyn Notation,
    pub buffer: Buffer<'a>,
    pub shift: IndentationShift,
    /// The source offset of the region that is being written.
    pub region_start: u32,
    /// Whether source text is being copied into the string of a `_Pragma`.
    pub escapes_source: bool,
    /// The output offset of the last token, if nothing has been written after it.
    pub last_token_start: Option<usize>,
    /// The comments that will be written at the end of the current line.
    pub deferred_comments: Vec<Comment<'a>>,
    /// The indentation of the next line, if the next code must start a new line.
    pub pending_line_break: Option<Vec<u8>>,
}

impl<'o, 'a> Output<'o, 'a> {
    pub fn new(document: &'o Document<'a>, notation: &'o dyn Notation, section: Span) -> Output<'o, 'a> {
        let source_map = notation.is_line_oriented().then(OutputSourceMap::default);
        Output {
            document,
            notation,
            buffer: Buffer::new(document.tree().source(), section, source_map),
            shift: IndentationShift::default(),
            region_start: section.start,
            escapes_source: false,
            last_token_start: None,
            deferred_comments: Vec::new(),
            pending_line_break: None,
        }
    }

    pub fn get_tree(&self) -> &'a Tree {
        self.document.tree()
    }

    /// Returns the complete output, without postprocessing its lines.
    pub fn finish(mut self) -> Buffer<'a> {
        self.flush_comments();
        self.buffer
    }

    pub fn write_token(&mut self, text: &[u8]) {
        let is_literal = matches!(text, [first, .., b'"' | b'\''] if *first != b'\\');
        let needs_escaping = is_literal && !self.escapes_source && self.is_in_pragma_string();
        let text = if needs_escaping { Cow::Owned(escape_pragma_string(text)) } else { Cow::Borrowed(text) };
        self.prepare_for_code(&text);
        self.last_token_start = Some(self.buffer.as_bytes().len());
        self.buffer.append(&text);
    }

    /// Records the sentinel of the token that was written last.
    pub fn record_sentinel_source(&mut self, source: Option<SentinelSource>) {
        if let Some((token_start, source)) = self.last_token_start.zip(source) {
            self.buffer.record_sentinel_source(token_start as u32, source);
        }
    }

    /// Writes a comment that ends its line.
    pub fn write_comment(&mut self, text: &[u8]) {
        self.buffer.append_comment(text);
        self.last_token_start = None;
    }

    /// Writes `blanks`, unless the output already ends with a blank or a line break is pending.
    pub fn write_blanks(&mut self, blanks: &[u8]) {
        let ends_with_blank = self.buffer.as_bytes().last().is_some_and(|&byte| is_blank(byte));
        if !blanks.is_empty() && self.pending_line_break.is_none() && !ends_with_blank {
            self.buffer.append(blanks);
            self.last_token_start = None;
        }
    }

    /// Starts a line with `indentation`. A blank current line is reused.
    pub fn start_line(&mut self, context: BreakContext, indentation: &[u8]) {
        let line_break = self.notation.get_line_break(self.document, context, indentation);
        self.trim_trailing_blanks();
        if !self.is_line_blank() {
            self.buffer.append(line_break.before);
            self.flush_comments();
            self.buffer.append_line_ending();
        }
        self.record_break(context);
        self.buffer.append(&line_break.after);
        self.last_token_start = None;
        self.pending_line_break = None;
    }

    /// Inserts an empty line above the current line, which must be blank.
    pub fn insert_empty_line(&mut self) {
        let indentation = self.buffer.get_current_line().to_vec();
        self.trim_trailing_blanks();
        self.buffer.append_line_ending();
        self.record_break(BreakContext::default());
        self.buffer.append(&indentation);
    }

    /// Makes the next code start a new line with `indentation`.
    pub fn require_line_break(&mut self, indentation: Vec<u8>) {
        self.pending_line_break = Some(indentation);
    }

    pub fn is_line_blank(&self) -> bool {
        self.buffer.is_line_blank()
    }

    pub fn get_line_indentation(&self) -> Vec<u8> {
        self.notation.get_indentation(self.get_tree(), self.buffer.get_current_line()).into_owned()
    }

    /// Returns whether the current line ends inside the string of a `_Pragma`.
    pub fn is_in_pragma_string(&self) -> bool {
        !self.notation.is_line_oriented() && ends_in_pragma_string(self.buffer.get_current_line())
    }

    /// Returns the indentation of the `#pragma` being written, if `width` more bytes would make its line too long.
    pub fn find_overlong_pragma(&self, width: usize) -> Option<&[u8]> {
        let fits = self.buffer.get_current_line().len() + width <= MAX_PRAGMA_WIDTH;
        if fits || self.notation.is_line_oriented() {
            return None;
        }
        find_pragma_indentation(self.buffer.as_bytes())
    }

    /// Writes a pending line break, or a blank if the code `next` would otherwise merge with the last token.
    pub fn prepare_for_code(&mut self, next: &[u8]) {
        if let Some(indentation) = self.pending_line_break.take() {
            self.start_line(BreakContext::default(), &indentation);
        }
        let Some(start) = self.last_token_start.take() else { return };
        let last = &self.buffer.as_bytes()[start..];
        let is_delimiter = |byte: &u8| byte.is_ascii_whitespace() || b"()[]{},;\"'".contains(byte);
        let is_delimited = last.last().is_none_or(is_delimiter) || next.first().is_none_or(is_delimiter);
        if !is_delimited && !self.buffer.continues_last_copy(next) && self.notation.needs_blank_between(last, next) {
            self.buffer.append(b" ");
        }
    }

    /// Writes the deferred comments. Each one after the first gets its own line.
    pub fn flush_comments(&mut self) {
        if self.deferred_comments.is_empty() {
            return;
        }
        let indentation = get_indentation(self.buffer.get_current_line()).to_vec();
        for (index, comment) in std::mem::take(&mut self.deferred_comments).into_iter().enumerate() {
            if (index > 0 || comment.starts_line) && !self.is_line_blank() {
                self.buffer.append_line_ending();
                self.buffer.append(&indentation);
            }
            if comment.in_first_column || comment.kind.is_directive() || !self.is_line_blank() {
                self.trim_trailing_blanks();
            }
            if !self.is_line_blank() {
                // An unchanged line keeps the original blanks before its comment.
                let original_gap = comment.line_prefix.strip_prefix(self.buffer.get_current_line());
                self.buffer.append(original_gap.filter(|gap| gap.trim_ascii().is_empty()).unwrap_or(b" "));
            }
            self.write_comment(comment.text);
        }
    }

    fn record_break(&mut self, context: BreakContext) {
        let region_start = self.region_start;
        let continues_statement = context.in_statement;
        self.buffer.record_break(|line_start| InsertedBreak { line_start, continues_statement, region_start });
    }

    fn trim_trailing_blanks(&mut self) {
        self.buffer.trim_trailing_blanks();
        self.last_token_start = None;
    }
}
