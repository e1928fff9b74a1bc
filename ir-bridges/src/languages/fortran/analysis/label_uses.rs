//! The uses of a label, including those in macros and included files.

use rustc_hash::FxHashMap;
use rwc_matcher::term::{NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::files::{get_included_name, is_library_header};
use crate::analysis::expansion::{View, query_views};
use crate::analysis::types::{Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{Labels, enclosing_unit, end_label, keyword_of};

/// The `target`s that refer to the source node `label`. A hidden use is represented by its macro or its include line.
pub fn list_label_uses(document: &Document, label: NodeId) -> Known<Vec<NodeId>> {
    if !matches!(document.tree().kind(enclosing_unit(document, label)), ROUTINE | UNIT) {
        return unknown("the label is outside a program unit, so the code that includes it may use it");
    }
    let mut uses: Vec<_> = document.analysis::<Labels>().uses(document, label).collect();
    let source_target = LABEL::get_target(document.tree(), label).unwrap_or(label);
    for hidden_uses in query_views::<Fortran, _>(document, label, |view| list_hidden_uses(view, source_target)) {
        uses.extend(hidden_uses?);
    }
    uses.sort_unstable();
    uses.dedup();
    Ok(uses)
}

fn list_hidden_uses(view: &View, source_target: NodeId) -> Known<Vec<NodeId>> {
    let document = view.document;
    let tree = view.get_tree();
    let target = view.map_position(source_target);
    let labels = document.analysis::<Labels>();
    if labels.may_have_unparsed_use(document, target) {
        return unknown("code that could not be parsed may use the label");
    }
    if let Some(&statement) = document.analysis::<UnexpandedCode>().0.get(&enclosing_unit(document, target)) {
        let text = String::from_utf8_lossy(&tree.source()[tree.span(statement)]);
        return unknown(format!(
            "the code of `{text}` was not found, and may use the label (name its directory with -I)"
        ));
    }
    if !view.is_expanded() {
        return Ok(Vec::new());
    }
    let ends_at_label =
        |&outer: &NodeId| end_label(tree, outer).is_some_and(|label| Some(label) == tree.parent(target));
    let uses = labels.uses(document, target).chain(tree.ancestors(target).filter(ends_at_label));
    Ok(uses.filter(|&node| view.find_source_node(node).is_none()).map(|node| view.get_source_site(node)).collect())
}

/// For each unit, a macro statement or an include line whose code is not known, and may be executable.
struct UnexpandedCode(FxHashMap<NodeId, NodeId>);

impl Analysis for UnexpandedCode {
    fn compute(document: &Document) -> UnexpandedCode {
        let tree = document.tree();
        let is_unexpanded = |&node: &NodeId| match get_included_name(tree, node) {
            Some(name) => !is_library_header(name),
            None => tree.kind(node) == MACRO_STATEMENT,
        };
        let statements = tree.subtree(tree.root()).filter(is_unexpanded).filter(|&it| !precedes_declaration(tree, it));
        UnexpandedCode(statements.map(|statement| (enclosing_unit(document, statement), statement)).collect())
    }
}

fn precedes_declaration(tree: &Tree, statement: NodeId) -> bool {
    let mut successors = std::iter::successors(tree.next_sibling(statement), |&it| tree.next_sibling(it));
    let next = successors.find(|&it| get_included_name(tree, it).is_none() && tree.kind(it) != MACRO_DEFINITION);
    next.is_some_and(|next| match tree.kind(next) {
        COMMAND => matches!(keyword_of(tree, next), b"implicit" | b"implicit none" | b"common" | b"equivalence"),
        kind => matches!(kind, DECLARATION | ATTRIBUTION | USE | UNIT),
    })
}
