//! Determines which edits the compiler has seen, and warns of the others.
//!
//! The compiler reads one configuration, so it skips some `#if` branches. To find those, a marker is inserted into each
//! branch that has an edit, and the units are preprocessed until all markers have appeared.

use anyhow::Result;
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::bridge::Bridge;
use rwc_matcher::diagnostics::{Finding, Location};
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::term::Span;
use rwc_project::change_set::ChangeSet;
use rwc_project::database::Database;

use super::diagnostics::preprocess_unit;
use super::snapshot::Snapshot;
use super::units::{ChangedFiles, TranslationUnit, find_compiler};
use crate::paths::make_relative;
use crate::report::names::format_location;
use crate::report::text::shown_path;
use crate::report::{FileReport, format_count};

const MARKER_PREFIX: &str = "rwc_branch_marker_";

pub struct Coverage<'c> {
    pub database: &'c Database,
    pub change_set: &'c ChangeSet,
    pub files: &'c ChangedFiles,
    pub units: &'c [TranslationUnit],
    /// For each unit, the error at which the compiler stops, with or without the edits.
    pub fatal_errors: Vec<Option<String>>,
    /// It has the original texts.
    pub snapshot: Snapshot<'c>,
}

/// The edits in one `#if` branch, or outside all branches, of one file.
struct EditGroup {
    file: usize,
    edit_count: usize,
    first_location: Location,
}

impl Coverage<'_> {
    /// Returns the number of edits that the compiler has seen.
    pub fn report_unchecked_edits(mut self, report: &mut FileReport) -> Result<usize> {
        let compiled_units = self.units.iter().zip(&self.fatal_errors).filter(|(_, error)| error.is_none());
        let compiled_files: FxHashSet<_> = compiled_units.flat_map(|(unit, _)| unit.changed_files.clone()).collect();
        let mut checked_count = 0;
        let mut branches = Vec::new();
        for file in 0..self.files.len() {
            let result = self.change_set.get_result(self.database, self.files[file].source);
            let rewrites: Vec<_> = result.outcome.list_rewrites().collect();
            let Some(first) = rewrites.first() else { continue };
            if compiled_files.contains(&file) {
                checked_count += rewrites.len();
                self.insert_markers(file, &rewrites, &mut branches)?;
            } else {
                let group = EditGroup { file, edit_count: rewrites.len(), first_location: first.location };
                self.report_group(&group, &self.explain_uncompiled_file(file), report);
            }
        }
        for group in self.find_inactive_branches(branches)? {
            checked_count -= group.edit_count;
            self.report_group(&group, "the compiler skips this `#if` branch with the flags that it was given", report);
        }
        Ok(checked_count)
    }

    /// Adds a group for each branch that has one of `rewrites`, and writes the file with a marker for each new group.
    fn insert_markers(&mut self, file: usize, rewrites: &[&Finding], branches: &mut Vec<EditGroup>) -> Result<()> {
        let source = self.files[file].source;
        let text = self.change_set.read_planned_text(self.database, source)?;
        let find_branch_starts = |_: &dyn Bridge, document: &Document| {
            let index = document.tree().get_branches();
            let find_start =
                |rewrite: &&Finding| Some(index[index.find_innermost(rewrite.location.span.start)?].opening.end);
            rewrites.iter().map(find_start).collect::<Vec<_>>()
        };
        let branch_starts =
            self.database.inspect_text(source, &text, |_, text| text.contains(&b'#'), find_branch_starts);
        let mut group_indices = FxHashMap::default();
        for (rewrite, start) in rewrites.iter().zip(branch_starts.ok().flatten().unwrap_or_default()) {
            let Some(start) = start else { continue };
            let index = *group_indices.entry(start).or_insert(branches.len());
            if index == branches.len() {
                branches.push(EditGroup { file, edit_count: 0, first_location: rewrite.location });
            }
            branches[index].edit_count += 1;
        }
        let create_marker = |(&start, index): (&u32, &usize)| Patch {
            span: Span::empty(start),
            text: format!("\n{MARKER_PREFIX}{index}\n").into_bytes(),
        };
        let mut markers: Vec<_> = group_indices.iter().map(create_marker).collect();
        markers.sort_by_key(|marker| marker.span);
        Ok(self.snapshot.write_file(file, &apply_patches(&text, &markers))?)
    }

    fn find_inactive_branches(&self, branches: Vec<EditGroup>) -> Result<Vec<EditGroup>> {
        let mut unseen: FxHashSet<_> = (0..branches.len()).collect();
        let mut unseen_files: FxHashSet<_> = branches.iter().map(|group| group.file).collect();
        for (unit, _) in self.units.iter().zip(&self.fatal_errors).filter(|(_, error)| error.is_none()) {
            if !unit.changed_files.iter().any(|file| unseen_files.contains(file)) {
                continue;
            }
            let output = preprocess_unit(unit, &self.snapshot.overlay)?;
            for after_prefix in output.split_str(MARKER_PREFIX).skip(1) {
                let digits = after_prefix.iter().take_while(|byte| byte.is_ascii_digit());
                unseen
                    .remove(&digits.fold(0, |index: usize, digit| index.wrapping_mul(10) + usize::from(digit - b'0')));
            }
            unseen_files = unseen.iter().map(|&index| branches[index].file).collect();
        }
        Ok(branches
            .into_iter()
            .enumerate()
            .filter(|(index, _)| unseen.contains(index))
            .map(|(_, group)| group)
            .collect())
    }

    fn explain_uncompiled_file(&self, file: usize) -> String {
        let source = self.files[file].source;
        let mut readers =
            self.units.iter().zip(&self.fatal_errors).filter(|(unit, _)| unit.changed_files.contains(&file));
        if let Some((unit, Some(error))) = readers.next() {
            let path = shown_path(make_relative(&unit.path));
            format!("the compiler stops in {path}, even without the edits: {error}")
        } else if find_compiler(self.database, source).is_none() {
            format!("there is no compiler for the language {}", self.database.get_source_language(source).bridge.name())
        } else {
            "no command of the compilation database reads this file; pass --verify to compile it anyway".to_owned()
        }
    }

    fn report_group(&self, group: &EditGroup, reason: &str, report: &mut FileReport) {
        let location = format_location(self.database.get_path(self.files[group.file].source), group.first_location);
        report
            .warn(location.as_ref(), format_args!("{} not verified: {reason}", format_count(group.edit_count, "edit")));
    }
}
