//! Splits a line of output into its fields.
//!
//! The printer moves text without regard to columns, so a field is identified by the origin of its bytes in the source,
//! not by their current column.

use rwc_matcher::Document;
use rwc_matcher::term::{Span, Tree, Trivia, TriviaKind};
use rwc_matcher::text::{find_line_start, find_trimmed_end, is_blank};

use super::code_line::CodeLine;
use super::literals::LiteralIndex;
use super::margins::{count_columns, get_code_indentation, get_sentinel_at, is_directive_sentinel, parse_fields};
use crate::languages::fortran::Format;
use crate::languages::fortran::parser::prescan::line::{FIXED_MARGIN, Fields, sentinel_length};
use crate::languages::fortran::preprocessing::has_macros;
use crate::preprocessor::macros::is_in_definition;
use crate::print::{MappedOutput, SentinelSource};

/// A bound on the columns that a new margin and a new `&` add to a line.
const MAX_MARGIN_GROWTH: usize = 16;

pub struct LineReader<'r, 'a> {
    document: &'r Document<'a>,
    tree: &'a Tree,
    output: &'r MappedOutput<'r>,
    format: Format,
}

#[derive(Clone, Copy)]
struct SourceLine {
    start: u32,
    fields: Fields,
}

impl<'r, 'a> LineReader<'r, 'a> {
    pub fn new(document: &'r Document<'a>, output: &'r MappedOutput<'r>) -> LineReader<'r, 'a> {
        let tree = document.tree();
        LineReader { document, tree, output, format: tree.dialect().into() }
    }

    /// Returns `None` if `span` is a blank line, a comment or a preprocessor line.
    pub fn read_line(&self, span: Span) -> Option<CodeLine> {
        let text = &self.output.bytes[span];
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let content = Span::new(span.start, span.start + text.len() as u32);
        if !self.is_code_line(content) || self.is_break_in_macro(span) {
            return None;
        }
        let mut line = CodeLine::default();
        let code_start = self.read_margin(content, &mut line);
        self.correct_sentinel(Span::new(content.start, code_start), &mut line);
        let code = Span::new(code_start, self.read_suffix(Span::new(code_start, content.end), &mut line));
        line.code = self.output.bytes[code].to_vec();
        if code.end == content.end && !code.is_empty() && self.output.find_source_offset(code.end - 1).is_none() {
            // Only trailing blanks that come from the source can be part of a literal.
            line.code.truncate(line.code.trim_ascii_end().len());
        }
        if self.needs_literals(span) {
            self.read_literals(code, &mut line);
        }
        Some(line)
    }

    /// Returns whether the printer started the line at `span` inside the body of a `#define`.
    pub fn is_break_in_macro(&self, span: Span) -> bool {
        let inserted_break = self.output.find_inserted_break(span.start);
        inserted_break
            .is_some_and(|inserted| has_macros(self.document) && is_in_definition(self.document, inserted.region_start))
    }

    /// Returns whether the printer wrote a comment in column 6 of `span`, where its `!` is a continuation mark.
    pub fn has_comment_in_mark_column(&self, span: Span) -> bool {
        self.format.is_fixed()
            && self.output.bytes[span].starts_with(b"     !")
            && self.is_inserted_comment(span.start + FIXED_MARGIN as u32 - 1)
    }

    fn is_code_line(&self, content: Span) -> bool {
        let text = self.output.bytes;
        let start = self.skip_while(content.start, content.end, is_blank);
        let is_spliced = text[..content.start as usize].trim_ascii_end().ends_with(b"\\")
            && self.output.find_source_offset(start).is_some();
        if start == content.end || is_spliced || self.is_inserted_comment(start) {
            return false;
        }
        match self.find_trivia_at(start) {
            Some(trivia) => trivia.kind == TriviaKind::Margin,
            None => !matches!(text[start as usize..], [b'#', ..] | [b'$' | b'@', b':', ..]),
        }
    }

