//! Compiles the results of a change set before any is written, and refuses the edits that cause new diagnostics.
//!
//! All results are staged together in an overlay of the file system. So a header is checked through the files that
//! include it, and those see the new header. No file of the project is modified.

mod coverage;
mod diagnostics;
mod overlay;
mod snapshot;
mod units;
mod verifier;

use anyhow::Result;
use rwc_project::change_set::ChangeSet;
use rwc_project::database::Source;
use units::ChangedFiles;
use verifier::Verifier;

use crate::report::FileReport;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VerificationMode {
    /// For the files under a compilation database.
    WithDatabase,
    Always,
    Never,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Let the compiler check all results, also where no compile_commands.json gives the flags
    #[arg(long, overrides_with = "no_verify")]
    verify: bool,
    /// Do not let the compiler check any result
    #[arg(long)]
    no_verify: bool,
}

impl Options {
    pub fn get_mode(&self) -> VerificationMode {
        match (self.verify, self.no_verify) {
            (true, _) => VerificationMode::Always,
            (_, true) => VerificationMode::Never,
            _ => VerificationMode::WithDatabase,
        }
    }
}

impl VerificationMode {
    pub fn applies_to(self, workspace: &Workspace, source: Source) -> bool {
        match self {
            VerificationMode::WithDatabase => {
                workspace.build.database_for(workspace.database.get_path(source)).is_some()
            }
            VerificationMode::Always => true,
            VerificationMode::Never => false,
        }
    }
}

/// Refuses the edits of `change_set` that the compiler rejects. The report has the number of checked edits, and a warning
/// for the edits that could not be checked.
pub fn verify_changes(workspace: &Workspace, mode: VerificationMode, change_set: &mut ChangeSet) -> Result<FileReport> {
    let mut report = FileReport::default();
    let sources = change_set.list_changed_sources().filter(|&source| mode.applies_to(workspace, source));
    let files = ChangedFiles::new(&workspace.database, sources);
    if !files.is_empty() {
        let units = units::find_affected_units(workspace, mode, &files);
        let mut verifier = Verifier::new(workspace, change_set, &files, &units)?;
        verifier.refuse_rejected_edits()?;
        let checked_count = verifier.into_coverage()?.report_unchecked_edits(&mut report)?;
        report.statistics.verified = Some(checked_count);
    }
    for database in workspace.build.databases().iter().filter(|_| mode != VerificationMode::Never) {
        if let Some(error) = database.get_error() {
            let consequence = "it gives no flags, and the compiler checks nothing with it";
            report.warn(&database.path, format_args!("{error:#}; {consequence}"));
        }
    }
    Ok(report)
}
