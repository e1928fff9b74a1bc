//! An index of the tokens that can contain blanks or punctuation, which wrapping must treat as a whole.

use rwc_matcher::term::{Kind, NodeId, Span};
use rwc_matcher::{Analysis, Document};

use crate::kinds::STRING;
use crate::languages::fortran::kinds::{BITS, EDITS, HOLLERITH, OPERATOR};

pub struct LiteralIndex {
    sorted_spans: Vec<Span>,
}

impl Analysis for LiteralIndex {
    fn compute(document: &Document) -> LiteralIndex {
        let tree = document.tree();
        let has_substitutions = memchr::memchr(b'{', tree.source()).is_some();
        let is_literal = |&node: &NodeId| match tree.kind(node) {
            STRING | HOLLERITH | EDITS | BITS | OPERATOR => true,
            kind => has_substitutions && kind == Kind::ATOM && tree.text(node).contains(&b'$'),
        };
        let mut sorted_spans: Vec<_> =
            tree.subtree(tree.root()).filter(is_literal).map(|node| tree.span(node)).collect();
        sorted_spans.sort_unstable();
        LiteralIndex { sorted_spans }
    }
}

impl LiteralIndex {
    pub fn iter_overlapping(&self, span: Span) -> impl Iterator<Item = Span> {
        let first = self.sorted_spans.partition_point(|literal| literal.end <= span.start);
        self.sorted_spans[first..].iter().copied().take_while(move |literal| literal.start < span.end)
    }

    /// Returns whether `offset` is in a literal that starts before it.
    pub fn is_inside_literal(&self, offset: u32) -> bool {
        self.iter_overlapping(Span::new(offset, offset + 1)).next().is_some_and(|literal| literal.start < offset)
    }
}
