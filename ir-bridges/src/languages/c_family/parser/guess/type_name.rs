//! Decides whether parentheses that start with an identifier contain a type name or an expression.
//!
//! The two grammars overlap: `a * (b)` is a product or a function type, and `a * N` is a product or a pointer with an
//! attribute macro. The syntax decides wherever it can, and the declaration of the first identifier decides the rest.

use super::is_attribute_like;
use crate::languages::c_family::parser::declarator::{Declarator, Derivation};
use crate::languages::c_family::parser::lexer::Class;
use crate::languages::c_family::parser::specifier::Head;
use crate::languages::c_family::parser::{Naming, Parser};

impl Parser<'_> {
    /// Returns whether the parentheses at `open` are a cast. They contain an identifier and further tokens, and an
    /// operand follows them.
    pub(super) fn is_cast_with_declarator(&mut self, open: usize) -> bool {
        let Some((head, declarator)) = self.scan_type_name_after_identifier(open) else { return false };
        // C has no cast to a function type or to an array type.
        if matches!(declarator.derivations.last(), Some(Derivation::Function(_) | Derivation::Array(_))) {
            return false;
        }
        self.class_at(self.after(open)).only_starts_operand() || self.resolve_type_syntax(open, &head, &declarator)
    }

    /// Returns whether the operand of `sizeof` or `typeof`, in the parentheses at `open`, is parsed as a type.
    pub(in crate::languages::c_family::parser) fn is_type_operand(&mut self, open: usize) -> bool {
        if self.class_at(open + 1) != Class::Name {
            return self.class_at(open + 1).is_specifier();
        }
        let Some((head, declarator)) = self.scan_type_name_after_identifier(open) else { return false };
        self.resolve_type_syntax(open, &head, &declarator)
    }

    pub(super) fn contains_type_name(&self, open: usize) -> bool {
        self.class_at(open + 1).is_specifier() || self.scan_type_name(open).is_some()
    }

    /// Like `scan_type_name`, but rejects the most frequent expressions without a scan, and a lone identifier too.
    fn scan_type_name_after_identifier(&self, open: usize) -> Option<(Head, Declarator)> {
        let end = self.macro_end(open + 1)?;
        let may_be_type = match self.class_at(end) {
            Class::Star => match self.class_at(end + 1) {
                Class::Name => self.is_attribute_macro(end + 1),
                class => !matches!(class, Class::Number | Class::SizeOf),
            },
            Class::OpenParen | Class::OpenBracket => self.is_type_suffix(open + 2),
            class => class == Class::Name || class.is_specifier(),
        };
        if may_be_type { self.scan_type_name(open) } else { None }
    }

    /// Returns whether the brackets at `open` are `[]` or start with `(*`.
    fn is_type_suffix(&self, open: usize) -> bool {
        matches!(
            [self.class_at(open), self.class_at(open + 1)],
            [Class::OpenBracket, Class::CloseBracket | Class::Star] | [Class::OpenParen, Class::Star]
        )
    }

    /// Scans the content of the parentheses at `open` as one type name.
    fn scan_type_name(&self, open: usize) -> Option<(Head, Declarator)> {
        let head = self.scan_head(open + 1, Naming::Abstract)?;
        let declarator = self.scan_declarator(head.end, Naming::Abstract, &head)?;
        let is_valid = declarator.end == self.closer(open) && !has_invalid_derivation(&declarator);
        is_valid.then_some((head, declarator))
    }

    /// Returns whether the tokens after `open`, which scan as `head` and `declarator`, are parsed as that type.
    fn resolve_type_syntax(&mut self, open: usize, head: &Head, declarator: &Declarator) -> bool {
        if head.words.len() > 1 || self.is_declarator_only_syntax(declarator) {
            return true;
        }
        let name = open + 1;
        let is_type_like = self.is_type_like(name);
        let has_attribute = declarator.attributes.iter().any(|word| is_attribute_like(self.spelling(word.at)));
        let may_be_pointer_type = matches!(declarator.derivations.last(), Some(Derivation::Pointer { .. }));
        // A product is far more frequent than these types, so it costs no lookup in the headers.
        may_be_pointer_type && (is_type_like || has_attribute) && self.resolve_type_name(name, is_type_like)
    }

    /// Returns whether `declarator` contains a token sequence that no expression does.
    fn is_declarator_only_syntax(&self, declarator: &Declarator) -> bool {
        declarator.derivations.iter().any(|&derivation| match derivation {
            Derivation::Pointer { star, end } => {
                let lacks_operand = matches!(self.class_at(star + 1), Class::CloseParen | Class::OpenBracket);
                let has_keyword =
                    || self.level(star).take_while(|&(at, _)| at < end).any(|(_, class)| class.is_specifier());
                let has_several_words = || self.macro_end(star + 1).is_some_and(|word_end| word_end < end);
                lacks_operand || has_keyword() || has_several_words()
            }
            Derivation::Array(open) => self.class_at(open + 1) == Class::CloseBracket,
            Derivation::Function(open) => {
                let is_empty_operand = self.class_at(open - 1) == Class::Star && self.closer(open) == open + 1;
                is_empty_operand || self.is_parameter_only_syntax(open)
            }
        })
    }

    /// Returns whether the parentheses at `open` contain an item that can be a parameter but no argument.
    pub(super) fn is_parameter_only_syntax(&self, open: usize) -> bool {
        self.level(open + 1).any(|(at, class)| match class {
            Class::Name => self.class_at(at + 1) == Class::Name,
            Class::Star => self.ends_item(at + 1),
            _ => class == Class::Ellipsis || class.is_specifier(),
        })
    }
}

/// A function cannot return a function or an array, and an array cannot contain functions.
fn has_invalid_derivation(declarator: &Declarator) -> bool {
    declarator.derivations.windows(2).any(|pair| {
        matches!(
            pair,
            [Derivation::Function(_), Derivation::Function(_) | Derivation::Array(_)]
                | [Derivation::Array(_), Derivation::Function(_)]
        )
    })
}
