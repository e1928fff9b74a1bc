//! The correspondence between the local declarations of the source and those of the output.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::NodeId;

use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::validate::OutputContext;
use crate::validate::names::{NameRules, are_mutually_exclusive};

pub struct NameMapping {
    pub old_scopes: Rc<Scopes>,
    pub new_scopes: Rc<Scopes>,
    /// Maps the name in an old declaration to the name in the new declaration that it became.
    successors: FxHashMap<NodeId, NodeId>,
}

impl NameMapping {
    pub(crate) fn new<L: NameRules>(context: &OutputContext) -> NameMapping {
        let new_scopes = Scopes::of::<L>(context.new);
        let names = new_scopes.declarations().iter().map(|declaration| declaration.name);
        let successors = names.filter_map(|name| Some((context.find_old_node(name)?, name))).collect();
        NameMapping { old_scopes: Scopes::of::<L>(context.old), new_scopes, successors }
    }

    /// The local declaration to which `name` refers in the output.
    pub fn resolve_new_local(&self, context: &OutputContext, name: NodeId) -> Option<&Declaration> {
        self.new_scopes.resolve(context.new.tree(), name).filter(|declaration| self.new_scopes.is_local(declaration))
    }

    /// The source declaration of the name that `new_name` copies or replaces.
    pub fn resolve_old(&self, context: &OutputContext, new_name: NodeId) -> Option<&Declaration> {
        self.old_scopes.resolve(context.old.tree(), context.find_old_node(new_name)?)
    }

    /// Whether `name` must refer to the same symbol as in the source: it is a copy, or is renamed with its declaration.
    /// All other names are introduced by a rule, and may refer to any visible declaration.
    pub fn must_keep_symbol(&self, context: &OutputContext, name: NodeId) -> bool {
        let is_copy = context.get_trace(name).origin.is_some() && context.find_old_node(name).is_some();
        is_copy || self.resolve_old(context, name).is_some_and(|old| context.edits.replaced.contains(&old.name))
    }

    /// Whether `new` declares the symbol of `old`, and in no configuration another symbol too.
    pub fn is_same_symbol(&self, context: &OutputContext, old: &Declaration, new: &Declaration) -> bool {
        let successor = self.successors.get(&old.name);
        let Some(old_entity) = self.find_old_entity(context, new.entity) else { return successor.is_none() };
        if old_entity == old.entity {
            return true;
        }
        let Some(&successor) = successor else { return false };
        let tree = context.new.tree();
        let get_declared_names = || self.new_scopes.declarations_of(tree, new).map(|declaration| declaration.name);
        let is_compatible = |name| {
            self.find_old_entity(context, name) == Some(old.entity) || are_mutually_exclusive(tree, successor, name)
        };
        get_declared_names().any(|name| name == successor) && get_declared_names().all(is_compatible)
    }

    /// The source entity of the name in a new declaration.
    fn find_old_entity(&self, context: &OutputContext, new_name: NodeId) -> Option<NodeId> {
        let old_name = context.find_old_node(new_name)?;
        Some(self.old_scopes.resolve(context.old.tree(), old_name).map_or(old_name, |declaration| declaration.entity))
    }

    /// The names in the local declarations that edits generate.
    pub fn get_generated_locals(&self, context: &OutputContext) -> impl Iterator<Item = NodeId> {
        let locals = self.new_scopes.declarations().iter().filter(|declaration| {
            declaration.namespace == Namespace::Ordinary && self.new_scopes.is_local(declaration)
        });
        locals.map(|declaration| declaration.name).filter(|&name| context.get_trace(name).origin.is_none())
    }

    /// The edit that changes what a name in a macro body refers to at `location`, a copied node of the output. That
    /// name is spelled `old_name` before the edits, and `new_name` after them.
    pub fn find_capturing_edit(
        &self,
        context: &OutputContext,
        location: NodeId,
        old_name: &[u8],
        new_name: &[u8],
    ) -> Option<usize> {
        let old_tree = context.old.tree();
        let old = self.old_scopes.identifier(old_tree, old_name, context.get_trace(location).origin?);
        let old = old.filter(|old| self.old_scopes.is_local(old) && context.old_span.contains(old_tree.span(old.name)));
        let new = self.new_scopes.identifier(context.new.tree(), new_name, location);
        let new = new.filter(|new| self.new_scopes.is_local(new));
        if old.zip(new).is_some_and(|(old, new)| self.is_same_symbol(context, old, new)) {
            return None;
        }
        let declaring_edit = new.and_then(|new| context.get_trace(new.name).edit);
        declaring_edit.or_else(|| context.find_enclosing_edit(old?.name))
    }
}
