//! A SARIF 2.1.0 log. Workers write one result a line, and the [`Log`] puts the document around them.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;
use rwc_matcher::diagnostics::{Finding, Level, Location};
use rwc_project::database::Database;
use serde_json::{Value, json};

use super::json::write_line;
use super::names::level_name;
use super::text::put;
use super::{FileReport, RunStatistics};
use crate::paths::uri;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Default)]
pub struct Log {
    has_results: bool,
    notifications: Vec<Value>,
}

impl Log {
    pub fn start() -> String {
        format!(r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"columnKind":"unicodeCodePoints","results":["#)
    }

    /// Makes a report's results the next elements of the log.
    pub fn add(&mut self, report: &mut FileReport) {
        for result in std::mem::take(&mut report.results).lines() {
            let separator: &[u8] = if std::mem::replace(&mut self.has_results, true) { b",\n" } else { b"\n" };
            report.results.extend_from_slice(&[separator, result].concat());
        }
        let messages = anstream::adapter::strip_bytes(&report.messages).into_vec();
        self.notifications.extend(messages.lines().map(|line| json!({ "message": message(&line.to_str_lossy()) })));
    }

    pub fn finish(self, database: &Database, statistics: &RunStatistics) -> Vec<u8> {
        let files: Vec<_> = database.list_all_rule_files().collect();
        let rules = files.iter().flat_map(|file| &file.rules).filter(|rule| !rule.arms.is_empty());
        let rules: BTreeMap<&str, &str> =
            rules.map(|rule| (&*rule.name, rule.message.as_deref().unwrap_or(&rule.name))).collect();
        let rules: Vec<_> =
            rules.iter().map(|(id, text)| json!({ "id": id, "shortDescription": message(text) })).collect();
        let driver = json!({ "name": "rwc", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
        let invocation = json!({ "executionSuccessful": statistics.failures == 0, "toolExecutionNotifications": self.notifications });
        let mut out = Vec::new();
        put!(out, "\n],\"invocations\":[{invocation}],\n\"tool\":");
        write_line(&mut out, &json!({ "driver": driver }));
        put!(out, "}}]}}\n");
        out
    }
}

pub(super) fn write(out: &mut Vec<u8>, path: &Path, finding: &Finding, level: Level, code: Option<&str>) {
    let Location { start, end, .. } = finding.location;
    let artifact = json!({ "uri": uri(path) });
    let region =
        json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
    let mut result = json!({
        "ruleId": *finding.rule,
        "level": level_name(level),
        "message": message(&finding.message),
        "locations": [{ "physicalLocation": { "artifactLocation": artifact, "region": region } }],
    });
    // A fix may need other edits with it, such as an include or the rest of a rename. So the new text is only shown.
    if let Some(replacement) = &finding.replacement {
        result["properties"] = json!({ "replacement": replacement.to_str_lossy() });
    }
    if let Some(code) = code {
        result["properties"] = json!({ "code": code });
    }
    write_line(out, &result);
}

/// In a message, braces would be placeholders and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}
