//! The scope hierarchy with its symbol tables. Each name that a statement uses is in one: if nothing in the file
//! declares it, it is entered where it is first met.

use std::borrow::Cow;
use std::ops::Index;
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::Vocabulary;
use rwc_bridges::analysis::scopes::{Namespace, Scopes};
use rwc_bridges::kinds::{FUNCTION_TYPE, ROUTINE, TYPE_ALIAS};

/// XAIF's shapes, by rank.
pub const SHAPES: [&str; 8] =
    ["scalar", "vector", "matrix", "three_tensor", "four_tensor", "five_tensor", "six_tensor", "seven_tensor"];

/// Outer scopes have lower numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub usize);

pub struct Symbols<'a> {
    /// From the last node to the first.
    pub scopes: Vec<Scope<'a>>,
    pub all: Vec<Symbol<'a>>,
    declarations: Rc<Scopes>,
    /// By the name in their first declaration.
    declared: FxHashMap<NodeId, SymbolId>,
}

pub struct Scope<'a> {
    pub node: NodeId,
    pub parent: Option<ScopeId>,
    /// The scope of the innermost routine around it, which may be itself.
    pub routine: Option<ScopeId>,
    pub symbols: Vec<SymbolId>,
    by_name: FxHashMap<Cow<'a, str>, SymbolId>,
}

pub struct Symbol<'a> {
    pub name: Cow<'a, str>,
    pub scope: ScopeId,
    /// The name in its first declaration, or its first use. A symbol that a document adds has none.
    pub origin: Option<NodeId>,
    pub description: Description,
    /// The source writes `*p` for `p[0]`.
    pub is_dereferenced: bool,
}

impl<'a> Symbol<'a> {
    pub fn new(name: Cow<'a, str>, scope: ScopeId, origin: Option<NodeId>, description: Description) -> Symbol<'a> {
        Symbol { name, scope, origin, description, is_dereferenced: false }
    }

    pub fn is_new_variable(&self) -> bool {
        self.origin.is_none() && self.description.role == Role::Variable
    }
}

#[derive(Clone)]
pub struct Description {
    pub role: Role,
    /// One of XAIF's types of symbols. Of an array, that of its elements.
    pub of: &'static str,
    /// The same type as the source writes it.
    pub spelling: String,
    pub rank: usize,
    /// Empty unless all are known.
    pub bounds: Vec<(i128, i128)>,
    pub is_pointer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Variable,
    Constant,
    Procedure,
    Intrinsic,
    /// Its declaration is out of sight.
    Unknown,
}

impl Description {
    pub fn new(role: Role) -> Description {
        let of = if matches!(role, Role::Procedure | Role::Intrinsic) { "void" } else { "opaque" };
        Description { role, of, spelling: String::new(), rank: 0, bounds: Vec::new(), is_pointer: false }
    }

    pub(super) fn kind(&self) -> &'static str {
        if matches!(self.role, Role::Procedure | Role::Intrinsic) { "subroutine" } else { "variable" }
    }

    pub(super) fn shape(&self) -> &'static str {
        SHAPES.get(self.rank).unwrap_or(&"void")
    }

    pub(super) fn can_be_active(&self) -> bool {
        self.role == Role::Variable && matches!(self.of, "real" | "complex")
    }
}

impl<'a> Symbols<'a> {
    pub const FILE: ScopeId = ScopeId(0);

