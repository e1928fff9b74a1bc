//! A term together with its position.

use std::rc::Rc;

use super::{NodeId, Term, Terms};

/// One occurrence of a term. A source node that stands where the user wrote it needs no link: the tree knows its
/// parent. A generated term without a link is a root.
#[derive(Clone, Debug)]
pub struct Cursor {
    term: Term,
    index: u32,
    parent: Option<Rc<Cursor>>,
}

/// Equal positions are one occurrence, for as long as their cursors live. One occurrence may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(Term, u32, usize);

impl Cursor {
    /// `term` as the child with this index of `parent`.
    pub fn below(parent: &Rc<Cursor>, index: usize, term: Term) -> Cursor {
        Cursor { term, index: index as u32, parent: Some(parent.clone()) }
    }

    #[inline]
    pub fn term(&self) -> Term {
        self.term
    }

    /// The source node, if it stands here as the user wrote it, below the ancestors that it has in the source.
    #[inline]
    pub fn in_source(&self) -> Option<NodeId> {
        self.term.source().filter(|_| self.parent.is_none())
    }

    pub fn position(&self) -> Position {
        Position(self.term, self.index, self.parent.as_ref().map_or(0, |parent| Rc::as_ptr(parent).addr()))
    }

    pub fn parent(&self, terms: &Terms) -> Option<Cursor> {
        match self.in_source() {
            Some(node) => terms.tree().parent(node).map(Cursor::from),
            None => self.parent.as_deref().cloned(),
        }
    }

    /// The position among the parent's children.
    pub fn index(&self, terms: &Terms) -> usize {
        self.in_source().map_or(self.index as usize, |node| terms.tree().index_in_parent(node))
    }

    pub fn children(&self, terms: &Terms) -> impl DoubleEndedIterator<Item = Cursor> + ExactSizeIterator + use<> {
        let children = terms.children(self.term);
        let link = (self.in_source().is_none() && !children.is_empty()).then(|| Rc::new(self.clone()));
        children.into_iter().enumerate().map(move |(index, term)| match &link {
            Some(parent) => Cursor::below(parent, index, term),
            None => Cursor::from(term),
        })
    }

    /// Another term in the same position.
    pub fn holding(&self, term: Term, terms: &Terms) -> Cursor {
        if term == self.term {
            return self.clone();
        }
        let parent = self.parent.clone().or_else(|| self.parent(terms).map(Rc::new));
        Cursor { term, index: self.index(terms) as u32, parent }
    }
}

impl From<Term> for Cursor {
    #[inline]
    fn from(term: Term) -> Cursor {
        Cursor { term, index: 0, parent: None }
    }
}

impl From<NodeId> for Cursor {
    #[inline]
    fn from(node: NodeId) -> Cursor {
        Cursor::from(Term::from(node))
    }
}

/// The chain of parents is as long as the term is deep, so it is dropped in a loop.
impl Drop for Cursor {
    #[inline]
    fn drop(&mut self) {
        let mut next = self.parent.take();
        while let Some(mut parent) = next.and_then(Rc::into_inner) {
            next = parent.parent.take();
        }
    }
}
