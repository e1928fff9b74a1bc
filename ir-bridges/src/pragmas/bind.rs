//! Gives each pragma of a list of statements its code, as its last child.
//!
//! That is the next statement; a `body` if labels or undeclared pragmas stand before it, or if it declares several
//! names; a `block` of all up to an `end` directive; or `none` at the end of the list. The clauses of an `end`
//! directive join those of the pragma, so that `end do nowait` gives the term that `for nowait` gives in C.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::pragma::{HEADING_KEY, Pragmas, Role};
use rwc_matcher::term::{Flags, Kind, Mark, NodeId, Regrouping, Span, Tree, TreeBuilder};
use smallvec::SmallVec;

use crate::kinds::{CASE, DEFAULT, DIRECTIVE, INCLUDE, LABEL, PRAGMA};

/// What something among statements is to a pragma above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Code,
    /// It may stand between the pragma and its code.
    Prefix,
    /// It ends the list, like a closing brace.
    Boundary,
}

impl Standing {
    /// For the kinds that languages share.
    #[inline]
    pub fn of(kind: Kind) -> Standing {
        match kind {
            LABEL | CASE | DEFAULT | PRAGMA | DIRECTIVE | INCLUDE | Kind::STANDALONE => Standing::Prefix,
            _ => Standing::Code,
        }
    }
}

/// Binds the pragmas among the finished statements since `start`.
pub fn bind(out: &mut TreeBuilder, start: Mark, source: &[u8], pragmas: &Pragmas, standing: fn(Kind) -> Standing) {
    let (mut items, mut plan, tree) = (SmallVec::<[_; 32]>::new(), Regrouping::default(), out.so_far());
    let (mut wanted, mut has_end) = (0, false);
    for item in out.roots_reversed(start) {
        items.push(item);
        match tree.kind(item) {
            Kind::ANNOTATED => wanted = items.len(),
            PRAGMA => has_end |= tree.flags(item).contains(Flags::CLOSING),
            _ => {}
        }
    }
    let items = &mut items[..wanted];
    items.reverse();
    let mut binder = Binder { out, tree, source, pragmas, standing, items, ends: Vec::new(), plan: &mut plan };
    if has_end {
        binder.pair_ends();
    }
    binder.list(0, items.len(), 0);
    plan.apply(out);
}

/// Plans the new shape of the items.
struct Binder<'b> {
    out: &'b TreeBuilder,
    tree: &'b Tree,
    source: &'b [u8],
    pragmas: &'b Pragmas,
    standing: fn(Kind) -> Standing,
    items: &'b [NodeId],
    /// The indices of pragmas, in order, each with that of its `end` directive.
    ends: Vec<(usize, usize)>,
    plan: &'b mut Regrouping,
}

