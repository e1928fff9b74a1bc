//! Findings, problems and errors in rule files, as the protocol has them.

use std::collections::{BTreeMap, BTreeSet};

use rwc_matcher::diagnostics::{Finding, Level, Outcome, ProblemKind};
use rwc_matcher::term::Span;
use rwc_project::database::RuleError;
use rwc_rulelang::Diagnostic;
use serde_json::{Value, json};

use super::mirror::{Document, Documents};
use super::protocol::Positions;
use crate::paths::{self, pack_name, resolved};
use crate::report::names::problem_name;

/// All that the editor is to show.
#[derive(Default)]
pub struct Diagnostics {
    pub by_uri: BTreeMap<String, Vec<Value>>,
    /// What keeps sources from being checked, and has no place in an open file.
    pub messages: BTreeSet<String>,
}

impl Diagnostics {
    /// Nothing yet, for each open file.
    pub fn of(documents: &Documents) -> Diagnostics {
        let by_uri = documents.values().map(|document| (document.uri.clone(), Vec::new())).collect();
        Diagnostics { by_uri, messages: BTreeSet::new() }
    }

    pub fn add_outcome(&mut self, document: &Document, outcome: &Outcome, levels: &BTreeMap<String, Level>) {
        let (positions, all) = (Positions::new(&document.text), self.by_uri.entry(document.uri.clone()).or_default());
        all.extend(outcome.findings.iter().map(|finding| of_finding(finding, &positions, levels)));
        all.extend(outcome.problems.iter().map(|problem| {
            let (level, code) = match problem.kind {
                ProblemKind::Unparsed => (Level::Note, "unparsed"),
                ProblemKind::Undecided | ProblemKind::Skipped => (Level::Note, problem_name(problem.kind)),
                ProblemKind::Refused => (Level::Warning, problem_name(problem.kind)),
                ProblemKind::Failed => (Level::Error, problem_name(problem.kind)),
            };
            diagnostic(&positions, problem.location.span, level, problem.code.unwrap_or(code), &problem.message)
        }));
    }

    pub fn add_rule_errors(&mut self, errors: &[RuleError], documents: &Documents) {
        for error in errors {
            let rule_error =
                error.downcast_ref::<Diagnostic>().filter(|rule_error| pack_name(&rule_error.source.path).is_none());
            let open = rule_error.and_then(|rule_error| {
                documents.iter().find(|(path, _)| resolved(path) == resolved(&rule_error.source.path))
            });
            if open.is_none() {
                self.messages.insert(error.to_string());
            }
            let Some(Diagnostic { source, span, message, labels, help }) = rule_error else { continue };
            let uri = open.map_or_else(|| paths::uri(&resolved(&source.path)), |(_, document)| document.uri.clone());
            let (positions, help) = (Positions::new(&source.text), help.as_ref().map(|help| format!("\nhelp: {help}")));
            let mut new =
                diagnostic(&positions, *span, Level::Error, "rule", &format!("{message}{}", help.unwrap_or_default()));
            let related = labels.iter().map(|label| json!({ "location": { "uri": uri, "range": positions.range(label.span) }, "message": label.message }));
            new["relatedInformation"] = related.collect();
            let all = self.by_uri.entry(uri).or_default();
            if !all.contains(&new) {
                all.push(new);
            }
        }
    }
}

pub fn of_finding(finding: &Finding, positions: &Positions, levels: &BTreeMap<String, Level>) -> Value {
    let level = *levels.get(&*finding.rule).unwrap_or(&finding.level);
    diagnostic(positions, finding.location.span, level, &finding.rule, &finding.message)
}

fn diagnostic(positions: &Positions, span: Span, level: Level, code: &str, message: &str) -> Value {
    let severity = match level {
        Level::Error => 1,
        Level::Warning => 2,
        Level::Note => 3,
    };
    json!({ "range": positions.range(span), "severity": severity, "code": code, "source": "rwc", "message": message })
}
