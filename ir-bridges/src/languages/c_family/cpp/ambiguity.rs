//! Corrects tree-sitter's choice where the grammar depends on whether an identifier is a type, as in `a * b[i];`.
//!
//! tree-sitter knows no declarations. Each such identifier is therefore recorded as a [`TypeNameAssumption`]. If the
//! assumption is wrong, the code is parsed again with a keyword or a literal for the identifier, which leaves only one parse.

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Span, TreeBuilder, TypeNameAssumption};

use super::concrete::Concrete;
use crate::languages::c_family::parser::is_spelled_as_type;
use crate::languages::c_family::text::split_first_word;

/// An identifier, possibly qualified, that tree-sitter must parse as a type or as a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NameOverride {
    pub name: Span,
    pub is_type: bool,
    /// The kind that the node has in the corrected tree.
    pub kind: &'static str,
}

pub struct AmbiguityFinder<'f> {
    text: &'f [u8],
    /// Receives the assumptions.
    out: &'f mut TreeBuilder,
    /// Whether each identifier is a type. A later parse of the same code must not assume the opposite.
    decisions: FxHashMap<Span, bool>,
    overrides: Vec<NameOverride>,
}

impl<'f> AmbiguityFinder<'f> {
    pub fn new(text: &'f [u8], out: &'f mut TreeBuilder) -> AmbiguityFinder<'f> {
        AmbiguityFinder { text, out, decisions: FxHashMap::default(), overrides: Vec::new() }
    }

    /// Returns the identifiers under `root` that tree-sitter has misclassified.
    pub fn find_overrides(&mut self, root: Concrete) -> Vec<NameOverride> {
        root.subtree().for_each(|node| self.visit_node(node));
        std::mem::take(&mut self.overrides)
    }

    fn visit_node(&mut self, node: Concrete) {
        match node.kind() {
            "cast_expression" | "sizeof_expression" => _ = self.check_type_operand(node),
            "parenthesized_expression" => _ = self.check_parenthesized_name(node),
            "template_function" | "template_type" => _ = self.check_template_name(node),
            "expression_statement" => _ = self.check_expression_statement(node),
            "compound_statement" | "case_statement" | "labeled_statement" | "for_statement" | "if_statement"
            | "else_clause" | "while_statement" | "do_statement" => {
                for declaration in node.children().filter(|child| child.kind() == "declaration") {
                    self.check_local_declaration(declaration);
                }
            }
            _ => {}
        }
    }

    /// Checks `(a * (b)) - c`, `sizeof(a * (b))` and `(a::b) - c`.
    fn check_type_operand(&mut self, node: Concrete) -> Option<()> {
        let descriptor = node.child("type")?;
        let name = descriptor
            .child("type")
            .filter(|&name| self.is_plain_name(name) && name.span().start == descriptor.span().start)?;
        let operand = node.child("value").map(|value| &self.text[value.span()]);
        if operand.is_some_and(|operand| !starts_with_binary_operator(operand)) {
            return None;
        }
        match descriptor.child("declarator") {
            // Neither a cast nor `sizeof` accepts a function type, and a cast accepts no array type.
            Some(declarator) => match get_innermost_declarator(declarator).kind() {
                "abstract_function_declarator" => self.add_override(name, false),
                "abstract_array_declarator" if operand.is_some() => self.add_override(name, false),
                _ => {}
            },
            None if descriptor.span() == name.span() => {
                let is_binary = matches!(operand?, [_, next, ..] if next.is_ascii_whitespace());
                let is_qualified = name.kind() == "qualified_identifier";
                self.resolve_name(
                    name,
                    true,
                    (is_qualified && !is_binary) || is_spelled_as_type(&self.text[name.span()]),
                );
            }
            None => {}
        }
        Some(())
    }

    /// Checks `(T) -x`, `(T) &x`, `(T) *x` and `(T)(x)`, which tree-sitter parses as operations on `T`.
    fn check_parenthesized_name(&mut self, node: Concrete) -> Option<()> {
        let name = node.named_children().next().filter(|&name| self.is_plain_name(name))?;
        let is_whole_operand = !matches!(node.role(), "condition") && !self.get_text_before(node).ends_with(b"sizeof");
        let after = self.get_text_after(node);
        let may_be_cast = match after {
            [b'-', b'>', ..] | [_, b'=', ..] | [b'&', b'&', ..] => false,
            [b'(', rest @ ..] => !rest.trim_ascii_start().starts_with(b")"),
            _ => starts_with_binary_operator(after),
        };
        if is_whole_operand && may_be_cast {
            self.resolve_name(name, false, is_spelled_as_type(&self.text[name.span()]));
        }
        Some(())
    }

    /// Checks `a < b || c > (d)`. The usual `f<T>(x)` must not cost a lookup.
    fn check_template_name(&mut self, node: Concrete) -> Option<()> {
        let name = node.child("name").filter(|name| matches!(name.kind(), "identifier" | "type_identifier"))?;
        let arguments = node.child("arguments")?;
        let has_operator_spacing = name.span().end < arguments.span().start;
        let is_logical = |argument: Concrete| argument.child_of_kind("||").or(argument.child_of_kind("&&")).is_some();
        if node.role() != "name" && (has_operator_spacing || arguments.named_children().any(is_logical)) {
            self.resolve_name(name, true, true);
        }
        Some(())
    }

    /// Checks `T *(x);` and `T (*x)(U);`, which tree-sitter parses as expressions.
    fn check_expression_statement(&mut self, node: Concrete) -> Option<()> {
        let name = node.subtree().find(|part| part.children().next().is_none())?;
        let may_declare = match self.get_text_after(name) {
            [b'*', rest @ ..] => rest.trim_ascii_start().starts_with(b"("),
            [b'(', b'*', rest @ ..] => {
                matches!(split_first_word(rest).1, [b')', b'(' | b'[', ..] | [b')', b' ', b'=', b' ', ..])
            }
            _ => false,
        };
        match name.kind() {
            "identifier" if may_declare => self.resolve_name(name, false, false),
            // tree-sitter takes `int (*x)[2];` for a conversion that is indexed.
            "primitive_type" if may_declare => self.add_override(name, true),
            _ => {}
        }
        Some(())
    }

    /// Checks `a * b;`, `a && f(b);` and `T x(a * b);`.
    fn check_local_declaration(&mut self, node: Concrete) -> Option<()> {
        let declarator = node.child("declarator")?;
        if let Some(name) = node.children().next().filter(|&name| self.is_plain_name(name))
            && self.may_be_left_operand(name, declarator)
        {
            self.resolve_name(name, true, true);
        }
        let parameters = declarator.child("parameters").filter(|_| declarator.kind() == "function_declarator")?;
        for parameter in parameters
            .subtree()
            .filter(|part| part.kind() == "parameter_declaration" && part.child("declarator").is_some())
        {
            if let Some(name) = parameter.children().next().filter(|&name| self.is_plain_name(name)) {
                self.resolve_name(name, true, true);
            }
        }
        Some(())
    }

    /// Returns whether `name` and `declarator` may be a binary expression. The usual `T* x;`, `T &x;` and every
    /// declaration with `=` must not cost a lookup.
    fn may_be_left_operand(&self, name: Concrete, declarator: Concrete) -> bool {
        let after = &self.text[name.span().end as usize..];
        let operator_length = match after.trim_ascii_start() {
            [b'&', b'&', ..] => 2,
            [b'&' | b'*', ..] => 1,
            _ => return false,
        };
        let has_space_before = after[0].is_ascii_whitespace();
        let has_space_after = after.trim_ascii_start().get(operator_length).is_some_and(u8::is_ascii_whitespace);
        has_space_before == has_space_after && declarator.child_of_kind("=").is_none()
    }

    /// Records the assumption `default` for `name`, and overrides tree-sitter if the result differs from its choice.
    fn resolve_name(&mut self, name: Concrete, is_parsed_as_type: bool, default: bool) {
        let last_component = name.subtree().last().unwrap_or(name);
        let assumption = TypeNameAssumption { name: last_component.span(), is_type: default };
        let is_type = *self.decisions.entry(assumption.name).or_insert_with(|| self.out.record_assumption(assumption));
        if is_type != is_parsed_as_type {
            self.add_override(name, is_type);
        }
    }

    fn add_override(&mut self, name: Concrete, is_type: bool) {
        let kind = if name.kind() == "primitive_type" { "primitive_type" } else { "identifier" };
        self.overrides.push(NameOverride { name: name.span(), is_type, kind });
    }

    /// Returns whether `node` is `a` or `a::b`, without template arguments or whitespace.
    fn is_plain_name(&self, node: Concrete) -> bool {
        let has_only_names = || {
            let name = &self.text[node.span()];
            !name.starts_with(b":") && !name.iter().any(|byte| b"<(/".contains(byte) || byte.is_ascii_whitespace())
        };
        matches!(node.kind(), "identifier" | "type_identifier")
            || (node.kind() == "qualified_identifier" && has_only_names())
    }

    fn get_text_before(&self, node: Concrete) -> &[u8] {
        self.text[..node.span().start as usize].trim_ascii_end()
    }

    fn get_text_after(&self, node: Concrete) -> &[u8] {
        self.text[node.span().end as usize..].trim_ascii_start()
    }
}

/// Returns whether the first token of `operand` can also continue an expression.
fn starts_with_binary_operator(operand: &[u8]) -> bool {
    match operand {
        [b'+', b'+', rest @ ..] | [b'-', b'-', rest @ ..] => rest.trim_ascii_start().starts_with(b"*"),
        _ => matches!(operand, [b'+' | b'-' | b'*' | b'&' | b'(', ..]),
    }
}

/// Returns the declarator that determines the outermost type constructor.
fn get_innermost_declarator(declarator: Concrete) -> Concrete {
    let nested = std::iter::successors(Some(declarator), |outer| {
        outer.named_children().find(|inner| inner.kind().starts_with("abstract_"))
    });
    nested.last().unwrap_or(declarator)
}
