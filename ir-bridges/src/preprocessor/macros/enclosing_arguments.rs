//! Follows a node through the arguments of the macros that receive it.

use std::cell::RefCell;
use std::iter::{once, successors};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};
use smallvec::{SmallVec, smallvec};

use super::passed_macros::find_passed_names;
use super::{Expansion, VisibleMacros};
use crate::kinds::{CALL, PARAMETER, PARAMETERS, ROUTINE};

/// Limits the arguments that are searched for a macro's name, so that a long call takes linear time.
const MAX_SEARCHED_ARGUMENT_COUNT: usize = 64;

/// An argument that contains the analysed node, in the call of a name that may be a macro.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Argument {
    pub callee: Vec<u8>,
    pub index: usize,
    pub starts_with_node: bool,
    pub ends_with_node: bool,
    /// Whether another macro has passed the argument on, which expands the macros in it.
    pub is_expanded: bool,
    /// The arguments of the same call that are names of macros, with their indices.
    passed_macros: Vec<(usize, Vec<u8>)>,
}

impl Argument {
    /// Returns `None` unless `child`, which contains `node`, is an argument in the call of a name. `resolve_name` gives
    /// the spelling of an identifier after the parameters are substituted.
    fn in_call(
        macros: VisibleMacros,
        tree: &Tree,
        child: NodeId,
        node: NodeId,
        resolve_name: &dyn Fn(NodeId) -> Vec<u8>,
    ) -> Option<Argument> {
        let call = tree.parent(child).filter(|&parent| tree.kind(parent) == CALL)?;
        let callee = NodeId(*tree.extent(call).start());
        if tree.kind(callee) != Kind::ATOM || tree.parent(callee) != Some(call) {
            return None;
        }
        let index = tree.index_in_parent(child).checked_sub(CALL::ARGUMENTS_START)?;
        let callee_name = resolve_name(callee);
        let is_macro = |name: &[u8]| !macros.find_definitions(name).is_empty();
        let searched_count = if is_macro(&callee_name) { MAX_SEARCHED_ARGUMENT_COUNT } else { 0 };
        let siblings =
            successors(tree.next_sibling(callee), |&sibling| tree.next_sibling(sibling)).take(searched_count);
        let names = siblings.enumerate().filter(|&(_, sibling)| tree.kind(sibling) == Kind::ATOM);
        Some(Argument {
            passed_macros: names
                .map(|(index, name)| (index, resolve_name(name)))
                .filter(|(_, name)| is_macro(name))
                .collect(),
            index,
            callee: callee_name,
            starts_with_node: tree.span(child).start == tree.span(node).start,
            ends_with_node: tree.span(child).end == tree.span(node).end,
            is_expanded: false,
        })
    }

    /// A macro that produces the name of a declarator, as in `int NAME(a);`, is parsed as a routine with parameters.
    fn in_declarator(macros: VisibleMacros, tree: &Tree, node: NodeId) -> Option<Argument> {
        let find_parent = |child, kind| tree.parent(child).filter(|&parent| tree.kind(parent) == kind);
        let parameter = find_parent(node, PARAMETER).unwrap_or(node);
        let routine = find_parent(find_parent(parameter, PARAMETERS)?, ROUTINE)?;
        let name = ROUTINE::get_name(tree, routine).filter(|&name| tree.kind(name) == Kind::ATOM)?;
        Some(Argument {
            callee: macros.language.get_spelling(tree, name).to_vec(),
            index: tree.index_in_parent(parameter),
            starts_with_node: true,
            ends_with_node: true,
            is_expanded: false,
            passed_macros: Vec::new(),
        })
    }

    /// The definitions of the callee. An object-like macro whose body is one name is replaced by that name's.
    pub fn find_definitions(&self, macros: VisibleMacros) -> Vec<Arc<Expansion>> {
        const MAX_ALIAS_COUNT: usize = 16;
        let mut definitions = macros.find_definitions(&self.callee);
        for _ in 0..MAX_ALIAS_COUNT {
            let Some(index) = definitions.iter().position(|definition| !definition.is_function_like()) else { break };
            let alias = definitions.swap_remove(index);
            if let [target] = alias.body[..]
                && alias.tree.kind(target) == Kind::ATOM
            {
                definitions.extend(macros.find_named_definitions(&alias.tree, target));
            }
        }
        definitions.retain(|definition| definition.is_function_like());
        definitions
    }

