//! Refuses an edit that puts a value where a statement or a procedure defines a variable.

use rwc_matcher::diagnostics::{LvalueUse, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Children, Kind, Term, Terms};

use crate::kinds::*;
use crate::languages::fortran::analysis::access::control_receives;
use crate::languages::fortran::analysis::types;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::create_expander;
use crate::languages::fortran::structure::keyword;
use crate::preprocessor::macros::MacroExpander;
use crate::print::{ChangedNode, EditedTree, Position};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes, decode_name};

pub struct Lvalue;

impl EditCheck for Lvalue {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_targets)
    }
}

fn check_targets(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let is_new =
        |target: &Term| target.source().is_none_or(|old| tree.tree().parent(old) != tree.get_original(node.term));
    let expander = create_expander(tree.document, node.location);
    let macro_targets = expander.iter().flat_map(|expander| collect_macro_targets(expander, tree.terms(), node.term));
    let mut targets = collect_targets(tree, node).into_iter().filter(is_new).chain(macro_targets);
    // `MacroNameCollision` reports a variable that is renamed to a macro.
    let get_expander = |target| expander.as_ref().filter(|_| !is_renamed_variable(tree, node.term, target));
    let value = targets.find_map(|target| find_value(tree.terms(), get_expander(target), target))?;
    let violation =
        Violation::NotAnLvalue { expression: tree.format_term(value), required_by: describe_use(tree, node.term) };
    Some(NodeViolation { term: value, violation })
}

/// Whether `target` is an identifier that replaces another identifier among the children of `parent`.
fn is_renamed_variable(tree: &EditedTree, parent: Term, target: Term) -> bool {
    let terms = tree.terms();
    let index = terms.children(parent).iter().position(|&child| child == target);
    let old_target =
        tree.get_original(parent).zip(index).and_then(|(old_parent, index)| tree.tree().child(old_parent, index));
    terms.kind(target) == Kind::ATOM && old_target.is_some_and(|old| tree.tree().kind(old) == Kind::ATOM)
}

/// The parts of `node` that must be variables.
fn collect_targets(tree: &EditedTree, node: &ChangedNode) -> Children {
    let terms = tree.terms();
    let term = node.term;
    match terms.kind(term) {
        ASSIGN | POINTER_ASSIGN | COUNTED_LOOP | COUNTER => terms.children(term).into_iter().take(1).collect(),
        CALL => collect_output_arguments(tree, node),
        OVERLAY => terms.children(term).into_iter().filter(|&object| terms.kind(object) != SHAPED).collect(),
        DATA_SET => terms.children(term).into_iter().filter(|&object| terms.kind(object) != VALUES).collect(),
        COMMAND if matches!(keyword(terms, term), b"allocate" | b"deallocate" | b"nullify") => {
            terms.children(term).into_iter().skip(1).filter_map(|part| find_allocation_target(terms, part)).collect()
        }
        IO => collect_io_targets(terms, term),
        _ => Children::new(),
    }
}

/// If `parent` is the call of a macro, the arguments that its expansion assigns to and that the source did not.
fn collect_macro_targets(expander: &MacroExpander, terms: &Terms, parent: Term) -> Children {
    let children = terms.children(parent);
    let is_new_target = |&(index, argument): &(usize, &Term)| {
        let usage = expander.find_argument_usage(Position { parent, first: children[0], index });
        usage.is_some_and(|usage| usage.requires_lvalue)
            && !argument.source().is_some_and(|old| expander.is_used_as_lvalue(old))
    };
    children.iter().enumerate().filter(is_new_target).map(|(_, &argument)| argument).collect()
}

fn find_allocation_target(terms: &Terms, part: Term) -> Option<Term> {
    match (terms.kind(part), &terms.children(part)[..]) {
        (KEYWORD, &[name, value]) => matches!(terms.text(name)?, b"stat" | b"errmsg").then_some(value),
        (TYPED, &[_, object]) => Some(object),
        _ => Some(part),
    }
}

