//! Macros that are a part of a statement, an expression or a type.
//!
//! The first parse only records the names at which such a macro would change the tree. If the definition of one gives
//! it a role, the section is parsed again, and that name's token has the class of a keyword.

use rwc_matcher::term::{Flags, Kind, MacroRole, MacroSyntax};

use super::cursor::Start;
use super::lexer::{Class, Marks};
use super::types::Occurrence;
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds;

impl Parser<'_> {
    #[cold]
    pub(super) fn add_macro_candidate(&mut self, name: usize) {
        let is_plain_name = self.class_at(name) == Class::Name && !self.has(name, Marks::HOLE | Marks::PASTED);
        if is_plain_name && !self.in_condition && !self.is_macro_parameter(self.spelling(name)) {
            self.out.add_macro_candidate(self.tokens[name].span);
        }
    }

    /// Changes the class of each name that has a role, if the tokens after it fit that role.
    #[cold]
    pub(super) fn apply_macro_roles(&mut self) {
        // A role depends on the class of the next token, which can itself be a macro.
        for index in (0..self.tokens.len()).rev() {
            if self.class_at(index) == Class::Name
                && let Some(role) = self.out.find_macro_role(self.tokens[index].span)
                && let Some(class) = self.select_macro_class(index, role)
            {
                self.tokens[index].class = class;
            }
        }
    }

    fn select_macro_class(&self, name: usize, role: MacroRole) -> Option<Class> {
        if role.is_function_like && self.class_at(name + 1) != Class::OpenParen {
            return None;
        }
        let end = if role.is_function_like { self.after(name + 1) } else { name + 1 };
        let next = self.class_at(end);
        let is_last = next.ends_list() || matches!(next, Class::Semicolon | Class::Comma | Class::Else);
        let has_members =
            next == Class::OpenBrace || (next == Class::Name && self.class_at(end + 1) == Class::OpenBrace);
        let (class, is_applicable) = match role.syntax {
            // Before anything but a call, an empty macro is a specifier or a statement of its own.
            MacroSyntax::Empty => {
                let precedes_call = next == Class::Name && self.class_at(end + 1) == Class::OpenParen;
                (Class::HeadingMacro, precedes_call && !self.has(end, Marks::LINE_START))
            }
            MacroSyntax::Statement => (Class::StatementMacro, !is_last),
            MacroSyntax::Heading { .. } => (Class::HeadingMacro, !is_last),
            // `#define WRAP(x) (x)` is a cast only if its expansion cannot be a left operand.
            MacroSyntax::OperandPrefix if role.is_function_like => (Class::PrefixMacro, next.only_starts_operand()),
            MacroSyntax::OperandPrefix | MacroSyntax::ReturnPrefix => (Class::PrefixMacro, next.starts_operand()),
            MacroSyntax::RecordHeading => (Class::RecordMacro, has_members),
            MacroSyntax::EnumHeading => (Class::EnumMacro, has_members),
        };
        is_applicable.then_some(class)
    }

    /// Takes the macro at the current token, with its arguments if it is function-like, and returns its syntax.
    fn parse_resolved_macro(&mut self) -> Parsed<MacroSyntax> {
        let Some(role) = self.out.find_macro_role(self.token().span) else { return self.fail("a macro") };
        let start = self.start();
        self.leaf(Kind::ATOM);
        if role.is_function_like {
            self.with_arguments(start)?;
        }
        Ok(role.syntax)
    }

    /// Parses a statement that starts with a `HeadingMacro` or a `StatementMacro`.
    pub(super) fn parse_resolved_macro_statement(&mut self) -> Parsed {
        if self.is(Class::HeadingMacro) && self.context != Context::Block {
            self.tokens[self.at].class = Class::Name;
            return self.statement();
        }
        let start = self.start();
        let (is_breakable, accepts_else) = match self.parse_resolved_macro()? {
            MacroSyntax::Statement => {
                self.finish(Kind::STATEMENT, start);
                self.flag_last(Flags::UNTERMINATED | kinds::RESOLVED_MACRO);
                return Ok(());
            }
            MacroSyntax::Heading { is_breakable, accepts_else } => (is_breakable, accepts_else),
            _ => (false, false),
        };
        self.body()?;
        let kind = if accepts_else { self.parse_macro_else()? } else { kinds::MACRO_LOOP };
        self.finish(kind, start);
        self.flag_last(kinds::RESOLVED_MACRO);
        if !is_breakable {
            self.flag_last(kinds::CONDITIONAL_HEADING);
        }
        Ok(())
    }

    /// Parses any `else` after the body of a heading macro, and returns the kind of the whole statement.
    pub(super) fn parse_macro_else(&mut self) -> Parsed<Kind> {
        let has_else = !self.has(self.at, Marks::EXCLUSIVE) && self.eat(Class::Else);
        if has_else { self.body().map(|()| kinds::MACRO_BRANCH) } else { Ok(kinds::MACRO_LOOP) }
    }

    pub(super) fn parse_prefix_macro(&mut self, start: Start) -> Parsed {
        if self.parse_resolved_macro()? == MacroSyntax::OperandPrefix {
            return self.finish_prefix(kinds::PREFIXED, start);
        }
        self.nested(Self::expression)?;
        self.finish(kinds::PREFIXED, start);
        self.flag_last(kinds::RETURNS_OPERAND);
        Ok(())
    }

    /// The index after the members that follow the `RecordMacro` or `EnumMacro` at `name`.
    pub(super) fn find_macro_record_end(&self, name: usize) -> Option<usize> {
        let (open, _) = self.level(name).find(|&(_, class)| class == Class::OpenBrace)?;
        Some(self.after(open))
    }

    pub(super) fn parse_macro_record(&mut self, occurrence: Occurrence) -> Parsed {
        let start = self.start();
        let syntax = self.parse_resolved_macro()?;
        self.optional(self.is(Class::Name), |parser| parser.name(kinds::TAG))?;
        self.optional(occurrence == Occurrence::First, |parser| match syntax {
            MacroSyntax::EnumHeading => parser.enumerators(),
            _ => parser.braced(kinds::MEMBERS, Context::Members),
        })?;
        self.finish(kinds::MACRO_RECORD, start);
        Ok(())
    }
}
