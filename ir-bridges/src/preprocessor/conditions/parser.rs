//! Parses `#if` expressions by precedence climbing.

use rwc_matcher::ensure_sufficient_stack;

use super::expression::{BinaryOperator, Expression, Name, Node, NodeIndex};
use crate::preprocessor::lexing::{measure_literal, parse_integer, skip_blanks, split_first_word};

/// Each operator with its precedence. An operator precedes the operators that are a prefix of it.
const BINARY_OPERATORS: [(&str, BinaryOperator, u8); 18] = [
    ("||", BinaryOperator::LogicalOr, 1),
    ("&&", BinaryOperator::LogicalAnd, 2),
    ("|", BinaryOperator::BitOr, 3),
    ("^", BinaryOperator::BitXor, 4),
    ("&", BinaryOperator::BitAnd, 5),
    ("==", BinaryOperator::Equal, 6),
    ("!=", BinaryOperator::NotEqual, 6),
    ("<<", BinaryOperator::ShiftLeft, 8),
    (">>", BinaryOperator::ShiftRight, 8),
    ("<=", BinaryOperator::LessEqual, 7),
    (">=", BinaryOperator::GreaterEqual, 7),
    ("<", BinaryOperator::Less, 7),
    (">", BinaryOperator::Greater, 7),
    ("+", BinaryOperator::Add, 9),
    ("-", BinaryOperator::Subtract, 9),
    ("*", BinaryOperator::Multiply, 10),
    ("/", BinaryOperator::Divide, 10),
    ("%", BinaryOperator::Remainder, 10),
];

impl Expression {
    /// Parses the text after `#if` or `#elif`. Returns `None` if it is not exactly one expression.
    pub fn parse_condition(text: &[u8]) -> Option<Expression> {
        let mut parser = Parser { rest: text, nodes: Vec::new() };
        parser.parse_conditional()?;
        skip_blanks(parser.rest).is_empty().then(|| Expression { nodes: parser.nodes, parameters: Vec::new() })
    }

    /// Parses the text after the macro name in a `#define`.
    pub fn parse_definition(text: &[u8]) -> Option<Expression> {
        let Some(after_parenthesis) = text.strip_prefix(b"(") else { return Expression::parse_condition(text) };
        let length = after_parenthesis.iter().position(|&byte| byte == b')')?;
        let body = Expression::parse_condition(&after_parenthesis[length + 1..])?;
        let parameters = after_parenthesis[..length].split(|&byte| byte == b',').map(parse_parameter).collect();
        Some(Expression { parameters, ..body })
    }
}

fn parse_parameter(text: &[u8]) -> Name {
    if skip_blanks(text).starts_with(b"...") {
        Name::from(&b"__VA_ARGS__"[..])
    } else {
        split_first_word(text).0.into()
    }
}

struct Parser<'t> {
    rest: &'t [u8],
    nodes: Vec<Node>,
}

impl<'t> Parser<'t> {
    fn parse_conditional(&mut self) -> Option<NodeIndex> {
        let condition = self.parse_binary(0)?;
        if !self.consume_token("?") {
            return Some(condition);
        }
        let if_true = ensure_sufficient_stack(|| self.parse_conditional())?;
        self.expect_token(":")?;
        let if_false = ensure_sufficient_stack(|| self.parse_conditional())?;
        Some(self.add_node(Node::Conditional { condition, if_true, if_false }))
    }

    fn parse_binary(&mut self, min_precedence: u8) -> Option<NodeIndex> {
        let mut left = self.parse_unary()?;
        loop {
            self.rest = skip_blanks(self.rest);
            let next = BINARY_OPERATORS.iter().find(|(token, ..)| self.rest.starts_with(token.as_bytes()));
            let Some(&(token, operator, precedence)) = next.filter(|(.., precedence)| *precedence >= min_precedence)
            else {
                return Some(left);
            };
            self.rest = &self.rest[token.len()..];
            let right = self.parse_binary(precedence + 1)?;
            left = self.add_node(Node::Binary(operator, left, right));
        }
    }

