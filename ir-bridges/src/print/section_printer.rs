//! Runs the stages of the printer on one section. If the output does not parse back to the edited terms, it finds the
//! responsible edits by bisection.

use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ParseDifference, Violation};
use rwc_matcher::edit::{Edit, FullParseRequired, Patch, Refusal, Replacement, apply_patches};
use rwc_matcher::term::{Kind, Span, Term, Tree};
use rwc_matcher::text::find_line_start;

use super::apply::{EditedTree, FileEdits, Placement, is_identity};
use super::emit::{Buffer, IndentationStep, WriteReport, Writer};
use super::insert::PrintedPlacement;
use super::notation::Notation;
use super::observer::{CodeMovement, PrintObserver, Relocation};
use super::regions::{ReprintRegion, find_file_regions};
use super::reparse::{PrintedText, RoundTripMismatch, reparse_output};
use super::sections::{EditedSection, has_skipped_sections};
use super::snippet::format_snippet;
use super::standalone::format_terms;

/// The result of printing one or more sections. If there are `refusals`, the other fields are incomplete.
#[derive(Default)]
pub struct PrintedSections {
    pub(super) patches: Vec<Patch>,
    /// The new text of each edit, by its index. It is `None` if the text is unchanged.
    pub(super) replacements: Vec<(usize, Option<Replacement>)>,
    pub(super) placements: Vec<PrintedPlacement>,
    pub refusals: Vec<Refusal>,
}

impl PrintedSections {
    pub(super) fn append(&mut self, other: PrintedSections) {
        self.patches.extend(other.patches);
        self.replacements.extend(other.replacements);
        self.placements.extend(other.placements);
        self.refusals.extend(other.refusals);
    }
}

pub struct SectionPrinter<'p> {
    pub notation: &'p dyn Notation,
    pub edits: &'p FileEdits<'p>,
    pub observer: &'p dyn PrintObserver,
    pub section: &'p EditedSection,
    pub indentation_step: &'p IndentationStep,
}

enum PrintError {
    Refused(Vec<Refusal>),
    Mismatched(Vec<RoundTripMismatch>),
    Incomplete(FullParseRequired),
}

