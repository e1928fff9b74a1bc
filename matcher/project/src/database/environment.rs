//! What queries need from the database beside its inputs.

use std::error::Error;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rwc_matcher::bridge::Language;
use rwc_matcher::ir::RuleFile;
use rwc_matcher::project::SharedCache;
use rwc_matcher::term::Text;

use super::inputs::{File, LanguageKey, RulePath};

/// An error in a rule file. Its concrete type is that of the [`RuleCompiler`].
pub type RuleError = Arc<dyn Error + Send + Sync>;

/// A rule file, compiled once for each of its languages, with the name of that language.
pub type Compilation = Result<Vec<(&'static str, Arc<RuleFile>)>, Vec<RuleError>>;

pub trait RuleCompiler: Send + Sync {
    /// Every file, including `file` itself, must be read through `read`, which records the dependency.
    fn compile(&self, file: &RulePath, languages: &[Language], read: &dyn Fn(&Path) -> io::Result<Text>)
    -> Compilation;
}

#[salsa::db]
pub trait Environment: salsa::Database {
    fn get_language(&self, key: LanguageKey) -> &Language;

    fn read_file(&self, file: File) -> io::Result<Text>;

    /// Reads a file for a project query. Returns `None` if it is not a readable text file.
    fn read_dependency(&self, path: &Path) -> Option<Text>;

    fn is_symlink(&self, path: &Path) -> bool;

    fn compile_rules(&self, path: &RulePath) -> Compilation;

    fn get_shared_cache(&self) -> &SharedCache;

    fn tracks_dependencies(&self) -> bool;
}
