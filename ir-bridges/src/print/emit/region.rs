//! Writes one region: renders its terms, aligns the tokens with the original text, and writes them.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{NodeId, Span};
use rwc_matcher::text::starts_line;

use super::layout::Layout;
use super::writer::{UnalignedRegion, Writer};
use crate::kinds::LABEL;
use crate::print::align::{Aligner, CrossesDirective, OriginalText, SourceBounds, align_tokens, select_original_text};
use crate::print::regions::{ReprintMode, ReprintRegion};
use crate::print::render::{RenderContext, RenderedTokens, render_region};

/// Limits the search for a line ending, which would be quadratic for nested regions in one very long line.
const MAX_SCANNED_LINE_LENGTH: usize = 1 << 10;
/// Limits the search for an enclosing directive, which would be quadratic in a long `else if` chain.
const MAX_DIRECTIVE_DEPTH: usize = 256;

impl<'a> Writer<'_, 'a> {
    /// Copies `available` up to `region`, and writes the region. Returns the source offset to continue at.
    pub(super) fn write_region(&mut self, region: &ReprintRegion, available: Span) -> u32 {
        let edited = self.edited;
        let node = region.range.map_or(edited.tree().root(), |range| range.first);
        let outer_edit = self.current_edit;
        let outer_in_directive = self.in_directive;
        let outer_region_start = std::mem::replace(&mut self.output.region_start, region.span.start);
        self.current_edit = region.edit.or(outer_edit);
        self.in_directive |= outer_edit.is_none() && self.is_in_directive(node);

        let context = RenderContext { node, is_multiline: self.is_multiline(region), in_directive: self.in_directive };
        let mut new = render_region(edited, region, context);
        let bounds = SourceBounds { available, reuse_scope: self.reuse_scope.take(), relocated: self.relocated };
        let original = select_original_text(edited, region, &mut new, bounds);
        let span = original.tokens.span;
        self.output.copy_source(Span::new(available.start, span.start.max(available.start)));
        if self.in_directive
            && span.start > available.start
            && edited.notation.needs_blank_before(edited.document, node)
        {
            self.output.write_blanks(b" ");
        }
        self.write_rendered(region, &original, &new);
        if self.removes_trailing_label(region) {
            self.output.require_line_break(self.get_shifted_indentation(span.end));
        }

        self.current_edit = outer_edit;
        self.in_directive = outer_in_directive;
        self.output.region_start = outer_region_start;
        span.end
    }

    /// Writes `new` in place of `original`, or reports why that is impossible.
    fn write_rendered(&mut self, region: &ReprintRegion, original: &OriginalText<'a>, new: &RenderedTokens<'a>) {
        let old = &original.tokens;
        if let Some(cause) = &new.error {
            for edit in self.find_responsible_edits(old.span) {
                self.report
                    .refusals
                    .push(Refusal { edit, violation: Violation::UnprintableTerm { cause: cause.clone() } });
            }
            return;
        }
        let alignment = match align_tokens(&Aligner::new(self.edited, old, new)) {
            Ok(alignment) => alignment,
            Err(CrossesDirective) => {
                for edit in self.find_responsible_edits(old.span) {
                    self.report.unaligned_regions.push(UnalignedRegion { edit, span: old.span });
                }
                return;
            }
        };
        let base_indentation = self.compute_base_indentation(region, original);
        let start = self.output.buffer.as_bytes().len();
        let is_changed =
            self.write_tokens(&Layout { old, new, alignment: &alignment, base_indentation: &base_indentation });
        if let Some(edit) = region.edit.filter(|_| region.mode != ReprintMode::Delete) {
            let bytes = self.output.buffer.as_bytes().trim_ascii_end();
            let text_length = bytes[start.min(bytes.len())..].trim_ascii_start().len();
            self.edit_ranges.push((edit, is_changed.then_some(bytes.len() - text_length..bytes.len())));
        }
    }

    /// Returns the edit that is being written, or else the edits that require `span` to be reprinted.
    fn find_responsible_edits(&self, span: Span) -> Vec<usize> {
        if let Some(edit) = self.current_edit {
            return vec![edit];
        }
        let tree = self.edited.tree();
        let inner_edits = self.edited.applied_edits.iter().filter(|applied| span.contains(applied.range.span(tree)));
        inner_edits.map(|applied| applied.edit).collect()
    }

    /// Returns whether each statement of `region` gets its own line.
    fn is_multiline(&self, region: &ReprintRegion) -> bool {
        let source = self.edited.tree().source();
        self.edited.is_line_oriented()
            || starts_line(source, region.span.start)
            || source[region.span].iter().take(MAX_SCANNED_LINE_LENGTH).any(|&byte| byte == b'\n')
    }

    fn is_in_directive(&self, node: NodeId) -> bool {
        let mut ancestors = self.edited.tree().ancestors(node).take(MAX_DIRECTIVE_DEPTH);
        ancestors.any(|ancestor| self.edited.is_directive(ancestor.into()))
    }

    /// Returns the indentation of level 0 for the new lines of `region`.
    fn compute_base_indentation(&self, region: &ReprintRegion, original: &OriginalText) -> Vec<u8> {
        let tree = self.edited.tree();
        let starts_later_line = |&node: &NodeId| {
            let start = tree.span(node).start;
            start > region.span.start && starts_line(tree.source(), start)
        };
        let reference_node = match region.range {
            Some(range) if original.adds_braces => tree.parent(range.first),
            Some(range) => self.find_first_code(range).filter(starts_later_line),
            None => None,
        };
        match reference_node {
            Some(node) => self.get_shifted_indentation(tree.span(node).start),
            None => self.output.get_line_indentation(),
        }
    }

    /// Returns whether `region` ended with a label and no longer does. The statement that shared the label's line then
    /// needs a new line.
    fn removes_trailing_label(&self, region: &ReprintRegion) -> bool {
        let edited = self.edited;
        edited.is_line_oriented()
            && region.range.is_some_and(|range| edited.tree().kind(range.last) == LABEL)
            && edited.flatten_items(&region.items).last().is_some_and(|&last| edited.get_kind(last) != LABEL)
    }
}
