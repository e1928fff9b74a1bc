//! Runs the rows of `tests/violations.toml`, which test each check in each language where it applies, and compares
//! them with the codes of `Violation` and with the book. `CODE=name-capture cargo test violations` runs one code.

use std::collections::{BTreeMap, BTreeSet};
use std::panic;

use regex::Regex;
use serde::Deserialize;

use crate::support::{Project, Run};

const VIOLATION_SOURCE: &str = include_str!("../../matcher/src/diagnostics/violation/mod.rs");
const BOOK_PAGE: &str = include_str!("../../book/src/violations.md");

/// The languages of the table, each with its name in the book and the name of its input file.
const LANGUAGES: [Language; 4] = [
    Language { name: "c", title: "C", file_name: "t.c" },
    Language { name: "cpp", title: "C++", file_name: "t.cpp" },
    Language { name: "fortran", title: "Fortran", file_name: "t.F90" },
    Language { name: "ir", title: "IR", file_name: "t.ir" },
];

struct Language {
    name: &'static str,
    title: &'static str,
    file_name: &'static str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    code: String,
    languages: Vec<String>,
    /// Whether an `unsafe rule` rewrites `refused`.
    unsafe_exempt: bool,
    /// The arms of one rule.
    rule: String,
    /// Replaces `rule` for `accepted`, if the violation is caused by the rule and not by the input.
    accepted_rule: Option<String>,
    /// More files beside the input, by name.
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// A part of the expected message.
    message: String,
    /// An input on which `rule` causes the violation.
    refused: String,
    /// A similar input that `rule` rewrites.
    accepted: String,
}

fn load_rows() -> Vec<Row> {
    let mut tables: BTreeMap<String, Vec<Row>> = toml::from_str(include_str!("../violations.toml")).unwrap();
    tables.remove("row").unwrap()
}

impl Row {
    fn has_language(&self, language: &Language) -> bool {
        self.languages.iter().any(|name| name == language.name)
    }

    fn run(&self, language: &Language) {
        self.assert_refused(language, "rule");
        self.assert_rewritten(language, "rule", self.accepted_rule.as_ref().unwrap_or(&self.rule), &self.accepted);
        if self.unsafe_exempt {
            self.assert_rewritten(language, "unsafe rule", &self.rule, &self.refused);
        } else {
            self.assert_refused(language, "unsafe rule");
        }
    }

    fn assert_refused(&self, language: &Language, keyword: &str) {
        let project = self.create_project(language, keyword, &self.rule, &self.refused);
        let run = apply_rule(&project, language);
        let code_suffix = format!(" [{}]", self.code);
        let is_expected = |line: &str| line.contains(&self.message) && line.ends_with(&code_suffix);
        assert!(
            run.stderr.lines().any(is_expected),
            "`{keyword}`: expected {:?}{code_suffix} in {run:#?}",
            self.message
        );
    }

    fn assert_rewritten(&self, language: &Language, keyword: &str, arms: &str, input: &str) {
        let project = self.create_project(language, keyword, arms, input);
        let run = apply_rule(&project, language);
        assert_eq!(run.status, 0, "`{keyword}`: {run:#?}");
        assert_ne!(project.read(language.file_name), input, "`{keyword}`: {run:#?}");
    }

    fn create_project(&self, language: &Language, keyword: &str, arms: &str, input: &str) -> Project {
        let project = Project::empty();
        project.write("r.rw", format!("language {};\n{keyword} r {{ {arms} }}\n", language.name));
        project.write(language.file_name, input);
        for (name, text) in &self.files {
            project.write(name, text);
        }
        project
    }
}

fn apply_rule(project: &Project, language: &Language) -> Run {
    project.rwc_with(["apply", "r.rw", language.file_name], "")
}

#[test]
fn each_check_refuses_and_accepts_its_inputs() {
    let code_filter = std::env::var("CODE").unwrap_or_default();
    let mut failures = Vec::new();
    for row in load_rows().iter().filter(|row| row.code.contains(&code_filter)) {
        let languages: Vec<_> = LANGUAGES.iter().filter(|language| row.has_language(language)).collect();
        assert_eq!(languages.len(), row.languages.len(), "`{}` has an unknown language", row.code);
        for language in languages {
            if panic::catch_unwind(|| row.run(language)).is_err() {
                failures.push(format!("{} in {}", row.code, language.name));
            }
        }
    }
    assert!(failures.is_empty(), "these rows failed: {failures:#?}");
}

/// The codes in `Violation::get_code`, up to those of the pipeline and the change set, which no check of an edit finds.
fn collect_check_codes() -> BTreeSet<&'static str> {
    let (_, function) = VIOLATION_SOURCE.split_once("fn get_code").unwrap();
    let (check_arms, _) = function.split_once("// The pipeline").unwrap();
    let arm = Regex::new(r#"=> "([a-z-]+)""#).unwrap();
    let codes: Vec<_> = arm.captures_iter(check_arms).map(|captures| captures.get(1).unwrap().as_str()).collect();
    let distinct_codes = BTreeSet::from_iter(codes.iter().copied());
    assert_eq!(distinct_codes.len(), check_arms.matches("Violation::").count(), "each variant needs a code of its own");
    distinct_codes
}

#[test]
fn each_code_has_a_row() {
    let rows = load_rows();
    let tested_codes: BTreeSet<_> = rows.iter().map(|row| row.code.as_str()).collect();
    assert_eq!(tested_codes, collect_check_codes());
}

#[test]
fn the_book_lists_each_code_with_its_languages_and_exemption() {
    let rows = load_rows();
    for code in collect_check_codes() {
        let mut titles = Vec::new();
        let mut exempt_titles = Vec::new();
        for language in &LANGUAGES {
            let Some(row) = rows.iter().find(|row| row.code == code && row.has_language(language)) else { continue };
            titles.push(language.title);
            if row.unsafe_exempt {
                exempt_titles.push(language.title);
            }
        }
        let exemption = match exempt_titles.len() {
            0 => "no".to_owned(),
            count if count == titles.len() => "yes".to_owned(),
            _ => format!("in {}", exempt_titles.join(", ")),
        };
        let expected = format!("| `{code}` | {} | {exemption} |", titles.join(", "));
        assert!(BOOK_PAGE.contains(&expected), "book/src/violations.md lacks a line that starts with {expected:?}");
    }
}

#[test]
fn the_book_lists_the_codes_of_the_pipeline_and_the_change_set() {
    let (_, arms) = VIOLATION_SOURCE.split_once("fn get_code").unwrap().1.split_once("// The pipeline").unwrap();
    let codes: Vec<_> =
        Regex::new(r#"=> "([a-z-]+)""#).unwrap().captures_iter(arms).map(|it| it[1].to_owned()).collect();
    assert!(!codes.is_empty());
    for code in codes {
        assert!(BOOK_PAGE.contains(&format!("| `{code}` |")), "{code}");
    }
}
