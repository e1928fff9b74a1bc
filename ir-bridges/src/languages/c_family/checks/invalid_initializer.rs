//! Refuses an edit after which a variable has an initializer that its specifiers or its type forbid.

use rwc_matcher::diagnostics::{UninitializableVariable, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId};

use super::constant_expressions::is_variably_modified;
use super::specifiers::{find_initializer, find_specifier, is_at_file_scope};
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct InvalidInitializer;

impl EditCheck for InvalidInitializer {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let check_variable = |(node, _)| {
            let value = find_initializer(tree, node)?;
            let edit = context.find_edit_in(node)?;
            let variable = classify_variable(context, node, value)?;
            let name = context.format_node(VARIABLE::get_name(tree, node)?);
            Some(Refusal { edit, violation: Violation::InvalidInitializer { name, variable } })
        };
        tree.kinds().filter(|&(_, kind)| kind == VARIABLE).filter_map(check_variable).collect()
    }
}

/// Returns `None` if `value` may initialize `variable`.
fn classify_variable(context: &OutputContext, variable: NodeId, value: NodeId) -> Option<UninitializableVariable> {
    let tree = context.new.tree();
    let type_kind = tree.kind(VARIABLE::get_of(tree, variable)?);
    let is_c = !is_cpp(&context.new.terms);
    let is_aggregate = type_kind == ARRAY || (is_c && matches!(type_kind, STRUCT | UNION));
    let is_empty_list = tree.kind(value) == ELEMENTS && tree.size(value) == 1;
    if becomes_extern_definition(context, variable) {
        Some(UninitializableVariable::Extern)
    } else if tree.kind(tree.parent(variable)?) == PARAMETER_DECLARATIONS {
        Some(UninitializableVariable::Argument)
    } else if is_aggregate && matches!(tree.kind(value), Kind::INTEGER | REAL | CHARACTER) {
        Some(UninitializableVariable::Aggregate)
    } else if is_c && type_kind == ARRAY && !is_empty_list && is_new_variable_length_array(context, variable) {
        Some(UninitializableVariable::VariableLengthArray)
    } else {
        None
    }
}

/// At file scope, an initializer turns an `extern` declaration into a definition. That is valid if the rule writes both.
fn becomes_extern_definition(context: &OutputContext, variable: NodeId) -> bool {
    let tree = context.new.tree();
    let Some(keyword) = find_specifier(tree, variable, b"extern") else { return false };
    let old_tree = context.old.tree();
    let old_variable = context.get_trace(keyword).origin.and_then(|origin| old_tree.ancestors(origin).nth(1));
    let was_declaration = old_variable.is_some_and(|old| find_initializer(old_tree, old).is_none());
    was_declaration || tree.parent(variable).is_some_and(|parent| tree.kind(parent) == Kind::BLOCK)
}

fn is_new_variable_length_array(context: &OutputContext, variable: NodeId) -> bool {
    let tree = context.new.tree();
    let is_type_edited = VARIABLE::get_of(tree, variable).is_some_and(|of| context.find_edit_in(of).is_some());
    let is_edited = is_type_edited || context.get_trace(variable).edit.is_some();
    is_edited && !is_at_file_scope(tree, variable) && is_variably_modified(context, variable)
}