    /// Reads the fields before the code of `content` into `line`, and returns the start of the code.
    fn read_margin(&self, content: Span, line: &mut CodeLine) -> u32 {
        let inserted_break = self.output.find_inserted_break(content.start);
        let source_line = if inserted_break.is_some() { None } else { self.find_source_line(content.start) };
        if let Some(code_start) =
            source_line.and_then(|source_line| self.read_intact_margin(content, source_line, line))
        {
            return code_start;
        }

        let mut offset = self.read_copied_marks(content, line);
        offset = self.read_indentation_and_sentinel(content, offset, line);
        if line.is_continuation {
            line.margin = Some(self.output.bytes[Span::new(content.start, offset)].to_vec());
        }
        line.is_continuation |= inserted_break.is_some_and(|inserted| inserted.continues_statement)
            || source_line.is_some_and(|source_line| self.follows_ampersand(source_line.start));
        if !line.is_continuation && !line.is_directive() {
            let label_end = self.skip_while(offset, content.end, |byte| byte.is_ascii_digit());
            line.label = self.output.bytes[Span::new(offset, label_end)].to_vec();
            offset = self.skip_while(label_end, content.end, is_blank);
        }
        if let Some(source_line) = source_line
            && !line.is_continuation
            && (line.indentation.is_empty() || self.output.find_source_offset(content.start).is_some())
        {
            let source_text = &self.tree.source()[source_line.start as usize..];
            line.indentation = get_code_indentation(self.format, source_text).into_owned();
        }
        if let Some(inserted) = inserted_break.filter(|_| line.sentinel.is_empty()) {
            self.inherit_sentinel(offset, inserted.region_start, line);
        }
        offset
    }

    /// Reads the sentinel and the continuation mark that were copied from a source margin. Returns the next offset.
    fn read_copied_marks(&self, content: Span, line: &mut CodeLine) -> u32 {
        let source = self.tree.source();
        let mut offset = self.skip_while(content.start, content.end, is_blank);
        while offset < content.end
            && let Some(Trivia { kind: TriviaKind::Margin, span }) = self.find_trivia_at(offset)
        {
            let mark = &source[span];
            let is_debug_sentinel =
                mark.eq_ignore_ascii_case(b"d") && span.start == find_line_start(source, span.start);
            if mark.len() > 1 || is_debug_sentinel {
                line.sentinel = mark.to_vec();
            } else {
                line.is_continuation = true;
            }
            offset = self.skip_while((offset + mark.len() as u32).min(content.end), content.end, is_blank);
        }
        offset
    }

    /// Reads the indentation before `offset`, and a sentinel that was written as code there. Returns the next offset.
    fn read_indentation_and_sentinel(&self, content: Span, offset: u32, line: &mut CodeLine) -> u32 {
        let text = self.output.bytes;
        let prefix = &text[Span::new(content.start, offset)];
        let is_moved_directive = self.output.find_source_offset(offset).is_some_and(|origin| {
            origin == find_line_start(self.tree.source(), origin)
                && is_directive_sentinel(get_sentinel_at(self.tree, origin))
        });
        if !text[offset as usize..].starts_with(b"!") && !is_moved_directive {
            line.indentation = prefix.iter().map(|&byte| if is_blank(byte) { byte } else { b' ' }).collect();
            return offset;
        }
        let sentinel_end = offset + sentinel_length(&text[Span::new(offset, content.end)]) as u32;
        line.sentinel = text[Span::new(offset, sentinel_end)].to_vec();
        line.indentation = prefix.to_vec();
        self.skip_while(sentinel_end, content.end, is_blank)
    }

    /// Gives a new line the conditional sentinel of the source line that its code started, or else of its region.
    fn inherit_sentinel(&self, code_start: u32, region_start: u32, line: &mut CodeLine) {
        let origin = self.output.find_source_offset(code_start).filter(|&origin| self.is_first_code_on_line(origin));
        self.copy_conditional_sentinel(origin.unwrap_or(region_start), line);
    }

    /// Gives a new statement the sentinel that it requires, instead of that of the adjacent statement.
    fn correct_sentinel(&self, margin: Span, line: &mut CodeLine) {
        let Some(source) = self.output.find_sentinel_source(margin.end) else { return };
        let margin_start = self.skip_while(margin.start, margin.end, is_blank);
        let is_written_by_rule =
            self.output.bytes[margin_start as usize] == b'!' && self.output.find_source_offset(margin_start).is_none();
        if is_written_by_rule || line.is_directive() {
            return;
        }
        let previous_column = line.sentinel_column;
        let previous_sentinel = std::mem::take(&mut line.sentinel);
        if let SentinelSource::Line(offset) = source {
            self.copy_conditional_sentinel(offset, line);
        }
        if line.sentinel != previous_sentinel {
            line.margin = None;
        }
        // An indented sentinel is in the column of the unconditional statements.
        if line.sentinel.is_empty() && !previous_sentinel.is_empty() && previous_column > 0 {
            line.indentation.truncate(line.indentation.len().saturating_sub("!$ ".len()));
        }
    }

