//! Stages the changes of a run from any thread, and commits them together.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use rwc_project::change_set::FileUpdate;
use rwc_project::file_system::Fingerprint;

use super::interruption::{self, CleanupGuard, lock_mutex};
use super::io_tasks::run_io_tasks;
use super::journal::{Entry, Journal};
use super::recovery::revert_commit;
use super::staging::{StagedFile, Target, describe_creation_error};
use crate::paths::resolved;
use crate::report::text::shown_path;
use crate::report::{FileReport, format_count};

/// If it is dropped without a commit, or a signal ends the process, its temporary files are removed.
pub struct Transaction {
    /// The directory under which the journal is created.
    root: PathBuf,
    /// It is created when the first file is staged.
    journal: Arc<Mutex<Option<Journal>>>,
    changes: Mutex<Vec<StagedChange>>,
    /// The first error after which no change may be committed.
    fatal_error: Mutex<Option<anyhow::Error>>,
    _cleanup: CleanupGuard,
}

/// Describes the updates for one source.
pub struct ChangeInfo {
    /// The path with which errors are reported.
    pub subject: PathBuf,
    pub edit_count: usize,
    /// If the change cannot be made, no other may be. Otherwise it is skipped.
    pub is_required: bool,
}

struct StagedChange {
    info: ChangeInfo,
    files: Vec<StagedFile>,
}

impl Transaction {
    /// The journal is kept in the nearest common directory of `paths`, where a later run on them finds it.
    pub fn new<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Transaction {
        let journal = Arc::<Mutex<Option<Journal>>>::default();
        let shared_journal = journal.clone();
        let cleanup =
            CleanupGuard::new(move || lock_mutex(&shared_journal).take().into_iter().for_each(Journal::remove));
        let root = find_common_directory(paths);
        Transaction { root, journal, changes: Mutex::default(), fatal_error: Mutex::default(), _cleanup: cleanup }
    }

    /// Stages all of `updates` or none. After an error that affects other changes, [`has_failed`](Self::has_failed) is
    /// true.
    pub fn stage_change(&self, updates: &[FileUpdate], info: ChangeInfo) -> Result<()> {
        let stage = |update| interruption::defer_signals(|| self.stage_file(update)).map_err(|error| (update, error));
        match updates.iter().map(stage).collect() {
            Ok(files) => {
                lock_mutex(&self.changes).push(StagedChange { info, files });
                Ok(())
            }
            Err((update, error)) => {
                if info.is_required || is_out_of_space(&error) {
                    self.abort(&update.path, &error);
                }
                Err(describe_error(&info, &update.path, error))
            }
        }
    }

    /// Prevents the commit, because `path` cannot be written.
    pub fn abort(&self, path: &Path, error: &io::Error) {
        lock_mutex(&self.fatal_error).get_or_insert_with(|| anyhow!("cannot write {}: {error}", shown_path(path)));
    }

    pub fn has_failed(&self) -> bool {
        lock_mutex(&self.fatal_error).is_some()
    }

    /// Makes the staged changes. Returns those that were skipped because their files changed in the meantime; `report`
    /// has their errors.
    pub fn commit(self, report: &mut FileReport) -> Result<Vec<ChangeInfo>> {
        if let Some(error) = lock_mutex(&self.fatal_error).take() {
            return Err(error.context("no file was changed"));
        }
        let mut changes = std::mem::take(&mut *lock_mutex(&self.changes));
        // Concurrent runs then meet at their first common file.
        changes.sort_by(|left, right| left.info.subject.cmp(&right.info.subject));
        let _directory_lock = lock_mutex(&self.journal).as_ref().and_then(Journal::lock_directory);
        interruption::defer_signals(|| {
            let Some(journal) = lock_mutex(&self.journal).take() else { return Ok(Vec::new()) };
            commit_changes(journal, changes, report)
        })
    }

    fn stage_file(&self, update: &FileUpdate) -> io::Result<StagedFile> {
        let target = Target::open(update)?;
        let entry = self.add_journal_entry(update, &target.path)?;
        target.stage(update, entry)
    }

    fn add_journal_entry(&self, update: &FileUpdate, target: &Path) -> io::Result<Entry> {
        let old = update.old.as_ref().map(|text| Fingerprint::of(text));
        let new = update.new.as_deref().map(Fingerprint::of);
        let mut slot = lock_mutex(&self.journal);
        let journal = match &mut *slot {
            Some(journal) => journal,
            None => {
                // The common directory of several paths may not be writable, but that of a target must be.
                let created = Journal::create(&self.root).or_else(|_| Journal::create(&target.with_file_name("")));
                slot.insert(created.map_err(|error| describe_creation_error(&update.path, &error))?)
            }
        };
        journal.add_entry(target, old, new)
    }
}

