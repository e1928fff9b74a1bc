//! What C adds to the analysis of types: its names and macros, its literals, and its conversions.

mod arithmetic;
mod built_in;
mod classes;
mod declarations;
mod declared;
mod declarers;
mod declaring_macros;
mod expressions;
mod hidden;
mod hidden_declarations;
mod literals;
mod macros;
mod members;
mod no_return;
mod specifiers;
mod target;
mod variables;
mod written;

use std::cell::{Cell, RefCell};

pub use hidden::register;
pub use hidden_declarations::may_hide_declaration;
use macros::Usage;
pub use no_return::never_returns;
use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::builtin::Reach;
use rwc_matcher::term::{Kind, NodeId};
pub use variables::{Linkage, describe_missing_header, find_project_linkage, is_array, list_declared_words};

use crate::analysis::scopes::Namespace;
use crate::analysis::types::{self, Class, Code, Known, Typing, unknown};
use crate::languages::c_family::C;
use crate::languages::c_family::kinds::*;

type Typer<'t, 'a> = types::Typer<'t, 'a, Types>;

struct Temporary {
    name: Code,
    declared: Known<Code>,
}

/// A use, and the innermost temporary around it.
type InScope = (Usage, Option<Usage>);

#[derive(Default)]
pub struct Types {
    /// The variables that the bodies of the macros being expanded have declared.
    temporaries: RefCell<Vec<Temporary>>,
    expansions: RefCell<FxHashMap<Usage, Known<Vec<Code>>>>,
    types: RefCell<FxHashMap<InScope, Known<Code>>>,
    /// Whether the member that was looked up last is a bit-field, and if so its width where that is a literal.
    last_width: Cell<Option<Option<i128>>>,
}

impl Typing for Types {
    /// What lies outside the item is found through the file's outline, as in a header.
    const REACH: Reach = Reach::Item;

    fn own_type(typer: &Typer, expression: &Code) -> Option<Known<Code>> {
        typer.own_type(expression)
    }

    fn operation(typer: &Typer, operation: &Code) -> Known<Code> {
        let is_truth = (EQUAL..=LOGICAL_OR).contains(&operation.kind) || operation.kind == LOGICAL_NOT;
        typer.operation(operation).map(|of| if is_truth && typer.is_cpp() { primitive("_Bool") } else { of })
    }

    fn member(typer: &Typer, record: &Code, field: &Code) -> Known<Code> {
        typer.member_type(record, field)
    }

    fn aliased(typer: &Typer, alias: &Code) -> Known<Vec<Code>> {
        if matches!(alias.kind, Kind::ATOM | CALL) { typer.meanings(alias) } else { Ok(Vec::new()) }
    }

    fn elaborate(typer: &Typer, written: &Code) -> Known<Code> {
        typer.elaborate(written)
    }

    fn names_type(typer: &Typer, code: &Code) -> bool {
        typer.is_type(code)
    }

    fn class(resolved: &Code) -> Class {
        match resolved.kind {
            POINTER => Class::Pointer,
            ENUM => Class::Integer,
            PRIMITIVE => arithmetic::class(&resolved.text),
            _ => Class::Other,
        }
    }

    fn is_declared(typer: &Typer, name: &Code) -> Known<bool> {
        match (typer.is_taken(name), typer.missing_header()) {
            (false, Some(missing)) => unknown(format!("whether {name} is declared is not known: {missing}")),
            (is_taken, _) => Ok(is_taken),
        }
    }
}

/// Whether the file or one of its headers declares or defines a name.
pub fn is_taken(document: &Document, at: NodeId, name: &[u8]) -> bool {
    Typer::new(document).is_taken(&Code::name_at(name, at))
}

/// The kind of the node that declares a name, if all its declarations are of one kind.
pub fn declarer_kind(document: &Document, at: NodeId, name: &[u8]) -> Option<Kind> {
    let declarations = Typer::new(document).declarations(&Code::name_at(name, at), Namespace::Ordinary).ok()?;
    let kind = declarations.first()?.kind;
    declarations.iter().all(|declaration| declaration.kind == kind).then_some(kind)
}

/// Returns the kind of the node that declares `name` in a function or a class around `at`.
pub fn get_local_declarer_kind(document: &Document, at: NodeId, name: &[u8]) -> Option<Kind> {
    let declarations =
        Typer::new(document).inner_declarations(&Code::name_at(name, at), Namespace::Ordinary).ok()??;
    declarations.first().map(|declaration| declaration.kind)
}

/// Returns whether a declaration or a macro of `name` is found at `at`. Unlike [`is_taken`], it is false where the
/// lookup is undecided, since that can be so for every name.
pub fn has_visible_declaration(document: &Document, at: NodeId, name: &[u8]) -> bool {
    Typer::new(document).has_visible_declaration(name, at)
}

/// Whether it is known that the source node `member` selects a bit-field.
pub fn is_bit_field(document: &Document, member: NodeId) -> bool {
    let typer = Typer::new(document);
    typer.bit_field_width(&typer.source(member)).is_some()
}

/// Whether a function of this name is declared with `...`.
pub fn is_variadic(document: &Document, at: NodeId, name: &[u8]) -> bool {
    let declarations = Typer::new(document).declarations(&Code::name_at(name, at), Namespace::Ordinary);
    let routines = declarations.iter().flat_map(|all| all.iter()).filter(|one| one.kind == ROUTINE);
    routines
        .filter_map(|routine| routine.children.get(ROUTINE::PARAMETERS)?.children.last())
        .any(|last| last.kind == VARIADIC)
}

fn primitive(spelling: &str) -> Code {
    Code::token(PRIMITIVE, spelling)
}

fn pointer(to: Code) -> Code {
    Code::new(POINTER, [to])
}
