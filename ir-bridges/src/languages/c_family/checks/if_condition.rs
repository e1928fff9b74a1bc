//! Refuses an edit that writes anything but integers, macros and operators into the condition of an `#if`.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::languages::c_family::CONDITIONS;
use crate::languages::c_family::analysis::assumptions::nature;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::find_macros;
use crate::languages::c_family::text::is_in_capitals;
use crate::preprocessor::Extent;
use crate::print::c_like::is_binary;
use crate::print::format_snippet;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct IfCondition;

impl EditCheck for IfCondition {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn is_relevant(&self, document: &Document, _edit: &Edit) -> bool {
        document.tree().dialect() == CONDITIONS
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        tree.subtree(tree.root()).filter_map(|node| check_node(context, node)).collect()
    }
}

fn check_node(context: &OutputContext, node: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let trace = context.get_trace(node);
    let edit = trace.edit.filter(|_| trace.origin.is_none())?;
    if is_in_macro_argument(tree, node) || is_evaluable(context, node, edit) {
        return None;
    }
    let expression = format_snippet(&tree.source()[tree.span(node)]);
    Some(Refusal { edit, violation: Violation::InvalidIfCondition { expression } })
}

fn is_in_macro_argument(tree: &Tree, node: NodeId) -> bool {
    let is_argument = |inner| {
        tree.parent(inner).is_some_and(|call| tree.kind(call) == CALL) && tree.index_in_parent(inner) > CALL::CALLEE
    };
    std::iter::once(node).chain(tree.ancestors(node)).any(is_argument)
}

fn is_evaluable(context: &OutputContext, node: NodeId, edit: usize) -> bool {
    let tree = context.new.tree();
    let must_be_name = tree.parent(node).is_some_and(|parent| match tree.kind(parent) {
        DIRECTIVE => tree.text(tree.children(parent)[DIRECTIVE::TOKENS_START]).ends_with(b"def"),
        kind => matches!(kind, PREFIXED | CALL),
    });
    match tree.kind(node) {
        Kind::ATOM => may_be_macro(context, node, context.edits.all[edit].range.first),
        _ if must_be_name => false,
        Kind::INTEGER | CHARACTER | CALL | CONDITIONAL | NEGATE | POSITIVE | LOGICAL_NOT | BIT_NOT => true,
        kind => is_binary(kind),
    }
}

/// The definition of a macro may be invisible, so a plausible name is accepted unless it is declared as something else.
fn may_be_macro(context: &OutputContext, name: NodeId, location: NodeId) -> bool {
    let text = context.new.tree().text(name);
    if !find_macros(context.old, location, text).is_empty() {
        return true;
    }
    let is_plausible = is_in_capitals(text) || replaces_another_name(context, name);
    is_plausible && nature(context.old, text, context.old.tree().span(location).start, Extent::Project).is_none()
}

/// Whether `name` replaces another name, or its call replaces the call of another name.
fn replaces_another_name(context: &OutputContext, name: NodeId) -> bool {
    let old_tree = context.old.tree();
    let tree = context.new.tree();
    let is_rewritten_call = |&call: &NodeId| tree.kind(call) == CALL && context.get_trace(name).replaces.is_none();
    let usage = tree.parent(name).filter(is_rewritten_call).unwrap_or(name);
    let replaced = context.get_trace(usage).replaces.filter(|&replaced| old_tree.kind(replaced) == tree.kind(usage));
    replaced.is_some_and(|replaced| {
        let old_name = old_tree.text(CALL::get_callee(old_tree, replaced).unwrap_or(replaced));
        !tree.subtree(usage).any(|node| tree.kind(node) == Kind::ATOM && tree.text(node) == old_name)
    })
}
