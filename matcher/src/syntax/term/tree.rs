//! The parse of one text: a flat arena in post-order, so that a bottom-up pass is a loop over a slice.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Kind, Span};
use crate::syntax::branches::BranchIndex;

/// The bytes of a source file.
pub type Text = Arc<Vec<u8>>;

/// What a bridge decided about a whole file before parsing any of it, such as Fortran's source form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dialect(pub u32);

/// A node's index in its tree. Children come before their parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

bitflags::bitflags! {
    /// How a node is written. Matching and equality never look at these.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// Stands in parentheses that are not nodes. See [`Tree::outer_span`].
        const PARENTHESISED = 1 << 0;
        /// Its span is not exactly its text, so it can be neither copied nor replaced in place: the type of `int v[3]`.
        const SCATTERED = 1 << 1;
        /// Repeats an earlier node, and has that node's span: the `int` of `b` in `int a, b;`.
        const ECHO = 1 << 2;
        /// Continues its previous sibling's statement: `b` in `int a, b;`.
        const JOINED = 1 << 3;
        /// A statement that lacks its terminator, as at the end of a macro body.
        const UNTERMINATED = 1 << 4;
        /// A pragma that has an `end` directive, or a clause that stands in one, after the pragma's code.
        const CLOSING = 1 << 5;
        /// What a pragma's grammar reads as a `var`.
        const MUST_BE_DECLARED = 1 << 6;
        /// The upper byte belongs to the bridge.
        const _ = 0xff00;
    }
}

/// Text between tokens that is more than white space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trivia {
    /// Without the line end that follows, except for a continuation.
    pub span: Span,
    pub kind: TriviaKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriviaKind {
    /// A comment that ends before its line does.
    BlockComment,
    /// A comment that runs to the end of its line.
    LineComment,
    /// `#if`, `#ifdef` or `#ifndef`.
    If,
    /// `#else` or `#elif`.
    Else,
    EndIf,
    /// Any other line that must stay where it is: a directive in the middle of a construct.
    Directive,
    /// Marks that belong to the line and not to the code: continuation marks, sentinels, sequence fields.
    Margin,
}

impl TriviaKind {
    pub fn is_comment(self) -> bool {
        matches!(self, TriviaKind::BlockComment | TriviaKind::LineComment)
    }

    pub fn is_directive(self) -> bool {
        matches!(self, TriviaKind::If | TriviaKind::Else | TriviaKind::EndIf | TriviaKind::Directive)
    }
}

/// A name that the parser took for a type, or for a value, although only a declaration in another section can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeNameAssumption {
    pub name: Span,
    pub is_type: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub kind: Kind,
    pub flags: Flags,
    /// The nodes in this subtree, itself included.
    pub size: u32,
    pub span: Span,
    /// One more than an index into `Tree::texts`, or 0 if the text is what the span holds.
    pub text: u32,
}

/// The parse of a file or of a fragment. Its root, the last node, is a `file`.
#[derive(Debug, Default)]
pub struct Tree {
    pub(super) source: Text,
    pub(super) dialect: Dialect,
    pub(super) nodes: Vec<Node>,
    /// The canonical texts of tokens that are spelled otherwise, as spans of `text_bytes`.
    pub(super) texts: Vec<Span>,
    pub(super) text_bytes: Vec<u8>,
    /// Sorted by node.
    pub(super) outer_spans: Vec<(NodeId, Span)>,
    pub(super) sections: Vec<Span>,
    /// Sorted by position.
    pub(super) trivia: Vec<Trivia>,
    pub(super) assumptions: Vec<TypeNameAssumption>,
    /// Sorted by section.
    pub(super) macro_candidates: Vec<Span>,
    /// Most trees never have a match, so these are computed on demand.
    pub(super) links: OnceLock<Vec<Links>>,
    pub(super) branches: OnceLock<BranchIndex>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Links {
    parent: u32,
    next_sibling: u32,
    index: u32,
}

impl Tree {
    #[inline]
    pub fn source(&self) -> &[u8] {
        &self.source
    }

    pub fn shared_source(&self) -> Text {
        self.source.clone()
    }

    /// Notes where the bridge has cut the source.
    pub fn with_sections(self, sections: Vec<Span>) -> Tree {
        Tree { sections, ..self }
    }

    /// The stretches of the source that parse on their own. Empty if it was not cut.
    pub fn sections(&self) -> &[Span] {
        &self.sections
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len() as u32 - 1)
    }

