//! Refuses an edit that introduces an assignment to a named constant, to an `intent(in)` argument, to the variable of
//! an enclosing loop, or to `f(i)` where `f` is not an array. The last would define a statement function.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ReadOnlyTarget, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::attributes::{find_symbol_attribute, get_first_leaf};
use crate::analysis::scopes::{Access, access};
use crate::kinds::{ASSIGN, CALL};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types;
use crate::languages::fortran::analysis::types::Nature;
use crate::languages::fortran::analysis::types::implicit::is_renamed_at_home;
use crate::languages::fortran::kinds::{COUNTED_LOOP, RANGE};
use crate::languages::fortran::structure::is_callee;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct ReadOnlyAssignment;

impl EditCheck for ReadOnlyAssignment {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let identifiers = context.new.tree().kinds().filter(|&(_, kind)| kind == Kind::ATOM);
        identifiers.filter_map(|(name, _)| check_identifier(context, name)).collect()
    }
}

fn check_identifier(context: &OutputContext, name: NodeId) -> Option<Refusal> {
    let trace = context.get_trace(name);
    let edit = trace.edit?;
    let was_written = || trace.origin.is_some_and(|old| access::<Fortran>(context.old, old, None) == Access::Write);
    if access::<Fortran>(context.new, name, None) != Access::Write || was_written() {
        return None;
    }
    let text = context.new.tree().text(name);
    let target = if replaces_array_by_function(context, name, edit) {
        ReadOnlyTarget::UndeclaredArray
    } else if matches!(types::nature(context.new, name, text), Ok(Nature::Constant { .. })) {
        ReadOnlyTarget::Constant
    } else if is_input_argument(context.new, name) {
        ReadOnlyTarget::InputArgument
    } else if is_active_loop_variable(context.new.tree(), name) && !context.is_renamed(name) {
        ReadOnlyTarget::LoopVariable
    } else {
        return None;
    };
    Some(Refusal { edit, violation: Violation::ReadOnlyTarget { name: decode_name(text), target } })
}

/// The target of an `intent(in)` pointer, and that of a pointer component, can be assigned to.
fn is_input_argument(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let intent = find_symbol_attribute(document, name, b"intent");
    intent.is_some_and(|intent| tree.text(NodeId(intent.0 - 1)) == b"in")
        && find_symbol_attribute(document, name, b"pointer").is_none()
        && is_assigned_directly(tree, name)
}

fn is_assigned_directly(tree: &Tree, name: NodeId) -> bool {
    let user = tree.ancestors(name).find(|&outer| tree.kind(outer) != CALL);
    user.is_some_and(|user| tree.kind(user) == ASSIGN)
}

fn is_active_loop_variable(tree: &Tree, name: NodeId) -> bool {
    let mut loops = tree.ancestors(name).filter(|&outer| tree.kind(outer) == COUNTED_LOOP);
    is_assigned_directly(tree, name) && loops.any(|outer| tree.text(get_first_leaf(tree, outer)) == tree.text(name))
}

/// Whether `name` is the callee of a function reference that replaces a variable or an array element.
fn replaces_array_by_function(context: &OutputContext, name: NodeId, edit: usize) -> bool {
    let tree = context.new.tree();
    let Some(call) =
        tree.parent(name).filter(|&call| is_callee(tree, name) && is_function_reference(context.new, call))
    else {
        return false;
    };
    let old_name = context.get_trace(name).replaces;
    let replaced =
        context.get_trace(call).replaces.or(old_name.and_then(|old_name| context.old.tree().parent(old_name)));
    replaced.is_some_and(|replaced| !is_function_reference(context.old, replaced))
        && !old_name.is_some_and(|old_name| is_renamed_at_home(context.old, &context.edits.all[edit], old_name))
}

fn is_function_reference(document: &Document, node: NodeId) -> bool {
    let tree = document.tree();
    tree.kind(node) == CALL
        && !has_range_subscript(tree, node)
        && matches!(types::is_array(document, node, node.into()), Ok(false))
}

pub fn has_range_subscript(tree: &Tree, call: NodeId) -> bool {
    tree.children_reversed(call).any(|subscript| tree.kind(subscript) == RANGE)
}
