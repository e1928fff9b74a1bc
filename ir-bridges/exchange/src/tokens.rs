//! Turns text from a document into terms.

use rwc_matcher::term::{Kind, Model, NodeId, Term, Terms, Text, Tree};
use rwc_matcher::{Document, ensure_sufficient_stack};

/// A token that is written as `spelling`, and compared as the language compares it.
pub fn written_token(document: &mut Document, kind: Kind, spelling: &[u8]) -> Term {
    let bridge = document.syntax;
    if bridge.signature().is_name(kind) {
        return document.terms.spelled_token(kind, &bridge.canonical_name(spelling), spelling);
    }
    let parsed = bridge.parse_fragment(Text::new(spelling.to_vec()), None).ok();
    let literal = parsed.as_ref().filter(|tree| tree.node_count() == 2 && tree.kind(NodeId(0)) == kind);
    document.terms.spelled_token(kind, literal.map_or(spelling, |tree| tree.text(NodeId(0))), spelling)
}

/// A name's text in the case in which it is written.
pub fn spelled_name(tree: &Tree, name: NodeId) -> &[u8] {
    let (written, canonical) = (&tree.source()[tree.span(name)], tree.text(name));
    if written.eq_ignore_ascii_case(canonical) { written } else { canonical }
}

/// A new term that equals a node of any tree, and has neither its layout nor its comments.
pub fn plain_copy(terms: &mut Terms, tree: &Tree, node: NodeId) -> Term {
    let kind = tree.kind(node);
    if tree.size(node) == 1 && terms.signature().is_token(kind) {
        return terms.spelled_token(kind, tree.text(node), spelled_name(tree, node));
    }
    let children: Vec<_> =
        ensure_sufficient_stack(|| tree.children(node).iter().map(|&child| plain_copy(terms, tree, child)).collect());
    terms.exact(kind, None, &children, Model::Plain)
}
