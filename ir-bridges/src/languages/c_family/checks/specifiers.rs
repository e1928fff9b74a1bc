//! The storage class and the linkage that a declaration specifies.

use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::languages::c_family::kinds::{AnyDeclarer, ROUTINE, VARIABLE, WORD};

pub fn find_specifier(tree: &Tree, declarer: NodeId, keyword: &[u8]) -> Option<NodeId> {
    let mut specifiers = tree.children_reversed(AnyDeclarer::get_specifiers(tree, declarer)?);
    specifiers.find(|&word| tree.kind(word) == WORD && tree.text(word) == keyword)
}

pub fn has_specifier(tree: &Tree, declarer: NodeId, keyword: &[u8]) -> bool {
    find_specifier(tree, declarer, keyword).is_some()
}

pub fn is_at_file_scope(tree: &Tree, declarer: NodeId) -> bool {
    tree.ancestors(declarer).find(|&outer| tree.kind(outer) != Kind::ANNOTATED) == Some(tree.root())
}

pub fn has_static_storage(tree: &Tree, variable: NodeId) -> bool {
    has_specifier(tree, variable, b"static")
        || has_specifier(tree, variable, b"extern")
        || is_at_file_scope(tree, variable)
}

/// Whether the declaration refers to the function or the variable of that name in the whole file.
pub fn has_linkage(tree: &Tree, declarer: NodeId) -> bool {
    let is_prototype = || tree.kind(NodeId(declarer.0 - 1)) == Kind::NONE;
    match tree.kind(declarer) {
        VARIABLE => has_specifier(tree, declarer, b"extern") || is_at_file_scope(tree, declarer),
        ROUTINE => is_prototype() || is_at_file_scope(tree, declarer),
        _ => false,
    }
}

pub fn find_initializer(tree: &Tree, declarer: NodeId) -> Option<NodeId> {
    let value = VARIABLE::get_value(tree, declarer).filter(|_| tree.kind(declarer) == VARIABLE)?;
    (tree.kind(value) != Kind::NONE).then_some(value)
}