fn commit_changes(
    mut journal: Journal,
    mut changes: Vec<StagedChange>,
    report: &mut FileReport,
) -> Result<Vec<ChangeInfo>> {
    let prepared = remove_conflicting_changes(&mut changes, report).and_then(|skipped| {
        write_commit_record(&mut journal, &changes)?;
        Ok(skipped)
    });
    let skipped = match prepared {
        Ok(skipped) => skipped,
        Err(error) => {
            journal.remove();
            return Err(error.context("no file was changed"));
        }
    };
    let files: Vec<_> = changes.iter().flat_map(|change| &change.files).collect();
    if let Err(error) = files.iter().try_for_each(|file| file.replace_target().with_context(|| describe_target(file))) {
        revert_commit(journal).with_context(|| format!("{error:#}"))?;
        return Err(error.context("no file was changed"));
    }
    interruption::update_signal_message(format!("all changes were written to {}", format_count(files.len(), "file")));
    // If the renames may not be durable, the journal stays, and the next run verifies them.
    if journal.sync_directories().is_ok() {
        journal.remove();
    }
    for file in files.iter().filter(|file| file.has_other_hard_links()) {
        report.warn(&file.path, "it had other hard links; it is now a file of its own");
    }
    Ok(skipped)
}

/// Removes the changes with a file that another program has changed since it was staged.
fn remove_conflicting_changes(changes: &mut Vec<StagedChange>, report: &mut FileReport) -> Result<Vec<ChangeInfo>> {
    let mut skipped = Vec::new();
    for change in std::mem::take(changes) {
        match change.files.iter().find_map(|file| Some((file, file.check_target().err()?))) {
            None => changes.push(change),
            Some((file, error)) if change.info.is_required => return Err(error).context(describe_target(file)),
            Some((file, error)) => {
                let error = describe_error(&change.info, &file.path, error);
                report.fail(&change.info.subject, format_args!("not rewritten: {error:#}"));
                skipped.push(change.info);
            }
        }
    }
    Ok(skipped)
}

fn write_commit_record(journal: &mut Journal, changes: &[StagedChange]) -> Result<()> {
    let files: Vec<_> = changes.iter().flat_map(|change| &change.files).collect();
    if journal.needs_ordering() {
        let back_up = |file: &&StagedFile| {
            file.create_backup().with_context(|| format!("cannot back up {}", shown_path(&file.path)))
        };
        run_io_tasks(&files, back_up)?;
    }
    let indices = files.iter().map(|file| file.entry.index).collect();
    journal.write_commit_record(&indices).with_context(|| format!("cannot write {}", shown_path(journal.get_path())))
}

/// An error is reported with the path of the subject, so it names only another file.
fn describe_error(info: &ChangeInfo, path: &Path, error: io::Error) -> anyhow::Error {
    let error = anyhow::Error::new(error);
    if path == info.subject { error } else { error.context(format!("cannot write {}", shown_path(path))) }
}

fn describe_target(file: &StagedFile) -> String {
    format!("cannot write {}", shown_path(&file.path))
}

fn is_out_of_space(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

fn find_common_directory<'p>(paths: impl IntoIterator<Item = &'p Path>) -> PathBuf {
    let find_common_ancestor = |mut ancestor: PathBuf, path: PathBuf| {
        while !path.starts_with(&ancestor) && ancestor.pop() {}
        ancestor
    };
    let mut directory =
        paths.into_iter().map(resolved).reduce(find_common_ancestor).unwrap_or_else(|| resolved(".".as_ref()));
    while !directory.is_dir() && directory.pop() {}
    directory
}

#[cfg(test)]
mod tests {
    use std::fs;

    use rwc_matcher::term::Text;

    use super::*;

    fn stage(directory: &Path, changes: &[(&str, Option<&str>, &str)], is_required: bool) -> Transaction {
        let transaction = Transaction::new([directory]);
        for &(name, old, new) in changes {
            let path = directory.join(name);
            let update =
                FileUpdate { path: path.clone(), old: old.map(|old| Text::new(old.into())), new: Some(new.into()) };
            transaction.stage_change(&[update], ChangeInfo { subject: path, edit_count: 1, is_required }).unwrap();
        }
        transaction
    }

    #[test]
    fn a_change_whose_file_was_written_after_staging_is_skipped() {
        let directory = tempfile::tempdir().unwrap();
        for (old, new) in [(None, "one"), (Some("one"), "two")] {
            let [first, second] = [new, "six"].map(|new| stage(directory.path(), &[("t.c", old, new)], false));
            assert_eq!(first.commit(&mut FileReport::default()).unwrap().len(), 0);
            assert_eq!(second.commit(&mut FileReport::default()).unwrap().len(), 1);
            assert_eq!(fs::read_to_string(directory.path().join("t.c")).unwrap(), new);
        }
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_conflict_in_a_required_change_prevents_all_changes() {
        let directory = tempfile::tempdir().unwrap();
        let transaction = stage(directory.path(), &[("a.c", None, "a"), ("b.c", None, "b")], true);
        fs::write(directory.path().join("b.c"), "other").unwrap();

        let error = transaction.commit(&mut FileReport::default()).err().unwrap();

        assert!(format!("{error:#}").starts_with("no file was changed: cannot write "), "{error:#}");
        assert_eq!(fs::read_to_string(directory.path().join("b.c")).unwrap(), "other");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }
}
