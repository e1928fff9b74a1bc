//! Refuses an edit that moves, adds or drops code across a preprocessor directive, which would change the
//! configurations in which that code is compiled.

use std::cmp::Reverse;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Span, Tree};

use crate::print::{CodeMovement, Relocation, UnalignedRegion, get_line_number};
use crate::validate::{EditCheck, Enforcement};

pub struct DirectiveCrossing;

impl EditCheck for DirectiveCrossing {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_movement(&self, document: &Document, movement: &CodeMovement) -> Vec<Refusal> {
        let tree = document.tree();
        let build_refusal = |edit, offset| Refusal {
            edit,
            violation: Violation::DirectiveCrossing { line: get_line_number(document, offset) },
        };
        let mut refusals = Vec::new();
        for &UnalignedRegion { edit, span } in movement.unaligned_regions {
            refusals.push(build_refusal(edit, find_first_directive(tree, span)));
        }
        if let Some(relocation) = &movement.relocation
            && let Some(directive) = find_crossed_directive(tree, relocation)
        {
            refusals.push(build_refusal(relocation.edit, directive));
        }
        refusals
    }
}

/// The offset of the first directive in `span`, or else the start of `span`.
fn find_first_directive(tree: &Tree, span: Span) -> u32 {
    let directive = tree.trivia_in(span).iter().find(|trivia| trivia.kind.is_directive());
    directive.map_or(span.start, |directive| directive.span.start)
}

/// The offset of the directive that opens the branch of a relocated statement, if that is not the destination's.
fn find_crossed_directive(tree: &Tree, relocation: &Relocation) -> Option<u32> {
    let context = relocation.destination_context;
    let is_in_other_branch = |&offset: &u32| !tree.get_branches().are_in_same_branch(context.start, offset);
    let mut statements = relocation.statements.to_vec();
    statements.sort_by_key(|statement| (statement.start, Reverse(statement.end)));
    let mut previous_end = context.start;
    for statement in statements {
        if !context.overlaps(statement) || statement.start < previous_end {
            continue;
        }
        if let Some(edge) = [statement.start, statement.end].into_iter().find(is_in_other_branch) {
            let branches = tree.get_branches();
            return Some(branches.find_innermost(edge).map_or(edge, |branch| branches[branch].opening.start));
        }
        previous_end = statement.end;
    }
    None
}
