//! Puts what a reading takes under its keys.
//!
//! Items nearly always come in the order of their keys, so a key's node is made as soon as a later key's item comes.
//! An earlier key's item starts another round of all keys, and the rounds are merged once the reading has succeeded.
//! Since the items of different keys may alternate in the source, a key is `SCATTERED`.

use rwc_matcher::pragma::{Definition, Key};
use rwc_matcher::term::{Flags, Kind, Mark, NodeId, Span, TreeBuilder};

use super::Host;

/// The keys of the pragma or clause that is being read.
#[derive(Clone, Copy)]
pub struct Keys<'g> {
    pub definition: &'g Definition,
    /// Those before it have their nodes.
    pub open: Key,
    /// No key collects this clause, so it makes no nodes.
    pub is_muted: bool,
    /// Where the items of the open key start, and what they cover.
    pub mark: Mark,
    pub span: Span,
    /// Where a key without items stands.
    pub origin: u32,
}

impl<'g> Keys<'g> {
    #[inline]
    pub fn new(definition: &'g Definition, mark: Mark, origin: u32) -> Keys<'g> {
        Keys { definition, open: 0, is_muted: false, mark, span: Span::empty(origin), origin }
    }

    /// Notes an item of the open key.
    #[inline(always)]
    pub fn cover(&mut self, item: Span) {
        self.span = if self.span.is_empty() { item } else { Span { end: item.end, ..self.span } };
    }

    #[inline(always)]
    pub fn turn_to(&mut self, key: Key, out: &mut TreeBuilder) {
        if key < self.open {
            self.finish(out);
        }
        self.close_until(key.into(), out);
        self.open = key;
    }

    #[inline(always)]
    pub fn finish(&mut self, out: &mut TreeBuilder) {
        self.close_until(self.definition.keys.len(), out);
        self.open = 0;
    }

    #[inline(always)]
    fn close_until(&mut self, end: usize, out: &mut TreeBuilder) {
        let Some((open, empty)) = self.definition.keys[self.open.into()..end].split_first() else { return };
        out.named(Kind::KEY, open, Flags::SCATTERED, self.mark, self.span);
        self.span = Span::empty(self.origin);
        for name in empty {
            out.named(Kind::KEY, name, Flags::SCATTERED, out.mark(), self.span);
        }
        self.mark = out.mark();
    }
}

/// Leaves one node for each key among the nodes since `start`, and in the clauses below them.
#[cold]
pub fn merge_rounds(host: &mut impl Host, start: Mark) {
    let out = host.out();
    let (mut rounds, end): (Vec<_>, _) = (out.roots_reversed(start).collect(), out.mark());
    rounds.reverse();
    copy_merged(out, &rounds);
    out.remove(start..end);
}

fn copy_merged(out: &mut TreeBuilder, rounds: &[NodeId]) {
    let is_first_again = |&key: &NodeId| out.text(key, &[]) == out.text(rounds[0], &[]);
    let count = rounds.iter().skip(1).position(is_first_again).map_or(rounds.len(), |others| others + 1);
    for (index, &first) in rounds[..count].iter().enumerate() {
        let (mark, parts) = (out.mark(), rounds[index..].iter().step_by(count));
        let spans = parts.clone().map(|&part| out.so_far().span(part)).filter(|span| !span.is_empty());
        let span = spans.reduce(Span::cover).unwrap_or(out.so_far().span(first));
        for item in parts.flat_map(|&part| out.so_far().children(part)).collect::<Vec<_>>() {
            if out.so_far().kind(item) != Kind::CLAUSE {
                out.copy(item);
                continue;
            }
            let (mark, span) = (out.mark(), out.so_far().span(item));
            copy_merged(out, &out.so_far().children(item));
            out.node_like(item, mark, span);
        }
        out.node_like(first, mark, span);
    }
}