    fn copy_conditional_sentinel(&self, source_offset: u32, line: &mut CodeLine) {
        let line_start = find_line_start(self.tree.source(), source_offset);
        if let Some(fields) = parse_fields(self.tree, line_start).filter(|fields| !fields.is_pragma()) {
            line.copy_source_sentinel(self.tree.source(), line_start, fields);
        }
    }

    /// Returns the source line that corresponds to the output line at `line_start`.
    fn find_source_line(&self, line_start: u32) -> Option<SourceLine> {
        let start = match self.output.find_source_offset(line_start) {
            Some(origin) => find_line_start(self.tree.source(), origin),
            None if line_start == 0 => 0,
            None => self.output.find_source_offset(line_start - 1)? + 1,
        };
        Some(SourceLine { start, fields: parse_fields(self.tree, start)? })
    }

    /// If `content` starts with the whole margin of its source line, reads that and returns the start of the code.
    fn read_intact_margin(&self, content: Span, source_line: SourceLine, line: &mut CodeLine) -> Option<u32> {
        let SourceLine { start, fields } = source_line;
        let source = self.tree.source();
        line.source_width = source[Span::new(start, fields.code.end)].trim_ascii_end().len();
        let is_continuation = fields.mark.is_some() || self.follows_ampersand(start);
        let can_have_label = !is_continuation && !fields.is_pragma();
        let mut margin_end = fields.code.start;
        let mut label = fields.label;
        if can_have_label && !self.format.is_fixed() {
            margin_end += source[fields.code].iter().take_while(|byte| byte.is_ascii_digit()).count() as u32;
            label = Span::new(fields.code.start, margin_end);
        }
        let source_margin = &source[Span::new(start, margin_end)];
        let rest = self.output.bytes[content].strip_prefix(source_margin)?;
        let continues_literal = is_continuation
            && self.needs_literals(content)
            && self.document.analysis::<LiteralIndex>().is_inside_literal(margin_end);
        let blank_count = if continues_literal { 0 } else { rest.iter().take_while(|&&byte| is_blank(byte)).count() };
        let code = &rest[blank_count..];
        let gains_label = can_have_label && code.first().is_some_and(u8::is_ascii_digit);
        let gains_sentinel = fields.sentinel.is_empty() && code.starts_with(b"!") && sentinel_length(code) > 0;
        let is_margin_truncated = self.format.is_fixed()
            && source_margin.len() < FIXED_MARGIN
            && !source_margin.contains(&b'\t')
            && !fields.is_pragma();
        if gains_label || gains_sentinel || is_margin_truncated {
            return None;
        }
        let margin = &self.output.bytes[content][..source_margin.len() + blank_count];
        line.copy_source_sentinel(source, start, fields);
        line.label = source[label].trim_ascii().to_vec();
        line.margin = Some(margin.to_vec());
        line.is_continuation = is_continuation;
        line.indentation = get_code_indentation(self.format, margin).into_owned();
        Some(content.start + margin.len() as u32)
    }

    /// Reads the `&`, the sequence field and the comment at the end of `rest`. Returns the end of the code.
    fn read_suffix(&self, rest: Span, line: &mut CodeLine) -> u32 {
        let text = self.output.bytes;
        let find_previous_end = |offset: u32| find_trimmed_end(text, Span::new(rest.start, offset));
        let suffixes = self.find_suffixes(rest);
        for &(start, source_margin) in &suffixes {
            let blanks_start = find_previous_end(start);
            match source_margin {
                Some(field) if self.format.is_fixed() => line.sequence_field = self.get_sequence_field(field).to_vec(),
                Some(_) => line.ampersand = text[Span::new(blanks_start, rest.end.min(start + 1))].to_vec(),
                None => {
                    line.comment = text[Span::new(blanks_start, rest.end)].to_vec();
                    // A comment from column 1 can start with `C` or `*`, which would be code in any other column.
                    let marker = &mut line.comment[(start - blanks_start) as usize];
                    if marker.is_ascii_alphabetic() || *marker == b'*' {
                        *marker = b'!';
                    }
                    break;
                }
            }
        }
        suffixes.first().map_or(rest.end, |&(start, _)| find_previous_end(start))
    }

