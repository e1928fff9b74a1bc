//! The project around the file that rules run on.
//!
//! An analysis reads other files only through a [`ProjectContext`], so the database behind it records every dependency.
//! Facts that several files share are typed queries: a [`FileSummary`] for one file, or any [`ProjectQuery`].

use std::any::{Any, TypeId};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::parser::Syntax;
pub use super::toolchain::{CompilerDefaults, CompilerFlags, CompilerProgram, NoToolchain, Toolchain};
use crate::syntax::term::Text;

pub trait ProjectContext {
    /// Returns `None` if `path` is not a readable text file. The text is not cached; a [`FileSummary`] is.
    fn read_file(&self, path: &Path) -> Option<ProjectFile>;

    fn is_symlink(&self, _path: &Path) -> bool {
        false
    }

    /// The sources of the run that are in the same language as the current file.
    fn list_sources(&self) -> Vec<PathBuf>;

    fn get_toolchain(&self) -> &Arc<dyn Toolchain>;

    /// Computes `query` or returns its cached answer. Analyses call the typed [`query`](Self::query) instead.
    fn evaluate(&self, query: ErasedQuery) -> ErasedAnswer;

    /// Returns `None` if nothing is shared between files.
    fn get_shared_cache(&self) -> Option<&SharedCache> {
        None
    }

    /// Whether files may change during the session. If so, a user of the [`SharedCache`] must still run the queries
    /// whose answers it takes from the cache, so that they are recorded as dependencies.
    fn tracks_dependencies(&self) -> bool {
        false
    }
}

impl dyn ProjectContext + '_ {
    pub fn query<Q: ProjectQuery>(&self, query: Q) -> Arc<Q::Answer> {
        let ErasedAnswer(answer) = self.evaluate(ErasedQuery(Arc::new(query)));
        answer.downcast().unwrap_or_else(|_| unreachable!("equal queries have the same answer type"))
    }

    /// Returns `None` if `path` is not a readable text file.
    pub fn get_summary<S: FileSummary>(&self, path: &Path) -> Option<Arc<S>> {
        let query = SummaryQuery { path: path.to_owned(), summary: PhantomData };
        Option::clone(&self.query(query))
    }
}

/// A file other than the one that rules run on.
pub struct ProjectFile {
    pub path: PathBuf,
    /// Lone carriage returns are converted to line feeds.
    pub text: Text,
    /// The language of the file that reads this one: a header has the language of its includer.
    pub syntax: Arc<dyn Syntax>,
}

/// What other files need to know about one file. It is computed once for each version of that file.
pub trait FileSummary: Send + Sync + 'static {
    fn compute(file: ProjectFile) -> Self;
}

/// A function of the project, with its arguments. The answer is cached until a file that `compute` read changes.
/// A query may run other queries, but not recursively.
pub trait ProjectQuery: Eq + Hash + Send + Sync + 'static {
    type Answer: Send + Sync + 'static;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer;
}

struct SummaryQuery<S> {
    path: PathBuf,
    summary: PhantomData<S>,
}

impl<S> PartialEq for SummaryQuery<S> {
    fn eq(&self, other: &Self) -> bool {
        self.path.as_os_str() == other.path.as_os_str()
    }
}

impl<S> Eq for SummaryQuery<S> {}

impl<S> Hash for SummaryQuery<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.as_os_str().hash(state);
    }
}

impl<S: FileSummary> ProjectQuery for SummaryQuery<S> {
    type Answer = Option<Arc<S>>;

    fn compute(&self, project: &dyn ProjectContext) -> Option<Arc<S>> {
        project.read_file(&self.path).map(S::compute).map(Arc::new)
    }
}

/// A [`ProjectQuery`] of any type, as the key of a cache. The database depends on no language, so it cannot name the
/// query types.
#[derive(Clone)]
pub struct ErasedQuery(Arc<dyn DynQuery>);

/// The answer to an [`ErasedQuery`]. Only [`ErasedQuery::compute`] creates one, so it always has the query's type.
#[derive(Clone)]
pub struct ErasedAnswer(Arc<dyn Any + Send + Sync>);

impl ErasedQuery {
    pub fn compute(&self, project: &dyn ProjectContext) -> ErasedAnswer {
        self.0.compute_erased(project)
    }
}

impl PartialEq for ErasedQuery {
    fn eq(&self, other: &ErasedQuery) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Eq for ErasedQuery {}

impl Hash for ErasedQuery {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash_into(state);
    }
}

trait DynQuery: Any + Send + Sync {
    fn compute_erased(&self, project: &dyn ProjectContext) -> ErasedAnswer;
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<Q: ProjectQuery> DynQuery for Q {
    fn compute_erased(&self, project: &dyn ProjectContext) -> ErasedAnswer {
        ErasedAnswer(Arc::new(self.compute(project)))
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        (TypeId::of::<Q>(), self).hash(&mut state);
    }
}

/// One value of each type, shared by all files and threads, for indexes that grow on demand and therefore cannot be
/// queries. It is discarded whenever a file changes that a query has read.
#[derive(Default)]
pub struct SharedCache(Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl SharedCache {
    pub fn get<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = values.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        value.clone().downcast().unwrap_or_default()
    }
}

/// A project that consists of the current file alone.
pub struct SingleFile {
    pub toolchain: Arc<dyn Toolchain>,
}

impl SingleFile {
    pub fn without_toolchain() -> &'static SingleFile {
        static PROJECT: LazyLock<SingleFile> = LazyLock::new(|| SingleFile { toolchain: Arc::new(NoToolchain) });
        &PROJECT
    }
}

impl ProjectContext for SingleFile {
    fn read_file(&self, _: &Path) -> Option<ProjectFile> {
        None
    }

    fn list_sources(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn get_toolchain(&self) -> &Arc<dyn Toolchain> {
        &self.toolchain
    }

    fn evaluate(&self, query: ErasedQuery) -> ErasedAnswer {
        query.compute(self)
    }
}
