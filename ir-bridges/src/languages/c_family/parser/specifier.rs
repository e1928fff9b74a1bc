//! Finds the words that start a declaration, and the part that each plays. Nothing here makes a node.
//!
//! In `static __init u32 f(void) __cold`, any name may be an attribute, the type or the declared name. The one that
//! looks most like a declared name is taken for it, and the one before it that looks most like a type for the type.

use rwc_matcher::term::Flags;
use smallvec::SmallVec;

use super::guess::{LOOKAHEAD, is_attribute_like, is_c23_storage_class};
use super::lexer::{Class, Marks};
use super::{Context, Naming, Parser};
use crate::languages::c_family::kinds;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Storage,
    Typedef,
    Qualifier,
    Primitive,
    /// Any other base type.
    Base,
    Attribute,
    /// A name, perhaps with arguments, that plays no other part: an attribute macro.
    Name,
}

/// A keyword or a name, with the brackets that belong to it.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub role: Role,
    /// Where it stands in its declaration.
    pub position: Flags,
    pub at: usize,
    pub end: usize,
}

pub(super) type Words = SmallVec<[Word; 4]>;

/// What all declarators of a declaration share.
pub(super) struct Head {
    pub words: Words,
    /// Where the first declarator starts.
    pub end: usize,
}

/// The parts of a `struct`, `union` or `enum`, as token indices.
pub(super) struct Tagged {
    pub attributes: Words,
    pub tag: Option<Word>,
    pub underlying: Option<usize>,
    pub body: Option<usize>,
    pub end: usize,
}

impl Word {
    pub fn is_type(&self) -> bool {
        matches!(self.role, Role::Primitive | Role::Base)
    }

    pub fn has_arguments(&self) -> bool {
        self.end > self.at + 1
    }
}

impl Head {
    pub fn has(&self, role: Role) -> bool {
        self.words.iter().any(|word| word.role == role)
    }

    pub fn has_type(&self) -> bool {
        self.words.iter().any(Word::is_type)
    }

    /// Whether it can only be the start of a declaration.
    pub fn has_keyword(&self) -> bool {
        self.words.iter().any(|word| !matches!(word.role, Role::Name | Role::Base))
    }
}

