//! Refuses an edit after which a name from the source refers to another local declaration, or no longer to its own.

use std::marker::PhantomData;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::{Declaration, Namespace};
use crate::kinds::{TAG, TARGET};
use crate::validate::names::{NameMapping, NameRules};
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct NameCapture<L>(pub PhantomData<L>);

impl<L: NameRules> EditCheck for NameCapture<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let Some(mapping) = context.get_name_mapping::<L>() else { return Vec::new() };
        let tree = context.new.tree();
        let is_name =
            |&node: &NodeId| matches!(tree.kind(node), Kind::ATOM | TARGET | TAG) && !L::only_repeats(tree, node);
        let find_refusal = |name| {
            let refusal = check_name(context, mapping, name)?;
            let is_reference = context.get_trace(name).origin.is_none_or(|origin| L::is_reference(context.old, origin));
            is_reference.then_some(refusal)
        };
        tree.subtree(tree.root()).filter(is_name).filter_map(find_refusal).collect()
    }
}

fn check_name(context: &OutputContext, mapping: &NameMapping, name: NodeId) -> Option<Refusal> {
    if !mapping.must_keep_symbol(context, name) {
        return None;
    }
    let trace = context.get_trace(name);
    let is_copy = trace.origin.is_some();
    let old = mapping.resolve_old(context, name);
    let new = mapping.resolve_new_local(context, name);
    let old_local =
        old.filter(|old| mapping.old_scopes.is_local(old) && (new.is_some() || is_in_section(context, old)));
    let keeps_symbol = match (old_local, new) {
        (None, None) if is_copy && trace.edit.is_some() => keeps_macro_definition(context, mapping, name, old),
        (None, None) => true,
        // The rule declares a name that it captured from a use. The other uses show whether that captures anything.
        (_, Some(new)) if is_copy && new.entity == name => true,
        (Some(old), Some(new)) => mapping.is_same_symbol(context, old, new),
        _ => false,
    };
    if keeps_symbol {
        return None;
    }
    if let Some(refusal) = new.and_then(|new| find_colliding_rename(context, mapping, new)) {
        return Some(refusal);
    }
    let declaring_edit = new.and_then(|new| context.get_trace(new.name).edit);
    let capturing_edit = declaring_edit.filter(|&edit| is_copy || Some(edit) != trace.edit);
    let edit = capturing_edit.or(trace.edit).or_else(|| context.find_enclosing_edit(old_local?.name))?;
    let line = context.get_source_line(name);
    let name = decode_name(context.new.tree().text(name));
    let violation = match new {
        Some(_) => Violation::NameCapture { name, line },
        None => Violation::DanglingReference { name, line },
    };
    Some(Refusal { edit, violation })
}

/// If `declaration` repeats a name in its scope, refuses the edit that renamed it or the earlier declaration.
fn find_colliding_rename(context: &OutputContext, mapping: &NameMapping, declaration: &Declaration) -> Option<Refusal> {
    if declaration.entity == declaration.name {
        return None;
    }
    let tree = context.new.tree();
    let text = tree.text(declaration.name);
    let is_renamed = |name| context.find_old_text(name).is_some_and(|old_text| old_text != text);
    let get_declared_names = || mapping.new_scopes.declarations_of(tree, declaration).map(|other| other.name);
    let edit = get_declared_names().filter(|&name| is_renamed(name)).find_map(|name| context.get_trace(name).edit)?;
    let name = decode_name(text);
    let violation = match get_declared_names().find(|&other| !is_renamed(other)) {
        Some(existing) => Violation::Redeclaration { name, line: context.get_source_line(existing) },
        None => {
            let other_name = decode_name(context.find_old_text(declaration.name)?);
            Violation::RenameCollision { name, other_name, line: context.get_source_line(declaration.name) }
        }
    };
    Some(Refusal { edit, violation })
}

/// Whether the moved `name` is still in the scope of the same `#define` of this section, or of none.
fn keeps_macro_definition(
    context: &OutputContext,
    mapping: &NameMapping,
    name: NodeId,
    old: Option<&Declaration>,
) -> bool {
    let old_macro = old.filter(|old| old.namespace == Namespace::Macro && is_in_section(context, old));
    let new = mapping.new_scopes.resolve(context.new.tree(), name);
    let new_macro = new.filter(|new| new.namespace == Namespace::Macro && new.name != name);
    match (old_macro, new_macro) {
        (_, Some(new)) => {
            context.get_trace(new.name).origin.is_none_or(|origin| old_macro.is_some_and(|old| old.name == origin))
        }
        (Some(old), None) => context.get_trace(name).origin == Some(old.name) || !context.is_unchanged(old.name),
        (None, None) => true,
    }
}

fn is_in_section(context: &OutputContext, old: &Declaration) -> bool {
    context.old_span.contains(context.old.tree().span(old.name))
}
