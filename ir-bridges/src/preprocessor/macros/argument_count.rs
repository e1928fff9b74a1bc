//! Detects macros that expand to several arguments of a call.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::bridge::Arguments;
use rwc_matcher::term::{Flags, NodeId, Tree};

use super::VisibleMacros;

/// The number of arguments that `macros.site` expands to. The caller handles `__VA_ARGS__`.
pub fn count_arguments(macros: VisibleMacros) -> Arguments {
    let tree = macros.document.tree();
    // The arguments of a macro are separated before they are expanded.
    let is_macro_argument =
        || tree.parent(macros.site).is_some_and(|call| !macros.find_invoked_definitions(tree, call).is_empty());
    if expands_to_list(macros) && !is_macro_argument() { Arguments::Several } else { Arguments::One }
}

fn expands_to_list(macros: VisibleMacros) -> bool {
    let find_unparenthesised = |tree: &Tree, node: NodeId| {
        let is_parenthesised = tree.flags(node).contains(Flags::PARENTHESISED);
        if is_parenthesised { Vec::new() } else { macros.find_invoked_definitions(tree, node) }
    };
    let mut pending = find_unparenthesised(macros.document.tree(), macros.site);
    let mut visited = FxHashSet::default();
    while let Some(definition) = pending.pop() {
        if definition.is_list() {
            return true;
        }
        if visited.insert(Arc::as_ptr(&definition)) {
            pending.extend(definition.body.iter().flat_map(|&part| find_unparenthesised(&definition.tree, part)));
        }
    }
    false
}
