//! Directives that are not conditional, and the operators of a macro's body.

use std::ops::Range;

use logos::Logos;
use rwc_matcher::term::{Kind, Span};

use super::cursor::Start;
use super::lexer::{Class, Marks};
use super::operand::number_kind;
use super::recovery::Separators;
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds;
use crate::languages::c_family::text::measure_splice;

impl Parser<'_> {
    /// Reads the directives before the next token.
    #[inline]
    pub(super) fn directives(&mut self) -> Parsed {
        self.pending_directives().try_for_each(|index| self.directive(index))
    }

    /// Reads only the `#define`s before the next token.
    #[inline]
    pub(super) fn definitions(&mut self) -> Parsed {
        for index in self.pending_directives() {
            if self.spelling(self.directives[index].first_token + 1) == b"define" {
                self.directive(index)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn pending_directives(&self) -> Range<usize> {
        if !self.has(self.at, Marks::AFTER_DIRECTIVE) {
            return 0..0;
        }
        let before = |offset| self.directives.partition_point(|directive| directive.span.start < offset);
        before(self.previous_end())..before(self.token().span.start)
    }

    fn directive(&mut self, index: usize) -> Parsed {
        let (resume, directive) = (self.at, self.directives[index]);
        self.at = directive.first_token;
        let start = self.start_after_token();
        let is_file = matches!(self.class_at(self.at + 1), Class::String | Class::Less);
        match self.spelling(self.at) {
            b"define" if self.class_at(self.at + 1).is_word() => self.definition(start)?,
            b"include" if is_file => {
                let file = Span::new(self.tokens[self.at + 1].span.start, directive.span.end);
                let include = self.out.leaf(kinds::INCLUDE, directive.span);
                self.out.set_text(include, &self.text[file]);
            }
            b"pragma" => {
                self.at += 1;
                self.pragma(start, directive.span);
            }
            keyword => {
                if !self.is(Class::End) {
                    self.leaf(kinds::WORD);
                }
                let names_macro = keyword == b"undef" || (keyword == b"include" && !is_file);
                self.plain_tokens(if names_macro { Kind::ATOM } else { kinds::WORD });
                self.finish(kinds::DIRECTIVE, start);
            }
        }
        self.read_directives.push(index);
        self.at = resume;
        Ok(())
    }

    pub(super) fn parse_embed(&mut self) -> Parsed {
        self.require(!self.token().span.is_empty(), "an expression")?;
        let start = self.start_after_token();
        let mut arguments_end = 0;
        while !self.eat(Class::Embed) {
            self.require(!self.is(Class::End), "the end of `#embed`")?;
            let kind = match self.class() {
                Class::Name if self.at < arguments_end => Kind::ATOM,
                _ => kinds::WORD,
            };
            arguments_end = arguments_end.max(self.closer(self.at));
            self.leaf(kind);
        }
        self.finish(kinds::EMBED, start);
        Ok(())
    }

    pub(super) fn plain_tokens(&mut self, name: Kind) {
        loop {
            match self.class() {
                Class::End => return,
                _ if self.token().span.is_empty() => self.at += 1,
                Class::Name => self.leaf(name),
                Class::Number => self.leaf(number_kind(self.spelling(self.at))),
                Class::String => self.leaf(kinds::STRING),
                _ => self.leaf(kinds::WORD),
            }
        }
    }

    fn definition(&mut self, start: Start) -> Parsed {
        self.at += 1;
        let has_parameters = self.class_at(self.at + 1) == Class::OpenParen && {
            let gap = &self.text[Span::new(self.token().span.end, self.tokens[self.at + 1].span.start)];
            measure_splice(gap) == gap.len()
        };
        self.leaf(Kind::ATOM);
        // The body is read where the macro is used, so what is declared around the definition does not count.
        let outer_names = std::mem::take(&mut self.declared);
        self.macro_parameters = Some(Vec::new());
        self.optional(has_parameters, Self::parameters_of_macro)?;
        self.in_context(Context::Block, Self::macro_body)?;
        self.finish(kinds::MACRO_DEFINITION, start);
        (self.declared, self.macro_parameters) = (outer_names, None);
        Ok(())
    }

    fn parameters_of_macro(&mut self) -> Parsed {
        let (start, open) = (self.start(), self.at);
        let words = self.level(open + 1).filter(|(_, class)| class.is_word());
        let names = words.map(|(at, _)| self.spelling(at)).chain([&b"__VA_ARGS__"[..]]).collect();
        self.macro_parameters = Some(names);
        if self.level(open + 1).any(|(_, class)| class.is_word() && class != Class::Name) {
            self.unreserve_parameters();
        }
        self.list(Separators::Strict, Self::parameter_of_macro)?;
        self.finish(kinds::MACRO_PARAMETERS, start);
        Ok(())
    }

    /// A parameter may be spelled like a keyword.
    fn unreserve_parameters(&mut self) {
        for at in self.at.. {
            match self.class_at(at) {
                Class::End => return,
                _ if self.is_macro_parameter(self.spelling(at)) => self.tokens[at].class = Class::Name,
                _ => {}
            }
        }
    }

    fn parameter_of_macro(&mut self) -> Parsed {
        let start = self.start();
        if self.is(Class::Ellipsis) {
            self.out.leaf(Kind::NONE, Span::empty(start.offset));
        } else {
            self.name(Kind::ATOM)?;
        }
        if self.eat(Class::Ellipsis) {
            self.finish(kinds::VARIADIC, start);
        }
        Ok(())
    }

    fn macro_body(&mut self) -> Parsed {
        let is_statement = |(_, class): (usize, Class)| {
            matches!(class, Class::Semicolon | Class::Pragma) || class.is_statement_keyword()
        };
        let is_keyword = self.class_at(self.at + 1) == Class::End
            && !matches!(self.class(), Class::Semicolon | Class::Break | Class::Continue | Class::Return);
        if !is_keyword && self.level(self.at).any(is_statement) {
            return self.loose_statements();
        }
        self.items(Separators::Loose, Self::item_of_macro)
    }

    /// The items of a macro's body are what a macro's arguments may be, or those of an initialiser that lack commas.
    fn item_of_macro(&mut self) -> Parsed {
        if self.is(Class::Name) && self.is_macro_without_comma() { self.macro_use() } else { self.argument() }
    }

    /// Adds the node for a name that `##` makes.
    pub(super) fn paste(&mut self, span: Span) {
        let mark = self.out.mark();
        for (class, part) in Class::lexer(&self.text[span]).spanned() {
            let part = Span::from(part).shifted(span.start);
            match class {
                Ok(Class::Hole) => self.hole(part),
                Ok(class) if class.is_word() || class == Class::Number => {
                    let is_parameter = self.is_macro_parameter(&self.text[part]);
                    self.out.leaf(if is_parameter { Kind::ATOM } else { kinds::WORD }, part);
                }
                _ => {}
            }
        }
        self.out.node(kinds::PASTE, mark, span);
    }
}
