//! The [`Notation`] of Fortran.

use std::borrow::Cow;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::{Kind, NodeId, Term, Terms, Tree, TreeBuilder};

use super::{ensure, lines, repair, spelling, templates};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::is_definition;
use crate::languages::fortran::{Fortran, parser, tokens};
use crate::print::{
    EditedTree, JoinPolicy, MappedOutput, Notation, Position, PragmaStyle, Spelling, find_top_level_item,
};

impl Notation for Fortran {
    fn token_len(&self, text: &[u8]) -> usize {
        tokens::token_len(text)
    }

    fn needs_blank_between(&self, last: &[u8], next: &[u8]) -> bool {
        tokens::joins(last, next)
    }

    fn canonicalize_token<'t>(&self, token: &'t [u8]) -> Cow<'t, [u8]> {
        tokens::canonical(token)
    }

    fn adapt_token<'t>(&self, document: &Document, owner: Kind, token: &'t [u8]) -> Cow<'t, [u8]> {
        tokens::in_case_of_file(document, owner, token)
    }

    fn template(&self, kind: Kind) -> Option<&'static str> {
        templates::get_template(kind)
    }

    fn select_template(&self, terms: &Terms, term: Term) -> Option<&'static str> {
        templates::select_template(terms, term)
    }

    fn separator(&self, kind: Kind) -> &'static str {
        if matches!(kind, SPECIFIERS | PRAGMA) { " " } else { ", " }
    }

    fn spell_terms(&self, document: &Document, terms: &[Term], _: JoinPolicy) -> Option<Spelling> {
        spelling::spell_term(&document.terms, terms[0]).map(|parts| Spelling { count: 1, parts })
    }

    fn repair_term(&self, edited: &mut EditedTree, location: NodeId, term: Term) -> Term {
        repair::repair_term(edited, location, term)
    }

    fn can_replace_in_place(&self, document: &Document, position: Position, old: NodeId, new: Term) -> bool {
        let tree = document.tree();
        let parent_kind = document.terms.kind(position.parent);
        let has_text = !tree.span(old).is_empty();
        match (tree.kind(old), document.terms.kind(new)) {
            (old_kind @ (Kind::BODY | Kind::BLOCK), new_kind) => new_kind == old_kind && has_text,
            // The keyword `call` belongs to the parent.
            (old_kind, new_kind) if parent_kind == Kind::STATEMENT => (old_kind == CALL) == (new_kind == CALL),
            (ATTRIBUTES | PARAMETERS, _) => true,
            (WORD, _) => !matches!(parent_kind, END | UNIT | CONSTRUCT),
            _ => has_text,
        }
    }

    fn is_directive(&self, document: &Document, term: Term) -> bool {
        let kind = document.terms.kind(term);
        matches!(kind, PRAGMA | DIRECTIVE | MACRO_DEFINITION | INCLUDE | Kind::STANDALONE | Kind::KEY)
    }

    fn get_pragma_style(&self, _: &Document, _: NodeId, _: Term) -> PragmaStyle {
        PragmaStyle::Sentinel
    }

    fn is_sentinel(&self, margin: &[u8]) -> bool {
        margin == b"!$"
    }

    fn is_line_oriented(&self) -> bool {
        true
    }

    fn get_indentation<'t>(&self, tree: &Tree, line: &'t [u8]) -> Cow<'t, [u8]> {
        lines::get_code_indentation(tree.dialect().into(), line)
    }

    fn detect_indentation_step(&self, tree: &Tree) -> &'static [u8] {
        lines::detect_indentation_step(tree)
    }

    fn postprocess_lines(&self, document: &Document, output: &MappedOutput) -> Vec<Patch> {
        lines::postprocess_lines(document, output)
    }

    fn parse_incrementally(&self, old: &Tree, patches: &[Patch], text: &[u8]) -> Option<TreeBuilder> {
        parser::parse_again(old, patches, text, &self.pragmas)
    }

    /// A new routine for a module procedure or an internal procedure becomes its sibling, with the same host.
    fn find_definition_anchor(&self, tree: &Tree, node: NodeId) -> NodeId {
        let is_interface_body = |routine| {
            let host = tree.ancestors(routine).find(|&ancestor| matches!(tree.kind(ancestor), UNIT | ROUTINE));
            host.is_some_and(|host| tree.kind(host) == UNIT && is_definition(tree, host))
        };
        let mut path = std::iter::once(node).chain(tree.ancestors(node));
        let routine = path.find(|&ancestor| tree.kind(ancestor) == ROUTINE && !is_interface_body(ancestor));
        routine.unwrap_or_else(|| find_top_level_item(tree, node))
    }

    fn ensure_fragment(
        &self,
        document: &Document,
        fragment: &Tree,
        locations: &[NodeId],
    ) -> Result<Vec<Patch>, Violation> {
        ensure::ensure_uses(self, document, fragment, locations).map_err(|cause| Violation::UnsupportedEnsure { cause })
    }
}
