//! How tightly C's operators hold, as they are written.

use rwc_matcher::term::{Kind, Terms};

use super::cpp_kinds::*;
use super::kinds::*;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::c_like::{self, ASSIGNMENT, CONVERSION, POSTFIX, PREFIX, TERNARY};
use crate::print::{Position, Precedence};

const SEQUENCE: Precedence = Precedence(1);

pub fn is_assignment(kind: Kind) -> bool {
    kind == ASSIGN || (ADD_ASSIGN..=BIT_XOR_ASSIGN).contains(&kind)
}

pub fn precedence(kind: Kind) -> Precedence {
    match kind {
        COMMA => SEQUENCE,
        _ if is_assignment(kind) => ASSIGNMENT,
        ADDRESS_OF | BIT_NOT | PRE_INCREMENT | PRE_DECREMENT | SIZE_OF | ALIGN_OF | PREFIXED | LABEL_ADDRESS => PREFIX,
        NEW | DELETE | AWAIT => PREFIX,
        POST_INCREMENT | POST_DECREMENT | COMPOUND_LITERAL => POSTFIX,
        _ => c_like::get_precedence(kind),
    }
}

pub fn demand(terms: &Terms, Position { parent, index, .. }: Position) -> Precedence {
    match (terms.kind(parent), index) {
        (COMMA, COMMA::LEFT) => SEQUENCE,
        (kind, _) if is_assignment(kind) => c_like::get_required_precedence(ASSIGN, index),
        (PREFIXED, _) if terms.flags(parent).contains(RETURNS_OPERAND) => SEQUENCE,
        (ADDRESS_OF | BIT_NOT | PREFIXED | COMPUTED_GOTO | DELETE | AWAIT, _) => CONVERSION,
        (PRE_INCREMENT | PRE_DECREMENT, _) => PREFIX,
        (SIZE_OF | ALIGN_OF, _) if terms.flags(parent).contains(BARE) => PREFIX,
        // The body of a macro, and an arm of an `#if`, may land in any context.
        (POST_INCREMENT | POST_DECREMENT | ALTERNATIVES, _) | (MACRO_DEFINITION, MACRO_DEFINITION::BODY_START..) => {
            POSTFIX
        }
        (COMMA | GENERIC | ASSOCIATION | DESIGNATED | ARRAY | MACRO_DECLARATION, _) => ASSIGNMENT,
        (ARGUMENTS | BRACED_ARGUMENTS | DEFAULT_VALUE, _) => ASSIGNMENT,
        (RANGE | INDEX_DESIGNATOR | ENUMERATOR | MEMBER_DECLARATION, _) => TERNARY,
        (kind, _) => c_like::get_required_precedence(kind, index),
    }
}

/// Whether the child at `index` stands at an edge of its parent's text, outside all its brackets.
pub fn is_exposed(terms: &Terms, position: Position) -> bool {
    match (terms.kind(position.parent), position.index) {
        (CALL | INDEX | MEMBER | ARROW, index) => index == AnyAccess::BASE,
        (ALTERNATIVES, _) => true,
        (kind, _) => precedence(kind) < Precedence::TIGHTEST && demand(terms, position) > Precedence::LOOSEST,
    }
}

pub fn evaluations(kind: Kind, index: usize) -> EvaluationCount {
    match (kind, index) {
        (SIZE_OF | ALIGN_OF | TYPE_OF | STRINGIFY, _) | (GENERIC, GENERIC::SUBJECT) => EvaluationCount::NEVER,
        (WHILE_LOOP | DO_LOOP, _)
        | (FOR_LOOP, FOR_LOOP::CONDITION..)
        | (MACRO_LOOP, MACRO_LOOP::BODY)
        | (RANGE_FOR, RANGE_FOR::BODY)
        | (LAMBDA, _) => EvaluationCount::MANY,
        _ => EvaluationCount::ONCE,
    }
}
