//! Refuses an edit that declares a local name twice in one scope, by generating a declaration or by copying one.

use std::marker::PhantomData;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::analysis::scopes::Namespace;
use crate::validate::names::{NameMapping, NameRules, are_mutually_exclusive};
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct Redeclaration<L>(pub PhantomData<L>);

impl<L: NameRules> EditCheck for Redeclaration<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let Some(mapping) = context.get_name_mapping::<L>() else { return Vec::new() };
        let repeated =
            mapping.new_scopes.declarations().iter().filter(|declaration| declaration.entity != declaration.name);
        repeated.filter_map(|declaration| check_declared_name::<L>(context, mapping, declaration.name)).collect()
    }
}

fn check_declared_name<L: NameRules>(context: &OutputContext, mapping: &NameMapping, name: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let trace = context.get_trace(name);
    let edit = trace.edit?;
    let declaration = mapping.resolve_new_local(context, name)?;
    let is_later_declaration = declaration.name == name && declaration.entity != name;
    if !is_later_declaration || are_mutually_exclusive(tree, declaration.entity, name) {
        return None;
    }
    let is_second_copy = trace.origin.is_some_and(|origin| {
        context.get_trace(declaration.entity).origin == Some(origin) && L::is_reference(context.old, origin)
    });
    // The other copied and renamed declarations are compared with the source by `NameCapture`.
    if mapping.must_keep_symbol(context, name) && !is_second_copy {
        return None;
    }
    let is_error =
        declaration.namespace == Namespace::Label || L::is_declared_twice(tree, &mapping.new_scopes, declaration);
    if !is_error {
        return None;
    }
    let line = context.get_source_line(declaration.entity);
    let name = decode_name(tree.text(name));
    let violation = match declaration.namespace {
        Namespace::Label => Violation::DuplicateLabel { label: name, line },
        _ => Violation::Redeclaration { name, line },
    };
    Some(Refusal { edit, violation })
}
