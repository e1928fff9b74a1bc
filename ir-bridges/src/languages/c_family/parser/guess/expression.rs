//! Casts against parentheses, parameters against arguments, and macros that stand for strings.

use rwc_matcher::term::Kind;

use super::LOOKAHEAD;
use crate::languages::c_family::kinds;
use crate::languages::c_family::parser::Parser;
use crate::languages::c_family::parser::lexer::{Class, Marks};

impl Parser<'_> {
    /// Whether an argument is `type *name`, which would also read as a product.
    #[inline]
    pub(in crate::languages::c_family::parser) fn starts_pointer_parameter(&mut self) -> bool {
        self.is(Class::Name)
            && self.class_at(self.at + 1) == Class::Star
            && self.is_tight_prefix(self.at + 1)
            && self.is_type_like(self.at)
            && self.resolve_type_name(self.at, true)
    }

    /// Whether the parentheses that open here start a cast or a compound literal.
    pub(in crate::languages::c_family::parser) fn starts_cast(&mut self) -> bool {
        let (name, next) = (self.at + 1, self.after(self.at));
        let class = if self.has(next, Marks::EXCLUSIVE) { Class::End } else { self.class_at(next) };
        if (!class.starts_operand() && class != Class::OpenBrace) || self.in_condition {
            return false;
        }
        if class == Class::OpenBrace {
            return self.contains_type_name(self.at);
        }
        let Some(end) = self.macro_end(name) else {
            return self.class_at(name).is_specifier();
        };
        if end + 1 != next {
            return self.is_cast_with_declarator(self.at);
        }
        let is_increment = matches!(class, Class::PlusPlus | Class::MinusMinus);
        match self.class_at(next + 1) {
            _ if class.only_starts_operand() => true,
            Class::Name | Class::OpenParen if is_increment => true,
            _ if end > name + 1 => false,
            // `(a)++ * p` multiplies, and `(T)++*p` casts.
            Class::Star if is_increment => self.resolve_type_name(name, self.is_type_like(name)),
            _ if is_increment || !self.may_be_cast_before_sign(next) => false,
            _ => self.resolve_type_name(name, self.seems_cast_before_sign(name, next)),
        }
    }

    /// Whether what follows `(name)` could be the operand of a cast at all.
    fn may_be_cast_before_sign(&self, sign: usize) -> bool {
        match (self.class_at(sign), self.class_at(sign + 1)) {
            (_, Class::CloseParen) => false,
            (Class::AndAnd, label) => label == Class::Name,
            (Class::Star | Class::Ampersand, Class::Number | Class::Character | Class::SizeOf | Class::Tilde) => false,
            _ => true,
        }
    }

    /// Guesses at `(name)(x)`, `(name)-x`, `(name)*x` and `(name)&x`, where the item does not declare the name.
    fn seems_cast_before_sign(&self, name: usize, sign: usize) -> bool {
        match self.class_at(sign) {
            _ if self.is_type_like(name) => true,
            Class::AndAnd => false,
            Class::OpenParen => {
                let is_list = self.level(sign + 1).any(|(at, class)| class == Class::Comma || self.is_list_hole(at));
                !is_list && !self.is_call_statement(name, sign)
            }
            _ if self.is_macro_parameter(self.spelling(name)) || !self.touches_next(sign) => false,
            Class::Ampersand => true,
            _ if !self.touches_next(sign - 1) => true,
            Class::Plus => false,
            _ => self.class_at(sign + 1) != Class::OpenParen,
        }
    }

    /// Whether `(name)(x)` is a whole statement, where a cast would be of no use unless a macro makes it one to `void`.
    fn is_call_statement(&self, name: usize, arguments: usize) -> bool {
        let before = name.checked_sub(2).map_or(Class::Semicolon, |at| self.class_at(at));
        let starts_statement = matches!(before, Class::Semicolon | Class::OpenBrace | Class::CloseBrace | Class::Else);
        starts_statement && self.class_at(self.after(arguments)) == Class::Semicolon && !self.is_macro_name(name)
    }

    /// Whether the parentheses can only be the parameters of a function, and not the arguments of a call.
    pub(in crate::languages::c_family::parser) fn looks_like_parameters(&self, open: usize) -> bool {
        let starts = self.level(open + 1).filter(|&(_, class)| class == Class::Comma).map(|(comma, _)| comma + 1);
        let is_parameter = |at: usize| match [self.class_at(at), self.class_at(at + 1)] {
            [Class::Name, Class::Name | Class::Star] => true,
            [Class::Name, next] => next.is_specifier() || self.has(at, Marks::HOLE) || self.is_group_after_type(at + 1),
            [class, _] => class.is_specifier() || matches!(class, Class::CloseParen | Class::Ellipsis),
        };
        is_parameter(open + 1) || (self.class_at(open + 1) == Class::Name && { starts }.any(is_parameter))
    }

    fn ends_argument_of_call(&self, index: usize) -> bool {
        matches!(self.class_at(index), Class::Comma | Class::CloseParen)
    }

    /// Whether the word here goes on with the string, or the macro for one, that was just read.
    pub(in crate::languages::c_family::parser) fn continues_string(&self) -> bool {
        match self.last_kind() {
            kinds::STRING | kinds::STRINGIFY => true,
            Kind::ATOM | Kind::HOLE | kinds::CALL | kinds::PASTE => {
                // In a fragment, `LEVEL $format` can only be a concatenation where an argument ends after it.
                if self.has(self.at, Marks::HOLE)
                    && self.ends_argument_of_call(self.at + 1)
                    && self.is_macro_name(self.at - 1)
                {
                    return true;
                }
                let names = std::iter::successors(Some(self.at), |&at| self.macro_end(at)).take(LOOKAHEAD);
                let is_string = |at| {
                    self.is_macro_name(at) || self.has(at, Marks::PASTED) || self.is_macro_parameter(self.spelling(at))
                };
                let is_pair = || {
                    self.ends_item(self.at + 1)
                        && (self.class_at(self.at + 1) != Class::End || self.has(self.at, Marks::PASTED))
                        && self.class_at(self.at + 1) != Class::CloseBrace
                        && !self.has(self.at, Marks::LINE_START)
                        && is_string(self.at - 1)
                        && is_string(self.at)
                };
                names.last().is_some_and(|end| matches!(self.class_at(end), Class::String | Class::Hash)) || is_pair()
            }
            _ => false,
        }
    }
}
