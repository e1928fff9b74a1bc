//! The machine's own terms: a few words each, with a copying collector.
//!
//! A node never points to a younger one, so the young nodes can be collected without looking at the old.

use super::code::Constructor;
use crate::matching::automaton::StateId;
use crate::syntax::term::{Children, Term, Terms};

/// The index of a node's first word. The words are its constructor, its state and its children.
pub type Address = u32;

/// In place of a constructor: the node stands for a [`Term`], which is its third word.
const FOREIGN: u32 = u32::MAX;
/// In place of a constructor: the node has been copied, and the second word says where to.
const MOVED: u32 = u32::MAX - 1;
const HEADER: usize = 2;

/// The words that are allocated between two collections. They fit in a processor's cache.
const NURSERY: usize = if cfg!(debug_assertions) { 1 << 8 } else { 1 << 16 };
/// The words that live terms may take.
const MOST_WORDS: usize = 1 << 26;

#[derive(Default)]
pub struct Heap {
    words: Vec<u32>,
    used: usize,
    survivors: Vec<u32>,
    first_young: usize,
    /// The size at which the old nodes are collected too.
    old_limit: usize,
}

impl Heap {
    pub fn clear(&mut self) {
        (self.used, self.first_young, self.old_limit) = (0, 0, 16 * NURSERY);
    }

    #[inline(always)]
    pub fn make(&mut self, constructor: u32, state: StateId, children: &[Address]) -> Address {
        let address = self.used as Address;
        let end = address as usize + HEADER + children.len();
        if end > self.words.len() {
            self.grow(end);
        }
        let node = &mut self.words[address as usize..end];
        (node[0], node[1], self.used) = (constructor, state.0, end);
        node[HEADER..].copy_from_slice(children);
        address
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.words.resize(length + NURSERY / 16, 0);
    }

    pub fn import(&mut self, term: Term, state: StateId) -> Address {
        self.make(FOREIGN, state, &[term.to_bits()])
    }

    #[inline(always)]
    pub fn state(&self, node: Address) -> StateId {
        StateId(self.words[node as usize + 1])
    }

    /// The child, or else the term that the node stands for.
    #[inline(always)]
    pub fn child(&self, node: Address, index: u32) -> Result<Address, Term> {
        match self.words[node as usize] {
            FOREIGN => Err(Term::from_bits(self.words[node as usize + HEADER])),
            _ => Ok(self.words[node as usize + HEADER + index as usize]),
        }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.used > self.first_young + NURSERY
    }

    /// Keeps what `roots` reach. The first `old_roots` have not changed since the last time. `None` if that is too much.
    #[inline(never)]
    pub fn collect(&mut self, roots: &mut [Address], old_roots: usize, constructors: &[Constructor]) -> Option<()> {
        self.compact(self.first_young, &mut roots[old_roots..], constructors);
        if self.used > self.old_limit {
            self.compact(0, roots, constructors);
            self.old_limit = self.old_limit.max(3 * self.used + roots.len()).min(2 * MOST_WORDS);
            (self.used <= MOST_WORDS).then_some(())?;
        }
        self.first_young = self.used;
        Some(())
    }

    /// Of the nodes from `first` on, keeps those that `roots` reach.
    fn compact(&mut self, first: usize, roots: &mut [Address], constructors: &[Constructor]) {
        let (old, new) = (&mut self.words[..], &mut self.survivors);
        let size =
            |constructor: u32| HEADER + constructors.get(constructor as usize).map_or(1, |one| one.arity as usize);
        let mut copy = |address: Address, new: &mut Vec<u32>| {
            let (node, moved) = (address as usize, (first + new.len()) as Address);
            if node < first {
                return address;
            }
            if old[node] != MOVED {
                old[node..node + size(old[node])].iter().for_each(|&word| new.push(word));
                (old[node], old[node + 1]) = (MOVED, moved);
            }
            old[node + 1]
        };
        roots.iter_mut().for_each(|root| *root = copy(*root, new));
        let mut node = 0;
        while let Some(&constructor) = new.get(node) {
            let end = node + size(constructor);
            for word in node + HEADER..if constructor == FOREIGN { 0 } else { end } {
                new[word] = copy(new[word], new);
            }
            node = end;
        }
        self.used = first + new.len();
        self.words[first..self.used].copy_from_slice(new);
        new.clear();
    }

    /// Makes a term of a node, and leaves the heap unusable.
    pub fn export<'a>(&mut self, root: Address, constructors: &[Constructor<'a>], terms: &mut Terms<'a>) -> Term {
        let exported = |words: &[u32], node: Address| match words[node as usize..] {
            [MOVED, bits, ..] | [FOREIGN, _, bits, ..] => Some(Term::from_bits(bits)),
            _ => None,
        };
        let mut pending = vec![root];
        loop {
            if let Some(term) = exported(&self.words, root) {
                return term;
            }
            let node = pending[pending.len() - 1];
            let Some(Constructor { kind, text, model, arity, .. }) =
                constructors.get(self.words[node as usize] as usize)
            else {
                pending.pop();
                continue;
            };
            let children = &self.words[node as usize + HEADER..][..*arity as usize];
            match children.iter().map(|&child| exported(&self.words, child)).collect::<Option<Children>>() {
                Some(children) => {
                    let term = terms.exact(*kind, Some(text), &children, *model);
                    self.words[node as usize..][..HEADER].copy_from_slice(&[MOVED, term.to_bits()]);
                }
                None => pending.extend(children),
            }
        }
    }
}
