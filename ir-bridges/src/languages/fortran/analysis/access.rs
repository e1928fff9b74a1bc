//! What Fortran's statements do with a variable.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::types::{Nature, implicit, is_array, is_intrinsic, nature, result_name};
use crate::analysis::scopes::{Access, Accesses, Declaration, Scoping};
use crate::kinds::{CALL, MEMBER, ROUTINE};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::is_macro_use;
use crate::languages::fortran::structure::{enclosures, keyword_of};

impl Accesses for Fortran {
    fn access(document: &Document, parent: NodeId, operand: NodeId, _: Option<&Declaration>) -> Option<Access> {
        let tree = document.tree();
        Some(match (tree.kind(parent), tree.index_in_parent(operand)) {
            (KEYWORD, _) if is_status_specifier(tree, parent) => Access::Write,
            (CALL, CALL::CALLEE) if is_type_bound_call(document, parent) => Access::Address,
            (CALL, CALL::CALLEE) | (COINDEXED, COINDEXED::OBJECT) | (KEYWORD | IMPLIED_LOOP | TYPED, _) => {
                Access::Select
            }
            (CALL, _) => argument(document, parent),
            (COUNTED_LOOP | COUNTER | INDEX_RANGE | POINTER_ASSIGN, AnyDefinition::VARIABLE) => Access::Write,
            (POINTER_ASSIGN, POINTER_ASSIGN::TARGET) | (ALIAS, ALIAS::TARGET) => Access::Address,
            (IO, IO::ITEMS_START..) if matches!(keyword_of(tree, parent), b"read" | b"accept" | b"decode") => {
                Access::Write
            }
            (CONTROLS, _) => control(document, parent, operand),
            (MACRO_STATEMENT, _) => Access::Unknown,
            (COMMAND, _) if tree.kind(operand) == KEYWORD => Access::Read,
            (COMMAND, _) => match keyword_of(tree, parent) {
                b"allocate" | b"nullify" | b"assign" => Access::Write,
                b"deallocate" | b"lock" | b"unlock" | b"event post" | b"event wait" | b"form team" => Access::Update,
                _ => Access::Read,
            },
            _ => return None,
        })
    }

    fn names_variable(document: &Document, name: NodeId, declaration: Option<&Declaration>) -> bool {
        let tree = document.tree();
        let is_other = |declaration: &Declaration| {
            (matches!(tree.kind(declaration.declarer), ROUTINE | UNIT) && !is_result(tree, declaration.declarer, name))
                || nature(document, name, tree.text(name))
                    .is_ok_and(|own| !matches!(own, Nature::Scalar | Nature::Array))
        };
        let is_macro = is_macro_use(document, name);
        let call =
            tree.parent(name).filter(|&call| tree.kind(call) == CALL && tree.index_in_parent(name) == CALL::CALLEE);
        let is_selected = |call: NodeId| {
            tree.children_reversed(call).any(|subscript| tree.kind(subscript) == RANGE)
                || is_array(document, name, call.into()).unwrap_or(false)
        };
        !is_macro && !declaration.is_some_and(is_other) && call.is_none_or(is_selected)
    }

    fn is_implicitly_local(document: &Document, name: NodeId) -> Result<bool, String> {
        implicit::is_own_variable(document, name).map_err(|unknown| unknown.0)
    }

    /// An internal procedure shares the implicitly typed names of its host.
    fn implicit_scope(document: &Document, name: NodeId) -> NodeId {
        let tree = document.tree();
        let is_program = |unit| tree.kind(unit) == UNIT && !matches!(keyword_of(tree, unit), b"module" | b"submodule");
        let units = enclosures(document, name).filter(|&outer| tree.kind(outer) == ROUTINE || is_program(outer));
        units.last().unwrap_or(tree.root())
    }
}

/// Whether `name` is in the body of `routine`, and refers to its result variable there.
fn is_result(tree: &Tree, routine: NodeId, name: NodeId) -> bool {
    tree.kind(routine) == ROUTINE
        && ROUTINE::get_body(tree, routine).is_some_and(|body| tree.contains(body, name))
        && !Fortran::only_repeats(tree, name)
        && result_name(tree, routine).is_some_and(|result| tree.text(result) == tree.text(name))
}

/// Whether `keyword` is the `stat=` or `errmsg=` of a statement such as `allocate`.
fn is_status_specifier(tree: &Tree, keyword: NodeId) -> bool {
    tree.parent(keyword).is_some_and(|parent| tree.kind(parent) == COMMAND)
        && KEYWORD::get_name(tree, keyword).is_some_and(|name| matches!(tree.text(name), b"stat" | b"errmsg"))
}

/// Whether `call` may invoke a binding, which gets the object as an argument.
fn is_type_bound_call(document: &Document, call: NodeId) -> bool {
    let tree = document.tree();
    let is_subroutine = tree.parent(call).is_some_and(|parent| tree.kind(parent) == Kind::STATEMENT);
    CALL::get_callee(tree, call).is_some_and(|callee| tree.kind(callee) == MEMBER)
        && !tree.children_reversed(call).any(|subscript| tree.kind(subscript) == RANGE && !is_subroutine)
        && (is_subroutine || matches!(is_array(document, call, call.into()), Ok(false)))
}

/// A procedure gets the variable itself. A subscript, and an argument of an intrinsic function, are only read.
fn argument(document: &Document, call: NodeId) -> Access {
    let tree = document.tree();
    let callee = tree.children(call)[CALL::CALLEE];
    let is_subroutine = tree.parent(call).is_some_and(|parent| tree.kind(parent) == Kind::STATEMENT);
    let only_reads = || {
        is_array(document, call, call.into()).unwrap_or(false)
            || is_intrinsic(document, call, callee.into()).unwrap_or(false)
    };
    if tree.parent(call).is_some_and(|parent| tree.kind(parent) == MACRO_STATEMENT) {
        return Access::Unknown;
    }
    if !is_subroutine && only_reads() { Access::Read } else { Access::Address }
}

/// Whether the control of this name, in an input or output statement, receives a result.
pub fn control_receives(statement: &[u8], name: &[u8]) -> bool {
    match statement {
        b"inquire" => !matches!(name, b"unit" | b"file" | b"err" | b"id"),
        _ => matches!(name, b"iostat" | b"iomsg" | b"size" | b"newunit"),
    }
}

fn control(document: &Document, controls: NodeId, operand: NodeId) -> Access {
    let tree = document.tree();
    let statement = tree.parent(controls).filter(|&statement| tree.kind(statement) == IO);
    let name = if tree.kind(operand) == KEYWORD { tree.text(NodeId(*tree.extent(operand).start())) } else { b"unit" };
    match (statement.map(|statement| keyword_of(tree, statement)), name) {
        (Some(statement), name) if control_receives(statement, name) => Access::Write,
        // The unit may be a character variable that takes the output.
        (Some(b"write"), b"unit") => Access::Address,
        _ => Access::Read,
    }
}
