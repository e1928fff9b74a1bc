//! What Fortran adds to the expansion of macros and to the data-flow analyses.

use bstr::ByteSlice;
use rwc_matcher::term::{Kind, NodeId, Term};
use rwc_matcher::{Analysis, Document};

use super::files::get_included_name;
use super::intrinsics::is_intrinsic_name;
use super::types;
use super::{standard, storage};
use crate::analysis::data_flow::{Attribute, DataFlow, Proxy};
use crate::analysis::expansion::{Expandable, Region};
use crate::analysis::scopes::{Access, Scopes, Symbol};
use crate::analysis::types::Known;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::{FortranHost, is_macro_use};
use crate::languages::fortran::structure::{enclosing_unit, enclosures, is_callee, keyword_of};
use crate::preprocessor::{Extent, HostLanguage, TranslationUnit};

impl Expandable for Fortran {
    fn get_host_language(_: &Document) -> Option<&'static dyn HostLanguage> {
        Some(&FortranHost)
    }

    fn find_unknown_macro(document: &Document, region: &Region) -> Option<String> {
        let tree = document.tree();
        if let Some(statement) = region.select(&document.analysis::<UnexpandedStatements>().0).next() {
            let text = tree.source()[tree.span(statement)].as_bstr();
            return Some(format!("the code of `{text}` was not found (name its directory with -I)"));
        }
        let unit = TranslationUnit::of(&FortranHost, document, Extent::Project);
        let header = unit.includes.missing_header.as_ref()?;
        let name = region.list_nodes().find(|&node| tree.kind(node) == Kind::ATOM && may_be_macro(document, node))?;
        let name = tree.source()[tree.span(name)].as_bstr();
        Some(format!("`{name}` may be a macro: the header `{header}` was not found (name its directory with -I)"))
    }
}

/// The macro statements and the include lines of a document, in order.
struct UnexpandedStatements(Vec<NodeId>);

impl Analysis for UnexpandedStatements {
    fn compute(document: &Document) -> UnexpandedStatements {
        let tree = document.tree();
        let is_unexpanded = |&node: &NodeId| match tree.kind(node) {
            MACRO_STATEMENT => !is_macro_use(document, NodeId(*tree.extent(node).start())),
            _ => get_included_name(tree, node).is_some() && tree.parent(node) != Some(tree.root()),
        };
        UnexpandedStatements(tree.subtree(tree.root()).filter(is_unexpanded).collect())
    }
}

fn may_be_macro(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    Scopes::of::<Fortran>(document).resolve(tree, name).is_none()
        && !(is_callee(tree, name) && is_intrinsic_name(tree.text(name)))
        && tree.parent(name).is_none_or(|parent| !matches!(tree.kind(parent), USE | CLOSING))
        && !matches!(types::entity(document, name, tree.text(name)), Ok(Some(_)))
}

impl DataFlow for Fortran {
    /// A pointer to a variable outlives a call only if the variable is a `target`.
    const RETAINS_ADDRESSES: bool = false;

    fn list_attributes(document: &Document, symbol: &Symbol) -> Known<Vec<Attribute>> {
        storage::list_attributes(document, symbol)
    }

    fn find_proxy(document: &Document, node: NodeId) -> Option<Proxy> {
        let tree = document.tree();
        let list_names = |code| tree.subtree(code).filter(|&inner| tree.kind(inner) == Kind::ATOM);
        let create = |name, names, access| Proxy { name: tree.text(name).into(), definition: node, names, access };
        match tree.kind(node) {
            ROUTINE if is_internal_procedure(document, node) => {
                Some(create(ROUTINE::get_name(tree, node)?, list_names(node).collect(), None))
            }
            GROUP if keyword_of(tree, tree.parent(node)?) == b"namelist" => {
                Some(create(GROUP::get_name(tree, node)?, list_names(node).collect(), Some(Access::Update)))
            }
            ASSIGN if matches!(types::is_statement_function(document, tree.parent(node)?), Ok(true)) => {
                let head = ASSIGN::get_target(tree, node)?;
                let is_dummy = |name| list_names(head).any(|dummy| tree.text(dummy) == tree.text(name));
                let names = list_names(ASSIGN::get_value(tree, node)?).filter(|&name| !is_dummy(name)).collect();
                Some(create(CALL::get_callee(tree, head)?, names, None))
            }
            _ => None,
        }
    }

    /// A masked assignment keeps some elements, and a defined assignment may read its target.
    fn overwrites(document: &Document, name: NodeId) -> bool {
        let tree = document.tree();
        let is_masked =
            || enclosures(document, name).any(|outer| matches!(keyword_of(tree, outer), b"where" | b"forall"));
        match tree.parent(name).map(|parent| (parent, tree.kind(parent))) {
            Some((_, COUNTED_LOOP)) => true,
            Some((parent, ASSIGN)) => {
                !is_masked() && matches!(standard::is_intrinsic_operation(document, parent.into(), name), Ok(true))
            }
            _ => false,
        }
    }

    fn is_standard(document: &Document, code: Term, site: NodeId) -> Known<bool> {
        standard::is_standard(document, code, site)
    }
}

fn is_internal_procedure(document: &Document, routine: NodeId) -> bool {
    let tree = document.tree();
    let host = enclosing_unit(document, routine);
    match tree.kind(host) {
        UNIT => matches!(keyword_of(tree, host), b"" | b"program" | b"module procedure"),
        kind => kind == ROUTINE,
    }
}
