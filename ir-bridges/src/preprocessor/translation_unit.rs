//! A file together with the headers that it includes.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rwc_matcher::branches::BranchId;
use rwc_matcher::project::ProjectContext;
use rwc_matcher::{Analysis, Document};

use super::command_line::convert_to_directives;
use super::includes::{Header, IncludeTree};
use super::location::{COMMAND_LINE_FILE, PREDEFINED_FILE};
use super::macros::MacroFile;
use super::system::SystemCompiler;
use super::{FileId, HeaderIndex, HostLanguage, Location, MAIN_FILE, MainFile};

/// Which headers belong to a translation unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The headers in the directory of their includer, or in the include directories of the build, and the macros of the
    /// command line.
    Project,
    /// The system headers as well, and the macros of the compiler.
    All,
}

pub struct TranslationUnit {
    pub main_file: Rc<MainFile>,
    pub includes: IncludeTree,
    pub(super) extent: Extent,
    /// The compiler with the flags of the main file, if those are known and accepted.
    pub(super) configured_compiler: Option<Arc<SystemCompiler>>,
    /// The `-D` and `-U` options, if the flags of the main file are known.
    pub(super) command_line: Option<MacroFile>,
    /// Whether the main file is C++, or its flags make the compiler read it so.
    pub(super) is_compiled_as_cpp: bool,
    pub(super) condition_values: RefCell<FxHashMap<(FileId, BranchId), Option<bool>>>,
}

/// Indexed by [`Extent`].
#[derive(Default)]
struct TranslationUnitCache([OnceCell<Rc<TranslationUnit>>; 2]);

impl Analysis for TranslationUnitCache {
    fn compute(_: &Document) -> TranslationUnitCache {
        TranslationUnitCache::default()
    }
}

impl TranslationUnit {
    pub fn of(language: &'static dyn HostLanguage, document: &Document, extent: Extent) -> Rc<TranslationUnit> {
        let create = || Rc::new(TranslationUnit::new(MainFile::of(language, document), extent, document.project));
        document.analysis::<TranslationUnitCache>().0[extent as usize].get_or_init(create).clone()
    }

    fn new(main_file: Rc<MainFile>, extent: Extent, project: &dyn ProjectContext) -> TranslationUnit {
        let mut unit = TranslationUnit {
            is_compiled_as_cpp: main_file.header.index.language.get_name() == "cpp",
            main_file,
            includes: IncludeTree::default(),
            extent,
            configured_compiler: None,
            command_line: None,
            condition_values: RefCell::default(),
        };
        unit.apply_flags(project);
        unit.follow_includes(project);
        if project.tracks_dependencies() {
            let MainFile { header, header_cache, .. } = &*unit.main_file;
            header_cache.record_dependencies(header, &unit.includes.headers, extent, project);
        }
        unit
    }

    fn apply_flags(&mut self, project: &dyn ProjectContext) {
        let header = &self.main_file.header;
        let language = header.index.language;
        let Some(flags) = project.get_toolchain().get_flags(&header.path) else { return };
        self.is_compiled_as_cpp |= flags.language == Some("cpp");
        if language.has_system_headers() && self.extent == Extent::All {
            self.configured_compiler = SystemCompiler::with_flags(language, &flags, project);
        }
        let directives = Arc::new(convert_to_directives(&flags));
        self.command_line = Some(MacroFile::new(language, COMMAND_LINE_FILE, directives));
    }

    /// Whether the flags of the main file are known, and the compiler accepts them.
    pub fn has_configured_compiler(&self) -> bool {
        self.configured_compiler.is_some()
    }

    /// Whether the `-D` and `-U` options decide the conditions of `file`. In C, the main file is edited for all builds,
    /// and so an edit's checks, which use [`Extent::Project`], consider all branches of the headers too.
    pub(super) fn is_configured_by_command_line(&self, file: FileId) -> bool {
        let has_system_headers = self.main_file.header.index.language.has_system_headers();
        self.command_line.is_some() && (!has_system_headers || (self.extent == Extent::All && file != MAIN_FILE))
    }

    /// Whether no other extent adds a header or a macro.
    pub(super) fn has_widest_extent(&self) -> bool {
        self.extent == Extent::All || !self.main_file.header.index.language.has_system_headers()
    }

    /// Returns `None` if the language has no system headers.
    pub(super) fn get_predefined_macros(&self) -> Option<&MacroFile> {
        let compiler = self.configured_compiler.as_ref().or(self.main_file.header_cache.system_compiler.as_ref())?;
        Some(compiler.get_predefined_macros())
    }

    pub fn get_file(&self, file: FileId) -> &Header {
        let macro_file = match file {
            MAIN_FILE => return &self.main_file.header,
            PREDEFINED_FILE => self.get_predefined_macros(),
            COMMAND_LINE_FILE => self.command_line.as_ref(),
            _ => return self.main_file.header_cache.get_header(file),
        };
        &macro_file.expect("the identifier of a pseudo-file comes from that file's own name index").header
    }

    /// Whether every configuration that compiles `premise` also compiles `conclusion`.
    pub fn implies(&self, premise: Location, conclusion: Location) -> bool {
        let branches = &self.get_file(conclusion.file).index.branches;
        self.find_offset_in(conclusion.file, premise).is_some_and(|offset| branches.implies(offset, conclusion.offset))
    }

    /// Whether `location`, or the `#include` that leads to it, is in another branch of a conditional around `other`.
    pub(super) fn are_mutually_exclusive(&self, location: Location, other: Location) -> bool {
        let branches = &self.get_file(other.file).index.branches;
        let offset = self.find_offset_in(other.file, location);
        offset.is_some_and(|offset| branches.are_mutually_exclusive(offset, other.offset))
    }

    /// The offset in `file` of `location`, or of the `#include` that leads to it.
    fn find_offset_in(&self, file: FileId, location: Location) -> Option<u32> {
        Some(self.includes.list_include_chain(location).find(|step| step.file == file)?.offset)
    }
}

/// The headers of the project that the file at `path` may include, directly or indirectly.
pub fn list_project_headers(
    language: &'static dyn HostLanguage,
    path: &Path,
    project: &dyn ProjectContext,
) -> Vec<PathBuf> {
    let Some(index) = HeaderIndex::load(language, path, project) else { return Vec::new() };
    let unit = TranslationUnit::new(Rc::new(MainFile::new(path, index, project)), Extent::Project, project);
    unit.includes.headers.iter().map(|&header| unit.get_file(header).path.clone()).collect()
}
