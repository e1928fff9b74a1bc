//! The names that have their type from their first letter.

use std::sync::Arc;

use rwc_matcher::Document;
use rwc_matcher::edit::Edit;
use rwc_matcher::ir::{Head, Pattern, RuleArm};
use rwc_matcher::term::{Kind, NodeId};

use super::lookup::{Found, scopes_around};
use super::table::{Role, Table, has_result_clause, result_name};
use super::{Typer, element};
use crate::analysis::scopes::{Access, Scopes, access};
use crate::analysis::types::{Code, Known};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_name;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::is_macro_use;
use crate::languages::fortran::structure::{enclosing_unit, is_callee, keyword_of};

/// How far up a name's statement is looked for. None that is asked about is deeper, and a chain of operators may be.
const DEEPEST: usize = 64;

/// The old and the new type, if `new_name` has an implicit type in `new` that differs from that of `old_name` in `old`.
pub fn find_type_change(old: &Document, old_name: NodeId, new: &Document, new_name: NodeId) -> Option<(Code, Code)> {
    let old_context = Typer::new(old);
    let new_context = Typer::new(new);
    let new_type = new_context.implicit_type_at(new_name).ok()??;
    let old_type = element(&old_context.type_of(&old_context.source(old_name)).ok()?);
    let is_same_type = old_type == new_type || new_context.spellings(&new_type).contains(&old_type);
    (!is_same_type).then_some((old_type, new_type))
}

/// Whether another file of the run declares the name, and the same arm renames it there.
pub fn is_renamed_at_home(document: &Document, edit: &Edit, name: NodeId) -> bool {
    let typer = Typer::new(document);
    let is_plain_rename =
        |own: &&RuleArm| own.arm.guard.is_none() && matches!(own.arm.pattern, Pattern::Node(Head::Token(..), _));
    !edit.arms.is_empty()
        && edit.arms.iter().all(is_plain_rename)
        && matches!(typer.find(&typer.source(name)), Ok(Found::Entity(_, scopes)) if !typer.is_around(&scopes[0], name))
}

/// Whether the name is of a variable that no statement in sight declares.
pub fn is_undeclared_variable(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    !is_callee(tree, name)
        && Scopes::of::<Fortran>(document).resolve(tree, name).is_none()
        && match Typer::new(document).implicit_type_at(name) {
            Ok(implicit) => implicit.is_some(),
            Err(_) => access::<Fortran>(document, name, None) == Access::Write,
        }
}

/// Whether it is certain that the name is of a variable that nothing declares, in any file.
pub fn is_implicit_variable(document: &Document, name: NodeId) -> bool {
    let typer = Typer::new(document);
    !is_callee(document.tree(), name)
        && matches!(typer.find(&typer.source(name)), Ok(Found::Nothing(_)))
        && matches!(typer.implicit_type_at(name), Ok(Some(_)))
}

/// Whether it is certain that `name` needs a type, and that no declaration or `implicit` rule gives it one.
pub fn lacks_type(document: &Document, name: NodeId) -> bool {
    let typer = Typer::new(document);
    let code = typer.source(name);
    let is_called = is_callee(document.tree(), name);
    let is_untyped = || match typer.find(&code) {
        Ok(Found::Nothing(_)) => !(is_called && is_intrinsic_name(&code.text)),
        Ok(Found::Entity(entity, _)) if entity.types.is_empty() => match entity.role {
            Role::Variable => !typer.is_subroutine(&code),
            Role::External => is_called,
            _ => false,
        },
        _ => false,
    };
    needs_type(document, name) && typer.forbids_implicit_types(&code) && is_untyped()
}

/// Whether `name` would be an implicitly typed variable at the position of `at`.
pub fn would_be_implicit(document: &Document, at: NodeId, name: &[u8]) -> bool {
    let typer = Typer::new(document);
    let code = Code::name_at(name, at);
    matches!(typer.find(&code), Ok(Found::Nothing(scopes)) if typer.implicit_type(&code, &scopes).is_ok())
}

/// Whether a name that the file does not declare is a variable of its unit: by implicit typing, or by an included file.
pub fn is_own_variable(document: &Document, name: NodeId) -> Known<bool> {
    let (tree, typer) = (document.tree(), Typer::new(document));
    if !needs_type(document, name) || is_macro_use(document, name) {
        return Ok(false);
    }
    match typer.find(&typer.source(name)) {
        Ok(Found::Entity(entity, scopes)) => {
            Ok(matches!(entity.role, Role::Variable) && typer.is_around(&scopes[0], name))
        }
        _ if is_callee(tree, name) => Ok(false),
        found => found.map(|_| true),
    }
}

impl Typer<'_, '_> {
    /// Whether the table is that of a scope which holds the node, and not a module's.
    fn is_around(&self, table: &Arc<Table>, node: NodeId) -> bool {
        scopes_around(self.document, node).any(|scope| Arc::ptr_eq(&self.table(scope), table))
    }

