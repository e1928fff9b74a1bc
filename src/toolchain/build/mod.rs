//! What is known about how the project is compiled: the folders that `-I` names, and its compilation databases.
//! A database is looked for, and read, only when a question needs it.

mod database;
pub mod response;
mod unity;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use database::{CompilationDatabase, is_precompiled_header};
use rustc_hash::FxHashMap;
use rwc_matcher::project::CompilerFlags;
pub use unity::list_included_names;

use crate::paths::resolved;

const DATABASE_PLACES: [&str; 2] = ["compile_commands.json", "build/compile_commands.json"];

/// The flags with which each file is compiled. The methods are those of `Toolchain`.
pub trait BuildFlags: Send + Sync {
    fn get_include_directories(&self, _file: &Path) -> Arc<[PathBuf]> {
        Arc::default()
    }

    fn get_flags(&self, _file: &Path) -> Option<Arc<CompilerFlags>> {
        None
    }
}

pub struct UnknownBuild;

impl BuildFlags for UnknownBuild {}

pub struct ProjectBuild {
    pub header_folders: Arc<[PathBuf]>,
    /// The database that is nearest to each folder, by the folder's path as it was given and as it really is.
    nearest: Mutex<FxHashMap<PathBuf, Option<Arc<CompilationDatabase>>>>,
}

impl ProjectBuild {
    pub fn new(header_folders: &[PathBuf]) -> ProjectBuild {
        ProjectBuild { header_folders: header_folders.into(), nearest: Mutex::default() }
    }

    /// That in the file's folder or in the nearest one above it, or in a `build` folder there.
    pub fn database_for(&self, file: &Path) -> Option<Arc<CompilationDatabase>> {
        let folder = file.with_file_name(".");
        if let Some(known) = self.nearest().get(&folder) {
            return known.clone();
        }
        let (real, mut nearest) = (fs::canonicalize(&folder).ok()?, self.nearest());
        let mut found = None;
        for above in real.ancestors().collect::<Vec<_>>().into_iter().rev() {
            let own = || DATABASE_PLACES.iter().map(|place| above.join(place)).find(|path| path.is_file());
            let look = || own().map(|path| Arc::new(CompilationDatabase::at(path))).or(found);
            found = nearest.entry(above.to_owned()).or_insert_with(look).clone();
        }
        nearest.insert(folder, found.clone());
        found
    }

    /// Whether a compilation database has a command that compiles `file` by itself.
    pub fn has_command(&self, file: &Path) -> bool {
        self.database_for(file).is_some_and(|database| database.has_command(&resolved(file)))
    }

    /// Those that have been found so far.
    pub fn databases(&self) -> Vec<Arc<CompilationDatabase>> {
        let mut databases: Vec<_> = self.nearest().values().flatten().cloned().collect();
        databases.sort_by(|left, right| left.path.cmp(&right.path));
        databases.dedup_by(|left, right| left.path == right.path);
        databases
    }

    fn nearest(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Option<Arc<CompilationDatabase>>>> {
        self.nearest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The flags of one call of the compiler, which hold for all its files.
pub struct OneCommand(pub Arc<CompilerFlags>);

impl BuildFlags for OneCommand {
    fn get_include_directories(&self, _file: &Path) -> Arc<[PathBuf]> {
        list_include_directories(&self.0).cloned().collect()
    }

    fn get_flags(&self, _file: &Path) -> Option<Arc<CompilerFlags>> {
        Some(self.0.clone())
    }
}

impl BuildFlags for ProjectBuild {
    /// A file that the database does not list, such as a header, has the folders of all that it does.
    fn get_include_directories(&self, file: &Path) -> Arc<[PathBuf]> {
        let Some(database) = self.database_for(file) else { return self.header_folders.clone() };
        let own = self.get_flags(file).map(|flags| list_include_directories(&flags).cloned().collect::<Vec<_>>());
        self.header_folders
            .iter()
            .chain(own.as_deref().unwrap_or_else(|| database.get_include_directories()))
            .cloned()
            .collect()
    }

    fn get_flags(&self, file: &Path) -> Option<Arc<CompilerFlags>> {
        self.database_for(file)?.get_flags(&fs::canonicalize(file).ok()?)
    }
}

/// The directories that all commands of `flags` search for `#include <name>` before the system's, in order.
fn list_include_directories(flags: &CompilerFlags) -> impl Iterator<Item = &PathBuf> {
    let list_system_directories = || flags.list_common_paths("-isystem").chain(flags.list_common_paths("-idirafter"));
    // The compiler ignores `-I` for a system directory.
    let is_user_directory = move |directory: &&PathBuf| list_system_directories().all(|other| other != *directory);
    flags.list_common_paths("-I").filter(is_user_directory).chain(flags.list_common_paths("-isystem"))
}
