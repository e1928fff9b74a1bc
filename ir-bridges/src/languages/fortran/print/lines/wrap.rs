//! Formats a [`CodeLine`] as one or more lines within the line length, in the continuation style of the file.

use std::ops::Range;

use rwc_matcher::text::{is_blank, slice_from_line_start};
use rwc_matcher::{Analysis, Document};

use super::code_line::CodeLine;
use super::margins::{count_columns, get_code_indentation};
use crate::languages::fortran::Format;
use crate::languages::fortran::parser::prescan::is_word_byte;
use crate::languages::fortran::parser::prescan::line::{Class, FIXED_MARGIN, Lines};
use crate::languages::fortran::tokens::token_len;

/// The indentation of a new continuation line, relative to its statement.
const CONTINUATION_INDENT: usize = 4;
/// Every line gets at least this many columns of code, so that wrapping terminates.
const MIN_CODE_WIDTH: usize = 3;

/// Returns the lines of a new statement, indented like the source line that contains `reference_offset`.
pub fn format_new_statement(
    document: &Document,
    reference_offset: u32,
    sentinel: &[u8],
    code: Vec<u8>,
    line_ending: &[u8],
) -> Vec<u8> {
    let reference_line = slice_from_line_start(document.tree().source(), reference_offset);
    let indentation = get_code_indentation(document.tree().dialect().into(), reference_line).into_owned();
    CodeLine { sentinel: sentinel.to_vec(), indentation, code, ..CodeLine::default() }
        .format_lines(document, line_ending)
}

impl CodeLine {
    /// Returns the wrapped lines, each with `line_ending`. The result is empty if all content has been deleted.
    pub fn format_lines(&self, document: &Document, line_ending: &[u8]) -> Vec<u8> {
        if [&self.code, &self.label, &self.ampersand, &self.sequence_field].iter().all(|field| field.is_empty()) {
            let comment = self.comment.trim_ascii_start();
            return if comment.is_empty() { Vec::new() } else { [&self.indentation, comment, line_ending].concat() };
        }
        let format = Format::from(document.tree().dialect());
        let mut lines = LineWrapper { line: self, document, format }.wrap_code();
        let last_index = lines.len() - 1;
        let needs_ampersand = self.ampersand.is_empty() && self.is_continued && !format.is_fixed();
        lines[last_index].extend_from_slice(if needs_ampersand { b" &" } else { &self.ampersand });
        if !self.sequence_field.is_empty() {
            pad_to_column(format, &mut lines[0], format.line_length);
            lines[0].extend_from_slice(&self.sequence_field);
        }
        lines[last_index].extend_from_slice(&self.comment);
        lines.iter().flat_map(|line| [line, line_ending]).flatten().copied().collect()
    }
}

struct LineWrapper<'w> {
    line: &'w CodeLine,
    document: &'w Document<'w>,
    format: Format,
}

