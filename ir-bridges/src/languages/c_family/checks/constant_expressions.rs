//! Proves that an expression of C is not constant. Whatever is unknown counts as constant.

use rustc_hash::FxHashSet;
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Document, ensure_sufficient_stack};

use super::specifiers::{has_specifier, has_static_storage};
use crate::analysis::scopes::{Namespace, Scopes};
use crate::languages::c_family::C;
use crate::languages::c_family::analysis::assumptions::declarer;
use crate::languages::c_family::analysis::headers::{find_header_mentions, find_own_mentions};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::precedence::is_assignment;
use crate::languages::c_family::preprocessing::{find_macros, get_translation_unit};
use crate::languages::c_family::text::is_in_capitals;
use crate::preprocessor::Extent;
use crate::validate::OutputContext;
use crate::validate::names::may_add_declarations;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConstantClass {
    Integer,
    /// The initializer of a static variable, which may also use addresses and `const` variables.
    Initializer,
}

/// Searches the output of a section. Names that the section does not declare are looked up in the source.
pub struct NonConstantSearch<'s> {
    context: &'s OutputContext<'s>,
    class: ConstantClass,
    /// The names in other nodes are assumed to be constant, which saves their lookup.
    is_examined: &'s dyn Fn(NodeId) -> bool,
    expanded_macros: FxHashSet<Vec<u8>>,
}

/// The body of a macro that the output uses at `site`.
#[derive(Clone, Copy)]
struct MacroBody<'m> {
    tree: &'m Tree,
    parameters: &'m [Vec<u8>],
    site: NodeId,
}

impl<'s> NonConstantSearch<'s> {
    pub fn new(context: &'s OutputContext<'s>, class: ConstantClass, is_examined: &'s dyn Fn(NodeId) -> bool) -> Self {
        NonConstantSearch { context, class, is_examined, expanded_macros: FxHashSet::default() }
    }

    /// Returns a part of `expression` that is not constant.
    pub fn find_operand(&mut self, expression: NodeId) -> Option<NodeId> {
        self.search_tree(expression, None)
    }

    fn search_tree(&mut self, root: NodeId, body: Option<MacroBody>) -> Option<NodeId> {
        let tree = body.map_or(self.context.new.tree(), |body| body.tree);
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let first_leaf = NodeId(*tree.extent(node).start());
            let is_non_constant = match tree.kind(node) {
                Kind::ATOM => self.is_non_constant_name(tree, node, body),
                CALL => tree.parent(first_leaf) == Some(node) && self.is_non_constant_name(tree, first_leaf, body),
                // A part of a static object may be an address.
                ADDRESS_OF | MEMBER => body.is_none() && self.is_automatic_variable(first_leaf),
                kind if is_assignment(kind) || (PRE_INCREMENT..=POST_DECREMENT).contains(&kind) => true,
                _ => {
                    pending.extend(list_evaluated_operands(tree, node));
                    false
                }
            };
            if is_non_constant {
                return Some(node);
            }
        }
        None
    }

    fn is_automatic_variable(&self, name: NodeId) -> bool {
        let tree = self.context.new.tree();
        let scopes = Scopes::of::<C>(self.context.new);
        let is_operand = tree.parent(name).is_some_and(|parent| matches!(tree.kind(parent), ADDRESS_OF | MEMBER));
        let declaration =
            scopes.resolve(tree, name).filter(|found| is_operand && found.namespace == Namespace::Ordinary);
        declaration.is_some_and(|declaration| is_automatic(tree, declaration.declarer))
    }

    fn is_non_constant_name(&mut self, tree: &Tree, name: NodeId, body: Option<MacroBody>) -> bool {
        let text = tree.text(name);
        let site = body.map_or(name, |body| body.site);
        let is_parameter = body.is_some_and(|body| body.parameters.iter().any(|parameter| parameter == text));
        if tree.kind(name) != Kind::ATOM || is_parameter || text.starts_with(b"__builtin_") || !(self.is_examined)(site)
        {
            return false;
        }
        let is_called = tree.parent(name).is_some_and(|parent| tree.kind(parent) == CALL);
        let source_site = self.context.get_source_node(site);
        let definitions = find_macros(self.context.old, source_site, text);
        if definitions.is_empty() {
            return self.is_non_constant_symbol(text, site, is_called)
                && !is_macro_in_any_header(self.context.old, source_site, text);
        }
        self.expanded_macros.insert(text.to_vec())
            && definitions.iter().all(|definition| {
                let parameters = definition.parameters.as_deref().unwrap_or_default();
                let body = MacroBody { tree: &definition.tree, parameters, site };
                let &[root] = &definition.body[..] else { return false };
                ensure_sufficient_stack(|| self.search_tree(root, Some(body))).is_some()
            })
    }

    fn is_non_constant_symbol(&self, name: &[u8], site: NodeId, is_called: bool) -> bool {
        let context = self.context;
        let tree = context.new.tree();
        let is_non_constant = |tree: &Tree, declarer| match tree.kind(declarer) {
            ROUTINE => is_called,
            VARIABLE | PARAMETER => is_called || !is_constant_variable(tree, declarer, self.class),
            _ => false,
        };
        if let Some(declaration) = Scopes::of::<C>(context.new).identifier(tree, name, site) {
            return is_non_constant(tree, declaration.declarer);
        }
        let offset = context.old.tree().span(context.get_source_node(site)).start;
        let mut mentions = find_own_mentions(context.old, name, offset);
        if mentions.is_empty() && !is_in_capitals(name) {
            mentions = find_header_mentions(context.old, Extent::Project, name);
        }
        let results = mentions.iter().filter_map(|it| Some(is_non_constant(&it.section.tree, declarer(it)?)));
        let result = results.reduce(|left, right| left && right);
        result.unwrap_or_else(|| is_called && !self.may_be_unknown_macro(name, site))
    }

    fn may_be_unknown_macro(&self, name: &[u8], site: NodeId) -> bool {
        let context = self.context;
        let edit = context.get_trace(site).edit.map(|edit| &context.edits.all[edit]);
        is_in_capitals(name)
            || name.starts_with(b"_")
            || context.is_renamed(site)
            || edit.is_some_and(may_add_declarations)
            || get_translation_unit(context.old, Extent::All).includes.missing_header.is_some()
    }
}

