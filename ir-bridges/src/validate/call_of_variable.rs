//! Refuses an edit that introduces a call of a function whose name a local variable shadows.

use std::marker::PhantomData;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::Namespace;
use crate::kinds::CALL;
use crate::validate::names::{NameMapping, NameRules};
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct CallOfVariable<L>(pub PhantomData<L>);

impl<L: NameRules> EditCheck for CallOfVariable<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let Some(mapping) = context.get_name_mapping::<L>() else { return Vec::new() };
        let tree = context.new.tree();
        let callees =
            tree.kinds().filter(|&(_, kind)| kind == CALL).filter_map(|(call, _)| CALL::get_callee(tree, call));
        let names = callees.filter(|&callee| tree.kind(callee) == Kind::ATOM);
        names.filter_map(|callee| check_callee::<L>(context, mapping, callee)).collect()
    }
}

fn check_callee<L: NameRules>(context: &OutputContext, mapping: &NameMapping, callee: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let edit = context.get_trace(callee).edit.filter(|&edit| context.is_rule_edit(edit))?;
    if mapping.must_keep_symbol(context, callee) {
        return None;
    }
    let declaration = mapping.resolve_new_local(context, callee)?;
    let is_variable_use = declaration.name != callee
        && declaration.namespace != Namespace::MacroParameter
        && L::is_variable(tree, &mapping.new_scopes, declaration);
    if !is_variable_use {
        return None;
    }
    // The call is intended if the rule declares the variable, or if the matched code calls it too.
    let text = tree.text(callee);
    if context.get_trace(declaration.name).edit == Some(edit) || matches_call_of(context, edit, text) {
        return None;
    }
    let line = context.get_source_line(declaration.name);
    Some(Refusal { edit, violation: Violation::CallOfVariable { name: decode_name(text), line } })
}

fn matches_call_of(context: &OutputContext, edit: usize, name: &[u8]) -> bool {
    let tree = context.old.tree();
    let is_callee = |node| {
        tree.parent(node).is_some_and(|call| tree.kind(call) == CALL && tree.index_in_parent(node) == CALL::CALLEE)
    };
    let mut matched = context.edits.all[edit].range.nodes(tree).flat_map(|node| tree.subtree(node));
    matched.any(|node| tree.kind(node) == Kind::ATOM && tree.text(node) == name && is_callee(node))
}
