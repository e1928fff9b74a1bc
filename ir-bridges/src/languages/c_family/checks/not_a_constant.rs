//! Refuses an edit that puts a variable or a call where C requires a constant expression.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ConstantUse, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::constant_expressions::{ConstantClass, NonConstantSearch, list_array_sizes};
use super::macro_free_names::get_first_token;
use super::specifiers::{find_initializer, has_static_storage, is_at_file_scope};
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::find_macros;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct NotAConstant;

impl EditCheck for NotAConstant {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    /// In C++, a call may be constant, and a static variable may have any initializer.
    fn is_relevant(&self, document: &Document, _edit: &Edit) -> bool {
        !is_cpp(&document.terms)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let nodes = context.new.tree().kinds();
        let candidates =
            nodes.filter(|&(_, kind)| matches!(kind, VARIABLE | TYPE_ALIAS | MEMBER_DECLARATION | CASE | ENUMERATOR));
        candidates.filter_map(|(node, _)| check_node(context, node)).collect()
    }
}

fn check_node(context: &OutputContext, node: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let old_tree = context.old.tree();
    let operands = list_constant_operands(tree, node);
    let edit = context.find_edit_in(node).filter(|_| !operands.is_empty())?;
    if tree.ancestors(node).any(|outer| tree.kind(outer) == MACRO_DEFINITION) {
        return None;
    }
    // What the source has in a constant expression is constant.
    let is_examined = |name| {
        let origin = context.get_trace(name).origin;
        origin.is_none_or(|origin| !is_in_constant_expression(old_tree, origin)) && !replaces_call(context, name)
    };
    operands.into_iter().find_map(|(operand, required_by)| {
        let class =
            if required_by == ConstantUse::Initializer { ConstantClass::Initializer } else { ConstantClass::Integer };
        let cause = NonConstantSearch::new(context, class, &is_examined).find_operand(operand)?;
        let violation = Violation::NotAConstant { expression: context.format_node(cause), required_by };
        Some(Refusal { edit: context.find_edit_in(cause).unwrap_or(edit), violation })
    })
}

/// Whether `name` is the callee of a call that replaces another one, which was no use of a known macro either.
fn replaces_call(context: &OutputContext, name: NodeId) -> bool {
    let old_tree = context.old.tree();
    let old_call = context.new.tree().parent(name).and_then(|call| context.find_old_node(call));
    old_call.filter(|&call| old_tree.kind(call) == CALL).is_some_and(|call| {
        find_macros(context.old, call, get_first_token(old_tree, call)).is_empty()
            && is_in_constant_expression(old_tree, call)
    })
}

fn is_in_constant_expression(tree: &Tree, node: NodeId) -> bool {
    let contains_node = |(operand, _): &(NodeId, ConstantUse)| tree.contains(*operand, node);
    tree.ancestors(node).any(|outer| list_constant_operands(tree, outer).iter().any(contains_node))
}

fn list_constant_operands(tree: &Tree, node: NodeId) -> Vec<(NodeId, ConstantUse)> {
    let list_sizes = || list_array_sizes(tree, node).map(|size| (size, ConstantUse::ArraySize));
    let get_last_child = |required_by| (NodeId(node.0 - 1), required_by);
    let is_in_function = || tree.ancestors(node).any(|outer| tree.kind(outer) == Kind::BLOCK);
    let mut operands: Vec<_> = match tree.kind(node) {
        CASE => tree.children_reversed(node).map(|value| (value, ConstantUse::CaseValue)).collect(),
        ENUMERATOR => vec![get_last_child(ConstantUse::Enumerator)],
        // GCC allows a variable-length member in a function.
        MEMBER_DECLARATION if is_in_function() => vec![get_last_child(ConstantUse::BitFieldWidth)],
        MEMBER_DECLARATION => list_sizes().chain([get_last_child(ConstantUse::BitFieldWidth)]).collect(),
        TYPE_ALIAS if is_at_file_scope(tree, node) => list_sizes().collect(),
        VARIABLE if has_static_storage(tree, node) => {
            list_sizes().chain(find_initializer(tree, node).map(|value| (value, ConstantUse::Initializer))).collect()
        }
        _ => Vec::new(),
    };
    operands.retain(|&(operand, _)| tree.kind(operand) != Kind::NONE);
    operands
}
