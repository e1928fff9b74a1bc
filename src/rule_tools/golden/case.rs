//! Runs one golden test, and compares or writes its expected files.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use rwc_matcher::diagnostics::Outcome;
use rwc_matcher::edit::apply_patches;
use rwc_matcher::term::Text;
use rwc_project::change_set::{ChangeSet, FileUpdate, PlanningContext, SecondaryFile};
use rwc_project::database::{Database, FileResult, Source, SourcePath};

use super::findings::FindingsFile;
use crate::report::FileReport;
use crate::report::diff::{self, Look};
use crate::report::text::{Colour, shown_path, without_byte_order_mark};
use crate::workspace::sources::language_of;
use crate::write::write_files;

pub const FINDINGS_EXTENSION: &str = "findings";

pub struct Case {
    pub input: PathBuf,
}

pub enum Verdict {
    Passed,
    Failed { diff: Vec<u8> },
    Blessed,
}

/// One expected file of a case, with the content that the rules produce for it.
struct Comparison {
    path: PathBuf,
    stored: Option<Text>,
    /// The stored content without irrelevant differences, or what the absence of the file stands for.
    expected: Vec<u8>,
    actual: Vec<u8>,
    /// `actual` is what the absence of the file stands for.
    is_default: bool,
}

impl Case {
    /// The input, in the language that the rule file in `database` has for it.
    pub fn get_source(&self, database: &Database) -> Result<Source> {
        let has_rules = |language| !database.list_rule_files(language).is_empty();
        let extension = self.input.extension().and_then(OsStr::to_str).unwrap_or_default();
        let language = language_of(extension, database.get_languages(), has_rules).filter(|&it| has_rules(it));
        let language = language.context("its extension is not that of a language of the rule file")?;
        Ok(database.get_source(&SourcePath { path: self.input.clone(), language, read_as: None }))
    }

    /// `database` has the suite's rule file and no other.
    pub fn run(&self, database: &Database, bless: bool, colour: Colour, report: &mut FileReport) -> Result<Verdict> {
        let source = self.get_source(database)?;
        let input = database.read_text(&self.input).context("cannot read it")?;
        let mut differences = self.compare_files(database, &input, &plan_result(database, source).outcome)?;
        differences.retain(|comparison| comparison.expected != comparison.actual);
        if differences.is_empty() {
            return Ok(Verdict::Passed);
        }
        if bless {
            let updates: Vec<_> = differences.into_iter().map(Comparison::into_update).collect();
            write_files(&updates, &self.input, report)?;
            return Ok(Verdict::Blessed);
        }
        let mut diff = Vec::new();
        for Comparison { path, expected, actual, .. } in &differences {
            diff::write(&mut diff, (&shown_path(path), expected), ("actual", actual), Look::Readable(colour));
        }
        Ok(Verdict::Failed { diff })
    }

    pub(super) fn get_output_path(&self) -> PathBuf {
        let extension = self.input.extension().unwrap_or_default();
        self.input.with_extension("").with_extension("out").with_added_extension(extension)
    }

    pub(super) fn get_findings_path(&self) -> PathBuf {
        self.input.with_extension("").with_extension(FINDINGS_EXTENSION)
    }

    fn compare_files(&self, database: &Database, input: &[u8], outcome: &Outcome) -> Result<Vec<Comparison>> {
        let compare_code = |path, actual: Vec<u8>, default: &[u8]| {
            Comparison::new(database, path, &actual, default, |stored| match_encoding(stored, input, &actual))
        };
        let findings = FindingsFile::new(outcome);
        let mut comparisons = vec![
            compare_code(self.get_output_path(), apply_patches(input, &outcome.patches), input)?,
            Comparison::new(database, self.get_findings_path(), &findings.to_bytes(), b"", |it| {
                findings.normalize(it)
            })?,
        ];
        let mut secondary_files: BTreeMap<_, _> =
            self.list_secondary_outputs()?.map(|path| (path, Vec::new())).collect();
        for file in SecondaryFile::collect(&outcome.emitted) {
            secondary_files.insert(file.name.beside(&self.get_output_path()), file.join_fragments());
        }
        for (path, actual) in secondary_files {
            comparisons.push(compare_code(path, actual, b"")?);
        }
        Ok(comparisons)
    }

    /// The existing files `NAME.out.WORD.EXT`.
    fn list_secondary_outputs(&self) -> io::Result<impl Iterator<Item = PathBuf>> {
        let output = self.get_output_path();
        let entries = fs::read_dir(self.input.parent().unwrap_or(&self.input))?;
        let is_secondary_output = move |path: &PathBuf| {
            path.extension() == output.extension()
                && path.file_stem() != output.file_stem()
                && path.with_extension("").file_stem() == output.file_stem()
        };
        Ok(entries.flatten().map(|entry| entry.path()).filter(is_secondary_output))
    }
}

impl Comparison {
    fn new(
        database: &Database,
        path: PathBuf,
        actual: &[u8],
        default: &[u8],
        normalize: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Result<Comparison> {
        let stored = match database.read_text(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("cannot read {}", shown_path(&path)))?),
        };
        let expected = stored.as_ref().map_or_else(|| default.to_vec(), |stored| normalize(stored));
        Ok(Comparison { path, stored, expected, actual: actual.to_vec(), is_default: actual == default })
    }

    fn into_update(self) -> FileUpdate {
        FileUpdate { path: self.path, old: self.stored, new: (!self.is_default).then_some(self.actual) }
    }
}

/// The result for a project that consists of `source` alone.
fn plan_result(database: &Database, source: Source) -> Arc<FileResult> {
    let mut change_set = ChangeSet::default();
    change_set.add_result(source, database.check_source(source).clone());
    change_set.resolve_groups(&PlanningContext {
        database,
        thread_count: 1,
        list_project_files: &|_| vec![source],
        check_writable: &|_: &Path| Ok(()),
    });
    change_set.get_result(database, source)
}

/// Converts `stored` to the line ends of `input` and the byte order mark of `actual`, which an editor chooses and not a
/// rule. Line ends are converted only if each file has one kind throughout.
fn match_encoding(stored: &[u8], input: &[u8], actual: &[u8]) -> Vec<u8> {
    let find_line_end = |text: &[u8]| match (text.find_iter("\r\n").count(), text.find_iter("\n").count()) {
        (0, 1..) => Some("\n"),
        (pair_count @ 1.., line_count) if pair_count == line_count => Some("\r\n"),
        _ => None,
    };
    let byte_order_mark = &actual[..actual.len() - without_byte_order_mark(actual).len()];
    let text = [byte_order_mark, without_byte_order_mark(stored)].concat();
    match (find_line_end(stored), find_line_end(input)) {
        (Some(stored_end), Some(input_end)) if text != actual => text.replace(stored_end, input_end),
        _ => text,
    }
}
