//! Types, built from a base type and the layers of a declarator.

use rwc_matcher::term::{Flags, Kind, Mark, Span};
use smallvec::SmallVec;

use super::Converter;
use super::statement::has_damaged_head;
use crate::languages::c_family::canonical_primitive;
use crate::languages::c_family::cpp::concrete::Concrete;
use crate::languages::c_family::cpp::kinds::*;

/// A declarator, taken apart.
#[derive(Default)]
pub struct Declarator<'c> {
    /// Pointers, references, arrays and functions, from the base type outwards.
    layers: SmallVec<[Concrete<'c>; 2]>,
    pub name: Option<Concrete<'c>>,
    /// Attributes, and what follows the parameters of a function.
    pub trailing: SmallVec<[Concrete<'c>; 2]>,
}

impl<'c> Declarator<'c> {
    pub fn of(mut next: Option<Concrete<'c>>) -> Declarator<'c> {
        let mut declarator = Declarator::default();
        while let Some(node) = next {
            let inner = node.named_children().find(|child| child.role() == "declarator");
            next = match node.kind().trim_start_matches("abstract_") {
                "pointer_declarator" | "array_declarator" => inner,
                "reference_declarator" => node.named_children().next(),
                "function_declarator" => {
                    declarator.trailing.extend(node.named_children().filter(|child| child.role().is_empty()));
                    inner
                }
                "parenthesized_declarator" | "attributed_declarator" => {
                    declarator.trailing.extend(node.named_children().skip(1));
                    next = node.named_children().next();
                    continue;
                }
                _ => return Declarator { name: Some(node), ..declarator },
            };
            declarator.layers.push(node);
        }
        declarator
    }

    pub fn is_function(&self) -> bool {
        self.layers.last().is_some_and(|layer| layer.kind().ends_with("function_declarator"))
    }

    pub fn take_parameters(&mut self) -> Option<Concrete<'c>> {
        self.layers.pop()?.child("parameters")
    }

    /// Whether the parameters of a function are all names and calls, and no `extern` says that it is one.
    pub fn looks_like_arguments(&self, head: &[Concrete]) -> bool {
        let is_expression = |node: Concrete| match node.kind() {
            "parameter_list"
            | "parameter_declaration"
            | "parenthesized_declarator"
            | "abstract_function_declarator" => true,
            "identifier" => node.role() != "declarator",
            kind => {
                !node.is_named() || matches!(kind, "type_identifier" | "qualified_identifier" | "namespace_identifier")
            }
        };
        let parameters = self.layers.last().filter(|_| self.is_function()).and_then(|layer| layer.child("parameters"));
        parameters.is_some_and(|list| list.named_children().next().is_some() && list.subtree().all(is_expression))
            && self.trailing.is_empty()
            && !head.iter().any(|part| part.child_of_kind("extern").is_some())
    }
}

pub fn is_qualifier(text: &[u8], node: Concrete) -> bool {
    node.kind() == "type_qualifier" && matches!(&text[node.span()], b"const" | b"volatile")
}

impl Converter<'_> {
    /// False if the node is none of the types that C has.
    pub(super) fn type_specifier(&mut self, node: Concrete) -> bool {
        let (mark, span) = (self.out.mark(), node.span());
        match node.kind() {
            // tree-sitter counts `size_t` and the like among the primitives.
            "primitive_type" if self.text[span].ends_with(b"_t") && !self.text[span].starts_with(b"char") => {
                _ = self.name(Kind::ATOM, span)
            }
            "primitive_type" if self.text[span] == *b"bool" => {
                let primitive = self.out.leaf(PRIMITIVE, span);
                self.out.set_text(primitive, b"_Bool");
            }
            "primitive_type" | "placeholder_type_specifier" if node.child("constraint").is_none() => {
                _ = self.out.leaf(PRIMITIVE, span)
            }
            "sized_type_specifier" if node.named_children().all(|child| child.kind() == "primitive_type") => {
                let words: SmallVec<[_; 4]> = node.children().map(|word| &self.text[word.span()]).collect();
                let primitive = self.out.leaf(PRIMITIVE, span);
                self.out.set_text(primitive, &canonical_primitive(&words));
            }
            _ if node.has_error() && has_damaged_head(node) => return false,
            "type_descriptor" => {
                let head: SmallVec<[_; 4]> = node.children().filter(|child| child.role() != "declarator").collect();
                self.base_type(&head, false);
                self.derive(mark, &Declarator::of(node.child("declarator")), span);
            }
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => self.record(node, true),
            "parameter_list" => self.parameters(node),
            "enumerator_list" => self.list(ENUMERATORS, node),
            "enumerator" if !self.is_hole(span) => {
                self.optional(node.child("name"), span.start);
                self.specifiers(&[], &[], Span::empty(node.child("name").map_or(span.end, |name| name.span().end)));
                self.optional(node.child("value"), span.end);
                self.out.node(ENUMERATOR, mark, span);
            }
            "enumerator" => _ = self.name(Kind::ATOM, span),
            _ => return false,
        }
        true
    }

    /// The type among the words of `head`, with its qualifiers. An echo has no body.
    pub(super) fn base_type(&mut self, head: &[Concrete], is_echo: bool) {
        let mark = self.out.mark();
        let base = head.iter().copied().find(|part| part.role() == "type");
        match base {
            Some(base) if is_echo && base.child("body").is_some() => self.record(base, false),
            base => self.optional(base, head.last().map_or(0, |last| last.span().end).max(self.last_start())),
        }
        let after = base.map_or(u32::MAX, |base| base.span().end);
        let span = head.iter().map(|part| part.span()).reduce(Span::cover).unwrap_or_default();
        self.qualify(mark, head.iter().copied().filter(|&part| is_qualifier(self.text, part)).collect(), after, span);
    }

    /// Wraps the type that starts at `mark` in the layers of a declarator.
    pub(super) fn derive(&mut self, mark: Mark, declarator: &Declarator, span: Span) {
        for &layer in &declarator.layers {
            let kind = match layer.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => POINTER,
                "reference_declarator" if layer.child_of_kind("&&").is_some() => RVALUE_REFERENCE,
                "reference_declarator" => REFERENCE,
                "array_declarator" => {
                    self.optional(layer.child("size"), layer.span().end - 1);
                    ARRAY
                }
                _ => {
                    self.optional(layer.child("parameters"), layer.span().end);
                    FUNCTION_TYPE
                }
            };
            self.scattered(kind, mark, span);
            if kind == POINTER {
                self.qualify(mark, layer.named_children().filter(|word| word.role().is_empty()).collect(), 0, span);
            }
        }
    }

    /// `after` is where the qualified type's own text ends.
    fn qualify(&mut self, mark: Mark, mut words: SmallVec<[Concrete; 2]>, after: u32, span: Span) {
        words.sort_by_key(|word| &self.text[word.span()]);
        for &word in &words {
            self.any(word);
            self.flag_last(if word.span().start >= after { AFTER_TYPE } else { Flags::empty() });
        }
        if !words.is_empty() {
            self.scattered(QUALIFIED, mark, span);
        }
    }

    /// A class is a `struct` with the word `class` among its specifiers. Its bases are specifiers, too.
    fn record(&mut self, node: Concrete, with_body: bool) {
        let (mark, span, name) = (self.out.mark(), node.span(), node.child("name"));
        let is_keyword = |part: &Concrete| part.span().start == span.start && part.kind() != "class";
        let parts = node.children().filter(|part| part.role().is_empty() && !is_keyword(part) && part.kind() != ":");
        let (before, after): (Vec<_>, Vec<_>) =
            parts.partition(|part| name.is_none_or(|name| part.span().end <= name.span().start));
        self.specifiers(&before, &after, Span::empty(span.start));
        let body = node.child("body");
        let body_start = body.map_or(span.end, |body| body.span().start);
        self.optional(name, body_start);
        if node.kind() == "enum_specifier" {
            self.optional(node.child("base"), body_start);
        }
        self.optional(body.filter(|_| with_body), span.end);
        let kind = match node.kind() {
            "enum_specifier" => ENUM,
            "union_specifier" => UNION,
            _ => STRUCT,
        };
        self.out.node(kind, mark, span);
    }

    fn last_start(&self) -> u32 {
        let tree = self.out.so_far();
        if tree.node_count() == 0 { 0 } else { tree.span(tree.root()).start }
    }
}
