//! From the mention of a name in an item outside all functions to the node that declares it there.

use std::sync::PoisonError;

use rwc_matcher::bridge::Syntax;
use rwc_matcher::term::{Flags, Kind, NodeId, Tree};

use super::C;
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Home};
use crate::languages::c_family::analysis::headers::Mention;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::text::is_in_capitals;
use crate::preprocessor::Location;

/// A node that declares a name, or the call of a macro that may.
#[derive(Clone)]
pub struct Declarer {
    pub code: Code,
    /// `None` in preprocessed text.
    pub location: Option<Location>,
}

pub fn declarers(mentions: Vec<Mention>, namespace: Namespace) -> Vec<Declarer> {
    let declarer = |Mention { section, offset, location }| {
        let convert = |home| declarer(&section.tree, offset, namespace, &home);
        let Some(at @ Location { file, offset }) = location else {
            return Some(Declarer { code: convert(Home::File)?, location });
        };
        let mut known = section.declarers.lock().unwrap_or_else(PoisonError::into_inner);
        let code = known.entry((at, namespace)).or_insert_with(|| convert(Home::Outside { file, offset })).clone()?;
        Some(Declarer { code, location })
    };
    mentions.into_iter().filter_map(declarer).collect()
}

/// The node that declares the name at this offset, if one does.
fn declarer(tree: &Tree, offset: u32, namespace: Namespace, home: &Home) -> Option<Code> {
    let mut name = tree.root();
    let holds_offset = |&node: &NodeId| tree.span(node).range().contains(&(offset as usize));
    let is_name = |&node: &NodeId| tree.size(node) == 1 && tree.span(node).start == offset && holds_offset(&node);
    // The spans of declarators overlap, so the search can only be narrowed to the one item.
    if let Some(item) =
        tree.children_reversed(name).find(holds_offset).filter(|&item| !tree.flags(item).contains(Flags::SCATTERED))
    {
        name = item;
    }
    let name = tree.subtree(name).find(is_name)?;
    let (node, convert) = (tree.parent(name)?, |node| convert(tree, node, home));
    let is_declared = match (namespace, tree.kind(node), tree.index_in_parent(name)) {
        (Namespace::Tag, STRUCT | UNION | ENUM, AnyTaggedType::TAG) => tree.kind(NodeId(node.0 - 1)) != Kind::NONE,
        (Namespace::Ordinary, VARIABLE | ROUTINE | TYPE_ALIAS, AnyDeclarer::NAME) => {
            tree.parent(node) == Some(tree.root())
        }
        (Namespace::Ordinary, ENUMERATOR, 0) => true,
        (Namespace::Ordinary, CALL, 1) => return may_declare(tree, node).then(|| convert(node)),
        _ => false,
    };
    let children = is_declared.then(|| tree.children(node))?;
    // Of an initialiser, only that of an array without a size matters.
    let is_needed = |index: usize| {
        index < AnyDeclarer::SUFFIX
            || (index == AnyDeclarer::SUFFIX
                && (tree.kind(node) != VARIABLE || tree.kind(children[AnyDeclarer::DECLARED_TYPE]) == ARRAY))
    };
    let has_arms = tree.trivia_in(tree.span(node)).iter().any(|trivia| trivia.kind.is_directive());
    let part = |(index, &child): (usize, &NodeId)| match tree.kind(child) {
        ELEMENTS if has_arms => Code::new(Kind::OPAQUE, []),
        Kind::BLOCK => Code::new(Kind::BLOCK, []),
        _ if is_needed(index) => convert(child),
        _ => Code::none(),
    };
    let code = Code::new(tree.kind(node), children.iter().enumerate().map(part));
    Some(with_shared_body(tree, node, code, &convert))
}

/// Whether a call has the form of a macro that declares its first argument.
pub(super) fn may_declare(tree: &Tree, call: NodeId) -> bool {
    let callee = NodeId(*tree.extent(call).start());
    let is_name = |node: NodeId| tree.kind(node) == Kind::ATOM && tree.parent(node) == Some(call);
    is_name(callee)
        && is_in_capitals(tree.text(callee))
        && is_name(NodeId(callee.0 + 1))
        && tree.parent(call).is_some_and(|user| matches!(tree.kind(user), Kind::STATEMENT | MACRO_DECLARATION))
}

fn convert(tree: &Tree, node: NodeId, home: &Home) -> Code {
    match tree.kind(node) {
        Kind::NONE => Code::none(),
        _ => Code::of_node(tree, C.signature(), node, home.clone(), &mut |child| convert(tree, child, home)),
    }
}

/// In `struct { … } a, *b;` only the first declarator holds the members; this gives them to a later one.
pub fn with_shared_body(tree: &Tree, node: NodeId, code: Code, convert: &dyn Fn(NodeId) -> Code) -> Code {
    if !tree.flags(node).contains(Flags::JOINED) || !super::members::lacks_body(&code.child(AnyDeclarer::DECLARED_TYPE))
    {
        return code;
    }
    let earlier = std::iter::successors(Some(node), |&later| tree.previous_sibling(later));
    let first = earlier.into_iter().find(|&one| !tree.flags(one).contains(Flags::JOINED)).unwrap_or(node);
    code.with_child(
        AnyDeclarer::DECLARED_TYPE,
        super::members::with_base_of(
            &code.child(AnyDeclarer::DECLARED_TYPE),
            &convert(first).child(AnyDeclarer::DECLARED_TYPE),
        ),
    )
}
