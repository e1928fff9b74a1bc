//! Writes the user's files. All changes of a run form one transaction: after a signal, a crash or a full disk, they are
//! either all made or all not made.
//!
//! 1. `staging` writes each new content to a hidden file beside its target, and `journal` lists those files.
//! 2. `transaction` backs up the targets and appends the commit record to the journal. Up to here, no target changes.
//! 3. It renames each staged file to its target, and removes the backups and the journal.
//!
//! If the process dies in between, `recovery` finishes its journal in the next run.

mod attributes;
pub mod interruption;
mod io_tasks;
mod journal;
mod recovery;
mod staging;
mod transaction;

use std::path::Path;

use anyhow::Result;
pub use recovery::{find_journal_directories, recover_interrupted_runs, report_interrupted_runs};
use rwc_project::change_set::FileUpdate;
pub use staging::{NOT_REGULAR, check_writable};
pub use transaction::{ChangeInfo, Transaction};

use crate::report::FileReport;

/// Makes all of `updates` or none. The errors are about `subject`, and warnings are added to `report`.
pub fn write_files(updates: &[FileUpdate], subject: &Path, report: &mut FileReport) -> Result<()> {
    let paths = || updates.iter().map(|update| update.path.as_path());
    recover_interrupted_runs(&find_journal_directories(paths(), paths()), report)?;
    let transaction = Transaction::new(paths());
    transaction.stage_change(updates, ChangeInfo { subject: subject.to_owned(), edit_count: 0, is_required: true })?;
    transaction.commit(report)?;
    Ok(())
}