    #[inline]
    pub fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node.index()].kind
    }

    /// All nodes with their kinds, in post-order.
    #[inline]
    pub fn kinds(&self) -> impl Iterator<Item = (NodeId, Kind)> + '_ {
        self.nodes.iter().enumerate().map(|(index, node)| (NodeId(index as u32), node.kind))
    }

    /// Sorts nodes in pre-order.
    #[inline]
    pub fn pre_order_key(&self, node: NodeId) -> (u32, Reverse<NodeId>) {
        (*self.extent(node).start(), Reverse(node))
    }

    #[inline]
    pub fn flags(&self, node: NodeId) -> Flags {
        self.nodes[node.index()].flags
    }

    /// The number of nodes in the subtree, `node` included.
    #[inline]
    pub fn size(&self, node: NodeId) -> u32 {
        self.nodes[node.index()].size
    }

    /// Without redundant parentheses.
    #[inline]
    pub fn span(&self, node: NodeId) -> Span {
        self.nodes[node.index()].span
    }

    /// With redundant parentheses.
    pub fn outer_span(&self, node: NodeId) -> Span {
        if !self.flags(node).contains(Flags::PARENTHESISED) {
            return self.span(node);
        }
        self.outer_spans[self.outer_spans.partition_point(|(other, _)| *other < node)].1
    }

    /// The canonical text of a token: in Fortran, in lower case and without blanks.
    #[inline]
    pub fn text(&self, token: NodeId) -> &[u8] {
        let node = &self.nodes[token.index()];
        match node.text {
            0 => &self.source[node.span.range()],
            text => &self.text_bytes[self.texts[text as usize - 1].range()],
        }
    }

    /// The children from last to first, which needs no allocation.
    #[inline]
    pub fn children_reversed(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let first = node.0 + 1 - self.size(node);
        let mut end = node.0;
        std::iter::from_fn(move || {
            let child = (end > first).then(|| NodeId(end - 1))?;
            end -= self.size(child);
            Some(child)
        })
    }

    pub fn children(&self, node: NodeId) -> SmallVec<[NodeId; 6]> {
        // A loop is faster than `collect` for the few children that most nodes have.
        let mut children = SmallVec::new();
        self.children_reversed(node).for_each(|child| children.push(child));
        children.reverse();
        children
    }

    /// Takes time in proportion to the number of children.
    #[inline]
    pub fn child(&self, node: NodeId, index: usize) -> Option<NodeId> {
        let following_count = self.children_reversed(node).count().checked_sub(index + 1)?;
        self.children_reversed(node).nth(following_count)
    }

    /// The indices of the subtree's nodes.
    #[inline]
    pub fn extent(&self, node: NodeId) -> RangeInclusive<u32> {
        node.0 + 1 - self.size(node)..=node.0
    }

    /// The subtree in post-order, `node` last.
    pub fn subtree(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.extent(node).map(NodeId)
    }

    /// Whether `inner` is `outer` or lies below it.
    #[inline]
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        self.extent(outer).contains(&inner.0)
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != self.root()).then(|| NodeId(self.links(node).parent))
    }

    /// From the parent up to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// The node's position among its parent's children.
    pub fn index_in_parent(&self, node: NodeId) -> usize {
        self.links(node).index as usize
    }

    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        let next = self.links(node).next_sibling;
        (next != 0).then_some(NodeId(next))
    }

    pub fn previous_sibling(&self, node: NodeId) -> Option<NodeId> {
        (self.index_in_parent(node) > 0).then(|| NodeId(node.0 - self.size(node)))
    }

    /// All trivia of the parsed sections, in order.
    pub fn trivia(&self) -> &[Trivia] {
        &self.trivia
    }

    /// The trivia that start inside `span`.
    pub fn trivia_in(&self, span: Span) -> &[Trivia] {
        let from = self.trivia.partition_point(|trivia| trivia.span.start < span.start);
        let count = self.trivia[from..].partition_point(|trivia| trivia.span.start < span.end);
        &self.trivia[from..from + count]
    }

    /// See [`correct_assumptions`](crate::language::assumptions::correct_assumptions).
    pub fn get_assumptions(&self) -> &[TypeNameAssumption] {
        &self.assumptions
    }

    /// The names whose code is parsed differently if they are macros with a [`MacroRole`](super::MacroRole).
    pub fn get_macro_candidates(&self) -> &[Span] {
        &self.macro_candidates
    }

    /// The `#if` branches of the parsed sections. The index is built on first use.
    pub fn get_branches(&self) -> &BranchIndex {
        self.branches.get_or_init(|| BranchIndex::new(&self.trivia))
    }

    fn links(&self, node: NodeId) -> Links {
        self.links.get_or_init(|| self.link_nodes())[node.index()]
    }

    fn link_nodes(&self) -> Vec<Links> {
        let mut links = vec![Links::default(); self.nodes.len()];
        for parent in self.subtree(self.root()).filter(|&node| self.size(node) > 1) {
            let (mut next_sibling, mut index) = (0, self.children_reversed(parent).count() as u32);
            for child in self.children_reversed(parent) {
                index -= 1;
                links[child.index()] = Links { parent: parent.0, next_sibling, index };
                next_sibling = child.0;
            }
        }
        links
    }
}