impl Parser<'_> {
    pub(super) fn scan_head(&self, at: usize, naming: Naming) -> Option<Head> {
        let mut words = self.scan_words(at, false)?;
        let mut end = words.last().map_or(at, |word| word.end);
        let has_type = words.iter().any(Word::is_type);
        if naming != Naming::Abstract
            && !self.starts_inner_declarator(end, words.last())
            && let Some(name) = self.declared_name(&words, has_type, naming)
        {
            end = words[name].at;
            words.truncate(name);
        }
        if !has_type {
            let may_be_type =
                |word: &&mut Word| word.role == Role::Name && !is_c23_storage_class(self.spelling(word.at));
            let names = words.iter_mut().filter(may_be_type);
            if let Some(base) = names.max_by_key(|word| self.likeness_to_type(word)) {
                base.role = Role::Base;
            }
        }
        if let Some(base) = words.iter().position(Word::is_type) {
            words[base + 1..].iter_mut().for_each(|word| word.position = kinds::AFTER_TYPE);
        }
        Some(Head { words, end })
    }

    /// The row of words from `at`, unless it is absurdly long.
    pub(super) fn scan_words(&self, first: usize, mut has_type: bool) -> Option<Words> {
        let (mut words, mut at) = (Words::new(), first);
        while let Some(mut word) = self.word(at) {
            let previous = words.last();
            if previous.is_some_and(|previous| self.has(at, Marks::EXCLUSIVE) || self.ends_row(previous, &word)) {
                break;
            }
            has_type |= word.is_type();
            if word.role == Role::Name && word.has_arguments() && self.opens_group(word.at + 1, has_type) {
                word.end = word.at + 1;
            }
            words.push(word);
            at = word.end;
            if words.len() > LOOKAHEAD {
                return None;
            }
        }
        Some(words)
    }

    /// A row ends with the head of a K&R definition, and with a macro that declares something and lacks its `;`.
    fn ends_row(&self, previous: &Word, next: &Word) -> bool {
        previous.role == Role::Name
            && previous.has_arguments()
            && (self.starts_old_style_declarations(previous.at + 1)
                || (matches!(next.role, Role::Storage | Role::Typedef)
                    && self.has(next.at, Marks::LINE_START)
                    && self.is_macro_name(previous.at)
                    && self.class_at(previous.at + 2) == Class::Name))
    }

    /// Whether the parentheses after a name enclose a declarator, and are not that name's arguments or parameters.
    fn opens_group(&self, open: usize, has_type: bool) -> bool {
        let encloses_name = self.class_at(open + 1) == Class::Name && self.closer(open) == open + 2;
        let is_set_apart = !has_type && !self.touches_next(open - 1) && self.class_at(open + 3) == Class::OpenParen;
        (self.class_at(open + 1) == Class::Star && !is_attribute_like(self.spelling(open - 1)))
            || self.is_group_after_type(open)
            || (encloses_name && (is_set_apart || !has_type && self.parenthesized_declarator == Some(open)))
    }

    #[inline]
    pub(super) fn word(&self, at: usize) -> Option<Word> {
        let has_arguments = self.class_at(at + 1) == Class::OpenParen;
        let (role, end) = match self.class_at(at) {
            Class::Name => (Role::Name, self.macro_end(at)?),
            Class::Primitive => (Role::Primitive, at + 1),
            Class::Struct | Class::Union | Class::Enum => (Role::Base, self.scan_tagged(at).end),
            Class::RecordMacro | Class::EnumMacro => (Role::Base, self.find_macro_record_end(at)?),
            Class::TypeOf | Class::TypeOperator | Class::Atomic if has_arguments => (Role::Base, self.after(at + 1)),
            class if class.is_qualifier() => (Role::Qualifier, at + 1),
            Class::Storage if self.class_at(at + 1) == Class::String => (Role::Storage, at + 2),
            Class::Storage | Class::Extension => (Role::Storage, at + 1),
            Class::Typedef => (Role::Typedef, at + 1),
            Class::Attribute | Class::Asm if has_arguments => (Role::Attribute, self.after(at + 1)),
            Class::OpenBracket if self.starts_standard_attribute(at) => (Role::Attribute, self.after(at)),
            _ => return None,
        };
        Some(Word { role, position: Flags::empty(), at, end })
    }

    pub(super) fn starts_standard_attribute(&self, at: usize) -> bool {
        self.class_at(at) == Class::OpenBracket && self.class_at(at + 1) == Class::OpenBracket
    }

    /// The index of the word that is the declared name, if one is.
    pub(super) fn declared_name(&self, words: &[Word], has_type: bool, naming: Naming) -> Option<usize> {
        let after_keywords = words.iter().rposition(|word| !matches!(word.role, Role::Name | Role::Attribute));
        let first_name = words.iter().position(|word| word.role == Role::Name)?;
        let mut first = after_keywords.map_or(0, |last| last + 1);
        if !has_type {
            let is_alone = !words[first_name + 1..].iter().any(|word| word.role == Role::Name);
            if naming == Naming::Required && (is_alone || self.declares_by_macro(&words[first_name..])) {
                let is_padding = self.class_at(words[first_name].end) == Class::Colon;
                return (first_name >= first && !is_padding).then_some(first_name);
            }
            first = first.max(first_name + 1);
        }
        let last = words.len() - 1;
        let mut candidates = (first..words.len()).filter(|&index| words[index].role == Role::Name);
        if matches!(self.class_at(words[last].end), Class::OpenBracket | Class::OpenParen) {
            return candidates.next_back();
        }
        let best = match words.len() - first.min(last) {
            1 => candidates.next_back()?,
            _ => {
                // What a `typedef` declares is spelled like a type: `typedef int __bitwise flags_t;`.
                let is_typedef = words.iter().any(|word| word.role == Role::Typedef);
                let is_alias = |index: usize| is_typedef && index == last && self.is_type_like(words[index].at);
                candidates.max_by_key(|&index| (is_alias(index), self.likeness_to_name(&words[index])))?
            }
        };
        (!self.is_attribute_of_body(words, best)).then_some(best)
    }

    /// `DECLARE_BITS(mask, 8) __read_mostly`
    fn declares_by_macro(&self, words: &[Word]) -> bool {
        let is_attribute = |word: &Word| {
            word.role == Role::Attribute
                || is_attribute_like(self.spelling(word.at))
                    && !(word.has_arguments() && self.looks_like_parameters(word.at + 1))
        };
        words[0].has_arguments()
            && !is_attribute_like(self.spelling(words[0].at))
            && words[1..].iter().all(is_attribute)
    }

    /// `struct s { … } __packed;` declares no variable.
    fn is_attribute_of_body(&self, words: &[Word], index: usize) -> bool {
        let (word, spelling) = (words[index], self.spelling(words[index].at));
        let tells_layout = || {
            let spelling = spelling.to_ascii_lowercase();
            [&b"pack"[..], b"align", b"layout"].iter().any(|part| bstr::ByteSlice::contains_str(&spelling[..], part))
        };
        words.iter().any(|word| word.role == Role::Base && self.class_at(word.end - 1) == Class::CloseBrace)
            && (is_attribute_like(spelling) || self.is_macro_name(word.at))
            && !words.iter().any(|word| word.role == Role::Typedef)
            && (word.has_arguments() || tells_layout())
    }

    fn likeness_to_name(&self, word: &Word) -> u8 {
        let (is_attribute, is_macro) = (is_attribute_like(self.spelling(word.at)), self.is_macro_name(word.at));
        if word.has_arguments() {
            let open = word.at + 1;
            match self.class_at(open + 1) {
                Class::Number | Class::String | Class::OpenParen | Class::SizeOf | Class::Ampersand => return 0,
                _ if self.starts_old_style_declarations(open) => return 9,
                _ if self.looks_like_parameters(open) => return if is_macro { 6 } else { 8 - u8::from(is_attribute) },
                _ => {}
            }
        }
        match () {
            _ if self.is_wrapped_parameters(word.end) => 9,
            _ if is_attribute => 3 - u8::from(word.has_arguments()),
            _ if is_macro => 4,
            // <complex.h> makes it a keyword.
            _ if self.spelling(word.at) == b"complex" => 0,
            _ if self.is_type_like(word.at) => 1,
            _ => 5,
        }
    }

    fn likeness_to_type(&self, word: &Word) -> u8 {
        match () {
            _ if self.has(word.at, Marks::HOLE) => 5 - 5 * u8::from(self.is_list_hole(word.at)),
            _ if is_attribute_like(self.spelling(word.at)) => 1 - u8::from(word.has_arguments()),
            _ if self.is_type_like(word.at) => 5,
            _ if word.has_arguments() => 2,
            _ if self.is_macro_name(word.at) => 3,
            _ => 4,
        }
    }

    pub(super) fn scan_tagged(&self, keyword: usize) -> Tagged {
        let (mut attributes, mut at) = (Words::new(), keyword + 1);
        while let Some(word) = self.attribute_before_tag(at) {
            attributes.push(word);
            at = word.end;
        }
        let tag = (self.class_at(at) == Class::Name).then(|| {
            let is_made = self.is_macro_name(at)
                && self.class_at(at + 1) == Class::OpenParen
                && self.touches_next(at)
                && self.class_at(at + 2) == Class::Name;
            Word {
                role: Role::Name,
                position: Flags::empty(),
                at,
                end: if is_made { self.after(at + 1) } else { at + 1 },
            }
        });
        at = tag.map_or(at, |tag| tag.end);
        let mut underlying = None;
        if self.class_at(keyword) == Class::Enum && self.class_at(at) == Class::Colon {
            let is_type_part = |&(index, class): &(usize, Class)| match class {
                Class::OpenParen => matches!(self.class_at(index - 1), Class::TypeOf | Class::TypeOperator),
                _ => {
                    class.is_qualifier()
                        || matches!(class, Class::Name | Class::Primitive | Class::TypeOf | Class::TypeOperator)
                }
            };
            let end = self.level(at + 1).take_while(is_type_part).last().map_or(at + 1, |(last, _)| self.after(last));
            if end > at + 1
                && (self.class_at(end) == Class::OpenBrace
                    || self.context != Context::Members && self.class_at(end) == Class::Semicolon)
            {
                (underlying, at) = (Some(at + 1), end);
            }
        }
        let body = (self.class_at(at) == Class::OpenBrace && !self.has(at, Marks::EXCLUSIVE)).then_some(at);
        Tagged { attributes, tag, underlying, body, end: body.map_or(at, |open| self.after(open)) }
    }

    fn attribute_before_tag(&self, at: usize) -> Option<Word> {
        if !matches!(self.class_at(at), Class::Name | Class::Attribute | Class::OpenBracket)
            || self.class_at(at + 1) == Class::Star
        {
            return None;
        }
        self.word(at).filter(|word| match [self.class_at(word.end), self.class_at(word.end + 1)] {
            _ if word.role == Role::Attribute => true,
            [Class::Name, Class::OpenBrace] => true,
            [Class::OpenBrace | Class::Name, _] => word.has_arguments() && is_attribute_like(self.spelling(at)),
            _ => false,
        })
    }

    /// The attributes and attribute macros from `at`, as long as `allows` holds for their first tokens.
    pub(super) fn trailing_attributes(&self, mut at: usize, allows: impl Fn(&Self, usize) -> bool) -> Words {
        let mut words = Words::new();
        while matches!(self.class_at(at), Class::Name | Class::Attribute | Class::Asm | Class::OpenBracket)
            && words.len() < LOOKAHEAD
            && !self.has(at, Marks::EXCLUSIVE)
            && let Some(word) = self.word(at).filter(|word| word.role == Role::Attribute || allows(self, at))
        {
            words.push(Word { position: kinds::AFTER_DECLARATOR, ..word });
            at = word.end;
        }
        words
    }
}
