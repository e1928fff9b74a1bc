//! Turns the term that a strategy made of a file into edits: one for each outermost place where a rule rewrote.

use rustc_hash::FxHashSet;

use crate::language::edit::{Edit, NodeRange};
use crate::matching::plan::{ArmId, Program};
use crate::syntax::term::{Children, NodeId, Term, Terms};

#[derive(Default)]
pub struct Changes {
    /// In order, and each once.
    rewrites: Vec<Rewrite>,
    known: FxHashSet<Rewrite>,
    /// The nodes whose children no longer correspond to the source's one by one.
    uneven: FxHashSet<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rewrite {
    site: NodeId,
    arm: ArmId,
    /// Whether the site itself was rewritten, and not something that a rule had put at it or below it.
    is_in_place: bool,
}

impl Changes {
    #[inline]
    pub fn note(&mut self, arm: ArmId, site: NodeId, is_in_place: bool) {
        let rewrite = Rewrite { site, arm, is_in_place };
        if self.rewrites.last() != Some(&rewrite) && self.known.insert(rewrite) {
            self.rewrites.push(rewrite);
        }
    }

    pub fn note_uneven(&mut self, site: NodeId) {
        self.uneven.insert(site);
    }

    pub fn mark(&self) -> usize {
        self.rewrites.len()
    }

    /// Forgets the rewrites of a strategy that failed.
    pub fn forget(&mut self, mark: usize) {
        self.rewrites.drain(mark..).for_each(|rewrite| _ = self.known.remove(&rewrite));
    }

    /// The edits that turn the source into `result`, in order.
    pub fn edits<'a>(&self, program: &'a Program, terms: &Terms, result: &Children) -> Vec<Edit<'a>> {
        let (tree, mut by_site) = (terms.tree(), self.rewrites.clone());
        by_site.sort_by_key(|rewrite| rewrite.site);
        let between = |first: u32, last: NodeId| {
            let rest = &by_site[by_site.partition_point(|rewrite| rewrite.site.0 < first)..];
            &rest[..rest.partition_point(|rewrite| rewrite.site <= last)]
        };
        let is_rewritten = |node: NodeId| between(node.0, node).iter().any(|rewrite| rewrite.is_in_place);
        let (mut edits, mut pending) = (Vec::new(), vec![(NodeRange::node(tree.root()), result.clone())]);
        while let Some((range, new)) = pending.pop() {
            let node = range.first;
            if let (&[term], true) = (&new[..], range.last == node) {
                if term.source() == Some(node) {
                    continue;
                }
                let is_copy = terms.origin(term) == Some(node) && !is_rewritten(node);
                if is_copy && let Some(parts) = self.align(terms, node, term, &is_rewritten) {
                    pending.extend(parts.into_iter().rev());
                    continue;
                }
            }
            let inside = between(*tree.extent(node).start(), range.last).iter().rev();
            let above = tree.parent(node).map_or(&[][..], |parent| between(parent.0, parent));
            edits.extend(edit(program, range, new.to_vec(), inside.chain(above).map(|rewrite| rewrite.arm)));
        }
        edits
    }

    /// Pairs the children of a source node with those of its copy. `None` if some new ones replace nothing.
    fn align(
        &self,
        terms: &Terms,
        node: NodeId,
        copy: Term,
        is_rewritten: &impl Fn(NodeId) -> bool,
    ) -> Option<Vec<(NodeRange, Children)>> {
        let (old, new) = (terms.tree().children(node), terms.children(copy));
        if old.len() == new.len() && !self.uneven.contains(&node) {
            return Some(old.iter().zip(new.chunks(1)).map(|(&old, new)| (NodeRange::node(old), new.into())).collect());
        }
        let kept = new.iter().enumerate().filter_map(|(at, &term)| {
            let origin = terms.origin(term).filter(|&origin| !is_rewritten(origin))?;
            Some((old.binary_search(&origin).ok()?, at))
        });
        let (mut parts, mut old_at, mut new_at) = (Vec::new(), 0, 0);
        for (old_end, new_end) in kept.chain([(old.len(), new.len())]) {
            match (old.get(old_at..old_end)?, &new[new_at..new_end]) {
                ([], []) => {}
                ([], _) => return None,
                (gone, []) => parts.extend(gone.iter().map(|&node| (NodeRange::node(node), Children::new()))),
                (run, new) => parts.push((NodeRange { first: run[0], last: run[run.len() - 1] }, new.into())),
            }
            parts.extend(old.get(old_end).map(|&kept| (NodeRange::node(kept), new[new_end..=new_end].into())));
            (old_at, new_at) = (old_end + 1, new_end + 1);
        }
        Some(parts)
    }
}

/// The edit is named after a rule that is held to all promises, if one took part.
fn edit<'a>(
    program: &'a Program,
    range: NodeRange,
    result: Vec<Term>,
    arms: impl Iterator<Item = ArmId>,
) -> Option<Edit<'a>> {
    let mut seen = FxHashSet::default();
    let arms: Vec<_> = arms.filter(|&arm| seen.insert(arm)).collect();
    let rule = arms.iter().map(|&arm| program.rule(arm)).min_by_key(|rule| (rule.is_unsafe, !rule.atomic))?;
    Some(Edit { range, result, rule, arms: arms.iter().map(|&arm| program.arm(arm)).collect() })
}
