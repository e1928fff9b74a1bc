//! The attributes of a variable, from all statements that specify it.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::types::{self, result_name};
use crate::analysis::data_flow::{Attribute, StorageFlags};
use crate::analysis::scopes::Symbol;
use crate::analysis::types::{Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::Name;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosures, keyword_of};

pub fn list_attributes(document: &Document, symbol: &Symbol) -> Known<Vec<Attribute>> {
    let specification = get_specification(document, symbol);
    if specification.has_attribute_macro {
        return unknown(format!("a macro without a visible definition gives `{}` an attribute", symbol.text.as_bstr()));
    }
    let mut words = specification.words.clone();
    // A variable of another module cannot be in an `equivalence` statement.
    if specification.equivalents.is_empty() && is_imported(document, symbol)? {
        words.push(b"imported"[..].into());
        let entity = types::entity(document, symbol.site, &symbol.text).ok().flatten();
        words.extend(entity.into_iter().flat_map(|entity| entity.attributes));
    }
    if is_associated(document, symbol) {
        words.push(b"associated"[..].into());
    }
    if is_host_associated(document, symbol, &specification) {
        words.push(b"host_associated"[..].into());
    }
    if has_static_equivalent(document, &specification) {
        words.push(b"save"[..].into());
    }
    Ok(words.into_iter().map(|name| Attribute { flags: get_flags(&name), name }).collect())
}

fn get_flags(attribute: &[u8]) -> StorageFlags {
    match attribute {
        b"imported" => StorageFlags::STATIC | StorageFlags::ALIASED,
        b"save" | b"static" | b"common" | b"module" | b"bind" => StorageFlags::STATIC,
        b"pointer" | b"target" | b"equivalence" | b"associated" | b"addressed" => StorageFlags::ALIASED,
        b"dummy" | b"result" | b"volatile" | b"asynchronous" | b"namelist" | b"codimension" => StorageFlags::OBSERVABLE,
        _ => StorageFlags::empty(),
    }
}

/// What the statements in the scope of a variable say about it.
#[derive(Default)]
struct Specification {
    words: Vec<Name>,
    /// The names with which `equivalence` statements associate it.
    equivalents: Vec<NodeId>,
    /// The innermost routine or unit around all its names.
    owner: Option<NodeId>,
    has_attribute_macro: bool,
}

#[derive(Default)]
struct SpecificationCache(RefCell<FxHashMap<(NodeId, Name), Rc<Specification>>>);

impl Analysis for SpecificationCache {
    fn compute(_: &Document) -> SpecificationCache {
        SpecificationCache::default()
    }
}

fn get_specification(document: &Document, symbol: &Symbol) -> Rc<Specification> {
    let cache = document.analysis::<SpecificationCache>();
    let read = || Rc::new(read_specification(document, symbol));
    cache.0.borrow_mut().entry((symbol.scope, symbol.text.clone())).or_insert_with(read).clone()
}

fn read_specification(document: &Document, symbol: &Symbol) -> Specification {
    let tree = document.tree();
    let mut specification = Specification::default();
    // The name of a function is declared outside it, but its result variable is not.
    let declarer = symbol.declaration.map(|declaration| declaration.declarer);
    let scope = declarer.filter(|&declarer| tree.kind(declarer) == ROUTINE).unwrap_or(symbol.scope);
    for name in symbol.list_names::<Fortran>(document) {
        specification.add_statement(document, name);
        let unit = enclosures(document, name).find(|&outer| tree.kind(outer) != CONSTRUCT);
        specification.owner = specification.owner.max(unit);
    }
    if matches!(keyword_of(tree, scope), b"module" | b"submodule") {
        specification.add_word(b"module");
    }
    let owner = if declarer.is_some() { scope } else { specification.owner.unwrap_or(scope) };
    if is_result_variable(tree, owner, &symbol.text) {
        specification.add_word(b"result");
    } else if has_save_statement(tree, owner) && !specification.words.iter().any(|word| **word == *b"dummy") {
        specification.add_word(b"save");
    }
    specification
}

impl Specification {
    fn add_word(&mut self, word: &[u8]) {
        if !self.words.iter().any(|known| **known == *word) {
            self.words.push(word.into());
        }
    }

    /// Adds what the statement around `name` says about the variable.
    fn add_statement(&mut self, document: &Document, name: NodeId) {
        let tree = document.tree();
        let mut entity = name;
        let mut parent = name;
        for outer in tree.ancestors(name) {
            parent = outer;
            let wraps_entity = match tree.kind(outer) {
                SHAPED | COSHAPED | SIZED | INITIALISED | CALL | MEMBER => tree.index_in_parent(entity) == 0,
                kind => kind == IMPLIED_LOOP,
            };
            if !wraps_entity {
                break;
            }
            entity = outer;
        }
        let statement = tree.parent(parent).unwrap_or(parent);
        match tree.kind(parent) {
            DECLARATION if tree.index_in_parent(entity) >= DECLARATION::ENTITIES_START => {
                self.add_declaration(tree, parent, entity)
            }
            ATTRIBUTION => {
                self.add_word(ATTRIBUTION::get_attribute(tree, parent).map_or(b"", |word| keyword_of(tree, word)))
            }
            GROUP => {
                self.add_word(keyword_of(tree, statement));
                let group = GROUP::get_name(tree, parent).filter(|_| keyword_of(tree, statement) == b"common");
                self.words.extend(group.map(|name| [b"/", tree.text(name), b"/"].concat().into()));
            }
            DATA_SET => self.add_word(b"save"),
            PARAMETERS => self.add_word(b"dummy"),
            OVERLAY if tree.kind(statement) == ATTRIBUTION => self.add_word(b"pointer"),
            OVERLAY => {
                self.add_word(b"equivalence");
                self.equivalents
                    .extend(tree.children_reversed(parent).map(|object| NodeId(*tree.extent(object).start())));
            }
            CALL if takes_address(document, parent) => self.add_word(b"addressed"),
            _ => {}
        }
    }