    fn parse_unary(&mut self) -> Option<NodeIndex> {
        self.rest = skip_blanks(self.rest);
        let [prefix @ (b'(' | b'!' | b'-' | b'+' | b'~'), rest @ ..] = self.rest else { return self.parse_primary() };
        self.rest = rest;
        if *prefix == b'(' {
            let inner = ensure_sufficient_stack(|| self.parse_conditional())?;
            self.expect_token(")")?;
            return Some(inner);
        }
        let operand = ensure_sufficient_stack(|| self.parse_unary())?;
        Some(match prefix {
            b'!' => self.add_node(Node::Not(operand)),
            b'-' => self.add_node(Node::Negate(operand)),
            b'+' => operand,
            // The value of a complement depends on whether its operand is signed, which is not tracked.
            _ => self.add_node(Node::Unknown),
        })
    }

    fn parse_primary(&mut self) -> Option<NodeIndex> {
        let word = self.consume_word();
        let node = match word {
            _ if self.consume_literal() => Node::Unknown,
            [] => return None,
            [b'0'..=b'9', ..] => parse_integer(word).map_or(Node::Unknown, Node::Integer),
            b"defined" => self.parse_defined()?,
            _ if self.consume_token("(") => Node::Call(word.into(), self.parse_arguments()?),
            _ => Node::Name(word.into()),
        };
        Some(self.add_node(node))
    }

    fn parse_defined(&mut self) -> Option<Node> {
        let is_parenthesised = self.consume_token("(");
        let name = self.consume_word();
        if is_parenthesised {
            self.expect_token(")")?;
        }
        (!name.is_empty()).then(|| Node::Defined(name.into()))
    }

    /// Parses up to and including the `)` of a call.
    fn parse_arguments(&mut self) -> Option<Vec<NodeIndex>> {
        let mut arguments = Vec::new();
        if self.consume_token(")") {
            return Some(arguments);
        }
        loop {
            arguments.push(self.parse_argument()?);
            if !self.consume_token(",") {
                self.expect_token(")")?;
                return Some(arguments);
            }
        }
    }

    /// An argument need not be an expression, as in `__has_include(<stdio.h>)`.
    fn parse_argument(&mut self) -> Option<NodeIndex> {
        let start = self.rest;
        let argument = ensure_sufficient_stack(|| self.parse_conditional());
        match skip_blanks(self.rest).first() {
            Some(b',' | b')') if argument.is_some() => argument,
            // Without this case, each of many unclosed calls would scan the rest of the line.
            None => None,
            Some(_) => {
                self.rest = start;
                self.skip_argument();
                Some(self.add_node(Node::Unknown))
            }
        }
    }

    fn skip_argument(&mut self) {
        let mut depth = 0;
        while let Some(&byte) = self.rest.first() {
            match byte {
                b',' | b')' if depth == 0 => return,
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ => {}
            }
            self.rest = &self.rest[measure_literal(self.rest).max(1)..];
        }
    }

    fn consume_word(&mut self) -> &'t [u8] {
        let (word, rest) = split_first_word(self.rest);
        self.rest = rest;
        word
    }

    fn consume_literal(&mut self) -> bool {
        let is_quote = matches!(self.rest.first(), Some(b'\'' | b'"'));
        let length = if is_quote { measure_literal(self.rest) } else { 0 };
        self.rest = &self.rest[length..];
        length > 0
    }

    fn consume_token(&mut self, token: &str) -> bool {
        self.expect_token(token).is_some()
    }

    fn expect_token(&mut self, token: &str) -> Option<()> {
        self.rest = skip_blanks(self.rest).strip_prefix(token.as_bytes())?;
        Some(())
    }

    fn add_node(&mut self, node: Node) -> NodeIndex {
        self.nodes.push(node);
        NodeIndex(self.nodes.len() as u32 - 1)
    }
}
