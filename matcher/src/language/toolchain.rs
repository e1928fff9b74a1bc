//! What analyses ask of the project's compilers. The implementation, which starts processes, is in the command line.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub trait Toolchain: Send + Sync {
    /// The directories that are searched for the headers of `file`, after its own directory and those of `-iquote`, and
    /// before the system's.
    fn get_include_directories(&self, _file: &Path) -> Arc<[PathBuf]> {
        Arc::default()
    }

    /// `None` unless a compilation database covers `file`.
    fn get_flags(&self, _file: &Path) -> Option<Arc<CompilerFlags>> {
        None
    }

    /// The macros and include directories that are built into the C or C++ compiler when it is called with `flags`.
    fn get_compiler_defaults(&self, _flags: &CompilerFlags) -> Arc<CompilerDefaults> {
        Arc::default()
    }

    /// Runs the C preprocessor on `source`, as if that were the content of `path`.
    fn preprocess(&self, _path: &Path, _source: &[u8], _flags: &CompilerFlags) -> io::Result<Vec<u8>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "no C preprocessor is configured"))
    }
}

impl std::fmt::Debug for dyn Toolchain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Toolchain")
    }
}

/// A project without compilers and without known flags.
pub struct NoToolchain;

impl Toolchain for NoToolchain {}

/// The flags that affect how a source is read. None of them loads code or writes a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CompilerFlags {
    pub compiler: CompilerProgram,
    /// The name of the language in which the file is compiled.
    pub language: Option<&'static str>,
    /// Each is one word, in its canonical spelling.
    pub options: Vec<String>,
    /// The options that name a file or a directory, such as `-I`. A path is relative only if it must be searched.
    pub paths: Vec<(&'static str, PathBuf)>,
    /// The flags of the other commands that compile the same file.
    pub alternatives: Vec<CompilerFlags>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum CompilerProgram {
    /// The compiler that the environment names.
    #[default]
    Default,
    /// The words that start the compiler.
    Command(Vec<String>),
    /// The build uses the compiler with this name, which is not run. So its predefined macros are unknown.
    Unavailable(String),
}

impl CompilerFlags {
    /// These flags, followed by their alternatives.
    pub fn list_commands(&self) -> impl Iterator<Item = &CompilerFlags> {
        std::iter::once(self).chain(&self.alternatives)
    }

    /// The paths that all commands pass to `option`, in order.
    pub fn list_common_paths(&self, option: &str) -> impl Iterator<Item = &PathBuf> {
        let is_common = |entry| self.alternatives.iter().all(|other| other.paths.contains(entry));
        self.paths.iter().filter(move |&entry| entry.0 == option && is_common(entry)).map(|(_, path)| path)
    }

    /// The flags of the first command that decide the compiler's own macros and directories. Most files share them.
    pub fn without_macros_and_headers(&self) -> CompilerFlags {
        let options = self.options.iter().filter(|option| !option.starts_with("-D") && !option.starts_with("-U"));
        let paths = self.paths.iter().filter(|(option, _)| option.ends_with("sysroot"));
        CompilerFlags {
            compiler: self.compiler.clone(),
            language: self.language,
            options: options.cloned().collect(),
            paths: paths.cloned().collect(),
            alternatives: Vec::new(),
        }
    }
}

/// Both fields are empty if the compiler is missing or rejects the flags.
#[derive(Debug, Default)]
pub struct CompilerDefaults {
    pub include_directories: Vec<PathBuf>,
    /// One `#define` line for each predefined macro.
    pub predefined_macros: Arc<Vec<u8>>,
}
