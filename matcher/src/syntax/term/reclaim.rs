//! Frees generated terms that nothing refers to any more.
//!
//! A term never points to a younger one. So the terms made since some moment can be compacted on their own, by whoever
//! holds all handles to them, and older handles stay valid.

use rustc_hash::FxHashMap;

use super::{Term, Terms};

/// Where the terms from one heap index on have moved.
pub struct Relocation {
    first: usize,
    /// `None` for those that are gone.
    moved: Vec<Option<Term>>,
}

impl Terms<'_> {
    /// Of the terms from heap index `first` on, keeps those that `roots` reach, and updates `roots`.
    pub(crate) fn reclaim(&mut self, first: usize, roots: &mut [Term]) -> Relocation {
        let mut relocation = Relocation { first, moved: vec![None; self.nodes.len() - first] };
        roots.iter().for_each(|&root| relocation.keep(root));
        for term in self.generated_since(first).rev() {
            if relocation.of(term).is_some() {
                self.generated_children(term).iter().for_each(|&child| relocation.keep(child));
            }
        }
        let Some(&oldest) = self.nodes.get(first) else { return relocation };
        let (mut nodes, mut children, mut bytes) = (first, oldest.first_child as usize, oldest.text.start as usize);
        for index in first..self.nodes.len() {
            let Some(moved) = &mut relocation.moved[index - first] else { continue };
            *moved = Term::generated(nodes);
            let mut node = self.nodes[index];
            for offset in 0..node.arity as usize {
                let child = self.children[node.first_child as usize + offset];
                self.children[children + offset] = relocation.of(child).unwrap_or(child);
            }
            self.texts.copy_within(node.text.range(), bytes);
            (node.first_child, node.text) = (children as u32, (bytes..bytes + node.text.len()).into());
            self.nodes[nodes] = node;
            (nodes, children, bytes) = (nodes + 1, children + node.arity as usize, bytes + node.text.len());
        }
        self.nodes.truncate(nodes);
        self.children.truncate(children);
        self.texts.truncate(bytes);
        relocation.update_keys(&mut self.spellings);
        relocation.update_keys(&mut self.fragment_items);
        relocation.update_keys(&mut self.hosts);
        roots.iter_mut().for_each(|root| *root = relocation.of(*root).unwrap_or(*root));
        relocation
    }
}

impl Relocation {
    /// Does the same to a table by heap index, which may be shorter than the heap was.
    pub fn update<T: Copy>(&self, table: &mut Vec<T>) {
        let mut kept = self.first;
        for index in self.first..table.len() {
            table[kept] = table[index];
            kept += usize::from(self.moved[index - self.first].is_some());
        }
        table.truncate(kept);
    }

    fn update_keys<T>(&self, map: &mut FxHashMap<Term, T>) {
        *map = map.drain().filter_map(|(term, value)| Some((self.of(term)?, value))).collect();
    }

    fn offset(&self, term: Term) -> Option<usize> {
        term.heap_index()?.checked_sub(self.first)
    }

    fn keep(&mut self, term: Term) {
        if let Some(offset) = self.offset(term) {
            self.moved[offset] = Some(term);
        }
    }

    fn of(&self, term: Term) -> Option<Term> {
        self.offset(term).map_or(Some(term), |offset| self.moved[offset])
    }
}
