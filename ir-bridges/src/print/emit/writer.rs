//! Copies a span of the source and replaces the regions in it. Reused source recurses here for its nested regions.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use rwc_matcher::edit::{Refusal, Replacement};
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::Span;
use rwc_matcher::text::slice_from_line_start;

use super::buffer::Buffer;
use super::layout::Layout;
use super::output::Output;
use crate::kinds::LABEL;
use crate::print::BreakContext;
use crate::print::apply::EditedTree;
use crate::print::regions::{Deletion, ReprintMode, ReprintRegion, merge_deletions};
use crate::print::render::Spacing;

/// One level of a file's indentation. It is detected on first use, and shared by all writers of the file.
pub type IndentationStep = OnceCell<&'static [u8]>;

pub struct Writer<'w, 'a> {
    pub(super) edited: &'w EditedTree<'w, 'a>,
    pub(super) output: Output<'w, 'a>,
    /// The edit whose result is being written.
    pub current_edit: Option<usize>,
    /// The sorted source spans that have been written elsewhere, with their comments.
    pub relocated: &'w [Span],
    /// The text from which the next region takes reused source, if that region is an insertion.
    pub reuse_scope: Option<Span>,
    pub(super) in_directive: bool,
    pub(super) report: WriteReport,
    /// The edits that had their own region, each with its output range, or `None` if the text is unchanged.
    pub(super) edit_ranges: Vec<(usize, Option<Range<usize>>)>,
    indentation_step: &'w IndentationStep,
}

/// What a [`Writer`] produces besides the text.
#[derive(Default)]
pub struct WriteReport {
    /// The edits that had their own region, each with its new text, or `None` if the text is unchanged.
    pub replacements: Vec<(usize, Option<Replacement>)>,
    pub refusals: Vec<Refusal>,
    pub unaligned_regions: Vec<UnalignedRegion>,
    /// The spans of the reused statements, in output order.
    pub reused_statements: Vec<Span>,
}

/// A source region whose new tokens have no alignment that keeps each between the same directives. It is not written.
pub struct UnalignedRegion {
    pub edit: usize,
    pub span: Span,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(edited: &'w EditedTree<'w, 'a>, section: Span, indentation_step: &'w IndentationStep) -> Self {
        Writer {
            edited,
            output: Output::new(edited.document, edited.notation, section),
            current_edit: None,
            relocated: &[],
            reuse_scope: None,
            in_directive: false,
            report: WriteReport::default(),
            edit_ranges: Vec::new(),
            indentation_step,
        }
    }

    pub fn finish(self) -> (Buffer<'a>, WriteReport) {
        // A shorter text is copied, so that it does not keep the whole output allocated.
        const MIN_SHARED_LENGTH: usize = 1 << 10;
        let bytes = self.output.buffer.as_bytes();
        let shared = OnceCell::new();
        let get_text = |range: Range<usize>| match range.len() {
            ..MIN_SHARED_LENGTH => Replacement::copy_from_slice(&bytes[range]),
            _ => shared.get_or_init(|| Replacement::copy_from_slice(bytes)).slice(range),
        };
        let replacements = self.edit_ranges.into_iter().map(|(edit, range)| (edit, range.map(get_text))).collect();
        (self.output.finish(), WriteReport { replacements, ..self.report })
    }

    /// Indents the output like the source line that contains `offset`.
    pub fn indent_like(&mut self, offset: u32) {
        self.output.start_line(BreakContext::default(), &self.get_source_indentation(offset));
    }

    /// Copies `span`, with `regions` replaced.
    pub fn write_span(&mut self, span: Span, regions: &[ReprintRegion]) {
        let mut sorted = Cow::Borrowed(regions);
        if !sorted.is_sorted_by_key(|region| region.span) {
            sorted.to_mut().sort_by_key(|region| region.span);
        }
        let mut remaining = &sorted[..];
        let mut offset = span.start;
        while let Some((region, following)) = remaining.split_first() {
            let get_available = |following: &[ReprintRegion]| {
                let end = following.first().map_or(span.end, |next| next.span.start.min(span.end));
                Span::new(offset, end.max(offset))
            };
            if region.mode == ReprintMode::Delete {
                let (deletion, merged_count) = merge_deletions(self.edited, region, following);
                let (deleted, following) = remaining.split_at(1 + merged_count);
                offset = self.write_deletion(region, deletion, get_available(following));
                self.edit_ranges.extend(deleted.iter().filter_map(|region| Some((region.edit?, Some(0..0)))));
                remaining = following;
            } else {
                offset = ensure_sufficient_stack(|| self.write_region(region, get_available(following)));
                remaining = following;
            }
        }
        self.output.copy_source(Span::new(offset, span.end.max(offset)));
    }

    /// Copies `available` up to `deletion`, and returns the source offset after the deletion.
    fn write_deletion(&mut self, region: &ReprintRegion, deletion: Deletion, available: Span) -> u32 {
        let clamp = |offset: u32| offset.clamp(available.start, available.end);
        let (Deletion::Text(span) | Deletion::Code(span)) = deletion;
        let span = Span::new(clamp(span.start), clamp(span.end));
        if let Deletion::Code(_) = deletion {
            return self.write_region(&ReprintRegion { span, ..region.clone() }, available);
        }
        self.output.copy_source(Span::new(available.start, span.start));
        self.pad_deleted_label(region, span);
        span.end
    }

    /// Replaces a deleted label in the margin with blanks, so that its statement keeps its column.
    fn pad_deleted_label(&mut self, region: &ReprintRegion, deleted: Span) {
        let tree = self.edited.tree();
        let Some(label) = region.range.map(|range| range.last).filter(|&last| tree.kind(last) == LABEL) else { return };
        let text = &tree.source()[deleted];
        let precedes_statement = tree.next_sibling(label).is_none_or(|next| tree.span(next).start == deleted.end);
        if self.edited.is_line_oriented() && precedes_statement && !text.contains(&b'\n') {
            let blanks: Vec<_> = text.iter().map(|&byte| if byte == b'\t' { byte } else { b' ' }).collect();
            self.output.write_token(&blanks);
        }
    }

    /// Returns the indentation that `spacing` specifies for a line of `layout`.
    pub(super) fn compute_indentation(&self, layout: &Layout, spacing: &Spacing) -> Vec<u8> {
        let step = match spacing.indent_level {
            0 => &[],
            _ => {
                *self.indentation_step.get_or_init(|| self.edited.notation.detect_indentation_step(self.edited.tree()))
            }
        };
        let alignment = if spacing.has_line_break() { spacing.blanks } else { &[] };
        [layout.base_indentation, &step.repeat(spacing.indent_level.into()), alignment].concat()
    }

    pub(super) fn get_source_indentation(&self, offset: u32) -> Vec<u8> {
        let tree = self.edited.tree();
        self.edited.notation.get_indentation(tree, slice_from_line_start(tree.source(), offset)).into_owned()
    }

    /// Returns the indentation that the source line at `offset` has when it is copied now.
    pub(super) fn get_shifted_indentation(&self, offset: u32) -> Vec<u8> {
        self.output.shift.apply_to(&self.get_source_indentation(offset))
    }
}
