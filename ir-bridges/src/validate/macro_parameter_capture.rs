//! Refuses an edit inside a macro definition that introduces a name which is a parameter of that macro.

use std::marker::PhantomData;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::Kind;

use super::WrittenIdentifier;
use crate::analysis::scopes::Namespace;
use crate::validate::names::{NameMapping, NameRules};
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct MacroParameterCapture<L>(pub PhantomData<L>);

impl<L: NameRules> EditCheck for MacroParameterCapture<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let Some(mapping) = context.get_name_mapping::<L>() else { return Vec::new() };
        let identifiers = context.get_written_identifiers().iter();
        identifiers.filter_map(|identifier| check_identifier(context, mapping, identifier)).collect()
    }
}

fn check_identifier(context: &OutputContext, mapping: &NameMapping, identifier: &WrittenIdentifier) -> Option<Refusal> {
    let &WrittenIdentifier { node, edit, .. } = identifier;
    let parameter = mapping.resolve_new_local(context, node)?;
    let is_parameter_use = parameter.namespace == Namespace::MacroParameter && parameter.name != node;
    if !is_parameter_use || !context.is_rule_edit(edit) || mapping.must_keep_symbol(context, node) {
        return None;
    }
    // The use is intended if the rule generates the parameter list, or if its pattern names the parameter.
    let text = context.new.tree().text(node);
    if context.get_trace(parameter.name).edit == Some(edit) || replaces_identifier(context, edit, text) {
        return None;
    }
    let line = context.get_source_line(parameter.name);
    Some(Refusal { edit, violation: Violation::MacroParameterCapture { name: decode_name(text), line } })
}

fn replaces_identifier(context: &OutputContext, edit: usize, text: &[u8]) -> bool {
    let tree = context.old.tree();
    let mut matched = context.edits.all[edit].range.nodes(tree).flat_map(|node| tree.subtree(node));
    matched.any(|node| tree.kind(node) == Kind::ATOM && tree.text(node) == text && !context.is_unchanged(node))
}
