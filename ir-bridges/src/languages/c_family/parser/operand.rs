//! Operands: prefix operators, casts, primary expressions and their suffixes.

use rwc_matcher::term::{Kind, Span};

use super::cursor::Start;
use super::lexer::{Class, Marks};
use super::recovery::Separators;
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds;

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parsed {
        let start = self.start();
        match self.class() {
            Class::Name if self.serves_cpp && self.is_qualifier(self.at) => self.qualified_name(),
            Class::Name => self.leaf(Kind::ATOM),
            Class::Number => self.leaf(number_kind(self.spelling(self.at))),
            Class::String => self.leaf(kinds::STRING),
            Class::Character => self.leaf(kinds::CHARACTER),
            Class::OpenParen if self.starts_cast() => {
                self.bracketed(Self::type_name)?;
                if !self.is(Class::OpenBrace) {
                    return self.finish_prefix(kinds::CAST, start);
                }
                self.elements()?;
                self.finish(kinds::COMPOUND_LITERAL, start);
            }
            Class::OpenParen => self.parentheses()?,
            Class::OpenBrace if self.holds_elements() => return self.elements(),
            Class::Hash => self.stringify()?,
            Class::Generic => self.generic()?,
            Class::Asm => return self.assembly(),
            Class::SizeOf => return self.measure(kinds::SIZE_OF),
            Class::AlignOf => return self.measure(kinds::ALIGN_OF),
            Class::Extension | Class::ComplexPart => {
                self.leaf(kinds::WORD);
                return self.finish_prefix(kinds::PREFIXED, start);
            }
            Class::PrefixMacro => return self.parse_prefix_macro(start),
            Class::Embed => return self.parse_embed(),
            Class::AndAnd => {
                self.at += 1;
                self.name(kinds::TARGET)?;
                self.finish(kinds::LABEL_ADDRESS, start);
            }
            Class::Unknown if self.in_condition => return self.question(),
            class => {
                let Some(kind) = prefix_kind(class) else { return self.fail("an expression") };
                self.at += 1;
                return self.finish_prefix(kind, start);
            }
        }
        self.suffixes(start)
    }

    fn is_qualifier(&self, at: usize) -> bool {
        [1, 2, 3].map(|distance| self.class_at(at + distance)) == [Class::Colon, Class::Colon, Class::Name]
            && self.touches_next(at + 1)
    }

    /// C++'s `a::b::c`, which groups to the right.
    fn qualified_name(&mut self) {
        let mut starts = Vec::new();
        while self.is_qualifier(self.at) {
            starts.push(self.start());
            self.leaf(Kind::ATOM);
            self.at += "::".len();
        }
        self.leaf(Kind::ATOM);
        starts
            .into_iter()
            .rev()
            .for_each(|start| _ = self.finish(crate::languages::c_family::cpp_kinds::QUALIFIED_NAME, start));
    }

    pub(super) fn finish_prefix(&mut self, kind: Kind, start: Start) -> Parsed {
        self.nested(|parser| parser.one_of_arms(Self::operand))?;
        self.finish(kind, start);
        Ok(())
    }

    /// The arguments of `offsetof`, where a name alone is a member's.
    fn offset_arguments(&mut self) -> Parsed {
        self.arguments()?;
        let (tree, last) = (self.out.so_far(), self.last_node());
        let is_name = tree.kind(last) == Kind::ATOM && self.class_at(self.at - 3) == Class::Comma;
        if is_name && !self.is_macro_parameter(self.spelling(self.at - 2)) {
            self.out.set_kind(last, kinds::FIELD);
        }
        Ok(())
    }

    #[inline]
    fn suffixes(&mut self, start: Start) -> Parsed {
        while !self.has(self.at, Marks::EXCLUSIVE) {
            let kind = match self.class() {
                Class::OpenParen if matches!(self.spelling(self.at - 1), b"offsetof" | b"__builtin_offsetof") => {
                    self.offset_arguments().map(|()| kinds::CALL)?
                }
                Class::OpenParen => {
                    // After a blank, the parentheses may be the operand of a macro for a cast.
                    if !self.touches_next(self.at - 1) && self.is_macro_name(self.at - 1) {
                        self.add_macro_candidate(self.at - 1);
                    }
                    self.arguments().map(|()| kinds::CALL)?
                }
                Class::OpenBracket if self.in_pragma => self.bracketed(Self::subscript).map(|()| kinds::INDEX)?,
                Class::OpenBracket => self.bracketed(Self::enclosed_expression).map(|()| kinds::INDEX)?,
                Class::Dot => self.field().map(|()| kinds::MEMBER)?,
                Class::Arrow => self.field().map(|()| kinds::ARROW)?,
                class @ (Class::PlusPlus | Class::MinusMinus) => {
                    self.at += 1;
                    if class == Class::PlusPlus { kinds::POST_INCREMENT } else { kinds::POST_DECREMENT }
                }
                Class::String | Class::Name | Class::Hash if self.continues_string() => {
                    if self.is(Class::Name) {
                        self.add_macro_candidate(self.at - 1);
                    }
                    self.string_parts().map(|()| kinds::CONCATENATION)?
                }
                _ => break,
            };
            self.finish(kind, start);
        }
        Ok(())
    }

    /// Takes a `.` or `->`, and the name after it.
    pub(super) fn field(&mut self) -> Parsed {
        self.at += 1;
        self.name(kinds::FIELD)
    }

    fn parentheses(&mut self) -> Parsed {
        let start = self.start();
        if self.class_at(self.at + 1) == Class::OpenBrace && self.after(self.at + 1) == self.closer(self.at) {
            self.bracketed(|parser| parser.in_context(Context::Block, Self::block))?;
            self.finish(kinds::STATEMENT_EXPRESSION, start);
        } else {
            self.bracketed(Self::parenthesised_content)?;
            self.out.parenthesise(Span::new(start.offset, self.previous_end()));
        }
        Ok(())
    }

    /// A macro may take parentheses around anything, to keep its commas in one argument.
    fn parenthesised_content(&mut self) -> Parsed {
        if !self.class().is_specifier() {
            return self.enclosed_expression();
        }
        let start = self.start();
        self.argument()?;
        while self.eat(Class::Comma) {
            self.argument()?;
            self.finish(kinds::COMMA, start);
        }
        Ok(())
    }

    fn measure(&mut self, kind: Kind) -> Parsed {
        let start = self.start_after_token();
        let is_enclosed = self.is(Class::OpenParen)
            && self.class_at(self.at + 1) != Class::OpenBrace
            && !matches!(
                self.class_at(self.after(self.at)),
                Class::OpenBrace
                    | Class::OpenBracket
                    | Class::OpenParen
                    | Class::Dot
                    | Class::Arrow
                    | Class::PlusPlus
                    | Class::MinusMinus
            );
        if is_enclosed {
            self.type_or_expression()?;
            self.finish(kind, start);
        } else {
            self.finish_prefix(kind, start)?;
            self.flag_last(kinds::BARE);
        }
        Ok(())
    }

    /// Reads what stands in the parentheses of a `sizeof` or a `typeof`.
    pub(super) fn type_or_expression(&mut self) -> Parsed {
        let is_type = self.is(Class::OpenParen) && self.is_type_operand(self.at);
        self.parenthesised(if is_type { Self::type_name } else { Self::enclosed_expression })
    }

    fn generic(&mut self) -> Parsed {
        let start = self.start_after_token();
        self.require(self.is(Class::OpenParen), "`(`")?;
        self.list(Separators::Strict, Self::association)?;
        self.finish(kinds::GENERIC, start);
        Ok(())
    }

    fn association(&mut self) -> Parsed {
        let start = self.start();
        let stop =
            self.level(self.at).find(|(_, class)| matches!(class, Class::Colon | Class::Comma | Class::Question));
        let Some((colon, Class::Colon)) = stop else { return self.argument() };
        let is_default = self.eat(Class::Default);
        self.optional(!is_default, |parser| parser.up_to(colon, Self::type_name))?;
        self.expect(Class::Colon, "`:`")?;
        self.assignment()?;
        self.finish(kinds::ASSOCIATION, start);
        Ok(())
    }

    fn stringify(&mut self) -> Parsed {
        let start = self.start_after_token();
        self.name(Kind::ATOM)?;
        self.finish(kinds::STRINGIFY, start);
        Ok(())
    }

    /// Reads the parts of a concatenation after its first.
    pub(super) fn string_parts(&mut self) -> Parsed {
        let mut holds_arm = false;
        while holds_arm || !self.has(self.at, Marks::EXCLUSIVE) {
            holds_arm |= self.has(self.at, Marks::BOUNDARY);
            match self.class() {
                Class::String => self.leaf(kinds::STRING),
                Class::Hash => self.stringify()?,
                Class::Name => self.macro_use()?,
                _ => break,
            }
        }
        Ok(())
    }

    /// Takes a name, with its arguments if it has any.
    pub(super) fn macro_use(&mut self) -> Parsed {
        self.applied(Kind::ATOM)
    }

    pub(super) fn applied(&mut self, kind: Kind) -> Parsed {
        let start = self.start();
        self.leaf(kind);
        self.with_arguments(start)
    }

    pub(super) fn with_arguments(&mut self, start: Start) -> Parsed {
        if self.is(Class::OpenParen) {
            self.arguments()?;
            self.finish(kinds::CALL, start);
        }
        Ok(())
    }
}

fn prefix_kind(class: Class) -> Option<Kind> {
    Some(match class {
        Class::Bang => kinds::LOGICAL_NOT,
        Class::Tilde => kinds::BIT_NOT,
        Class::Minus => kinds::NEGATE,
        Class::Plus => kinds::POSITIVE,
        Class::Star => kinds::DEREFERENCE,
        Class::Ampersand => kinds::ADDRESS_OF,
        Class::PlusPlus => kinds::PRE_INCREMENT,
        Class::MinusMinus => kinds::PRE_DECREMENT,
        Class::Spawn => kinds::SPAWN,
        _ => return None,
    })
}

pub fn number_kind(spelling: &[u8]) -> Kind {
    let exponent = if matches!(spelling, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let is_real = spelling.iter().any(|&byte| byte == b'.' || byte | 0x20 == exponent);
    if is_real { kinds::REAL } else { Kind::INTEGER }
}
