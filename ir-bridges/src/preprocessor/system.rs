//! The include directories and predefined macros of the C compiler. It is run only when an analysis needs them.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rwc_matcher::project::{CompilerDefaults, CompilerFlags, CompilerProgram, ProjectContext, ProjectQuery, Toolchain};

use super::HostLanguage;
use super::command_line::merge_configurations;
use super::location::PREDEFINED_FILE;
use super::macros::MacroFile;

/// The C or C++ compiler with the flags of one file, except for those that define macros or find headers.
pub struct SystemCompiler {
    language: &'static dyn HostLanguage,
    toolchain: Arc<dyn Toolchain>,
    /// There is at least one.
    commands: Vec<CompilerFlags>,
    configuration: OnceLock<Configuration>,
}

/// Both fields are empty if there is no compiler.
struct Configuration {
    defaults: Arc<CompilerDefaults>,
    predefined_macros: MacroFile,
}

#[derive(PartialEq, Eq, Hash)]
struct SystemCompilerQuery {
    language: &'static dyn HostLanguage,
    commands: Vec<CompilerFlags>,
}

impl ProjectQuery for SystemCompilerQuery {
    type Answer = SystemCompiler;

    fn compute(&self, project: &dyn ProjectContext) -> SystemCompiler {
        SystemCompiler {
            language: self.language,
            toolchain: project.get_toolchain().clone(),
            commands: self.commands.clone(),
            configuration: OnceLock::new(),
        }
    }
}

impl SystemCompiler {
    /// The compiler for the result of [`select_search_flags`]. Returns `None` if `language` has no system headers.
    pub fn for_header_search(
        language: &'static dyn HostLanguage,
        search_flags: &CompilerFlags,
        project: &dyn ProjectContext,
    ) -> Option<Arc<SystemCompiler>> {
        let create_query = || SystemCompilerQuery { language, commands: vec![search_flags.clone()] };
        language.has_system_headers().then(|| project.query(create_query()))
    }

    /// Returns `None` if the compiler is missing or rejects `flags`.
    pub fn with_flags(
        language: &'static dyn HostLanguage,
        flags: &CompilerFlags,
        project: &dyn ProjectContext,
    ) -> Option<Arc<SystemCompiler>> {
        let mut commands: Vec<_> = flags.list_commands().map(CompilerFlags::without_macros_and_headers).collect();
        commands.dedup();
        let compiler = project.query(SystemCompilerQuery { language, commands });
        let accepts_flags = !compiler.get_predefined_macros().header.index.directives.is_empty();
        accepts_flags.then_some(compiler)
    }

    pub fn get_include_directories(&self) -> &[PathBuf] {
        &self.get_configuration().defaults.include_directories
    }

    /// These include the macros that flags such as `-std` and `-march` imply, but not those of `-D`.
    pub fn get_predefined_macros(&self) -> &MacroFile {
        &self.get_configuration().predefined_macros
    }

    fn get_configuration(&self) -> &Configuration {
        self.configuration.get_or_init(|| {
            let defaults = self.toolchain.get_compiler_defaults(&self.commands[0]);
            let get_macros = |flags| self.toolchain.get_compiler_defaults(flags).predefined_macros.to_vec();
            let configurations: Vec<_> = self.commands.iter().map(get_macros).collect();
            let is_rejected = configurations.iter().any(Vec::is_empty);
            let directives = if is_rejected { Vec::new() } else { merge_configurations(&configurations) };
            let predefined_macros = MacroFile::new(self.language, PREDEFINED_FILE, Arc::new(directives));
            Configuration { defaults, predefined_macros }
        })
    }
}

/// The part of `flags` that decides where the system headers are.
pub fn select_search_flags(flags: &CompilerFlags) -> CompilerFlags {
    let mut search_flags = CompilerFlags { language: None, ..flags.without_macros_and_headers() };
    search_flags.options.retain(|option| option == "-nostdinc");
    if let CompilerProgram::Unavailable(_) = search_flags.compiler {
        search_flags.compiler = CompilerProgram::Default;
    }
    search_flags
}
