//! What a name refers to, whether or not the tree declares it, and the other names that refer to it.

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId};
use rwc_matcher::{Analysis, Document};

use super::{Accesses, Declaration, Scopes};
use crate::analysis::expansion::Region;

#[derive(Clone)]
pub struct Symbol {
    kind: Kind,
    pub text: Box<[u8]>,
    pub declaration: Option<Declaration>,
    /// The node within which `text` has this meaning.
    pub scope: NodeId,
    /// The node at which the name was looked up.
    pub site: NodeId,
}

impl Symbol {
    /// The symbol of the name token `name`.
    pub fn resolve<L: Accesses>(document: &Document, name: NodeId) -> Symbol {
        let tree = document.tree();
        let declaration = Scopes::of::<L>(document).resolve(tree, name).copied();
        Symbol::new::<L>(document, tree.kind(name), tree.text(name), declaration, name)
    }

    /// The symbol that a name with this `kind` and `text` would refer to at `site`.
    pub fn look_up<L: Accesses>(document: &Document, kind: Kind, text: &[u8], site: NodeId) -> Symbol {
        let scopes = Scopes::of::<L>(document);
        let declaration = scopes.identifier(document.tree(), text, site).filter(|_| kind == Kind::ATOM);
        Symbol::new::<L>(document, kind, text, declaration.copied(), site)
    }

    fn new<L: Accesses>(
        document: &Document,
        kind: Kind,
        text: &[u8],
        declaration: Option<Declaration>,
        site: NodeId,
    ) -> Symbol {
        let scope = declaration.map_or_else(|| L::implicit_scope(document, site), |declaration| declaration.scope);
        Symbol { kind, text: text.into(), declaration, scope, site }
    }

    /// The name in its first declaration.
    pub fn get_entity(&self) -> Option<NodeId> {
        self.declaration.map(|declaration| declaration.entity)
    }

    pub fn is_same(&self, other: &Symbol) -> bool {
        (self.kind, &self.text, self.scope) == (other.kind, &other.text, other.scope)
    }

    /// The names in `region` that refer to this symbol, in order.
    pub fn list_names_in<L: Accesses>(&self, document: &Document, region: &Region) -> Vec<NodeId> {
        let index = document.analysis::<NamesByText>();
        let candidates = index.0.get(&self.text).map_or(&[][..], Vec::as_slice);
        region.select(candidates).filter(|&name| self.is_named_by::<L>(document, name)).collect()
    }

    /// All names that refer to this symbol, in order.
    pub fn list_names<L: Accesses>(&self, document: &Document) -> Vec<NodeId> {
        self.list_names_in::<L>(document, &Region::new(document.tree(), [self.scope]))
    }

    pub fn is_named_by<L: Accesses>(&self, document: &Document, name: NodeId) -> bool {
        let tree = document.tree();
        let get_entity = || Scopes::of::<L>(document).resolve(tree, name).map(|declaration| declaration.entity);
        tree.kind(name) == self.kind
            && tree.text(name) == &*self.text
            && tree.contains(self.scope, name)
            && get_entity() == self.get_entity()
    }
}

/// The name tokens of a document, in order.
struct NamesByText(FxHashMap<Box<[u8]>, Vec<NodeId>>);

impl Analysis for NamesByText {
    fn compute(document: &Document) -> NamesByText {
        let tree = document.tree();
        let mut names = FxHashMap::<&[u8], Vec<NodeId>>::default();
        for (node, _) in tree.kinds().filter(|&(_, kind)| document.terms.signature().is_name(kind)) {
            names.entry(tree.text(node)).or_default().push(node);
        }
        NamesByText(names.into_iter().map(|(text, nodes)| (text.into(), nodes)).collect())
    }
}
