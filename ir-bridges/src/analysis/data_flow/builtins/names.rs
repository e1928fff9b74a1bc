//! The built-ins about what a name refers to.

use rwc_matcher::builtin::Call;
use rwc_matcher::eval::Value;
use rwc_matcher::term::{Kind, NodeId};

use super::Answer;
use super::arguments::*;
use crate::analysis::data_flow::DataFlow;
use crate::analysis::expansion::{HiddenNames, Region, View, query_views};
use crate::analysis::scopes::{Namespace, Symbol, declares};
use crate::analysis::types::{Known, Unknown};

pub fn find_declaration<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let find_in_view = |view: &View| {
        let Some(declaration) = name.resolve::<L>(view).declaration else { return Ok(None) };
        let source_name = view.find_source_node(declaration.name);
        let source_declaration = source_name.and_then(|node| Symbol::resolve::<L>(view.source, node).declaration);
        // A name that is the argument of a declaring macro is no declaration in the source.
        Ok(source_declaration
            .filter(|found| Some(found.name) == source_name || !view.is_expanded())
            .map(|found| found.declarer))
    };
    Ok(convert_optional_node(require_agreement(query_name::<L, _>(call, &name, find_in_view), &name)?))
}

pub fn list_uses<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let source_view = View::of_source(call.document);
    let source_symbol = name.resolve::<L>(&source_view);
    let mut uses = list_uses_in_view::<L>(&source_view, &source_symbol);
    // The uses of a macro are not in the expanded code.
    if is_macro(&source_symbol) {
        return Ok(Value::list(uses.into_iter().map(Value::node)));
    }
    if HiddenNames::of::<L>(call.document, source_symbol.scope).may_introduce(&name.text) {
        let list_sites = |view: &View| {
            let symbol = name.resolve::<L>(view);
            view.require_expanded(&Region::new(view.get_tree(), [symbol.scope]), Some(&symbol.text))?;
            Ok(list_uses_in_view::<L>(view, &symbol).into_iter().map(|node| view.get_source_site(node)).collect())
        };
        uses.extend(merge_lists(query_views::<L, _>(call.document, source_symbol.scope, list_sites))?);
        uses.sort_unstable();
        uses.dedup();
    }
    if uses.is_empty() {
        let check = |view: &View| view.require_visible::<L>(&view.map_code(&[source_symbol.scope]), Some(&name.text));
        query_views::<L, _>(call.document, source_symbol.scope, check).into_iter().collect::<Known<()>>()?;
    }
    Ok(Value::list(uses.into_iter().map(Value::node)))
}

/// Unlike the list of all uses, this needs no hidden code if the source has a use.
pub fn is_used<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let source_view = View::of_source(call.document);
    if !list_uses_in_view::<L>(&source_view, &name.resolve::<L>(&source_view)).is_empty() {
        return Ok(Value::Boolean(true));
    }
    Ok(Value::Boolean(list_uses::<L>(call, arguments)?.flattened().next().is_some()))
}

fn list_uses_in_view<L: DataFlow>(view: &View, symbol: &Symbol) -> Vec<NodeId> {
    let mut names = symbol.list_names::<L>(view.document);
    names.retain(|&name| symbol.declaration.is_none_or(|found| !declares::<L>(view.document, name, &found)));
    names
}

pub fn is_same_symbol<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let left = NameArgument::read(call, &arguments[0])?;
    let right = NameArgument::read(call, &arguments[1])?;
    if left.text != right.text {
        return Ok(Value::Boolean(false));
    }
    let compare = |view: &View| Ok(left.resolve::<L>(view).is_same(&right.resolve::<L>(view)));
    if [&left, &right].iter().all(|name| !L::may_hide_declaration(call.document, name.site, &name.text)) {
        return convert_boolean(compare(&View::of_source(call.document)));
    }
    let site = get_common_site(call, &[right.site], left.site);
    convert_boolean(require_agreement(query_views::<L, _>(call.document, site, compare), &left))
}

pub fn is_local<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let is_local_in_view = |view: &View| {
        let symbol = name.resolve::<L>(view);
        let has_own_scope = symbol.scope != view.get_tree().root();
        if !has_own_scope || symbol.declaration.is_some() || !name.is_in_source {
            return Ok(has_own_scope);
        }
        L::is_implicitly_local(view.source, name.site).map_err(Unknown)
    };
    convert_boolean(require_agreement(query_name::<L, _>(call, &name, is_local_in_view), &name))
}

pub fn is_variable<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let is_variable_in_view = |view: &View| {
        let symbol = name.resolve::<L>(view);
        let is_name =
            |&node: &NodeId| view.get_tree().kind(node) == Kind::ATOM && symbol.is_named_by::<L>(view.document, node);
        let candidates = std::iter::once(symbol.site).chain(symbol.get_entity());
        let node = candidates.clone().find(is_name).or_else(|| symbol.list_names::<L>(view.document).pop());
        Ok(node.is_some_and(|node| L::names_variable(view.document, node, symbol.declaration.as_ref())))
    };
    convert_boolean(require_agreement(query_name::<L, _>(call, &name, is_variable_in_view), &name))
}

pub fn is_standard<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let code = call.term(&arguments[0])?;
    convert_boolean(L::is_standard(call.document, code, code.source().unwrap_or(call.site)))
}

pub fn is_standard_at<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let text = call.text(&arguments[0]);
    let name = call.token(Kind::ATOM, &text);
    let site = read_site(call, &arguments[1])?;
    convert_boolean(L::is_standard(call.document, name, site))
}

/// Applies `query` to each view in which `name` may have a declaration that the source does not show.
fn query_name<L: DataFlow, T>(
    call: &Call,
    name: &NameArgument,
    mut query: impl FnMut(&View) -> Known<T>,
) -> Vec<Known<T>> {
    let source_view = View::of_source(call.document);
    if !L::may_hide_declaration(call.document, name.site, &name.text) || is_macro(&name.resolve::<L>(&source_view)) {
        return vec![query(&source_view)];
    }
    query_views::<L, T>(call.document, name.site, query)
}

fn is_macro(symbol: &Symbol) -> bool {
    symbol
        .declaration
        .is_some_and(|declaration| matches!(declaration.namespace, Namespace::Macro | Namespace::MacroParameter))
}
