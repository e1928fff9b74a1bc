//! A cheap superset of the names in the hidden code of an item. A question about any other name needs no expansion.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Category, Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::{Expandable, get_item};
use crate::kinds::CALL;
use crate::preprocessor::expand::has_includes;
use crate::preprocessor::macros::{Expansion, VisibleMacros};
use crate::preprocessor::{HostLanguage, ParameterRole};

/// Only the project's macros count, because those of the system do not know the program's names.
#[derive(Default)]
pub struct HiddenNames {
    has_includes: bool,
    /// Whether some macro is more than an expression of literals and of other such macros.
    has_code: bool,
    body_names: FxHashSet<Box<[u8]>>,
    argument_names: FxHashSet<Box<[u8]>>,
    /// For each use of `##`, an operand that is no parameter. It is empty if all are parameters.
    paste_fragments: FxHashSet<Box<[u8]>>,
}

#[derive(Default)]
struct HiddenNamesCache(RefCell<FxHashMap<NodeId, Rc<HiddenNames>>>);

impl Analysis for HiddenNamesCache {
    fn compute(_: &Document) -> HiddenNamesCache {
        HiddenNamesCache::default()
    }
}

impl HiddenNames {
    /// The names of all macro uses in the top-level item around `node`.
    pub fn of<L: Expandable>(document: &Document, node: NodeId) -> Rc<HiddenNames> {
        let tree = document.tree();
        let item = get_item(document, node);
        let collect = || {
            let names = tree.subtree(item).filter(|&name| tree.kind(name) == Kind::ATOM);
            Rc::new(HiddenNames::collect::<L>(document, item, names))
        };
        document.analysis::<HiddenNamesCache>().0.borrow_mut().entry(item).or_insert_with(collect).clone()
    }

    /// The names of the includes in `item`, and of the macro uses that start with one of `candidates`.
    pub fn collect<L: Expandable>(
        document: &Document,
        item: NodeId,
        candidates: impl Iterator<Item = NodeId>,
    ) -> HiddenNames {
        let Some(language) = L::get_host_language(document) else { return HiddenNames::default() };
        let tree = document.tree();
        let mut names = HiddenNames { has_includes: has_includes(language, document, item), ..HiddenNames::default() };
        let mut visited = FxHashSet::default();
        let mut covered_end = 0;
        for name in candidates {
            let macros = VisibleMacros { language, document, site: name };
            let mut pending = macros.find_named_definitions(tree, name);
            if !pending.is_empty() && name.0 >= covered_end {
                let call = tree.parent(name).filter(|&call| tree.kind(call) == CALL).unwrap_or(name);
                names.add_arguments(tree, list_tokens(tree, call));
                covered_end = if *tree.extent(call).start() == name.0 { call.0 } else { covered_end };
            }
            while let Some(definition) = pending.pop() {
                if visited.insert(Arc::as_ptr(&definition)) {
                    names.add_body(language, &definition);
                    names.has_code |= has_statement(document, &definition);
                    for inner in definition.list_identifiers() {
                        let inner_definitions = macros.find_named_definitions(&definition.tree, inner);
                        names.has_code |= inner_definitions.is_empty();
                        pending.extend(inner_definitions);
                    }
                }
            }
        }
        names
    }

    /// Adds source `tokens` that become a part of a macro's code.
    pub fn add_arguments(&mut self, tree: &Tree, tokens: impl IntoIterator<Item = NodeId>) {
        self.argument_names.extend(tokens.into_iter().map(|token| tree.text(token).into()));
    }

    fn add_body(&mut self, language: &dyn HostLanguage, definition: &Expansion) {
        let tree = &definition.tree;
        let is_parameter = |token| tree.kind(token) == Kind::ATOM && definition.find_parameter_index(token).is_some();
        for token in definition.body.iter().flat_map(|&part| list_tokens(tree, part)) {
            let is_pasted = language.get_parameter_role(tree, token) == ParameterRole::Pasted;
            if is_pasted {
                let mut operands = tree.parent(token).into_iter().flat_map(|paste| tree.children_reversed(paste));
                let fragment = operands.find(|&operand| tree.size(operand) == 1 && !is_parameter(operand));
                let fragment = fragment.filter(|_| !language.has_case_insensitive_names());
                self.paste_fragments.insert(fragment.map_or(&[][..], |operand| tree.text(operand)).into());
            } else if !is_parameter(token) {
                self.body_names.insert(tree.text(token).into());
            }
        }
    }

    /// Whether all hidden code consists of constants.
    pub fn is_constant(&self) -> bool {
        !self.has_includes && !self.has_code
    }

    /// Whether the name may come from a macro's body or from an included file.
    pub fn may_introduce(&self, name: &[u8]) -> bool {
        self.has_includes
            || self.body_names.contains(name)
            || self.paste_fragments.iter().any(|fragment| name.contains_str(fragment))
    }

    /// Like [`may_introduce`](Self::may_introduce), but also true for the arguments of the macros.
    pub fn may_contain(&self, name: &[u8]) -> bool {
        self.argument_names.contains(name) || self.may_introduce(name)
    }
}

fn has_statement(document: &Document, definition: &Expansion) -> bool {
    let signature = document.terms.signature();
    definition.body.iter().any(|&part| signature.category(definition.tree.kind(part)) != Category::Expression)
}

fn list_tokens(tree: &Tree, root: NodeId) -> impl Iterator<Item = NodeId> {
    tree.subtree(root).filter(|&node| tree.size(node) == 1)
}
