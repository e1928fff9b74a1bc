//! One handle for source nodes and generated terms.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Flags, Kind, NodeId, Signature, Span, Tree};

/// A node of the source tree, or a generated one. A term has no position: one may occur in many places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(u32);

const GENERATED: u32 = 1 << 31;
/// So much text counts as one node in a term's [bulk](Terms::bulk).
pub(crate) const BYTES_PER_NODE: u32 = 16;

impl Term {
    #[inline]
    pub fn source(self) -> Option<NodeId> {
        (self.0 & GENERATED == 0).then_some(NodeId(self.0))
    }

    pub(super) fn generated(heap_index: usize) -> Term {
        Term(heap_index as u32 | GENERATED)
    }

    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }

    pub(crate) fn from_bits(bits: u32) -> Term {
        Term(bits)
    }

    /// The position of a generated term in the heap. Children come before their parent.
    #[inline]
    pub fn heap_index(self) -> Option<usize> {
        (self.0 & GENERATED != 0).then_some((self.0 & !GENERATED) as usize)
    }
}

impl From<NodeId> for Term {
    #[inline]
    fn from(node: NodeId) -> Term {
        Term(node.0)
    }
}

pub type Children = SmallVec<[Term; 6]>;

/// A node of a rule's fragment.
#[derive(Clone, Debug)]
pub struct FragmentNode {
    pub tree: Arc<Tree>,
    pub node: NodeId,
}

/// The node whose spelling and layout a generated node takes.
#[derive(Clone, Copy, Debug)]
pub enum Model<'a> {
    /// The language's own way to write the kind.
    Plain,
    /// A source node, of which this is a copy with other children.
    Source(NodeId),
    Fragment(&'a FragmentNode),
}

#[derive(Clone, Copy)]
pub(super) struct Generated<'a> {
    kind: Kind,
    /// A part of `Terms::texts`.
    pub text: Span,
    pub first_child: u32,
    pub arity: u32,
    /// See [`Terms::bulk`].
    bulk: u32,
    model: Model<'a>,
}

/// The terms of one file: its tree, and a heap of generated nodes that share their subterms.
pub struct Terms<'a> {
    tree: &'a Tree,
    signature: &'a Signature,
    pub(super) nodes: Vec<Generated<'a>>,
    pub(super) children: Vec<Term>,
    pub(super) texts: Vec<u8>,
    /// Of the generated tokens that are not written as their canonical text.
    pub(super) spellings: FxHashMap<Term, Box<[u8]>>,
    pub(super) fragment_items: FxHashMap<Term, Vec<(&'a FragmentNode, bool)>>,
    /// See [`Terms::host`]. `None` for a term that was put beside several nodes.
    pub(super) hosts: FxHashMap<Term, Option<NodeId>>,
}

impl<'a> Terms<'a> {
    pub fn new(tree: &'a Tree, signature: &'a Signature) -> Terms<'a> {
        Terms {
            tree,
            signature,
            nodes: Vec::new(),
            children: Vec::new(),
            texts: Vec::new(),
            spellings: FxHashMap::default(),
            fragment_items: FxHashMap::default(),
            hosts: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn tree(&self) -> &'a Tree {
        self.tree
    }

