//! The headers that were found with one list of include directories, and the targets of their `#include` directives.
//! All files and threads share them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::project::{CompilerFlags, ProjectContext, ProjectQuery, SharedCache};
use rwc_matcher::term::Span;

use super::{IncludeKind, SearchPath, normalize_path};
use crate::preprocessor::header_index::IncludeDirective;
use crate::preprocessor::system::{SystemCompiler, select_search_flags};
use crate::preprocessor::{Extent, FileId, HeaderIndex, HostLanguage, SharedNameIndex};

pub struct HeaderCache {
    key: CacheKey,
    /// The compiler with only the flags that locate system headers, if the language has system headers.
    pub(in crate::preprocessor) system_compiler: Option<Arc<SystemCompiler>>,
    headers: boxcar::Vec<Header>,
    ids_by_path: Mutex<FxHashMap<PathBuf, Option<FileId>>>,
    /// Indexed by [`Extent`].
    search_results: [RwLock<SearchResults>; 2],
    /// The entries are indices into [`HeaderIndex::macro_directives`].
    pub(in crate::preprocessor) macro_names: SharedNameIndex,
    /// What the host language derives from these headers, such as an index of their declarations.
    pub extensions: SharedCache,
}

/// For each file name, the result of searching the include directories.
type SearchResults = FxHashMap<Box<[u8]>, Option<FileId>>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct CacheKey {
    language: &'static dyn HostLanguage,
    include_directories: Arc<[PathBuf]>,
    /// The directories that only `#include "name"` searches.
    quote_directories: Vec<PathBuf>,
    /// The directories that are searched after those of the system.
    fallback_directories: Vec<PathBuf>,
    search_flags: CompilerFlags,
}

