//! Local declarations that an included file or a macro makes.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::{C, Typer};
use crate::analysis::expansion::{HiddenNames, View, get_item, query_views};
use crate::analysis::scopes::{Namespace, Scopes};
use crate::analysis::types::{Code, Home, Known};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{find_macros, get_main_file};
use crate::languages::c_family::text::is_in_capitals;

const MAX_MACRO_DEPTH: usize = 8;

/// Which statements are looked up as macros. A lookup reads the project's headers, which the type of a local variable
/// does not otherwise need.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Candidates {
    All,
    /// Those that are written as macros are, and those that the file itself defines.
    Evident,
}

#[derive(Default)]
struct DeclaringItems {
    /// For each top-level item that was asked about, the names in its macros that may declare.
    candidates: RefCell<FxHashMap<(NodeId, Candidates), HiddenNames>>,
    /// For each item in which a candidate was asked about, the names that its hidden code does declare.
    declared_names: RefCell<FxHashMap<NodeId, Known<DeclaredNames>>>,
}

type DeclaredNames = FxHashSet<Box<[u8]>>;

impl Analysis for DeclaringItems {
    fn compute(_: &Document) -> DeclaringItems {
        DeclaringItems::default()
    }
}

impl Typer<'_, '_> {
    /// The declarations of `name` at `site`, if hidden code in the enclosing function has the innermost one.
    pub(super) fn find_hidden_declarations(
        &self,
        name: &Code,
        namespace: Namespace,
        site: NodeId,
    ) -> Known<Option<Vec<Code>>> {
        let document = self.document;
        if !may_hide_declaration(document, site, &name.text) {
            return Ok(None);
        }
        let find_in_view = |view: &View| {
            let tree = view.get_tree();
            let scopes = Scopes::of::<C>(view.document);
            let declaration = scopes.lookup(tree, namespace, &name.text, view.map_position(site));
            let local = declaration.filter(|found| scopes.is_local(found));
            let is_hidden = |declarer: &NodeId| is_hidden_declarer(view, *declarer);
            Ok(local.map(|found| found.declarer).filter(is_hidden).map(|declarer| convert_node(view, declarer)))
        };
        let declarers = query_views::<C, _>(document, site, find_in_view).into_iter().collect::<Known<Vec<_>>>()?;
        let declarers: Vec<_> = declarers.into_iter().flatten().collect();
        Ok(Some(declarers).filter(|declarers| !declarers.is_empty()))
    }
}

/// Whether the source has no such declaration. It may have the same text as an expression, after a macro and a comma.
fn is_hidden_declarer(view: &View, declarer: NodeId) -> bool {
    let source_node = view.find_source_node(declarer);
    source_node.is_none_or(|node| view.source.tree().kind(node) != view.get_tree().kind(declarer))
}

/// The names in the result are looked up where the hidden code is used.
fn convert_node(view: &View, node: NodeId) -> Code {
    fn convert(view: &View, node: NodeId, site: NodeId) -> Code {
        let signature = view.document.terms.signature();
        Code::of_node(view.get_tree(), signature, node, Home::Near(site), &mut |child| convert(view, child, site))
    }
    convert(view, node, view.get_source_site(node))
}

/// Whether a macro or an included file in the function around `site` may declare `name`.
pub fn may_hide_declaration(document: &Document, site: NodeId, name: &[u8]) -> bool {
    let item = get_item(document, site);
    if !matches!(document.tree().kind(item), ROUTINE | MACRO_ROUTINE) {
        return false;
    }
    let scopes = Scopes::of::<C>(document);
    let is_local = scopes.identifier(document.tree(), name, site).is_some_and(|found| scopes.is_local(found));
    let candidates = if is_local { Candidates::Evident } else { Candidates::All };
    let cache = document.analysis::<DeclaringItems>();
    let collect_candidates = || collect_declarable_names(document, item, candidates);
    if !cache.candidates.borrow_mut().entry((item, candidates)).or_insert_with(collect_candidates).may_contain(name) {
        return false;
    }
    let mut items = cache.declared_names.borrow_mut();
    let declared_names = items.entry(item).or_insert_with(|| collect_declared_names(document, item));
    declared_names.as_ref().map_or(true, |names| names.contains(name))
}