    /// `None` if the name at this node has a declared type, or needs none.
    pub(super) fn implicit_type_at(&self, node: NodeId) -> Known<Option<Code>> {
        let tree = self.document.tree();
        let name = &self.source(node);
        if !needs_type(self.document, node) || is_macro_use(self.document, node) || self.forbids_implicit_types(name) {
            return Ok(None);
        }
        let (is_called, parent) = (is_callee(tree, node), tree.parent(node).unwrap_or(node));
        let is_defined = || {
            tree.parent(parent).is_some_and(|user| tree.kind(user) == ASSIGN)
                && tree.index_in_parent(parent) == ASSIGN::TARGET
        };
        match self.find(name)? {
            Found::Nothing(_) if is_called && is_intrinsic_name(&name.text) && !is_defined() => Ok(None),
            // A variable would need the attribute `target`, so this is an intrinsic procedure.
            Found::Nothing(_) if tree.kind(parent) == POINTER_ASSIGN => Ok(None),
            Found::Nothing(scopes) => self.undeclared_type(name, &scopes).map(Some),
            Found::Entity(entity, scopes) if entity.types.is_empty() => match entity.role {
                Role::Variable if entity.is_dummy && !is_called && self.is_subroutine(name) => Ok(None),
                Role::Variable | Role::Constant(_) => self.implicit_type(name, &scopes).map(Some),
                Role::External if is_called => self.implicit_type(name, &scopes).map(Some),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// Under `implicit none` a name has a declaration, even if that is not in sight.
    pub(super) fn forbids_implicit_types(&self, name: &Code) -> bool {
        let scopes: Vec<_> = name.site().into_iter().flat_map(|site| scopes_around(self.document, site)).collect();
        let has_rules = |table: &Arc<Table>| table.is_implicit_none || table.implicit.iter().any(Option::is_some);
        self.implicit_scopes(&scopes).into_iter().find(has_rules).is_some_and(|table| table.is_implicit_none)
    }

    /// Whether its routine has a `call` of the name.
    fn is_subroutine(&self, name: &Code) -> bool {
        let mut scopes = name.site().into_iter().flat_map(|site| scopes_around(self.document, site));
        let routine = scopes.find(|&scope| self.document.tree().kind(scope) == ROUTINE);
        routine.is_some_and(|routine| self.table(routine).called.contains(&name.text))
    }
}

/// Whether the name stands for a variable, a constant or a function, and not for a unit, a type or a subroutine.
pub(super) fn needs_type(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let Some(parent) = tree.parent(name).filter(|_| tree.kind(enclosing_unit(document, name)) != MACRO_DEFINITION)
    else {
        return false;
    };
    let above = || tree.ancestors(name).take(DEEPEST).take_while(|&outer| tree.kind(outer) != Kind::BLOCK);
    let is_function = |routine: NodeId| tree.kind(routine) == ROUTINE && result_name(tree, routine).is_some();
    let has_it_as_parameter = |unit: NodeId| {
        let head = UNIT::get_name(tree, unit).filter(|_| keyword_of(tree, unit) == b"type");
        head.is_some_and(|head| tree.subtree(head).any(|part| tree.text(part) == tree.text(name)))
    };
    match (tree.kind(parent), keyword_of(tree, parent)) {
        _ if tree
            .ancestors(name)
            .take(DEEPEST)
            .find(|&outer| tree.kind(outer) == UNIT)
            .is_some_and(has_it_as_parameter) =>
        {
            false
        }
        _ if above().any(|outer| {
            matches!(
                tree.kind(outer),
                USE | DIRECTIVE | PRAGMA | Kind::STANDALONE | END | DERIVED | MACRO_STATEMENT | ATTRIBUTE_MACRO
            )
        }) =>
        {
            false
        }
        // In a clause, a name between slashes is a common block.
        (Kind::KEY, _) => !tree.source()[..tree.span(name).start as usize].trim_ascii_end().ends_with(b"/"),
        (ROUTINE, _) => result_name(tree, parent) == Some(name),
        (CALL, _) => {
            !is_callee(tree, name) || tree.parent(parent).is_some_and(|user| tree.kind(user) != Kind::STATEMENT)
        }
        (COMMAND, b"entry") => tree.ancestors(parent).any(is_function) && !has_result_clause(tree, parent),
        (COMMAND, b"module procedure" | b"procedure" | b"import" | b"type is" | b"class is") => false,
        (ATTRIBUTE, b"extends" | b"pass") | (UNIT | BINDING, _) => false,
        (ATTRIBUTION, _) => !matches!(
            ATTRIBUTION::get_attribute(tree, parent).map(|first| keyword_of(tree, first)),
            Some(b"public" | b"private")
        ),
        (ALIAS, _) => {
            tree.index_in_parent(name) == ALIAS::TARGET
                && tree.parent(parent).is_some_and(|list| tree.kind(list) == CONTROLS)
        }
        (LAUNCH, _) => tree.index_in_parent(name) != LAUNCH::KERNEL,
        (DECLARATION, _) => tree.index_in_parent(name) != DECLARATION::OF,
        (TYPED, _) => tree.index_in_parent(name) > TYPED::OF,
        _ => true,
    }
}
