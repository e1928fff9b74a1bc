//! How large the edits' results are when written out. Terms share their subterms, but text cannot.

use crate::language::edit::{Edit, NodeRange};
use crate::syntax::term::{BYTES_PER_NODE, Term, Terms};

/// The first edit, from the inside, with which the file would grow past the limit.
pub fn too_large<'e, 'a>(terms: &Terms, edits: &'e [Edit<'a>]) -> Option<&'e Edit<'a>> {
    let (tree, mut sizes) = (terms.tree(), vec![0; terms.heap_len()]);
    let limit = terms.most_bulk();
    // The outermost edits so far, last first, each with the nodes that it and the later ones add.
    let mut added: Vec<(NodeRange, u64)> = Vec::new();
    let added_from = |added: &[(NodeRange, u64)], first: u32| {
        added[..added.partition_point(|(range, _)| range.last.0 >= first)].last().map_or(0, |&(_, nodes)| nodes)
    };
    edits.iter().rev().find(|edit| {
        let size_of = |sizes: &[u64], term: Term| match term.source() {
            Some(node) => {
                let inside = added_from(&added, *tree.extent(node).start()) - added_from(&added, node.0 + 1);
                u64::from(terms.bulk(term)) + inside
            }
            None => term.heap_index().map_or(0, |index| sizes[index]),
        };
        let mut pending = edit.result.clone();
        while let Some(&term) = pending.last() {
            let children = terms.generated_children(term);
            let known = pending.len();
            pending.extend(children.iter().filter(|&&child| size_of(&sizes, child) == 0));
            if pending.len() == known {
                pending.pop();
                let own = 1 + terms.text(term).map_or(0, <[u8]>::len) as u64 / u64::from(BYTES_PER_NODE);
                let size = children.iter().fold(own, |sum: u64, &child| sum.saturating_add(size_of(&sizes, child)));
                term.heap_index().into_iter().for_each(|index| sizes[index] = size);
            }
        }
        let new = edit.result.iter().fold(0, |sum: u64, &term| sum.saturating_add(size_of(&sizes, term)));
        let old: u64 = edit.range.nodes(tree).map(|node| u64::from(terms.bulk(node.into()))).sum();
        while added.pop_if(|(range, _)| edit.range.contains(tree, range.last)).is_some() {}
        let total = added_from(&added, 0).saturating_add(new.saturating_sub(old));
        added.push((edit.range, total));
        total > limit
    })
}