    /// The canonical name of the parameter of `definition` that receives the argument.
    pub fn find_parameter<'d>(&self, definition: &'d Expansion) -> Option<&'d [u8]> {
        let parameters = definition.parameters.as_deref()?;
        parameters.get(self.index).or(parameters.last()).map(Vec::as_slice)
    }

    /// The arguments in which `definition` passes on the occurrence `name` of this argument's parameter.
    pub fn list_forwarded(&self, macros: VisibleMacros, definition: &Expansion, name: NodeId) -> Vec<Argument> {
        let tree = &definition.tree;
        let resolve_name = |identifier| {
            let parameter_index = definition.find_parameter_index(identifier);
            let passed = self.passed_macros.iter().find(|(index, _)| Some(*index) == parameter_index);
            passed.map_or(macros.language.get_spelling(tree, identifier), |(_, name)| name).to_vec()
        };
        let arguments = once(name).chain(tree.ancestors(name));
        let forwarded = arguments.filter_map(|child| Argument::in_call(macros, tree, child, name, &resolve_name));
        let restrict_edges = |inner: Argument| Argument {
            starts_with_node: inner.starts_with_node && self.starts_with_node,
            ends_with_node: inner.ends_with_node && self.ends_with_node,
            is_expanded: true,
            ..inner
        };
        forwarded.map(restrict_edges).collect()
    }
}

/// One argument in the source. That of an X-macro's parameter has an element for each name that the parameter receives.
pub(super) type ArgumentAlternatives = SmallVec<[Argument; 1]>;

/// The arguments around `macros.site`, innermost first.
pub(super) fn list_enclosing_arguments(macros: VisibleMacros) -> Vec<ArgumentAlternatives> {
    let VisibleMacros { language, document, site: node } = macros;
    let tree = document.tree();
    let get_spelling = |name| language.get_spelling(tree, name).to_vec();
    let mut arguments = Vec::new();
    for child in successors(find_call_child(document, node), |&inner| find_call_child(document, tree.parent(inner)?)) {
        let Some(argument) = Argument::in_call(macros, tree, child, node, &get_spelling) else { continue };
        let callee = tree.parent(child).map(|call| NodeId(*tree.extent(call).start()));
        arguments.push(match callee.and_then(|callee| find_passed_names(macros, tree.text(callee))) {
            Some(passed) if !passed.names.is_empty() => {
                passed.names.iter().map(|name| Argument { callee: name.to_vec(), ..argument.clone() }).collect()
            }
            _ => smallvec![argument],
        });
    }
    arguments.extend(Argument::in_declarator(macros, tree, node).map(|argument| smallvec![argument]));
    arguments
}

/// The innermost child of a call that is `node` or contains it.
pub(super) fn find_call_child(document: &Document, node: NodeId) -> Option<NodeId> {
    document.analysis::<CallChildCache>().find_call_child(document.tree(), node)
}

/// Caches [`find_call_child`](Self::find_call_child), so that all matches along a long chain of operators take linear
/// time in total.
#[derive(Default)]
struct CallChildCache(RefCell<FxHashMap<NodeId, Option<NodeId>>>);

impl Analysis for CallChildCache {
    fn compute(_: &Document) -> CallChildCache {
        CallChildCache::default()
    }
}

impl CallChildCache {
    fn find_call_child(&self, tree: &Tree, node: NodeId) -> Option<NodeId> {
        const MAX_UNCACHED_PATH_LENGTH: usize = 16;
        let mut cache = self.0.borrow_mut();
        let mut path = SmallVec::<[NodeId; MAX_UNCACHED_PATH_LENGTH]>::new();
        let mut current = node;
        let call_child = loop {
            if let Some(&known) = cache.get(&current) {
                break known;
            }
            let Some(parent) = tree.parent(current) else { break None };
            if tree.kind(parent) == CALL {
                break Some(current);
            }
            path.push(current);
            current = parent;
        };
        if path.len() > MAX_UNCACHED_PATH_LENGTH {
            cache.extend(path.into_iter().map(|node| (node, call_child)));
        }
        call_child
    }
}