fn is_macro_in_any_header(document: &Document, site: NodeId, name: &[u8]) -> bool {
    !get_translation_unit(document, Extent::All).find_macros(name, document.tree().span(site).start).is_empty()
}

/// The operands of `node` that are always evaluated.
fn list_evaluated_operands(tree: &Tree, node: NodeId) -> Vec<NodeId> {
    let children = tree.children(node);
    match tree.kind(node) {
        CONDITIONAL | LOGICAL_AND | LOGICAL_OR => children[..1].to_vec(),
        CAST | DESIGNATED => children[1..].to_vec(),
        ELEMENTS | RANGE | INDEX | ARROW | NEGATE | POSITIVE | LOGICAL_NOT | BIT_NOT => children.to_vec(),
        kind if (ADD..=GREATER_EQUAL).contains(&kind) => children.to_vec(),
        _ => Vec::new(),
    }
}

fn is_automatic(tree: &Tree, declarer: NodeId) -> bool {
    match tree.kind(declarer) {
        VARIABLE => !has_static_storage(tree, declarer) && !has_specifier(tree, declarer, b"constexpr"),
        kind => kind == PARAMETER,
    }
}

fn is_constant_variable(tree: &Tree, variable: NodeId, class: ConstantClass) -> bool {
    if has_specifier(tree, variable, b"constexpr") {
        return true;
    }
    let type_kind = AnyDeclarer::get_declared_type(tree, variable).map_or(Kind::NONE, |declared| tree.kind(declared));
    // An array is converted to its address, a `const` variable is folded, and an alias may denote either.
    let may_be_constant = match is_automatic(tree, variable) {
        true => tree.kind(variable) == VARIABLE && type_kind == QUALIFIED,
        false => !matches!(type_kind, PRIMITIVE | POINTER | STRUCT | UNION | ENUM),
    };
    class == ConstantClass::Initializer && may_be_constant
}

/// The sizes of the arrays in the type of `declarer`, outside parameter lists and member lists.
pub fn list_array_sizes(tree: &Tree, declarer: NodeId) -> impl Iterator<Item = NodeId> {
    let get_inner_type = |&outer: &NodeId| {
        AnyDerivedType::get_inner(tree, outer).filter(|_| matches!(tree.kind(outer), ARRAY | POINTER | QUALIFIED))
    };
    let types = std::iter::successors(AnyDeclarer::get_declared_type(tree, declarer), get_inner_type);
    types.filter(|&array| tree.kind(array) == ARRAY).filter_map(|array| ARRAY::get_size(tree, array))
}

/// Whether the type of `declarer`, a node of the output, contains an array whose size is not constant.
pub fn is_variably_modified(context: &OutputContext, declarer: NodeId) -> bool {
    let mut search = NonConstantSearch::new(context, ConstantClass::Integer, &|_| true);
    list_array_sizes(context.new.tree(), declarer).any(|size| search.find_operand(size).is_some())
}
