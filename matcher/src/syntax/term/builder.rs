//! Builds a [`Tree`] as a parser meets its parts: children first, then the node that holds them.

use std::ops::Range;

use super::tree::Node;
use super::{
    Dialect, Flags, Kind, MacroRole, NodeId, Span, Symbol, Text, Tree, Trivia, TriviaKind, TypeNameAssumption,
};

/// The point at which a node's children begin. One mark may serve several nodes, each wrapping the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) u32);

/// The point just before a node.
impl From<NodeId> for Mark {
    fn from(node: NodeId) -> Mark {
        Mark(node.0)
    }
}

#[derive(Debug, Default)]
pub struct TreeBuilder {
    pub(super) tree: Tree,
    /// The names about which an earlier parse of the same text guessed wrong, in order.
    wrong_guesses: Vec<Span>,
    /// The roles of the macro candidates of an earlier parse, sorted by span.
    macro_roles: Vec<(Span, MacroRole)>,
    /// By the number of a symbol, the `text` of its nodes. 0 until it has one.
    symbols: Vec<u32>,
}

impl TreeBuilder {
    /// For a second parse of a text, which decides the other way about `wrong_guesses`, and applies `macro_roles`.
    pub fn with_corrections(mut wrong_guesses: Vec<Span>, mut macro_roles: Vec<(Span, MacroRole)>) -> TreeBuilder {
        wrong_guesses.sort_unstable();
        macro_roles.sort_unstable_by_key(|&(name, _)| name);
        TreeBuilder { wrong_guesses, macro_roles, ..TreeBuilder::default() }
    }

    /// Requests a second parse of the current section if `name` is a macro with a role.
    pub fn add_macro_candidate(&mut self, name: Span) {
        self.tree.macro_candidates.push(name);
    }

    #[inline]
    pub fn has_macro_roles(&self) -> bool {
        !self.macro_roles.is_empty()
    }

    pub fn find_macro_role(&self, name: Span) -> Option<MacroRole> {
        let index = self.macro_roles.binary_search_by_key(&name, |&(name, _)| name).ok()?;
        Some(self.macro_roles[index].1)
    }

    /// Notes a guess, and says whether the name is to be read as a type.
    pub fn record_assumption(&mut self, assumption: TypeNameAssumption) -> bool {
        let is_type = assumption.is_type != self.wrong_guesses.binary_search(&assumption.name).is_ok();
        self.tree.assumptions.push(TypeNameAssumption { is_type, ..assumption });
        is_type
    }

