//! Refuses an edit that introduces an assignment to a constant, an array, a function or a string literal.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ReadOnlyTarget, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::analysis::scopes::Scopes;
use crate::languages::c_family::analysis::assumptions::declarer;
use crate::languages::c_family::analysis::headers::find_own_mentions;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::precedence::is_assignment;
use crate::languages::c_family::preprocessing::create_expander;
use crate::languages::c_family::{C, CONDITIONS};
use crate::preprocessor::macros::find_enclosing_definition;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct ReadOnlyAssignment;

impl EditCheck for ReadOnlyAssignment {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn is_relevant(&self, document: &Document, _edit: &Edit) -> bool {
        document.tree().dialect() != CONDITIONS
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let is_modification = |kind| is_assignment(kind) || (PRE_INCREMENT..=POST_DECREMENT).contains(&kind);
        let is_edited = |node: NodeId| {
            let first_leaf = NodeId(*tree.extent(node).start());
            context.get_trace(node).origin.is_none() || context.get_trace(first_leaf).replaces.is_some()
        };
        let assignments = tree.kinds().filter(|&(node, kind)| is_modification(kind) && is_edited(node));
        assignments.filter_map(|(assignment, _)| check_assignment(context, assignment)).collect()
    }
}

fn check_assignment(context: &OutputContext, assignment: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let operand =
        AnyUpdate::get_target(tree, assignment).filter(|&operand| matches!(tree.kind(operand), Kind::ATOM | STRING))?;
    let trace = context.get_trace(operand);
    let edit = trace.edit.or(context.get_trace(assignment).edit)?;
    let location = context.edits.all[edit].range.first;
    if trace.origin.is_some_and(|origin| create_expander(context.old, location).is_used_as_lvalue(origin)) {
        return None;
    }
    let target = classify_operand(context, location, operand)?;
    Some(Refusal { edit, violation: Violation::ReadOnlyTarget { name: decode_name(tree.text(operand)), target } })
}

/// Returns `None` if `operand`, which is written at the source node `location`, may be modifiable.
fn classify_operand(context: &OutputContext, location: NodeId, operand: NodeId) -> Option<ReadOnlyTarget> {
    let tree = context.new.tree();
    if tree.kind(operand) == STRING {
        return Some(ReadOnlyTarget::StringLiteral);
    }
    if let Some(declaration) = Scopes::of::<C>(context.new).resolve(tree, operand) {
        return classify_declarer(tree, declaration.declarer);
    }
    // A free name in a macro is resolved where the macro is used.
    if find_enclosing_definition(context.old, location).is_some() {
        return None;
    }
    let mentions = find_own_mentions(context.old, tree.text(operand), context.old.tree().span(location).start);
    let mut target = None;
    for mention in mentions.iter() {
        if let Some(node) = declarer(mention) {
            target = Some(classify_declarer(&mention.section.tree, node)?);
        }
    }
    target
}

fn classify_declarer(tree: &Tree, node: NodeId) -> Option<ReadOnlyTarget> {
    match (tree.kind(node), AnyDeclarer::get_declared_type(tree, node)) {
        (VARIABLE, Some(declared_type)) if tree.kind(declared_type) == ARRAY => Some(ReadOnlyTarget::Array),
        (VARIABLE | PARAMETER, Some(declared_type)) if is_const(tree, declared_type) => Some(ReadOnlyTarget::Constant),
        (ENUMERATOR, _) => Some(ReadOnlyTarget::Constant),
        (ROUTINE, _) => Some(ReadOnlyTarget::Function),
        _ => None,
    }
}

fn is_const(tree: &Tree, declared_type: NodeId) -> bool {
    tree.kind(declared_type) == QUALIFIED
        && tree.children_reversed(declared_type).any(|word| tree.kind(word) == WORD && tree.text(word) == b"const")
}
