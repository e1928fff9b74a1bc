//! Makes the nodes of declarations, function definitions and parameters, from what the scans have found.

use rwc_matcher::term::{Flags, Kind, Span};

use super::declarator::{Declarator, Derivation};
use super::declared_names::NameKind;
use super::lexer::{Class, Marks};
use super::recovery::Separators;
use super::specifier::{Head, Role, Word};
use super::types::Occurrence;
use super::{Context, Naming, Parsed, Parser};
use crate::languages::c_family::kinds;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Semicolon,
    /// The start of a `for`, whose `;` belongs to the loop.
    Open,
}

impl Parser<'_> {
    pub(super) fn declaration(&mut self, ending: Ending) -> Parsed {
        if ending == Ending::Semicolon
            && let Some(read) = self.plain_declaration()
        {
            return read;
        }
        let mut start = self.start();
        let Some(head) = self.scan_head(self.at, Naming::Required) else { return self.fail("a declaration") };
        let (mut occurrence, mut flags) = (Occurrence::First, Flags::empty());
        self.at = head.end;
        loop {
            let Some(mut declarator) = self.scan_declarator(self.at, Naming::Required, &head) else {
                return self.fail("a name");
            };
            self.require(
                occurrence == Occurrence::First || declarator.name.is_some() || self.is(Class::Colon),
                "a name",
            )?;
            let end = self.scan_attributes_after_width(&mut declarator);
            let (kind, is_complete) = self.declared(&head, &declarator, occurrence, start.offset)?;
            if kind == kinds::MEMBER_DECLARATION {
                self.at = self.at.max(end);
            }
            let goes_on = !is_complete && self.is(Class::Comma) && kind != kinds::TYPE_DECLARATION;
            flags |= match ending {
                _ if goes_on => Flags::SCATTERED,
                _ if is_complete => Flags::empty(),
                Ending::Open => Flags::UNTERMINATED,
                Ending::Semicolon
                    if kind == kinds::MACRO_DECLARATION
                        && self.has(self.at, Marks::LINE_START)
                        && !self.is(Class::Semicolon) =>
                {
                    Flags::UNTERMINATED
                }
                Ending::Semicolon if self.context == Context::Members && self.is(Class::CloseBrace) => {
                    Flags::UNTERMINATED
                }
                Ending::Semicolon => self.terminator()?,
            };
            let node = self.finish(kind, start);
            self.out.add_flags(node, flags);
            if !goes_on {
                return Ok(());
            }
            self.at += 1;
            (start, occurrence, flags) = (self.start(), Occurrence::Echo, Flags::SCATTERED | Flags::JOINED);
        }
    }

    /// Adds the children for one declarator. Returns the kind of their node, and whether a body has ended it.
    fn declared(
        &mut self,
        head: &Head,
        declarator: &Declarator,
        occurrence: Occurrence,
        offset: u32,
    ) -> Parsed<(Kind, bool)> {
        if let Some(name) = self.declaring_macro(head, declarator) {
            return self.declared_by_macro(head, declarator, name, offset);
        }
        self.shared_specifiers(head, &declarator.attributes, occurrence, offset)?;
        let is_alias = head.has(Role::Typedef);
        if let (Some(name), false) = (declarator.name, self.context == Context::Members) {
            self.declared.push(self.spelling(name.at), if is_alias { NameKind::Type } else { NameKind::Value });
        }
        if let ([result @ .., Derivation::Function(open)], false, Some(_)) =
            (&declarator.derivations[..], is_alias, declarator.name)
        {
            self.whole_type(head, result, &[], occurrence)?;
            self.declarator_name(declarator, Kind::ATOM)?;
            return self.rest_of_routine(declarator, *open);
        }
        self.whole_type(head, &declarator.derivations, &[], occurrence)?;
        let has_width = self.class_at(declarator.end) == Class::Colon
            && (self.context == Context::Members || self.macro_parameters.is_some() || self.depth > 0);
        if declarator.name.is_none() && !has_width {
            self.at = declarator.end;
            if self.context != Context::Members || !head.has_type() {
                return Ok((kinds::TYPE_DECLARATION, false));
            }
        }
        let is_member = has_width || self.context == Context::Members;
        self.declarator_name(declarator, if is_member { kinds::FIELD } else { Kind::ATOM })?;
        if is_alias && !is_member {
            return Ok((kinds::TYPE_ALIAS, false));
        }
        if is_member {
            self.at += usize::from(has_width);
            return self.optional(has_width, Self::constant).map(|()| (kinds::MEMBER_DECLARATION, false));
        }
        self.value().map(|()| (kinds::VARIABLE, false))
    }

    pub(super) fn value(&mut self) -> Parsed {
        let has_value = self.eat(Class::Assign);
        self.optional(has_value, Self::initializer)
    }

    /// Adds the name or a `none`, and moves to the end of the declarator.
    fn declarator_name(&mut self, declarator: &Declarator, kind: Kind) -> Parsed {
        self.at = declarator.name.map_or(declarator.end, |name| name.at);
        match declarator.name {
            Some(name) if name.has_arguments() => self.macro_use()?,
            Some(_) => self.name(kind)?,
            None => self.none(),
        }
        self.at = declarator.end;
        Ok(())
    }

    fn rest_of_routine(&mut self, declarator: &Declarator, open: usize) -> Parsed<(Kind, bool)> {
        let outer_names = self.declared.len();
        let has_body = declarator.has_old_style_declarations || self.starts_routine_body(declarator.end);
        self.at = open;
        let start = self.start();
        if has_body && self.holds_only_names(open) && !self.has(open + 1, Marks::HOLE) {
            self.list(Separators::Strict, Self::old_style_parameter)?;
            if declarator.has_old_style_declarations {
                self.old_style_declarations()?;
            }
            self.finish(kinds::PARAMETERS, start);
        } else {
            self.parameters()?;
        }
        self.at = self.at.max(declarator.end);
        self.optional(has_body, Self::routine_body)?;
        self.declared.truncate(outer_names);
        Ok((kinds::ROUTINE, has_body))
    }

    fn starts_routine_body(&self, at: usize) -> bool {
        self.class_at(at) == Class::OpenBrace && !self.has(at, Marks::EXCLUSIVE)
    }

    fn routine_body(&mut self) -> Parsed {
        self.require(self.is(Class::OpenBrace), "`{`")?;
        self.block()
    }

    fn old_style_parameter(&mut self) -> Parsed {
        let start = self.start();
        self.specifiers(&[], &[], start.offset)?;
        self.out.leaf(Kind::NONE, Span::empty(start.offset));
        self.declared.push(self.spelling(self.at), NameKind::Value);
        self.leaf(Kind::ATOM);
        self.finish(kinds::PARAMETER, start);
        Ok(())
    }

    fn old_style_declarations(&mut self) -> Parsed {
        let start = self.start();
        while !self.is(Class::OpenBrace) && !self.class().ends_list() {
            self.nested(|parser| parser.in_context(Context::Block, Self::statement_or_opaque))?;
        }
        self.finish(kinds::PARAMETER_DECLARATIONS, start);
        Ok(())
    }

    /// The macro of `static DEFINE_LOCK(lock)`: a call that has no type before it, and is no function of implicit `int`.
    fn declaring_macro(&self, head: &Head, declarator: &Declarator) -> Option<Word> {
        let name = declarator.name.filter(|name| self.class_at(name.at + 1) == Class::OpenParen && !head.has_type())?;
        let open = name.at + 1;
        let is_function = declarator.has_old_style_declarations
            || (!self.is_macro_name(name.at)
                && (self.holds_only_names(open) && self.starts_routine_body(declarator.end)
                    || self.holds_only_parameters(open)));
        (!is_function).then_some(name)
    }

    fn holds_only_parameters(&self, open: usize) -> bool {
        self.looks_like_parameters(open)
            && !self.level(open + 1).any(|(_, class)| matches!(class, Class::Number | Class::String))
            && self.class_at(open + 2) != Class::Comma
    }

    fn declared_by_macro(
        &mut self,
        head: &Head,
        declarator: &Declarator,
        name: Word,
        offset: u32,
    ) -> Parsed<(Kind, bool)> {
        self.shared_specifiers(head, &declarator.attributes, Occurrence::First, offset)?;
        self.at = name.at;
        let end = declarator.attributes.iter().find(|word| word.at > name.at).map_or(declarator.end, |word| word.at);
        self.up_to(end, Self::operand)?;
        self.at = declarator.end;
        if self.starts_routine_body(self.at) {
            // A declarator or a `;` after the braces suggests that the macro is the heading of a structure.
            let next = self.after(self.at);
            let is_continued = !self.has(next, Marks::LINE_START) && !self.class_at(next).ends_list();
            if is_continued || self.class_at(next) == Class::Semicolon || self.class_at(next + 1) == Class::Semicolon {
                self.add_macro_candidate(name.at);
            }
            return self.block().map(|()| (kinds::MACRO_ROUTINE, true));
        }
        self.value().map(|()| (kinds::MACRO_DECLARATION, false))
    }

    pub(super) fn parameters(&mut self) -> Parsed {
        let start = self.start();
        let is_void = self.closer(self.at) == self.at + 2 && self.spelling(self.at + 1) == b"void";
        if is_void {
            self.at += 3;
        } else {
            self.in_context(Context::Block, |parser| parser.list(Separators::Strict, Self::listed_parameter))?;
        }
        let parameters = self.finish(kinds::PARAMETERS, start);
        self.out.add_flags(parameters, if is_void { kinds::VOID } else { Flags::empty() });
        Ok(())
    }

    pub(super) fn listed_parameter(&mut self) -> Parsed {
        if let Some(read) = self.plain_parameter() {
            return read;
        }
        match self.class() {
            Class::Ellipsis => {
                let start = self.start();
                self.out.leaf(Kind::NONE, Span::empty(start.offset));
                self.at += 1;
                self.finish(kinds::VARIADIC, start);
                Ok(())
            }
            Class::Name if self.has(self.at, Marks::HOLE) && self.ends_item(self.at + 1) => self.operand(),
            Class::Name
                if self.class_at(self.at + 1).is_operator()
                    && !matches!(self.class_at(self.at + 1), Class::Star | Class::Comma) =>
            {
                self.argument()
            }
            class if class == Class::Name || self.word(self.at).is_some() => self.parameter(Naming::Optional),
            // What looked like a function was a macro with a type before it.
            _ => self.argument(),
        }
    }

    pub(super) fn parameter(&mut self, naming: Naming) -> Parsed {
        let start = self.start();
        let Some(head) = self.scan_head(self.at, naming).filter(|head| !head.words.is_empty()) else {
            return self.fail("a type");
        };
        let declarator = self.scan_declarator(head.end, naming, &head);
        let Some(declarator) = declarator.filter(|found| found.name.is_some() || naming != Naming::Required) else {
            return self.fail("a name");
        };
        self.shared_specifiers(&head, &declarator.attributes, Occurrence::First, start.offset)?;
        self.whole_type(&head, &declarator.derivations, &[], Occurrence::First)?;
        self.declarator_name(&declarator, Kind::ATOM)?;
        if let Some(name) = declarator.name {
            self.declared.push(self.spelling(name.at), NameKind::Value);
        }
        self.finish(kinds::PARAMETER, start);
        Ok(())
    }
}
