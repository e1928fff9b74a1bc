//! Determines which parts of the source text of a declared pragma remain valid after an edit.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Flags, Kind, NodeId, Span, Term};
use rwc_matcher::text::find_trimmed_end;

use super::edited_tree::EditedTree;
use crate::kinds::WORD;
use crate::print::PragmaStyle;

impl EditedTree<'_, '_> {
    /// Returns whether `pragma` is printed with an `end` directive.
    pub(crate) fn has_end_directive(&self, pragma: Term, location: NodeId) -> bool {
        let terms = self.terms();
        let requires_end = |&child: &Term| match terms.kind(child) {
            Kind::KEY => terms.children(child).into_iter().any(|clause| self.is_closing(clause)),
            kind => kind == Kind::BLOCK,
        };
        terms.kind(pragma) == Kind::ANNOTATED
            && self.uses_sentinel(pragma, location)
            && (self.is_closing(pragma) || terms.children(pragma).iter().any(requires_end))
    }

    /// Returns whether `term` is a pragma that has an `end` directive in its model, or a clause of that directive.
    pub(crate) fn is_closing(&self, term: Term) -> bool {
        self.terms().flags(term).contains(Flags::CLOSING)
    }

    pub(super) fn uses_sentinel(&self, pragma: Term, location: NodeId) -> bool {
        self.notation.get_pragma_style(self.document, location, pragma) == PragmaStyle::Sentinel
    }

    /// Returns the span of the directive lines of the source pragma `node`, if its replacement `pragma` annotates the
    /// same code. The comments and directives between those lines and the code are then preserved.
    pub(crate) fn find_pragma_header_span(&self, pragma: Term, node: NodeId) -> Option<Span> {
        let tree = self.tree();
        if self.get_kind(pragma) != Kind::ANNOTATED || tree.kind(node) != Kind::ANNOTATED {
            return None;
        }
        // Nodes are stored in postorder, so this is the last child.
        let code = NodeId(node.0 - 1);
        let keeps_code = self.get_source_range(*self.get_items(pragma).last()?) == Some(NodeRange::node(code));
        let has_end = self.has_end_directive(pragma, node) || tree.flags(node).contains(Flags::CLOSING);
        let has_keys = tree.previous_sibling(code).is_some();
        if !keeps_code || has_end || !has_keys {
            return None;
        }
        let mut header = Span::new(tree.span(node).start, tree.span(code).start);
        let mut trivia = tree.trivia_in(header);
        if let Some(index) = trivia.iter().position(|trivia| trivia.kind.is_directive()) {
            header.end = trivia[index].span.end;
            trivia = &trivia[..=index];
        }
        header.end = find_trimmed_end(tree.source(), header);
        for trivia in trivia.iter().rev() {
            if trivia.span.end >= header.end {
                header.end = find_trimmed_end(tree.source(), Span::new(header.start, trivia.span.start));
            }
        }
        Some(header)
    }

    /// Returns whether the text around the children of `node` is still valid for `term`, its changed copy. That is
    /// always true of nodes that are not part of a declared pragma.
    pub(crate) fn keeps_pragma_text(&self, term: Term, node: NodeId) -> bool {
        let tree = self.tree();
        match tree.kind(node) {
            Kind::ANNOTATED => self.has_end_directive(term, node) == tree.flags(node).contains(Flags::CLOSING),
            Kind::KEY => {
                let new_children = self.terms().children(term);
                let old_children = tree.children(node);
                let keeps_syntax = |(&new, &old): (&Term, &NodeId)| match tree.kind(old) {
                    Kind::PRAGMA_WORD | WORD => new == old.into(),
                    kind => (kind == Kind::CLAUSE) == (self.get_kind(new) == Kind::CLAUSE),
                };
                new_children.len() == old_children.len() && new_children.iter().zip(&old_children).all(keeps_syntax)
            }
            _ => true,
        }
    }
}