fn collect_declared_names(document: &Document, item: NodeId) -> Known<DeclaredNames> {
    let list_in_view = |view: &View| {
        let tree = view.get_tree();
        let region = view.map_code(&[item]);
        let declarers =
            region.list_nodes().filter(|&node| matches!(tree.kind(node), VARIABLE | TYPE_ALIAS | ENUMERATOR | ROUTINE));
        let hidden = declarers
            .filter(|&declarer| tree.parent(declarer) != Some(tree.root()) && is_hidden_declarer(view, declarer));
        let names =
            hidden.flat_map(|declarer| tree.children_reversed(declarer)).filter(|&name| tree.kind(name) == Kind::ATOM);
        Ok(names.map(|name| tree.text(name).into()).collect())
    };
    let names = query_views::<C, Vec<_>>(document, item, list_in_view).into_iter().collect::<Known<Vec<_>>>()?;
    Ok(names.into_iter().flatten().collect())
}

fn collect_declarable_names(document: &Document, item: NodeId, candidates: Candidates) -> HiddenNames {
    let tree = document.tree();
    let find_declaring_macro = |statement: NodeId| {
        let name = find_invoked_name(tree, statement)?;
        let is_candidate = candidates == Candidates::All
            || tree.kind(statement) != Kind::STATEMENT
            || is_in_capitals(tree.text(name))
            || get_main_file(document).has_macro_directive(tree.text(name));
        (is_candidate && is_declaring_macro(document, statement, tree.text(name), 0)).then_some(name)
    };
    let list_identifiers = |name: NodeId| {
        let expression = tree.ancestors(name).take_while(|&outer| matches!(tree.kind(outer), CALL | COMMA)).last();
        tree.subtree(expression.unwrap_or(name)).filter(|&node| tree.kind(node) == Kind::ATOM)
    };
    let mut names: Vec<_> = tree.subtree(item).filter_map(find_declaring_macro).flat_map(list_identifiers).collect();
    names.sort_unstable();
    let mut hidden_names = HiddenNames::collect::<C>(document, item, names.iter().copied());
    hidden_names.add_arguments(tree, names);
    hidden_names
}

/// The name with which `statement` starts, if the statement may be the use of a macro.
fn find_invoked_name(tree: &Tree, statement: NodeId) -> Option<NodeId> {
    if !matches!(tree.kind(statement), Kind::STATEMENT | MACRO_DECLARATION | MACRO_LOOP) {
        return None;
    }
    let name = tree.subtree(statement).find(|&node| !matches!(tree.kind(node), SPECIFIERS | WORD))?;
    // In `DECLARE(i), j = 2;`, the parser sees a comma expression.
    let user = tree.ancestors(name).find(|&outer| !matches!(tree.kind(outer), CALL | COMMA));
    (tree.kind(name) == Kind::ATOM && user == Some(statement)).then_some(name)
}

/// Whether the macro `name` may declare something that is visible after it.
fn is_declaring_macro(document: &Document, site: NodeId, name: &[u8], depth: usize) -> bool {
    find_macros(document, site, name).iter().any(|definition| {
        let tree = &definition.tree;
        let is_outside_blocks = |node| tree.ancestors(node).all(|outer| tree.kind(outer) != Kind::BLOCK);
        let may_declare = |&node: &NodeId| match tree.kind(node) {
            VARIABLE | PARAMETER | TYPE_ALIAS | TYPE_DECLARATION => is_outside_blocks(node),
            Kind::OPAQUE => tree.size(node) > 1 && is_outside_blocks(node),
            Kind::ATOM if depth < MAX_MACRO_DEPTH && tree.text(node) != name => {
                let starts_statement =
                    tree.ancestors(node).find(|&outer| tree.kind(outer) != CALL).is_some_and(|outer| {
                        matches!(tree.kind(outer), Kind::STATEMENT | MACRO_DECLARATION | MACRO_LOOP | MACRO_DEFINITION)
                    });
                // The argument for a parameter may be a declaration, or the name of a declaring macro.
                let may_expand_to_declaration = || {
                    definition.find_parameter_index(node).is_some()
                        || is_declaring_macro(document, site, tree.text(node), depth + 1)
                };
                starts_statement && is_outside_blocks(node) && may_expand_to_declaration()
            }
            _ => false,
        };
        definition.body.iter().flat_map(|&part| tree.subtree(part)).any(|node| may_declare(&node))
    })
}
