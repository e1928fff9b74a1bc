//! Finds the translation units that must be compiled to check the changed files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::project::CompilerFlags;
use rwc_project::database::{Database, Source, SourcePath};

use super::VerificationMode;
use crate::paths::resolved;
use crate::toolchain::build::BuildFlags;
use crate::toolchain::compiler::Compiler;
use crate::workspace::Workspace;
use crate::workspace::sources::language_of;

/// The files whose edits are verified. Other structures refer to them by index.
pub struct ChangedFiles {
    files: Vec<ChangedFile>,
    indices: FxHashMap<PathBuf, usize>,
}

pub struct ChangedFile {
    pub source: Source,
    /// The real path.
    pub path: PathBuf,
}

impl ChangedFiles {
    pub fn new(database: &Database, sources: impl Iterator<Item = Source>) -> ChangedFiles {
        let files: Vec<_> =
            sources.map(|source| ChangedFile { source, path: resolved(database.get_path(source)) }).collect();
        let indices = files.iter().enumerate().map(|(index, file)| (file.path.clone(), index)).collect();
        ChangedFiles { files, indices }
    }

    pub fn find_index(&self, real_path: &Path) -> Option<usize> {
        self.indices.get(real_path).copied()
    }
}

impl std::ops::Deref for ChangedFiles {
    type Target = [ChangedFile];

    fn deref(&self) -> &[ChangedFile] {
        &self.files
    }
}

/// A file that is compiled by itself, with one of its commands.
pub struct TranslationUnit {
    /// The real path.
    pub path: PathBuf,
    pub compiler: Compiler,
    pub flags: CompilerFlags,
    /// The real paths of the project's files that it reads.
    pub dependencies: Arc<[PathBuf]>,
    /// The indices of the changed files that it reads. Without any, it is compiled only for its modules.
    pub changed_files: Vec<usize>,
    /// The indices of the units whose modules it uses, directly or indirectly, in ascending order.
    pub module_suppliers: Vec<usize>,
}

/// Each unit comes after its module suppliers.
pub fn find_affected_units(
    workspace: &Workspace,
    mode: VerificationMode,
    files: &ChangedFiles,
) -> Vec<TranslationUnit> {
    let mut search = UnitSearch {
        workspace,
        files,
        real_paths: FxHashMap::default(),
        units: Vec::new(),
        unit_indices: FxHashMap::default(),
        visited: FxHashSet::default(),
    };
    let compiles_without_flags = mode == VerificationMode::Always;
    for source in search.list_candidates() {
        let path = workspace.database.get_path(source);
        if workspace.build.has_command(path) || (compiles_without_flags && !is_header(path)) {
            search.add_if_affected(source);
        }
    }
    // A header that no unit includes is compiled by itself.
    let covered: FxHashSet<_> = search.units.iter().flat_map(|unit| unit.changed_files.clone()).collect();
    for (_, file) in files.iter().enumerate().filter(|(index, _)| compiles_without_flags && !covered.contains(index)) {
        search.add_if_affected(file.source);
    }
    search.units
}

/// The compiler for the language of `source`. A `.h` file may be C or C++, depending on its content.
pub fn find_compiler(database: &Database, source: Source) -> Option<Compiler> {
    let path = database.get_path(source);
    let text = is_header(path).then(|| database.read_text(path).ok()).flatten();
    let language = text.map_or(database.get_source_language(source), |text| database.detect_language(source, &text));
    Compiler::for_language(language.bridge.name())
}

struct UnitSearch<'s> {
    workspace: &'s Workspace,
    files: &'s ChangedFiles,
    /// A cache, because most units include the same headers.
    real_paths: FxHashMap<PathBuf, PathBuf>,
    units: Vec<TranslationUnit>,
    unit_indices: FxHashMap<PathBuf, usize>,
    /// The real paths of the units that are added or being added. Modules may use each other in a cycle.
    visited: FxHashSet<PathBuf>,
}

