//! The first and last statements of routines and other units.

use rwc_matcher::term::{Flags, Kind, Span};
use smallvec::SmallVec;

use super::cursor::{Parsed, Parser};
use super::statement::Role;
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

const PREFIXES: &[&str] = &["recursive", "pure", "elemental", "impure", "module", "non_recursive", "simple"];
const ROUTINES: [&str; 2] = ["subroutine", "function"];

/// Where the parts of a routine's first statement start.
struct Heading {
    prefixes: SmallVec<[usize; 4]>,
    result: Option<usize>,
    keyword: &'static str,
    keyword_start: usize,
    name: usize,
    suffixes: usize,
}

impl Parser<'_> {
    pub fn at_routine_keyword(&self) -> bool {
        ROUTINES.iter().chain(PREFIXES).any(|keyword| self.keyword_length(keyword).is_some())
    }

    /// Prefixes and suffixes are all `specifiers`, but the type and the name stand among them. So the statement is
    /// read once to find its parts, and again in the order of the slots.
    pub fn routine_heading(&mut self) -> Parsed<Role> {
        let start = self.start();
        let heading = self.find_heading()?;
        let end = self.position;
        self.go_back(start);

        let mut span = Span::empty(self.ahead());
        for &prefix in &heading.prefixes {
            self.position = prefix;
            self.prefix()?;
            span.end = self.behind();
        }
        self.position = heading.suffixes;
        self.suffixes()?;
        let specifiers = self.out.node(SPECIFIERS, start.mark, span);
        if heading.suffixes < end || heading.result.is_some_and(|result| heading.prefixes.last() > Some(&result)) {
            self.out.add_flags(specifiers, Flags::SCATTERED);
        }

        self.position = heading.result.unwrap_or(heading.keyword_start);
        match heading.result {
            Some(_) => self.result_type()?,
            None => self.absent_ahead(Kind::NONE),
        }
        self.position = heading.name;
        self.name_and_parameters()?;
        self.position = end;
        Role::opens(ROUTINE, heading.keyword)
    }

    fn find_heading(&mut self) -> Parsed<Heading> {
        let (mut prefixes, mut result) = (SmallVec::new(), None);
        let (keyword_start, keyword) = loop {
            let position = self.position;
            if let Some(keyword) = ROUTINES.into_iter().find(|keyword| self.eat_keyword(keyword)) {
                break (position, keyword);
            }
            if self.attempt(Self::prefix).is_some() {
                prefixes.push(position);
            } else {
                result.replace(position).is_none().then(|| self.result_type())??;
            }
        };
        let name = self.position;
        // In fixed form, `module subroutines` names a module.
        let is_misread = self.is_fixed && !self.context.expects_routine && self.statement.text.starts_with(b"module");
        self.name_and_parameters()?;
        if is_misread || (keyword == "function" && self.statement.text[self.position - 1] != b')') {
            return None;
        }
        let suffixes = self.position;
        self.suffixes()?;
        Some(Heading { prefixes, result, keyword, keyword_start, name, suffixes })
    }

    fn prefix(&mut self) -> Parsed {
        if self.at("attributes(") || (self.is_fragment && self.peek() == rwc_matcher::bridge::LIST_HOLE_MARK) {
            return self.attribute();
        }
        self.wrap(ATTRIBUTE, |parser| parser.one_of(WORD, PREFIXES).map(drop))
    }

    pub fn result_type(&mut self) -> Parsed {
        let specifier = (!self.at_fixed_form_type_macro()).then(|| self.attempt(Self::type_specifier)).flatten();
        specifier.or_else(|| self.macro_invocation())
    }

    fn name_and_parameters(&mut self) -> Parsed {
        self.name(Kind::ATOM)?;
        self.wrap(PARAMETERS, |parser| {
            parser.perhaps_in_parentheses(|parser| {
                if parser.peek() == b'*' { parser.expression_or_star() } else { parser.name(Kind::ATOM) }
            })
        })
    }

    /// `result(y) bind(c)`, or the locality of `do concurrent`.
    pub fn suffixes(&mut self) -> Parsed {
        while !self.at_end() {
            self.attribute()?;
        }
        Some(())
    }

    /// What follows `entry`.
    pub fn entry(&mut self) -> Parsed {
        self.name_and_parameters()?;
        self.suffixes()
    }

    pub fn module_procedure(&mut self, keyword: &'static str) -> Parsed<Role> {
        if !self.context.in_interface && self.context.expects_routine {
            return self.unit_heading(keyword, "procedure");
        }
        self.wrap(COMMAND, |parser| {
            parser.word(keyword)?;
            parser.eat("::");
            parser.list(|parser| parser.name(Kind::ATOM))
        })?;
        Some(Role::Whole)
    }

    pub fn unit_heading(&mut self, keyword: &'static str, closer: &'static str) -> Parsed<Role> {
        self.word(keyword)?;
        match keyword {
            "submodule" => self.wrap(ATTRIBUTES, |parser| parser.in_parentheses(Self::unnamed_argument))?,
            "structure" => return self.structure_heading(),
            _ => self.attributes()?,
        }
        self.eat("::");
        let may_be_unnamed = matches!(closer, "interface" | "block data");
        self.optional(!(may_be_unnamed && self.at_end()), |parser| match closer {
            "type" => parser.declarator(Kind::ATOM),
            _ => parser.generic_name().or_else(|| parser.name(Kind::ATOM)),
        })?;
        Role::opens(UNIT, closer)
    }

    /// `/name/ fields`, where only a structure inside another has fields.
    fn structure_heading(&mut self) -> Parsed<Role> {
        self.has_records = true;
        self.absent(ATTRIBUTES);
        self.wrap(GROUP, |parser| {
            if parser.peek() == b'/' {
                parser.enclosed("/", "/", |parser| parser.name(Kind::ATOM))?;
            } else {
                parser.absent_ahead(Kind::NONE);
            }
            parser.list_to_end(|parser| parser.declarator(FIELD))
        })?;
        Role::opens(UNIT, "structure")
    }

    /// An `end` statement whose keyword is `closer`, written or not.
    pub fn end_statement(&mut self, closer: &'static str) -> Parsed {
        let start = self.start();
        self.at("end").then(|| self.advance("end".len()))?;
        if !self.at_end() {
            self.eat_keyword(closer).then_some(())?;
        }
        self.token_with_text(WORD, start.position..self.position, closer.as_bytes());
        self.wrap(CLOSING, |parser| {
            if parser.at_end() { Some(()) } else { parser.generic_name().or_else(|| parser.name(Kind::ATOM)) }
        })?;
        self.finish(END, start)
    }
}
