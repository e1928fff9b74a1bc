//! Refuses an edit that selects a component, an element or a substring from a function result or from an expression.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId};

use super::attributes::get_first_leaf;
use super::read_only_target::has_range_subscript;
use crate::kinds::*;
use crate::languages::fortran::analysis::types;
use crate::languages::fortran::kinds::*;
use crate::validate::names::may_add_declarations;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct InvalidDesignator;

impl EditCheck for InvalidDesignator {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let selections = context.new.tree().kinds().filter(|&(_, kind)| matches!(kind, MEMBER | CALL));
        selections.filter_map(|(node, _)| check_selection(context, node)).collect()
    }
}

fn check_selection(context: &OutputContext, selection: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let base = AnyAccess::get_base(tree, selection).filter(|&base| tree.kind(base) != Kind::ATOM)?;
    let is_new = context.get_trace(selection).origin.is_none() || context.get_trace(base).origin.is_none();
    let edit = context.get_trace(base).edit.filter(|_| is_new)?;
    let is_component = tree.kind(selection) == MEMBER;
    let is_valid = match tree.kind(base) {
        // Only a substring can follow subscripts.
        CALL => (is_component || has_range_subscript(tree, selection)) && !is_function_result(context, base),
        PARENTHESES | ELEMENTS | COMPLEX | REAL | Kind::INTEGER => false,
        _ => true,
    };
    let selection = if is_component { "a component" } else { "an element or a substring" };
    let violation = || Violation::InvalidDesignator { expression: context.format_node(base), selection };
    (!is_valid).then(|| Refusal { edit, violation: violation() })
}

fn is_function_result(context: &OutputContext, call: NodeId) -> bool {
    let tree = context.new.tree();
    let name = get_first_leaf(tree, call);
    let trace = context.get_trace(name);
    // The run may rename the array in its own file, or an ensured `use` statement may import it.
    let may_be_new_array = trace.origin.is_none()
        && (context.is_renamed(name) || trace.edit.is_some_and(|edit| may_add_declarations(&context.edits.all[edit])))
        && matches!(types::entity(context.new, name, tree.text(name)), Ok(None));
    !may_be_new_array
        && !has_range_subscript(tree, call)
        && matches!(types::is_array(context.new, call, call.into()), Ok(false))
}
