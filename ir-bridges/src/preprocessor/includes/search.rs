//! The include search, for `#include` in every language and for Fortran's `include` statement.

use std::path::{Component, Path, PathBuf};

use rwc_matcher::project::ProjectContext;

use super::HeaderOrigin;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IncludeKind {
    /// `#include "name"` and Fortran's `include` statement, which search the directory of the includer first.
    Quoted,
    /// `#include <name>`.
    Angled,
    /// `#include_next`, which continues the search after the directory in which the includer was found.
    Next,
}

/// The include directories, in the order in which they are searched.
#[derive(Clone, Copy)]
pub struct SearchPath<'s> {
    pub project_directories: &'s [PathBuf],
    pub system_directories: &'s [PathBuf],
}

impl SearchPath<'_> {
    pub const EMPTY: SearchPath<'static> = SearchPath { project_directories: &[], system_directories: &[] };

    pub fn is_empty(self) -> bool {
        self.project_directories.is_empty() && self.system_directories.is_empty()
    }

    /// Calls `load` with each path at which the file at `includer` may find `name`, until it returns a file.
    pub fn find_file<File>(
        self,
        includer: (&Path, HeaderOrigin),
        name: &Path,
        kind: IncludeKind,
        project: &dyn ProjectContext,
        load: impl Fn(&Path, HeaderOrigin) -> Option<File>,
    ) -> Option<File> {
        let (includer_path, includer_origin) = includer;
        if kind == IncludeKind::Quoted
            && let Some(file) = load(&includer_path.with_file_name("").join(name), includer_origin)
        {
            return Some(file);
        }
        let skipped_count = match kind {
            IncludeKind::Next => self.find_directory_index(includer_path, name, project).map_or(0, |index| index + 1),
            IncludeKind::Quoted | IncludeKind::Angled => 0,
        };
        self.list_directories().skip(skipped_count).find_map(|(directory, origin)| load(&directory.join(name), origin))
    }

    /// The index of the directory in which `includer` was found, given the `name` that it includes with `#include_next`.
    fn find_directory_index(self, includer: &Path, name: &Path, project: &dyn ProjectContext) -> Option<usize> {
        self.list_directories().position(|(directory, _)| {
            normalize_path(&directory.join(name), project) == includer
                || includer.parent() == Some(&normalize_path(directory, project))
        })
    }

    fn list_directories(&self) -> impl Iterator<Item = (&PathBuf, HeaderOrigin)> {
        let in_project = self.project_directories.iter().map(|directory| (directory, HeaderOrigin::Project));
        let in_system = self.system_directories.iter().map(|directory| (directory, HeaderOrigin::System));
        in_project.chain(in_system)
    }
}

/// Removes `.` and `..`, so that headers which include each other through `..` are visited only once. A `..` after a
/// symbolic link is kept, because it refers to the parent of the link's target.
pub fn normalize_path(path: &Path, project: &dyn ProjectContext) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() && !project.is_symlink(&normalized) => {
                normalized.pop();
            }
            _ => normalized.push(component),
        }
    }
    normalized
}
