//! What Fortran adds to the analysis of types: declarations and implicit rules, modules, ranks and intrinsics.
//!
//! The type of a scalar is written as in a declaration. That of an array is a `shaped` around it, with one empty
//! `range` for each dimension.

pub mod accessibility;
mod configurations;
mod default_kinds;
mod dummy_arguments;
mod expressions;
pub mod implicit;
mod implicit_builtins;
mod implicit_names;
mod intrinsic_interfaces;
mod intrinsics;
mod lookup;
mod macro_declarations;
mod macros;
pub mod modules;
mod nature;
mod numeric;
mod statement_functions;
mod table;

use rwc_matcher::Document;
use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::symbols::Name;
use rwc_matcher::term::{Kind, NodeId, Term};

use crate::analysis::types::{self, Class, Code, Known, Typing};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
pub use dummy_arguments::find_dummy_arguments;
use lookup::Found;
pub use nature::{Nature, is_array, is_intrinsic, is_namelist, nature};
pub use statement_functions::is_statement_function;
pub use table::{Entity, result_name};

type Typer<'t, 'a> = types::Typer<'t, 'a, Types>;

#[derive(Default)]
pub struct Types;

impl Typing for Types {
    const REACH: Reach = Reach::File;

    fn own_type(typer: &Typer, expression: &Code) -> Option<Known<Code>> {
        typer.own_type(expression)
    }

    fn operation(typer: &Typer, operation: &Code) -> Known<Code> {
        typer.operation(operation)
    }

    fn member(typer: &Typer, record: &Code, field: &Code) -> Known<Code> {
        typer.component_type(record, field)
    }

    fn spellings(typer: &Typer, form: &Code) -> Vec<Code> {
        typer.spellings(&element(form)).into_iter().map(|spelling| shaped(spelling, rank(form))).collect()
    }

    fn list_possible_spellings(typer: &Typer, form: &Code) -> Option<(types::Unknown, Vec<Code>)> {
        let scalar = element(form);
        let reason = typer.explain_unknown_kind(&scalar)?;
        let spellings = typer.list_spellings_of_all_kinds(&scalar).into_iter();
        Some((reason, spellings.map(|spelling| shaped(spelling, rank(form))).collect()))
    }

    fn class(resolved: &Code) -> Class {
        match &*base(resolved).text {
            b"integer" => Class::Integer,
            b"real" | b"double precision" => Class::Floating,
            _ => Class::Other,
        }
    }

    fn class_of(typer: &Typer, subject: &Code, declared: &Code) -> Known<Class> {
        Ok(if typer.is_pointer(subject)? { Class::Pointer } else { Types::class(declared) })
    }

    fn is_declared(typer: &Typer, name: &Code) -> Known<bool> {
        Ok(!matches!(typer.find(name)?, Found::Nothing(_)))
    }
}

pub fn register(builtins: &mut Builtins) {
    type Answer = fn(&mut Call, &Value) -> Result<Value, Stop>;
    types::register::<Types>(builtins);
    let own: [(_, _, Answer, _); 4] = [
        (
            "is_statement_function",
            Shape::Boolean,
            defines_statement_function,
            "Whether a statement of the form `f(x) = e` defines a statement function.",
        ),
        ("rank", Shape::Integer, rank_of, "The number of an expression's dimensions; 0 for a scalar."),
        (
            "implicit_names",
            Shape::List,
            implicit_builtins::list_implicit_names,
            "The names that a routine, a unit or a `block` construct types implicitly, each once.",
        ),
        (
            "implicit_type",
            Shape::Type,
            implicit_builtins::get_implicit_type,
            "The type that its first letter gives a name.",
        ),
    ];
    for (name, result, answer, doc) in own {
        let implementation = Box::new(move |call: &mut Call, arguments: &[Value]| answer(call, &arguments[0]));
        builtins.register(Builtin {
            name,
            parameters: &[Shape::Tree],
            result,
            reach: Reach::File,
            doc,
            implementation,
        });
    }
}

