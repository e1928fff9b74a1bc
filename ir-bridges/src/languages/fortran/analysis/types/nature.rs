//! What sort of thing a name stands for, whatever its type. Only that tells an element from a call.

use rustc_hash::FxHashSet;
use rwc_matcher::term::{Kind, NodeId, Term};
use rwc_matcher::{Analysis, Document};

use super::lookup::Found;
use super::table::{Entity, IS_NAMELIST, Role};
use super::{Typer, rank};
use crate::analysis::expansion::{View, is_true_in_any_view};
use crate::analysis::types::{Code, Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::Name;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_name;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, enclosures, is_callee};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// A variable, or an external function that has only a type.
    Scalar,
    Array,
    Constant {
        is_array: bool,
    },
    /// A procedure of the program, or a derived type.
    Procedure,
    Intrinsic,
}

/// Of a name in the place of `at`.
pub fn nature(document: &Document, at: NodeId, name: &[u8]) -> Known<Nature> {
    let (typer, code) = (Typer::new(document), Code::name_at(name, at));
    let may_be_intrinsic = || is_intrinsic_name(name) && !document.analysis::<Shadowed>().around(document, at, name);
    Ok(match typer.find(&code)? {
        Found::Associate { .. } if rank(&typer.type_of(&code)?) > 0 => Nature::Array,
        Found::Entity(entity, _) if entity.ranks.is_empty() && typer.may_have_macro_attribute(&entity, "dimension") => {
            return unknown(format!("a macro in the declaration of {code} may give it a dimension"));
        }
        Found::Entity(entity, scopes) => match (declared(&entity), &scopes[0].hidden) {
            (Nature::Scalar, Some(hidden)) => return unknown(format!("more may be said of {code} in {hidden}")),
            (Nature::Scalar, _) if entity.is_only_typed() && may_be_intrinsic() => Nature::Intrinsic,
            (nature, _) => nature,
        },
        Found::Nothing(_) if may_be_intrinsic() => Nature::Intrinsic,
        Found::Nothing(_) | Found::Associate { .. } => Nature::Scalar,
    })
}

/// Whether `f` in `f(x)`, or the name `f` alone, is an array where `at` stands.
pub fn is_array(document: &Document, at: NodeId, term: Term) -> Known<bool> {
    let terms = &document.terms;
    let callee = if terms.kind(term) == CALL { CALL::get_callee(terms, term) } else { term };
    let nature = match (terms.kind(callee), terms.text(callee)) {
        (MEMBER, _) => {
            let typer = Typer::new(document);
            let member = typer.term(callee, at);
            declared(&typer.component(&typer.type_of(&member.child(MEMBER::OBJECT))?, &member.child(MEMBER::FIELD))?.0)
        }
        (_, Some(name)) => nature(document, callee.source().unwrap_or(at), name)?,
        _ => return Ok(false),
    };
    Ok(matches!(nature, Nature::Array | Nature::Constant { is_array: true }))
}

/// Whether `name` is that of an intrinsic function where `at` stands.
pub fn is_intrinsic(document: &Document, at: NodeId, name: Term) -> Known<bool> {
    let Some(text) = document.terms.text(name).filter(|text| is_intrinsic_name(text)) else { return Ok(false) };
    let site = name.source().unwrap_or(at);
    let is_shadowed = |view: &View| {
        Ok(view.is_expanded()
            && view.document.analysis::<Shadowed>().around(view.document, view.map_position(site), text))
    };
    Ok(nature(document, site, text)? == Nature::Intrinsic
        && !is_true_in_any_view::<Fortran>(document, site, is_shadowed)?)
}

/// Whether the source node `name` refers to a namelist group.
pub fn is_namelist(document: &Document, name: NodeId) -> Known<bool> {
    let typer = Typer::new(document);
    Ok(matches!(typer.find(&typer.source(name))?, Found::Entity(Entity { role: Role::Untyped(IS_NAMELIST), .. }, _)))
}

fn declared(entity: &Entity) -> Nature {
    let is_array = !entity.ranks.is_empty();
    match entity.role {
        Role::Variable if is_array => Nature::Array,
        Role::Variable => Nature::Scalar,
        Role::Constant(_) => Nature::Constant { is_array },
        Role::Intrinsic => Nature::Intrinsic,
        _ => Nature::Procedure,
    }
}

/// For each unit, the names of intrinsics that have no arguments, are assigned to or are called as
/// subroutines, and so are its own.
struct Shadowed(FxHashSet<(NodeId, Name)>);

impl Analysis for Shadowed {
    fn compute(document: &Document) -> Shadowed {
        let tree = document.tree();
        let user = |node| tree.parent(node).map(|user| (tree.kind(user), tree.index_in_parent(node)));
        let is_own = |name| match is_callee(tree, name) {
            true => matches!(tree.parent(name).and_then(user), Some((ASSIGN, ASSIGN::TARGET) | (Kind::STATEMENT, _))),
            false => !matches!(user(name), Some((DECLARATION | ATTRIBUTION, _))),
        };
        let names = tree
            .kinds()
            .filter(|&(name, kind)| kind == Kind::ATOM && is_own(name) && is_intrinsic_name(tree.text(name)));
        Shadowed(names.map(|(name, _)| (enclosing_unit(document, name), tree.text(name).into())).collect())
    }
}

impl Shadowed {
    fn around(&self, document: &Document, at: NodeId, name: &[u8]) -> bool {
        !self.0.is_empty() && enclosures(document, at).any(|unit| self.0.contains(&(unit, name.into())))
    }
}
