//! Makes logical statements of either source form, each with a map back to the bytes, and reports everything else as
//! trivia, in the order of the source. Nothing after it needs to know about columns or continuations.

pub mod definition;
pub mod line;
mod statement;
mod stretch;

use rwc_matcher::term::{Span, TriviaKind};

use crate::languages::fortran::form::Format;
use line::{Class, Fields, Line, Lines};
use statement::Stop;
pub use statement::{Sort, Statement};
pub use stretch::is_word_byte;

pub struct Prescanner<'t> {
    source: &'t [u8],
    format: Format,
    lines: Lines<'t>,
    /// A line, or the rest of one after `;`, that starts the next statement.
    pending: Option<Line>,
    /// Where a line starts before which [`Prescanner::next`] pauses.
    pause: u32,
}

impl<'t> Prescanner<'t> {
    /// Reads `source` from `start`, which is where a line begins.
    pub fn new(source: &'t [u8], format: Format, start: usize) -> Prescanner<'t> {
        Prescanner { source, format, lines: Lines::from(source, format, start), pending: None, pause: u32::MAX }
    }

    /// Makes [`Prescanner::next`] stop once, if a statement starts with the line at `start`, or later.
    pub fn pause_at(&mut self, start: u32) {
        self.pause = start;
    }

    /// The start of the line before which it has paused.
    pub fn paused_at(&self) -> Option<u32> {
        self.pending.map(|line| line.span.start)
    }

    /// Goes on at the line that starts at `start`, unless that would continue the statement before it.
    pub fn skip_to(&mut self, start: u32) -> bool {
        let lines = Lines::from(self.source, self.format, start as usize);
        let code = |line: Line| if let Class::Code(fields) = line.class { Some(fields) } else { None };
        let is_apart = !self.format.is_fixed() || lines.clone().find_map(code).is_none_or(|next| next.mark.is_none());
        if is_apart {
            (self.lines, self.pending) = (lines, None);
        }
        is_apart
    }

    /// Fills `statement` with the next one. False at the end of the text, and at a pause.
    pub fn next(&mut self, statement: &mut Statement, trivia: &mut impl FnMut(TriviaKind, Span)) -> bool {
        while let Some(line) = self.pending.take().or_else(|| self.lines.next()) {
            match line.class {
                Class::Code(_) if line.span.start >= self.pause => {
                    (self.pending, self.pause) = (Some(line), u32::MAX);
                    return false;
                }
                Class::Blank => {}
                Class::Comment { start } => trivia(TriviaKind::LineComment, Span::new(start, line.span.end)),
                Class::Preprocessor { start } => {
                    let span = Span::new(start, line.span.end);
                    if let Some(kind) = conditional(&self.source[span]) {
                        statement.restart(Sort::Conditional(kind), true);
                        trivia(kind, span);
                    } else {
                        statement.restart(Sort::Preprocessor, true);
                        statement.push_lowered(self.source, span);
                        if definition::name_start(&self.source[span]).is_some() {
                            let inner = definition::trivia(&self.source[span]).into_iter();
                            inner.for_each(|(kind, inner)| trivia(kind, inner.shifted(start)));
                        }
                    }
                    return true;
                }
                Class::Code(fields) => {
                    self.read_statement(line, fields, statement, trivia);
                    if !statement.text.is_empty() {
                        return true;
                    }
                }
            }
        }
        false
    }

    fn read_statement(
        &mut self,
        mut line: Line,
        first: Fields,
        statement: &mut Statement,
        trivia: &mut impl FnMut(TriviaKind, Span),
    ) {
        let mut fields = first;
        self.start_statement(&mut fields, statement);
        loop {
            if !fields.sentinel.is_empty() {
                trivia(TriviaKind::Margin, fields.sentinel);
            }
            if let Some(mark) = fields.mark {
                trivia(TriviaKind::Margin, Span::new(mark, mark + 1));
            }
            let may_continue = self.read_code(line, fields, statement, trivia);
            let Some(next) = may_continue.then(|| self.continuation(&first, trivia)).flatten() else { return };
            (line, fields) = next;
            statement.after_blank |=
                fields.mark.is_none() && !(fields.is_pragma() && fields.sentinel.end == fields.code.start);
        }
    }

    fn start_statement(&self, fields: &mut Fields, statement: &mut Statement) {
        if fields.is_pragma() {
            statement.restart(Sort::Pragma, true);
            statement.push_lowered(self.source, fields.sentinel);
            statement.text[0] = b'!';
            statement.after_blank = true;
            fields.sentinel = Span::default();
            return;
        }
        statement.restart(Sort::Code, !self.format.is_fixed());
        for at in fields.label.range().filter(|&at| self.source[at] != b' ') {
            statement.push(self.source[at].to_ascii_lowercase(), at);
        }
        statement.push_blank();
    }

    /// Adds the code of one line, and says whether another line may continue it.
    #[inline]
    fn read_code(
        &mut self,
        line: Line,
        fields: Fields,
        statement: &mut Statement,
        trivia: &mut impl FnMut(TriviaKind, Span),
    ) -> bool {
        let fixed = self.format.is_fixed();
        let mut rest_of_line = |kind, from: u32| {
            let rest = self.source[Span::new(from, line.span.end)].trim_ascii_start();
            if !rest.is_empty() {
                trivia(kind, Span::new(line.span.end - rest.len() as u32, line.span.end));
            }
        };
        match statement.add(self.source, fields.code, !fixed) {
            Stop::LineEnd if fixed => {
                statement.pad(fields.padding as usize);
                let is_comment =
                    self.source[Span::new(fields.code.end, line.span.end)].trim_ascii_start().starts_with(b"!");
                rest_of_line(if is_comment { TriviaKind::LineComment } else { TriviaKind::Margin }, fields.code.end);
                true
            }
            Stop::LineEnd => false,
            Stop::Comment(at) => {
                rest_of_line(TriviaKind::LineComment, at);
                fixed
            }
            Stop::Ampersand(at) => {
                trivia(TriviaKind::Margin, Span::new(at, at + 1));
                let comment = self.source[Span::new(at + 1, line.span.end)].trim_ascii_start();
                if !comment.is_empty() {
                    trivia(TriviaKind::LineComment, Span::new(line.span.end - comment.len() as u32, line.span.end));
                }
                true
            }
            Stop::Semicolon(at) => {
                let rest =
                    Fields { code: Span::new(at + 1, fields.code.end), padding: fields.padding, ..Fields::default() };
                self.pending = Some(Line { class: Class::Code(rest), ..line });
                false
            }
        }
    }

    /// The line that continues the statement which started with `first`. What lies between them becomes trivia.
    #[inline]
    fn continuation(&mut self, first: &Fields, trivia: &mut impl FnMut(TriviaKind, Span)) -> Option<(Line, Fields)> {
        let mut is_certain = false;
        loop {
            let line = self.lines.next()?;
            let directive = match line.class {
                Class::Blank => continue,
                Class::Comment { start } => {
                    trivia(TriviaKind::LineComment, Span::new(start, line.span.end));
                    continue;
                }
                Class::Code(fields) if self.continues(first, &fields) => return Some((line, fields)),
                Class::Code(fields) if let Some(fields) = self.touching(first, fields) => return Some((line, fields)),
                Class::Code(fields) if first.is_pragma() || !fields.is_pragma() => None,
                Class::Code(fields) => Some(fields.sentinel.start),
                Class::Preprocessor { start } => Some(start),
            };
            let Some(start) = directive.filter(|_| is_certain || self.is_continued_later(first)) else {
                self.pending = Some(line);
                return None;
            };
            is_certain = true;
            let span = Span::new(start, line.span.end);
            trivia(conditional(&self.source[span]).unwrap_or(TriviaKind::Directive), span);
        }
    }

    #[inline]
    fn continues(&self, first: &Fields, next: &Fields) -> bool {
        let name = |fields: &Fields| self.source[fields.sentinel].get(2..).unwrap_or_default();
        (next.mark.is_some() || !self.format.is_fixed()) && name(first).eq_ignore_ascii_case(name(next))
    }

    /// In free form, a continued directive may go on directly after its sentinel: `!$ompprivate(x)`.
    fn touching(&self, first: &Fields, next: Fields) -> Option<Fields> {
        let (own, longer) = (&self.source[first.sentinel], &self.source[next.sentinel]);
        let starts_alike = longer.get(..own.len()).is_some_and(|start| start.eq_ignore_ascii_case(own));
        let end = next.sentinel.start + own.len() as u32;
        (first.is_pragma() && !self.format.is_fixed() && starts_alike).then(|| Fields {
            sentinel: Span::new(next.sentinel.start, end),
            code: Span::new(end, next.code.end),
            ..Fields::default()
        })
    }

    fn is_continued_later(&self, first: &Fields) -> bool {
        let next_code = self.lines.clone().find_map(|line| match line.class {
            Class::Code(fields) if first.is_pragma() || !fields.is_pragma() => Some(fields),
            _ => None,
        });
        next_code.is_some_and(|next| self.continues(first, &next))
    }
}

/// Which part of a conditional a line for cpp or fypp is, if any.
fn conditional(line: &[u8]) -> Option<TriviaKind> {
    let rest = line.strip_prefix(b"#:").or_else(|| line.strip_prefix(b"#"))?.trim_ascii_start();
    match &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()] {
        b"if" | b"ifdef" | b"ifndef" => Some(TriviaKind::If),
        b"else" | b"elif" | b"elifdef" | b"elifndef" => Some(TriviaKind::Else),
        b"endif" => Some(TriviaKind::EndIf),
        _ => None,
    }
}