    /// Makes room for the parse of this many bytes.
    pub fn reserve(&mut self, bytes: usize) {
        const BYTES_PER_NODE: usize = 6;
        // A short text varies more in density, and growing its tree costs as much as a good part of the parse.
        const SPARE_NODES: usize = 128;
        self.tree.nodes.reserve(bytes / BYTES_PER_NODE + SPARE_NODES);
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.tree.nodes.len() as u32)
    }

    /// Adds a node without children. If it is a token, its text is what the span holds.
    #[inline]
    pub fn leaf(&mut self, kind: Kind, span: Span) -> NodeId {
        self.node(kind, self.mark(), span)
    }

    /// Adds a node whose children are the finished subtrees since `mark`.
    #[inline]
    pub fn node(&mut self, kind: Kind, mark: Mark, span: Span) -> NodeId {
        let id = self.tree.nodes.len() as u32;
        self.tree.nodes.push(Node { kind, flags: Flags::empty(), size: id - mark.0 + 1, span, text: 0 });
        NodeId(id)
    }

    /// Like [`TreeBuilder::node`], with a symbol for its text.
    #[inline(always)]
    pub fn named(&mut self, kind: Kind, name: &Symbol, flags: Flags, mark: Mark, span: Span) {
        let text = self.symbols.get(name.number).copied().filter(|&text| text != 0).unwrap_or_else(|| self.store(name));
        self.tree.nodes.push(Node { kind, flags, size: self.mark().0 - mark.0 + 1, span, text });
    }

    #[cold]
    fn store(&mut self, name: &Symbol) -> u32 {
        self.symbols.resize(self.symbols.len().max((name.number + 1).next_multiple_of(64)), 0);
        self.symbols[name.number] = self.add_text(name.as_bytes());
        self.symbols[name.number]
    }

    /// Gives a token a text other than what its span holds.
    #[inline]
    pub fn set_text(&mut self, token: NodeId, text: &[u8]) {
        self.tree.nodes[token.index()].text = self.add_text(text);
    }

    #[inline]
    fn add_text(&mut self, text: &[u8]) -> u32 {
        let start = self.tree.text_bytes.len();
        self.tree.text_bytes.extend_from_slice(text);
        self.tree.texts.push(Span::from(start..start + text.len()));
        self.tree.texts.len() as u32
    }

    #[inline]
    pub fn set_span(&mut self, node: NodeId, span: Span) {
        self.tree.nodes[node.index()].span = span;
    }

    pub fn set_kind(&mut self, node: NodeId, kind: Kind) {
        self.tree.nodes[node.index()].kind = kind;
    }

    #[inline]
    pub fn add_flags(&mut self, node: NodeId, flags: Flags) {
        self.tree.nodes[node.index()].flags |= flags;
    }

    /// Notes that the last node stands in redundant parentheses, which `outer` includes.
    #[inline]
    pub fn parenthesise(&mut self, outer: Span) {
        let node = self.tree.root();
        self.add_flags(node, Flags::PARENTHESISED);
        match self.tree.outer_spans.last_mut() {
            Some(last) if last.0 == node => last.1 = outer,
            _ => self.tree.outer_spans.push((node, outer)),
        }
    }

    /// Trivia must be added in the order of the source.
    #[inline]
    pub fn trivia(&mut self, kind: TriviaKind, span: Span) {
        self.tree.trivia.push(Trivia { span, kind });
    }

    /// Forgets the nodes since `mark`, but no trivia.
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        self.tree.nodes.truncate(mark.0 as usize);
        while self.tree.outer_spans.pop_if(|(node, _)| node.0 >= mark.0).is_some() {}
    }

    /// The roots of the finished subtrees since `mark`, from last to first.
    #[inline]
    pub fn roots_reversed(&self, mark: Mark) -> impl Iterator<Item = NodeId> {
        let mut end = self.mark().0;
        std::iter::from_fn(move || {
            let root = (end > mark.0).then(|| NodeId(end - 1))?;
            end -= self.tree.size(root);
            Some(root)
        })
    }

    /// Adds a copy of a subtree. With [`TreeBuilder::remove`], that puts nodes in another order.
    #[inline]
    pub fn copy(&mut self, root: NodeId) -> NodeId {
        let (first, end) = (*self.tree.extent(root).start(), self.mark().0);
        self.tree.nodes.extend_from_within(first as usize..=root.index());
        for index in self.outer_spans_in(first..root.0 + 1) {
            let (node, span) = self.tree.outer_spans[index];
            self.tree.outer_spans.push((NodeId(node.0 - first + end), span));
        }
        self.tree.root()
    }

    /// Like [`TreeBuilder::node`], with the kind, the flags and the text of `model`.
    pub fn node_like(&mut self, model: NodeId, mark: Mark, span: Span) -> NodeId {
        self.tree.nodes.push(Node { size: self.mark().0 - mark.0 + 1, span, ..self.tree.nodes[model.index()] });
        self.tree.root()
    }

    /// Takes out some finished subtrees. The later ones move up.
    #[inline]
    pub fn remove(&mut self, Range { start, end }: Range<Mark>) {
        if start < end {
            self.tree.nodes.drain(start.0 as usize..end.0 as usize);
            let gone = self.outer_spans_in(start.0..end.0);
            self.tree.outer_spans[gone.end..].iter_mut().for_each(|(node, _)| node.0 -= end.0 - start.0);
            self.tree.outer_spans.drain(gone);
        }
    }

    #[inline]
    fn outer_spans_in(&self, nodes: Range<u32>) -> Range<usize> {
        let spans = &self.tree.outer_spans;
        if spans.last().is_none_or(|(last, _)| last.0 < nodes.start) {
            return spans.len()..spans.len();
        }
        spans.partition_point(|(node, _)| node.0 < nodes.start)..spans.partition_point(|(node, _)| node.0 < nodes.end)
    }

    /// The text of a token that has been added.
    #[inline]
    pub fn text<'t>(&'t self, token: NodeId, source: &'t [u8]) -> &'t [u8] {
        let node = &self.tree.nodes[token.index()];
        if node.text == 0 { &source[node.span] } else { self.tree.text(token) }
    }

    /// The nodes so far; `root()` is the last of them. They have no source yet, so their texts cannot be read.
    #[inline]
    pub fn so_far(&self) -> &Tree {
        &self.tree
    }

    /// Adds the items of a section that was parsed on its own, and that starts at `offset`.
    pub fn append(&mut self, section: &Tree, offset: u32) {
        self.append_part(section, Mark(0)..section.root().into(), section.span(section.root()), offset);
    }

    /// Adds the items and the trivia of `section`, one of the sections of `other`. It starts at `offset` now.
    /// `items` are the children of the root of `other`, which take linear time to list.
    pub fn append_section(&mut self, other: &Tree, items: &[NodeId], section: Span, offset: u32) {
        let get_mark = |boundary: u32| {
            let next_item = items.get(items.partition_point(|&item| other.span(item).start < boundary));
            Mark::from(next_item.map_or(other.root(), |&item| NodeId(*other.extent(item).start())))
        };
        self.append_part(other, get_mark(section.start)..get_mark(section.end), section, offset);
    }

    /// Adds the items and the trivia that another tree has for the text in `span`, which starts at `offset` now.
    pub fn append_part(&mut self, other: &Tree, items: Range<Mark>, span: Span, offset: u32) {
        let (first, items) = (self.mark().0, items.start.0..items.end.0);
        let moved = |old: Span| Span::new(old.start - span.start, old.end - span.start).shifted(offset);
        let nodes = &other.nodes[items.start as usize..items.end as usize];
        self.tree.nodes.extend(nodes.iter().map(|node| Node { span: moved(node.span), ..*node }));
        let renumbered = |node: NodeId| NodeId(node.0 - items.start + first);
        if !other.texts.is_empty() {
            for token in items.clone().map(NodeId).filter(|node| other.nodes[node.index()].text != 0) {
                self.set_text(renumbered(token), other.text(token));
            }
        }
        let before = |end: u32| other.outer_spans.partition_point(|(node, _)| node.0 < end);
        let outer_spans = &other.outer_spans[before(items.start)..before(items.end)];
        self.tree.outer_spans.extend(outer_spans.iter().map(|&(node, span)| (renumbered(node), moved(span))));
        let before = |end: u32| other.assumptions.partition_point(|assumption| assumption.name.start < end);
        let assumptions = other.assumptions[before(span.start)..before(span.end)].iter();
        self.tree
            .assumptions
            .extend(assumptions.map(|assumption| TypeNameAssumption { name: moved(assumption.name), ..*assumption }));
        let before = |end: u32| other.macro_candidates.partition_point(|name| name.start < end);
        let candidates = &other.macro_candidates[before(span.start)..before(span.end)];
        self.tree.macro_candidates.extend(candidates.iter().copied().map(moved));
        let trivia = other.trivia_in(span).iter();
        self.tree.trivia.extend(trivia.map(|trivia| Trivia { span: moved(trivia.span), ..*trivia }));
    }

    /// Puts all finished subtrees under a `file` node.
    pub fn finish(mut self, source: Text, dialect: Dialect) -> Tree {
        self.node(Kind::FILE, Mark(0), Span::from(0..source.len()));
        Tree { source, dialect, links: Default::default(), branches: Default::default(), ..self.tree }
    }
}
