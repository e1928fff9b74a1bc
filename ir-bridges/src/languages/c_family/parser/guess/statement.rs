//! What a statement that starts with a name is: an expression, a declaration, or a macro with or without a body.

use bstr::ByteSlice;

use super::{LOOKAHEAD, is_attribute_like, is_spelled_as_type};
use crate::languages::c_family::parser::lexer::{Class, Marks};
use crate::languages::c_family::parser::{Context, Naming, Parser};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::languages::c_family::parser) enum StatementShape {
    Expression,
    Declaration,
    Label,
    /// A macro with a body.
    Loop,
    /// A macro without a `;`.
    Macro,
    /// A hole for whole statements.
    Hole,
}

impl Parser<'_> {
    /// The shape of the statement here, which starts with no keyword of a statement.
    #[inline]
    pub(in crate::languages::c_family::parser) fn statement_shape(&mut self) -> StatementShape {
        let mut at = self.at;
        while self.class_at(at) == Class::Extension {
            at += 1;
        }
        match self.class_at(at) {
            Class::Name if at == self.at => self.shape_after_name(at),
            Class::Name if self.shape_after_name(at) == StatementShape::Declaration => StatementShape::Declaration,
            class if class.is_specifier() || self.starts_standard_attribute(at) => StatementShape::Declaration,
            _ => StatementShape::Expression,
        }
    }

    pub(in crate::languages::c_family::parser) fn starts_declaration(&mut self) -> bool {
        self.statement_shape() == StatementShape::Declaration
    }

    /// Whether the name that starts an apparent declaration may be a macro before a statement, as in `IGNORE f(x);`.
    /// The usual declarations are excluded, because they must not cost a lookup in the headers.
    #[inline]
    pub(in crate::languages::c_family::parser) fn may_be_macro_before_statement(&self) -> bool {
        if self.context != Context::Block || is_spelled_as_type(self.spelling(self.at)) {
            return false;
        }
        let next = self.at + 1;
        let is_variable = || self.class_at(next) == Class::Name && self.declared_as_type(next) == Some(false);
        self.class_at(next) == Class::OpenParen
            || self.class_at(next + 1) == Class::OpenParen
            || self.has(next, Marks::LINE_START)
            || self.is_macro_name(self.at)
            || is_variable()
    }

    fn shape_after_name(&mut self, name: usize) -> StatementShape {
        if self.has(name, Marks::HOLE) && self.is_statement_hole(name) {
            return StatementShape::Hole;
        }
        let end = self.macro_end(name).unwrap_or(name + 1);
        let (next, is_call) = (self.class_at(end), end > name + 1);
        match next {
            Class::Semicolon | Class::Assign if is_call && self.is_parenthesized_declaration(name) => {
                self.parenthesized_declarator = Some(name + 1);
                StatementShape::Declaration
            }
            Class::Semicolon | Class::End => StatementShape::Expression,
            _ if self.has(end, Marks::EXCLUSIVE) && (self.context != Context::File || self.is_macro_name(name)) => {
                StatementShape::Macro
            }
            Class::Colon if self.context == Context::Members => StatementShape::Declaration,
            Class::Colon => StatementShape::Label,
            Class::OpenParen | Class::OpenBracket | Class::Name if self.is_group_after_type(name + 1) => {
                if self.is_group_declaration(name, name + 1) {
                    StatementShape::Declaration
                } else {
                    StatementShape::Expression
                }
            }
            Class::Star | Class::OpenParen | Class::PlusPlus | Class::MinusMinus
                if is_call && self.starts_body(name, end) =>
            {
                StatementShape::Loop
            }
            Class::Star if self.is_pointer_declaration(name, end) => StatementShape::Declaration,
            // A product cannot be assigned to.
            Class::Star if is_call && self.has(end, Marks::LINE_START) && self.starts_assignment(end) => {
                StatementShape::Macro
            }
            Class::OpenParen if self.context == Context::File && self.looks_like_parameters(end) => {
                StatementShape::Declaration
            }
            Class::OpenBrace if is_call && self.context == Context::File => StatementShape::Declaration,
            Class::OpenBrace => StatementShape::Loop,
            Class::CloseBrace | Class::Else => StatementShape::Macro,
            _ if next.is_word() => self.shape_before_word(name, end),
            // The parentheses may start the statement after an object-like macro, or follow a function-like one.
            _ if is_call && (next == Class::OpenParen || !self.touches_next(name)) => {
                self.add_macro_candidate(name);
                StatementShape::Expression
            }
            _ => StatementShape::Expression,
        }
    }

    pub(in crate::languages::c_family::parser) fn is_statement_hole(&self, hole: usize) -> bool {
        let next = self.class_at(hole + 1);
        (self.is_list_hole(hole) && next != Class::Semicolon)
            || self.has(hole + 1, Marks::LINE_START)
            || self.is_list_hole(hole + 1)
            || matches!(next, Class::CloseBrace | Class::End)
            || next.is_statement_keyword()
    }

    /// The shape of a statement that starts with a name or a call, and goes on with a word at `next`.
    fn shape_before_word(&self, name: usize, next: usize) -> StatementShape {
        let (spelling, class) = (self.spelling(name), self.class_at(next));
        let (is_call, on_new_line) = (next > name + 1, self.has(next, Marks::LINE_START));
        let may_declare = class == Class::Name || class.is_specifier();
        let is_body_hole = || !on_new_line && self.has(next, Marks::HOLE) && self.is_statement_hole(next);
        if self.context == Context::Block
            && is_call
            && (is_loop_like(spelling) || is_body_hole())
            && !class.is_specifier()
        {
            return StatementShape::Loop;
        }
        if may_declare && self.is_part_of_declaration(name, next) {
            return StatementShape::Declaration;
        }
        let is_sibling = class.is_specifier()
            || matches!(class, Class::Case | Class::Default | Class::Pragma)
            || self.spelling(next) == spelling
            || self.is_list_hole(next) && on_new_line
            || self.macro_end(next).is_some_and(|end| {
                self.is_macro_name(name)
                    && (self.class_at(end) == Class::Name || self.class_at(end) == Class::End)
                    && !self.has(next, Marks::HOLE)
            });
        let is_body = !on_new_line || self.column(next) > self.indentation(name);
        if self.context == Context::Block && is_body && !is_sibling {
            StatementShape::Loop
        } else {
            StatementShape::Macro
        }
    }

    /// Whether a name or a call before the word at `next` is the type or an attribute of a declaration.
    fn is_part_of_declaration(&self, name: usize, next: usize) -> bool {
        let (spelling, is_call) = (self.spelling(name), next > name + 1);
        let on_new_line = self.has(next, Marks::LINE_START);
        if on_new_line && self.follows_blank_line(next) && self.is_macro_name(name) {
            return false;
        }
        let declares = || self.declarator_follows_specifiers(name);
        if !is_call {
            let stands_alone = on_new_line
                && self.context != Context::File
                && !is_attribute_like(spelling)
                && !self.is_type_like(name)
                && self.column(next) <= self.indentation(name);
            return !stands_alone && declares();
        }
        let after_next = self.macro_end(next).map(|end| (end > next + 1, self.class_at(end)));
        let is_head = self.context == Context::File
            && (self.starts_old_style_declarations(name + 1)
                || matches!(after_next, Some((true, Class::OpenBrace | Class::Semicolon)))
                    && !self.is_macro_name(next)
                    && self.looks_like_parameters(next + 1));
        let takes_literal = matches!(self.class_at(name + 2), Class::Number | Class::String);
        let is_attribute = match self.class_at(next) {
            Class::Name if self.class_at(next + 1) == Class::Semicolon && !on_new_line => true,
            Class::Name if self.class_at(next + 1) == Class::OpenParen => {
                self.context == Context::File && is_attribute_like(self.spelling(next)) && !is_attribute_like(spelling)
            }
            Class::Name
                if matches!(
                    after_next,
                    Some((_, Class::Semicolon | Class::Assign | Class::Comma | Class::OpenBracket))
                ) =>
            {
                (self.context != Context::Block || self.is_macro_name(name) || is_attribute_like(spelling))
                    && (!on_new_line || self.context != Context::Block)
            }
            _ => !on_new_line || takes_literal || is_attribute_like(spelling) && !self.is_macro_name(name),
        };
        is_head || (is_attribute && declares())
    }

    /// Whether the specifiers from `at` lead to a declarator, and that to something that may follow one.
    fn declarator_follows_specifiers(&self, at: usize) -> bool {
        // Nearly always: `type name` and a sign.
        let is_plain = self.class_at(at + 1) == Class::Name
            && matches!(self.class_at(at + 2), Class::Semicolon | Class::Assign | Class::Comma);
        is_plain
            || self.scan_head(at, Naming::Required).is_some_and(|head| {
                head.has_keyword()
                    || self.scan_declarator(head.end, Naming::Required, &head).is_some_and(|declarator| {
                        let next = self.class_at(declarator.end);
                        self.has(declarator.end, Marks::BOUNDARY)
                            || declarator.has_old_style_declarations
                            || next.ends_list()
                            || matches!(
                                next,
                                Class::Semicolon | Class::Assign | Class::Comma | Class::OpenBrace | Class::Colon
                            )
                    })
            })
    }

    fn starts_assignment(&self, at: usize) -> bool {
        let mut statement = self.level(at).take(LOOKAHEAD).take_while(|&(_, class)| class != Class::Semicolon);
        statement.any(|(_, class)| (Class::Assign..=Class::BarAssign).contains(&class))
    }

    /// Whether the sign after a call starts the body of a loop.
    fn starts_body(&self, name: usize, sign: usize) -> bool {
        let is_indented = || self.has(sign, Marks::LINE_START) && self.column(sign) > self.indentation(name);
        let is_statement = match self.class_at(sign) {
            Class::Star => self.starts_assignment(sign) && is_indented(),
            Class::OpenParen => self.class_at(self.after(sign)) != Class::Semicolon && is_indented(),
            _ => self.class_at(sign + 1).starts_operand() && !self.class_at(sign + 1).is_operator(),
        };
        self.context == Context::Block && (is_statement || is_loop_like(self.spelling(name)))
    }

    /// Returns whether `name(x)` or `name(*x)`, before `;` or `=`, declares `x`.
    #[inline]
    fn is_parenthesized_declaration(&mut self, name: usize) -> bool {
        let open = name + 1;
        let is_pointer = self.class_at(open + 1) == Class::Star;
        let declared = open + 1 + usize::from(is_pointer);
        if self.closer(open) != declared + 1 || self.class_at(declared) != Class::Name || self.context != Context::Block
        {
            return false;
        }
        // Nearly all such statements are calls, and those must not cost a lookup.
        let is_initialized_pointer = is_pointer && self.class_at(self.after(open)) == Class::Assign;
        let spelling = self.spelling(name);
        let is_candidate = is_initialized_pointer || is_spelled_as_type(spelling) || self.declared.is_type(spelling);
        is_candidate && self.resolve_type_name(name, false)
    }

    /// Returns whether `name (*x)(…)` or `name (*x)[…]` declares `x`. `group` is the index of the first `(`.
    fn is_group_declaration(&mut self, name: usize, group: usize) -> bool {
        let suffix = self.after(group);
        let is_certain = self.context != Context::Block
            || self.class_at(suffix) == Class::Name
            || self.is_parameter_only_syntax(suffix);
        is_certain || self.resolve_type_name(name, true)
    }

    /// Returns whether the statement `name * …` is a declaration. That is the default, since a product has no effect.
    fn is_pointer_declaration(&mut self, name: usize, star: usize) -> bool {
        if self.context != Context::Block {
            return true;
        }
        let is_call = star > name + 1;
        if self.declared_as_type(name) == Some(false) || (is_call && !self.is_macro_name(name)) {
            return false;
        }
        let at = (star..).find(|&at| self.class_at(at) != Class::Star).unwrap_or(star);
        let is_declaration_by_default = match [self.class_at(at), self.class_at(at + 1)] {
            [Class::Name, Class::Assign | Class::Name | Class::Attribute | Class::Asm] => return true,
            [Class::Name, Class::Semicolon] => {
                let is_result =
                    [self.class_at(at + 2), self.class_at(at + 3)] == [Class::CloseBrace, Class::CloseParen];
                !is_result
            }
            [Class::Name, Class::Comma | Class::End | Class::CloseParen] => true,
            [Class::Name, Class::OpenParen] => self.looks_like_parameters(at + 1),
            [Class::Name, Class::OpenBracket] if self.declarator_follows_specifiers(name) => true,
            [Class::OpenParen, _] if self.is_group_after_type(at) => {
                return is_call || self.is_group_declaration(name, at);
            }
            [Class::OpenParen, _] if self.declarator_follows_specifiers(name) => false,
            [class, _] => return class.is_specifier(),
        };
        if is_call {
            return is_declaration_by_default;
        }
        // The usual `T *x;` and `T* x;` must not cost a lookup in the headers.
        let has_operator_spacing = self.touches_next(name) == self.touches_next(star) && at == star + 1;
        let is_usual_declaration =
            is_declaration_by_default && !has_operator_spacing && self.declared_as_type(at) != Some(false);
        is_usual_declaration || self.resolve_type_name(name, is_declaration_by_default || self.is_type_like(name))
    }
}

pub(in crate::languages::c_family::parser) fn is_loop_like(name: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains_str("for_each") || name.contains_str("foreach")
}
