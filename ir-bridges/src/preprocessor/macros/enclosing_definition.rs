//! Finds the `#define` of a document that contains a node or an offset.

use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use crate::kinds::MACRO_DEFINITION;

/// The `macro_definition` nodes of the parsed sections, in order.
struct DefinitionNodes(Vec<NodeId>);

impl Analysis for DefinitionNodes {
    fn compute(document: &Document) -> DefinitionNodes {
        let definitions = document.tree().kinds().filter(|&(_, kind)| kind == MACRO_DEFINITION);
        DefinitionNodes(definitions.map(|(node, _)| node).collect())
    }
}

/// The `#define` that has `node` as a proper descendant.
pub fn find_enclosing_definition(document: &Document, node: NodeId) -> Option<NodeId> {
    let definitions = &document.analysis::<DefinitionNodes>().0;
    let next = *definitions.get(definitions.partition_point(|&definition| definition <= node))?;
    document.tree().contains(next, node).then_some(next)
}

/// Whether `offset` is inside a `#define`, after its `#`.
pub fn is_in_definition(document: &Document, offset: u32) -> bool {
    let tree = document.tree();
    let definitions = &document.analysis::<DefinitionNodes>().0;
    let next = definitions.get(definitions.partition_point(|&definition| tree.span(definition).end <= offset));
    next.is_some_and(|&definition| tree.span(definition).start < offset)
}

/// Whether `node` is inside a `#define` that has a parameter with the canonical text `name`.
pub fn is_macro_parameter(document: &Document, node: NodeId, name: &[u8]) -> bool {
    let tree = document.tree();
    let definition = find_enclosing_definition(document, node);
    let Some(parameters) = definition.and_then(|definition| MACRO_DEFINITION::get_parameters(tree, definition)) else {
        return false;
    };
    name.eq_ignore_ascii_case(b"__VA_ARGS__")
        || tree.subtree(parameters).any(|parameter| tree.kind(parameter) == Kind::ATOM && tree.text(parameter) == name)
}

/// Whether `name` is the name in the definition of a macro without parameters.
pub fn defines_object_macro(tree: &Tree, name: NodeId) -> bool {
    let definition = tree.parent(name).filter(|&parent| tree.kind(parent) == MACRO_DEFINITION);
    let is_name = definition.is_some() && tree.index_in_parent(name) == MACRO_DEFINITION::NAME;
    is_name && tree.next_sibling(name).is_some_and(|parameters| tree.kind(parameters) == Kind::NONE)
}
