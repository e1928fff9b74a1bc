//! Refuses an edit whose pattern matches a macro that expands to several arguments as one argument.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::bridge::Arguments;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Edit;
use rwc_matcher::ir::{Among, taken_alone};
use rwc_matcher::term::{Kind, NodeId, Term};

use crate::kinds::CALL;
use crate::print::format_snippet;
use crate::validate::{EditCheck, EditContext, Enforcement};

pub struct MacroArity;

impl EditCheck for MacroArity {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_edit(&self, context: &EditContext, edit: &Edit) -> Option<Violation> {
        let tree = context.document.tree();
        let matched: Vec<_> = edit.range.nodes(tree).collect();
        let mut single_matches = edit.arms.iter().flat_map(|arm| taken_alone(&arm.arm.pattern, tree, &matched));
        let (argument, _) = single_matches.find(|&(node, among)| is_miscounted(context, edit, node, among))?;
        let text = tree.source()[tree.span(argument)].trim_start_with(|character| "# ".contains(character));
        Some(Violation::MacroArity { argument: format_snippet(text) })
    }
}

/// Whether `argument` may expand to several arguments, and the result of `edit` depends on their number.
fn is_miscounted(context: &EditContext, edit: &Edit, argument: NodeId, among: Among) -> bool {
    let document = context.document;
    let tree = document.tree();
    let Some(call) = tree.parent(argument).filter(|&call| tree.kind(call) == CALL) else { return false };
    if CALL::get_callee(tree, call) == Some(argument) {
        return false;
    }
    let get_result_subterms = || edit.result.iter().flat_map(|&result| document.terms.subterms(result));
    match (context.notation.arguments_in(document, argument), among) {
        (Arguments::One, _) | (Arguments::AsManyAsNeeded, Among::FixedNumber) => false,
        _ if get_result_subterms().any(|term| term.source() == Some(call)) => false,
        (_, Among::Leading) => !get_result_subterms().any(|term| has_same_trailing_arguments(document, term, argument)),
        _ => true,
    }
}

/// Whether `term` is a call that ends with `first_argument` and the source arguments after it. The boundaries between
/// those arguments are then irrelevant.
fn has_same_trailing_arguments(document: &Document, term: Term, first_argument: NodeId) -> bool {
    let tree = document.tree();
    let siblings = std::iter::successors(Some(first_argument), |&argument| tree.next_sibling(argument));
    let arguments: Vec<_> = siblings.filter(|&argument| tree.kind(argument) != Kind::NONE).map(Term::from).collect();
    document.terms.kind(term) == CALL && CALL::get_arguments(&document.terms, term).ends_with(&arguments)
}