    /// All that the file declares. `routines` are sorted.
    pub fn declared<L: Vocabulary>(document: &Document<'a>, routines: &[NodeId]) -> Symbols<'a> {
        let (tree, declarations) = (document.tree(), Scopes::of::<L>(document));
        let is_routine = |node: NodeId| routines.binary_search(&node).is_ok();
        let mut firsts: Vec<_> = (declarations.declarations().iter())
            .filter(|first| first.namespace == Namespace::Ordinary && first.entity == first.name)
            .filter(|first| tree.kind(first.name) == Kind::ATOM && tree.kind(first.declarer) != TYPE_ALIAS)
            .filter(|first| !matches!(tree.kind(first.scope), FUNCTION_TYPE | ROUTINE) || is_routine(first.scope))
            .map(|first| (first.name, first.scope))
            .collect();
        firsts.sort_unstable();
        let mut nodes: Vec<_> = firsts.iter().map(|&(_, scope)| scope).chain(routines.iter().copied()).collect();
        nodes.push(tree.root());
        nodes.sort_unstable_by(|left, right| right.cmp(left));
        nodes.dedup();

        let mut symbols = Symbols { scopes: Vec::new(), all: Vec::new(), declarations, declared: FxHashMap::default() };
        for (index, node) in nodes.into_iter().enumerate() {
            let parent = index.checked_sub(1).map(|last| symbols.around(tree, ScopeId(last), node));
            let routine = is_routine(node).then_some(ScopeId(index)).or_else(|| symbols[parent?].routine);
            symbols.scopes.push(Scope { node, parent, routine, symbols: Vec::new(), by_name: FxHashMap::default() });
        }
        for (name, scope) in firsts {
            let symbol = symbols.enter::<L>(document, symbols.scope_at(tree, scope), name);
            symbols.declared.insert(name, symbol);
        }
        symbols
    }

    /// The innermost scope that holds a node, or that the node opens.
    pub fn scope_at(&self, tree: &Tree, node: NodeId) -> ScopeId {
        self.around(tree, ScopeId(self.scopes.partition_point(|scope| scope.node >= node) - 1), node)
    }

    pub fn outwards(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |&scope| self[scope].parent)
    }

    pub fn in_scope(&self, scope: ScopeId, name: &str) -> Option<SymbolId> {
        self[scope].by_name.get(name).copied()
    }

    /// The symbol that an identifier stands for. One that has none yet gets one.
    pub fn of_name<L: Vocabulary>(&mut self, document: &Document<'a>, name: NodeId, is_called: bool) -> SymbolId {
        self.find::<L>(document.tree(), name, is_called).unwrap_or_else(|scope| self.enter::<L>(document, scope, name))
    }

    /// The error is the scope to which the name would belong.
    pub fn find<L: Vocabulary>(&self, tree: &Tree, name: NodeId, is_called: bool) -> Result<SymbolId, ScopeId> {
        let is_local = L::NAMES_ARE_IMPLICIT && !is_called;
        let declaration = self.declarations.identifier(tree, tree.text(name), name);
        // In a function, its own name is the variable for its result.
        let declaration = declaration
            .filter(|own| !(is_local && tree.kind(own.declarer) == ROUTINE && tree.contains(own.declarer, name)));
        if let Some(&symbol) = declaration.and_then(|declaration| self.declared.get(&declaration.entity)) {
            return Ok(symbol);
        }
        let scope = is_local.then(|| self[self.scope_at(tree, name)].routine).flatten().unwrap_or(Symbols::FILE);
        self.in_scope(scope, &tree.text(name).to_str_lossy()).ok_or(scope)
    }

    /// If the scope has a symbol of this name already, that one stays.
    pub fn add(&mut self, symbol: Symbol<'a>) -> SymbolId {
        let (scope, new) = (&mut self.scopes[symbol.scope.0], SymbolId(self.all.len()));
        let id = *scope.by_name.entry(symbol.name.clone()).or_insert(new);
        if id == new {
            scope.symbols.push(new);
            self.all.push(symbol);
        }
        id
    }

    fn enter<L: Vocabulary>(&mut self, document: &Document<'a>, scope: ScopeId, name: NodeId) -> SymbolId {
        let text = document.tree().text(name);
        let escaped = || text.escape_ascii().to_string().into();
        let description = L::describe(document, name);
        self.add(Symbol::new(text.to_str().map_or_else(|_| escaped(), Cow::from), scope, Some(name), description))
    }

    fn around(&self, tree: &Tree, from: ScopeId, node: NodeId) -> ScopeId {
        self.outwards(from).find(|&scope| tree.contains(self[scope].node, node)).unwrap_or(Symbols::FILE)
    }
}

impl<'a> Index<SymbolId> for Symbols<'a> {
    type Output = Symbol<'a>;

    fn index(&self, symbol: SymbolId) -> &Symbol<'a> {
        &self.all[symbol.0]
    }
}

impl<'a> Index<ScopeId> for Symbols<'a> {
    type Output = Scope<'a>;

    fn index(&self, scope: ScopeId) -> &Scope<'a> {
        &self.scopes[scope.0]
    }
}
