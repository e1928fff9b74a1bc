//! Tells a statement function from an assignment to an array element. Both are `statement(assign(call(…), …))`.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::Typer;
use super::lookup::{Found, scopes_around};
use super::table::{Entity, Role};
use crate::analysis::types::{Code, Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_callee, keyword_of};

/// How many earlier statements are searched for an executable one. The limit keeps a long block linear.
const MAX_PREDECESSORS: usize = 32;

/// Whether the source node `statement` defines a statement function. It is unknown only if a missing module or
/// included file could declare an array of that name, and nothing in the unit decides it.
pub fn is_statement_function(document: &Document, statement: NodeId) -> Known<bool> {
    let tree = document.tree();
    let Some(name) = get_defined_name(tree, statement).filter(|_| is_in_specification_part(tree, statement)) else {
        return Ok(false);
    };
    let typer = Typer::new(document);
    let scope = scopes_around(document, statement).next().unwrap_or(tree.root());
    let table = typer.table(scope);
    let answer = match typer.find(&Code::name_at(tree.text(name), name)) {
        Ok(Found::Entity(entity, _)) if !may_be_statement_function(&entity) => return Ok(false),
        Ok(Found::Entity(..)) if let Some(hidden) = &table.hidden => {
            unknown(format!("`{}` may be declared as an array in {hidden}", tree.text(name).as_bstr()))
        }
        Ok(_) => return Ok(true),
        Err(reason) => Err(reason),
    };
    // A statement function takes its type from its own unit, so under `implicit none` it needs a declaration there.
    let lacks_type = table.hidden.is_none()
        && !table.entities.contains_key(tree.text(name))
        && typer.forbids_implicit_types(&typer.source(name));
    if lacks_type || is_used_as_array(tree, scope, name) { Ok(false) } else { answer }
}

/// The name `f`, if `statement` has the form `f(x, y) = e` with distinct names as arguments.
fn get_defined_name(tree: &Tree, statement: NodeId) -> Option<NodeId> {
    let assignment = tree.children_reversed(statement).next().filter(|_| tree.kind(statement) == Kind::STATEMENT)?;
    let target = ASSIGN::get_target(tree, assignment).filter(|_| tree.kind(assignment) == ASSIGN)?;
    let parts = tree.children(target);
    let is_new_name = |index: usize| {
        tree.kind(parts[index]) == Kind::ATOM
            && parts[..index].iter().all(|&it| tree.text(it) != tree.text(parts[index]))
    };
    (tree.kind(target) == CALL && (0..parts.len()).all(is_new_name)).then(|| parts[CALL::CALLEE])
}

/// False if `statement` is inside a construct, or follows an executable statement.
fn is_in_specification_part(tree: &Tree, statement: NodeId) -> bool {
    let Some(list) = tree.parent(statement) else { return false };
    let is_in_unit = tree.parent(list).is_none_or(|owner| matches!(tree.kind(owner), ROUTINE | UNIT));
    let is_executable = |other: NodeId| match tree.kind(other) {
        Kind::STATEMENT => get_defined_name(tree, other).is_none(),
        COMMAND => matches!(keyword_of(tree, other), b"allocate" | b"deallocate" | b"nullify" | b"stop"),
        CONSTRUCT => !matches!(keyword_of(tree, other), b"enum" | b"union" | b"map"),
        kind => is_construct(kind) || matches!(kind, IO | GOTO | COMPUTED_GOTO | ARITHMETIC_IF | RETURN | EMPTY),
    };
    let is_compiled_together =
        |other: NodeId| !tree.get_branches().are_mutually_exclusive(tree.span(other).start, tree.span(statement).start);
    let predecessors = std::iter::successors(tree.previous_sibling(statement), |&it| tree.previous_sibling(it));
    is_in_unit && !predecessors.take(MAX_PREDECESSORS).any(|other| is_executable(other) && is_compiled_together(other))
}

fn may_be_statement_function(entity: &Entity) -> bool {
    matches!(entity.role, Role::Variable) && entity.ranks.is_empty() && !entity.is_dummy
}

/// Whether `scope` uses the same name as `name` in a way that is invalid for a statement function.
fn is_used_as_array(tree: &Tree, scope: NodeId, name: NodeId) -> bool {
    let is_array_use = |other: NodeId| {
        let Some(parent) = tree.parent(other) else { return false };
        if !is_callee(tree, other) {
            return matches!(tree.kind(parent), ASSIGN | CALL | IO);
        }
        let is_assigned = tree
            .parent(parent)
            .is_some_and(|user| tree.kind(user) == ASSIGN && ASSIGN::get_target(tree, user) == Some(parent));
        let offsets = [name, other].map(|node| tree.span(node).start);
        (is_assigned && !tree.get_branches().are_mutually_exclusive(offsets[0], offsets[1]))
            || tree.children_reversed(parent).any(|argument| tree.kind(argument) == RANGE)
    };
    let is_same_name = |&other: &NodeId| tree.kind(other) == Kind::ATOM && tree.text(other) == tree.text(name);
    tree.subtree(scope).filter(|&other| other != name).filter(is_same_name).any(is_array_use)
}
