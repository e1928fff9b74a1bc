//! The arguments of a call. Any call may be a macro's, so an argument may be nearly anything.

use rwc_matcher::term::Kind;

use super::lexer::{Class, Marks};
use super::recovery::Separators;
use super::{Context, Naming, Parsed, Parser};
use crate::languages::c_family::kinds;

pub(super) type Reading<'a> = fn(&mut Parser<'a>) -> Parsed;

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn arguments(&mut self) -> Parsed {
        self.list(Separators::Strict, Self::argument)
    }

    pub(super) fn argument(&mut self) -> Parsed {
        let checkpoint = self.checkpoint();
        if self.token().failed_readings == 0 {
            if !self.starts_pointer_parameter()
                && self.element().is_ok()
                && self.ends_argument()
                && !self.gave_up_on_parameters(checkpoint.at)
            {
                return Ok(());
            }
            self.rewind(checkpoint)?;
        }
        self.unusual_argument()
    }

    #[inline]
    fn ends_argument(&self) -> bool {
        self.ends_item(self.at) || (self.has(self.at, Marks::BOUNDARY) && !self.is(Class::Semicolon))
    }

    #[cold]
    fn unusual_argument(&mut self) -> Parsed {
        if self.ends_item(self.at) {
            self.none();
            return Ok(());
        }
        let checkpoint = self.checkpoint();
        let readings: [Reading<'a>; 6] = [
            Self::parse_optional_arguments,
            Self::type_name,
            Self::lone_word,
            Self::named_parameter,
            Self::lone_specifiers,
            Self::parameter_list,
        ];
        let known = self.token().failed_readings.max(1);
        for (number, reading) in (1..).zip(readings).skip(usize::from(known) - 1) {
            self.tokens[checkpoint.at].failed_readings = number;
            if reading(self).is_ok() && self.ends_argument() {
                return Ok(());
            }
            self.rewind(checkpoint)?;
        }
        self.tokens[checkpoint.at].failed_readings = u8::MAX;
        self.piece(self.item_end(), Self::loose_statements)
    }

    /// An argument with `__VA_OPT__` outside all brackets, as in `format __VA_OPT__(,) __VA_ARGS__`.
    fn parse_optional_arguments(&mut self) -> Parsed {
        self.require(self.macro_parameters.is_some(), "an expression")?;
        let end = self.item_end();
        let find_operator = |parser: &Self| {
            let mut indices = parser.level(parser.at).map(|(index, _)| index).take_while(|&index| index < end);
            indices.find(|&index| parser.spelling(index) == b"__VA_OPT__")
        };
        self.require(find_operator(self).is_some(), "an expression")?;
        let start = self.start();
        while self.at < end {
            match find_operator(self) {
                Some(operator) if operator == self.at => self.macro_use()?,
                operator => self.up_to(operator.unwrap_or(end), Self::assignment)?,
            }
        }
        self.finish(kinds::CONCATENATION, start);
        Ok(())
    }

    /// An operator or a keyword on its own.
    fn lone_word(&mut self) -> Parsed {
        let is_lone = self.ends_item(self.at + 1) && !self.is(Class::Unknown) && !self.class().is_opener();
        self.require(is_lone && !self.is(Class::Semicolon), "an expression")?;
        self.leaf(kinds::WORD);
        Ok(())
    }

    fn named_parameter(&mut self) -> Parsed {
        let is_declaration = self.starts_declaration();
        self.require(is_declaration, "an expression")?;
        if self.context == Context::Block && self.is_macro_name(self.at) {
            self.add_macro_candidate(self.at);
        }
        self.parameter(Naming::Required)
    }

    /// Whether what was just read as an expression in parentheses, from `first` on, is none.
    #[inline]
    fn gave_up_on_parameters(&self, first: usize) -> bool {
        self.last_kind() == Kind::OPAQUE
            && self.class_at(first) == Class::OpenParen
            && self.looks_like_parameters(first)
    }

    /// As in `EXPORT(int, compare, (char *left, char *right))`.
    fn parameter_list(&mut self) -> Parsed {
        self.require(self.is(Class::OpenParen) && self.looks_like_parameters(self.at), "an expression")?;
        self.parameters()
    }

    /// Reads statements up to an `End` as one `body`. The last may lack its `;`.
    pub(super) fn loose_statements(&mut self) -> Parsed {
        let start = self.start();
        let context = if self.context == Context::Members { Context::Members } else { Context::Block };
        self.in_context(context, Self::statements)?;
        self.finish(Kind::BODY, start);
        Ok(())
    }
}