    #[inline]
    pub fn signature(&self) -> &'a Signature {
        self.signature
    }

    /// The number of generated nodes.
    pub fn heap_len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn kind(&self, term: Term) -> Kind {
        match term.heap_index() {
            Some(index) => self.nodes[index].kind,
            None => self.tree.kind(NodeId(term.0)),
        }
    }

    /// The canonical text, if the term is a token.
    #[inline]
    pub fn text(&self, term: Term) -> Option<&[u8]> {
        self.signature.is_token(self.kind(term)).then(|| match term.heap_index() {
            Some(index) => &self.texts[self.nodes[index].text.range()],
            None => self.tree.text(NodeId(term.0)),
        })
    }

    pub fn children(&self, term: Term) -> Children {
        let Some(node) = term.source() else { return Children::from_slice(self.generated_children(term)) };
        let mut children = Children::new();
        self.tree.children_reversed(node).for_each(|child| children.push(child.into()));
        children.reverse();
        children
    }

    /// The children of a generated term. A source node has none here.
    #[inline]
    pub fn generated_children(&self, term: Term) -> &[Term] {
        let node = term.heap_index().map(|index| &self.nodes[index]);
        node.map_or(&[], |node| &self.children[node.first_child as usize..][..node.arity as usize])
    }

    /// How large the term is when written out, in nodes. Terms share their subterms, but text cannot.
    #[inline]
    pub fn bulk(&self, term: Term) -> u32 {
        match term.source() {
            Some(node) => self.tree.size(node) + self.tree.span(node).len() as u32 / BYTES_PER_NODE,
            None => self.nodes[(term.0 & !GENERATED) as usize].bulk,
        }
    }

    /// The largest [bulk](Terms::bulk) that rules may write, or add to the file.
    pub fn most_bulk(&self) -> u64 {
        const NODES: u64 = 1 << 23;
        const GROWTH: u64 = 8;
        NODES + GROWTH * u64::from(self.bulk(self.tree.root().into()))
    }

    /// The generated terms from this heap index on, oldest first.
    pub fn generated_since(&self, index: usize) -> impl DoubleEndedIterator<Item = Term> + use<> {
        (index..self.nodes.len()).map(Term::generated)
    }

    /// The term and all terms below it, in pre-order.
    pub fn subterms(&self, term: Term) -> impl Iterator<Item = Term> {
        let mut pending = Children::from_elem(term, 1);
        std::iter::from_fn(move || pending.pop().inspect(|&term| pending.extend(self.children(term).into_iter().rev())))
    }

    /// The source node that the term is, or is a copy of.
    #[inline]
    pub fn origin(&self, term: Term) -> Option<NodeId> {
        if let Model::Source(node) = self.model(term) { Some(node) } else { None }
    }

    /// A source node is its own model.
    pub fn model(&self, term: Term) -> Model<'a> {
        term.heap_index().map_or(Model::Source(NodeId(term.0)), |index| self.nodes[index].model)
    }

    /// How the term's model is written.
    pub fn flags(&self, term: Term) -> Flags {
        match self.model(term) {
            Model::Plain => Flags::empty(),
            Model::Source(node) => self.tree.flags(node),
            Model::Fragment(model) => model.tree.flags(model.node),
        }
    }

    pub fn token(&mut self, kind: Kind, text: &[u8], model: Model<'a>) -> Term {
        self.exact(kind, Some(text), &[], model)
    }

    /// A token without a model that is compared by `text` and written as `spelling`.
    pub fn spelled_token(&mut self, kind: Kind, text: &[u8], spelling: &[u8]) -> Term {
        let token = self.token(kind, text, Model::Plain);
        if spelling != text {
            self.spellings.insert(token, spelling.into());
        }
        token
    }

    /// How to write a token without a model, if not as its canonical text.
    pub fn spelling(&self, token: Term) -> Option<&[u8]> {
        self.spellings.get(&token).map(|spelling| &**spelling)
    }

    /// Generates a node with exactly these children. [`Terms::node`] also fits them to their slots.
    pub fn exact(&mut self, kind: Kind, text: Option<&[u8]>, children: &[Term], model: Model<'a>) -> Term {
        let start = self.texts.len();
        self.texts.extend_from_slice(text.unwrap_or_default());
        let text = Span::from(start..self.texts.len());
        let (first_child, arity) = (self.children.len() as u32, children.len() as u32);
        self.children.extend_from_slice(children);
        let own = 1 + text.len() as u32 / BYTES_PER_NODE;
        let bulk = children.iter().fold(own, |sum, &child| sum.saturating_add(self.bulk(child)));
        self.nodes.push(Generated { kind, text, first_child, arity, bulk, model });
        Term::generated(self.nodes.len() - 1)
    }

    /// A copy of `term` with other children, which keeps its head and its layout.
    pub fn with_children(&mut self, term: Term, children: &[Term]) -> Term {
        let text = self.text(term).map(SmallVec::<[u8; 32]>::from_slice);
        self.node(self.kind(term), text.as_deref(), children, self.model(term))
    }

    /// Equality of structure: layout, comments and spelling do not count.
    pub fn equal(&self, left: Term, right: Term) -> bool {
        self.equal_across(left, self, right)
    }

    /// Whether `left` equals `right`, which is a term of `other`.
    pub fn equal_across(&self, left: Term, other: &Terms, right: Term) -> bool {
        let same_store = std::ptr::addr_eq(self, other);
        let same_head = |left, right| self.kind(left) == other.kind(right) && self.text(left) == other.text(right);
        // Two subtrees of source are equal if their stretches of the arena are.
        let same_source = |left: NodeId, right: NodeId| {
            let mut pairs = self.tree.subtree(left).rev().zip(other.tree.subtree(right).rev());
            pairs.all(|(left, right)| {
                self.tree.size(left) == other.tree.size(right) && same_head(left.into(), right.into())
            })
        };
        let mut pending: SmallVec<[(Term, Term); 16]> = SmallVec::from_slice(&[(left, right)]);
        while let Some((left, right)) = pending.pop() {
            match left.source().zip(right.source()) {
                _ if same_store && left == right => continue,
                Some((left, right)) if same_source(left, right) => continue,
                None if same_head(left, right) => {}
                _ => return false,
            }
            let (lefts, rights) = (self.children(left), other.children(right));
            if lefts.len() != rights.len() {
                return false;
            }
            pending.extend(lefts.into_iter().zip(rights));
        }
        true
    }

    /// Notes that `terms` stand for `item`, a child of a fragment's root, so that the comments around it are written.
    pub fn note_fragment_item(&mut self, item: &'a FragmentNode, terms: &[Term]) {
        if let (false, Some(&first), Some(&last)) = (item.tree.trivia().is_empty(), terms.first(), terms.last()) {
            for (term, is_start) in [(first, true), (last, false)] {
                let items = self.fragment_items.entry(term).or_default();
                if !items.iter().any(|&(known, edge)| std::ptr::eq(known, item) && edge == is_start) {
                    items.push((item, is_start));
                }
            }
        }
    }

    /// The items of commented fragments that start (`true`) or end (`false`) with `term`.
    pub fn fragment_items(&self, term: Term) -> &[(&'a FragmentNode, bool)] {
        self.fragment_items.get(&term).map_or(&[], |items| items)
    }

    /// Notes that `term` is one of several that replace `host`.
    pub fn note_host(&mut self, term: Term, host: NodeId) {
        if term.source().is_none() {
            let known = self.hosts.entry(term).or_insert(Some(host));
            *known = known.filter(|&known| known == host);
        }
    }

    /// The source node that a generated term was put beside. That tells on which side of a label or an `#if` it belongs.
    pub fn host(&self, term: Term) -> Option<NodeId> {
        self.hosts.get(&term).copied().flatten()
    }
}
