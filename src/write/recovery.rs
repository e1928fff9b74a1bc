//! Finishes the transactions of runs that were killed.
//!
//! The decision is based on the contents of the files, because the user may have edited or restored some of them since.
//! Each step leaves a state from which recovery can start again.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;
use rwc_project::file_system::Fingerprint;

use super::interruption::defer_signals;
use super::journal::{Entry, JOURNAL_DIRECTORY, Journal};
use crate::paths::{make_relative, resolved};
use crate::report::text::shown_path;
use crate::report::{FileReport, format_count};

/// The state of one entry of a committed journal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryState {
    /// The target has the old content, and the staged file exists.
    Pending,
    /// The target has the new content, and can be restored.
    Applied,
    /// The target has the old content or was edited before the commit reached it. It cannot be given the new content.
    OnlyOld,
    /// The target has the new content without a backup, or was edited after the commit reached it.
    OnlyNew,
}

/// The directories with journals that may concern a run on `roots` with the files `sources`.
pub fn find_journal_directories<'p>(
    roots: impl IntoIterator<Item = &'p Path>,
    sources: impl IntoIterator<Item = &'p Path>,
) -> Vec<PathBuf> {
    let roots: Vec<_> = roots.into_iter().chain([Path::new(".")]).map(resolved).collect();
    let mut candidates = FxHashSet::default();
    for path in roots.iter().map(PathBuf::as_path).chain(sources.into_iter().filter_map(|source| source.parent())) {
        path.ancestors().take_while(|&directory| candidates.insert(directory)).for_each(drop);
    }
    let directories = candidates.into_iter().map(|directory| directory.join(JOURNAL_DIRECTORY));
    let mut directories: Vec<_> = directories.filter(|it| it.is_dir()).map(|it| resolved(&it)).collect();
    directories.sort();
    directories.dedup();
    directories
}

/// Completes or reverts each abandoned transaction in `directories`, and says so in `report`. Returns whether any
/// file may have changed.
pub fn recover_interrupted_runs(directories: &[PathBuf], report: &mut FileReport) -> Result<bool> {
    let journals = open_abandoned_journals(directories)?;
    let has_commits = journals.iter().any(Journal::is_committed);
    for journal in journals {
        let directory = journal.get_path().with_file_name("");
        let message = defer_signals(|| recover_journal(journal))?;
        report.warn(make_relative(directory.components().as_path()), message);
    }
    // A run may have been killed between creating the directory and creating its journal.
    directories.iter().for_each(|directory| _ = fs::remove_dir(directory));
    Ok(has_commits)
}

/// For a command that writes nothing: warns of each commit that was interrupted.
pub fn report_interrupted_runs(directories: &[PathBuf], report: &mut FileReport) {
    for journal in open_abandoned_journals(directories).unwrap_or_default().iter().filter(|it| it.is_committed()) {
        let message = "an earlier run was interrupted while it wrote files, so some may still have their old content; \
                       the next `rwc apply` completes or reverts that run";
        report.warn(make_relative(journal.get_path()), message);
    }
}

/// Restores the targets of `journal` after an error in the middle of its commit.
pub fn revert_commit(journal: Journal) -> Result<()> {
    let entries = inspect_entries(&journal)?;
    if let Some((entry, _)) = entries.iter().find(|(_, state)| *state == EntryState::OnlyNew) {
        let path = shown_path(&entry.target);
        bail!("the run is partly made, because {path} changed again and cannot be restored; see the next `rwc apply`");
    }
    restore_entries(&journal, &entries)?;
    journal.remove();
    Ok(())
}

fn open_abandoned_journals(directories: &[PathBuf]) -> Result<Vec<Journal>> {
    let mut journals = Vec::new();
    for directory in directories {
        let root = directory.parent().unwrap_or(directory);
        let files = fs::read_dir(directory).into_iter().flatten().flatten();
        for path in files.filter(|file| file.file_type().is_ok_and(|it| it.is_file())).map(|file| file.path()) {
            match Journal::open_abandoned(root, &path) {
                // It belongs to another user.
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
                opened => journals.extend(opened.with_context(|| {
                    format!("cannot read the journal {}; remove it if no run was interrupted", shown_path(&path))
                })?),
            }
        }
    }
    Ok(journals)
}

/// Returns the message for the user.
fn recover_journal(journal: Journal) -> Result<String> {
    if !journal.is_committed() {
        journal.remove();
        return Ok("an earlier run was interrupted before it changed any file; its temporary files were removed".into());
    }
    let entries = inspect_entries(&journal)?;
    let find_target = |expected| {
        entries.iter().find(|(_, state)| *state == expected).map(|(it, _)| shown_path(make_relative(&it.target)))
    };
    let file_count = format_count(entries.len(), "file");
    let message = match (find_target(EntryState::OnlyOld), find_target(EntryState::OnlyNew)) {
        (None, _) => {
            complete_entries(&journal, &entries)?;
            format!("an earlier run was interrupted; it is now completed, and has changed {file_count}")
        }
        (Some(conflict), None) => {
            restore_entries(&journal, &entries)?;
            format!(
                "an earlier run was interrupted; it is now reverted in {file_count}, because {conflict} has changed since"
            )
        }
        (Some(only_old), Some(only_new)) => bail!(
            "an earlier run was interrupted, and can be neither completed nor reverted: {only_old} has changed without \
             its edits, and {only_new} has changed with them; check the files that {0} lists, then remove {0}",
            shown_path(journal.get_path())
        ),
    };
    journal.remove();
    Ok(message)
}

fn complete_entries(journal: &Journal, entries: &[(Entry, EntryState)]) -> Result<()> {
    for (entry, _) in entries.iter().filter(|(_, state)| *state == EntryState::Pending) {
        entry
            .apply()
            .with_context(|| format!("cannot complete the interrupted run in {}", shown_path(&entry.target)))?;
    }
    Ok(journal.sync_directories()?)
}

fn restore_entries(journal: &Journal, entries: &[(Entry, EntryState)]) -> Result<()> {
    for (entry, _) in entries.iter().filter(|(_, state)| *state == EntryState::Applied) {
        entry.restore().with_context(|| format!("cannot restore {}", shown_path(&entry.target)))?;
    }
    Ok(journal.sync_directories()?)
}

fn inspect_entries(journal: &Journal) -> Result<Vec<(Entry, EntryState)>> {
    let inspect = |entry: &Entry| {
        let state = inspect_entry(entry).with_context(|| format!("cannot read {}", shown_path(&entry.target)))?;
        Ok((entry.clone(), state))
    };
    journal.list_entries().map(inspect).collect()
}

fn inspect_entry(entry: &Entry) -> io::Result<EntryState> {
    let content = read_fingerprint(&entry.target)?;
    let staged = read_fingerprint(&entry.staged_path)?;
    let can_apply = staged.is_some() && (entry.new.is_none() || staged == entry.new);
    let backup = read_fingerprint(&entry.get_backup_path())?;
    let can_restore = backup.is_some() && (entry.old.is_none() || backup == entry.old);
    Ok(match (content == entry.old, content == entry.new) {
        (true, _) if can_apply => EntryState::Pending,
        (true, _) => EntryState::OnlyOld,
        (_, true) if can_restore => EntryState::Applied,
        (false, false) if staged.is_some() => EntryState::OnlyOld,
        _ => EntryState::OnlyNew,
    })
}

/// Returns `None` unless `path` is a regular file.
fn read_fingerprint(path: &Path) -> io::Result<Option<Fingerprint>> {
    if path.is_file() { fs::read(path).map(|bytes| Some(Fingerprint::of(&bytes))) } else { Ok(None) }
}
