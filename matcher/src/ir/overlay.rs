//! Tells the printer how a pattern has read the code that it matched.
//!
//! The pattern has matched already, so it is only laid over the tree again, without its variables. Where that leaves a
//! doubt, as after a `...`, too much is found.

use super::pattern::{Head, ListPattern, Pattern, Resolution};
use super::pragma::code_under;
use crate::ensure_sufficient_stack;
use crate::syntax::term::{Kind, NodeId, Tree};

/// Where in a list pattern a hole for one node stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Among {
    /// The list has no run.
    FixedNumber,
    /// Before its first run.
    Leading,
    Later,
}

/// The outermost pragma of each statement among or below `matched` that the pattern has looked under, in order.
pub fn looked_under(pattern: &Pattern, tree: &Tree, matched: &[NodeId]) -> Vec<NodeId> {
    let found = overlay(pattern, tree, matched).into_iter();
    found.filter_map(|(node, how)| (how == Reading::UnderPragma).then_some(node)).collect()
}

/// The children that holes for one node have taken.
pub fn taken_alone(
    pattern: &Pattern,
    tree: &Tree,
    matched: &[NodeId],
) -> impl Iterator<Item = (NodeId, Among)> + use<> {
    let found = overlay(pattern, tree, matched).into_iter();
    found.filter_map(|(node, how)| if let Reading::Alone(among) = how { Some((node, among)) } else { None })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    UnderPragma,
    Alone(Among),
}

fn overlay(pattern: &Pattern, tree: &Tree, matched: &[NodeId]) -> Vec<(NodeId, Reading)> {
    let mut overlay = Overlay { tree, found: Vec::new() };
    match (pattern, matched) {
        (Pattern::List(run), _) => _ = overlay.list(run, matched),
        (_, &[node]) => _ = overlay.node(pattern, node),
        _ => {}
    }
    overlay.found.sort_unstable();
    overlay.found.dedup();
    overlay.found
}

struct Overlay<'t> {
    tree: &'t Tree,
    found: Vec<(NodeId, Reading)>,
}

impl Overlay<'_> {
    /// Whether the pattern may match. If not, nothing is found in it.
    fn node(&mut self, pattern: &Pattern, node: NodeId) -> bool {
        let (tree, known) = (self.tree, self.found.len());
        let fits = ensure_sufficient_stack(|| match pattern {
            Pattern::Node(Head::Kind(kind) | Head::Token(kind, _), _) if tree.kind(node) != *kind => false,
            Pattern::Node(Head::Token(_, text), _) if tree.text(node) != &**text => false,
            Pattern::Node(_, children) => self.list(children, &tree.children(node)),
            Pattern::Bind(_, inner) | Pattern::Resolved(Resolution::Condition(_), inner) => self.node(inner, node),
            Pattern::Resolved(Resolution::Group(group), inner) => {
                self.node(inner, node) || tree.kind(node) == group.kind
            }
            // The arguments may be written in another order, so a mismatch proves nothing.
            Pattern::Resolved(Resolution::Arguments { keyword }, inner) => {
                let has_keyword = || tree.children_reversed(node).any(|child| tree.kind(child) == *keyword);
                let asks_for_keyword = || inner.parts().iter().any(|it| it.split_keyword_argument(*keyword).is_some());
                self.node(inner, node) || has_keyword() || asks_for_keyword()
            }
            Pattern::And(parts) => parts.iter().all(|part| self.node(part, node)),
            Pattern::Or(parts) => parts.iter().any(|part| self.node(part, node)),
            Pattern::UnderPragmas(inner) => {
                self.found.extend((tree.kind(node) == Kind::ANNOTATED).then_some((node, Reading::UnderPragma)));
                self.node(inner, code_under(tree, node))
            }
            // What these find, a result can reach only by replacing it in place.
            Pattern::Anywhere(_) | Pattern::Recursive(..) | Pattern::Recur(_) => true,
            Pattern::Wildcard | Pattern::Not(_) | Pattern::List(_) => true,
        });
        if !fits {
            self.found.truncate(known);
        }
        fits
    }

    fn list(&mut self, list: &ListPattern, mut nodes: &[NodeId]) -> bool {
        let elements = list.elements();
        let has_run = elements.iter().any(|element| !matches!(element, ListPattern::One(_)));
        let (mut elements, first) = (&elements[..], if has_run { Among::Leading } else { Among::FixedNumber });
        while let [ListPattern::One(pattern), rest @ ..] = elements {
            if !nodes.split_off_first().is_some_and(|&node| self.element(pattern, node, first)) {
                return false;
            }
            elements = rest;
        }
        while let [rest @ .., ListPattern::One(pattern)] = elements {
            if !nodes.split_off_last().is_some_and(|&node| self.element(pattern, node, Among::Later)) {
                return false;
            }
            elements = rest;
        }
        let floating = elements.iter().flat_map(|element| element.patterns());
        for pattern in floating.filter(|&pattern| *pattern != Pattern::Wildcard) {
            nodes.iter().for_each(|&node| _ = self.node(pattern, node));
        }
        !elements.is_empty() || nodes.is_empty()
    }

    fn element(&mut self, pattern: &Pattern, node: NodeId, among: Among) -> bool {
        self.found.extend(is_hole(pattern).then_some((node, Reading::Alone(among))));
        self.node(pattern, node)
    }
}

fn is_hole(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Wildcard | Pattern::Not(_) => true,
        Pattern::Bind(_, inner) => is_hole(inner),
        Pattern::And(parts) => parts.iter().all(is_hole),
        _ => false,
    }
}
