//! The record of one transaction on disk.
//!
//! A journal is a file in a directory `.rwc-journal`, locked for as long as its process lives. It has these lines:
//!
//! ```text
//! rwc journal 1
//! file OLD NEW PATH    written before the file is staged; OLD and NEW are fingerprints, or `-` for an absent file
//! skip INDEX           the `file` line with this index is not part of the commit
//! commit
//! ```
//!
//! The names of an entry's staged file and backup derive from its target, and both are beside it. So a journal that came
//! with an untrusted project cannot move files between directories.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::io_tasks::run_io_tasks;
use bstr::ByteSlice;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use rustc_hash::FxHashSet;
use rwc_project::file_system::Fingerprint;

pub const JOURNAL_DIRECTORY: &str = ".rwc-journal";
const HEADER: &str = "rwc journal 1\n";

pub struct Journal {
    path: PathBuf,
    file: File,
    /// The directory that contains [`JOURNAL_DIRECTORY`]. Targets are stored relative to it, so it can be moved.
    root: PathBuf,
    entries: Vec<Entry>,
    skipped_indices: FxHashSet<usize>,
    is_committed: bool,
}

/// The change of one file.
#[derive(Clone)]
pub struct Entry {
    pub index: usize,
    pub target: PathBuf,
    /// The new content, until it is renamed to `target`. For a deletion it is empty.
    pub staged_path: PathBuf,
    /// `None` stands for an absent file.
    pub old: Option<Fingerprint>,
    pub new: Option<Fingerprint>,
}

impl Entry {
    pub fn get_backup_path(&self) -> PathBuf {
        self.staged_path.with_added_extension("old")
    }

    pub fn get_directory(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// Gives the target its new content.
    pub fn apply(&self) -> io::Result<()> {
        if self.new.is_some() {
            return fs::rename(&self.staged_path, &self.target);
        }
        fs::remove_file(&self.target)?;
        fs::remove_file(&self.staged_path)
    }

    /// Undoes [`apply`](Self::apply).
    pub fn restore(&self) -> io::Result<()> {
        match self.old {
            Some(_) => fs::rename(self.get_backup_path(), &self.target),
            None => fs::remove_file(&self.target),
        }
    }
}

impl Journal {
    /// Creates an empty journal under `root`, which is an absolute path.
    pub fn create(root: &Path) -> io::Result<Journal> {
        /// Another run removes the directory if it is empty, and removes a journal that is not locked yet.
        const MAX_ATTEMPTS: usize = 100;
        let mut attempts = std::iter::repeat_with(|| Journal::try_create(root)).take(MAX_ATTEMPTS);
        let is_final = |result: &io::Result<_>| !matches!(result, Err(error) if error.kind() == ErrorKind::NotFound);
        attempts.find(is_final).unwrap_or_else(|| Err(ErrorKind::NotFound.into()))
    }

    fn try_create(root: &Path) -> io::Result<Journal> {
        let directory = root.join(JOURNAL_DIRECTORY);
        match fs::create_dir(&directory) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
        let create_file = |path: &Path| File::options().append(true).create_new(true).open(path);
        let (file, path) = tempfile::Builder::new().prefix("").make_in(&directory, create_file)?.keep()?;
        // Not every file system has locks.
        _ = file.lock();
        fs::metadata(&path)?;
        let mut journal = Journal::new(path, file, root);
        match journal.file.write_all(HEADER.as_bytes()) {
            Ok(()) => Ok(journal),
            Err(error) => {
                journal.remove();
                Err(error)
            }
        }
    }

    /// Reads the journal at `path` under `root`. Returns `None` if its process is still running or has just finished.
    pub fn open_abandoned(root: &Path, path: &Path) -> io::Result<Option<Journal>> {
        let mut file = match File::options().read(true).append(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
            return Ok(None);
        }
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let mut journal = Journal::new(path.to_owned(), file, root);
        // The process may have died in the middle of a line.
        let complete_lines = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
        let records = complete_lines.strip_prefix(HEADER).or(complete_lines.is_empty().then_some(""));
        match records.and_then(|records| records.lines().try_for_each(|line| journal.parse_record(line))) {
            Some(()) => Ok(Some(journal)),
            None => Err(io::Error::new(ErrorKind::InvalidData, "it is not a journal of this version of rwc")),
        }
    }

    pub fn get_path(&self) -> &Path {
        &self.path
    }

    pub fn is_committed(&self) -> bool {
        self.is_committed
    }

