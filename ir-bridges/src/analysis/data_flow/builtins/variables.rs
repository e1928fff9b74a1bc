//! The built-ins about what code does with a variable, and about its storage.

use rustc_hash::FxHashSet;
use rwc_matcher::builtin::Call;
use rwc_matcher::eval::Value;
use rwc_matcher::term::{Kind, NodeId, Term};

use super::Answer;
use super::arguments::*;
use crate::analysis::data_flow::occurrences::{FreeVariable, has_access, list_free_variables};
use crate::analysis::data_flow::{DataFlow, liveness, storage};
use crate::analysis::expansion::{Region, View, is_true_in_any_view, is_verbatim, query_views};
use crate::analysis::scopes::{Access, Symbol};
use crate::analysis::types::Known;

pub fn is_read<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_code::<L>(call, arguments, |view, symbol, code| {
        has_access::<L>(view, symbol, code, &[Access::Read, Access::Update])
    })
}

pub fn is_written<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_code::<L>(call, arguments, |view, symbol, code| {
        has_access::<L>(view, symbol, code, &[Access::Write, Access::Update])
    })
}

pub fn is_addressed<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_code::<L>(call, arguments, |view, symbol, code| has_access::<L>(view, symbol, code, &[Access::Address]))
}

pub fn is_live_after<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_code::<L>(call, arguments, liveness::is_live_after::<L>)
}

pub fn is_upward_exposed<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_code::<L>(call, arguments, liveness::is_upward_exposed::<L>)
}

pub fn is_static<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let query = |view: &View| storage::is_static::<L>(view, &name.resolve_variable::<L>(view)?);
    convert_boolean(require_agreement(query_views::<L, _>(call.document, name.site, query), &name))
}

pub fn may_have_alias<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_variable::<L>(call, arguments, storage::may_have_alias::<L>)
}

pub fn is_exposed<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    test_variable::<L>(call, arguments, storage::is_exposed::<L>)
}

pub fn list_attributes<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let query = |view: &View| {
        let attributes = storage::list_attributes::<L>(view, &name.resolve::<L>(view))?;
        Ok(attributes.into_iter().map(|attribute| attribute.name).collect())
    };
    let names = merge_lists(query_views::<L, _>(call.document, name.site, query))?;
    Ok(Value::list(names.into_iter().map(Value::string)))
}

pub fn list_free<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let names = list_variable_names::<L>(call, &read_code(&arguments[0])?, |_| true)?;
    Ok(convert_names(call, names))
}

pub fn list_hidden<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let code = read_carried_code(call, &arguments[0])?;
    let mut names = list_variable_names::<L>(call, &code, |variable| variable.has_hidden_use)?;
    let tree = call.document.tree();
    let region = Region::new(tree, code);
    for node in region.list_nodes().filter(|&node| tree.kind(node) == Kind::ATOM) {
        if is_verbatim::<L>(call.document, node)? {
            let symbol = Symbol::resolve::<L>(call.document, node);
            let is_free = !symbol.get_entity().is_some_and(|entity| region.contains(entity));
            if is_free && L::names_variable(call.document, node, symbol.declaration.as_ref()) {
                names.push(VariableName { text: symbol.text, node: Some(node) });
            }
        }
    }
    Ok(convert_names(call, names))
}

/// The arguments are a variable and code.
fn test_code<L: DataFlow>(
    call: &mut Call,
    arguments: &[Value],
    test: fn(&View, &Symbol, &Region) -> Known<bool>,
) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let code = read_code(&arguments[1])?;
    let query = |view: &View| test(view, &name.resolve_variable::<L>(view)?, &view.map_code(&code));
    let site = code.first().map_or(name.site, |&first| get_common_site(call, &code, first));
    convert_boolean(is_true_in_any_view::<L>(call.document, site, query))
}

fn test_variable<L: DataFlow>(call: &mut Call, arguments: &[Value], test: fn(&View, &Symbol) -> Known<bool>) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let query = |view: &View| test(view, &name.resolve_variable::<L>(view)?);
    convert_boolean(is_true_in_any_view::<L>(call.document, name.site, query))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct VariableName {
    text: Box<[u8]>,
    /// A source node that refers to the variable, if there is one.
    node: Option<NodeId>,
}

fn list_variable_names<L: DataFlow>(
    call: &Call,
    code: &[NodeId],
    is_selected: fn(&FreeVariable) -> bool,
) -> Known<Vec<VariableName>> {
    let query = |view: &View| {
        let variables = list_free_variables::<L>(view, &view.map_code(code))?;
        let get_name = |FreeVariable { symbol, source_use, .. }: FreeVariable| {
            let find_other_name =
                || symbol.list_names::<L>(view.document).into_iter().find_map(|name| view.find_source_node(name));
            let find_declared_name = || view.find_source_node(symbol.get_entity()?);
            let find_in_routine = || find_other_name().filter(|_| symbol.scope != view.get_tree().root());
            VariableName {
                node: source_use.or_else(find_declared_name).or_else(find_in_routine),
                text: symbol.text.clone(),
            }
        };
        Ok(variables.into_iter().filter(is_selected).map(get_name).collect())
    };
    let site = code.first().map_or(call.site, |&first| get_common_site(call, code, first));
    merge_lists(query_views::<L, _>(call.document, site, query))
}

/// The free variables of one piece of code have distinct names, so the first of each name is kept.
fn convert_names(call: &mut Call, mut names: Vec<VariableName>) -> Value {
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(name.text.clone()));
    let convert =
        |name: VariableName| Value::node(name.node.map_or_else(|| call.token(Kind::ATOM, &name.text), Term::from));
    Value::list(names.into_iter().map(convert).collect::<Vec<_>>())
}
