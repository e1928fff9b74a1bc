//! The inputs of the database. All queries are functions of these.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use rwc_matcher::project::Toolchain;
use rwc_matcher::term::Text;

/// A rule file of the run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RulePath {
    pub path: PathBuf,
    /// The command named this file, and not only its directory.
    pub named: bool,
}

/// A source file, and how to read it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePath {
    pub path: PathBuf,
    /// An index into the database's languages.
    pub language: usize,
    /// The extension that determines the dialect, if it is not the extension of `path`.
    pub read_as: Option<OsString>,
}

/// A source, a header or a rule file. It need not exist.
#[salsa::input]
pub struct File {
    pub path: PathBuf,
    pub content: FileContent,
}

/// Where the content of a [`File`] is. Setting the field, even to the same value, invalidates all readers of the file.
#[derive(Clone)]
pub enum FileContent {
    /// The text is read on demand and not kept.
    OnDisk,
    /// The text of an editor, or of standard input.
    InMemory(Text),
}

#[salsa::input]
pub struct Source {
    #[returns(copy)]
    pub(super) file: File,
    #[returns(copy)]
    pub(super) language: LanguageKey,
    pub(super) read_as: Option<OsString>,
}

#[salsa::input]
pub struct LanguageKey {
    #[returns(copy)]
    pub index: usize,
}

#[salsa::input]
pub struct RuleEntry {
    pub path: RulePath,
}

#[salsa::input(singleton)]
pub struct Project {
    pub languages: Vec<LanguageKey>,
    pub rule_entries: Vec<RuleEntry>,
    /// The files of the run.
    pub sources: Vec<Source>,
    pub toolchain: Arc<dyn Toolchain>,
}