    /// Returns the sorted output offsets of the trivia in `span`. A margin has its source span, and a comment has none.
    fn find_suffixes(&self, span: Span) -> Vec<(u32, Option<Span>)> {
        let mut suffixes = Vec::from_iter(self.output.find_inserted_comment(span).map(|start| (start, None)));
        for copy in self.output.iter_copies(span) {
            for trivia in self.tree.trivia_in(copy.source) {
                let start = copy.output_start + trivia.span.start - copy.source.start;
                suffixes.push((start, (trivia.kind == TriviaKind::Margin).then_some(trivia.span)));
            }
        }
        suffixes.sort_by_key(|&(start, _)| start);
        suffixes
    }

    /// Returns the source text of `field`, extended to the first column after the code field.
    fn get_sequence_field(&self, field: Span) -> &'a [u8] {
        let fields = parse_fields(self.tree, find_line_start(self.tree.source(), field.start));
        let start = fields.map_or(field.start, |fields| fields.code.end.min(field.start));
        &self.tree.source()[Span::new(start, field.end)]
    }

    fn read_literals(&self, code: Span, line: &mut CodeLine) {
        let source = self.tree.source();
        let literals = self.document.analysis::<LiteralIndex>();
        for copy in self.output.iter_copies(code) {
            for literal in literals.iter_overlapping(copy.source) {
                let part = Span::new(literal.start.max(copy.source.start), literal.end.min(copy.source.end));
                let start = (copy.output_start + part.start - copy.source.start - code.start) as usize;
                let end = start + part.len();
                line.literals.push(start..end);
                if literal.end > copy.source.end && end == line.code.len() {
                    let line_prefix = &source[Span::new(find_line_start(source, part.start), part.start)];
                    line.open_literal_column = Some(count_columns(self.format, line_prefix));
                }
            }
        }
    }

    /// In free form, literals are only relevant to a line that may have to be wrapped.
    fn needs_literals(&self, span: Span) -> bool {
        self.format.is_fixed() || span.len() + MAX_MARGIN_GROWTH > self.format.line_length
    }

    /// Returns whether the source line at `line_start` continues a free-form statement.
    fn follows_ampersand(&self, line_start: u32) -> bool {
        if self.format.is_fixed() {
            return false;
        }
        let source = self.tree.source();
        let mut end = line_start;
        for trivia in self.tree.trivia_in(Span::new(0, line_start)).iter().rev() {
            if !source[Span::new(trivia.span.end.min(end), end)].trim_ascii().is_empty() {
                return false;
            }
            if trivia.kind == TriviaKind::Margin {
                return source[trivia.span] == *b"&";
            }
            end = trivia.span.start;
        }
        false
    }

    /// Returns whether only a margin and a label precede `source_offset` on its line.
    fn is_first_code_on_line(&self, source_offset: u32) -> bool {
        let source = self.tree.source();
        let Some(fields) = parse_fields(self.tree, find_line_start(source, source_offset)) else { return false };
        let prefix = &source[Span::new(fields.code.start.min(source_offset), source_offset)];
        prefix.iter().all(|&byte| is_blank(byte) || byte.is_ascii_digit())
    }

    /// Returns the source trivia from which the output byte at `offset` was copied.
    fn find_trivia_at(&self, offset: u32) -> Option<Trivia> {
        let origin = self.output.find_source_offset(offset)?;
        self.tree.trivia_in(Span::new(origin, origin + 1)).first().copied()
    }

    fn is_inserted_comment(&self, offset: u32) -> bool {
        self.output.find_inserted_comment(Span::new(offset, offset + 1)).is_some()
    }

    fn skip_while(&self, start: u32, end: u32, predicate: fn(u8) -> bool) -> u32 {
        start + self.output.bytes[Span::new(start, end)].iter().take_while(|&&byte| predicate(byte)).count() as u32
    }
}