fn collect_io_targets(terms: &Terms, statement: Term) -> Children {
    let statement_keyword = keyword(terms, statement);
    let children = terms.children(statement);
    let mut targets = Children::new();
    for control in terms.children(children[IO::CONTROLS]) {
        if let (KEYWORD, &[name, value]) = (terms.kind(control), &terms.children(control)[..])
            && terms.text(name).is_some_and(|name| control_receives(statement_keyword, name))
        {
            targets.push(value);
        }
    }
    if matches!(statement_keyword, b"read" | b"accept" | b"decode") {
        targets.extend_from_slice(&children[IO::ITEMS_START..]);
    }
    targets
}

/// The arguments for `intent(out)` and `intent(inout)`, if the interface of the callee is visible.
fn collect_output_arguments(tree: &EditedTree, call: &ChangedNode) -> Children {
    let terms = tree.terms();
    let children = terms.children(call.term);
    // Other files are read only if the call has a new value among its arguments.
    let callee = terms.text(children[CALL::CALLEE]).filter(|_| has_new_value_argument(tree, call.term));
    let Some(Ok(Some(routine))) = callee.map(|name| types::entity(tree.document, call.location, name)) else {
        return Children::new();
    };
    let is_output = |&(index, argument): &(usize, Term)| match terms.kind(argument) {
        KEYWORD => routine.outputs.iter().any(|(_, name)| terms.text(KEYWORD::get_name(terms, argument)) == Some(name)),
        _ => routine.outputs.iter().any(|&(position, _)| position == index),
    };
    let outputs = children.into_iter().skip(CALL::ARGUMENTS_START).enumerate().filter(is_output);
    outputs.map(|(_, argument)| get_argument_value(terms, argument)).collect()
}

fn has_new_value_argument(tree: &EditedTree, call: Term) -> bool {
    let terms = tree.terms();
    let is_value = |argument| !matches!(terms.kind(get_argument_value(terms, argument)), Kind::ATOM | CALL | MEMBER);
    let children = terms.children(call);
    let old_children = tree.get_original(call).map(|old_call| terms.children(old_call.into())).unwrap_or_default();
    let has_same_signature =
        old_children.len() == children.len() && old_children[CALL::CALLEE] == children[CALL::CALLEE];
    let was_value = |index: usize| has_same_signature && is_value(old_children[index]);
    children.iter().enumerate().any(|(index, &argument)| is_value(argument) && !was_value(index))
}

fn get_argument_value(terms: &Terms, argument: Term) -> Term {
    if terms.kind(argument) == KEYWORD { KEYWORD::get_value(terms, argument) } else { argument }
}

/// The part of `target` that is not a variable.
fn find_value(terms: &Terms, expander: Option<&MacroExpander>, target: Term) -> Option<Term> {
    match terms.kind(target) {
        Kind::ATOM | CALL if expander.is_some_and(|expander| !expander.is_lvalue(target)) => Some(target),
        Kind::ATOM | CALL | MEMBER | COINDEXED | COUNTER => None,
        IMPLIED_LOOP => terms
            .children(target)
            .into_iter()
            .find_map(|item| ensure_sufficient_stack(|| find_value(terms, expander, item))),
        _ => Some(target),
    }
}

fn describe_use(tree: &EditedTree, parent: Term) -> LvalueUse {
    let terms = tree.terms();
    let token: &[u8] = match terms.kind(parent) {
        ASSIGN | POINTER_ASSIGN => return LvalueUse::Assignment,
        CALL => return LvalueUse::Argument(tree.format_term(CALL::get_callee(terms, parent))),
        COUNTED_LOOP | COUNTER => b"do",
        OVERLAY => b"equivalence",
        DATA_SET => b"data",
        _ => keyword(terms, parent),
    };
    LvalueUse::Token(decode_name(token))
}
