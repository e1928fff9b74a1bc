//! Finds the declarations of a tree in one pass, from its last node to its first, so that parents come first.

use rwc_matcher::term::{Flags, Kind, NodeId, Tree};

use super::{Declaration, Detours, Namespace, Scoping};
use crate::kinds::{
    FIELD, FUNCTION_TYPE, LABEL, MEMBER_DECLARATION, MEMBERS, PARAMETER, PARAMETERS, ROUTINE, STRUCT, TAG, TARGET,
    TYPE_ALIAS, UNION, VARIABLE,
};

#[derive(Clone, Copy)]
struct OpenScope {
    node: NodeId,
    first: NodeId,
}

pub fn declarations<L: Scoping>(tree: &Tree, root: NodeId) -> (Vec<Declaration>, Detours) {
    let mut detours = Vec::new();
    let file = OpenScope { node: tree.root(), first: NodeId(0) };
    let (mut declarations, mut open, mut member_lists) = (Vec::new(), Vec::<OpenScope>::new(), Vec::new());
    for node in tree.subtree(root).rev().filter(|&node| tree.size(node) > 1) {
        for scopes in [&mut open, &mut member_lists] {
            while scopes.pop_if(|scope| scope.first > node).is_some() {}
        }
        let own = opened_scope::<L>(tree, node);
        let mut declare = |name: NodeId, namespace| {
            let scope = match namespace {
                Namespace::Macro => None,
                Namespace::Label => open.iter().rfind(|scope| tree.kind(scope.node) == ROUTINE).or(open.first()),
                Namespace::Member => member_lists.last(),
                _ => open.last(),
            };
            let OpenScope { node: scope, first } = *scope.unwrap_or(&file);
            let from = if namespace == Namespace::Label || !L::DECLARES_IN_ORDER { first } else { name };
            if matches!(tree.kind(name), Kind::ATOM | FIELD | TAG | TARGET) && !tree.flags(name).contains(Flags::ECHO) {
                declarations.push(Declaration {
                    name,
                    declarer: node,
                    scope,
                    namespace,
                    entity: name,
                    from,
                    hides: None,
                });
            }
        };
        shared_names(tree, node, &mut declare);
        L::declared_names(tree, node, &mut declare);
        L::detours(tree, node, &mut |detour| detours.push(detour));
        if tree.kind(node) == MEMBERS { &mut member_lists } else { &mut open }.extend(own);
    }
    declarations.sort_by_cached_key(|declaration| (declaration.key(tree), declaration.name));
    link(tree, &mut declarations);
    (declarations, detours.into_iter().collect())
}

fn opened_scope<L: Scoping>(tree: &Tree, node: NodeId) -> Option<OpenScope> {
    let first_child = match tree.kind(node) {
        // A routine's body shares the scope of its parameters.
        Kind::BLOCK if tree.kind(NodeId(node.0 + 1)) == ROUTINE || !L::DECLARES_IN_ORDER => return None,
        Kind::BLOCK | MEMBERS => 0,
        ROUTINE => ROUTINE::PARAMETERS,
        FUNCTION_TYPE => FUNCTION_TYPE::PARAMETERS,
        _ => L::opens_scope(tree, node)?,
    };
    let first = if first_child == 0 { node } else { tree.child(node, first_child)? };
    Some(OpenScope { node, first: NodeId(*tree.extent(first).start()) })
}

fn shared_names(tree: &Tree, node: NodeId, declare: &mut dyn FnMut(NodeId, Namespace)) {
    let (slot, namespace) = match tree.kind(node) {
        VARIABLE | ROUTINE | TYPE_ALIAS => (2, Namespace::Ordinary),
        // One that is a macro's argument declares nothing here.
        PARAMETER if tree.parent(node).is_some_and(|list| tree.kind(list) == PARAMETERS) => (2, Namespace::Ordinary),
        MEMBER_DECLARATION => (2, Namespace::Member),
        STRUCT | UNION if tree.kind(NodeId(node.0 - 1)) == MEMBERS => (1, Namespace::Tag),
        LABEL => (0, Namespace::Label),
        _ => return,
    };
    if let Some(name) = tree.child(node, slot) {
        declare(name, namespace);
    }
}

/// Ties each declaration to the first of the same thing, and to the one that it hides.
fn link(tree: &Tree, declarations: &mut [Declaration]) {
    for index in 1..declarations.len() {
        let (own, previous) = (declarations[index], declarations[index - 1]);
        if own.namespace != previous.namespace || tree.text(own.name) != tree.text(previous.name) {
            continue;
        }
        let mut outwards = std::iter::successors(Some(index as u32 - 1), |&at| declarations[at as usize].hides);
        let Some(visible) = outwards.find(|&at| declarations[at as usize].scope >= own.name) else { continue };
        let earlier = declarations[visible as usize];
        declarations[index] = match earlier.scope == own.scope {
            true => Declaration { entity: earlier.entity, hides: earlier.hides, ..own },
            false => Declaration { hides: Some(visible), ..own },
        };
    }
}
