//! One source file while rules run on it.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::parser::Syntax;
use super::project::{ProjectContext, SingleFile};
use crate::syntax::lines::Lines;
use crate::syntax::occurrences::Occurrences;
use crate::syntax::term::{Terms, Tree};

pub struct Document<'a> {
    pub path: &'a Path,
    pub syntax: &'a dyn Syntax,
    pub terms: Terms<'a>,
    pub project: &'a dyn ProjectContext,
    analyses: AnalysisCache,
}

/// The analyses of one tree. Its clones share them, so they can outlive a [`Document`] that borrows the tree.
#[derive(Clone, Default)]
pub struct AnalysisCache(Rc<RefCell<FxHashMap<TypeId, Rc<dyn Any>>>>);

impl AnalysisCache {
    pub fn insert<A: Analysis>(&self, analysis: Rc<A>) {
        self.0.borrow_mut().insert(TypeId::of::<A>(), analysis);
    }
}

/// Facts about a document's source, such as its scopes or macros. They are computed on first use, and only once.
pub trait Analysis: Any {
    fn compute(document: &Document) -> Self;
}

impl<'a> Document<'a> {
    pub fn new(path: &'a Path, syntax: &'a dyn Syntax, tree: &'a Tree) -> Document<'a> {
        let terms = Terms::new(tree, syntax.signature());
        Document { path, syntax, terms, project: SingleFile::without_toolchain(), analyses: AnalysisCache::default() }
    }

    pub fn within(self, project: &'a dyn ProjectContext) -> Document<'a> {
        Document { project, ..self }
    }

    /// `analyses` must belong to this document's tree.
    pub fn with_analyses(self, analyses: AnalysisCache) -> Document<'a> {
        Document { analyses, ..self }
    }

    pub fn tree(&self) -> &'a Tree {
        self.terms.tree()
    }

    pub fn analysis<A: Analysis>(&self) -> Rc<A> {
        let known = self.analyses.0.borrow().get(&TypeId::of::<A>()).cloned();
        known.and_then(|analysis| analysis.downcast().ok()).unwrap_or_else(|| {
            let analysis = Rc::new(A::compute(self));
            self.analyses.insert(analysis.clone());
            analysis
        })
    }
}

impl Analysis for Lines {
    fn compute(document: &Document) -> Lines {
        Lines::new(document.tree().source())
    }
}

impl Analysis for Occurrences {
    fn compute(document: &Document) -> Occurrences {
        Occurrences::new(document.tree(), document.terms.signature())
    }
}
