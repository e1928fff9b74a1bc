//! Computes the patches that restore the source form of the changed lines of the output.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::Span;
use rwc_matcher::text::{detect_line_ending, find_line_start, find_next_line, skip_blanks};

use super::code_line::CodeLine;
use super::reader::LineReader;
use crate::print::MappedOutput;

/// A line of the output, including its line ending. `code` is `None` if it is not a line of Fortran code.
struct OutputLine {
    span: Span,
    code: Option<CodeLine>,
}

/// Returns patches for the bytes of `output`, in order.
pub fn postprocess_lines(document: &Document, output: &MappedOutput) -> Vec<Patch> {
    let reader = LineReader::new(document, output);
    let mut patches = Vec::new();
    let mut processed_end = 0;
    for changed in find_changed_lines(output) {
        let changed = Span::new(changed.start.max(processed_end), changed.end.max(processed_end));
        let mut lines = read_affected_lines(&reader, output.bytes, changed);
        processed_end = lines.last().map_or(processed_end, |line| line.span.end);
        link_lines(&mut lines);
        for OutputLine { span, code } in lines {
            if reader.is_break_in_macro(span) {
                patches.extend(join_macro_line(output, span));
            }
            if reader.has_comment_in_mark_column(span) {
                patches.push(Patch { span: Span::empty(span.start), text: b" ".to_vec() });
            }
            patches.extend(remove_directive_indentation(document, output, span));
            if let Some(code) = code {
                let text = code.format_lines(document, detect_line_ending(output.bytes, span.start));
                patches.extend(create_line_patch(output.bytes, span, &text));
            }
        }
    }
    patches
}

/// Returns the maximal spans of consecutive lines that contain a change.
fn find_changed_lines(output: &MappedOutput) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for change in &output.changes {
        let lines = Span::new(find_line_start(output.bytes, change.start), find_next_line(output.bytes, change.end));
        match spans.last_mut() {
            Some(last) if lines.start <= last.end => *last = last.cover(lines),
            _ => spans.push(lines),
        }
    }
    spans
}

/// Reads the `changed` lines of `text`, and the unchanged lines after them that depend on them.
fn read_affected_lines(reader: &LineReader, text: &[u8], changed: Span) -> Vec<OutputLine> {
    let read_line = |span| OutputLine { span, code: reader.read_line(span) };
    let ends_with = |lines: &[OutputLine], predicate: fn(&CodeLine) -> bool| {
        lines.iter().rev().find_map(|line| line.code.as_ref()).is_some_and(predicate)
    };
    let mut lines: Vec<_> = split_lines(text, changed).map(read_line).collect();
    let mut following = split_lines(text, Span::new(changed.end, text.len() as u32)).map(read_line);
    // A new label can belong to an unchanged statement.
    while ends_with(&lines, CodeLine::is_bare_label)
        && let Some(line) = following.next()
    {
        lines.push(line);
    }
    // If a directive has a new sentinel, its continuation lines need it too.
    if ends_with(&lines, CodeLine::is_directive) {
        let continues_directive = |code: &CodeLine| code.is_continuation && code.is_directive();
        let code_lines = following.filter(|line| line.code.is_some());
        lines.extend(code_lines.take_while(|line| line.code.as_ref().is_some_and(continues_directive)));
    }
    lines
}

fn split_lines(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let mut offset = span.start;
    text[span].lines_with_terminator().map(move |line| {
        let start = offset;
        offset += line.len() as u32;
        Span::new(start, offset)
    })
}

/// Moves each label to its statement, and marks each continued line. The printer writes a label as a separate
/// statement, and breaks a statement without a continuation mark.
fn link_lines(lines: &mut [OutputLine]) {
    let code_lines = lines.iter_mut().filter_map(|line| line.code.as_mut());
    let mut previous: Option<&mut CodeLine> = None;
    for line in code_lines.filter(|line| !line.code.is_empty() || !line.label.is_empty()) {
        match previous.take() {
            Some(previous) if previous.is_bare_label() && line.label.is_empty() && !line.is_continuation => {
                line.take_label(previous);
            }
            Some(previous) if line.is_continuation && line.margin.is_none() => {
                previous.is_continued = true;
                if previous.is_directive() {
                    line.sentinel.clone_from(&previous.sentinel);
                }
            }
            Some(previous) if line.is_continuation && line.is_directive() => line.update_directive_sentinel(previous),
            _ => {}
        }
        previous = Some(line);
    }
}

/// Removes the break that the printer inserted before `line`, because the body of a macro must be on one line.
fn join_macro_line(output: &MappedOutput, line: Span) -> Option<Patch> {
    let inserted_break = output.find_inserted_break(line.start)?;
    let preceding = output.bytes[..line.start as usize].trim_ascii_end();
    if preceding.ends_with(b"\\") {
        return None;
    }
    let needs_semicolon = !inserted_break.continues_statement && !preceding.ends_with(b";");
    let text = if needs_semicolon { b"; ".to_vec() } else { b" ".to_vec() };
    Some(Patch { span: Span::new(preceding.len() as u32, skip_blanks(output.bytes, line.start)), text })
}

/// Moves a `#` back to column 1, because the preprocessor ignores an indented directive in traditional mode.
fn remove_directive_indentation(document: &Document, output: &MappedOutput, line: Span) -> Option<Patch> {
    let start = skip_blanks(output.bytes, line.start);
    let is_indented_directive = start > line.start && output.bytes.get(start as usize) == Some(&b'#');
    let origin = output.find_source_offset(start).filter(|_| is_indented_directive)?;
    let was_in_first_column = origin == find_line_start(document.tree().source(), origin);
    was_in_first_column.then(|| Patch { span: Span::new(line.start, start), text: Vec::new() })
}

/// Returns the patch that replaces `line` of `text` with `new`, without their common prefix.
fn create_line_patch(text: &[u8], line: Span, mut new: &[u8]) -> Option<Patch> {
    let old = &text[line];
    if !old.ends_with(b"\n") {
        new = new.trim_end_with(|last| last == '\r' || last == '\n');
    }
    if old == new {
        return None;
    }
    let prefix_length = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    Some(Patch { span: Span::new(line.start + prefix_length as u32, line.end), text: new[prefix_length..].to_vec() })
}