impl UnitSearch<'_> {
    /// The sources that may read a changed file.
    fn list_candidates(&self) -> Vec<Source> {
        let Workspace { database, build, sources, .. } = self.workspace;
        let is_shared = |file: &ChangedFile| {
            is_header(&file.path) || find_compiler(database, file.source) == Some(Compiler::Fortran)
        };
        let has_shared_file = self.files.iter().any(is_shared);
        let mut candidates: Vec<_> = self.files.iter().map(|file| file.source).collect();
        if has_shared_file {
            candidates.extend(sources);
        }
        let mut compilation_databases: Vec<_> =
            self.files.iter().filter_map(|file| build.database_for(&file.path)).collect();
        compilation_databases.sort_by(|left, right| left.path.cmp(&right.path));
        compilation_databases.dedup_by(|left, right| Arc::ptr_eq(left, right));
        for compilation_database in &compilation_databases {
            let unity_files = self.files.iter().flat_map(|file| compilation_database.list_unity_files(&file.path));
            candidates.extend(unity_files.filter_map(|path| self.get_source(path)));
            // A changed file that the build does not compile may be included by one that it does, whatever its extension.
            if has_shared_file || self.files.iter().any(|file| !compilation_database.has_command(&file.path)) {
                candidates
                    .extend(compilation_database.list_files().into_iter().filter_map(|path| self.get_source(path)));
            }
        }
        candidates
    }

    fn add_if_affected(&mut self, source: Source) {
        let path = self.get_real_path(self.workspace.database.get_path(source));
        if self.visited.contains(&path) {
            return;
        }
        let dependencies = self.workspace.database.list_dependencies(source);
        if !self.find_changed_files(&path, &dependencies).is_empty() {
            self.add_unit(source, path, &dependencies);
        }
    }

    fn add_unit(&mut self, source: Source, path: PathBuf, dependencies: &[PathBuf]) {
        let Some(compiler) = find_compiler(&self.workspace.database, source) else { return };
        self.visited.insert(path.clone());
        let modules = dependencies.iter().filter(|path| compiler == Compiler::Fortran && !is_header(path));
        let mut module_suppliers: Vec<_> = modules.filter_map(|path| self.add_module_supplier(path)).collect();
        module_suppliers.sort_unstable();
        let changed_files = self.find_changed_files(&path, dependencies);
        let dependencies: Arc<[_]> = dependencies.iter().map(|path| self.get_real_path(path)).collect();
        self.unit_indices.insert(path.clone(), self.units.len());
        for mut flags in self.collect_commands(&path) {
            let compiler = flags.language.and_then(Compiler::for_language).unwrap_or(compiler);
            flags.language = Some(compiler.get_language_name());
            self.units.push(TranslationUnit {
                path: path.clone(),
                compiler,
                flags,
                dependencies: dependencies.clone(),
                changed_files: changed_files.clone(),
                module_suppliers: module_suppliers.clone(),
            });
            // All units write their module files to one directory, so a second command would overwrite them.
            if compiler == Compiler::Fortran {
                break;
            }
        }
    }

    /// Returns the index of the unit.
    fn add_module_supplier(&mut self, path: &Path) -> Option<usize> {
        let real_path = self.get_real_path(path);
        if !self.visited.contains(&real_path) {
            let source = self.get_source(path)?;
            self.add_unit(source, real_path.clone(), &self.workspace.database.list_dependencies(source));
        }
        self.unit_indices.get(&real_path).copied()
    }

    fn find_changed_files(&mut self, real_path: &Path, dependencies: &[PathBuf]) -> Vec<usize> {
        let files = self.files;
        let read_files = dependencies.iter().filter_map(|path| files.find_index(&self.get_real_path(path)));
        files.find_index(real_path).into_iter().chain(read_files).collect()
    }

    fn collect_commands(&self, path: &Path) -> Vec<CompilerFlags> {
        let build = &self.workspace.build;
        let database_flags = build.get_flags(path);
        let directories = match database_flags {
            Some(_) => build.header_folders.clone(),
            None => build.get_include_directories(path),
        };
        let mut flags = database_flags.map(Arc::unwrap_or_clone).unwrap_or_default();
        let mut commands = std::mem::take(&mut flags.alternatives);
        commands.insert(0, flags);
        for command in &mut commands {
            command.paths.splice(0..0, directories.iter().map(|directory| ("-I", resolved(directory))));
        }
        commands
    }

    fn get_real_path(&mut self, path: &Path) -> PathBuf {
        self.real_paths.entry(path.to_owned()).or_insert_with(|| resolved(path)).clone()
    }

    fn get_source(&self, path: &Path) -> Option<Source> {
        let database = &self.workspace.database;
        let language = language_of(path.extension().and_then(OsStr::to_str)?, database.get_languages(), |_| true)?;
        Some(database.get_source(&SourcePath { path: path.to_owned(), language, read_as: None }))
    }
}

fn is_header(path: &Path) -> bool {
    const HEADER_EXTENSIONS: [&str; 11] = ["h", "hh", "hp", "hpp", "hxx", "h++", "tcc", "inl", "inc", "fi", "fh"];
    path.extension()
        .is_none_or(|extension| HEADER_EXTENSIONS.iter().any(|header| extension.eq_ignore_ascii_case(header)))
}
