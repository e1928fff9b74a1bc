//! The built-ins about conditional compilation.

use std::rc::Rc;

use rwc_matcher::Document;
use rwc_matcher::builtin::Call;
use rwc_matcher::eval::Value;
use rwc_matcher::term::NodeId;

use super::Answer;
use super::arguments::*;
use crate::analysis::data_flow::DataFlow;
use crate::analysis::expansion::{View, is_true_in_any_view};
use crate::analysis::scopes::Scopes;
use crate::preprocessor::{Extent, TranslationUnit};

pub fn list_condition_macros<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let span = call.span_near(&arguments[0]);
    let Some(unit) = get_unit::<L>(call.document) else { return Ok(Value::list([])) };
    Ok(Value::list(unit.list_condition_macros(span).into_iter().map(Value::string)))
}

pub fn is_compiled_with<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let conclusion = read_site(call, &arguments[0])?;
    let premise = read_site(call, &arguments[1])?;
    let tree = call.document.tree();
    let is_optional = |node| tree.ancestors(node).chain([node]).any(|statement| L::is_optional(tree, statement));
    let has_same_sentinel = !is_optional(conclusion) || is_optional(premise);
    Ok(Value::Boolean(has_same_sentinel && implies_any::<L>(call.document, premise, [conclusion])))
}

pub fn is_always_declared<L: DataFlow>(call: &mut Call, arguments: &[Value]) -> Answer {
    let name = NameArgument::read(call, &arguments[0])?;
    let site = read_site(call, &arguments[1])?;
    let may_be_undeclared = |view: &View| {
        let Some(declaration) = name.resolve::<L>(view).declaration else { return Ok(false) };
        let scopes = Scopes::of::<L>(view.document);
        let names = scopes.declarations_of(view.get_tree(), &declaration).map(|one| one.name);
        Ok(!implies_any::<L>(view.document, view.map_position(site), names))
    };
    convert_boolean(is_true_in_any_view::<L>(call.document, site, may_be_undeclared).map(|answer| !answer))
}

/// Whether each configuration that compiles `premise` compiles one of `nodes`.
fn implies_any<L: DataFlow>(document: &Document, premise: NodeId, nodes: impl IntoIterator<Item = NodeId>) -> bool {
    let tree = document.tree();
    let offsets: Vec<_> = nodes.into_iter().map(|node| tree.span(node).start).collect();
    get_unit::<L>(document).is_none_or(|unit| unit.implies_any(tree.span(premise).start, &offsets))
}

fn get_unit<L: DataFlow>(document: &Document) -> Option<Rc<TranslationUnit>> {
    Some(TranslationUnit::of(L::get_host_language(document)?, document, Extent::Project))
}
