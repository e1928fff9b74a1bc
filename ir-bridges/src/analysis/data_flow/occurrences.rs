//! The occurrences of variables in a region, including those in the proxies that the region uses.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::{DataFlow, Proxy};
use crate::analysis::expansion::{Region, View, get_item};
use crate::analysis::scopes::{Access, Scopes, Symbol, access};
use crate::analysis::types::{Known, unknown};
use crate::kinds::ROUTINE;

/// The clauses of OpenMP and OpenACC that may store a value in their variables.
#[rustfmt::skip]
const WRITING_CLAUSES: [&[u8]; 15] = [
    b"reduction", b"in_reduction", b"task_reduction", b"lastprivate", b"linear", b"copyprivate", b"detach", b"map",
    b"from", b"copy", b"copyout", b"pcopy", b"pcopyout", b"self", b"host",
];

/// A variable that a region uses and does not declare.
pub struct FreeVariable {
    /// The symbol's site is its first use.
    pub symbol: Symbol,
    /// The first use that is an identifier of the source code itself.
    pub source_use: Option<NodeId>,
    /// Whether any use is in a macro's body, an included file or a proxy.
    pub has_hidden_use: bool,
}

/// What the occurrence `name` does with its variable.
pub fn get_access<L: DataFlow>(document: &Document, name: NodeId) -> Access {
    let tree = document.tree();
    match find_clause_name(tree, name) {
        Some(b"private") => Access::Mention,
        Some(clause) if WRITING_CLAUSES.contains(&clause) => Access::Update,
        _ => access::<L>(document, name, Scopes::of::<L>(document).resolve(tree, name)),
    }
}

/// If `name` starts an item of a pragma's clause, returns the first word of that clause.
fn find_clause_name(tree: &Tree, name: NodeId) -> Option<&[u8]> {
    let starts_with_name = |&node: &NodeId| tree.kind(node) != Kind::KEY && *tree.extent(node).start() == name.0;
    let item = tree.ancestors(name).take_while(starts_with_name).last().unwrap_or(name);
    let key = tree.parent(item).filter(|&key| tree.kind(key) == Kind::KEY)?;
    let clause = tree.parent(key).filter(|&clause| tree.kind(clause) == Kind::CLAUSE)?;
    Some(tree.text(NodeId(*tree.extent(clause).start())))
}

/// Whether `region` accesses `symbol` in one of the `expected` ways.
pub fn has_access<L: DataFlow>(view: &View, symbol: &Symbol, region: &Region, expected: &[Access]) -> Known<bool> {
    let document = view.document;
    let proxies = list_proxies::<L>(document, symbol.site);
    let direct = symbol.list_names_in::<L>(document, region).into_iter().map(|name| (name, None));
    let indirect = list_proxy_names::<L>(document, &proxies, region);
    let indirect = indirect.into_iter().filter(|&(name, _)| symbol.is_named_by::<L>(document, name));
    let mut has_unknown_access = false;
    for (name, proxy_access) in direct.chain(indirect) {
        let found = proxy_access.unwrap_or_else(|| get_access::<L>(document, name));
        if expected.contains(&found) {
            return Ok(true);
        }
        has_unknown_access |= found == Access::Unknown;
    }
    if has_unknown_access {
        return report_unknown_access(symbol);
    }
    view.require_visible::<L>(region, Some(&symbol.text))?;
    Ok(false)
}

pub fn report_unknown_access<T>(symbol: &Symbol) -> Known<T> {
    unknown(format!("what a macro or unparsed code does with `{}` is not known", symbol.text.as_bstr()))
}

/// Whether a proxy uses `symbol`, so that code which does not mention it can access it.
pub fn is_captured<L: DataFlow>(document: &Document, symbol: &Symbol) -> bool {
    let proxies = list_proxies::<L>(document, symbol.site);
    let mut names = proxies.iter().flat_map(|proxy| proxy.names.iter().map(move |&name| (proxy, name)));
    names.any(|(proxy, name)| symbol.is_named_by::<L>(document, name) && is_outer::<L>(document, &proxies, proxy, name))
}

/// Whether `region` uses a proxy that mentions `symbol`.
pub fn is_used_by_proxy<L: DataFlow>(document: &Document, symbol: &Symbol, region: &Region) -> bool {
    let names = list_proxy_names::<L>(document, &list_proxies::<L>(document, symbol.site), region);
    names.into_iter().any(|(name, _)| symbol.is_named_by::<L>(document, name))
}

