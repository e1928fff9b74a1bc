//! Expressions, by precedence climbing, and the lists of arguments and subscripts in them.

use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser, Start};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::operators::{Level, dotted_operator, level};

/// Deeper expressions stay unparsed. Compilers give up much earlier.
const MAX_NESTING: u32 = 250;

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed {
        self.operation(Level::DefinedBinary)
    }

    /// An expression whose operators bind at least as tightly as `lowest`.
    fn operation(&mut self, lowest: Level) -> Parsed {
        self.nesting += 1;
        let parsed = if self.nesting > MAX_NESTING { None } else { self.operands_and_operators(lowest) };
        self.nesting -= 1;
        parsed
    }

    #[inline]
    fn operands_and_operators(&mut self, lowest: Level) -> Parsed {
        let start = self.start();
        self.operand(lowest)?;
        while let Some((kind, length)) = self.binary_operator().filter(|&(kind, _)| level(kind) >= lowest) {
            if kind == DEFINED_BINARY {
                self.token(OPERATOR, length);
            } else {
                self.position += length;
            }
            self.operation(if kind == POWER { Level::Power } else { level(kind).tighter() })?;
            self.finish(kind, start);
        }
        Some(())
    }

    #[inline]
    fn binary_operator(&self) -> Option<(Kind, usize)> {
        Some(match (self.peek(), self.peek_at(1)) {
            (b'+', _) => (ADD, 1),
            (b'-', _) => (SUBTRACT, 1),
            (b'*', b'*') => (POWER, 2),
            (b'*', _) => (MULTIPLY, 1),
            (b'/', b')') => return None,
            (b'/', b'/') => (CONCATENATE, 2),
            (b'/', b'=') | (b'<', b'>') => (NOT_EQUAL, 2),
            (b'/', _) => (DIVIDE, 1),
            (b'=', b'=') => (EQUAL, 2),
            (b'<', b'=') => (LESS_EQUAL, 2),
            (b'<', _) => (LESS, 1),
            (b'>', b'>') => return None,
            (b'>', b'=') => (GREATER_EQUAL, 2),
            (b'>', _) => (GREATER, 1),
            (b'.', _) => {
                let word = self.dotted_word(0)?;
                (dotted_operator(word).unwrap_or(DEFINED_BINARY), word.len() + 2)
            }
            _ => return None,
        })
    }

    /// The letters between the dot at `distance` and the next one.
    pub fn dotted_word(&self, distance: usize) -> Option<&[u8]> {
        let rest = &self.rest()[distance + 1..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        (length > 0 && rest.get(length) == Some(&b'.')).then(|| &rest[..length])
    }

    /// A sign may follow another operator, as compilers allow. It then covers no more than that operator's operand.
    #[inline]
    fn operand(&mut self, lowest: Level) -> Parsed {
        let start = self.start();
        let kind = match self.peek() {
            b'-' => NEGATE,
            b'+' => POSITIVE,
            b'.' => match self.dotted_word(0) {
                None | Some(b"true" | b"false" | b"nil") => return self.primary(),
                Some(b"not") => LOGICAL_NOT,
                Some(word) if dotted_operator(word).is_some() => return None,
                Some(word) => {
                    self.token(OPERATOR, word.len() + 2);
                    self.operation(Level::DefinedUnary)?;
                    return self.finish(DEFINED_UNARY, start);
                }
            },
            _ => return self.primary(),
        };
        self.position += if kind == LOGICAL_NOT { ".not.".len() } else { 1 };
        self.operation(lowest.max(level(kind).tighter()))?;
        self.finish(kind, start)
    }

    #[inline]
    pub fn primary(&mut self) -> Parsed {
        match self.peek() {
            b'(' if self.peek_at(1) == b'/' => self.array_constructor("(/", "/)"),
            b'(' => self.parenthesised(),
            b'[' => self.array_constructor("[", "]"),
            b'0'..=b'9' | b'.' | b'\'' | b'"' => self.literal(),
            b'%' => {
                let start = self.start();
                self.one_of(WORD, &["%val", "%ref", "%loc", "%descr"])?;
                self.selectors(start)
            }
            _ => self.designator(),
        }
    }

    /// A name with its subscripts, arguments and members.
    #[inline]
    pub fn designator(&mut self) -> Parsed {
        let start = self.start();
        self.name(Kind::ATOM)?;
        if matches!(self.peek(), b'\'' | b'"') {
            self.go_back(start);
            return self.prefixed_string();
        }
        self.selectors(start)
    }

    #[inline]
    pub fn selectors(&mut self, start: Start) -> Parsed {
        loop {
            let kind = match self.peek() {
                b'(' => self.in_parentheses(Self::argument).map(|()| CALL),
                b'[' => self.enclosed("[", "]", Self::argument).map(|()| COINDEXED),
                b'%' => self.field(),
                b'.' if self.at_record_field() => self.field(),
                _ => return Some(()),
            };
            self.finish(kind?, start);
        }
    }

    fn field(&mut self) -> Parsed<Kind> {
        self.position += 1;
        self.name(FIELD).map(|()| MEMBER)
    }

    fn at_record_field(&self) -> bool {
        match self.dotted_word(0) {
            Some(word) => self.has_records && dotted_operator(word).is_none(),
            None => self.peek_at(1).is_ascii_lowercase(),
        }
    }

    /// An actual argument, a subscript or a bound.
    #[inline]
    pub fn argument(&mut self) -> Parsed {
        if self.at_name_and_equals() {
            return self.keyword_argument(Self::unnamed_argument);
        }
        self.unnamed_argument()
    }

    pub fn keyword_argument(&mut self, value: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.wrap(KEYWORD, |parser| {
            parser.name(FIELD)?;
            parser.expect("=")?;
            value(parser)
        })
    }

    #[inline]
    pub fn unnamed_argument(&mut self) -> Parsed {
        let start = self.start();
        match self.peek() {
            b':' => self.absent_ahead(Kind::NONE),
            b'*' | b'&' if !matches!(self.peek_at(1), b',' | b')' | b']' | 0) => {
                self.position += 1;
                self.target()?;
                return self.finish(ALTERNATE_RETURN, start);
            }
            b'@' => {
                self.position += 1;
                self.expression()?;
                self.finish(SUBSCRIPTS, start)?;
            }
            b'.' if self.at("..") => return self.word(".."),
            _ => self.expression_or_star()?,
        }
        if !self.eat(":") {
            return Some(());
        }
        self.optional(!matches!(self.peek(), b':' | b',' | b')' | b']' | 0), Self::expression_or_star)?;
        self.optional_after(":", Self::expression)?;
        self.finish(RANGE, start)
    }

    #[inline]
    pub fn expression_or_star(&mut self) -> Parsed {
        if self.peek() == b'*' { self.wrap(STAR, |parser| parser.expect("*")) } else { self.expression() }
    }

    /// Parentheses, a complex literal, a conditional expression or an implied loop.
    fn parenthesised(&mut self) -> Parsed {
        let start = self.start();
        self.position += 1;
        self.expression()?;
        let kind = if self.peek() == b'?' { self.alternatives().map(|()| CONDITIONAL) } else { self.further_items() }?;
        self.expect(")")?;
        self.finish(kind, start)
    }

    fn further_items(&mut self) -> Parsed<Kind> {
        let mut count = 1;
        while self.eat(",") {
            if self.at_name_and_equals() || self.at_type_and_colons() {
                return self.perhaps_typed(|parser| parser.wrap(COUNTER, Self::loop_bounds)).map(|()| IMPLIED_LOOP);
            }
            self.expression()?;
            count += 1;
        }
        [PARENTHESES, COMPLEX].get(count - 1).copied()
    }

    /// `? a : b`, where `b` may be another condition with its alternatives.
    fn alternatives(&mut self) -> Parsed {
        let mut conditions = Vec::new();
        while self.eat("?") {
            self.expression()?;
            self.expect(":")?;
            conditions.push(self.start());
            self.expression()?;
        }
        conditions.into_iter().rev().skip(1).try_for_each(|start| self.finish(CONDITIONAL, start))
    }

    /// `i = first, last, step`, as four nodes.
    pub fn loop_bounds(&mut self) -> Parsed {
        self.name(Kind::ATOM)?;
        self.expect("=")?;
        self.expression()?;
        self.expect(",")?;
        self.expression()?;
        self.optional_after(",", Self::expression)
    }

    fn array_constructor(&mut self, open: &str, close: &str) -> Parsed {
        self.wrap(ELEMENTS, |parser| parser.enclosed(open, close, |parser| parser.perhaps_typed(Self::expression)))
    }

    /// An item, which may have a type and `::` before it.
    pub fn perhaps_typed(&mut self, item: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if !self.at_type_and_colons() {
            return item(self);
        }
        self.wrap(TYPED, |parser| {
            parser.type_or_name()?;
            parser.expect("::")?;
            parser.optional(!matches!(parser.peek(), b']' | b'/'), item)
        })
    }

    fn at_type_and_colons(&self) -> bool {
        let mut length = self.name_length();
        if length == 0 {
            return false;
        }
        length += self.rest()[length..].iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b' ')).count();
        if self.peek_at(length) == b'*' {
            length += 1 + self.digits_at(length + 1);
        }
        if self.peek_at(length) == b'(' {
            length = self.after_parentheses(length).unwrap_or(length);
        }
        self.rest()[length..].starts_with(b"::")
    }
}
