//! The names that the current item has declared, with scopes as a stack.

use rustc_hash::FxHashMap;

/// The first names are searched linearly, which is faster than hashing for an ordinary function.
const MAX_UNINDEXED_NAMES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    Type,
    Value,
}

#[derive(Default)]
pub(super) struct DeclaredNames<'a> {
    stack: Vec<(&'a [u8], NameKind)>,
    /// The entries of `stack` after the first `MAX_UNINDEXED_NAMES`, by name, innermost last.
    index: FxHashMap<&'a [u8], Vec<NameKind>>,
    /// Whether a type has been declared. Few functions declare one.
    has_types: bool,
}

impl<'a> DeclaredNames<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub fn push(&mut self, name: &'a [u8], kind: NameKind) {
        if self.stack.len() >= MAX_UNINDEXED_NAMES {
            self.index.entry(name).or_default().push(kind);
        }
        self.has_types |= kind == NameKind::Type;
        self.stack.push((name, kind));
    }

    /// Removes all declarations but the first `count`.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        for (name, _) in self.stack.iter().skip(count.max(MAX_UNINDEXED_NAMES)) {
            self.index.get_mut(name).and_then(Vec::pop);
        }
        self.stack.truncate(count);
        self.has_types &= count > 0;
    }

    #[inline]
    pub fn is_type(&self, name: &[u8]) -> bool {
        self.has_types && self.get_kind(name) == Some(NameKind::Type)
    }

    /// Returns the kind of the innermost declaration of `name`.
    pub fn get_kind(&self, name: &[u8]) -> Option<NameKind> {
        let indexed_kind = self.index.get(name).and_then(|kinds| kinds.last().copied());
        indexed_kind.or_else(|| {
            let unindexed = self.stack.iter().take(MAX_UNINDEXED_NAMES);
            unindexed.rev().find(|(declared, _)| *declared == name).map(|&(_, kind)| kind)
        })
    }
}