#[derive(Default)]
struct HeaderCaches(Mutex<FxHashMap<CacheKey, Arc<HeaderCache>>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeaderOrigin {
    Project,
    System,
}

pub struct Header {
    /// The path is normalized.
    pub path: PathBuf,
    pub index: Arc<HeaderIndex>,
    origin: HeaderOrigin,
    /// Indexed by [`Extent`].
    resolved_includes: [OnceLock<Vec<ResolvedInclude>>; 2],
}

#[derive(Clone)]
pub struct ResolvedInclude {
    pub offset: u32,
    pub name: Span,
    /// `None` if the header was not found.
    pub target: Option<FileId>,
}

/// The headers that the `-imacros` and `-include` options insert before the first line of a source.
#[derive(Default)]
pub(super) struct ForcedIncludes {
    pub resolved: Vec<ResolvedInclude>,
    /// A header that was not found, or that only some commands include.
    pub missing_header: Option<PathBuf>,
}

impl Header {
    pub fn new(path: PathBuf, index: Arc<HeaderIndex>, origin: HeaderOrigin) -> Header {
        Header { path, index, origin, resolved_includes: Default::default() }
    }

    pub fn is_system(&self) -> bool {
        self.origin == HeaderOrigin::System
    }
}

/// Repeats the include searches of the header at `path`, only to record their dependencies.
#[derive(PartialEq, Eq, Hash)]
struct IncludeSearches {
    path: PathBuf,
    key: CacheKey,
    extent: Extent,
}

impl ProjectQuery for IncludeSearches {
    type Answer = ();

    fn compute(&self, project: &dyn ProjectContext) {
        let system_compiler = SystemCompiler::for_header_search(self.key.language, &self.key.search_flags, project);
        let empty_cache = HeaderCache::new(self.key.clone(), system_compiler);
        if let Some(header) = empty_cache.load_header(&self.path, HeaderOrigin::Project, project) {
            empty_cache.resolve_includes(empty_cache.get_header(header), self.extent, project);
        }
    }
}

impl HeaderCache {
    fn new(key: CacheKey, system_compiler: Option<Arc<SystemCompiler>>) -> HeaderCache {
        HeaderCache {
            key,
            system_compiler,
            headers: Default::default(),
            ids_by_path: Default::default(),
            search_results: Default::default(),
            macro_names: Default::default(),
            extensions: Default::default(),
        }
    }

    /// The cache for the include directories of the source at `path`.
    pub fn for_file(
        language: &'static dyn HostLanguage,
        path: &Path,
        project: &dyn ProjectContext,
    ) -> Arc<HeaderCache> {
        let flags = project.get_toolchain().get_flags(path).unwrap_or_default();
        let key = CacheKey {
            language,
            include_directories: project.get_toolchain().get_include_directories(path),
            quote_directories: flags.list_common_paths("-iquote").cloned().collect(),
            fallback_directories: flags.list_common_paths("-idirafter").cloned().collect(),
            search_flags: select_search_flags(&flags),
        };
        let system_compiler = SystemCompiler::for_header_search(language, &key.search_flags, project);
        let caches = project.get_shared_cache().map(SharedCache::get::<HeaderCaches>).unwrap_or_default();
        let mut caches = caches.0.lock().unwrap_or_else(PoisonError::into_inner);
        caches.entry(key.clone()).or_insert_with(|| Arc::new(HeaderCache::new(key, system_compiler))).clone()
    }

    /// Makes the running query depend on each path that the include searches of `source` and `headers` probe. The
    /// cache answers those searches without reading a file.
    pub fn record_dependencies(
        &self,
        source: &Header,
        headers: &[FileId],
        extent: Extent,
        project: &dyn ProjectContext,
    ) {
        let empty_cache = HeaderCache::new(self.key.clone(), self.system_compiler.clone());
        let unresolved_source = Header::new(source.path.clone(), source.index.clone(), source.origin);
        empty_cache.resolve_forced_includes(source, extent, project);
        empty_cache.resolve_includes(&unresolved_source, extent, project);
        for &header in headers {
            project.query(IncludeSearches {
                path: self.get_header(header).path.clone(),
                key: self.key.clone(),
                extent,
            });
        }
    }

    pub fn get_header(&self, header: FileId) -> &Header {
        &self.headers[header as usize]
    }

    /// The `#include` directives of `file`, except those inside an `#if 0`.
    pub(super) fn resolve_includes<'h>(
        &self,
        file: &'h Header,
        extent: Extent,
        project: &dyn ProjectContext,
    ) -> &'h [ResolvedInclude] {
        let cell = &file.resolved_includes[extent as usize];
        if let Some(resolved) = cell.get() {
            return resolved;
        }
        // The cell is not locked while files are read, because the database may make this thread wait for another.
        let enabled = file.index.includes.iter().filter(|include| !file.index.is_disabled(include.offset));
        let resolve = |include: &IncludeDirective| ResolvedInclude {
            offset: include.offset,
            name: include.name,
            target: self.find_header(file, include, extent, project),
        };
        let resolved = enabled.map(resolve).collect();
        cell.get_or_init(|| resolved)
    }

    pub(super) fn resolve_forced_includes(
        &self,
        source: &Header,
        extent: Extent,
        project: &dyn ProjectContext,
    ) -> ForcedIncludes {
        const OPTIONS: [&str; 2] = ["-imacros", "-include"];
        let mut includes = ForcedIncludes::default();
        // gfortran ignores these options.
        let flags = project.get_toolchain().get_flags(&source.path).filter(|_| self.key.language.has_system_headers());
        let Some(flags) = flags else { return includes };
        let names: Vec<_> = OPTIONS.iter().flat_map(|option| flags.list_common_paths(option)).collect();
        for &name in &names {
            match self.find_forced_header(name, extent, project) {
                None => includes.missing_header = Some(name.clone()),
                target => includes.resolved.push(ResolvedInclude { offset: 0, name: Span::empty(0), target }),
            }
        }
        let mut all_paths = flags.list_commands().flat_map(|command| &command.paths);
        if let Some((_, name)) = all_paths.find(|(option, name)| OPTIONS.contains(option) && !names.contains(&name)) {
            includes.missing_header = Some(name.clone());
        }
        includes
    }

    fn find_forced_header(&self, name: &Path, extent: Extent, project: &dyn ProjectContext) -> Option<FileId> {
        let load = |path: &Path, origin| self.load_header(path, origin, project);
        if name.is_absolute() {
            return load(name, HeaderOrigin::Project);
        }
        let includer = (Path::new(""), HeaderOrigin::Project);
        let search = |path: SearchPath| path.find_file(includer, name, IncludeKind::Angled, project, load);
        search(self.get_quote_search_path()).or_else(|| self.search_directories(extent, search))
    }

    /// Adds the macro directives of `header` to [`macro_names`](Self::macro_names).
    pub(super) fn index_macro_names(&self, header: FileId) {
        self.macro_names.add_header(header, || {
            let index = &self.get_header(header).index;
            index.macro_directives.iter().map(|directive| &index.get_text()[directive.name]).zip(0..)
        });
    }

    /// Applies `search` to the directories of `extent`, and then to those of `-idirafter`.
    fn search_directories(&self, extent: Extent, search: impl Fn(SearchPath) -> Option<FileId>) -> Option<FileId> {
        search(self.get_search_path(extent)).or_else(|| {
            let header =
                search(SearchPath { project_directories: &self.key.fallback_directories, ..SearchPath::EMPTY })?;
            let is_hidden_by_system = extent == Extent::Project && search(self.get_search_path(Extent::All)).is_some();
            (!is_hidden_by_system).then_some(header)
        })
    }

    fn get_quote_search_path(&self) -> SearchPath<'_> {
        SearchPath { project_directories: &self.key.quote_directories, ..SearchPath::EMPTY }
    }

    fn get_search_path(&self, extent: Extent) -> SearchPath<'_> {
        let compiler = self.system_compiler.as_ref().filter(|_| extent == Extent::All);
        SearchPath {
            project_directories: &self.key.include_directories,
            system_directories: compiler.map_or(&[], |compiler| compiler.get_include_directories()),
        }
    }

    fn find_header(
        &self,
        includer: &Header,
        include: &IncludeDirective,
        extent: Extent,
        project: &dyn ProjectContext,
    ) -> Option<FileId> {
        let spelling = &includer.index.get_text()[include.name];
        let name = spelling.to_path().ok().filter(|_| !spelling.is_empty())?;
        let search = |search_path: SearchPath, kind| {
            let load = |path: &Path, origin| self.load_header(path, origin, project);
            search_path.find_file((&includer.path, includer.origin), name, kind, project, load)
        };
        if include.kind == IncludeKind::Next {
            return self.search_directories(extent, |search_path| search(search_path, IncludeKind::Next));
        }
        // The includer's directory is searched on its own, since the rest of the search depends only on the name.
        let is_quoted = include.kind == IncludeKind::Quoted || !self.key.language.has_system_headers();
        if is_quoted && let Some(header) = search(self.get_quote_search_path(), IncludeKind::Quoted) {
            return Some(header);
        }
        if name.is_absolute() {
            return self.load_header(name, includer.origin, project);
        }
        if self.get_search_path(extent).is_empty() && self.key.fallback_directories.is_empty() {
            return None;
        }
        let results = &self.search_results[extent as usize];
        if let Some(&known) = results.read().unwrap_or_else(PoisonError::into_inner).get(spelling) {
            return known;
        }
        let header = self.search_directories(extent, |search_path| search(search_path, IncludeKind::Angled));
        results.write().unwrap_or_else(PoisonError::into_inner).insert(spelling.into(), header);
        header
    }

    fn load_header(&self, path: &Path, origin: HeaderOrigin, project: &dyn ProjectContext) -> Option<FileId> {
        let path = normalize_path(path, project);
        let lock_ids = || self.ids_by_path.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = lock_ids().get(&path) {
            return known;
        }
        let index = HeaderIndex::load(self.key.language, &path, project);
        let add_header = |index| self.headers.push(Header::new(path.clone(), index, origin)) as FileId;
        *lock_ids().entry(path.clone()).or_insert_with(|| index.map(add_header))
    }
}
