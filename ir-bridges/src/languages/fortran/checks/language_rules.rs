//! What the generic checks need to know about Fortran.

use rwc_matcher::Document;
use rwc_matcher::edit::Edit;
use rwc_matcher::term::{Kind, NodeId, Term};

use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::is_loop;
use crate::languages::fortran::operators::{Level, level};
use crate::languages::fortran::preprocessing::{create_expander, get_argument_usage, get_operand_usage};
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::Position;
use crate::validate::detached_pragma::PragmaRules;
use crate::validate::duplicate_evaluation::EvaluationRules;
use crate::validate::jump_target_change::JumpRules;
use crate::validate::macro_precedence::PrecedenceRules;
use crate::validate::names::NameRules;

impl EvaluationRules for Fortran {
    fn count_evaluations(document: &Document, location: NodeId, position: Position) -> EvaluationCount {
        get_operand_usage(document, location, position).evaluation_count
    }
}

impl JumpRules for Fortran {
    const BREAK_KEYWORD: &str = "exit";
    const CONTINUE_KEYWORD: &str = "cycle";

    fn is_jump_target(_jump_kind: Kind, kind: Kind) -> bool {
        is_loop(kind)
    }
}

impl PragmaRules for Fortran {
    const STANDALONE_KEYWORDS: &str = "attributes assume assume_aligned ignore_tkr define undefine if elseif else endif end message optimize prefetch";

    fn is_loop(kind: Kind) -> bool {
        is_loop(kind)
    }
}

impl NameRules for Fortran {
    /// An edit that replaces an operation by another operation on the same operands affects no name.
    fn may_affect_names(document: &Document, edit: &Edit) -> bool {
        let terms = &document.terms;
        let is_captured =
            |operand: &Term| operand.source().is_some_and(|node| edit.range.contains(document.tree(), node));
        let is_recombination =
            |&term: &Term| is_operation(terms.kind(term)) && terms.children(term).iter().all(is_captured);
        !is_operation(document.tree().kind(edit.range.first)) || !edit.result.iter().all(is_recombination)
    }

    fn is_reference(document: &Document, name: NodeId) -> bool {
        get_argument_usage(document, name).is_reference()
    }
}

impl PrecedenceRules for Fortran {
    fn is_regrouped(document: &Document, operand: NodeId) -> bool {
        create_expander(document, operand).is_some_and(|expander| expander.is_regrouped(operand))
    }
}

fn is_operation(kind: Kind) -> bool {
    level(kind) < Level::Primary
}
