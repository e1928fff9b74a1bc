//! Refuses an edit that initializes a variable which cannot have an initializer, or which would keep its value between
//! calls because of it.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{UninitializableVariable, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::attributes::{find_attribute, find_pure_procedure, find_symbol_attribute, get_first_leaf};
use super::not_a_constant::find_non_constant;
use crate::analysis::scopes::Scopes;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types::result_name;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, keyword_of};
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct InvalidInitializer;

impl EditCheck for InvalidInitializer {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        check_initializers(context, |entity, name| {
            let variable = classify_variable(context.new, entity, name)?;
            Some(Violation::InvalidInitializer { name: context.format_node(name), variable })
        })
    }
}

pub struct ImpliedSave;

impl EditCheck for ImpliedSave {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        check_initializers(context, |_, name| {
            let old_name = context.find_old_node(name).or_else(|| find_replaced_name(context, name))?;
            let becomes_saved = is_procedure(context.new.tree(), enclosing_unit(context.new, name))
                && !has_save_attribute(context.new, name)
                && !has_save_attribute(context.old, old_name)
                && !is_initialized(context.old, old_name);
            becomes_saved.then(|| Violation::ImpliedSave { name: context.format_node(name) })
        })
    }
}

/// The name in a source declaration of `name` that the edit of `name` replaces.
fn find_replaced_name(context: &OutputContext, name: NodeId) -> Option<NodeId> {
    let tree = context.old.tree();
    let range = context.edits.all[context.get_trace(name).edit?].range;
    let scopes = Scopes::of::<Fortran>(context.old);
    let declaration = scopes.identifier(tree, context.new.tree().text(name), range.first)?;
    scopes.declarations_of(tree, declaration).map(|other| other.name).find(|&other| range.contains(tree, other))
}

/// Calls `check` with each edited entity of a declaration that initializes a variable, and with its name.
fn check_initializers(context: &OutputContext, check: impl Fn(NodeId, NodeId) -> Option<Violation>) -> Vec<Refusal> {
    let tree = context.new.tree();
    let check_entity = |(entity, _)| {
        let declaration = tree.parent(entity).filter(|&parent| tree.kind(parent) == DECLARATION)?;
        let edit = context
            .find_edit_in(entity)
            .or_else(|| context.find_edit_in(DECLARATION::get_attributes(tree, declaration)?))?;
        let name = get_first_leaf(tree, entity);
        let is_constant =
            ["parameter", "enumerator"].iter().any(|it| find_attribute(tree, declaration, it.as_bytes()).is_some());
        let is_variable = tree.kind(name) == Kind::ATOM && !is_constant;
        Some(Refusal { edit, violation: is_variable.then(|| check(entity, name))?? })
    };
    tree.kinds().filter(|&(_, kind)| matches!(kind, INITIALISED | ALIAS)).filter_map(check_entity).collect()
}

fn is_procedure(tree: &Tree, unit: NodeId) -> bool {
    tree.kind(unit) == ROUTINE || keyword_of(tree, unit) == b"module procedure"
}

/// Returns `None` if `name` may have the initializer of `entity`.
fn classify_variable(document: &Document, entity: NodeId, name: NodeId) -> Option<UninitializableVariable> {
    let tree = document.tree();
    let scopes = Scopes::of::<Fortran>(document);
    let declaration = scopes.resolve(tree, name)?;
    let get_declarers = || scopes.declarations_of(tree, declaration).map(|other| other.declarer);
    let has_attribute = |keyword: &[u8]| find_symbol_attribute(document, name, keyword).is_some();
    let result = Some(declaration.scope).filter(|&it| tree.kind(it) == ROUTINE).and_then(|it| result_name(tree, it));
    let bounds = tree.parent(name).filter(|&parent| tree.kind(parent) == SHAPED);
    let bounds = bounds.or_else(|| find_symbol_attribute(document, name, b"dimension"));
    let has_variable_bounds =
        |list| tree.children(list)[1..].iter().any(|&it| find_non_constant(document, it).is_some());
    if get_declarers().any(|declarer| tree.kind(declarer) == PARAMETERS) {
        Some(UninitializableVariable::Argument)
    } else if result.is_some_and(|result| tree.text(result) == tree.text(name)) {
        Some(UninitializableVariable::FunctionResult)
    } else if has_attribute(b"allocatable") {
        Some(UninitializableVariable::Allocatable)
    } else if has_attribute(b"pointer") && tree.kind(entity) == INITIALISED {
        Some(UninitializableVariable::Pointer)
    } else if bounds.is_some_and(has_variable_bounds) {
        Some(UninitializableVariable::VariableLengthArray)
    } else {
        find_pure_procedure(document, name).map(|_| UninitializableVariable::PureLocal)
    }
}

fn has_save_attribute(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let saves_all = |statement| {
        tree.kind(statement) == ATTRIBUTION && find_attribute(tree, statement, b"save") == Some(NodeId(statement.0 - 1))
    };
    let body = NodeId(enclosing_unit(document, name).0 - 1);
    find_symbol_attribute(document, name, b"save").is_some() || tree.children_reversed(body).any(saves_all)
}

/// Whether the unit of `name` initializes it in a declaration, in a `parameter` statement or in a `data` statement.
fn is_initialized(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let initializes = |node: NodeId| match tree.kind(node) {
        INITIALISED | ALIAS => tree.text(get_first_leaf(tree, node)) == tree.text(name),
        DATA_SET => tree.subtree(node).any(|it| tree.kind(it) == Kind::ATOM && tree.text(it) == tree.text(name)),
        _ => false,
    };
    tree.parent(name).is_some_and(initializes) || tree.subtree(enclosing_unit(document, name)).any(initializes)
}
