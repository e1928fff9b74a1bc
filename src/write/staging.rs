//! Writes the new content of one file beside it, and later moves it into place unless another program changed the file.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rwc_project::change_set::FileUpdate;
use rwc_project::file_system::{changed_on_disk, read_stream};

use super::attributes;
use super::journal::Entry;
use crate::report::text::shown_path;

pub const NOT_REGULAR: &str = "it is not a regular file; use --diff, or `-` for standard input";

/// The file that an update replaces, verified to have the expected content.
pub struct Target {
    /// Symbolic links are resolved, so that they survive the replacement.
    pub path: PathBuf,
    existing: Option<(File, Metadata)>,
}

pub struct StagedFile {
    pub entry: Entry,
    /// The path as the user named it.
    pub path: PathBuf,
    /// The state of the target when its content was verified.
    metadata: Option<Metadata>,
}

/// Fails if a transaction would be unable to replace the file at `path`.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let real_path = fs::canonicalize(path)?;
    check_lock_result(open_for_replacement(&real_path)?.try_lock_shared())?;
    attributes::check_directory_access(real_path.parent().unwrap_or(&real_path))
        .map_err(|error| describe_creation_error(path, &error))
}

pub fn describe_creation_error(path: &Path, error: &io::Error) -> io::Error {
    let directory = shown_path(&path.with_file_name("."));
    let directory = directory.strip_suffix('.').filter(|it| !it.is_empty()).unwrap_or("./");
    io::Error::new(error.kind(), format!("cannot create a temporary file in `{directory}`: {}", error.kind()))
}

impl Target {
    pub fn open(update: &FileUpdate) -> io::Result<Target> {
        let Some(expected_text) = &update.old else {
            let directory = fs::canonicalize(update.path.with_file_name("."))?;
            return Ok(Target { path: directory.join(update.path.file_name().unwrap_or_default()), existing: None });
        };
        let path = fs::canonicalize(&update.path)?;
        let file = open_for_replacement(&path)?;
        let metadata = file.metadata()?;
        // The lock is released at once, because another hard link to the file may be staged concurrently.
        check_lock_result(file.try_lock_shared())?;
        _ = file.unlock();
        if read_stream(&file)? != *expected_text {
            return Err(changed_on_disk());
        }
        Ok(Target { path, existing: Some((file, metadata)) })
    }

    /// Writes the staged file of `entry`, with the attributes of the target.
    pub fn stage(self, update: &FileUpdate, entry: Entry) -> io::Result<StagedFile> {
        let mut options = attributes::create_options(self.existing.is_some());
        let created = options.write(true).create_new(true).open(&entry.staged_path);
        let mut file = created.map_err(|error| describe_creation_error(&update.path, &error))?;
        file.write_all(update.new.as_deref().unwrap_or_default())?;
        if let Some((original, metadata)) = &self.existing {
            attributes::copy_attributes(original, metadata, &file)?;
        }
        // A network file system reports a full disk or an exceeded quota only here.
        file.sync_data()?;
        Ok(StagedFile { entry, path: update.path.clone(), metadata: self.existing.map(|(_, metadata)| metadata) })
    }
}

impl StagedFile {
    pub fn has_other_hard_links(&self) -> bool {
        self.entry.new.is_some() && self.metadata.as_ref().is_some_and(attributes::has_other_hard_links)
    }

    /// Fails if another program has changed the target since it was staged.
    pub fn check_target(&self) -> io::Result<()> {
        let is_unchanged = match &self.metadata {
            Some(expected) => attributes::is_unchanged(expected, &fs::metadata(&self.entry.target)?),
            None => self.entry.target.symlink_metadata().is_err(),
        };
        if is_unchanged { Ok(()) } else { Err(changed_on_disk()) }
    }

    /// For a new file the backup is empty. It proves that the journal may delete the target.
    pub fn create_backup(&self) -> io::Result<()> {
        let backup_path = self.entry.get_backup_path();
        if self.metadata.is_none() {
            return File::create_new(backup_path).map(drop);
        }
        fs::hard_link(&self.entry.target, &backup_path).or_else(|_| {
            // Not every file system has hard links.
            fs::copy(&self.entry.target, &backup_path)?;
            File::open(&backup_path)?.sync_data()
        })
    }

    pub fn replace_target(&self) -> io::Result<()> {
        // The lock keeps two runs from both replacing the same old content.
        let open_target = |_| File::options().write(true).open(&self.entry.target);
        let locked_file = self.metadata.as_ref().map(open_target).transpose()?;
        locked_file.iter().try_for_each(|file| check_lock_result(file.try_lock()))?;
        self.check_target()?;
        self.entry.apply()
    }
}

fn open_for_replacement(path: &Path) -> io::Result<File> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other(NOT_REGULAR));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only; make it writable, or exclude it"));
    }
    // A rename would also replace a file that this user is not allowed to write.
    File::options().read(true).write(true).open(path)
}

fn check_lock_result(result: Result<(), TryLockError>) -> io::Result<()> {
    match result {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another program has locked it; run again")),
        // Not every file system has locks.
        _ => Ok(()),
    }
}
