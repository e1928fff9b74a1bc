//! The incremental database. After any sequence of changes it gives the answers of a new database, and recomputes only
//! the queries that depend on the changes.
//!
//! Files are inputs. Compiled rule files, rule sets, project queries, the section trees of files in memory and the
//! result of each source are queries. No text or tree is kept of a source on disk, unless a project query reads it.

mod context;
mod environment;
mod inputs;
mod results;
mod rules;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use context::{LanguageContext, SourceParser};
use environment::Environment;
pub use environment::{Compilation, RuleCompiler, RuleError};
use inputs::{File, FileContent, LanguageKey, Project, RuleEntry};
pub use inputs::{RulePath, Source, SourcePath};
pub use results::FileResult;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::bridge::{Bridge, Language, SyntaxError};
use rwc_matcher::engine::{EditExclusions, RuleSet, SectionParser};
use rwc_matcher::inspect::explain::Scene;
use rwc_matcher::ir::RuleFile;
use rwc_matcher::lines::with_line_feeds;
use rwc_matcher::project::{NoToolchain, SharedCache, Toolchain};
use rwc_matcher::term::{Span, Text};
use salsa::{Database as _, Setter};

use crate::file_system::{FileSystem, Fingerprint, changed_on_disk};

/// A clone is a handle for another thread. A change blocks until all other handles are dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Database>,
    shared: Arc<SharedState>,
    /// It is not a query, so replacing it invalidates nothing.
    shared_cache: Arc<SharedCache>,
    tracks_dependencies: bool,
}

/// The parts of a database that never change.
pub struct Services {
    pub languages: Vec<Language>,
    pub rule_compiler: Box<dyn RuleCompiler>,
    pub file_system: Box<dyn FileSystem>,
}

struct SharedState {
    services: Services,
    inputs: Mutex<InputTable>,
}

/// The inputs by their paths. salsa has no such lookup.
#[derive(Default)]
struct InputTable {
    files: FxHashMap<PathBuf, File>,
    sources: FxHashMap<File, Source>,
    rule_entries: FxHashMap<RulePath, RuleEntry>,
    /// The files that a project query has read or tried to read.
    dependencies: FxHashSet<File>,
}

impl Database {
    pub fn new(services: Services) -> Database {
        Database::with_storage(salsa::Storage::new(None), services)
    }

