//! The modules of the run's files, and included files. A file is parsed only when one of its modules is asked for.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::bridge::Syntax;
use rwc_matcher::project::{ProjectContext, ProjectQuery};
use rwc_matcher::term::{NodeId, Tree};

use super::table::{Reader, Table};
use crate::analysis::types::Home;
use crate::languages::fortran::analysis::files::{FortranFile, Name, get_included_name};
use crate::languages::fortran::kinds::{UNIT, USE};
use crate::languages::fortran::structure::keyword_of;

/// More includes than this for one scope go round in a circle.
const MOST_INCLUDES: u32 = 500;

/// The word after each `module` that starts a line.
fn module_names(text: &[u8]) -> impl Iterator<Item = Name> {
    text.lines().filter_map(|line| {
        let (keyword, rest) =
            line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start().split_at_checked(6)?;
        let rest = keyword.eq_ignore_ascii_case(b"module").then(|| rest.trim_ascii_start())?;
        let name = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'));
        Some(name.map(u8::to_ascii_lowercase).collect())
    })
}

/// For each module name, the sources that may define it.
#[derive(PartialEq, Eq, Hash)]
struct ModuleFiles;

impl ProjectQuery for ModuleFiles {
    type Answer = FxHashMap<Name, Vec<PathBuf>>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let mut files = Self::Answer::default();
        for summary in project.list_sources().iter().filter_map(|path| FortranFile::load(path, project)) {
            for name in module_names(&summary.text).collect::<FxHashSet<_>>() {
                files.entry(name).or_default().push(summary.path.clone());
            }
        }
        files
    }
}

/// One table for each definition of the module `name`. Several files may define it.
#[derive(PartialEq, Eq, Hash)]
pub struct ModuleTables {
    pub name: Name,
}

impl ProjectQuery for ModuleTables {
    type Answer = Vec<Arc<Table>>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let module_files = project.query(ModuleFiles);
        let paths = module_files.get(&self.name).into_iter().flatten();
        let get_home = |_| Home::Module(self.name.clone().into());
        let mut tables = Vec::new();
        for summary in paths.filter_map(|path| FortranFile::load(path, project)) {
            let Some(tree) = summary.parse() else { continue };
            let read = |module| read_table(&tree, module, &summary.path, &*summary.syntax, &get_home, project);
            tables.extend(modules_in(&tree, &self.name).map(read).map(Arc::new));
        }
        tables
    }
}

/// The files that the file at `path` includes, and the files whose modules it uses.
#[derive(PartialEq, Eq, Hash)]
struct DirectDependencies {
    path: PathBuf,
}

impl ProjectQuery for DirectDependencies {
    type Answer = Vec<PathBuf>;

    fn compute(&self, project: &dyn ProjectContext) -> Vec<PathBuf> {
        let Some(tree) = &FortranFile::load(&self.path, project).and_then(|summary| summary.parse()) else {
            return Vec::new();
        };
        let find_module_file = |name: NodeId| {
            let module_files = project.query(ModuleFiles);
            let paths = module_files.get(tree.text(name))?;
            if paths.contains(&self.path) { None } else { paths.first().cloned() }
        };
        let find_dependency = |node: NodeId| match (tree.kind(node), keyword_of(tree, node)) {
            (USE, _) => find_module_file(USE::get_module(tree, node)?),
            (UNIT, b"submodule") => find_module_file(NodeId(*tree.extent(UNIT::get_attributes(tree, node)?).start())),
            _ => Some(
                FortranFile::find_included(&self.path, &self.path, get_included_name(tree, node)?, project)?
                    .path
                    .clone(),
            ),
        };
        tree.subtree(tree.root()).filter_map(find_dependency).collect()
    }
}

/// The files that a file needs, each after those that it needs itself.
pub fn dependencies(path: &Path, around: &dyn ProjectContext) -> Vec<PathBuf> {
    let mut order = Vec::new();
    let (mut seen, mut open) = (FxHashSet::from_iter([path.to_owned()]), vec![(path.to_owned(), 0)]);
    while let Some((file, next)) = open.pop() {
        match around.query(DirectDependencies { path: file.clone() }).get(next) {
            Some(needed) => open
                .extend([(file, next + 1)].into_iter().chain(seen.insert(needed.clone()).then(|| (needed.clone(), 0)))),
            None => order.push(file),
        }
    }
    order.pop();
    order
}

pub fn modules_in<'t>(tree: &'t Tree, name: &'t [u8]) -> impl Iterator<Item = NodeId> + 't {
    tree.children_reversed(tree.root()).filter(move |&unit| {
        tree.kind(unit) == UNIT
            && keyword_of(tree, unit) == b"module"
            && UNIT::get_name(tree, unit).is_some_and(|own| tree.text(own) == name)
    })
}

/// The table of a scope in the file at `path`, with the declarations of the files that it includes.
pub fn read_table(
    tree: &Tree,
    scope: NodeId,
    path: &Path,
    syntax: &dyn Syntax,
    home: &dyn Fn(NodeId) -> Home,
    around: &dyn ProjectContext,
) -> Table {
    let includer = Includer { path, syntax, around, count: Cell::new(0) };
    let include = |name: &[u8], home, table: &mut Table| includer.include(path, name, home, table);
    Reader { tree, signature: syntax.signature(), home, include: &include }.table(scope)
}

struct Includer<'i> {
    path: &'i Path,
    syntax: &'i dyn Syntax,
    around: &'i dyn ProjectContext,
    count: Cell<u32>,
}

impl Includer<'_> {
    fn include(&self, includer: &Path, name: &[u8], home: Home, table: &mut Table) -> bool {
        let summary = FortranFile::find_included(self.path, includer, name, self.around)
            .filter(|_| self.count.replace(self.count.get() + 1) < MOST_INCLUDES);
        let Some(summary) = summary else { return false };
        let Some(tree) = summary.get_tree(self.path) else { return false };
        let include = |name: &[u8], home, table: &mut Table| self.include(&summary.path, name, home, table);
        Reader { tree, signature: self.syntax.signature(), home: &|_| home.clone(), include: &include }
            .add_all(tree.root(), table);
        true
    }
}
