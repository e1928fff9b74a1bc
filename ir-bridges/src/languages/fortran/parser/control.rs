//! Statements that steer execution: branches, loops, jumps, calls and the headings of constructs.

use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser};
use super::statement::{Opening, Role};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

impl Parser<'_> {
    pub fn if_statement(&mut self) -> Parsed<Role> {
        let start = self.start();
        self.eat_keyword("if");
        self.condition()?;
        if self.at("then") && self.rest().len() == "then".len() {
            self.position += "then".len();
            return Role::opens(BRANCH, "if");
        }
        if self.peek().is_ascii_digit() || (self.at_hole() && self.peek_at(self.name_length()) == b',') {
            self.target()?;
            (0..2).try_for_each(|_| self.expect(",").and_then(|()| self.target()))?;
            self.finish(ARITHMETIC_IF, start);
        } else {
            self.one_line_body()?;
            self.absent(Kind::NONE);
            self.finish(BRANCH, start);
        }
        Some(Role::Whole)
    }

    /// An expression in parentheses. If it cannot be read, only it stays unparsed, and the construct keeps its shape.
    pub fn condition(&mut self) -> Parsed {
        let readable = self.attempt(|parser| {
            parser.expect("(")?;
            parser.expression()?;
            parser.expect(")")
        });
        if readable.is_some() || self.is_fragment || self.peek() != b'(' {
            return readable;
        }
        let length = self.after_parentheses(0).filter(|&length| length > 2)?;
        self.position += 1;
        self.opaque(length - 2);
        self.expect(")")
    }

    fn one_line_body(&mut self) -> Parsed {
        const MAX_NESTING: u32 = 3;
        self.nesting += 1;
        let start = self.start();
        let role = if self.nesting > MAX_NESTING { None } else { self.statement() };
        self.nesting -= 1;
        matches!(role?, Role::Whole).then(|| self.finish(Kind::BODY, start))?
    }

    pub fn do_statement(&mut self) -> Parsed<Role> {
        self.eat_keyword("do");
        let label = self.label_number();
        self.eat(",");
        let kind = if self.at_end() {
            ENDLESS_LOOP
        } else if self.at_name_and_equals() {
            self.loop_bounds().map(|()| COUNTED_LOOP)?
        } else if self.eat_keyword("while") {
            self.condition().map(|()| WHILE_LOOP)?
        } else {
            self.eat_keyword("concurrent").then_some(())?;
            self.wrap(CONTROLS, Self::indices)?;
            self.wrap(SPECIFIERS, Self::suffixes).map(|()| CONCURRENT_LOOP)?
        };
        Some(Role::Opens(Opening { kind, closer: "do", label }))
    }

    /// The heading of `forall` or `do concurrent`: `(i = 1:n, mask)`.
    fn indices(&mut self) -> Parsed {
        self.in_parentheses(|parser| {
            parser.perhaps_typed(|parser| {
                if !parser.at_name_and_equals() {
                    return parser.expression();
                }
                parser.wrap(INDEX_RANGE, |parser| {
                    parser.name(Kind::ATOM)?;
                    parser.expect("=")?;
                    parser.unnamed_argument()
                })
            })
        })
    }

    /// `where` or `forall`, as a construct or on one line.
    pub fn masked(&mut self, keyword: &'static str) -> Parsed<Role> {
        let start = self.start();
        self.word(keyword)?;
        self.wrap(CONTROLS, Self::indices)?;
        if self.at_end() {
            return Role::opens(CONSTRUCT, keyword);
        }
        self.one_line_body()?;
        self.finish(CONSTRUCT, start).map(|()| Role::Whole)
    }

    pub fn select_case(&mut self, keyword: &str) -> Parsed<Role> {
        self.eat_keyword(keyword);
        self.condition()?;
        Role::opens(SWITCH, "select")
    }

    /// What follows `case`, `type is` or `else where`: items in parentheses and the construct's name, if any.
    pub fn guard(&mut self, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.perhaps_in_parentheses(item)?;
        self.skip_construct_name()
    }

    pub fn skip_construct_name(&mut self) -> Parsed {
        if !self.at_hole() {
            self.advance(self.name_length());
        }
        Some(())
    }

    /// The construct that `exit` or `cycle` names.
    pub fn construct_name(&mut self) -> Parsed {
        self.optional(!self.at_end(), |parser| parser.name(TARGET))
    }

    /// `name => expression`, or an argument.
    pub fn selector(&mut self) -> Parsed {
        let start = self.start();
        self.argument()?;
        if self.eat("=>") {
            self.expression()?;
            self.finish(ALIAS, start);
        }
        Some(())
    }

    pub fn jump(&mut self) -> Parsed<Role> {
        let start = self.start();
        self.eat_keyword("go to");
        let targets = |parser: &mut Self| parser.wrap(TARGETS, |parser| parser.in_parentheses(Self::target));
        let kind = if self.peek() == b'(' {
            targets(self)?;
            self.eat(",");
            self.expression().map(|()| COMPUTED_GOTO)?
        } else if self.all_of(Self::target).is_some() {
            GOTO
        } else {
            self.name(Kind::ATOM)?;
            self.eat(",");
            self.optional(!self.at_end(), targets).map(|()| ASSIGNED_GOTO)?
        };
        self.finish(kind, start).map(|()| Role::Whole)
    }

    /// What follows `assign`: `10 to i`.
    pub fn label_assignment(&mut self) -> Parsed {
        self.target()?;
        self.eat_keyword("to").then(|| self.name(Kind::ATOM))?
    }

    /// What follows `call`. It is a `call` node with or without parentheses.
    pub fn subroutine_call(&mut self) -> Parsed {
        let start = self.start();
        self.designator()?;
        if self.at("<<<") {
            self.enclosed("<<<", ">>>", Self::argument)?;
            self.finish(LAUNCH, start);
            self.selectors(start)?;
        }
        if self.statement.text[self.position - 1] != b')' {
            self.finish(CALL, start);
        }
        Some(())
    }

    /// The code after `stop`, or its `quiet=`.
    pub fn stop_code(&mut self) -> Parsed {
        self.eat(",");
        self.argument()
    }
}