    fn add_declaration(&mut self, tree: &Tree, declaration: NodeId, entity: NodeId) {
        let attributes =
            DECLARATION::get_attributes(tree, declaration).into_iter().flat_map(|list| tree.children(list));
        for attribute in attributes {
            self.has_attribute_macro |= tree.kind(attribute) == ATTRIBUTE_MACRO;
            self.add_word(keyword_of(tree, attribute));
        }
        if tree.kind(entity) == INITIALISED {
            self.add_word(b"save");
        }
        if tree.subtree(entity).any(|part| tree.kind(part) == COSHAPED) {
            self.add_word(b"codimension");
        }
        if DECLARATION::get_of(tree, declaration).is_some_and(|written| tree.kind(written) == DERIVED) {
            self.add_word(b"derived");
        }
    }
}

/// Whether `call` is one of the extension `loc`, which takes the address of a variable that need not be a target.
fn takes_address(document: &Document, call: NodeId) -> bool {
    let tree = document.tree();
    CALL::get_callee(tree, call).is_some_and(|callee| tree.text(callee) == b"loc")
        && !matches!(types::is_array(document, call, call.into()), Ok(true))
}

fn list_statements(tree: &Tree, scope: NodeId) -> impl Iterator<Item = NodeId> {
    tree.children_reversed(scope).take(1).flat_map(|body| tree.children_reversed(body))
}

/// Whether `scope` has a `save` statement without a list, which applies to all its variables.
fn has_save_statement(tree: &Tree, scope: NodeId) -> bool {
    list_statements(tree, scope).any(|statement| {
        tree.kind(statement) == ATTRIBUTION
            && matches!(tree.children(statement)[..], [attribute] if keyword_of(tree, attribute) == b"save")
    })
}

/// Whether `name` is a result of the function `scope` or of one of its entries.
fn is_result_variable(tree: &Tree, scope: NodeId, name: &[u8]) -> bool {
    let Some(result) = (tree.kind(scope) == ROUTINE).then(|| result_name(tree, scope)).flatten() else { return false };
    let entries = list_statements(tree, scope).filter(|&statement| keyword_of(tree, statement) == b"entry");
    let mut names = entries.flat_map(|entry| tree.subtree(entry)).chain([result]);
    names.any(|node| tree.kind(node) == Kind::ATOM && tree.text(node) == name)
}

/// Whether the variable belongs to a module that its scope uses.
fn is_imported(document: &Document, symbol: &Symbol) -> Known<bool> {
    match symbol.declaration.map(|declaration| document.tree().kind(declaration.declarer)) {
        Some(declarer) => Ok(matches!(declarer, USE | ONLY)),
        None => Ok(types::entity(document, symbol.site, &symbol.text)?.is_some_and(|entity| entity.is_data)),
    }
}

/// Whether an `associate` or a `select type` around the symbol's site gives its storage a second name.
fn is_associated(document: &Document, symbol: &Symbol) -> bool {
    let tree = document.tree();
    let constructs = enclosures(document, symbol.site).filter(|&outer| tree.kind(outer) == CONSTRUCT);
    let controls = constructs.filter_map(|construct| CONSTRUCT::get_controls(tree, construct));
    let aliases = controls.flat_map(|list| tree.children_reversed(list)).filter(|&control| tree.kind(control) == ALIAS);
    aliases
        .flat_map(|alias| tree.subtree(alias))
        .any(|node| tree.kind(node) == Kind::ATOM && tree.text(node) == &*symbol.text)
}

fn is_host_associated(document: &Document, symbol: &Symbol, specification: &Specification) -> bool {
    let tree = document.tree();
    let routine = enclosures(document, symbol.site).find(|&outer| tree.kind(outer) != CONSTRUCT);
    let is_own_result = specification.words.iter().any(|word| **word == *b"result") && routine == specification.owner;
    !is_own_result
        && routine.zip(specification.owner).is_some_and(|(inner, owner)| inner != owner && tree.contains(owner, inner))
}

/// Whether a chain of `equivalence` statements leads to a static variable.
fn has_static_equivalent(document: &Document, specification: &Specification) -> bool {
    let mut pending = specification.equivalents.clone();
    let mut visited = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if !visited.insert(document.tree().text(name)) {
            continue;
        }
        let other = get_specification(document, &Symbol::resolve::<Fortran>(document, name));
        if other.words.iter().any(|word| get_flags(word).contains(StorageFlags::STATIC)) {
            return true;
        }
        pending.extend(&other.equivalents);
    }
    false
}
