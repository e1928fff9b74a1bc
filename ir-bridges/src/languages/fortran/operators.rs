//! How tightly each operator binds, for the parser and the printer alike.

use rwc_matcher::term::Kind;

use super::kinds::*;
use crate::kinds::*;

/// Loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    DefinedBinary,
    Equivalence,
    Or,
    And,
    Not,
    Relation,
    Concatenation,
    Sum,
    Product,
    Power,
    DefinedUnary,
    Primary,
}

impl Level {
    #[inline]
    pub fn tighter(self) -> Level {
        use Level::*;
        [Equivalence, Or, And, Not, Relation, Concatenation, Sum, Product, Power, DefinedUnary, Primary, Primary]
            [self as usize]
    }
}

#[inline]
pub fn level(kind: Kind) -> Level {
    match kind {
        DEFINED_BINARY => Level::DefinedBinary,
        EQUIVALENT | NOT_EQUIVALENT => Level::Equivalence,
        LOGICAL_OR => Level::Or,
        LOGICAL_AND => Level::And,
        LOGICAL_NOT => Level::Not,
        EQUAL | NOT_EQUAL | LESS | LESS_EQUAL | GREATER | GREATER_EQUAL => Level::Relation,
        CONCATENATE => Level::Concatenation,
        ADD | SUBTRACT | NEGATE | POSITIVE => Level::Sum,
        MULTIPLY | DIVIDE => Level::Product,
        POWER => Level::Power,
        DEFINED_UNARY => Level::DefinedUnary,
        _ => Level::Primary,
    }
}

/// How tightly the operand with this index must bind. A sign after an operator needs parentheses too: `x**(-n)`.
pub fn demand(operation: Kind, index: usize) -> Level {
    match (level(operation), index) {
        (Level::Power, 1) => Level::Power,
        (own @ (Level::Power | Level::Relation | Level::Not), _) => own.tighter(),
        (own, 0) if !matches!(operation, NEGATE | POSITIVE) => own,
        (own, _) => own.tighter(),
    }
}

/// The built-in binary operator that has this word between its dots.
pub fn dotted_operator(word: &[u8]) -> Option<Kind> {
    Some(match word {
        b"and" => LOGICAL_AND,
        b"or" => LOGICAL_OR,
        b"eq" => EQUAL,
        b"ne" => NOT_EQUAL,
        b"lt" => LESS,
        b"le" => LESS_EQUAL,
        b"gt" => GREATER,
        b"ge" => GREATER_EQUAL,
        b"eqv" => EQUIVALENT,
        b"neqv" | b"xor" => NOT_EQUIVALENT,
        _ => return None,
    })
}
