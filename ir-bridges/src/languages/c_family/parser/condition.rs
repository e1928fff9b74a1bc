//! The line of an `#if` or an `#elif`, as a `directive` that holds its keyword and its condition.

use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Kind, Span, TreeBuilder};

use super::lexer::{Class, Lexed, Origin};
use super::{Parsed, Parser};
use crate::languages::c_family::kinds;

pub fn parse_condition(text: &[u8], line: Span, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
    let (mut lexed, pragmas, mark) = (Lexed::default(), Pragmas::default(), out.mark());
    let hash = if text[line].starts_with(b"%:") { 2 } else { 1 };
    lexed.read(text, Span::new(line.start + hash, line.end), Origin::Source);
    for token in lexed.tokens.iter_mut().skip(2).filter(|token| token.class.is_word()) {
        // The preprocessor knows no keywords but its own.
        let is_question = &text[token.span] == b"defined" || text[token.span].starts_with(b"__has_");
        token.class = if is_question { Class::Unknown } else { Class::Name };
    }
    let end = lexed.tokens.iter().skip(1).position(|token| token.class == Class::End).map_or(0, |index| index + 1);
    let mut parser = Parser::new(text, &mut lexed, out, &pragmas);
    parser.in_condition = true;
    parser.condition_line(end).map_err(|_| parser.nesting_error())?;
    parser.add_trivia();
    out.node(kinds::DIRECTIVE, mark, line);
    Ok(())
}

impl Parser<'_> {
    fn condition_line(&mut self, end: usize) -> Parsed {
        let takes_name = self.spelling(self.at).ends_with(b"def");
        if self.at < end {
            self.leaf(kinds::WORD);
        }
        let checkpoint = self.checkpoint();
        let read = if takes_name { self.name(Kind::ATOM) } else { self.expression() };
        if self.at < end || (read.is_err() && checkpoint.at < end) {
            // Compilers ignore what follows the name of an `#ifdef`.
            if read.is_err() || !takes_name {
                self.rewind(checkpoint)?;
            }
            self.opaque(end);
        }
        Ok(())
    }

    /// `defined NAME` is a `prefixed`. A question such as `__has_include(<a.h>)` names no macro, and is one `word`.
    pub(super) fn question(&mut self) -> Parsed {
        let (start, first, spelling) = (self.start(), self.at, self.spelling(self.at));
        if spelling == b"defined" {
            self.leaf(kinds::WORD);
            self.nested(Self::operand)?;
            self.finish(kinds::PREFIXED, start);
        } else {
            self.require(spelling.starts_with(b"__has_"), "an expression")?;
            self.at = if self.class_at(first + 1) == Class::OpenParen { self.after(first + 1) } else { first + 1 };
            self.out.leaf(kinds::WORD, self.span_of(first, self.at));
        }
        Ok(())
    }
}
