//! Puts a generated text on disk so that `#include "…"` finds what it found from the source, in the text and in every
//! header. Nothing of it outlives the call.
//!
//! The text goes to a scratch folder, and the source's folder is searched first. Headers would search it too, so if
//! it could hide one of theirs, the text goes beside the source instead, under a hidden name. So does that of a source
//! in the current folder.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use tempfile::{TempDir, TempPath};

use super::call::Call;
use super::phases::Generated;
use crate::paths::resolved;
use crate::toolchain::options::SourceLanguage;

const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

pub struct Scratch {
    folder: TempDir,
    files: usize,
}

pub struct Staged {
    pub path: PathBuf,
    /// The source's folder, if the compiler must be told to search it.
    searched: Option<PathBuf>,
    _beside_source: Option<TempPath>,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let folder = tempfile::Builder::new().prefix("rwc-").tempdir();
        Ok(Scratch { folder: folder.context("cannot make a temporary folder; check TMPDIR")?, files: 0 })
    }

    /// A path that has not been given out.
    pub fn file(&mut self, extension: &str) -> PathBuf {
        self.files += 1;
        self.folder.path().join(format!("{}.{extension}", self.files))
    }

    pub fn stage(&mut self, generated: &Generated, call: &Call) -> Result<Staged> {
        let Generated { path, text, .. } = generated;
        let home = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        if let Some(name) = hidden_header(home, call) {
            let (name, home) = (name.display(), home.display());
            let reason =
                || format!("{name} is both in {home} and in another folder of headers, so {home} must be writable");
            return Staged::beside_source(generated).with_context(reason);
        }
        // No flag searches the current folder without putting `./` into the names of its headers.
        if path.parent() == Some(Path::new(""))
            && let Ok(staged) = Staged::beside_source(generated)
        {
            return Ok(staged);
        }
        // So deep that no `../` leads to a folder in which others have files.
        let depth = text.lines().map(|line| line.find_iter("../").count()).max().unwrap_or(0);
        let folder = self.file("source").join("_/".repeat(depth));
        fs::create_dir_all(&folder)?;
        let path = folder.join(path.file_name().unwrap_or_default());
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Staged { path, searched: Some(home.to_owned()), _beside_source: None })
    }
}

impl Staged {
    fn beside_source(Generated { path, text, .. }: &Generated) -> io::Result<Staged> {
        let suffix = Path::new("_").with_extension(path.extension().unwrap_or_default());
        let file = tempfile::Builder::new().prefix(".rwc-").suffix(&suffix).tempfile_in(path.with_file_name("."))?;
        fs::write(&file, text)?;
        let path = path.with_file_name(file.path().file_name().unwrap_or_default());
        Ok(Staged { path, searched: None, _beside_source: Some(file.into_temp_path()) })
    }

    /// What must precede the call's flags. gcc's `-iquote` leaves `#include <…>` alone, but not every compiler has it.
    pub fn search_flags(&self, language: SourceLanguage, is_like_gcc: bool) -> Vec<OsString> {
        let option = if is_like_gcc && !matches!(language, SourceLanguage::Fortran(_)) { "-iquote" } else { "-I" };
        self.searched.iter().flat_map(|folder| [option.into(), folder.into()]).collect()
    }

    /// Gives the unit the name of its source in debug information, as the call's own maps would change that.
    pub fn name_flag(&self, source: &Path, call: &Call) -> OsString {
        let source = source.as_os_str().as_bytes();
        let maps = call.list_joined_values("-fdebug-prefix-map=").chain(call.list_joined_values("-ffile-prefix-map="));
        let mapped = maps.filter_map(|map| {
            let (old, new) = map.rsplit_once_str("=")?;
            Some([new, source.strip_prefix(old)?].concat())
        });
        let name = mapped.last().unwrap_or(source.to_vec());
        OsStr::from_bytes(&[b"-ffile-prefix-map=", self.path.as_os_str().as_bytes(), b"=", &name].concat()).to_owned()
    }
}

/// A name in `home` that a header could so far reach only in another folder.
fn hidden_header(home: &Path, call: &Call) -> Option<PathBuf> {
    let real = resolved(home);
    let directories = call.list_include_directories().chain(SYSTEM_FOLDERS.map(Path::new));
    let others: Vec<_> = directories.take_while(|directory| resolved(directory) != real).collect();
    let may_be_included = |name: &PathBuf| match name.extension() {
        Some(extension) => !["o", "d", "a", "so", "txt", "md", "cmake", "in", "am"].iter().any(|it| extension == *it),
        None => home.join(name).is_dir(),
    };
    let names = fs::read_dir(home).ok()?.flatten().map(|entry| PathBuf::from(entry.file_name()));
    names.filter(may_be_included).find(|name| others.iter().any(|folder| folder.join(name).exists()))
}
