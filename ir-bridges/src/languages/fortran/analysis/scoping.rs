//! Which of Fortran's statements open scopes and declare names. A name that is typed implicitly has no declaration.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::analysis::scopes::{Declaration, Namespace, Scopes, Scoping};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_definition, keyword_of};

impl Scoping for Fortran {
    const DECLARES_IN_ORDER: bool = false;

    fn opens_scope(tree: &Tree, node: NodeId) -> Option<usize> {
        match tree.kind(node) {
            UNIT if !is_definition(tree, node) => Some(3),
            MACRO_DEFINITION => Some(MACRO_DEFINITION::PARAMETERS),
            CONSTRUCT => {
                matches!(keyword_of(tree, node), b"block" | b"associate" | b"select type" | b"select rank").then_some(2)
            }
            _ => None,
        }
    }

    fn declared_names(tree: &Tree, node: NodeId, declare: &mut dyn FnMut(NodeId, Namespace)) {
        let first_entity = match tree.kind(node) {
            DECLARATION => DECLARATION::ENTITIES_START,
            USE => USE::ITEMS_START,
            // These may be said of a host's or a module's name.
            ATTRIBUTION
                if let Some(b"public" | b"private" | b"volatile" | b"asynchronous") =
                    ATTRIBUTION::get_attribute(tree, node).map(|attribute| keyword_of(tree, attribute)) =>
            {
                return;
            }
            ATTRIBUTION => ATTRIBUTION::ENTITIES_START,
            GROUP => GROUP::ENTITIES_START,
            PARAMETERS | ONLY => 0,
            MACRO_PARAMETERS => {
                return tree.children_reversed(node).for_each(|name| declare(name, Namespace::MacroParameter));
            }
            OVERLAY if tree.parent(node).is_some_and(|statement| tree.kind(statement) == ATTRIBUTION) => 0,
            UNIT => {
                return tree
                    .child(node, UNIT::NAME)
                    .into_iter()
                    .for_each(|name| declare(name_of(tree, name), Namespace::Ordinary));
            }
            // The names that a construct gives are declared by its body, since the selectors lie outside their scope.
            Kind::BLOCK => {
                let controls = tree.previous_sibling(node).filter(|&controls| tree.kind(controls) == CONTROLS);
                let aliases = controls.into_iter().flat_map(|controls| tree.children_reversed(controls));
                return aliases
                    .filter(|&alias| tree.kind(alias) == ALIAS)
                    .for_each(|alias| declare(name_of(tree, alias), Namespace::Ordinary));
            }
            _ => return,
        };
        let entities = tree.children(node).into_iter().skip(first_entity);
        for name in entities
            .filter(|&entity| !matches!(tree.kind(entity), ONLY | GROUP | OVERLAY | BINDING))
            .map(|entity| name_of(tree, entity))
        {
            declare(name, if tree.kind(name) == FIELD { Namespace::Member } else { Namespace::Ordinary });
        }
    }

    fn only_repeats(tree: &Tree, name: NodeId) -> bool {
        tree.kind(NodeId(name.0 + 1)) == CLOSING && tree.size(NodeId(name.0 + 1)) > 1
    }

    /// A scalar that has only a type is an external function, unless the scope uses it as a value.
    fn is_variable(tree: &Tree, scopes: &Scopes, declaration: &Declaration) -> bool {
        let is_procedure = |one: &Declaration| {
            let mut parts = tree.children(one.declarer).into_iter().take(2).flat_map(|part| tree.subtree(part));
            matches!(tree.kind(one.declarer), ROUTINE | UNIT | USE | ONLY | Kind::BLOCK | MACRO_PARAMETERS)
                || parts.any(|part| matches!(keyword_of(tree, part), b"external" | b"intrinsic" | b"procedure"))
        };
        let has_bounds = |declaration| tree.subtree(declaration).any(|part| keyword_of(tree, part) == b"dimension");
        let is_value = |name: NodeId| match tree.parent(name).map(|user| (user, tree.kind(user))) {
            Some((_, CALL)) => tree.index_in_parent(name) > CALL::CALLEE,
            Some((user, DECLARATION)) => has_bounds(user),
            user => !matches!(user, Some((_, ATTRIBUTION | PARAMETERS))),
        };
        !scopes.declarations_of(tree, declaration).any(is_procedure) && scopes.uses(tree, declaration).any(is_value)
    }

    /// Attributes may come in any number of statements, but the type in only one.
    fn is_declared_twice(tree: &Tree, scopes: &Scopes, declaration: &Declaration) -> bool {
        let gives_type = |other: &&Declaration| tree.kind(other.declarer) == DECLARATION;
        gives_type(&declaration) && scopes.declarations_of(tree, declaration).filter(gives_type).nth(1).is_some()
    }
}

/// Whether nothing can declare the identifier: not the file, not implicit typing, and no module or included file.
pub fn is_undeclared(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let is_command = |node, keyword: &[u8]| tree.kind(node) == COMMAND && keyword_of(tree, node) == keyword;
    let may_declare =
        |node| matches!(tree.kind(node), DIRECTIVE | MACRO_DEFINITION | Kind::OPAQUE) || is_command(node, b"implicit");
    let statements = || tree.ancestors(name).flat_map(|outer| tree.children_reversed(outer));
    Scopes::of::<Fortran>(document).resolve(tree, name).is_none()
        && statements().any(|statement| is_command(statement, b"implicit none"))
        && !statements().any(may_declare)
        && matches!(super::types::entity(document, name, tree.text(name)), Ok(None))
        && !tree.ancestors(name).any(|outer| keyword_of(tree, outer) == b"submodule")
}

/// Whether the name stands in a declaration of what it refers to.
pub fn is_declared(document: &Document, name: NodeId) -> bool {
    let (tree, scopes) = (document.tree(), Scopes::of::<Fortran>(document));
    scopes.resolve(tree, name).is_some_and(|found| scopes.declarations_of(tree, found).any(|one| one.name == name))
}

/// The name in an entity, which is its first leaf.
fn name_of(tree: &Tree, entity: NodeId) -> NodeId {
    NodeId(*tree.extent(entity).start())
}
