//! Which declaration each name refers to, within one tree.
//!
//! The shared kinds open scopes and declare names alike in every language; a [`Scoping`] adds what a language's own
//! kinds do. A name that nothing in the tree declares has no declaration here, whatever a header may say.

mod access;
mod collect;
mod detours;
mod symbol;

use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

pub use access::{Access, Accesses, access, declares};
pub use detours::Detour;
use detours::Detours;
use rustc_hash::{FxBuildHasher, FxHashMap};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};
use smallvec::SmallVec;
pub use symbol::Symbol;

use crate::kinds::{PARAMETER, TAG, TARGET, VARIABLE};

/// What a language's own kinds mean for scopes.
pub trait Scoping: 'static {
    /// Whether each block is a scope, and a name is visible only from its declaration on.
    const DECLARES_IN_ORDER: bool = true;

    /// If the node opens a scope, the index of the first child that lies in it.
    fn opens_scope(tree: &Tree, node: NodeId) -> Option<usize>;

    /// Calls `declare` with each name that `node` declares.
    fn declared_names(tree: &Tree, node: NodeId, declare: &mut dyn FnMut(NodeId, Namespace));

    /// Calls `note` for the names in `node` that are not looked up where they stand.
    fn detours(_tree: &Tree, _node: NodeId, _note: &mut dyn FnMut(Detour)) {}

    /// Whether the name only repeats that of the unit which it ends, and so refers to nothing.
    fn only_repeats(_tree: &Tree, _name: NodeId) -> bool {
        false
    }

    /// Whether the declaration is of a variable, which cannot be called.
    fn is_variable(tree: &Tree, _scopes: &Scopes, declaration: &Declaration) -> bool {
        matches!(tree.kind(declaration.declarer), VARIABLE | PARAMETER)
            || declaration.namespace == Namespace::MacroParameter
    }

    /// Whether the declaration makes its thing, and does not only announce one that may be made elsewhere.
    fn defines(_tree: &Tree, _declaration: &Declaration) -> bool {
        false
    }

    /// Whether it is an error that the declaration, which is not the first of its thing, is there.
    fn is_declared_twice(tree: &Tree, scopes: &Scopes, declaration: &Declaration) -> bool {
        Self::is_variable(tree, scopes, declaration)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Namespace {
    /// Variables, routines, aliases of types and enumerators.
    Ordinary,
    Tag,
    /// Visible only in their list of members: which one a use means depends on a type.
    Member,
    /// Visible in all of their routine.
    Label,
    /// Visible from their definition to the end of the file.
    Macro,
    /// Visible in their macro, where they take the place of a name of any other namespace.
    MacroParameter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// The name's token.
    pub name: NodeId,
    /// The node that declares it, such as a `variable`.
    pub declarer: NodeId,
    /// The node to whose end it is visible.
    pub scope: NodeId,
    pub namespace: Namespace,
    /// The name in the first declaration of the same thing: a prototype, for a definition that follows it.
    pub entity: NodeId,
    /// The first node at which it is visible.
    from: NodeId,
    /// The index of the declaration in a wider scope that it hides.
    hides: Option<u32>,
}

pub struct Scopes {
    /// Sorted by namespace, then by text, then by position.
    declarations: Vec<Declaration>,
    /// The runs of declarations that share a namespace and a text, by the hash of the text.
    runs: FxHashMap<u64, SmallVec<[Range<u32>; 2]>>,
    /// The declarations whose names stand before their scope starts, as those of Fortran's `associate` do.
    early: FxHashMap<NodeId, usize>,
    detours: Detours,
    root: NodeId,
}

impl Scopes {
    /// Those of a whole document, computed once.
    pub fn of<L: Scoping>(document: &Document) -> Rc<Scopes> {
        document.analysis::<Shared<L>>().0.clone()
    }

    /// Those in the subtree of `root`: a file, or one of its items.
    pub fn new<L: Scoping>(tree: &Tree, root: NodeId) -> Scopes {
        let (declarations, detours) = collect::declarations::<L>(tree, root);
        let mut runs: FxHashMap<_, SmallVec<_>> =
            FxHashMap::with_capacity_and_hasher(declarations.len(), FxBuildHasher);
        let (mut start, name) = (0, |declaration: &Declaration| (declaration.namespace, tree.text(declaration.name)));
        for run in declarations.chunk_by(|left, right| name(left) == name(right)) {
            let end = start + run.len() as u32;
            runs.entry(FxBuildHasher.hash_one(tree.text(run[0].name))).or_default().push(start..end);
            start = end;
        }
        let early = declarations.iter().enumerate().filter(|(_, declaration)| declaration.name < declaration.from);
        let early = early.map(|(index, declaration)| (declaration.name, index)).collect();
        Scopes { declarations, runs, early, detours, root: tree.root() }
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// What an identifier, a tag or a label refers to. The name in a declaration refers to that declaration.
    pub fn resolve(&self, tree: &Tree, name: NodeId) -> Option<&Declaration> {
        match tree.kind(name) {
            Kind::ATOM if let Some(&index) = self.early.get(&name) => Some(&self.declarations[index]),
            Kind::ATOM => self.identifier(tree, tree.text(name), name),
            TAG => self.lookup(tree, Namespace::Tag, tree.text(name), name),
            TARGET => self.lookup(tree, Namespace::Label, tree.text(name), name),
            _ => None,
        }
    }

    /// What an identifier with this text would refer to in the place of `at`.
    pub fn identifier(&self, tree: &Tree, text: &[u8], at: NodeId) -> Option<&Declaration> {
        let [parameter, ordinary, defined] = [Namespace::MacroParameter, Namespace::Ordinary, Namespace::Macro];
        let runs = self.runs.get(&FxBuildHasher.hash_one(text))?;
        self.lookup_in(runs, tree, parameter, text, at).or_else(|| {
            let candidates = [ordinary, defined].map(|namespace| self.lookup_in(runs, tree, namespace, text, at));
            candidates.into_iter().flatten().max_by_key(|declaration| declaration.from)
        })
    }

    /// The latest declaration of the innermost scope that is visible where `at` starts.
    pub fn lookup(&self, tree: &Tree, namespace: Namespace, text: &[u8], at: NodeId) -> Option<&Declaration> {
        self.lookup_in(self.runs.get(&FxBuildHasher.hash_one(text))?, tree, namespace, text, at)
    }

    fn lookup_in(
        &self,
        runs: &[Range<u32>],
        tree: &Tree,
        namespace: Namespace,
        text: &[u8],
        at: NodeId,
    ) -> Option<&Declaration> {
        let run = self.run_in(runs, tree, namespace, text)?;
        let is_allowed =
            |found: &Declaration| !self.is_local(found) || self.detours.allow_local(at, tree.kind(found.declarer));
        let visible = |at: NodeId| {
            let start = NodeId(*tree.extent(at).start());
            let latest = run[..run.partition_point(|other| other.from <= start)].last();
            let mut outwards = std::iter::successors(latest, |inner| Some(&self.declarations[inner.hides? as usize]));
            outwards.find(|found| found.scope >= at && is_allowed(found))
        };
        match self.detours.after_parameters(tree, at) {
            Some((part, body)) => visible(at).filter(|own| tree.contains(part, own.scope)).or_else(|| visible(body)),
            None => visible(at),
        }
    }

    fn run_in(&self, runs: &[Range<u32>], tree: &Tree, namespace: Namespace, text: &[u8]) -> Option<&[Declaration]> {
        let mut runs = runs.iter().map(|run| &self.declarations[run.start as usize..run.end as usize]);
        runs.find(|run| run[0].namespace == namespace && tree.text(run[0].name) == text)
    }

    /// All declarations of the same thing, in order.
    pub fn declarations_of<'a>(&'a self, tree: &'a Tree, of: &'a Declaration) -> impl Iterator<Item = &'a Declaration> {
        let text = tree.text(of.name);
        let runs = self.runs.get(&FxBuildHasher.hash_one(text));
        let run = runs.and_then(|runs| self.run_in(runs, tree, of.namespace, text)).unwrap_or_default();
        let first = run.partition_point(|other| other.from.0 < *tree.extent(of.scope).start());
        let namesakes = run[first..].iter().take_while(move |other| other.from <= of.scope);
        namesakes.filter(|other| other.entity == of.entity)
    }

    /// Whether its scope is less than the file.
    pub fn is_local(&self, declaration: &Declaration) -> bool {
        declaration.scope != self.root
    }

    /// The names in the scope of a declaration that refer to the same thing, those in declarations included.
    pub fn uses<'a>(&'a self, tree: &'a Tree, declaration: &'a Declaration) -> impl Iterator<Item = NodeId> + 'a {
        tree.subtree(declaration.scope).filter(move |&node| {
            tree.kind(node) == tree.kind(declaration.name)
                && tree.text(node) == tree.text(declaration.name)
                && self.resolve(tree, node).is_some_and(|found| found.entity == declaration.entity)
        })
    }
}

impl Declaration {
    fn key<'t>(&self, tree: &'t Tree) -> (Namespace, &'t [u8], NodeId) {
        (self.namespace, tree.text(self.name), self.from)
    }
}

struct Shared<L>(Rc<Scopes>, PhantomData<L>);

impl<L: Scoping> Analysis for Shared<L> {
    fn compute(document: &Document) -> Self {
        Shared(Rc::new(Scopes::new::<L>(document.tree(), document.tree().root())), PhantomData)
    }
}
