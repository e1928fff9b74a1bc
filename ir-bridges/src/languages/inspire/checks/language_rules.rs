//! What the generic checks need to know about the IR.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use crate::languages::inspire::Ir;
use crate::languages::inspire::kinds::*;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::Position;
use crate::validate::duplicate_evaluation::EvaluationRules;
use crate::validate::jump_target_change::JumpRules;
use crate::validate::names::NameRules;

impl EvaluationRules for Ir {
    fn count_evaluations(document: &Document, _location: NodeId, position: Position) -> EvaluationCount {
        match (document.terms.kind(position.parent), position.index) {
            (WHILE_LOOP | LAMBDA | FUNCTION | CLOSURE | LET_BINDING, _)
            | (RANGE_LOOP, RANGE_LOOP::BODY)
            | (LET_IN, LET_IN::VALUE) => EvaluationCount::MANY,
            (JOB_BLOCK | JOB, _) | (JOB_FROM, JOB_FROM::WORK) | (JOB_BETWEEN, JOB_BETWEEN::WORK) => {
                EvaluationCount::MANY
            }
            _ => EvaluationCount::ONCE,
        }
    }
}

impl JumpRules for Ir {
    fn is_jump_target(jump_kind: Kind, kind: Kind) -> bool {
        matches!(kind, WHILE_LOOP | RANGE_LOOP) || (jump_kind == BREAK && kind == SWITCH)
    }
}

impl NameRules for Ir {}
