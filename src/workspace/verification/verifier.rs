//! Attributes each new diagnostic to an edit and refuses that edit, until no new diagnostic remains.
//!
//! The first suspect is the edit at the diagnostic's location, and all suspects of a unit are excluded at once. If a
//! diagnostic persists without its suspect, its cause is found by bisection over all edits that the unit reads.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::{Finding, Violation};
use rwc_matcher::edit::apply_patches;
use rwc_matcher::term::{Span, Text};
use rwc_project::change_set::{ChangeSet, map_to_source};
use rwc_project::database::FileResult;
use rwc_project::parallel;

use super::coverage::Coverage;
use super::diagnostics::{CompilerDiagnostic, CompilerLocation};
use super::snapshot::Snapshot;
use super::units::{ChangedFiles, TranslationUnit};
use crate::paths::make_relative;
use crate::report::text::shown_path;
use crate::workspace::Workspace;

const STAGING_ERROR: &str = "cannot stage the results for the compiler";

pub struct Verifier<'v> {
    workspace: &'v Workspace,
    change_set: &'v mut ChangeSet,
    files: &'v ChangedFiles,
    units: &'v [TranslationUnit],
    before: Snapshot<'v>,
    after: Snapshot<'v>,
    /// For each file, the revision in the change set that `after` has.
    staged_revisions: Vec<usize>,
    /// The files for which `after` temporarily has another result than the change set.
    trial_results: FxHashMap<usize, Arc<FileResult>>,
}

#[derive(Clone)]
struct FileEdit {
    file: usize,
    rewrite: Finding,
}

/// A diagnostic with its line in the original text, so that it can be recognised while other edits are excluded.
#[derive(Clone, PartialEq, Eq)]
struct DiagnosticKey {
    path: PathBuf,
    line: usize,
    message: String,
}

/// A diagnostic that the original does not have.
struct NewDiagnostic {
    key: DiagnosticKey,
    diagnostic: CompilerDiagnostic,
}

/// The part of a changed file's original text to which a location of the compiler corresponds.
struct Origin {
    file: usize,
    span: Span,
    line: usize,
}

