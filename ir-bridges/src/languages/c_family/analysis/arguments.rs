//! How many arguments a piece of a C call stands for.

use rwc_matcher::Document;
use rwc_matcher::bridge::Arguments;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::types;
use crate::languages::c_family::kinds::{CALL, CONCATENATION, EMBED, MACRO_DEFINITION, PASTE, VARIADIC};
use crate::languages::c_family::preprocessing::{find_macros, get_visible_macros};
use crate::preprocessor::macros::{count_arguments, find_enclosing_definition};

pub fn count(document: &Document, argument: NodeId) -> Arguments {
    let tree = document.tree();
    if tree.kind(argument) == EMBED || has_optional_arguments(tree, argument) {
        return Arguments::Several;
    }
    if !is_variable_arguments(document, argument) {
        return count_arguments(get_visible_macros(document, argument));
    }
    let callee =
        tree.parent(argument).filter(|&call| tree.kind(call) == CALL).and_then(|call| CALL::get_callee(tree, call));
    match callee.is_some_and(|callee| takes_any_number(document, callee)) {
        true => Arguments::Several,
        false => Arguments::AsManyAsNeeded,
    }
}

/// Whether `argument` contains a `__VA_OPT__` outside all brackets.
fn has_optional_arguments(tree: &Tree, argument: NodeId) -> bool {
    let is_operator = |node: NodeId| {
        tree.kind(node) == CALL && CALL::get_callee(tree, node).is_some_and(|callee| tree.text(callee) == b"__VA_OPT__")
    };
    is_operator(argument) || (tree.kind(argument) == CONCATENATION && tree.children_reversed(argument).any(is_operator))
}

/// Whether this is the `__VA_ARGS__` of the macro around it, by any name, and perhaps after `##`.
pub fn is_variable_arguments(document: &Document, node: NodeId) -> bool {
    let tree = document.tree();
    let word = NodeId(node.0 - u32::from(tree.kind(node) == PASTE && tree.size(node) == 2));
    let rest = find_enclosing_definition(document, node).and_then(|definition| variadic_name(tree, definition));
    tree.kind(word) == Kind::ATOM && rest == Some(tree.text(word))
}

fn takes_any_number(document: &Document, callee: NodeId) -> bool {
    let name = document.tree().text(callee);
    let is_variadic_macro = find_macros(document, callee, name)
        .iter()
        .any(|one| one.tree.child(one.tree.root(), 0).and_then(|line| variadic_name(&one.tree, line)).is_some());
    is_variadic_macro || types::is_variadic(document, callee, name)
}

fn variadic_name(tree: &Tree, definition: NodeId) -> Option<&[u8]> {
    let last = tree
        .children_reversed(MACRO_DEFINITION::get_parameters(tree, definition)?)
        .next()
        .filter(|&last| tree.kind(last) == VARIADIC)?;
    VARIADIC::get_name(tree, last)
        .map(|name| if tree.kind(name) == Kind::NONE { b"__VA_ARGS__" } else { tree.text(name) })
}
