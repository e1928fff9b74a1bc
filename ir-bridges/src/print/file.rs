//! The steps of printing the edits of one file. The caller runs its checks between them.

use rwc_matcher::Document;
use rwc_matcher::edit::{Edit, FullParseRequired, Printed, apply_patches};

use super::apply::FileEdits;
use super::emit::IndentationStep;
use super::insert::{collect_ensure_requests, insert_ensured_fragments, insert_placements};
use super::notation::Notation;
use super::observer::PrintObserver;
use super::section_printer::{PrintedSections, SectionPrinter};
use super::sections::{find_edited_sections, has_skipped_sections};

/// Prints an edit of the whole file that changes none of its terms. Returns `None` for all other `edits`.
pub fn print_whole_file_edit(notation: &dyn Notation, document: &Document, edits: &[Edit]) -> Option<Printed> {
    let [edit] = edits else { return None };
    let patches = notation.compute_whole_file_patches(document, edit)?;
    let replacement = (!patches.is_empty()).then(|| apply_patches(document.tree().source(), &patches).into());
    Some(Printed::Done { patches, replacements: vec![replacement], emitted: Vec::new() })
}

/// Prints each edited section, and reports the intermediate results to `observer`.
pub fn print_sections(
    notation: &dyn Notation,
    document: &mut Document,
    edits: &FileEdits,
    observer: &dyn PrintObserver,
) -> Result<PrintedSections, FullParseRequired> {
    let indentation_step = &IndentationStep::new();
    let mut printed = PrintedSections::default();
    for section in &find_edited_sections(document.tree(), edits.all) {
        let printer = SectionPrinter { notation, edits, observer, section, indentation_step };
        printed.append(printer.print_section(document)?);
    }
    Ok(printed)
}

/// Completes `sections`, which have no refusals, with the placements and the `ensure` fragments of `edits`.
pub fn add_insertions(
    notation: &dyn Notation,
    document: &Document,
    edits: &[Edit],
    sections: PrintedSections,
) -> Result<Printed, FullParseRequired> {
    let mut patches = sections.patches;
    let mut replacements = vec![None; edits.len()];
    for (edit, text) in sections.replacements {
        replacements[edit] = text;
    }
    let emitted = match insert_placements(document, sections.placements, &mut patches) {
        Ok(emitted) => emitted,
        Err(refusal) => return Ok(Printed::Refused(vec![refusal])),
    };
    let requests = collect_ensure_requests(edits, |edit| replacements[edit].is_some());
    if !requests.is_empty() && has_skipped_sections(document.tree()) {
        return Err(FullParseRequired);
    }
    Ok(match insert_ensured_fragments(notation, document, edits, &requests, &mut patches) {
        Ok(()) => Printed::Done { patches, replacements, emitted },
        Err(refusals) => Printed::Refused(refusals),
    })
}
