//! What the change set keeps for one source: enough to resolve atomic groups, and to compute the result again.

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::diagnostics::{EditId, Finding, Problem, ProblemKind, RenameRecord};
use rwc_matcher::edit::Patch;
use rwc_matcher::engine::EditExclusions;
use rwc_matcher::symbols::NameRole;
use rwc_matcher::term::Text;

use crate::database::{Database, FileResult, Source};
use crate::file_system::{Fingerprint, changed_on_disk};

/// The total size of the results that are kept in memory.
const MAX_CACHED_BYTES: usize = 64 << 20;

pub struct PlannedFile {
    pub source: Source,
    origin: Origin,
    pub exclusions: EditExclusions,
    /// The excluded edits that the user declined, as opposed to those that were refused.
    pub declined_edits: FxHashSet<EditId>,
    /// The problems that a run with `exclusions` does not report, because it never proposes the edits.
    pub problems: Vec<Problem>,
    pub renames: Vec<RenameRecord>,
    pub has_patches: bool,
    pub has_failed: bool,
    pub revision: usize,
    fingerprint: Option<Fingerprint>,
    cached_result: Option<Arc<FileResult>>,
}

pub enum Origin {
    Rules,
    External(Arc<FileResult>),
}

/// Accounts for the memory of the cached results.
#[derive(Default)]
pub struct ResultCache {
    used_bytes: usize,
}

impl PlannedFile {
    pub fn new(source: Source, origin: Origin) -> PlannedFile {
        PlannedFile {
            source,
            origin,
            exclusions: EditExclusions::default(),
            declined_edits: FxHashSet::default(),
            problems: Vec::new(),
            renames: Vec::new(),
            has_patches: false,
            has_failed: false,
            revision: 0,
            fingerprint: None,
            cached_result: None,
        }
    }

    pub fn get_result(&self, database: &Database) -> Arc<FileResult> {
        if let Some(result) = &self.cached_result {
            return result.clone();
        }
        // The database of a long-running command still has the unmodified result.
        if matches!(self.origin, Origin::Rules) && self.exclusions.is_empty() {
            let result = database.check_source(self.source);
            if result.fingerprint == self.fingerprint {
                return result.clone();
            }
        }
        self.compute_result(database, &self.exclusions)
    }

    pub fn set_result(&mut self, result: Arc<FileResult>, cache: &mut ResultCache) {
        self.revision += 1;
        self.renames.clone_from(&result.outcome.renames);
        self.has_patches = !result.outcome.patches.is_empty();
        self.has_failed = result.outcome.has_failed();
        self.fingerprint = self.fingerprint.or(result.fingerprint);
        cache.used_bytes -= self.cached_result.take().map_or(0, |previous| estimate_size(&previous));
        let size = estimate_size(&result);
        if cache.used_bytes + size <= MAX_CACHED_BYTES {
            cache.used_bytes += size;
            self.cached_result = Some(result);
        }
    }

    /// Whether the result renames a declaration of `name`.
    pub fn renames_declaration(&self, name: &[u8]) -> bool {
        self.renames.iter().any(|it| *it.name == *name && it.is_applied() && it.reference.role != NameRole::Use)
    }

    /// Call this before the exclusions grow: an excluded edit is not validated, so its refusal would be lost.
    pub fn keep_refusals(&mut self, database: &Database) {
        let result = self.get_result(database);
        let is_kept = |problem: &&Problem| matches!(problem.kind, ProblemKind::Refused | ProblemKind::Skipped);
        self.problems = result.outcome.problems.iter().filter(is_kept).cloned().collect();
    }

    pub fn compute_result(&self, database: &Database, exclusions: &EditExclusions) -> Arc<FileResult> {
        let mut result = match &self.origin {
            Origin::External(result) if exclusions.is_empty() => return result.clone(),
            Origin::External(_) => FileResult::default(),
            Origin::Rules => match self.read_text(database) {
                Ok(text) => database.check_text(self.source, &text, exclusions),
                Err(error) => FileResult::from_read_error(&error),
            },
        };
        let problems = &mut result.outcome.problems;
        let reported: FxHashSet<_> = problems.iter().cloned().collect();
        problems.extend(self.problems.iter().filter(|problem| !reported.contains(problem)).cloned());
        problems.sort_by_key(|problem| problem.location.span.start);
        Arc::new(result)
    }

    pub fn read_text(&self, database: &Database) -> io::Result<Text> {
        let text = database.read_text(database.get_path(self.source))?;
        let is_unchanged = self.fingerprint.is_none_or(|planned| planned == Fingerprint::of(&text));
        if is_unchanged { Ok(text) } else { Err(changed_on_disk()) }
    }
}

fn estimate_size(FileResult { outcome, .. }: &FileResult) -> usize {
    // The replacement of a finding is about as large as its patches, and nested findings share their bytes.
    let patches = outcome.patches.iter().map(|patch| size_of::<Patch>() + 2 * patch.text.len());
    let findings = outcome.findings.iter().map(|finding| size_of::<Finding>() + finding.message.len());
    let problems = outcome.problems.iter().map(|problem| size_of::<Problem>() + problem.message.len());
    let emitted = outcome.emitted.iter().map(|emitted| emitted.text.len());
    patches.chain(findings).chain(problems).chain(emitted).sum()
}
