//! Specification statements that declare no type: `use`, `implicit`, `common`, `data` and their like.
//! Each function reads what follows the keyword.

use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

impl Parser<'_> {
    pub fn use_statement(&mut self) -> Parsed {
        self.attributes()?;
        self.eat("::");
        self.name(Kind::ATOM)?;
        if self.eat(",") { self.only().or_else(|| self.imported_names()) } else { Some(()) }
    }

    pub fn imports(&mut self) -> Parsed {
        if self.eat(",") {
            return self.only().or_else(|| self.name(WORD));
        }
        self.eat("::");
        self.imported_names()
    }

    fn only(&mut self) -> Parsed {
        self.attempt(|parser| parser.wrap(ONLY, |parser| parser.expect("only:").and_then(|()| parser.imported_names())))
    }

    fn imported_names(&mut self) -> Parsed {
        self.list_to_end(|parser| parser.perhaps_renamed(Kind::ATOM))
    }

    /// In `real(a-h)` the parentheses hold letters, and in `real(8)(a-h)` the first ones do not.
    pub fn implicit_type(&mut self) -> Parsed {
        self.lone_hole(b",").or_else(|| {
            self.wrap(IMPLICIT_TYPE, |parser| {
                let with_parameters =
                    parser.attempt(|parser| parser.type_specifier().filter(|()| parser.peek() == b'('));
                with_parameters.or_else(|| parser.primitive()).or_else(|| parser.lone_hole(b"("))?;
                parser.in_parentheses(Self::letters)
            })
        })
    }

    fn letters(&mut self) -> Parsed {
        let start = self.start();
        self.name(WORD)?;
        if self.eat("-") {
            self.name(WORD)?;
            self.absent(Kind::NONE);
            self.finish(RANGE, start);
        }
        Some(())
    }

    /// The blocks of `common` or the groups of `namelist`, whose names are of this kind.
    pub fn groups(&mut self, name: Kind) -> Parsed {
        if self.lone_hole(b"").is_some() {
            return Some(());
        }
        loop {
            let start = self.start();
            if self.eat("/") {
                self.optional(self.peek() != b'/', |parser| parser.name(name))?;
                self.expect("/")?;
            } else {
                self.absent_ahead(Kind::NONE);
            }
            self.declarator(Kind::ATOM)?;
            while !self.at(",/") && self.eat(",") {
                self.declarator(Kind::ATOM)?;
            }
            self.finish(GROUP, start);
            self.eat(",");
            if self.peek() != b'/' {
                return Some(());
            }
        }
    }

    pub fn overlay(&mut self, object: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.lone_hole(b",").or_else(|| self.wrap(OVERLAY, |parser| parser.in_parentheses(object)))
    }

    pub fn data_sets(&mut self) -> Parsed {
        while self.lone_hole(b"").is_none() {
            self.wrap(DATA_SET, |parser| parser.list(Self::primary).and_then(|()| parser.values()))?;
            self.eat(",");
            if self.at_end() {
                break;
            }
        }
        Some(())
    }

    pub fn values(&mut self) -> Parsed {
        self.wrap(VALUES, |parser| {
            parser.enclosed("/", "/", |parser| {
                let start = parser.start();
                parser.signed_constant()?;
                if parser.eat("*") {
                    parser.signed_constant()?;
                    parser.finish(REPEATED, start);
                }
                Some(())
            })
        })
    }

    fn signed_constant(&mut self) -> Parsed {
        let start = self.start();
        let kind = match self.peek() {
            b'-' => NEGATE,
            b'+' => POSITIVE,
            _ => return self.primary(),
        };
        self.position += 1;
        self.primary()?;
        self.finish(kind, start)
    }

    /// `, bind(c) :: name`
    pub fn enumeration(&mut self) -> Parsed {
        self.expect(",")?;
        self.attribute()?;
        if self.eat("::") { self.name(Kind::ATOM) } else { Some(()) }
    }
}
