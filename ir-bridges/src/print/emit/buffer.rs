//! The output bytes of a section. The buffer records what it copies, so that its patches contain only the changes.

use bstr::ByteSlice;
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::lines::BYTE_ORDER_MARK;
use rwc_matcher::term::Span;
use rwc_matcher::text::{detect_line_ending, is_blank};

use super::mapped_output::{CopiedSpan, InsertedBreak, MappedOutput, OutputSourceMap, patch_copies, truncate_copies};
use crate::print::render::SentinelSource;

pub struct Buffer<'a> {
    source: &'a [u8],
    section: Span,
    bytes: Vec<u8>,
    line_start: usize,
    /// The copies from `section` that are in source order. The text between them forms the patches.
    ordered_copies: Vec<CopiedSpan>,
    source_map: Option<OutputSourceMap>,
}

impl<'a> Buffer<'a> {
    /// Creates a buffer for the new text of `section`. It also records into `source_map`, if one is given.
    pub(super) fn new(source: &'a [u8], section: Span, source_map: Option<OutputSourceMap>) -> Buffer<'a> {
        let bytes = Vec::with_capacity(section.len() + section.len() / 8);
        Buffer { source, section, bytes, line_start: 0, ordered_copies: Vec::new(), source_map }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn get_current_line(&self) -> &[u8] {
        &self.bytes[self.line_start..]
    }

    pub fn is_line_blank(&self) -> bool {
        let line = self.get_current_line();
        line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).iter().all(|&byte| is_blank(byte))
    }

    /// Returns whether `text` is the slice of the source that directly follows the copy at the end of the buffer.
    pub fn continues_last_copy(&self, text: &[u8]) -> bool {
        self.ordered_copies.last().is_some_and(|copy| {
            copy.get_output_end() as usize == self.bytes.len()
                && std::ptr::eq(self.source[copy.source.end as usize..].as_ptr(), text.as_ptr())
        })
    }

    pub fn append(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
    }

    pub fn append_comment(&mut self, text: &[u8]) {
        if let Some(source_map) = &mut self.source_map {
            source_map.comment_starts.push(self.bytes.len() as u32);
        }
        self.append(text);
    }

    pub fn record_sentinel_source(&mut self, token_start: u32, source: SentinelSource) {
        if let Some(source_map) = &mut self.source_map {
            source_map.sentinel_sources.push((token_start, source));
        }
    }

    pub fn append_source(&mut self, span: Span) {
        let copy = CopiedSpan { source: span, output_start: self.bytes.len() as u32 };
        let is_in_order = self.ordered_copies.last().is_none_or(|last| last.source.end <= span.start);
        if is_in_order && self.section.contains(span) {
            self.ordered_copies.push(copy);
        }
        if let Some(source_map) = &mut self.source_map {
            source_map.copies.push(copy);
        }
        let text = &self.source[span];
        if let Some(newline) = text.rfind_byte(b'\n') {
            self.line_start = self.bytes.len() + newline + 1;
        }
        self.append(text);
    }

    /// Appends the line ending that the source uses near the last copy.
    pub fn append_line_ending(&mut self) {
        let offset = self.ordered_copies.last().map_or(self.section.start, |copy| copy.source.end);
        self.append(detect_line_ending(self.source, offset));
        self.line_start = self.bytes.len();
    }

    /// Records that the printer started the current line. `create_break` receives the offset of that line.
    pub fn record_break(&mut self, create_break: impl FnOnce(u32) -> InsertedBreak) {
        if let Some(source_map) = &mut self.source_map {
            source_map.breaks.push(create_break(self.line_start as u32));
        }
    }

    pub fn trim_trailing_blanks(&mut self) {
        let blank_count = self.get_current_line().iter().rev().take_while(|&&byte| is_blank(byte)).count();
        let length = self.bytes.len() - blank_count;
        self.bytes.truncate(length);
        truncate_copies(&mut self.ordered_copies, length as u32);
        if let Some(source_map) = &mut self.source_map {
            truncate_copies(&mut source_map.copies, length as u32);
        }
    }

    /// Applies the patches that `compute_patches` returns for the complete output. It requires a source map.
    pub fn postprocess(&mut self, compute_patches: impl FnOnce(&MappedOutput) -> Vec<Patch>) {
        let Some(source_map) = self.source_map.take() else { return };
        let changes = self.iter_changes().map(|(_, output_span)| output_span).collect();
        let patches = compute_patches(&MappedOutput { bytes: &self.bytes, changes, source_map: &source_map });
        if !patches.is_empty() {
            self.ordered_copies = patch_copies(&self.ordered_copies, &patches);
            self.bytes = apply_patches(&self.bytes, &patches);
            self.line_start = self.bytes.len();
        }
    }

    /// Returns the patches that turn the section into the contents of the buffer.
    pub fn compute_patches(&self) -> Vec<Patch> {
        self.iter_changes()
            .map(|(span, output_span)| Patch { span, text: self.as_bytes()[output_span].to_vec() })
            .collect()
    }

    /// Returns each source span that differs from the output, with the output span that replaces it.
    fn iter_changes(&self) -> impl Iterator<Item = (Span, Span)> {
        let sentinel = CopiedSpan { source: Span::empty(self.section.end), output_start: self.bytes.len() as u32 };
        let mut previous = CopiedSpan { source: Span::empty(self.section.start), output_start: 0 };
        self.ordered_copies.iter().copied().chain([sentinel]).filter_map(move |copy| {
            let source_span = Span::new(previous.source.end, copy.source.start);
            let output_span = Span::new(previous.get_output_end(), copy.output_start);
            previous = copy;
            (self.source[source_span] != self.as_bytes()[output_span]).then_some((source_span, output_span))
        })
    }
}
