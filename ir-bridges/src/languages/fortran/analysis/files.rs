//! The other Fortran files of the project: the sources of the run, and the files that they include. Each is parsed on
//! first use.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::bridge::{self, Syntax};
use rwc_matcher::project::{FileSummary, ProjectContext, ProjectFile, ProjectQuery};
use rwc_matcher::term::{Kind, NodeId, Text, Tree};
use rwc_matcher::{Analysis, Document};

use crate::kinds::{INCLUDE, MACRO_DEFINITION, STRING};
use crate::languages::fortran::kinds::{COMMAND, KEYWORD};
use crate::languages::fortran::structure::keyword_of;
use crate::preprocessor::includes::{HeaderOrigin, IncludeKind, SearchPath};

pub type Name = Box<[u8]>;
pub type Files = Vec<Arc<FortranFile>>;

pub struct FortranFile {
    pub syntax: Arc<dyn Syntax>,
    pub path: PathBuf,
    pub text: Text,
    tree: OnceLock<Option<Tree>>,
}

impl FileSummary for FortranFile {
    fn compute(ProjectFile { path, text, syntax }: ProjectFile) -> FortranFile {
        FortranFile { syntax, path, text, tree: OnceLock::new() }
    }
}

impl FortranFile {
    pub fn load(path: &Path, project: &dyn ProjectContext) -> Option<Arc<FortranFile>> {
        project.get_summary(path)
    }

    /// Finds the file `name` for `includer`, which is the compiled file `source` or a file that `source` includes. The
    /// directory of `source` is searched before the include directories.
    pub fn find_included(
        source: &Path,
        includer: &Path,
        name: &[u8],
        project: &dyn ProjectContext,
    ) -> Option<Arc<FortranFile>> {
        let mut directories = project.get_toolchain().get_include_directories(source).to_vec();
        if includer.parent() != source.parent() {
            directories.insert(0, source.with_file_name(""));
        }
        let search_path = SearchPath { project_directories: &directories, system_directories: &[] };
        let load = |path: &Path, _| FortranFile::load(path, project);
        search_path.find_file(
            (includer, HeaderOrigin::Project),
            name.to_path().ok()?,
            IncludeKind::Quoted,
            project,
            load,
        )
    }

    /// Parses the file without caching the tree.
    pub fn parse(&self) -> Option<Tree> {
        bridge::parse(&*self.syntax, &self.path, self.text.clone()).ok()
    }

    /// The cached tree. `source` determines the source form: it is this file, or the file that includes it.
    pub fn get_tree(&self, source: &Path) -> Option<&Tree> {
        self.tree.get_or_init(|| bridge::parse(&*self.syntax, source, self.text.clone()).ok()).as_ref()
    }
}

/// Returns the file name if `statement` is an `include` statement or an `#include` directive.
pub fn get_included_name(tree: &Tree, statement: NodeId) -> Option<&[u8]> {
    let quoted_name = match tree.kind(statement) {
        INCLUDE => statement,
        COMMAND if tree.kind(NodeId(statement.0 - 1)) == STRING && keyword_of(tree, statement) == b"include" => {
            NodeId(statement.0 - 1)
        }
        _ => return None,
    };
    let (&opening, rest) = tree.text(quoted_name).split_first()?;
    let closing = if opening == b'<' { b'>' } else { opening };
    Some(rest.split_once_str(&[closing]).map_or(rest, |(name, _)| name))
}

/// Whether `name` is a header of MPI, OpenMP or OpenACC. It contains only explicit declarations, even if it is not found.
pub fn is_library_header(name: &[u8]) -> bool {
    matches!(name, b"mpif.h" | b"omp_lib.h" | b"openacc_lib.h")
}

/// The `include` statements and `#include` directives of a document, in order.
struct IncludeStatements(Vec<NodeId>);

impl Analysis for IncludeStatements {
    fn compute(document: &Document) -> IncludeStatements {
        let tree = document.tree();
        IncludeStatements(tree.subtree(tree.root()).filter(|&node| get_included_name(tree, node).is_some()).collect())
    }
}

/// The `include` statements and `#include` directives inside `scope`.
pub fn list_includes(document: &Document, scope: NodeId) -> Vec<NodeId> {
    let statements = &document.analysis::<IncludeStatements>().0;
    let extent = document.tree().extent(scope);
    let first_index = statements.partition_point(|node| node.0 < *extent.start());
    statements[first_index..].iter().copied().take_while(|node| extent.contains(&node.0)).collect()
}

/// The files that some statements include, directly or through other files.
#[derive(Default)]
pub struct IncludedFiles {
    pub files: Files,
    /// The name of a file that was not found.
    pub missing: Option<Name>,
}

impl IncludedFiles {
    pub fn collect(document: &Document, statements: impl Iterator<Item = NodeId>) -> IncludedFiles {
        let mut included = IncludedFiles::default();
        let mut visited_texts = FxHashSet::default();
        let names = statements.filter_map(|statement| get_included_name(document.tree(), statement));
        let mut pending: Vec<_> = names.map(|name| (document.path.to_owned(), Name::from(name))).collect();
        while let Some((includer, name)) = pending.pop() {
            let Some(file) = FortranFile::find_included(document.path, &includer, &name, document.project) else {
                included.missing = Some(name);
                continue;
            };
            if visited_texts.insert(file.text.clone())
                && let Some(tree) = file.get_tree(document.path)
            {
                let names = tree.kinds().filter_map(|(node, _)| get_included_name(tree, node));
                pending.extend(names.map(|name| (file.path.clone(), name.into())));
                included.files.push(file);
            }
        }
        included
    }

    /// A file that contains the identifier `name` outside its macro definitions.
    pub fn find_file_with(&self, includer: &Document, name: &[u8]) -> Option<&Arc<FortranFile>> {
        let contains_name = |tree: &Tree| {
            let mut occurrences = tree.kinds().filter(|&(node, kind)| kind == Kind::ATOM && tree.text(node) == name);
            occurrences.any(|(node, _)| tree.ancestors(node).all(|outer| tree.kind(outer) != MACRO_DEFINITION))
        };
        self.files.iter().find(|file| file.get_tree(includer.path).is_some_and(contains_name))
    }
}

/// For each identifier and each argument keyword, the sources of the run that contain it.
#[derive(PartialEq, Eq, Hash)]
pub struct IdentifierIndex;

impl ProjectQuery for IdentifierIndex {
    type Answer = FxHashMap<(Kind, Name), Files>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let mut index = Self::Answer::default();
        for file in project.list_sources().iter().filter_map(|path| FortranFile::load(path, project)) {
            let Some(tree) = file.parse() else { continue };
            let nodes = tree.kinds().filter(|&(_, kind)| matches!(kind, Kind::ATOM | KEYWORD));
            let names: FxHashSet<_> =
                nodes.map(|(node, kind)| (kind, tree.text(NodeId(*tree.extent(node).start())))).collect();
            for (kind, name) in names {
                index.entry((kind, name.into())).or_default().push(file.clone());
            }
        }
        index
    }
}

impl IdentifierIndex {
    /// The files other than `document` that contain `name`. `kind` is `ATOM` or `KEYWORD`.
    pub fn find_files(document: &Document, kind: Kind, name: &[u8]) -> Files {
        let index = document.project.query(IdentifierIndex);
        let files = index.get(&(kind, name.into())).into_iter().flatten();
        files.filter(|file| file.path != document.path).cloned().collect()
    }
}
