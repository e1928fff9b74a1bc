//! What the kinds of C and C++ declare, and where names are visible.

use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::analysis::scopes::{Declaration, Detour, Namespace, Scoping};
use crate::kinds::first;
use crate::languages::c_family::C;
use crate::languages::c_family::cpp_kinds::*;
use crate::languages::c_family::kinds::*;

impl Scoping for C {
    fn opens_scope(tree: &Tree, node: NodeId) -> Option<usize> {
        let kind = tree.kind(node);
        match kind {
            FOR_LOOP | MACRO_LOOP | RANGE_FOR | LAMBDA | CATCH | FUNCTION_DEFINITION => Some(0),
            FUNCTION_DECLARATOR => {
                let mut heading = tree.ancestors(node).map(|outer| tree.kind(outer));
                let holder =
                    heading.find(|kind| matches!(*kind, FUNCTION_DEFINITION | Kind::BLOCK | MEMBERS | PARAMETERS));
                (holder != Some(FUNCTION_DEFINITION)).then_some(0)
            }
            BRANCH | CONSTANT_BRANCH | WHILE_LOOP | SWITCH => AnyConditionalStatement::get_condition(tree, node)
                .filter(|&first| tree.kind(first) == CONDITION)
                .map(|_| 0),
            MACRO_DEFINITION => Some(MACRO_DEFINITION::PARAMETERS),
            MACRO_ROUTINE => Some(MACRO_ROUTINE::CALL),
            // As a macro's argument they are a prototype's, unless a body follows.
            PARAMETERS => {
                let call = tree.parent(node).filter(|&call| tree.kind(call) == CALL)?;
                tree.parent(call).filter(|&user| tree.kind(user) != MACRO_ROUTINE).map(|_| 0)
            }
            _ => None,
        }
    }

    fn defines(tree: &Tree, &Declaration { declarer, .. }: &Declaration) -> bool {
        let is_extern = |specifiers| tree.children_reversed(specifiers).any(|word| tree.text(word) == b"extern");
        match tree.kind(declarer) {
            VARIABLE => !VARIABLE::get_specifiers(tree, declarer).is_some_and(is_extern),
            ROUTINE => tree.kind(NodeId(declarer.0 - 1)) != Kind::NONE,
            kind => matches!(kind, TYPE_ALIAS | ENUMERATOR),
        }
    }

    fn declared_names(tree: &Tree, node: NodeId, declare: &mut dyn FnMut(NodeId, Namespace)) {
        let first_leaf = NodeId(*tree.extent(node).start());
        match tree.kind(node) {
            ENUMERATOR if tree.parent(first_leaf) == Some(node) => declare(first_leaf, Namespace::Ordinary),
            ENUM if tree.kind(NodeId(node.0 - 1)) == ENUMERATORS => {
                declare(tree.children(node)[ENUM::TAG], Namespace::Tag)
            }
            MACRO_DEFINITION => declare(first_leaf, Namespace::Macro),
            MACRO_PARAMETERS => tree.subtree(node).for_each(|name| declare(name, Namespace::MacroParameter)),
            BINDINGS => tree.children_reversed(node).for_each(|name| declare(name, Namespace::Ordinary)),
            _ => {}
        }
    }

    fn detours(tree: &Tree, node: NodeId, note: &mut dyn FnMut(Detour)) {
        match tree.kind(node) {
            ROUTINE if let &[specifiers, _, _, parameters, .., body] = &tree.children(node)[..] => {
                let is_late = |&part: &NodeId| {
                    (tree.kind(part).0 >= first::CPP || tree.kind(part) == Kind::OPAQUE)
                        && tree.span(part).start >= tree.span(parameters).end
                };
                let parts = tree.children_reversed(specifiers).filter(is_late);
                parts.for_each(|part| note(Detour::AfterParameters { part, body }));
            }
            QUALIFIED_NAME => {
                let parts = tree.children(node);
                let is_inner = tree.parent(node).is_some_and(|outer| tree.kind(outer) == QUALIFIED_NAME);
                for (index, &part) in parts.iter().enumerate() {
                    let is_template = matches!(tree.kind(part), TEMPLATE_FUNCTION | TEMPLATE_TYPE);
                    let name = AnyTemplateInstance::get_name(tree, part).filter(|_| is_template).unwrap_or(part);
                    let is_first = index == 0 && parts.len() > 1 && !is_inner;
                    note(Detour::Qualified { name, unless: if is_first { TYPE_ALIAS } else { ENUMERATOR } });
                }
            }
            _ => {}
        }
    }
}
