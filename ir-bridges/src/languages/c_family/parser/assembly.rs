//! GNU C's `asm`, as a statement and as the name of a symbol.

use rwc_matcher::term::{Flags, Kind, Span};

use super::lexer::Class;
use super::recovery::Separators;
use super::{Parsed, Parser};
use crate::languages::c_family::kinds;

impl Parser<'_> {
    pub(super) fn assembly(&mut self) -> Parsed {
        let start = self.start_after_token();
        let (words, first) = (self.out.mark(), self.at);
        while self.class().is_word() {
            self.leaf(kinds::WORD);
        }
        let span = if self.at > first { self.span_of(first, self.at) } else { Span::empty(self.previous_end()) };
        self.out.node(kinds::SPECIFIERS, words, span);
        self.flag_last(Flags::SCATTERED);
        self.expect(Class::OpenParen, "`(`")?;
        self.nested(Self::assembly_sections)?;
        self.close_list();
        self.finish(kinds::ASSEMBLY, start);
        Ok(())
    }

    fn assembly_sections(&mut self) -> Parsed {
        const LABELS: usize = 4;
        for number in 0.. {
            let items = self.level(self.at).take_while(|&(_, class)| class != Class::Colon);
            let end = items.last().map_or(self.at, |(last, _)| self.after(last));
            let mut start = self.start();
            if self.is(Class::Comma) || end == self.at {
                start.offset = self.previous_end();
            }
            self.piece(end, |parser| match number {
                1 | 2 => parser.items(Separators::Loose, Self::assembly_operand),
                LABELS => parser.items(Separators::Loose, |parser| parser.name(kinds::TARGET)),
                _ => parser.items(Separators::Loose, Self::assembly_text),
            })?;
            self.finish(kinds::ASSEMBLY_SECTION, start);
            if !self.eat(Class::Colon) {
                break;
            }
        }
        Ok(())
    }

    /// Strings, and macros that stand for them.
    fn assembly_text(&mut self) -> Parsed {
        let start = self.start();
        if self.is(Class::Name) {
            self.macro_use()?
        } else {
            self.operand()?
        }
        if !self.ends_item(self.at) {
            self.string_parts()?;
            self.finish(kinds::CONCATENATION, start);
        }
        Ok(())
    }

    fn assembly_operand(&mut self) -> Parsed {
        let (start, is_named) = (self.start(), self.is(Class::OpenBracket));
        let constraint = if is_named { self.after(self.at) } else { self.at };
        let is_macro = !is_named && self.macro_end(self.at).is_some_and(|end| self.ends_item(end));
        let is_value = |&at: &usize| {
            self.class_at(at) == Class::OpenParen
                && (self.ends_item(self.after(at)) || self.class_at(at - 1) == Class::String)
        };
        let value =
            self.level(constraint).take_while(|&(_, class)| class != Class::Comma).map(|(at, _)| at).find(is_value);
        let Some(value) = value.filter(|_| !is_macro) else { return self.assembly_text() };
        if is_named {
            self.bracketed(|parser| parser.name(kinds::WORD))?;
        } else {
            self.out.leaf(Kind::NONE, Span::empty(start.offset));
        }
        self.up_to(value, Self::assembly_text)?;
        self.parenthesised(Self::enclosed_expression)?;
        self.finish(kinds::ASSEMBLY_OPERAND, start);
        Ok(())
    }
}