impl SectionPrinter<'_> {
    pub fn print_section(&self, document: &mut Document) -> Result<PrintedSections, FullParseRequired> {
        if self.section.top_level_items.iter().any(|&item| document.tree().kind(item) == Kind::SKIPPED) {
            return Err(FullParseRequired);
        }
        let refusals = match self.print_edits(document, &self.section.edits) {
            Ok(mut printed) => {
                self.add_missing_replacements(document, &mut printed);
                return Ok(printed);
            }
            Err(PrintError::Incomplete(error)) => return Err(error),
            Err(PrintError::Refused(refusals)) => refusals,
            Err(PrintError::Mismatched(mismatches)) => {
                let mut refusals = Vec::new();
                for RoundTripMismatch { candidate_edits, difference } in &mismatches {
                    let candidates = if candidate_edits.is_empty() { &self.section.edits } else { candidate_edits };
                    self.bisect_edits(document, candidates, difference, &mut refusals);
                }
                refusals
            }
        };
        Ok(PrintedSections { refusals, ..PrintedSections::default() })
    }

    /// Prints the section with only `active_edits` applied.
    fn print_edits(&self, document: &mut Document, active_edits: &[usize]) -> Result<PrintedSections, PrintError> {
        let mut edited = EditedTree::new(document, self.notation, self.edits.all, active_edits);
        let file = edited.apply_to_file(&self.section.top_level_items);
        fail_on_refusals(std::mem::take(&mut edited.refusals))?;
        fail_on_refusals(self.observer.inspect_edited_tree(&edited))?;
        // The destination of a placement, and whether it is a duplicate, depend on the `#if` lines of other sections.
        if !edited.placements.is_empty() && has_skipped_sections(edited.tree()) {
            return Err(PrintError::Incomplete(FullParseRequired));
        }

        let mut printed = PrintedSections::default();
        let mut relocated = Vec::new();
        for placement in &edited.placements {
            let (text, report) = self.print_placement(&edited, placement, &relocated)?;
            relocated.extend(report.reused_statements);
            relocated.sort();
            printed.replacements.extend(report.replacements);
            printed.placements.push(PrintedPlacement { placement: placement.clone(), text });
        }
        let EditedSection { span, top_level_items, .. } = self.section;
        let mut writer = Writer::new(&edited, *span, self.indentation_step);
        writer.relocated = &relocated;
        writer.current_edit = edited.get_author(file);
        writer.write_span(*span, &find_file_regions(&edited, file, top_level_items, *span));
        let (buffer, report) = self.finish_writer(&edited, writer, None)?;
        printed.patches = buffer.compute_patches();
        printed.replacements.extend(report.replacements);

        let changes_terms = |&edit: &usize| !is_identity(edited.terms(), &self.edits.all[edit]);
        if !printed.patches.is_empty() || active_edits.iter().any(changes_terms) {
            self.verify_output(&edited, file, self.get_section_text(edited.tree(), &printed.patches))?;
        }
        Ok(printed)
    }

    /// Returns the text of `placement`, without a final line ending.
    fn print_placement(
        &self,
        edited: &EditedTree,
        placement: &Placement,
        relocated: &[Span],
    ) -> Result<(Vec<u8>, WriteReport), PrintError> {
        let tree = edited.tree();
        let anchor_span = tree.span(placement.anchor);
        let offset = find_line_start(tree.source(), anchor_span.start);
        let mut writer = Writer::new(edited, Span::empty(offset), self.indentation_step);
        writer.current_edit = Some(placement.edit);
        writer.relocated = relocated;
        writer.reuse_scope = Some(placement.get_destination_context(tree));
        writer.indent_like(offset);
        let items = edited.get_items(placement.code).into_owned();
        writer.write_span(Span::empty(offset), &[ReprintRegion::for_insertion(offset, placement.code, items)]);
        let (buffer, report) = self.finish_writer(edited, writer, Some(placement))?;
        let text = buffer.as_bytes().trim_ascii_end();
        let output = PrintedText { text: [text, b"\n"].concat(), old_span: anchor_span, parsed: None };
        self.verify_output(edited, placement.code, output)?;
        Ok((text.to_vec(), report))
    }

    /// Returns the postprocessed output of `writer`, unless the writer or the observer refuses an edit.
    fn finish_writer<'a>(
        &self,
        edited: &EditedTree,
        writer: Writer<'_, 'a>,
        placement: Option<&Placement>,
    ) -> Result<(Buffer<'a>, WriteReport), PrintError> {
        let (mut buffer, mut report) = writer.finish();
        let relocation = placement.map(|placement| Relocation {
            edit: placement.edit,
            destination_context: placement.get_destination_context(edited.tree()),
            statements: &report.reused_statements,
        });
        let movement = CodeMovement { unaligned_regions: &report.unaligned_regions, relocation };
        report.refusals.extend(self.observer.inspect_movement(edited.document, &movement));
        fail_on_refusals(std::mem::take(&mut report.refusals))?;
        buffer.postprocess(|output| self.notation.postprocess_lines(edited.document, output));
        Ok((buffer, report))
    }

    /// Applies `patches` to the section's source, so that what is verified is exactly what will be written.
    fn get_section_text(&self, tree: &Tree, patches: &[Patch]) -> PrintedText {
        let old_span = self.section.span;
        let make_relative = |Patch { span, text }: &Patch| Patch {
            span: Span::new(span.start - old_span.start, span.end - old_span.start),
            text: text.clone(),
        };
        let relative_patches: Vec<_> = patches.iter().map(make_relative).collect();
        let text = apply_patches(&tree.source()[old_span], &relative_patches);
        let is_whole_file = old_span == tree.span(tree.root());
        let parsed = if is_whole_file { self.notation.parse_incrementally(tree, patches, &text) } else { None };
        PrintedText { text, old_span, parsed }
    }

    /// Checks that `output` parses as `file`, and that the observer accepts it.
    fn verify_output(&self, edited: &EditedTree, file: Term, output: PrintedText) -> Result<(), PrintError> {
        let reparsed = reparse_output(edited, self.edits, file, output).map_err(PrintError::Mismatched)?;
        fail_on_refusals(self.observer.inspect_output(edited.document, &reparsed))
    }

    /// Refuses the `candidates` that cause a mismatch on their own. If they only cause it together, refuses them all.
    fn bisect_edits(
        &self,
        document: &mut Document,
        candidates: &[usize],
        difference: &ParseDifference,
        refusals: &mut Vec<Refusal>,
    ) {
        let previous_count = refusals.len();
        if candidates.len() > 1 {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            for half in [first, second] {
                if let Err(PrintError::Mismatched(mismatches)) = self.print_edits(document, half) {
                    self.bisect_edits(document, half, &mismatches[0].difference, refusals);
                }
            }
        }
        if refusals.len() > previous_count {
            return;
        }
        for &edit in candidates {
            let replacement = format_snippet(&format_terms(self.notation, document, &self.edits.all[edit].result));
            let violation = Violation::RoundTripMismatch { replacement, difference: difference.clone() };
            refusals.push(Refusal { edit, violation });
        }
    }

    /// Adds the text of each edit that has changed the source without having its own region. That happens if an
    /// enclosing node was reprinted, or if all its changes are inside a copy of the node that it replaces.
    fn add_missing_replacements(&self, document: &mut Document, printed: &mut PrintedSections) {
        let PrintedSections { patches, replacements, placements, .. } = printed;
        replacements.retain(|(edit, text)| text.is_some() || is_identity(&document.terms, &self.edits.all[*edit]));
        let edits_with_text: FxHashSet<_> = replacements.iter().map(|&(edit, _)| edit).collect();
        let edits_with_placement: FxHashSet<_> = placements.iter().map(|printed| printed.placement.edit).collect();
        for &edit in self.section.edits.iter().filter(|edit| !edits_with_text.contains(edit)) {
            let Edit { range, result, .. } = &self.edits.all[edit];
            let span = range.span(document.tree());
            let next_patch = patches.get(patches.partition_point(|patch| patch.span.end < span.start));
            if edits_with_placement.contains(&edit) || next_patch.is_some_and(|patch| patch.span.start <= span.end) {
                replacements.push((edit, Some(format_terms(self.notation, document, result).into())));
            }
        }
    }
}

fn fail_on_refusals(refusals: Vec<Refusal>) -> Result<(), PrintError> {
    if refusals.is_empty() { Ok(()) } else { Err(PrintError::Refused(refusals)) }
}
