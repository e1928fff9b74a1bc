//! Directives behind a sentinel: the parser as the host of a declared grammar.

use std::ops::Range;

use rwc_matcher::bridge::{LIST_HOLE_MARK, SyntaxError};
use rwc_matcher::pragma::{Glimpse, Pragmas, Value, head_of};
use rwc_matcher::term::{Kind, Mark, Span, TreeBuilder};

use super::cursor::Parser;
use super::prescan::is_word_byte;
use crate::kinds::{PRAGMA, STRING, WORD};
use crate::languages::fortran::kinds::END;
use crate::pragmas::{self, Host, Reading, Standing};

/// What one reading of a text knows about its directives.
pub(super) struct Directives<'a> {
    pragmas: &'a Pragmas,
    /// Where those start whose blocks are still open.
    unbound: Vec<Mark>,
    /// The first that breaks its grammar.
    pub broken: Option<SyntaxError>,
}

impl<'a> Directives<'a> {
    pub fn new(pragmas: &'a Pragmas) -> Directives<'a> {
        Directives { pragmas, unbound: Vec::new(), broken: None }
    }

    /// Adds the directive that the parser holds.
    pub fn add(&mut self, parser: &mut Parser) {
        let (start, span) = (parser.start(), parser.statement.span(0..parser.rest().len()));
        parser.position = "!$".len();
        let first_word = parser.position;
        let after_sentinel = first_word + head_of(parser.rest()).len() + 1;
        if parser.statement.text.get(after_sentinel..).is_some_and(|rest| rest.starts_with(b"end")) {
            parser.position = after_sentinel;
            parser.advance("end".len());
            let skipped = after_sentinel..std::mem::replace(&mut parser.position, first_word);
            if pragmas::read_end(&mut Directive { parser, skipped }, self.pragmas, span) {
                return;
            }
        }
        match pragmas::read(&mut Directive { parser, skipped: 0..0 }, self.pragmas, span) {
            Reading::Declared { needs_binding } => return self.unbound.extend(needs_binding.then_some(start.mark)),
            Reading::Unparsed => {
                parser.token(WORD, head_of(parser.rest()).len());
                parser.opaque(parser.rest().len());
                parser.finish(PRAGMA, start);
                return;
            }
            Reading::Broken(error) => _ = self.broken.get_or_insert(error),
            Reading::Undeclared => {}
        }
        parser.go_back(start);
        parser.pragma();
    }

    /// Gives the directives of the block that starts at `block`, and ends here, their code.
    #[inline]
    pub fn bind(&mut self, parser: &mut Parser, block: Mark) {
        if self.unbound.last().is_some_and(|&last| last >= block) {
            let outer = self.unbound.partition_point(|&start| start < block);
            let standing = |kind| if kind == END { Standing::Boundary } else { Standing::of(kind) };
            pragmas::bind(parser.out, self.unbound[outer], parser.source, self.pragmas, standing);
            self.unbound.truncate(outer);
        }
    }
}

struct Directive<'d, 'a> {
    parser: &'d mut Parser<'a>,
    /// The `end` of an `end` directive.
    skipped: Range<usize>,
}

impl Host for Directive<'_, '_> {
    const JOINS_WORDS: bool = true;
    const SPELLS_CANONICALLY: bool = false;

    #[inline]
    fn is_fragment(&self) -> bool {
        self.parser.is_fragment
    }

    #[inline]
    fn out(&mut self) -> &mut TreeBuilder {
        self.parser.out
    }

    #[inline]
    fn position(&self) -> usize {
        self.parser.position
    }

    #[inline]
    fn seek(&mut self, position: usize) {
        self.parser.position = position;
    }

    #[inline]
    fn ahead(&self) -> &[u8] {
        self.parser.rest()
    }

    #[inline(always)]
    fn glimpse(&self) -> Glimpse {
        Glimpse::of(head_of(self.parser.rest()))
    }

    #[inline(always)]
    fn skip_head(&mut self, length: usize) -> bool {
        self.parser.advance(length);
        if self.parser.position == self.skipped.start {
            self.parser.position = self.skipped.end;
        }
        true
    }

    #[inline]
    fn offset(&self) -> u32 {
        self.span(self.position(), self.position()).start
    }

    #[inline]
    fn span(&self, from: usize, to: usize) -> Span {
        let statement = &self.parser.statement;
        match statement.offsets.get(from) {
            Some(_) if from < to => statement.span(from..to),
            Some(&offset) => Span::empty(offset),
            None => Span::empty(statement.span(0..from).end),
        }
    }

    #[inline]
    fn source(&self) -> &[u8] {
        self.parser.source
    }

    #[inline]
    fn eat(&mut self, text: &[u8], whole: bool) -> bool {
        let (parser, is_letter) = (&mut *self.parser, |byte: u8| is_word_byte(byte) && byte > LIST_HOLE_MARK);
        let splits_word = || text.last().is_some_and(|&last| is_letter(last)) && is_letter(parser.peek_at(text.len()));
        if text.first() != Some(&parser.peek()) || !parser.rest().starts_with(text) || (whole && splits_word()) {
            return false;
        }
        self.skip_head(text.len())
    }

    fn value(&mut self, value: Value) -> bool {
        let parser = &mut *self.parser;
        let read = match value {
            Value::Expression => parser.expression(),
            Value::Type => parser.attempt(Parser::type_specifier).or_else(|| parser.name(Kind::ATOM)),
            Value::Variable => parser.name(Kind::ATOM),
            Value::Identifier => parser.name(Kind::PRAGMA_WORD),
            _ if parser.at_hole() => parser.name(Kind::HOLE),
            Value::Integer => parser.peek().is_ascii_digit().then(|| parser.token(Kind::INTEGER, parser.digits_at(0))),
            Value::String => {
                let is_string = |parser: &Parser| parser.out.so_far().kind(parser.out.so_far().root()) == STRING;
                parser.primary().filter(|()| is_string(parser))
            }
        };
        read.is_some()
    }

    #[inline]
    fn hole(&self) -> Option<Kind> {
        self.parser.at_hole().then(|| if self.parser.peek() == LIST_HOLE_MARK { Kind::LIST_HOLE } else { Kind::HOLE })
    }
}
