//! The attributes that the statements of the file give to a name or to a procedure.

use rwc_matcher::Document;
use rwc_matcher::term::{NodeId, Tree};

use crate::analysis::scopes::Scopes;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosures, is_definition, keyword_of};

/// The attribute with `keyword` of a `declaration`, an `attribution`, a `routine` or an `entry` statement.
pub fn find_attribute(tree: &Tree, statement: NodeId, keyword: &[u8]) -> Option<NodeId> {
    let list = match tree.kind(statement) {
        DECLARATION => DECLARATION::get_attributes(tree, statement)?,
        ROUTINE => ROUTINE::get_specifiers(tree, statement)?,
        _ => statement,
    };
    tree.children_reversed(list).find(|&part| tree.kind(part) == ATTRIBUTE && keyword_of(tree, part) == keyword)
}

/// The attribute with `keyword` in any declaration of the symbol that the identifier `name` refers to.
pub fn find_symbol_attribute(document: &Document, name: NodeId, keyword: &[u8]) -> Option<NodeId> {
    let tree = document.tree();
    let scopes = Scopes::of::<Fortran>(document);
    let declarers = scopes.declarations_of(tree, scopes.resolve(tree, name)?).map(|declaration| declaration.declarer);
    let mut statements = declarers.filter(|&declarer| matches!(tree.kind(declarer), DECLARATION | ATTRIBUTION));
    statements.find_map(|statement| find_attribute(tree, statement, keyword))
}

/// The innermost procedure around `node`, if it is pure.
pub fn find_pure_procedure(document: &Document, node: NodeId) -> Option<NodeId> {
    let tree = document.tree();
    let routine = enclosures(document, node).find(|&outer| tree.kind(outer) == ROUTINE)?;
    is_pure(tree, routine).then_some(routine)
}

pub fn is_pure(tree: &Tree, routine: NodeId) -> bool {
    let has_prefix = |keyword: &[u8]| find_attribute(tree, routine, keyword).is_some();
    has_prefix(b"pure") || has_prefix(b"simple") || (has_prefix(b"elemental") && !has_prefix(b"impure"))
}

/// If `routine` is an interface body, returns its interface block.
pub fn find_interface(tree: &Tree, routine: NodeId) -> Option<NodeId> {
    tree.ancestors(routine).nth(1).filter(|&unit| tree.kind(unit) == UNIT && is_definition(tree, unit))
}

/// The name in an entity or in a designator.
pub fn get_first_leaf(tree: &Tree, node: NodeId) -> NodeId {
    NodeId(*tree.extent(node).start())
}
