//! Finds the name of a declarator, and the steps from the base type to its whole type. Nothing here makes a node.

use smallvec::SmallVec;

use super::guess::{LOOKAHEAD, is_attribute_like};
use super::lexer::{Class, Marks};
use super::specifier::{Head, Role, Word, Words};
use super::{Context, Naming, Parser};
use crate::languages::c_family::kinds;

/// One step from a type to the next, with the index of its `*`, `[` or `(`.
#[derive(Clone, Copy)]
pub(super) enum Derivation {
    /// Its qualifiers lie before `end`.
    Pointer {
        star: usize,
        end: usize,
    },
    Array(usize),
    Function(usize),
}

#[derive(Default)]
pub(super) struct Declarator {
    /// It has arguments if a macro makes the name.
    pub name: Option<Word>,
    /// From the base type outwards.
    pub derivations: SmallVec<[Derivation; 3]>,
    pub attributes: Words,
    pub has_old_style_declarations: bool,
    pub end: usize,
}

impl Parser<'_> {
    pub(super) fn scan_declarator(&self, mut at: usize, naming: Naming, head: &Head) -> Option<Declarator> {
        let mut declarator = Declarator::default();
        // The `)` of the innermost group so far.
        let mut group_end = None;
        loop {
            at = self.scan_pointers(at, naming, &mut declarator)?;
            let is_group = declarator.name.is_none() && self.is_group(at, naming);
            let suffixes = if is_group { self.after(at) } else { at };
            let end = self.scan_suffixes(suffixes, &mut declarator);
            let is_outermost = group_end.is_none();
            if is_outermost && let Some(&Derivation::Function(open)) = declarator.derivations.last() {
                declarator.has_old_style_declarations =
                    self.after(open) == end && self.starts_old_style_declarations(open);
            }
            let end = if declarator.has_old_style_declarations && is_outermost {
                end
            } else {
                self.scan_trailing(end, naming, &mut declarator)
            };
            match group_end {
                None => declarator.end = end,
                Some(close) if close != end => return None,
                Some(_) => {}
            }
            if !is_group {
                let may_lack_name =
                    naming != Naming::Required || declarator.derivations.is_empty() && !head.words.is_empty();
                return (declarator.name.is_some() || may_lack_name).then_some(declarator);
            }
            group_end = Some(self.closer(at));
            at += 1;
        }
    }

    /// Takes stars, the words among them, and the name if it is one of those.
    fn scan_pointers(&self, mut at: usize, naming: Naming, declarator: &mut Declarator) -> Option<usize> {
        loop {
            let star = (self.class_at(at) == Class::Star).then_some(at);
            at += usize::from(star.is_some());
            let mut words = if self.has(at, Marks::EXCLUSIVE) { Words::new() } else { self.scan_words(at, true)? };
            at = words.last().map_or(at, |word| word.end);
            let is_last = naming != Naming::Abstract && !self.starts_inner_declarator(at, words.last());
            if is_last && let Some(index) = self.declared_name(&words, true, naming) {
                let name = words[index];
                let is_made = name.has_arguments()
                    && matches!(
                        self.class_at(name.end),
                        Class::OpenParen | Class::OpenBracket | Class::Assign | Class::Colon
                    );
                at = if is_made { name.end } else { name.at + 1 };
                declarator.name = Some(Word { end: at, ..name });
                words.truncate(index);
            }
            if let Some(star) = star {
                declarator
                    .derivations
                    .push(Derivation::Pointer { star, end: words.last().map_or(star + 1, |word| word.end) });
            }
            for word in words {
                match word.role {
                    Role::Qualifier if star.is_some() => {}
                    Role::Name if naming == Naming::Abstract && !self.is_attribute_macro(word.at) => return None,
                    Role::Name | Role::Attribute | Role::Storage => {
                        declarator.attributes.push(Word { position: kinds::BEFORE_NAME, ..word })
                    }
                    _ => return None,
                }
            }
            if declarator.name.is_some() || self.class_at(at) != Class::Star {
                return Some(at);
            }
        }
    }

    pub(super) fn is_attribute_macro(&self, name: usize) -> bool {
        is_attribute_like(self.spelling(name)) || self.is_macro_name(name)
    }

    fn scan_suffixes(&self, mut at: usize, declarator: &mut Declarator) -> usize {
        let first = declarator.derivations.len();
        while !self.has(at, Marks::EXCLUSIVE) {
            let (derivation, open) = match self.class_at(at) {
                Class::OpenBracket if !self.starts_standard_attribute(at) => (Derivation::Array(at), at),
                Class::OpenBracket if self.precedes_suffix(at) => {
                    let end = self.after(at);
                    declarator.attributes.push(Word {
                        role: Role::Attribute,
                        position: kinds::AFTER_DECLARATOR,
                        at,
                        end,
                    });
                    at = end;
                    continue;
                }
                Class::OpenParen => (Derivation::Function(at), at),
                Class::Name if declarator.derivations.len() == first && self.is_wrapped_parameters(at) => {
                    (Derivation::Function(at + 2), at + 1)
                }
                _ => break,
            };
            declarator.derivations.push(derivation);
            at = self.after(open);
        }
        declarator.derivations[first..].reverse();
        at
    }

    /// Whether an array size or a parameter list follows the standard attributes at `index`.
    fn precedes_suffix(&self, index: usize) -> bool {
        let next = self.level(index).take(LOOKAHEAD).find(|&(index, _)| !self.starts_standard_attribute(index));
        matches!(next, Some((_, Class::OpenBracket | Class::OpenParen)))
    }

    fn scan_trailing(&self, at: usize, naming: Naming, declarator: &mut Declarator) -> usize {
        let attributes = self.trailing_attributes(at, |parser, name| {
            let is_next_item = parser.has(name, Marks::BOUNDARY) && !is_attribute_like(parser.spelling(name));
            naming != Naming::Abstract && !is_next_item
        });
        let end = attributes.last().map_or(at, |word| word.end);
        declarator.attributes.extend(attributes);
        end
    }

    /// Takes the attribute of `flag : 1 __packed`, and returns where it ends.
    pub(super) fn scan_attributes_after_width(&self, declarator: &mut Declarator) -> usize {
        let has_width =
            [self.class_at(declarator.end), self.class_at(declarator.end + 1)] == [Class::Colon, Class::Number];
        if has_width && self.context == Context::Members {
            self.scan_trailing(declarator.end + 2, Naming::Required, declarator)
        } else {
            declarator.end
        }
    }

    /// Whether the name lies beyond a row of words that ends at `at`: after a `*`, or in parentheses.
    pub(super) fn starts_inner_declarator(&self, at: usize, last: Option<&Word>) -> bool {
        let may_precede_parameters = |word: &Word| match word.role {
            Role::Attribute => {
                self.starts_standard_attribute(word.at)
                    && matches!(self.class_at(word.at - 1), Class::Name | Class::CloseBracket)
            }
            role => role == Role::Name && word.has_arguments(),
        };
        match self.class_at(at) {
            Class::Star => true,
            Class::OpenParen => !last.is_some_and(may_precede_parameters) || self.class_at(at + 1) == Class::Star,
            _ => false,
        }
    }

    /// Whether the parentheses where a name may stand enclose a declarator, and not parameters.
    fn is_group(&self, open: usize, naming: Naming) -> bool {
        self.class_at(open) == Class::OpenParen
            && match self.class_at(open + 1) {
                _ if naming == Naming::Required => true,
                Class::Star | Class::OpenParen | Class::OpenBracket | Class::Attribute => true,
                Class::Name if naming == Naming::Optional && self.closer(open) == open + 2 => {
                    !self.is_type_like(open + 1)
                }
                _ => self.is_group_after_type(open),
            }
    }

    /// `(*name)(`, `(*name)[` or `(CONVENTION *name)(`, which hardly any call goes on with.
    pub(super) fn is_group_after_type(&self, open: usize) -> bool {
        let is_suffix =
            |at| matches!(self.class_at(at), Class::OpenParen | Class::OpenBracket) || self.is_wrapped_parameters(at);
        if self.class_at(open) != Class::OpenParen || !is_suffix(self.after(open)) {
            return false;
        }
        let star = open + 1 + usize::from(self.class_at(open + 1) == Class::Name && self.is_attribute_macro(open + 1));
        let is_part = |(_, class): (usize, Class)| {
            class.is_qualifier() || class.is_opener() || matches!(class, Class::Star | Class::Name)
        };
        self.class_at(star) == Class::Star && self.level(star).all(is_part)
    }

    /// `OF((int a))`: a macro that hides parameters from compilers without prototypes.
    pub(super) fn is_wrapped_parameters(&self, name: usize) -> bool {
        [self.class_at(name), self.class_at(name + 1), self.class_at(name + 2)]
            == [Class::Name, Class::OpenParen, Class::OpenParen]
            && self.after(name + 2) == self.closer(name + 1)
            && self.is_macro_name(name)
            && (self.looks_like_parameters(name + 2)
                || !self.spelling(name).starts_with(b"_") && self.spelling(name).len() <= 2)
    }

    /// Whether the parentheses hold only names, and declarations lead from them to a body.
    pub(super) fn starts_old_style_declarations(&self, open: usize) -> bool {
        let first = self.after(open);
        let starts_declaration = self.class_at(first) == Class::Name || self.class_at(first).is_specifier();
        if self.context != Context::File || !starts_declaration || !self.holds_only_names(open) {
            return false;
        }
        let (names, mut declarations) = ((first - open) / 2, 0);
        for (at, class) in self.level(first).take(LOOKAHEAD * names.min(LOOKAHEAD)) {
            match class {
                Class::Semicolon if self.class_at(at + 1) == Class::OpenBrace => return true,
                Class::Semicolon => declarations += 1,
                Class::OpenBrace if self.class_at(at - 1) == Class::CloseParen => break,
                _ => {}
            }
            // Each arm of an `#if` may declare a parameter again.
            if declarations >= 2 * names {
                break;
            }
        }
        false
    }

    pub(super) fn holds_only_names(&self, open: usize) -> bool {
        let inside = &self.tokens[open + 1..self.closer(open)];
        !inside.is_empty()
            && inside
                .iter()
                .zip([Class::Name, Class::Comma].into_iter().cycle())
                .all(|(token, class)| token.class == class)
    }
}
