//! Refuses an edit that passes another macro by name, if that macro repeats a side effect of a sibling argument.

use std::marker::PhantomData;

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, Term};

use crate::analysis::effects::{self, Question};
use crate::kinds::CALL;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::{ChangedNode, EditedTree, Position};
use crate::validate::duplicate_evaluation::EvaluationRules;
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct MacroPassedByName<L>(pub PhantomData<L>);

impl<L: EvaluationRules> EditCheck for MacroPassedByName<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_call::<L>)
    }
}

fn check_call<L: EvaluationRules>(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    let old_call = tree.get_original(node.term).filter(|_| terms.kind(node.term) == CALL)?;
    let children = terms.children(node.term);
    let is_new_name = |&&child: &&Term| terms.kind(child) == Kind::ATOM && child.source().is_none();
    let &new_name = children.get(CALL::ARGUMENTS_START..)?.iter().find(is_new_name)?;
    let is_repeated = |&(index, &argument): &(usize, &Term)| {
        let count_evaluations = |position| L::count_evaluations(tree.document, old_call, position);
        let new_count = count_evaluations(Position { parent: node.term, first: children[0], index });
        let find_old_position = || Position::of(tree.tree(), tree.get_original(argument)?);
        new_count > EvaluationCount::ONCE
            && find_old_position().is_some_and(|old| new_count > count_evaluations(old))
            && !matches!(effects::answer::<L>(Question::Pure, tree.document, old_call, &[argument]), Ok(true))
    };
    let (_, &argument) = children.iter().enumerate().find(is_repeated)?;
    Some(NodeViolation {
        term: new_name,
        violation: Violation::DuplicateEvaluation { expression: tree.format_term(argument) },
    })
}
