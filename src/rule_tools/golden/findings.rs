//! The `.findings` file of a golden test: one line for each report of a rule and each diagnostic of the engine.

use bstr::ByteSlice;
use rwc_matcher::diagnostics::{Finding, LineColumn, Outcome, Problem};

use crate::report::names::{level_name, problem_name};
use crate::report::text::{visible_on_one_line, without_byte_order_mark};

pub struct FindingsFile<'o> {
    lines: Vec<Line<'o>>,
}

struct Line<'o> {
    position: LineColumn,
    /// `line:column: level:`, or `line:column: level[rule]:` for a report.
    prefix: String,
    text: String,
    /// `None` for a report of a rule.
    problem: Option<&'o Problem>,
}

impl<'o> FindingsFile<'o> {
    pub fn new(outcome: &'o Outcome) -> FindingsFile<'o> {
        let reports = outcome.findings.iter().filter(|finding| finding.replacement.is_none());
        let mut lines: Vec<_> =
            reports.map(Line::for_report).chain(outcome.problems.iter().map(Line::for_problem)).collect();
        lines.sort_by_key(|line| line.position);
        FindingsFile { lines }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.lines.iter().flat_map(|line| [line.text.as_bytes(), b"\n"].concat()).collect()
    }

    /// Removes from `stored` the differences that do not count: a byte order mark, blank lines, line ends, and the
    /// wording of the engine's diagnostics, which changes between releases.
    pub fn normalize(&self, stored: &[u8]) -> Vec<u8> {
        let mut unmatched: Vec<_> = self.lines.iter().filter(|line| line.problem.is_some()).collect();
        let mut normalized = Vec::new();
        let stored_lines = without_byte_order_mark(stored).lines().map(<[u8]>::trim_ascii_end);
        for stored_line in stored_lines.filter(|line| !line.is_empty()) {
            let index = unmatched.iter().position(|line| line.is_equivalent_to(stored_line));
            normalized.extend(index.map_or(stored_line, |index| unmatched.remove(index).text.as_bytes()));
            normalized.push(b'\n');
        }
        normalized
    }
}

impl<'o> Line<'o> {
    fn for_report(finding: &Finding) -> Line<'o> {
        let label = format!("{}[{}]", level_name(finding.level), finding.rule);
        Line::new(finding.location.start, &label, &finding.message)
    }

    fn for_problem(problem: &'o Problem) -> Line<'o> {
        Line {
            problem: Some(problem),
            ..Line::new(problem.location.start, problem_name(problem.kind), &problem.message)
        }
    }

    fn new(position: LineColumn, label: &str, message: &str) -> Line<'o> {
        let prefix = format!("{}:{}: {label}:", position.line, position.column);
        let text = format!("{prefix} {}", visible_on_one_line(message.as_bytes())).trim_end().to_owned();
        Line { position, prefix, text, problem: None }
    }

    /// Whether `stored_line` has the same location, level and rule. Each message of the engine quotes its rule.
    fn is_equivalent_to(&self, stored_line: &[u8]) -> bool {
        let rule = self.problem.and_then(|problem| problem.rule.as_ref());
        stored_line.starts_with(self.prefix.as_bytes())
            && rule.is_none_or(|rule| stored_line.contains_str(format!("`{rule}`")))
    }
}
