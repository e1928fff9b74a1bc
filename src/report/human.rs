//! A finding with the lines that it is about, for a person to read.

use std::path::Path;

use ariadne::{Color, Config, Label, Report, ReportKind, Source};
use rwc_matcher::diagnostics::{Finding, Level, LineColumn};

use super::names::level_name;
use super::text::{Colour, shown_path, visible, visible_lines, visible_on_one_line, without_byte_order_mark};

/// A longer line is not quoted: it would fill the screen.
const LONGEST_LINE: usize = 500;

/// The text of one file, ready to be quoted.
pub struct Quotable {
    path: String,
    source: Source,
}

impl Quotable {
    pub fn new(path: &Path, text: &[u8]) -> Quotable {
        Quotable { path: shown_path(path), source: Source::from(visible_lines(without_byte_order_mark(text)) + "\n") }
    }

    /// `None` if the finding's lines cannot be quoted.
    pub fn render(&self, finding: &Finding, level: Level, colour: Colour) -> Option<Vec<u8>> {
        let span = (self.path.as_str(), self.offset(finding.location.start)?..self.offset(finding.location.end)?);
        let color = match level {
            Level::Note => Color::Cyan,
            Level::Warning => Color::Yellow,
            Level::Error => Color::Red,
        };
        let kind = format!("{}[{}]", level_name(level), finding.rule);
        let mut report = Report::build(ReportKind::Custom(&kind, color), span.clone())
            .with_config(Config::new().with_color(colour.0))
            .with_message(visible_on_one_line(finding.message.as_bytes()));
        let label = match finding.replacement.as_deref() {
            None => "here".to_owned(),
            Some([]) => "is deleted".to_owned(),
            Some(new) if !new.contains(&b'\n') => format!("becomes {}", visible(new)),
            Some(new) => {
                report.set_help(format!("it becomes\n{}", visible_lines(new)));
                "is rewritten".to_owned()
            }
        };
        report.add_label(Label::new(span).with_message(label).with_color(color));
        let mut rendered = Vec::new();
        report.finish().write_for_stdout((self.path.as_str(), &self.source), &mut rendered).ok()?;
        // A kind of our own is painted even when colours are off.
        Some(if colour.0 { rendered } else { anstream::adapter::strip_bytes(&rendered).into_vec() })
    }

    /// In characters.
    fn offset(&self, LineColumn { line, column }: LineColumn) -> Option<usize> {
        let line = self.source.line(line as usize - 1).filter(|line| line.len() <= LONGEST_LINE)?;
        Some(line.offset() + (column as usize).min(line.len()) - 1)
    }
}