impl LineWrapper<'_> {
    /// Returns at least one line. The lines have their margins, but the last has no continuation mark at its end.
    fn wrap_code(&self) -> Vec<Vec<u8>> {
        let LineWrapper { line, format, .. } = *self;
        let mut current = match &line.margin {
            Some(margin) => margin.clone(),
            None if line.is_continuation => self.build_continuation_margin(line.indentation.len()),
            None => self.build_initial_margin(),
        };
        // In fixed form, a continued literal includes the blanks up to the last column, so it must keep its columns.
        let open_literal = line.open_literal_column.zip(line.literals.last()).filter(|_| format.is_fixed());
        let mut code = open_literal.map_or(&line.code[..], |(_, literal)| &line.code[..literal.start]);
        if open_literal.is_none() && !self.fits_on_line(&current, code.len()) {
            code = code.trim_ascii_end();
        }

        let added_indentation = if line.is_continuation { 0 } else { CONTINUATION_INDENT };
        let continuation_column = (count_columns(format, &current) + added_indentation).min(format.line_length / 2);
        let mut lines = Vec::new();
        let mut offset = 0;
        while !self.fits_on_line(&current, code.len() - offset) && offset + 1 < code.len() {
            let next_margin;
            (offset, next_margin) = self.fill_line(&mut current, code, offset, continuation_column);
            lines.push(std::mem::replace(&mut current, next_margin));
        }
        current.extend_from_slice(&code[offset..]);
        if let Some((column, literal)) = open_literal {
            if count_columns(format, &current) > column {
                lines.push(current.trim_ascii_end().to_vec());
                current = self.build_continuation_margin(0);
            }
            pad_to_column(format, &mut current, column);
            current.extend_from_slice(&line.code[literal.start..]);
        }
        lines.push(current);
        lines
    }

    /// Returns whether the last `code_length` bytes of the code fit after `margin`.
    fn fits_on_line(&self, margin: &[u8], code_length: usize) -> bool {
        let width = count_columns(self.format, margin) + code_length;
        if self.format.is_fixed() {
            return width <= self.format.line_length;
        }
        let ampersand_width = self.line.ampersand.len().max(if self.line.is_continued { " &".len() } else { 0 });
        // A line that was already too long can keep its length.
        width + ampersand_width <= self.format.line_length.max(self.line.source_width)
    }

    /// Appends as much of `code` from `start` on to `current` as fits. Returns the offset of the remaining code, and
    /// the margin of the next line.
    fn fill_line(&self, current: &mut Vec<u8>, code: &[u8], start: usize, next_column: usize) -> (usize, Vec<u8>) {
        let is_fixed = self.format.is_fixed();
        let width = self.format.line_length.saturating_sub(count_columns(self.format, current)).max(MIN_CODE_WIDTH);
        let line_suffix: &[u8] = if is_fixed { b"" } else { b" &" };
        if let Some(end) = find_best_break(code, &self.line.literals, start, width - line_suffix.len()) {
            current.extend_from_slice(code[start..end].trim_ascii_end());
            current.extend_from_slice(line_suffix);
            return (end, self.build_continuation_margin(next_column));
        }
        // The break is inside a token, so no blanks can be added around it.
        let end = (start + width - usize::from(!is_fixed)).min(code.len() - 1);
        current.extend_from_slice(&code[start..end]);
        if is_fixed {
            return (end, self.build_continuation_margin(0));
        }
        current.push(b'&');
        (end, [&self.line.sentinel[..], b"&"].concat())
    }

    fn build_indented_sentinel(&self) -> Vec<u8> {
        [&b" ".repeat(self.line.sentinel_column), &self.line.sentinel[..]].concat()
    }

    fn build_initial_margin(&self) -> Vec<u8> {
        let CodeLine { sentinel, label, indentation, .. } = self.line;
        let is_fixed = self.format.is_fixed();
        if self.line.is_directive() {
            return [if is_fixed { &[] } else { &indentation[..] }, sentinel, b" "].concat();
        }
        let code_column = count_columns(self.format, indentation);
        if sentinel.is_empty() && label.is_empty() && (!is_fixed || code_column >= FIXED_MARGIN) {
            return indentation.clone();
        }
        let mut margin = self.build_indented_sentinel();
        if is_fixed {
            pad_to_length(&mut margin, (FIXED_MARGIN - 1).saturating_sub(label.len()));
        } else if !sentinel.is_empty() && !label.is_empty() {
            margin.push(b' ');
        }
        margin.extend_from_slice(label);
        margin.push(b' ');
        pad_to_length(&mut margin, code_column);
        margin
    }

    /// Returns the margin of a continuation line whose code starts after `column` columns.
    fn build_continuation_margin(&self, column: usize) -> Vec<u8> {
        let CodeLine { sentinel, indentation, .. } = self.line;
        let mark = self.document.analysis::<ContinuationStyle>().mark;
        let mut margin = self.build_indented_sentinel();
        if self.format.is_fixed() {
            pad_to_length(&mut margin, FIXED_MARGIN - 1);
            margin.push(mark.filter(|_| !self.line.is_directive()).unwrap_or(b'&'));
        } else if self.line.is_directive() {
            return [&indentation[..indentation.len().min(column)], sentinel, b"& "].concat();
        } else if mark.is_some() {
            pad_to_length(&mut margin, column.saturating_sub("& ".len()));
            margin.push(b'&');
        }
        if !sentinel.is_empty() && margin.ends_with(sentinel) {
            margin.push(b' ');
        }
        pad_to_length(&mut margin, column);
        margin
    }
}

