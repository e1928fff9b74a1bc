//! The macro definitions that one use of a macro can expand.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use crate::languages::c_family::preprocessing::find_macros;
use crate::preprocessor::macros::Expansion;

/// The definitions of the macro `name` at `site`, and of the macros in their bodies that satisfy `is_expanded`.
pub fn collect_definitions(
    document: &Document,
    site: NodeId,
    name: &[u8],
    is_expanded: impl Fn(&[u8]) -> bool,
) -> Vec<Arc<Expansion>> {
    let mut definitions = find_macros(document, site, name);
    let mut visited = FxHashSet::default();
    let mut index = 0;
    while let Some(definition) = definitions.get(index).cloned() {
        let tree = &definition.tree;
        let nodes = definition.body.iter().flat_map(|&part| tree.subtree(part));
        for name in nodes.filter(|&node| tree.kind(node) == Kind::ATOM).map(|node| tree.text(node)) {
            if is_expanded(name) && visited.insert(name.to_vec()) {
                definitions.extend(find_macros(document, site, name));
            }
        }
        index += 1;
    }
    definitions
}
