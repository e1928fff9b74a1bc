//! A temporary image of the file system in which some files have other contents.
//!
//! Each directory on the path to such a file is a real directory, with symbolic links to its other entries. So every
//! relative path that a compiler follows, also through `..`, ends at the overlay's version of a file. An
//! absolute path in an `#include`, as in a unity file or a precompiled header of CMake, is redirected to the overlay.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::term::Text;
use rwc_project::file_system::read_file;

use crate::paths::resolved;
use crate::toolchain::build::{is_precompiled_header, list_included_names};
use crate::write::interruption::{TemporaryDirectory, defer_signals};

pub struct OverlayDirectory {
    _temporary_directory: TemporaryDirectory,
    /// The image of the file system's root.
    root: PathBuf,
    /// The directory in which the compiler runs and writes its module files.
    pub working_directory: PathBuf,
}

impl OverlayDirectory {
    /// `files` are the real paths that may be written. Relative paths may start at `search_directories`.
    pub fn new(files: &FxHashSet<&Path>, search_directories: &FxHashSet<&Path>) -> io::Result<OverlayDirectory> {
        let temporary_directory = TemporaryDirectory::new("rwc-")?;
        let base = fs::canonicalize(temporary_directory.get_path())?;
        let overlay = OverlayDirectory {
            _temporary_directory: temporary_directory,
            root: base.join("root"),
            working_directory: base.join("work"),
        };
        fs::create_dir(&overlay.working_directory)?;
        let existing_directories = search_directories.iter().copied().filter(|directory| directory.is_dir());
        let innermost_directories = files.iter().filter_map(|file| file.parent()).chain(existing_directories);
        let directories: FxHashSet<_> = innermost_directories.flat_map(Path::ancestors).collect();
        for directory in &directories {
            defer_signals(|| fs::create_dir_all(overlay.map_path(directory)))?;
            for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
                let path = entry.path();
                // The compiler would prefer a precompiled header to the new text of that header.
                let is_replaced = directories.contains(path.as_path()) || files.contains(path.as_path());
                if !is_replaced && !is_precompiled_header(&path) {
                    create_link(overlay.find_link_target(&entry, &directories)?, overlay.map_path(&path))?;
                }
            }
        }
        Ok(overlay)
    }

    /// `file` must be one of the files for which the overlay was created. Any other path links to the original.
    pub fn write_file(&self, file: &Path, text: &[u8]) -> io::Result<()> {
        let path = self.map_path(file);
        if path.is_symlink() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let redirect = |(range, name): (Range<usize>, &Path)| Patch {
            span: range.into(),
            text: self.map_path(&resolved(name)).into_os_string().into_encoded_bytes(),
        };
        let patches: Vec<_> = list_absolute_includes(text).map(redirect).collect();
        fs::write(path, apply_patches(text, &patches))
    }

    /// The path in the overlay for `real_path`.
    pub fn map_path(&self, real_path: &Path) -> PathBuf {
        if !real_path.has_root() {
            return real_path.to_owned();
        }
        let components = real_path.components().filter(|component| matches!(component, Component::Normal(_)));
        self.root.join(components.collect::<PathBuf>())
    }

    /// The real path for `path`, as it appears in a message of the compiler.
    pub fn unmap_path(&self, path: &Path) -> PathBuf {
        let path = fs::canonicalize(self.working_directory.join(path)).unwrap_or_else(|_| path.to_owned());
        path.strip_prefix(&self.root).map_or(path.clone(), |relative| Path::new("/").join(relative))
    }

    /// If `entry` is itself a link into one of the overlay's `directories`, its image must point to the overlay.
    fn find_link_target(&self, entry: &DirEntry, directories: &FxHashSet<&Path>) -> io::Result<PathBuf> {
        if entry.file_type()?.is_symlink()
            && let Ok(real_path) = fs::canonicalize(entry.path())
            && real_path.parent().is_some_and(|parent| directories.contains(parent))
        {
            return Ok(self.map_path(&real_path));
        }
        Ok(entry.path())
    }
}

/// The text of `file`, if it has an `#include` that must be redirected, so that the overlay needs a copy of it.
pub fn read_if_redirected(file: &Path) -> Option<Text> {
    read_file(file).ok().filter(|text| list_absolute_includes(text).next().is_some())
}

fn list_absolute_includes(text: &[u8]) -> impl Iterator<Item = (Range<usize>, &Path)> {
    let names = list_included_names(text).filter_map(|range| Some((range.clone(), text[range].to_path().ok()?)));
    names.filter(|(_, name)| name.is_absolute())
}

#[cfg(unix)]
use std::os::unix::fs::symlink as create_link;

#[cfg(not(unix))]
fn create_link(_: PathBuf, _: PathBuf) -> io::Result<()> {
    Err(io::Error::new(ErrorKind::Unsupported, "results can be verified only on Unix"))
}