    /// Like [`Database::new`], and calls `observer` with the name of each query that runs.
    pub fn with_observer(services: Services, observer: impl Fn(&str) + Send + Sync + 'static) -> Database {
        let handle_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                let query = database_key.ingredient_index();
                salsa::with_attached_database(|db| observer(&db.ingredient_debug_name(query)));
            }
        };
        Database::with_storage(salsa::Storage::new(Some(Box::new(handle_event))), services)
    }

    pub fn get_languages(&self) -> &[Language] {
        &self.shared.services.languages
    }

    /// With `false`, a result does not record the headers that it depends on, which saves time and memory. No header may
    /// then change after the first result is computed.
    pub fn set_dependency_tracking(&mut self, is_enabled: bool) {
        self.tracks_dependencies = is_enabled;
    }

    /// Sets the rule files of the run, in order.
    pub fn set_rule_files(&mut self, paths: &[RulePath]) {
        let entries: Vec<_> = paths.iter().map(|path| self.get_rule_entry(path)).collect();
        let project = Project::get(self);
        if *project.rule_entries(self) != entries {
            project.set_rule_entries(self).to(entries);
        }
    }

    /// Sets the sources of the run, which may supply modules to each other.
    pub fn set_sources(&mut self, sources: &[Source]) {
        let project = Project::get(self);
        if project.sources(self) != sources {
            project.set_sources(self).to(sources.to_vec());
        }
    }

    pub fn set_toolchain(&mut self, toolchain: Arc<dyn Toolchain>) {
        Project::get(self).set_toolchain(self).to(toolchain);
        self.shared_cache = Arc::default();
    }

    /// Overrides the content of `path` on disk with `text`. `None` removes the override.
    pub fn set_text(&mut self, path: &Path, text: Option<Text>) {
        let file = self.get_file(path);
        file.set_content(self).to(text.map_or(FileContent::OnDisk, FileContent::InMemory));
        if self.lock_inputs().dependencies.contains(&file) {
            self.shared_cache = Arc::default();
        }
    }

    /// Records that `path` was modified, created or deleted on disk.
    pub fn invalidate_file(&mut self, path: &Path) {
        if let FileContent::OnDisk = self.get_file(path).content(self) {
            self.set_text(path, None);
        }
    }

    /// Frees the results that were computed since the last call. A batch run calls this before it starts and then
    /// periodically, so its memory does not grow with the number of findings.
    pub fn evict_results(&mut self) {
        results::limit_cached_results(self);
        self.trigger_lru_eviction();
    }

    /// The errors in all rule files. A file with an error is not part of any rule set.
    pub fn list_rule_errors(&self) -> Vec<RuleError> {
        let entries = Project::get(self).rule_entries(self);
        let compilations = entries.iter().map(|&entry| rules::compile_rule_file(self, entry));
        compilations.filter_map(|compilation| compilation.as_ref().err()).flatten().cloned().collect()
    }

    /// The compiled rule files of the language with the index `language`.
    pub fn list_rule_files(&self, language: usize) -> Vec<Arc<RuleFile>> {
        rules::list_rule_files(self, self.get_language_key(language)).iter().map(|file| file.0.clone()).collect()
    }

    pub fn list_all_rule_files(&self) -> impl Iterator<Item = Arc<RuleFile>> {
        (0..self.get_languages().len()).flat_map(|language| self.list_rule_files(language))
    }

    pub fn get_rule_set(&self, language: usize) -> &RuleSet {
        rules::build_rule_set(self, self.get_language_key(language))
    }

    /// The source at `path.path`. The first call for a path determines its language and `read_as`.
    pub fn get_source(&self, path: &SourcePath) -> Source {
        let file = self.get_file(&path.path);
        let language = self.get_language_key(path.language);
        let create = || Source::new(self, file, language, path.read_as.clone());
        *self.lock_inputs().sources.entry(file).or_insert_with(create)
    }

    pub fn get_path(&self, source: Source) -> &Path {
        source.file(self).path(self)
    }

    pub fn get_language_index(&self, source: Source) -> usize {
        source.language(self).index(self)
    }

    pub fn get_source_language(&self, source: Source) -> &Language {
        self.get_language(source.language(self))
    }

    /// The text of a file in memory, or else the current content on disk.
    pub fn read_text(&self, path: &Path) -> io::Result<Text> {
        self.read_file(self.get_file(path))
    }

    /// The text to which `result` refers. It is not kept, so this fails if the file has changed since.
    pub fn read_result_text(&self, source: Source, result: &FileResult) -> io::Result<Text> {
        let text = self.read_text(self.get_path(source))?;
        if result.fingerprint == Some(Fingerprint::of(&text)) { Ok(text) } else { Err(changed_on_disk()) }
    }

    pub fn get_file_system(&self) -> &dyn FileSystem {
        &*self.shared.services.file_system
    }

    /// The language of `source` with the content `text`, which may differ from the one that its extension gives.
    pub fn detect_language(&self, source: Source, text: &Text) -> &Language {
        self.get_language(SourceParser::new(self, source, text).context.language)
    }

    /// The project's files that the compiler reads for `source`, in dependency order.
    pub fn list_dependencies(&self, source: Source) -> Vec<PathBuf> {
        let context = LanguageContext { db: self, language: source.language(self) };
        self.get_source_language(source).bridge.dependencies(self.get_path(source), &context)
    }

    pub fn check_source(&self, source: Source) -> &Arc<FileResult> {
        results::check_source(self, source)
    }

    /// The result for `source` with the content `text`, without the edits in `exclusions`. It is not cached.
    pub fn check_text(&self, source: Source, text: &Text, exclusions: &EditExclusions) -> FileResult {
        results::check_text(self, source, text, exclusions)
    }

    /// Parses `text` as the content of `source`, and calls `inspect` with the nodes in `span`.
    pub fn inspect_span<T>(
        &self,
        source: Source,
        text: &Text,
        span: Span,
        inspect: impl FnOnce(&RuleSet, &Scene) -> T,
    ) -> Result<T, SyntaxError> {
        let parser = SourceParser::new(self, source, text);
        let rules = rules::build_rule_set(self, parser.context.language);
        let scene = Scene::new(rules, self.get_path(source), text, &parser, span)?;
        Ok(inspect(rules, &scene))
    }

    /// Parses `text` as the content of `source` and calls `inspect`, unless `is_relevant` rejects its searchable text.
    pub fn inspect_text<T>(
        &self,
        source: Source,
        text: &Text,
        is_relevant: impl FnOnce(&dyn Bridge, &[u8]) -> bool,
        inspect: impl FnOnce(&dyn Bridge, &Document) -> T,
    ) -> Result<Option<T>, SyntaxError> {
        let text = &with_line_feeds(text);
        let path = self.get_path(source);
        let parser = SourceParser::new(self, source, text);
        let bridge = &*rules::build_rule_set(self, parser.context.language).get_language().bridge;
        if !is_relevant(bridge, &bridge.searchable(text, parser.detect_dialect(bridge, path, text)?)) {
            return Ok(None);
        }
        let tree = parser.parse_file(bridge, path, text)?;
        Ok(Some(inspect(bridge, &Document::new(path, bridge, &tree).within(&parser.context))))
    }

    /// Every path that a query has read or tried to read, as it was spelled.
    pub fn list_known_paths(&self) -> Vec<PathBuf> {
        self.lock_inputs().files.keys().cloned().collect()
    }

    /// The count never decreases.
    pub fn count_known_paths(&self) -> usize {
        self.lock_inputs().files.len()
    }

    fn with_storage(storage: salsa::Storage<Database>, services: Services) -> Database {
        let shared = Arc::new(SharedState { services, inputs: Mutex::default() });
        let database = Database { storage, shared, shared_cache: Arc::default(), tracks_dependencies: true };
        let keys = (0..database.get_languages().len()).map(|index| LanguageKey::new(&database, index)).collect();
        Project::new(&database, keys, Vec::new(), Vec::new(), Arc::new(NoToolchain));
        database
    }

    fn get_file(&self, path: &Path) -> File {
        let create = || File::new(self, path.to_owned(), FileContent::OnDisk);
        *self.lock_inputs().files.entry(path.to_owned()).or_insert_with(create)
    }

    fn get_rule_entry(&self, path: &RulePath) -> RuleEntry {
        let create = || RuleEntry::new(self, path.clone());
        *self.lock_inputs().rule_entries.entry(path.clone()).or_insert_with(create)
    }

    fn get_language_key(&self, index: usize) -> LanguageKey {
        Project::get(self).languages(self)[index]
    }

    fn lock_inputs(&self) -> MutexGuard<'_, InputTable> {
        self.shared.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Environment for Database {
    fn get_language(&self, key: LanguageKey) -> &Language {
        &self.get_languages()[key.index(self)]
    }

    fn read_file(&self, file: File) -> io::Result<Text> {
        match file.content(self) {
            FileContent::InMemory(text) => Ok(text.clone()),
            FileContent::OnDisk => self.shared.services.file_system.read_file(file.path(self)),
        }
    }

    fn read_dependency(&self, path: &Path) -> Option<Text> {
        let file = self.get_file(path);
        self.lock_inputs().dependencies.insert(file);
        let is_on_disk = matches!(file.content(self), FileContent::OnDisk);
        if is_on_disk && !self.shared.services.file_system.is_regular_file(path) {
            return None;
        }
        self.read_file(file).ok()
    }

    fn is_symlink(&self, path: &Path) -> bool {
        self.shared.services.file_system.is_symlink(path)
    }

    fn compile_rules(&self, path: &RulePath) -> Compilation {
        self.shared.services.rule_compiler.compile(path, self.get_languages(), &|path| self.read_text(path))
    }

    fn get_shared_cache(&self) -> &SharedCache {
        &self.shared_cache
    }

    fn tracks_dependencies(&self) -> bool {
        self.tracks_dependencies
    }
}
