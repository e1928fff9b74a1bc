use bstr::ByteSlice;
use rwc_matcher::term::{Kind, Span};

use super::Converter;
use crate::languages::c_family::cpp::concrete::Concrete;
use crate::languages::c_family::cpp::kinds::*;
use crate::languages::c_family::number_kind;

impl Converter<'_> {
    /// False if the node is no name, literal or lone keyword.
    pub(super) fn token(&mut self, node: Concrete) -> bool {
        let span = node.span();
        match node.kind() {
            "identifier" if self.text[span].contains(&b':') => self.convert_qualified_value(span),
            "identifier" | "type_identifier" | "namespace_identifier" | "this" | "true" | "false" | "null" => {
                self.name(Kind::ATOM, span);
            }
            "attribute_declaration" if !self.text[span].starts_with(b"[") => match self.text[span].ends_with(b")") {
                true => self.opaque(span),
                false => _ = self.name(Kind::ATOM, span),
            },
            "field_identifier" => _ = self.name(FIELD, span),
            "statement_identifier" => _ = self.name(TARGET, span),
            "number_literal" => self.number(span),
            "string_literal" | "raw_string_literal" => _ = self.out.leaf(STRING, span),
            "char_literal" => _ = self.out.leaf(CHARACTER, span),
            "storage_class_specifier" | "virtual_specifier" | "literal_suffix" | "auto" => {
                _ = self.out.leaf(WORD, span)
            }
            "type_qualifier" if node.named_children().next().is_none() => _ = self.out.leaf(WORD, span),
            _ if !node.is_named() => _ = self.out.leaf(WORD, span),
            _ => return false,
        }
        true
    }

    /// Adds the nodes for `a::b::c` at `span`, which tree-sitter has parsed as one placeholder for a value.
    fn convert_qualified_value(&mut self, span: Span) {
        let mut components = Vec::new();
        let mut start = span.start;
        for component in self.text[span].split_str("::") {
            let end = start + component.len() as u32;
            components.push((self.out.mark(), start));
            self.name(Kind::ATOM, Span::new(start, end));
            start = end + "::".len() as u32;
        }
        for &(mark, start) in components.iter().rev().skip(1) {
            self.out.node(QUALIFIED_NAME, mark, Span::new(start, span.end));
        }
    }

    /// tree-sitter takes a sign for a part of the number.
    fn number(&mut self, span: Span) {
        let (mark, sign) = (
            self.out.mark(),
            [(b'-', NEGATE), (b'+', POSITIVE)].into_iter().find(|(sign, _)| self.text[span][0] == *sign),
        );
        let digits = Span::new(span.start + u32::from(sign.is_some()), span.end);
        self.out.leaf(number_kind(&self.text[digits]), digits);
        if let Some((_, kind)) = sign {
            self.out.node(kind, mark, span);
        }
    }

    /// False if the node is none of the expressions that C has.
    pub(super) fn expression(&mut self, node: Concrete) -> bool {
        let (mark, span) = (self.out.mark(), node.span());
        let is_damaged = |node: Concrete| node.children().any(Concrete::is_error);
        let operator = || node.children().find(|child| !child.is_named()).map_or("", Concrete::kind);
        let kind = match node.kind() {
            _ if is_damaged(node) => None,
            "binary_expression" | "assignment_expression" | "comma_expression" => binary(operator()),
            "unary_expression" | "pointer_expression" => prefix(operator()),
            "update_expression" if node.children().next().is_some_and(Concrete::is_named) => postfix(operator()),
            "update_expression" => prefix(operator()),
            "field_expression" if let Some(operator) = node.child_of_kind(".*") => {
                return self.member_through_pointer(node, operator.span());
            }
            "field_expression" => {
                [(".", MEMBER), ("->", ARROW)].into_iter().find(|(own, _)| *own == operator()).map(|(_, kind)| kind)
            }
            "cast_expression" => Some(CAST),
            "concatenated_string" => Some(CONCATENATION),
            "initializer_list" => Some(ELEMENTS),
            "argument_list" => Some(ARGUMENTS),
            "alignof_expression" => Some(ALIGN_OF),
            "conditional_expression" => {
                let condition = node.child("condition");
                self.optional(condition, span.start);
                self.optional(
                    node.child("consequence"),
                    node.child_of_kind(":").map_or(span.start, |colon| colon.span().start),
                );
                self.optional(node.child("alternative"), span.end);
                self.out.node(CONDITIONAL, mark, span);
                return true;
            }
            "call_expression" => return self.application(CALL, node, |_| true),
            "subscript_expression" => return self.application(INDEX, node, |count| count == 1),
            "parenthesized_expression" => return self.parenthesised(node),
            "sizeof_expression" if node.child_of_kind("...").is_none() => {
                let operand = node.named_children().next();
                let inner = operand
                    .filter(|operand| operand.kind() == "parenthesized_expression")
                    .and_then(|outer| outer.named_children().next());
                self.optional(inner.or(operand), span.end);
                self.out.node(SIZE_OF, mark, span);
                if inner.is_none() && node.child("type").is_none() {
                    self.flag_last(BARE);
                }
                return true;
            }
            _ => None,
        };
        kind.inspect(|&kind| self.list(kind, node)).is_some()
    }

    /// `a.*p`, or `a->*p` in that disguise. `p` is a variable, and no member.
    fn member_through_pointer(&mut self, node: Concrete, operator: Span) -> bool {
        let (mark, is_arrow) = (self.out.mark(), self.text[operator] == *b"->");
        self.optional(node.child("argument"), node.span().start);
        self.out.leaf(WORD, if is_arrow { Span::new(operator.start, operator.end + 1) } else { operator });
        match node.child("field") {
            Some(name) if name.kind() == "field_identifier" => _ = self.name(Kind::ATOM, name.span()),
            other => self.optional(other, node.span().end),
        }
        self.out.node(foreign(node.kind(), node.kind_number()), mark, node.span());
        true
    }

    /// A call or a subscript, whose list of arguments is no node of its own.
    fn application(&mut self, kind: Kind, node: Concrete, allows: fn(usize) -> bool) -> bool {
        let (mark, mut children) = (self.out.mark(), node.named_children());
        let Some((head, list)) = children.next().zip(children.next()) else { return false };
        if !allows(list.named_children().count()) || list.children().any(|child| child.is_error() && !child.is_named())
        {
            return false;
        }
        self.any(head);
        list.named_children().for_each(|argument| self.any(argument));
        self.out.node(kind, mark, node.span());
        true
    }

    fn parenthesised(&mut self, node: Concrete) -> bool {
        let Some(inner) = node.named_children().next() else { return false };
        if inner.kind() == "compound_statement" {
            self.list(STATEMENT_EXPRESSION, node);
        } else {
            self.any(inner);
            self.out.parenthesise(node.span());
        }
        true
    }
}

