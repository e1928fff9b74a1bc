//! The built-ins about a piece of code as a whole.

use rwc_matcher::builtin::Call;
use rwc_matcher::eval::Value;

use super::Answer;
use super::arguments::*;
use crate::analysis::cfg::{self, Enclosure};
use crate::analysis::data_flow::{DataFlow, jumps};
use crate::analysis::expansion::{self, View, is_true_in_any_view, query_views};
use crate::analysis::types::Code;

pub fn find_enclosing_routine<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let tree = call.document.tree();
    let Some(first) = arguments[0].flattened().next() else { return Ok(Value::list([])) };
    let mut ancestors = tree.ancestors(call.document.terms.origin(first.to_term()?).unwrap_or(call.site));
    let is_routine = |&node: &_| cfg::enclosure::<L>(tree.kind(node)) == Some(Enclosure::Routine);
    Ok(convert_optional_node(ancestors.find(is_routine)))
}

pub fn list_hidden_code<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let code = read_carried_code(call, &arguments[0])?;
    let Some(&first) = code.first() else { return Ok(Value::list([])) };
    let query = |view: &View| {
        view.require_visible::<L>(&view.map_code(&code), None)?;
        let nodes = code.iter().flat_map(|&node| view.list_hidden_nodes(node));
        Ok(nodes.map(|node| Code::of_foreign(view.get_tree(), view.document.terms.signature(), node)).collect())
    };
    let mut expansions: Vec<Vec<Code>> = Vec::new();
    for answer in query_views::<L, Vec<_>>(call.document, get_common_site(call, &code, first), query) {
        let mut expansion = answer?;
        expansion.retain(|part| !expansions.iter().any(|earlier| earlier.contains(part)));
        expansions.push(expansion);
    }
    let terms = &mut call.document.terms;
    Ok(Value::list(expansions.iter().flatten().map(|part| Value::node(part.to_term(terms)))))
}

pub fn list_escaping_jumps<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let code = read_code(&arguments[0])?;
    let Some(&first) = code.first() else { return Ok(Value::list([])) };
    let query = |view: &View| {
        let nodes = jumps::list_escaping_jumps::<L>(view, &code)?;
        Ok(nodes.into_iter().map(|node| view.get_source_site(node)).collect())
    };
    let nodes = merge_lists(query_views::<L, _>(call.document, first, query))?;
    Ok(Value::list(nodes.into_iter().map(Value::node)))
}

pub fn is_verbatim<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let node = read_site(call, &arguments[0])?;
    convert_boolean(expansion::is_verbatim::<L>(call.document, node))
}

pub fn is_regrouped<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let mut code = read_carried_code(call, &arguments[0])?;
    let site = read_site(call, &arguments[0])?;
    if !code.contains(&site) {
        code.push(site);
    }
    let query = |view: &View| {
        if code.iter().any(|&node| view.is_regrouped(node)) {
            return Ok(true);
        }
        view.require_visible::<L>(&view.map_code(&code), None)?;
        Ok(false)
    };
    convert_boolean(is_true_in_any_view::<L>(call.document, site, query))
}