fn pad_to_length(line: &mut Vec<u8>, length: usize) {
    line.resize(line.len().max(length), b' ');
}

fn pad_to_column(format: Format, line: &mut Vec<u8>, column: usize) {
    line.resize(line.len() + column.saturating_sub(count_columns(format, line)), b' ');
}

/// Ordered from the worst to the best position for a line break.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BreakQuality {
    Poor,
    BetweenTokens,
    AtBlank,
    /// After a comma, or before an operator of low precedence.
    BetweenOperands,
}

/// Returns the offset of the token that should start the next line, if the current line has `width` columns for the
/// code from `start` on. Of equally good offsets, it selects the last.
fn find_best_break(code: &[u8], literals: &[Range<usize>], start: usize, width: usize) -> Option<usize> {
    let mut best = None;
    let mut offset = start;
    let mut previous_end = start;
    while offset < code.len() && previous_end - start <= width {
        let literal = literals.iter().find(|literal| literal.contains(&offset));
        if literal.is_none() && is_blank(code[offset]) {
            offset += 1;
            continue;
        }
        let end = literal.map_or_else(|| offset + token_len(&code[offset..]), |literal| literal.end);
        if previous_end > start
            && let Some(quality) = rate_break(code, previous_end, offset..end)
        {
            let is_line_too_short = previous_end - start < width / 2;
            best = best.max(Some((if is_line_too_short { BreakQuality::Poor } else { quality }, offset)));
        }
        offset = end;
        previous_end = end;
    }
    best.map(|(_, offset)| offset)
}

/// Rates a break between the token that ends at `previous_end` and `token`. Returns `None` if they must be adjacent.
fn rate_break(code: &[u8], previous_end: usize, token: Range<usize>) -> Option<BreakQuality> {
    const LOW_PRECEDENCE_OPERATORS: [&[u8]; 5] = [b"+", b"-", b"//", b".and.", b".or."];
    let previous = code[previous_end - 1];
    let has_blank = token.start > previous_end;
    let token = &code[token];
    let starts_word = is_word_byte(token[0]);
    if !has_blank && is_word_byte(previous) && (starts_word || matches!(token[0], b'\'' | b'"')) {
        return None;
    }
    let is_operator = previous != b'(' && LOW_PRECEDENCE_OPERATORS.iter().any(|it| token.eq_ignore_ascii_case(it));
    Some(match token[0] {
        b',' | b')' => BreakQuality::Poor,
        _ if previous == b',' || is_operator || (previous == b')' && starts_word) => BreakQuality::BetweenOperands,
        b'(' if is_word_byte(previous) => BreakQuality::BetweenTokens,
        _ if has_blank => BreakQuality::AtBlank,
        _ => BreakQuality::BetweenTokens,
    })
}

struct ContinuationStyle {
    /// The mark of the file's first continuation line. It is `None` for a free-form line without a leading `&`.
    mark: Option<u8>,
}

impl Analysis for ContinuationStyle {
    fn compute(document: &Document) -> ContinuationStyle {
        let source = document.tree().source();
        let mut follows_ampersand = false;
        for line in Lines::new(source, document.tree().dialect().into()) {
            if let Class::Code(fields) = line.class
                && !fields.is_pragma()
            {
                if fields.mark.is_some() || follows_ampersand {
                    return ContinuationStyle { mark: fields.mark.map(|offset| source[offset as usize]) };
                }
                follows_ampersand = source[fields.code].trim_ascii_end().ends_with(b"&");
            }
        }
        ContinuationStyle { mark: None }
    }
}