fn binary(operator: &str) -> Option<Kind> {
    Some(match operator {
        "+" => ADD,
        "-" => SUBTRACT,
        "*" => MULTIPLY,
        "/" => DIVIDE,
        "%" => REMAINDER,
        "<<" => SHIFT_LEFT,
        ">>" => SHIFT_RIGHT,
        "&" | "bitand" => BIT_AND,
        "|" | "bitor" => BIT_OR,
        "^" | "xor" => BIT_XOR,
        "==" => EQUAL,
        "!=" | "not_eq" => NOT_EQUAL,
        "<" => LESS,
        "<=" => LESS_EQUAL,
        ">" => GREATER,
        ">=" => GREATER_EQUAL,
        "&&" | "and" => LOGICAL_AND,
        "||" | "or" => LOGICAL_OR,
        "=" => ASSIGN,
        "+=" => ADD_ASSIGN,
        "-=" => SUBTRACT_ASSIGN,
        "*=" => MULTIPLY_ASSIGN,
        "/=" => DIVIDE_ASSIGN,
        "%=" => REMAINDER_ASSIGN,
        "<<=" => SHIFT_LEFT_ASSIGN,
        ">>=" => SHIFT_RIGHT_ASSIGN,
        "&=" | "and_eq" => BIT_AND_ASSIGN,
        "|=" | "or_eq" => BIT_OR_ASSIGN,
        "^=" | "xor_eq" => BIT_XOR_ASSIGN,
        "," => COMMA,
        _ => return None,
    })
}

fn prefix(operator: &str) -> Option<Kind> {
    Some(match operator {
        "-" => NEGATE,
        "+" => POSITIVE,
        "!" | "not" => LOGICAL_NOT,
        "~" | "compl" => BIT_NOT,
        "*" => DEREFERENCE,
        "&" => ADDRESS_OF,
        "++" => PRE_INCREMENT,
        "--" => PRE_DECREMENT,
        _ => return None,
    })
}

fn postfix(operator: &str) -> Option<Kind> {
    Some(if operator == "++" { POST_INCREMENT } else { POST_DECREMENT })
}