impl Binder<'_> {
    #[inline]
    fn is_unbound(&self, node: NodeId) -> bool {
        self.tree.kind(node) == Kind::ANNOTATED && self.tree.flags(node).contains(Flags::UNTERMINATED)
    }

    /// An `end` directive closes the nearest open pragma of its name.
    fn pair_ends(&mut self) {
        const FURTHEST: usize = 4096;
        let (tree, mut open) = (self.tree, SmallVec::<[usize; 8]>::new());
        let is_end = |item: NodeId| tree.kind(item) == PRAGMA && tree.flags(item).contains(Flags::CLOSING);
        for (index, &item) in self.items.iter().enumerate() {
            if self.is_unbound(item) {
                open.push(index);
            } else if is_end(item) {
                let is_partner = |&head: &usize| self.have_one_title(self.items[head], item);
                if let Some(distance) = open.iter().rev().take(FURTHEST).position(is_partner) {
                    self.ends.push((open[open.len() - 1 - distance], index));
                    open.truncate(open.len() - 1 - distance);
                }
            }
        }
        self.ends.sort_unstable();
    }

    fn have_one_title(&self, head: NodeId, end: NodeId) -> bool {
        let (tree, text) = (self.tree, |node| self.out.text(node, self.source));
        text(head) == text(end)
            && tree.children_reversed(head).zip(tree.children_reversed(end)).all(|(own, other)| {
                text(own) != HEADING_KEY.as_bytes()
                    || tree.children_reversed(own).map(text).eq(tree.children_reversed(other).map(text))
            })
    }

    /// Returns the number of statements that the items become. `depth` counts the pragmas around them.
    #[inline]
    fn list(&mut self, mut at: usize, limit: usize, depth: u32) -> usize {
        let mut count = 0;
        while at < limit {
            (at, count) = (self.item(at, limit, depth), count + 1);
        }
        count
    }

    /// Returns the index of the next item.
    #[inline(always)]
    fn item(&mut self, at: usize, limit: usize, depth: u32) -> usize {
        const SHALLOW: u32 = 8;
        match self.is_unbound(self.items[at]) {
            false => at + 1,
            true if depth < SHALLOW => self.pragma(at, limit, depth + 1),
            true => ensure_sufficient_stack(|| self.pragma(at, limit, depth)),
        }
    }

    fn pragma(&mut self, at: usize, limit: usize, depth: u32) -> usize {
        let head = self.items[at];
        self.plan.keep_until(self.before(head));
        let mark = self.plan.mark();
        let end = self.ends.binary_search_by_key(&at, |&(head, _)| head).ok().map(|found| self.ends[found].1);
        if let Some(end) = end {
            self.join_clauses(head, self.items[end]);
        }
        self.plan.keep_until(head.into());
        self.plan.skip_until(after(head));
        let (next, closing) = match end {
            Some(end) => (self.block(at, end, depth), Flags::CLOSING),
            None => (self.statement(at + 1, limit, depth), Flags::empty()),
        };
        let flags = (self.tree.flags(head) - Flags::UNTERMINATED) | closing;
        self.plan.node_like(self.tree, head, flags, mark, self.span(at, next));
        next
    }

    fn join_clauses(&mut self, head: NodeId, end: NodeId) {
        let tree = self.tree;
        let is_clause = |item: &NodeId| matches!(tree.kind(*item), Kind::CLAUSE | Kind::HOLE | Kind::LIST_HOLE);
        if !tree.subtree(end).any(|node| is_clause(&node)) {
            return;
        }
        for (key, closing) in tree.children(head).into_iter().zip(tree.children(end)) {
            self.plan.keep_until(self.before(key));
            let mark = self.plan.mark();
            self.plan.keep_until(key.into());
            self.plan.skip_until(after(key));
            for item in tree.children(closing).into_iter().filter(is_clause) {
                self.plan.copy(tree, item, Flags::CLOSING);
            }
            self.plan.node_like(tree, key, tree.flags(key), mark, tree.span(key));
        }
    }

    fn block(&mut self, head: usize, end: usize, depth: u32) -> usize {
        let mark = self.plan.mark();
        let count = self.list(head + 1, end, depth);
        self.plan.keep_until(self.before(self.items[end]));
        self.plan.skip_until(after(self.items[end]));
        let definition = || self.pragmas.named(self.out.text(self.items[head], self.source));
        if count != 1 || definition().is_some_and(|(_, own)| own.role == Role::OnBlock) {
            self.plan.node(Kind::BLOCK, mark, self.span(head + 1, end));
        }
        end + 1
    }

    #[inline]
    fn statement(&mut self, from: usize, limit: usize, depth: u32) -> usize {
        let mark = self.plan.mark();
        let first = (from..limit).map(|at| (at, self.standing(at))).find(|&(_, standing)| standing != Standing::Prefix);
        let Some((code, Standing::Code)) = first else {
            self.plan.node(Kind::NONE, mark, self.span(from, from));
            return from;
        };
        let end = self.item(code, limit, depth);
        let joined = self.items[end..limit].iter().take_while(|&&item| self.tree.flags(item).contains(Flags::JOINED));
        let next = end + joined.count();
        self.plan.keep_until(after(self.items[next - 1]));
        if code > from || next > end {
            self.plan.node(Kind::BODY, mark, self.span(from, next));
        }
        next
    }

    #[inline]
    fn before(&self, subtree: NodeId) -> Mark {
        NodeId(*self.tree.extent(subtree).start()).into()
    }

    #[inline]
    fn standing(&self, at: usize) -> Standing {
        (self.standing)(self.tree.kind(self.items[at]))
    }

    /// If there are no items between the indices, the end of the item before.
    #[inline(always)]
    fn span(&self, from: usize, to: usize) -> Span {
        let span = |at: usize| self.tree.span(self.items[at]);
        if from == to { Span::empty(span(from - 1).end) } else { span(from).cover(span(to - 1)) }
    }
}

#[inline]
fn after(node: NodeId) -> Mark {
    NodeId(node.0 + 1).into()
}
