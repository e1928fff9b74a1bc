//! Adds the `ensure` fragments of the rules that changed the file.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Patch, Refusal};
use rwc_matcher::term::Tree;

use crate::print::{Notation, get_line_number};

/// One `ensure` fragment, with the indices of the edits that request it.
pub struct EnsureRequest<'e> {
    pub fragment: &'e Tree,
    pub edits: Vec<usize>,
}

/// Returns the distinct `ensure` fragments of the `edits` whose index satisfies `is_effective`.
pub fn collect_ensure_requests<'e>(edits: &[Edit<'e>], is_effective: impl Fn(usize) -> bool) -> Vec<EnsureRequest<'e>> {
    let mut requests: Vec<EnsureRequest> = Vec::new();
    for (index, edit) in edits.iter().enumerate() {
        for fragment in edit.arms.iter().flat_map(|arm| &arm.ensures).filter(|_| is_effective(index)) {
            let text = fragment.source().trim_ascii();
            match requests.iter_mut().find(|request| request.fragment.source().trim_ascii() == text) {
                Some(request) => request.edits.push(index),
                None => requests.push(EnsureRequest { fragment, edits: vec![index] }),
            }
        }
    }
    requests
}

/// Adds the insertions for `requests` to `patches`.
pub fn insert_ensured_fragments(
    notation: &dyn Notation,
    document: &Document,
    edits: &[Edit],
    requests: &[EnsureRequest],
    patches: &mut Vec<Patch>,
) -> Result<(), Vec<Refusal>> {
    let mut insertions: Vec<Patch> = Vec::new();
    for request in requests {
        let refuse_all = |violation: Violation| -> Vec<Refusal> {
            request.edits.iter().map(|&edit| Refusal { edit, violation: violation.clone() }).collect()
        };
        // An error in one program unit must not refuse the edits in the others.
        let refuse_causes = |violation: Violation| {
            let check_edit = |&edit: &usize| {
                let violation =
                    notation.ensure_fragment(document, request.fragment, &[edits[edit].range.first]).err()?;
                Some(Refusal { edit, violation })
            };
            let refusals: Vec<_> = request.edits.iter().filter_map(check_edit).collect();
            if refusals.is_empty() { refuse_all(violation) } else { refusals }
        };
        let mut locations: Vec<_> = request.edits.iter().map(|&edit| edits[edit].range.first).collect();
        locations.sort_by_key(|&node| document.tree().span(node));
        for insertion in notation.ensure_fragment(document, request.fragment, &locations).map_err(refuse_causes)? {
            let span = insertion.span;
            if patches.iter().any(|patch| patch.span.start < span.end && span.start < patch.span.end) {
                return Err(refuse_all(Violation::InsertionConflict { line: get_line_number(document, span.start) }));
            }
            if !insertions.contains(&insertion) {
                insertions.push(insertion);
            }
        }
    }
    if !insertions.is_empty() {
        insertions.append(patches);
        insertions.sort_by_key(|patch| (patch.span.start, !patch.span.is_empty()));
        *patches = insertions;
    }
    Ok(())
}