/// The variables are in the order of their first uses.
pub fn list_free_variables<L: DataFlow>(view: &View, region: &Region) -> Known<Vec<FreeVariable>> {
    view.require_visible::<L>(region, None)?;
    let document = view.document;
    let tree = view.get_tree();
    let Some(first_node) = region.list_nodes().next() else { return Ok(Vec::new()) };
    let proxies = list_proxies::<L>(document, first_node);
    let direct = region.list_nodes().filter(|&node| tree.kind(node) == Kind::ATOM);
    let indirect = list_proxy_names::<L>(document, &proxies, region).into_iter().map(|(name, _)| name);
    let scopes = Scopes::of::<L>(document);
    let mut variables = Vec::new();
    let mut indices = FxHashMap::default();
    for name in direct.chain(indirect) {
        let declaration = scopes.resolve(tree, name);
        let entity = declaration.map(|declaration| declaration.entity);
        let is_declared_inside = entity.is_some_and(|entity| region.contains(entity));
        if is_declared_inside || !L::names_variable(document, name, declaration) {
            continue;
        }
        let index = *indices.entry((tree.text(name), entity)).or_insert_with(|| {
            let symbol = Symbol::resolve::<L>(document, name);
            variables.push(FreeVariable { symbol, source_use: None, has_hidden_use: false });
            variables.len() - 1
        });
        let source_use = view.find_source_node(name).filter(|_| region.contains(name));
        variables[index].has_hidden_use |= source_use.is_none();
        variables[index].source_use = variables[index].source_use.or(source_use);
    }
    Ok(variables)
}

/// The names of outer variables in the proxies that `region` uses, directly or through other proxies. Each comes with
/// the access that its proxy prescribes.
fn list_proxy_names<L: DataFlow>(
    document: &Document,
    proxies: &[Proxy],
    region: &Region,
) -> Vec<(NodeId, Option<Access>)> {
    if proxies.is_empty() {
        return Vec::new();
    }
    let tree = document.tree();
    let defines_proxy =
        |name| proxies.iter().any(|proxy| *proxy.name == *tree.text(name) && tree.contains(proxy.definition, name));
    let identifiers = region.list_nodes().filter(|&node| tree.kind(node) == Kind::ATOM && !defines_proxy(node));
    let mut mentioned: FxHashSet<_> = identifiers.map(|name| tree.text(name)).collect();
    let mut unused: Vec<_> = proxies.iter().collect();
    let mut names = Vec::new();
    while let Some(index) = unused.iter().position(|proxy| mentioned.contains(&*proxy.name)) {
        let proxy = unused.remove(index);
        mentioned.extend(proxy.names.iter().map(|&name| tree.text(name)));
        let outer_names = proxy.names.iter().filter(|&&name| is_outer::<L>(document, proxies, proxy, name));
        names.extend(outer_names.map(|&name| (name, proxy.access)));
    }
    names
}

/// Whether `name`, which occurs in `proxy`, refers to a symbol that the proxy does not own.
fn is_outer<L: DataFlow>(document: &Document, proxies: &[Proxy], proxy: &Proxy, name: NodeId) -> bool {
    let tree = document.tree();
    let symbol = Symbol::resolve::<L>(document, name);
    if symbol.declaration.is_some() || tree.kind(proxy.definition) != ROUTINE {
        // A function's result variable has the function's name, which the host's scope declares.
        let is_result = symbol.get_entity().is_some_and(|entity| tree.contains(proxy.definition, entity));
        return !is_result && !tree.contains(proxy.definition, symbol.scope);
    }
    // An implicitly typed variable belongs to the host only if the host mentions it.
    let is_in_routine = |other| {
        proxies.iter().any(|proxy| tree.kind(proxy.definition) == ROUTINE && tree.contains(proxy.definition, other))
    };
    symbol.list_names::<L>(document).into_iter().any(|other| !is_in_routine(other))
}

/// For each top-level item that was asked about, its proxies.
#[derive(Default)]
struct ProxyCache(RefCell<FxHashMap<NodeId, Rc<[Proxy]>>>);

impl Analysis for ProxyCache {
    fn compute(_: &Document) -> ProxyCache {
        ProxyCache::default()
    }
}

/// The proxies in the outermost routine around `node`.
fn list_proxies<L: DataFlow>(document: &Document, node: NodeId) -> Rc<[Proxy]> {
    let tree = document.tree();
    let scope = Some(L::implicit_scope(document, node)).filter(|&scope| scope != tree.root());
    let routine = scope.unwrap_or_else(|| get_item(document, node));
    let find_proxies = || tree.subtree(routine).filter_map(|inner| L::find_proxy(document, inner)).collect();
    document.analysis::<ProxyCache>().0.borrow_mut().entry(routine).or_insert_with(find_proxies).clone()
}
