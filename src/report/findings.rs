//! Turns the outcome of one file into its report, in any format.

use std::collections::BTreeMap;
use std::path::Path;

use clap::ValueEnum;
use rwc_matcher::diagnostics::{Finding, Level, Outcome, Problem, ProblemKind};
use rwc_matcher::term::Text;
use rwc_project::database::{Database, FileResult, Source};

use super::names::{format_location, level_name, level_style, problem_name};
use super::text::{BOLD, Colour, RED, YELLOW, put, visible_on_one_line};
use super::{Console, FileReport, github, human, json, sarif};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Each finding with its source lines
    #[default]
    Human,
    /// One line a finding
    Short,
    /// One JSON object a line
    Json,
    /// A SARIF 2.1.0 log
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone)]
pub struct Reporter {
    pub format: Format,
    /// Whether rewrites are listed, or only counted.
    pub lists_rewrites: bool,
    pub levels: BTreeMap<String, Level>,
    pub result_colour: Colour,
    pub message_colour: Colour,
}

impl Reporter {
    pub fn new(format: Format, levels: &BTreeMap<String, Level>, console: &Console) -> Reporter {
        let Console { result_colour, message_colour, .. } = *console;
        Reporter { format, lists_rewrites: true, levels: levels.clone(), result_colour, message_colour }
    }

    /// The findings as results, and the problems as messages.
    pub fn report(&self, database: &Database, source: Source, checked: &FileResult) -> FileReport {
        let (path, outcome) = (database.get_path(source), &checked.outcome);
        let mut report = self.problems(path, outcome);
        let listed = outcome.findings.iter().filter(|finding| self.lists_rewrites || finding.replacement.is_none());
        let mut listed = listed.peekable();
        let needs_text = self.format == Format::Human && listed.peek().is_some();
        let text = needs_text.then(|| database.read_result_text(source, checked).ok()).flatten();
        self.list(&mut report.results, path, text.as_ref(), listed);
        for problem in &outcome.problems {
            self.write_refusal(&mut report.results, path, problem);
        }
        report
    }

    /// Findings are quoted only if their text is given.
    pub fn list<'f>(
        &self,
        out: &mut Vec<u8>,
        path: &Path,
        text: Option<&Text>,
        findings: impl Iterator<Item = &'f Finding>,
    ) {
        let quotable = text.filter(|_| self.format == Format::Human).map(|text| human::Quotable::new(path, text));
        for finding in findings {
            let level = *self.levels.get(&*finding.rule).unwrap_or(&finding.level);
            let quoted = quotable.as_ref().and_then(|text| text.render(finding, level, self.result_colour));
            match (self.format, quoted) {
                (_, Some(quoted)) => out.extend(quoted),
                (Format::Human | Format::Short, _) => self.write_short(out, path, finding, level),
                (Format::Json, _) => json::write(out, path, finding, level, None),
                (Format::Sarif, _) => sarif::write(out, path, finding, level, None),
                (Format::Github, _) => github::write(out, path, finding, level),
            }
        }
    }

    /// Counts the whole outcome, but lists only its problems.
    pub fn problems(&self, path: &Path, outcome: &Outcome) -> FileReport {
        let mut report = FileReport::default();
        let statistics = &mut report.statistics;
        statistics.rewrites = outcome.list_rewrites().count();
        statistics.findings = outcome.findings.len() - statistics.rewrites;
        statistics.rewritten_files = usize::from(!outcome.patches.is_empty());
        for problem in &outcome.problems {
            match problem.kind {
                ProblemKind::Unparsed => statistics.unparsed_regions += 1,
                ProblemKind::Undecided => statistics.undecided_matches += 1,
                ProblemKind::Skipped => {}
                ProblemKind::Refused => statistics.refusals += 1,
                ProblemKind::Failed => statistics.failures += 1,
            }
            self.write_problem(&mut report.messages, path, problem);
        }
        report
    }

    fn write_problem(&self, mut out: &mut Vec<u8>, path: &Path, problem: &Problem) {
        let style = if problem.kind >= ProblemKind::Refused { RED } else { YELLOW };
        let location = self.message_colour.paint(BOLD, format_location(path, problem.location));
        let kind = self.message_colour.paint(style.bold(), problem_name(problem.kind));
        let code = problem.code.map(|code| format!(" [{code}]")).unwrap_or_default();
        put!(out, "{location}: {kind}: {}{code}\n", visible_on_one_line(problem.message.as_bytes()));
    }

    /// The formats for programs also list each refusal as a result, with its code.
    fn write_refusal(&self, out: &mut Vec<u8>, path: &Path, problem: &Problem) {
        let (Some(rule), ProblemKind::Refused) = (&problem.rule, problem.kind) else { return };
        let level = Level::Error;
        let message = problem.message.clone();
        let finding = Finding { location: problem.location, rule: rule.clone(), level, message, replacement: None };
        match self.format {
            Format::Json => json::write(out, path, &finding, level, problem.code),
            Format::Sarif => sarif::write(out, path, &finding, level, problem.code),
            Format::Human | Format::Short | Format::Github => {}
        }
    }

    fn write_short(&self, mut out: &mut Vec<u8>, path: &Path, finding: &Finding, level: Level) {
        let colour = self.result_colour;
        let place = colour.paint(BOLD, format_location(path, finding.location));
        let kind = colour.paint(level_style(level), format!("{}[{}]", level_name(level), finding.rule));
        put!(out, "{place}: {kind}: {}", visible_on_one_line(finding.message.as_bytes()));
        match finding.replacement.as_deref().map(visible_on_one_line) {
            Some(replacement) => put!(out, " => `{replacement}`\n"),
            None => put!(out, "\n"),
        }
    }
}
