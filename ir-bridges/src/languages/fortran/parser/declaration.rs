//! Types, attributes, and the statements that declare entities with them.

use bstr::ByteSlice;
use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser, Start};
use super::statement::Role;
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

pub(super) const PRIMITIVES: &[&str] =
    &["integer", "real", "double precision", "double complex", "complex", "character", "logical", "byte"];

impl Parser<'_> {
    pub fn declaration_or_function(&mut self) -> Parsed<Role> {
        let start = self.start();
        (!self.at_fixed_form_type_macro()).then(|| self.type_specifier())??;
        self.after_type(start)
    }

    pub fn after_type(&mut self, start: Start) -> Parsed<Role> {
        if self.at_routine_keyword() && (self.context.expects_routine || !self.is_fixed) {
            self.go_back(start);
            if let Some(role) = self.all_of(Self::routine_heading) {
                return Some(role);
            }
            self.result_type()?;
        }
        // Old code may put a comma after a length: `character*8, name`.
        if self.attempt(|parser| parser.entity_attributes().and_then(|()| parser.expect("::"))).is_none() {
            let nodes = self.out.so_far();
            let is_sized = nodes.kind(nodes.root()) == SIZED;
            self.absent(ATTRIBUTES);
            self.position += usize::from(is_sized && self.peek() == b',');
        }
        let name = self.declared_name();
        self.list(|parser| parser.entity(name))?;
        self.finish(DECLARATION, start).map(|()| Role::Whole)
    }

    fn declared_name(&self) -> Kind {
        if self.context.in_type { FIELD } else { Kind::ATOM }
    }

    pub fn type_specifier(&mut self) -> Parsed {
        let start = self.start();
        if self.primitive().is_some() {
            return match self.peek() {
                b'*' => self.length(start),
                b'(' => self.in_parentheses(Self::argument).and_then(|()| self.finish(PARAMETERISED, start)),
                _ => Some(()),
            };
        }
        if self.one_of(WORD, &["typeof", "type", "classof", "class", "record"])? == "record" {
            self.has_records = true;
            self.enclosed("/", "/", |parser| parser.name(Kind::ATOM))?;
        } else {
            self.expect("(")?;
            self.type_or_name()?;
            self.expect(")")?;
        }
        self.finish(DERIVED, start)
    }

    pub fn primitive(&mut self) -> Parsed {
        self.one_of(PRIMITIVE, PRIMITIVES).map(drop)
    }

    /// A built-in type, `*`, or the name of a derived type with its parameters.
    pub fn type_or_name(&mut self) -> Parsed {
        let built_in = self.attempt(|parser| {
            PRIMITIVES.iter().find_map(|keyword| parser.keyword_length(keyword))?;
            parser.type_specifier().filter(|()| matches!(parser.peek(), b')' | b':' | 0))
        });
        built_in.or_else(|| self.expression_or_star())
    }

    /// `*8` or `*(n)` after the type or entity that began at `start`.
    fn length(&mut self, start: Start) -> Parsed {
        self.expect("*")?;
        if self.eat("(") {
            self.unnamed_argument()?;
            self.expect(")")?;
        } else {
            self.integer().or_else(|| (!self.is_fixed).then(|| self.name(Kind::ATOM))?)?;
        }
        self.finish(SIZED, start)
    }

    /// Any number of attributes, each after a comma.
    pub fn attributes(&mut self) -> Parsed {
        self.wrap(ATTRIBUTES, |parser| {
            while parser.eat(",") {
                parser.attribute()?;
            }
            Some(())
        })
    }

    /// Like [`Parser::attributes`], but a macro may replace a comma and an attribute.
    fn entity_attributes(&mut self) -> Parsed {
        if !self.rest().contains_str("::") {
            return None;
        }
        self.wrap(ATTRIBUTES, |parser| {
            while !parser.at("::") {
                if parser.eat(",") {
                    parser.attribute()
                } else {
                    parser.wrap(ATTRIBUTE_MACRO, Self::macro_invocation)
                }?;
            }
            Some(())
        })
    }

    pub fn attribute(&mut self) -> Parsed {
        if self.at_hole() {
            return self.name(WORD);
        }
        let start = self.start();
        let takes_words = self.at("intent(") || self.at("bind(") || self.at("default(") || self.at("attributes(");
        let is_reduction = self.at("reduce(");
        let length = self.get_attribute_length();
        (length > 0).then(|| self.token(WORD, length))?;
        if self.peek() == b'[' {
            self.enclosed("[", "]", Self::argument)?;
        } else if is_reduction {
            self.position += 1;
            self.token(OPERATOR, self.rest().iter().position(|&byte| byte == b':').filter(|&length| length > 0)?);
            self.enclosed(":", ")", Self::argument)?;
        } else {
            self.perhaps_in_parentheses(if takes_words { Self::attribute_word } else { Self::argument })?;
        }
        self.finish(ATTRIBUTE, start)
    }

    fn attribute_word(&mut self) -> Parsed {
        match self.keyword_length("in out") {
            _ if self.at_name_and_equals() => self.argument(),
            Some(length) => {
                self.token_with_text(WORD, self.position..self.position + length, b"inout");
                self.advance(length);
                Some(())
            }
            None => self.name(WORD),
        }
    }

    /// A name of this kind with its bounds and length.
    pub fn declarator(&mut self, name: Kind) -> Parsed {
        let start = self.start();
        self.name(name).or_else(|| self.word("%fill"))?;
        loop {
            match self.peek() {
                b'(' => self.in_parentheses(Self::argument).and_then(|()| self.finish(SHAPED, start))?,
                b'[' => self.enclosed("[", "]", Self::argument).and_then(|()| self.finish(COSHAPED, start))?,
                b'*' => self.length(start)?,
                _ => return Some(()),
            }
        }
    }

    pub fn entity(&mut self, name: Kind) -> Parsed {
        let start = self.start();
        self.declarator(name)?;
        if self.eat("=>") {
            self.expression()?;
            return self.finish(ALIAS, start);
        }
        match self.peek() {
            b'=' => self.expect("=").and_then(|()| self.expression())?,
            b'/' => self.values()?,
            _ => return Some(()),
        }
        self.finish(INITIALISED, start)
    }

    pub fn attribution(&mut self, keyword: &'static str) -> Parsed {
        let start = self.start();
        if matches!(keyword, "intent" | "bind" | "attributes") {
            self.attribute()?;
        } else {
            self.wrap(ATTRIBUTE, |parser| parser.word(keyword))?;
        }
        let entity = |parser: &mut Self| parser.entity(Kind::ATOM);
        match (keyword, self.peek()) {
            ("parameter", b'(') => self.in_parentheses(entity)?,
            ("pointer", b'(') => self.list(|parser| parser.overlay(entity))?,
            _ => {
                self.eat("::");
                self.list_to_end(|parser| match parser.peek() {
                    b'/' => parser.wrap(GROUP, |parser| parser.enclosed("/", "/", |parser| parser.name(TAG))),
                    _ => parser.generic_name().or_else(|| entity(parser)),
                })?;
            }
        }
        self.finish(ATTRIBUTION, start)
    }

    /// `operator(+)`, `assignment(=)` or `write(formatted)`.
    pub fn generic_name(&mut self) -> Parsed {
        const STARTS: [&str; 6] =
            ["operator(", "assignment(", "read(formatted", "read(unformatted", "write(formatted", "write(unformatted"];
        STARTS.iter().find(|start| self.at(start))?;
        self.token(OPERATOR, self.rest().iter().position(|&byte| byte == b')')? + 1);
        Some(())
    }

    /// A statement that starts with `procedure`, `generic` or `final`.
    pub fn bindings(&mut self, keyword: &'static str) -> Parsed<Role> {
        let start = self.start();
        self.word(keyword)?;
        let has_interface = self.eat("(");
        self.optional(has_interface && self.peek() != b')', Self::type_or_name)?;
        if has_interface {
            self.expect(")")?;
        }
        self.finish(DERIVED, start);
        self.attributes()?;
        self.eat("::");
        let name = self.declared_name();
        self.list(|parser| match keyword {
            "final" => parser.name(Kind::ATOM),
            "generic" => parser.perhaps_renamed(name),
            _ if name == FIELD
                && !has_interface
                && parser.peek_at(parser.name_length()) != b'='
                && !parser.at_hole() =>
            {
                parser.wrap(BINDING, |parser| parser.name(Kind::ATOM))
            }
            _ => parser.entity(name),
        })?;
        self.finish(DECLARATION, start).map(|()| Role::Whole)
    }

    /// A name or a generic name, perhaps with `=>` and another.
    pub fn perhaps_renamed(&mut self, name: Kind) -> Parsed {
        let start = self.start();
        self.generic_name().or_else(|| self.name(name))?;
        if self.eat("=>") {
            self.generic_name().or_else(|| self.name(name))?;
            self.finish(ALIAS, start);
        }
        Some(())
    }
}
