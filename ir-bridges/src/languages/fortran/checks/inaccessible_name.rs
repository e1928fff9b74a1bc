//! Refuses an edit that writes the name of an entity at a position from which that entity cannot be accessed.

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{AccessRestriction, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::occurrences::Occurrences;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::attributes::{find_attribute, find_interface, get_first_leaf};
use crate::analysis::scopes::Scopes;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_procedure_name;
use crate::languages::fortran::analysis::types::accessibility::{
    HidingModule, find_hiding_module, find_module_of_private_component, is_declared_in,
};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::is_macro_use;
use crate::languages::fortran::structure::{enclosing_unit, enclosures, is_callee, keyword_of};
use crate::print::find_top_level_item;
use crate::validate::names::{NameRules, may_add_declarations};
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct InaccessibleName;

impl EditCheck for InaccessibleName {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit) && !may_add_declarations(edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let mut module_restrictions = FxHashMap::default();
        let check_name = |(name, kind)| {
            let edit = context.get_trace(name).edit.filter(|&edit| !may_add_declarations(&context.edits.all[edit]))?;
            let is_written = context.find_old_text(name) != Some(tree.text(name));
            let cause = match kind {
                FIELD if is_written => check_component(context.new, name)?,
                FIELD => return None,
                _ if is_written => check_specification(context, name).or_else(|| {
                    let key = (enclosures(context.new, name).next(), tree.text(name));
                    module_restrictions.entry(key).or_insert_with(|| check_modules(context, name)).clone()
                })?,
                _ => check_interface_body(context, name)?,
            };
            Some(Refusal { edit, violation: Violation::InaccessibleName { name: decode_name(tree.text(name)), cause } })
        };
        tree.kinds().filter(|&(_, kind)| matches!(kind, Kind::ATOM | FIELD)).filter_map(check_name).collect()
    }
}

fn check_specification(context: &OutputContext, name: NodeId) -> Option<AccessRestriction> {
    check_interface_body(context, name).or_else(|| check_definition_order(context, name))
}

/// The declaration or the attribute statement that contains `node`.
fn find_specification(tree: &Tree, node: NodeId) -> Option<NodeId> {
    let statement = tree.ancestors(node).take_while(|&outer| tree.kind(outer) != Kind::BLOCK).last()?;
    matches!(tree.kind(statement), DECLARATION | ATTRIBUTION).then_some(statement)
}

fn find_interface_body(document: &Document, node: NodeId) -> Option<NodeId> {
    let tree = document.tree();
    let routine = enclosures(document, node).find(|&outer| tree.kind(outer) == ROUTINE)?;
    find_interface(tree, routine).filter(|_| find_attribute(tree, routine, b"module").is_none()).map(|_| routine)
}

fn check_interface_body(context: &OutputContext, name: NodeId) -> Option<AccessRestriction> {
    let document = context.new;
    let tree = document.tree();
    let body = find_interface_body(document, name)?;
    // A name that an interface body has in the source is accessible, and a rename includes its `import` statement.
    if context.find_old_node(name).is_some_and(|old_name| find_interface_body(context.old, old_name).is_some()) {
        return None;
    }
    let text = tree.text(name);
    let is_in_result_type = ROUTINE::get_result(tree, body).is_some_and(|result| tree.contains(result, name));
    let is_reference = (is_in_result_type || find_specification(tree, name).is_some())
        && !(is_callee(tree, name) && is_intrinsic_procedure_name(text))
        && !is_macro_use(document, name);
    let is_inaccessible =
        is_reference && !is_imported(tree, body, text) && matches!(is_declared_in(document, body, text), Ok(false));
    is_inaccessible.then_some(AccessRestriction::InterfaceBody)
}

/// Whether an `import` statement of `body` makes `name` accessible.
fn is_imported(tree: &Tree, body: NodeId, name: &[u8]) -> bool {
    let statements = tree.children_reversed(body).take(1).flat_map(|block| tree.children_reversed(block));
    statements.filter(|&statement| keyword_of(tree, statement) == b"import").any(|statement| {
        let items = || tree.subtree(statement).filter(|&item| matches!(tree.kind(item), Kind::ATOM | WORD)).skip(1);
        items().next().is_none() || items().any(|item| tree.text(item) == name || tree.text(item) == b"all")
    })
}

/// A declaration can use only the named constants that precede it.
fn check_definition_order(context: &OutputContext, name: NodeId) -> Option<AccessRestriction> {
    let tree = context.new.tree();
    let scopes = Scopes::of::<Fortran>(context.new);
    let statement = find_specification(tree, name)?;
    let is_entity = tree.children_reversed(statement).any(|entity| get_first_leaf(tree, entity) == name);
    let declaration = scopes.resolve(tree, name).filter(|_| !is_entity && !context.is_renamed(name))?;
    let has_value = |name: NodeId| tree.parent(name).is_some_and(|parent| tree.kind(parent) == INITIALISED);
    let definition = scopes.declarations_of(tree, declaration).map(|it| it.name).find(|&name| has_value(name))?;
    let is_later = definition > statement && declaration.scope == enclosing_unit(context.new, name);
    is_later.then(|| AccessRestriction::DefinedLater(context.get_source_line(definition)))
}

fn check_modules(context: &OutputContext, name: NodeId) -> Option<AccessRestriction> {
    let tree = context.new.tree();
    let is_in_use_statement = tree.ancestors(name).take(3).any(|outer| tree.kind(outer) == USE);
    if is_in_use_statement || is_intrinsic_procedure_name(tree.text(name)) {
        return None;
    }
    let module = find_hiding_module(context.new, name).filter(|_| !is_own_symbol(context, name))?;
    Some(match module {
        HidingModule::Private(module) => AccessRestriction::Private(decode_name(&module)),
        HidingModule::NotImported(module) => AccessRestriction::NotImported(decode_name(&module)),
    })
}

/// Whether the source uses `name` in the same unit, as an implicitly typed variable or an external procedure.
fn is_own_symbol(context: &OutputContext, name: NodeId) -> bool {
    let old_unit = enclosing_unit(context.old, context.get_source_node(name));
    let occurrences = context.old.analysis::<Occurrences>();
    let same_names = occurrences.of(occurrences.token(context.new.tree().text(name)));
    same_names.iter().any(|&other| context.old.tree().contains(old_unit, other))
}

fn check_component(document: &Document, field: NodeId) -> Option<AccessRestriction> {
    let tree = document.tree();
    let member = tree.parent(field).filter(|&parent| tree.kind(parent) == MEMBER)?;
    let module = find_module_of_private_component(document, member)?;
    let unit = find_top_level_item(tree, member);
    let is_inside = match keyword_of(tree, unit) {
        b"module" => UNIT::get_name(tree, unit).is_some_and(|name| *tree.text(name) == *module),
        keyword => keyword == b"submodule",
    };
    (!is_inside).then(|| AccessRestriction::Private(decode_name(&module)))
}
