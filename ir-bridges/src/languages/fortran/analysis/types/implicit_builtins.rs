//! The built-ins `implicit_names` and `implicit_type`, which answer for the code after macros and includes are expanded.

use bstr::ByteSlice;
use rwc_matcher::builtin::Call;
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::{Kind, NodeId};

use super::lookup::Found;
use super::{Typer, implicit_names};
use crate::analysis::expansion::{View, query_views};
use crate::analysis::types::{Code, Known, Unknown, unknown};
use crate::languages::fortran::Fortran;

/// One occurrence of an implicitly typed name.
struct ImplicitName {
    spelling: Vec<u8>,
    /// `None` if only a macro or an included file contains the name.
    source_node: Option<NodeId>,
}

pub fn list_implicit_names(call: &mut Call, scope: &Value) -> Result<Value, Stop> {
    let scope = scope.to_term()?.source().ok_or_else(|| Stop::Undecided("the unit is not in the source".to_owned()))?;
    let views = query_views::<Fortran, _>(call.document, scope, |view| list_names_in_view(view, scope));
    let get_sorted_names = |names: &[ImplicitName]| {
        let mut sorted: Vec<_> = names.iter().map(|name| name.spelling.to_ascii_lowercase()).collect();
        sorted.sort_unstable();
        sorted
    };
    let names = select_common_answer(views, |left, right| get_sorted_names(left) == get_sorted_names(right))?;
    let convert = |name: ImplicitName| match name.source_node {
        Some(node) => Value::node(node),
        None => Value::node(call.token(Kind::ATOM, &name.spelling)),
    };
    Ok(Value::list(names.into_iter().map(convert).collect::<Vec<_>>()))
}

fn list_names_in_view(view: &View, source_scope: NodeId) -> Known<Vec<ImplicitName>> {
    let tree = view.get_tree();
    let scope = view.map_code(&[source_scope]).find_first_root(tree);
    let Some(scope) = scope.filter(|&scope| tree.kind(scope) == view.source.tree().kind(source_scope)) else {
        return unknown("a macro or an included file changes the structure of the unit");
    };
    let describe = |node: NodeId| {
        let written = &tree.source()[tree.span(node)];
        // A name may contain blanks in fixed form, or be continued on another line.
        let spelling = if written.eq_ignore_ascii_case(tree.text(node)) { written } else { tree.text(node) };
        ImplicitName { spelling: spelling.to_vec(), source_node: view.find_source_node(node) }
    };
    let mut names: Vec<_> = implicit_names::list_names(view, scope)?.into_iter().map(describe).collect();
    names.sort_by_key(|name| name.source_node.is_none());
    Ok(names)
}

pub fn get_implicit_type(call: &mut Call, name: &Value) -> Result<Value, Stop> {
    let term = call.term(name)?;
    let site = call.document.terms.origin(term).unwrap_or(call.site);
    let text = call.document.terms.text(term).unwrap_or_default();
    // The source spells the type with its macros, so it is asked first.
    let given = find_implicit_type(&Typer::new(call.document), &Code::name_at(text, site)).or_else(|_| {
        let views = query_views::<Fortran, _>(call.document, site, |view| find_type_in_view(view, text, site));
        select_common_answer(views, Code::eq)
    })?;
    Ok(Value::node(given.to_term(&mut call.document.terms)))
}

fn find_type_in_view(view: &View, name: &[u8], site: NodeId) -> Known<Code> {
    let given = find_implicit_type(&Typer::new(view.document), &Code::name_at(name, view.map_position(site)))?;
    let is_hidden =
        |part: &Code| !part.text.is_empty() && part.site().is_some_and(|it| view.find_source_node(it).is_none());
    if given.descendants().any(is_hidden) {
        return unknown(format!("the type of `{}` comes from a macro or an included file", name.as_bstr()));
    }
    Ok(given)
}

fn find_implicit_type(typer: &Typer, name: &Code) -> Known<Code> {
    let scopes = match typer.find(name)? {
        Found::Entity(_, scopes) | Found::Nothing(scopes) => scopes,
        Found::Associate { .. } => Vec::new(),
    };
    typer.implicit_type(name, &scopes)
}

/// The answer on which all views agree.
fn select_common_answer<T>(views: Vec<Known<T>>, are_equal: impl Fn(&T, &T) -> bool) -> Result<T, Stop> {
    let merge = |left: Known<T>, right: Known<T>| {
        let left = left?;
        if are_equal(&left, &right?) { Ok(left) } else { unknown("it depends on the definition of a macro") }
    };
    let answer = views.into_iter().reduce(merge).unwrap_or_else(|| unknown("the unit cannot be expanded"));
    answer.map_err(|Unknown(reason)| Stop::Undecided(format!("an implicit type is not known: {reason}")))
}
