//! Mistakes in rule files, as plain values that carry all that is needed to show them.

use std::fmt;
use std::ops::Range;

use ariadne::{Color, Config, IndexType, Report, ReportKind};
use rwc_matcher::term::Span;

use crate::limits;
use crate::source::Source;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// A longer line is not quoted: it would fill the screen.
const LONGEST_QUOTED_LINE: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub source: Source,
    pub span: Span,
    pub message: String,
    /// Other places in the same file that explain the mistake.
    pub labels: Vec<Label>,
    /// The remedy.
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn new(source: &Source, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            source: source.clone(),
            span,
            message: without_controls(&message.into()),
            labels: Vec::new(),
            help: None,
        }
    }

    pub fn label(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.labels.push(Label { span, message: without_controls(&message.into()) });
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Diagnostic {
        self.help = Some(without_controls(&help.into()));
        self
    }

    /// The line and the column of the mistake, from 1. Columns count characters.
    pub fn position(&self) -> (usize, usize) {
        let before = self.readable(self.span.start);
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    /// The message with the lines that it speaks of, in ANSI colours or without.
    pub fn render(&self, colour: bool) -> String {
        let text = self.readable(self.source.text.len() as u32);
        if text.lines().any(|line| line.len() > LONGEST_QUOTED_LINE) || self.source.text.contains(&0) || text.is_empty()
        {
            let help = self.help.as_ref().map(|help| format!("Help: {help}\n"));
            return format!("Error: {self}\n{}", help.unwrap_or_default());
        }
        let path = self.shown_path();
        let place = |span: Span| -> (&str, Range<usize>) {
            let [start, end] = [span.start, span.end].map(|offset| self.readable(offset).len());
            (&path, start..end)
        };
        let label =
            |span, message: &str, color| ariadne::Label::new(place(span)).with_message(message).with_color(color);
        let mut report = Report::build(ReportKind::Error, place(self.span))
            .with_config(Config::new().with_color(colour).with_index_type(IndexType::Byte))
            .with_message(&self.message)
            .with_label(label(self.span, "here", Color::Red))
            .with_labels(self.labels.iter().map(|other| label(other.span, &other.message, Color::Blue)));
        report.with_helps(&self.help);
        let mut out = Vec::new();
        let written = report.finish().write((path.as_str(), ariadne::Source::from(&text)), &mut out);
        written.map_or_else(|_| self.to_string(), |()| String::from_utf8_lossy(&out).into())
    }

    fn shown_path(&self) -> String {
        self.source.path.to_string_lossy().replace(char::is_control, "\u{fffd}")
    }

    /// The file up to `end`, as Unicode.
    fn readable(&self, end: u32) -> String {
        let text = &self.source.text[..self.source.text.len().min(end as usize)];
        without_controls(&String::from_utf8_lossy(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)))
    }
}

/// A terminal would obey them.
fn without_controls(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\t' | '\r' | '\n'), "\u{fffd}")
}

/// `path:line:column: message`
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.position();
        write!(formatter, "{}:{line}:{column}: {}", self.shown_path(), self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Collects the mistakes of one compilation, each once, up to a limit.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    kept: Vec<Diagnostic>,
    /// The last repeat or surplus, which its reporter may still add to.
    dropped: Option<Diagnostic>,
    reported: usize,
}

impl Diagnostics {
    pub fn error(&mut self, source: &Source, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let new = Diagnostic::new(source, span, message);
        let repeats =
            |known: &Diagnostic| (known.span, &known.message, &known.source.path) == (span, &new.message, &source.path);
        self.reported += 1;
        if self.is_full() || self.kept.iter().any(repeats) {
            return self.dropped.insert(new);
        }
        self.kept.push_mut(new)
    }

    /// Grows with every report, repeats included.
    pub fn count(&self) -> usize {
        self.reported
    }

    pub fn is_full(&self) -> bool {
        self.kept.len() >= limits::DIAGNOSTICS
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.kept.sort_by(|left, right| (&left.source.path, left.span).cmp(&(&right.source.path, right.span)));
        self.kept
    }

    /// The value, if there was no mistake.
    pub fn or<T>(self, value: Option<T>) -> Result<T, Vec<Diagnostic>> {
        value.filter(|_| self.kept.is_empty()).ok_or_else(|| self.into_sorted())
    }
}

/// Asks whether the closest candidate was meant, if one is close.
pub(crate) fn did_you_mean<'a>(
    wrong: &str,
    sigil: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let tolerance = (wrong.len() / 3).clamp(1, 4);
    let comparable = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(wrong.len()) <= tolerance);
    let lower = wrong.get(..100).unwrap_or(wrong).to_lowercase();
    let scored = comparable.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    let (_, closest) = scored.filter(|&(distance, _)| distance <= tolerance).min()?;
    Some(format!("did you mean `{sigil}{closest}`?"))
}

/// `a, b or c`
pub(crate) fn one_of(options: impl IntoIterator<Item = String>) -> String {
    match &options.into_iter().collect::<Vec<_>>()[..] {
        [] => "nothing more".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// `1 child`, `2 children`
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