/// What declares a name: in the file, in a module that it uses, or in a file that it includes.
pub fn entity(document: &Document, at: NodeId, name: &[u8]) -> Known<Option<Entity>> {
    match Typer::new(document).find(&Code::name_at(name, at))? {
        Found::Entity(entity, _) => Ok(Some(entity)),
        Found::Associate { .. } => types::unknown("it stands for an expression"),
        Found::Nothing(_) => Ok(None),
    }
}

/// The type of `expression`. If a rule has written it, its names are looked up at `site`.
pub fn get_type(document: &Document, expression: Term, site: NodeId) -> Known<Code> {
    let typer = Typer::new(document);
    typer.type_of(&typer.term(expression, site))
}

/// Returns whether a declaration of `name` is found in a scope around `at`. A scope in which the lookup is undecided,
/// for example because of a missing module, is skipped.
pub fn has_visible_declaration(document: &Document, at: NodeId, name: &[u8]) -> bool {
    let typer = Typer::new(document);
    let is_declared_in = |scope| matches!(typer.find_in(&typer.table(scope), name), Ok(Some(_)));
    match entity(document, at, name) {
        Ok(entity) => entity.is_some(),
        Err(_) => lookup::scopes_around(document, at).any(is_declared_in),
    }
}

/// Like [`entity`] for the token `name`, with the name of the module that declares it, if one does.
pub fn find_entity_with_module(document: &Document, name: NodeId) -> Known<Option<(Entity, Option<Name>)>> {
    match Typer::new(document).find(&Code::name_at(document.tree().text(name), name))? {
        Found::Entity(entity, tables) => Ok(Some((entity, tables.first().and_then(|owner| owner.module.clone())))),
        Found::Associate { .. } | Found::Nothing(_) => Ok(None),
    }
}

/// The name of the module that declares the entity which `module` exports as `name`.
pub fn find_declaring_module(document: &Document, module: &[u8], name: &[u8]) -> Known<Option<Name>> {
    Ok(Typer::new(document).find_exported(module, name)?.and_then(|(_, owner)| owner.module.clone()))
}

/// The names of the modules that the specification part of `module` uses.
pub fn list_used_modules(document: &Document, module: &[u8]) -> Vec<Name> {
    let tables = Typer::new(document).module(module);
    tables.iter().flat_map(|table| &table.uses).map(|used| used.module.clone()).collect()
}

fn defines_statement_function(call: &mut Call, statement: &Value) -> Result<Value, Stop> {
    let Some(statement) = call.document.terms.origin(statement.to_term()?) else { return Ok(Value::Boolean(false)) };
    is_statement_function(call.document, statement).map(Value::Boolean).map_err(|reason| Stop::Undecided(reason.0))
}

fn rank_of(call: &mut Call, expression: &Value) -> Result<Value, Stop> {
    let (term, typer) = (call.term(expression)?, Typer::new(call.document));
    let declared = typer.type_of(&typer.term(term, call.site));
    declared
        .map(|of| Value::Integer(rank(&of) as i64))
        .map_err(|reason| Stop::Undecided(format!("a rank is not known: {}", reason.0)))
}

pub fn rank(of: &Code) -> usize {
    if of.kind == SHAPED { of.children.len() - 1 } else { 0 }
}

pub fn element(of: &Code) -> Code {
    if of.kind == SHAPED { of.child(SHAPED::ENTITY) } else { of.clone() }
}

fn shaped(element: Code, rank: usize) -> Code {
    let whole = Code::new(RANGE, [Code::none(), Code::none(), Code::none()]);
    if rank == 0 { element } else { Code::new(SHAPED, [element].into_iter().chain(vec![whole; rank])) }
}

/// A scalar type without its kind or length.
pub fn base(of: &Code) -> Code {
    if matches!(of.kind, SIZED | PARAMETERISED) { base(&of.child(AnyRefinedType::BASE)) } else { of.clone() }
}

fn primitive(name: &str) -> Code {
    Code::token(PRIMITIVE, name)
}

/// A `character` of a length that only the running program knows.
fn any_string() -> Code {
    Code::new(PARAMETERISED, [primitive("character"), Code::new(STAR, [])])
}

fn integer(value: impl ToString) -> Code {
    Code::token(Kind::INTEGER, value.to_string())
}
