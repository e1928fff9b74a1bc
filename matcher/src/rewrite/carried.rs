//! What a result carries over from the place that it rewrites.

use rustc_hash::FxHashSet;

use crate::language::edit::NodeRange;
use crate::syntax::term::{NodeId, Term, Terms, Tree};

pub struct Carried {
    pub from: NodeRange,
    /// The outermost source nodes in the result, in order. Siblings form a run if the result always keeps them together.
    runs: Vec<NodeRange>,
}

impl Carried {
    pub fn new(terms: &Terms, from: NodeRange, result: &[Term]) -> Carried {
        let tree = terms.tree();
        // Each node, and whether it follows its previous sibling, and precedes its next one, where it was found.
        let mut found: Vec<(NodeId, bool, bool)> = Vec::new();
        let (mut lists, mut seen) = (vec![result], FxHashSet::default());
        while let Some(list) = lists.pop() {
            let are_adjacent = |index: usize| {
                let [left, right] =
                    [index.wrapping_sub(1), index].map(|index| list.get(index).and_then(|term| term.source()));
                left.zip(right).is_some_and(|(left, right)| tree.next_sibling(left) == Some(right))
            };
            for (index, &term) in list.iter().enumerate() {
                match term.source() {
                    Some(node) if from.contains(tree, node) => {
                        found.push((node, are_adjacent(index), are_adjacent(index + 1)))
                    }
                    None if seen.insert(term) => lists.push(terms.generated_children(term)),
                    _ => {}
                }
            }
        }
        found.sort_unstable_by_key(|&(node, ..)| tree.pre_order_key(node));
        let (mut runs, mut is_open) = (Vec::<NodeRange>::new(), false);
        for uses in found.chunk_by(|left, right| left.0 == right.0) {
            let node = uses[0].0;
            match runs.last_mut() {
                Some(run) if run.contains(tree, node) => continue,
                Some(run) if is_open && uses.iter().all(|&(_, follows, _)| follows) => run.last = node,
                _ => runs.push(NodeRange::node(node)),
            }
            is_open = uses.iter().all(|&(.., precedes)| precedes);
        }
        Carried { from, runs }
    }

    /// The carried run that `node` is in, or lies below.
    pub fn run_around(&self, tree: &Tree, node: NodeId) -> Option<NodeRange> {
        let run = self.runs.get(self.runs.partition_point(|run| run.last < node));
        run.copied().filter(|run| run.contains(tree, node))
    }
}