    /// The entries that are part of the commit.
    pub fn list_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !self.skipped_indices.contains(&entry.index))
    }

    pub fn add_entry(
        &mut self,
        target: &Path,
        old: Option<Fingerprint>,
        new: Option<Fingerprint>,
    ) -> io::Result<Entry> {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');
        let stored_path = target.strip_prefix(&self.root).unwrap_or(target);
        let encoded_path = percent_encode(stored_path.as_os_str().as_encoded_bytes(), ESCAPED);
        let record = format!("file {} {} {encoded_path}\n", format_fingerprint(old), format_fingerprint(new));
        self.file.write_all(record.as_bytes())?;
        Ok(self.push_entry(target.to_owned(), old, new).clone())
    }

    /// Commits the entries with `indices`, whose staged files and backups are complete.
    pub fn write_commit_record(&mut self, indices: &FxHashSet<usize>) -> io::Result<()> {
        self.skipped_indices = (0..self.entries.len()).filter(|index| !indices.contains(index)).collect();
        let skip_records: String = self.skipped_indices.iter().map(|index| format!("skip {index}\n")).collect();
        self.sync_directories()?;
        self.file.write_all((skip_records + "commit\n").as_bytes())?;
        if self.needs_ordering() {
            self.file.sync_data()?;
        }
        self.is_committed = true;
        Ok(())
    }

    /// Whether the commit has several steps. A single rename is atomic by itself, even across a power failure.
    pub fn needs_ordering(&self) -> bool {
        self.entries.len() > 1
    }

    /// Makes the files that were created and renamed so far survive a power failure.
    pub fn sync_directories(&self) -> io::Result<()> {
        if !self.needs_ordering() || !cfg!(unix) {
            return Ok(());
        }
        let own_directories = self.path.ancestors().skip(1).take(2);
        let directories: FxHashSet<_> = self.list_entries().map(Entry::get_directory).chain(own_directories).collect();
        run_io_tasks(&Vec::from_iter(directories), |directory| {
            match File::open(directory).and_then(|it| it.sync_all()) {
                // Some file systems cannot synchronise a directory, and a directory may be writable but not readable.
                Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::PermissionDenied) => Ok(()),
                result => result,
            }
        })
    }

    /// Blocks until no other run commits under the same root. The lock is released when the result is dropped.
    pub fn lock_directory(&self) -> Option<File> {
        let directory = File::open(self.path.parent()?).ok()?;
        directory.lock().ok().map(|()| directory)
    }

    /// Removes the staged files, the backups and the journal itself.
    pub fn remove(self) {
        // Each entry has at most one of the two files left after a commit, so the errors mean nothing.
        _ = run_io_tasks(&self.entries, |entry| {
            fs::remove_file(&entry.staged_path).and(fs::remove_file(entry.get_backup_path()))
        });
        _ = fs::remove_file(&self.path);
        // On NFS, a removed file stays in its directory until it is closed.
        drop(self.file);
        _ = fs::remove_dir(self.root.join(JOURNAL_DIRECTORY));
    }

    fn new(path: PathBuf, file: File, root: &Path) -> Journal {
        let root = root.to_owned();
        Journal { path, file, root, entries: Vec::new(), skipped_indices: FxHashSet::default(), is_committed: false }
    }

    fn push_entry(&mut self, target: PathBuf, old: Option<Fingerprint>, new: Option<Fingerprint>) -> &Entry {
        let index = self.entries.len();
        let id = self.path.file_name().map(OsStr::to_string_lossy).unwrap_or_default();
        let staged_path = target.with_file_name(format!(".rwc-{id}-{index}"));
        self.entries.push(Entry { index, target, staged_path, old, new });
        &self.entries[index]
    }

    fn parse_record(&mut self, line: &str) -> Option<()> {
        match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["file", old, new, path] => {
                let path: Vec<u8> = percent_decode_str(path).collect();
                let target = self.root.join(path.to_path().ok()?);
                self.push_entry(target, parse_fingerprint(old)?, parse_fingerprint(new)?);
            }
            ["skip", index] => _ = self.skipped_indices.insert(index.parse().ok()?),
            ["commit"] => self.is_committed = true,
            _ => return None,
        }
        Some(())
    }
}

fn format_fingerprint(fingerprint: Option<Fingerprint>) -> String {
    fingerprint.map_or("-".to_owned(), |Fingerprint(hash)| format!("{hash:016x}"))
}

/// The outer `None` is a syntax error.
fn parse_fingerprint(text: &str) -> Option<Option<Fingerprint>> {
    if text == "-" { Some(None) } else { u64::from_str_radix(text, 16).ok().map(Fingerprint).map(Some) }
}
