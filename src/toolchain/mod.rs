//! The compilers: their command lines, their flags for each file, and their preprocessor.

pub mod build;
pub mod compiler;
pub mod options;
mod preprocessor;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use build::{BuildFlags, UnknownBuild};
pub use preprocessor::find_rejected_options;
use rwc_matcher::project::{CompilerDefaults, CompilerFlags, Toolchain};

/// The compilers that the environment names, with the flags of one build.
pub struct InstalledToolchain(Arc<dyn BuildFlags>);

impl InstalledToolchain {
    pub fn for_build(build: Arc<dyn BuildFlags>) -> Arc<dyn Toolchain> {
        Arc::new(InstalledToolchain(build))
    }

    pub fn without_flags() -> Arc<dyn Toolchain> {
        InstalledToolchain::for_build(Arc::new(UnknownBuild))
    }
}

impl Toolchain for InstalledToolchain {
    fn get_include_directories(&self, file: &Path) -> Arc<[PathBuf]> {
        self.0.get_include_directories(file)
    }

    fn get_flags(&self, file: &Path) -> Option<Arc<CompilerFlags>> {
        self.0.get_flags(file)
    }

    fn get_compiler_defaults(&self, flags: &CompilerFlags) -> Arc<CompilerDefaults> {
        preprocessor::get_compiler_defaults(flags)
    }

    fn preprocess(&self, path: &Path, source: &[u8], flags: &CompilerFlags) -> io::Result<Vec<u8>> {
        preprocessor::preprocess(path, source, flags)
    }
}
