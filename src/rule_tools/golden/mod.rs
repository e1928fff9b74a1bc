//! Golden tests. `X.rw` runs on each `X.tests/NAME.in.EXT`, and must give `NAME.out.EXT` and `NAME.findings`.
//! Without the first, it must change nothing; without the second, it must report nothing. What it emits to `kernels`
//! must be `NAME.out.kernels.EXT`.

mod case;
mod findings;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use case::FINDINGS_EXTENSION;
pub use case::{Case, Verdict};
use ignore::WalkBuilder;

use crate::paths::{TESTS_EXTENSION, is_rule_file, is_test_folder, rules_tested_by};
use crate::report::FileReport;

pub struct Suite {
    pub rules: PathBuf,
    pub cases: Vec<Case>,
}

/// The rule files at these paths, each with its cases. A test that would never run is noted as a failure.
pub fn suites(paths: &[PathBuf], notices: &mut FileReport) -> Vec<Suite> {
    let mut suites = Vec::new();
    for path in paths {
        match (rules_tested_by(path), path.parent().and_then(rules_tested_by)) {
            (Some(rules), _) => suites.push(Suite::new(rules, notices)),
            (_, Some(rules)) if role(path) == Some("in") => {
                suites.push(Suite { rules, cases: vec![Case { input: path.clone() }] });
            }
            _ => add_suites_below(path, &mut suites, notices),
        }
    }
    suites
}

/// Whether a new file could be part of a suite.
pub fn may_belong(path: &Path) -> bool {
    is_rule_file(path) || role(path).is_some() || path.extension().is_some_and(|last| last == FINDINGS_EXTENSION)
}

fn add_suites_below(root: &Path, suites: &mut Vec<Suite>, notices: &mut FileReport) {
    let mut walk = WalkBuilder::new(root);
    walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(|entry| !is_test_folder(entry.path()));
    for entry in walk.build() {
        match entry.as_ref().map(|entry| entry.path().strip_prefix(".").unwrap_or(entry.path())) {
            Err(error) => notices.fail(root, error),
            Ok(path) if is_rule_file(path) => suites.push(Suite::new(path.to_owned(), notices)),
            Ok(path)
                if role(path) == Some("in")
                    && path.parent().and_then(Path::extension) == Some(TESTS_EXTENSION.as_ref()) =>
            {
                notices.fail(path, "no rule file has the name of its folder");
            }
            Ok(_) => {}
        }
    }
}

/// `in` or `out`, for a file that is named `NAME.in.EXT` or `NAME.out.EXT`.
fn role(path: &Path) -> Option<&str> {
    Path::new(path.file_stem()?).extension()?.to_str().filter(|role| matches!(*role, "in" | "out"))
}

impl Suite {
    fn new(rules: PathBuf, notices: &mut FileReport) -> Suite {
        let mut suite = Suite { rules, cases: Vec::new() };
        let listed = fs::read_dir(suite.folder()).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<PathBuf> = listed.unwrap_or_else(|error: io::Error| {
            if error.kind() != io::ErrorKind::NotFound {
                notices.fail(&suite.folder(), error);
            }
            Vec::new()
        });
        // Editors keep their backups and swap files beside the cases.
        let is_backup = |name: &[u8]| name.starts_with(b".") || name.ends_with(b"~") || name.ends_with(b"#");
        files.retain(|path| may_belong(path) && !path.file_name().map(OsStr::as_encoded_bytes).is_some_and(is_backup));
        files.sort();
        let (inputs, expectations): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| role(path) == Some("in"));
        suite.cases = inputs.into_iter().map(|input| Case { input }).collect();
        for path in expectations.iter().filter(|path| !is_rule_file(path)) {
            if !suite.cases.iter().any(|case| case.get_output_path() == *path || case.get_findings_path() == *path) {
                notices.fail(path, "no NAME.in.EXT belongs to it");
            }
        }
        suite
    }

    pub fn folder(&self) -> PathBuf {
        self.rules.with_extension(TESTS_EXTENSION)
    }
}
