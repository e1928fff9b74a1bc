//! Makes the nodes of types and specifiers, from what the scans have found.
//!
//! A type's pieces lie around the declared name, so these functions move about among the tokens. Their callers say
//! where reading goes on.

use rwc_matcher::term::{Flags, Kind, Mark, NodeId, Span};
use smallvec::SmallVec;

use super::declarator::Derivation;
use super::guess::{is_attribute_like, is_c23_storage_class};
use super::lexer::Class;
use super::recovery::Separators;
use super::specifier::{Head, Role, Word};
use super::{Context, Naming, Parsed, Parser};
use crate::languages::c_family::kinds;
use crate::languages::c_family::text::join_words;

/// Whether a declaration's shared words are read for its first declarator, or again for a later one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occurrence {
    First,
    Echo,
}

const QUALIFIERS: [(Class, &[u8]); 4] = [
    (Class::Const, b"const"),
    (Class::Volatile, b"volatile"),
    (Class::Restrict, b"restrict"),
    (Class::Atomic, b"_Atomic"),
];

impl Parser<'_> {
    /// A type on its own, as in a cast.
    pub(super) fn type_name(&mut self) -> Parsed {
        let first = self.at;
        let Some(head) = self.scan_head(first, Naming::Abstract).filter(|head| self.is_only_type(head)) else {
            return self.fail("a type");
        };
        let Some(declarator) = self.scan_declarator(head.end, Naming::Abstract, &head) else {
            return self.fail("a type");
        };
        let attributes: SmallVec<[Word; 2]> = head
            .words
            .iter()
            .filter(|word| matches!(word.role, Role::Name | Role::Attribute | Role::Storage))
            .chain(&declarator.attributes)
            .copied()
            .collect();
        self.whole_type(&head, &declarator.derivations, &attributes, Occurrence::First)?;
        self.out.set_span(self.last_node(), self.span_of(first, declarator.end));
        self.at = declarator.end;
        Ok(())
    }

    /// False for `T x`, whose words would also read as an attribute and a type.
    fn is_only_type(&self, head: &Head) -> bool {
        let is_stray = |word: &Word| match word.role {
            Role::Storage if self.ends_in_compound_literal(head.end) => false,
            Role::Name if is_c23_storage_class(self.spelling(word.at)) => !self.ends_in_compound_literal(head.end),
            Role::Storage | Role::Typedef => true,
            Role::Name if self.class_at(head.end) == Class::Star || self.spelling(word.at) == b"complex" => false,
            Role::Name if word.position == kinds::AFTER_TYPE => !self.is_attribute_macro(word.at),
            Role::Name => !is_attribute_like(self.spelling(word.at)),
            _ => false,
        };
        head.has_type() && !head.words.iter().any(is_stray)
    }

    /// Whether the parentheses around the token at `index` precede the braces of a compound literal.
    fn ends_in_compound_literal(&self, index: usize) -> bool {
        let close = self.level(index).last().map_or(index, |(last, _)| self.after(last));
        self.class_at(close) == Class::CloseParen && self.class_at(close + 1) == Class::OpenBrace
    }

    /// Specifiers with nothing to specify, as the body of an attribute macro.
    pub(super) fn lone_specifiers(&mut self) -> Parsed {
        let words = self.scan_words(self.at, true).unwrap_or_default();
        let is_specifier = |word: &Word| {
            !word.is_type() && (word.role != Role::Name || !word.has_arguments() || self.is_attribute_macro(word.at))
        };
        let has_keyword = words.iter().any(|word| word.role != Role::Name);
        self.require(has_keyword && words.iter().all(is_specifier), "an expression")?;
        self.specifiers(&[], &words, 0)?;
        self.at = words[words.len() - 1].end;
        Ok(())
    }

    /// The `specifiers` of one declarator. Without a type to qualify, qualifiers are among them.
    pub(super) fn shared_specifiers(
        &mut self,
        head: &Head,
        own: &[Word],
        occurrence: Occurrence,
        offset: u32,
    ) -> Parsed {
        let is_specifier = |word: &&Word| match word.role {
            Role::Storage | Role::Attribute | Role::Name => true,
            Role::Qualifier => !head.has_type(),
            Role::Typedef | Role::Primitive | Role::Base => false,
        };
        let shared: SmallVec<[Word; 4]> = head.words.iter().filter(is_specifier).copied().collect();
        match occurrence {
            Occurrence::First if own.is_empty() => self.specifiers(&[], &shared, offset),
            Occurrence::First => self.specifiers(&[], &[&shared, own].concat(), offset),
            Occurrence::Echo => self.specifiers(&shared, own, offset),
        }
    }

    /// One `specifiers` node, which lies at `offset` if it is empty.
    pub(super) fn specifiers(&mut self, echoed: &[Word], own: &[Word], offset: u32) -> Parsed {
        let (mark, first_node) = (self.out.mark(), self.out.so_far().node_count());
        echoed.iter().try_for_each(|word| self.specifier(word))?;
        self.flag_echoes(first_node);
        own.iter().try_for_each(|word| self.specifier(word))?;
        let span = echoed.iter().chain(own).map(|word| self.span_of(word.at, word.end)).reduce(Span::cover);
        let node = self.out.node(kinds::SPECIFIERS, mark, span.unwrap_or(Span::empty(offset)));
        let is_echo = own.is_empty() && !echoed.is_empty();
        self.out.add_flags(node, if is_echo { Flags::SCATTERED | Flags::ECHO } else { Flags::SCATTERED });
        Ok(())
    }

    fn flag_echoes(&mut self, first_node: usize) {
        for node in first_node..self.out.so_far().node_count() {
            self.out.add_flags(NodeId(node as u32), Flags::ECHO);
        }
    }

    fn specifier(&mut self, word: &Word) -> Parsed {
        self.at = word.at;
        match self.class() {
            Class::Name => self.named(word)?,
            Class::Asm => self.assembly()?,
            Class::Attribute => self.attribute(kinds::ATTRIBUTE, word.at + 2, word.end)?,
            Class::OpenBracket => self.attribute(kinds::STANDARD_ATTRIBUTE, word.at + 1, word.end)?,
            _ => _ = self.out.leaf(kinds::WORD, self.span_of(word.at, word.end)),
        }
        self.flag_last(word.position);
        Ok(())
    }

    fn named(&mut self, word: &Word) -> Parsed {
        self.at = word.at;
        if word.has_arguments() {
            return self.macro_use();
        }
        self.leaf(Kind::ATOM);
        Ok(())
    }

    fn attribute(&mut self, kind: Kind, inner: usize, end: usize) -> Parsed {
        let start = self.start();
        self.at = inner;
        if self.class().is_opener() {
            self.list(Separators::Loose, Self::attribute_item)?;
        } else {
            self.items(Separators::Loose, Self::argument)?;
        }
        self.at = end;
        self.finish(kind, start);
        Ok(())
    }

    fn attribute_item(&mut self) -> Parsed {
        if self.is(Class::Comma) {
            self.none();
            return Ok(());
        }
        self.require(self.class().is_word(), "an attribute")?;
        if [self.class_at(self.at + 1), self.class_at(self.at + 2)] != [Class::Colon; 2] {
            return self.applied(if self.is_macro_parameter(self.spelling(self.at)) {
                Kind::ATOM
            } else {
                kinds::WORD
            });
        }
        // The prefix of `gnu::aligned(8)` is part of the word.
        let start = self.start();
        self.at += 3;
        self.require(self.class().is_word(), "an attribute")?;
        self.at += 1;
        self.finish(kinds::WORD, start);
        self.with_arguments(start)
    }

    /// The base type with its qualifiers and `attributes`, and then each derivation. `none` if there is no type at all.
    pub(super) fn whole_type(
        &mut self,
        head: &Head,
        derivations: &[Derivation],
        attributes: &[Word],
        occurrence: Occurrence,
    ) -> Parsed {
        let (mark, first_node) = (self.out.mark(), self.out.so_far().node_count());
        self.base_type(head, occurrence)?;
        if head.has_type() {
            let qualifiers = head.words.iter().filter(|word| word.role == Role::Qualifier);
            self.qualify(mark, qualifiers.map(|word| (word.at, word.position)), attributes)?;
        }
        if occurrence == Occurrence::Echo {
            self.flag_echoes(first_node);
        }
        for &derivation in derivations {
            let inner = self.out.so_far().span(self.last_node());
            let (kind, first) = match derivation {
                Derivation::Pointer { star, .. } => {
                    self.at = star + 1;
                    (kinds::POINTER, star)
                }
                Derivation::Array(open) => self.array_size(open).map(|()| (kinds::ARRAY, open))?,
                Derivation::Function(open) => self.type_parameters(open).map(|()| (kinds::FUNCTION_TYPE, open))?,
            };
            self.scattered(kind, mark, inner.cover(self.span_of(first, self.at)));
            if let Derivation::Pointer { star, end } = derivation
                && end > star + 1
            {
                let words: SmallVec<[_; 2]> = self.level(star).take_while(|&(at, _)| at < end).collect();
                let qualifiers = words.iter().filter(|(_, class)| class.is_qualifier());
                self.qualify(mark, qualifiers.map(|&(at, _)| (at, kinds::AFTER_TYPE)), &[])?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn scattered(&mut self, kind: Kind, mark: Mark, span: Span) {
        let node = self.out.node(kind, mark, span);
        self.out.add_flags(node, Flags::SCATTERED);
    }

    /// Wraps the last type in a `qualified`, if there is anything to qualify it with.
    #[inline]
    fn qualify(
        &mut self,
        mark: Mark,
        qualifiers: impl Iterator<Item = (usize, Flags)> + Clone,
        attributes: &[Word],
    ) -> Parsed {
        if qualifiers.clone().next().is_none() && attributes.is_empty() {
            return Ok(());
        }
        let mut span = self.out.so_far().span(self.last_node());
        for (class, canonical) in QUALIFIERS {
            for (at, position) in qualifiers.clone() {
                if self.class_at(at) == class {
                    self.canonical_leaf(kinds::WORD, self.tokens[at].span, canonical);
                    self.flag_last(position);
                    span = span.cover(self.tokens[at].span);
                }
            }
        }
        for attribute in attributes {
            self.specifier(attribute)?;
            span = span.cover(self.span_of(attribute.at, attribute.end));
        }
        self.scattered(kinds::QUALIFIED, mark, span);
        Ok(())
    }

    fn canonical_leaf(&mut self, kind: Kind, span: Span, canonical: &[u8]) {
        let leaf = self.out.leaf(kind, span);
        if &self.text[span] != canonical {
            self.out.set_text(leaf, canonical);
        }
    }

    fn type_parameters(&mut self, open: usize) -> Parsed {
        let outer_names = self.declared.len();
        self.at = open;
        self.parameters()?;
        self.declared.truncate(outer_names);
        Ok(())
    }

    fn array_size(&mut self, open: usize) -> Parsed {
        self.at = open;
        self.bracketed(|parser| {
            let is_word = |parser: &Self| {
                parser.class().is_qualifier()
                    || parser.is(Class::Storage)
                    || (parser.is(Class::Star) && parser.class_at(parser.at + 1).ends_list())
            };
            if !is_word(parser) {
                return parser.optional(!parser.class().ends_list(), Self::enclosed_expression);
            }
            let start = parser.start();
            while is_word(parser) {
                parser.leaf(kinds::WORD);
            }
            if !parser.class().ends_list() {
                parser.assignment()?;
            }
            parser.finish(kinds::QUALIFIED_SIZE, start);
            Ok(())
        })
    }

    fn base_type(&mut self, head: &Head, occurrence: Occurrence) -> Parsed {
        let mut words = head.words.iter().filter(|word| word.is_type());
        let Some(word) = words.next() else {
            self.out.leaf(
                Kind::NONE,
                Span::empty(
                    self.tokens[head.end]
                        .span
                        .start
                        .min(self.tokens[head.words.last().map_or(head.end, |word| word.end - 1)].span.end),
                ),
            );
            return Ok(());
        };
        self.at = word.at;
        if let Some(second) = words.find(|other| word.role == Role::Base || other.role == Role::Base) {
            if self.is(Class::TypeOperator) && second.role == Role::Primitive && word.end == second.at {
                return self.parse_bit_int_before_sign(second);
            }
            // Only `unsigned _BitInt(8)` has two such words.
            self.at = second.at;
            self.require(self.is(Class::TypeOperator) && word.end == second.at, "a name")?;
            let start = super::cursor::Start { offset: self.tokens[word.at].span.start, ..self.start() };
            self.at += 1;
            self.finish(kinds::WORD, start);
            self.type_or_expression()?;
            self.finish(kinds::TYPE_OPERATOR, start);
            return Ok(());
        }
        let start = self.start();
        let kind = match self.class() {
            Class::Name => return self.named(word),
            Class::Primitive => {
                let words = head.words.iter().filter(|word| word.role == Role::Primitive);
                self.primitive(&words.map(|word| word.at).collect::<SmallVec<[_; 4]>>());
                return Ok(());
            }
            Class::Struct => return self.tagged(kinds::STRUCT, occurrence),
            Class::Union => return self.tagged(kinds::UNION, occurrence),
            Class::Enum => return self.tagged(kinds::ENUM, occurrence),
            Class::RecordMacro | Class::EnumMacro => return self.parse_macro_record(occurrence),
            Class::TypeOf => {
                self.at += 1;
                kinds::TYPE_OF
            }
            _ => {
                self.leaf(kinds::WORD);
                kinds::TYPE_OPERATOR
            }
        };
        self.type_or_expression()?;
        self.finish(kind, start);
        Ok(())
    }

    /// Parses `_BitInt(8) unsigned` as the same term as `unsigned _BitInt(8)`.
    fn parse_bit_int_before_sign(&mut self, sign: &Word) -> Parsed {
        let start = self.start();
        self.canonical_leaf(kinds::WORD, self.token().span, &[self.spelling(sign.at), b" _BitInt"].concat());
        self.at += 1;
        self.type_or_expression()?;
        self.at = sign.end;
        self.finish(kinds::TYPE_OPERATOR, start);
        Ok(())
    }

    /// One leaf for the keywords with these indices.
    pub(super) fn primitive(&mut self, words: &[usize]) {
        let (first, last) = (words[0], words[words.len() - 1]);
        let span = self.span_of(first, last + 1);
        if matches!(&self.text[span], b"int" | b"void" | b"char" | b"long" | b"unsigned long") {
            self.out.leaf(kinds::PRIMITIVE, span);
            return;
        }
        if &self.text[span] == b"unsigned int" {
            return self.canonical_leaf(kinds::PRIMITIVE, span, b"unsigned");
        }
        let spellings: SmallVec<[_; 4]> = words.iter().map(|&at| join_words(self.spelling(at))).collect();
        self.canonical_leaf(kinds::PRIMITIVE, span, &canonical_primitive(&spellings));
        if last - first >= words.len() {
            self.flag_last(Flags::SCATTERED);
        }
    }

    fn tagged(&mut self, kind: Kind, occurrence: Occurrence) -> Parsed {
        let tagged = self.scan_tagged(self.at);
        let start = self.start_after_token();
        self.require(tagged.tag.is_some() || tagged.body.is_some(), "a tag or `{`")?;
        self.specifiers(&[], &tagged.attributes, self.previous_end())?;
        self.at = tagged.attributes.last().map_or(self.at, |word| word.end);
        match tagged.tag {
            Some(tag) if tag.has_arguments() => self.macro_use()?,
            tag => self.optional(tag.is_some(), |parser| parser.name(kinds::TAG))?,
        }
        if kind == kinds::ENUM {
            self.at = tagged.underlying.unwrap_or(self.at);
            self.optional(tagged.underlying.is_some(), Self::type_name)?;
        }
        let has_body = tagged.body.is_some() && occurrence == Occurrence::First;
        self.optional(has_body, |parser| match kind {
            kinds::ENUM => parser.enumerators(),
            _ => parser.braced(kinds::MEMBERS, Context::Members),
        })?;
        self.finish(kind, start);
        Ok(())
    }
}

/// The shortest spelling of a built-in type, with its words in the usual order.
pub fn canonical_primitive(words: &[impl AsRef<[u8]>]) -> SmallVec<[u8; 32]> {
    let mut words: SmallVec<[&[u8]; 4]> = words
        .iter()
        .map(|word| match word.as_ref() {
            b"__signed" | b"__signed__" => &b"signed"[..],
            b"__complex" | b"__complex__" => b"_Complex",
            word => word,
        })
        .collect();
    if !words.contains(&&b"char"[..]) {
        words.retain(|word| *word != b"signed");
    }
    if words.iter().any(|word| matches!(*word, b"unsigned" | b"short" | b"long")) {
        words.retain(|word| *word != b"int");
    }
    words.sort_by_key(|word| match *word {
        b"signed" | b"unsigned" => 0,
        b"short" | b"long" => 1,
        b"_Complex" => 3,
        _ => 2,
    });
    let mut text = SmallVec::from_slice(words.first().copied().unwrap_or(b"int"));
    for word in words.iter().skip(1) {
        text.push(b' ');
        text.extend_from_slice(word);
    }
    text
}