impl<'v> Verifier<'v> {
    pub fn new(
        workspace: &'v Workspace,
        change_set: &'v mut ChangeSet,
        files: &'v ChangedFiles,
        units: &'v [TranslationUnit],
    ) -> Result<Verifier<'v>> {
        let mut verifier = Verifier {
            workspace,
            change_set,
            files,
            units,
            before: Snapshot::new(files, units).context(STAGING_ERROR)?,
            after: Snapshot::new(files, units).context(STAGING_ERROR)?,
            staged_revisions: vec![0; files.len()],
            trial_results: FxHashMap::default(),
        };
        for file in 0..files.len() {
            let text = verifier.read_original(file)?;
            verifier.before.write_file(file, &text).context(STAGING_ERROR)?;
            verifier.stage_result(file)?;
        }
        Ok(verifier)
    }

    pub fn refuse_rejected_edits(&mut self) -> Result<()> {
        let thread_count = parallel::choose_thread_count(self.workspace.settings.jobs, self.units.len());
        self.after.compile_independent_units(thread_count)?;
        // A refusal changes files that earlier units read, so the units are checked until none has a new diagnostic.
        let mut has_refusals = true;
        while has_refusals {
            has_refusals = false;
            for unit in (0..self.units.len()).filter(|&unit| !self.units[unit].changed_files.is_empty()) {
                let causes = self.find_causes(unit)?;
                has_refusals |= !causes.is_empty();
                self.refuse_edits(causes)?;
            }
        }
        Ok(())
    }

    pub fn into_coverage(mut self) -> Result<Coverage<'v>> {
        let mut fatal_errors = Vec::new();
        for (index, unit) in self.units.iter().enumerate() {
            let diagnostics =
                if unit.changed_files.is_empty() { Vec::new() } else { self.after.get_diagnostics(index)? };
            fatal_errors.push(diagnostics.into_iter().find(|it| it.is_fatal).map(|diagnostic| diagnostic.message));
        }
        let Verifier { workspace, change_set, files, units, before, .. } = self;
        Ok(Coverage { database: &workspace.database, change_set, files, units, fatal_errors, snapshot: before })
    }

    /// Edits that cause new diagnostics in `unit`: at least one, if it has any.
    fn find_causes(&mut self, unit: usize) -> Result<Vec<(FileEdit, DiagnosticKey)>> {
        let diagnostics = self.find_new_diagnostics(unit)?;
        let Some(first_key) = diagnostics.first().map(|first| first.key.clone()) else { return Ok(Vec::new()) };
        let mut suspects = Vec::new();
        for NewDiagnostic { key, diagnostic } in diagnostics {
            suspects.extend(self.find_suspect(&diagnostic)?.map(|edit| (edit, key)));
        }
        let suspect_edits: Vec<_> = suspects.iter().map(|(edit, _)| edit.clone()).collect();
        let remaining = self.compile_without(unit, &suspect_edits)?;
        suspects.retain(|(_, key)| !remaining.contains(key));
        if suspects.is_empty() {
            suspects.push((self.bisect_edits(unit, &first_key)?, first_key));
        }
        Ok(suspects)
    }

    /// The last edit of the shortest prefix of the unit's edits without which the diagnostic disappears.
    fn bisect_edits(&mut self, unit: usize, key: &DiagnosticKey) -> Result<FileEdit> {
        let edits: Vec<_> = self.units[unit].changed_files.iter().flat_map(|&file| self.list_edits(file)).collect();
        let mut insufficient_count = 0;
        let mut sufficient_count = edits.len();
        while sufficient_count - insufficient_count > 1 {
            let count = insufficient_count.midpoint(sufficient_count);
            if self.compile_without(unit, &edits[..count])?.contains(key) {
                insufficient_count = count;
            } else {
                sufficient_count = count;
            }
        }
        let is_excluded = |edit: &FileEdit| {
            self.change_set.get_exclusions(self.files[edit.file].source).edits.contains(&edit.rewrite.get_edit_id())
        };
        match edits.get(insufficient_count) {
            Some(edit) if !is_excluded(edit) => Ok(edit.clone()),
            _ => bail!("{}, and no single edit is the cause; no file was changed", key.to_violation()),
        }
    }

    fn refuse_edits(&mut self, causes: Vec<(FileEdit, DiagnosticKey)>) -> Result<()> {
        if causes.is_empty() {
            return Ok(());
        }
        let mut refusals_by_file = BTreeMap::<_, Vec<_>>::new();
        for (FileEdit { file, rewrite }, key) in causes {
            refusals_by_file.entry(file).or_default().push((rewrite, key.to_violation()));
        }
        for (file, refusals) in refusals_by_file {
            self.change_set.refuse_edits(&self.workspace.database, self.files[file].source, &refusals);
        }
        self.workspace.resolve_groups(self.change_set);
        for file in 0..self.files.len() {
            if self.staged_revisions[file] != self.change_set.get_revision(self.files[file].source) {
                self.stage_result(file)?;
            }
        }
        Ok(())
    }

    /// The new diagnostics of `unit` while `edits` are excluded too.
    fn compile_without(&mut self, unit: usize, edits: &[FileEdit]) -> Result<Vec<DiagnosticKey>> {
        let mut exclusions_by_file = BTreeMap::new();
        for FileEdit { file, rewrite } in edits {
            let get_exclusions = || self.change_set.get_exclusions(self.files[*file].source);
            exclusions_by_file.entry(*file).or_insert_with(get_exclusions).edits.insert(rewrite.get_edit_id());
        }
        for (&file, exclusions) in &exclusions_by_file {
            let result = self.change_set.preview_result(&self.workspace.database, self.files[file].source, exclusions);
            self.trial_results.insert(file, result);
            self.stage_result(file)?;
        }
        let diagnostics = self.find_new_diagnostics(unit)?;
        self.trial_results.clear();
        exclusions_by_file.into_keys().try_for_each(|file| self.stage_result(file))?;
        Ok(diagnostics.into_iter().map(|diagnostic| diagnostic.key).collect())
    }

    /// A diagnostic that has only moved, like a warning that is given once for each name, is not new.
    fn find_new_diagnostics(&mut self, unit: usize) -> Result<Vec<NewDiagnostic>> {
        let mut candidates = Vec::new();
        for diagnostic in self.after.get_diagnostics(unit)? {
            let location = &diagnostic.location;
            let line = self.find_origin(location)?.map_or(location.line, |origin| origin.line);
            let key = DiagnosticKey { path: location.path.clone(), line, message: diagnostic.message.clone() };
            candidates.push(NewDiagnostic { key, diagnostic });
        }
        if candidates.is_empty() {
            return Ok(candidates);
        }
        let mut old_diagnostics = self.before.get_diagnostics(unit)?;
        for requires_same_line in [true, false] {
            candidates.retain(|NewDiagnostic { key, .. }| {
                let is_same = |old: &CompilerDiagnostic| {
                    let has_same_line = old.location.line == key.line;
                    old.message == key.message
                        && old.location.path == key.path
                        && (has_same_line || !requires_same_line)
                };
                let old_index = old_diagnostics.iter().position(is_same);
                old_index.map(|index| old_diagnostics.swap_remove(index)).is_none()
            });
        }
        Ok(candidates)
    }

    /// The innermost edit at one of the diagnostic's locations, or else the first edit on the line of the first of them.
    fn find_suspect(&self, diagnostic: &CompilerDiagnostic) -> Result<Option<FileEdit>> {
        let mut origins = Vec::new();
        for location in std::iter::once(&diagnostic.location).chain(&diagnostic.related_locations) {
            origins.extend(self.find_origin(location)?);
        }
        let find_at_span = |origin: &Origin| {
            let touches = |edit: &FileEdit| {
                let span = edit.rewrite.location.span;
                span.start <= origin.span.end && origin.span.start <= span.end
            };
            self.list_edits(origin.file).into_iter().filter(touches).min_by_key(|it| it.rewrite.location.span.len())
        };
        let find_on_line = |origin: &Origin| {
            self.list_edits(origin.file).into_iter().find(|it| it.rewrite.location.start.line as usize == origin.line)
        };
        Ok(origins.iter().find_map(find_at_span).or_else(|| find_on_line(origins.first()?)))
    }

    /// Returns `None` if `location` is not in a changed file.
    fn find_origin(&self, location: &CompilerLocation) -> Result<Option<Origin>> {
        let Some(file) = self.files.find_index(&location.path) else { return Ok(None) };
        let original = self.read_original(file)?;
        let patches = &self.get_staged_result(file).outcome.patches;
        let offset = find_offset(&apply_patches(&original, patches), location);
        let span = map_to_source(patches, offset as u32);
        let line = 1 + original[..span.start as usize].find_iter("\n").count();
        Ok(Some(Origin { file, span, line }))
    }

    fn stage_result(&mut self, file: usize) -> Result<()> {
        let text = apply_patches(&self.read_original(file)?, &self.get_staged_result(file).outcome.patches);
        self.staged_revisions[file] = self.change_set.get_revision(self.files[file].source);
        self.after.write_file(file, &text).context(STAGING_ERROR)
    }

    fn get_staged_result(&self, file: usize) -> Arc<FileResult> {
        let get_planned = || self.change_set.get_result(&self.workspace.database, self.files[file].source);
        self.trial_results.get(&file).cloned().unwrap_or_else(get_planned)
    }

    fn list_edits(&self, file: usize) -> Vec<FileEdit> {
        let result = self.get_staged_result(file);
        result.outcome.list_rewrites().map(|rewrite| FileEdit { file, rewrite: rewrite.clone() }).collect()
    }

    fn read_original(&self, file: usize) -> Result<Text> {
        let source = self.files[file].source;
        let text = self.change_set.read_planned_text(&self.workspace.database, source);
        text.with_context(|| format!("cannot verify {}", shown_path(self.workspace.database.get_path(source))))
    }
}

impl DiagnosticKey {
    fn to_violation(&self) -> Violation {
        let location = format!("{}:{}", shown_path(make_relative(&self.path)), self.line);
        Violation::CompilerDiagnostic { location, message: self.message.clone() }
    }
}

/// The byte offset of `location`, whose column counts characters.
fn find_offset(text: &[u8], location: &CompilerLocation) -> usize {
    let mut lines = text.lines_with_terminator();
    let line_start: usize = lines.by_ref().take(location.line.saturating_sub(1)).map(<[u8]>::len).sum();
    let characters = lines.next().unwrap_or_default().char_indices();
    line_start + characters.take(location.column).last().map_or(0, |(offset, ..)| offset)
}
