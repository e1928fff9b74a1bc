//! Refuses an edit that would evaluate a captured expression with side effects more often than before.

use std::cmp::Reverse;
use std::marker::PhantomData;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Edit;
use rwc_matcher::term::{Category, Model, NodeId, Term};
use rwc_matcher::{Document, ensure_sufficient_stack};

use crate::analysis::effects::{self, Effects, Question};
use crate::kinds::{BRANCH, CALL, CONDITIONAL};
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::{Position, format_snippet};
use crate::validate::{EditCheck, EditContext, Enforcement};

pub trait EvaluationRules: Effects {
    /// How often the child at `position` is evaluated when its parent, near the source node `location`, is evaluated
    /// once.
    fn count_evaluations(document: &Document, location: NodeId, position: Position) -> EvaluationCount;
}

pub struct DuplicateEvaluation<L>(pub PhantomData<L>);

impl<L: EvaluationRules> EditCheck for DuplicateEvaluation<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_edit(&self, context: &EditContext, edit: &Edit) -> Option<Violation> {
        let counter = EvaluationCounter::<L> { document: context.document, edit, language: PhantomData };
        let node = counter.find_duplicated_capture().or_else(|| counter.find_duplicated_argument())?;
        let tree = context.document.tree();
        Some(Violation::DuplicateEvaluation { expression: format_snippet(&tree.source()[tree.span(node)]) })
    }
}

/// One occurrence of a source node in the result of an edit.
#[derive(Clone, Copy)]
struct Capture {
    node: NodeId,
    term: Term,
    /// Whether generated code around it, such as a loop, evaluates it several times.
    is_repeated: bool,
}

struct EvaluationCounter<'c, L> {
    document: &'c Document<'c>,
    edit: &'c Edit<'c>,
    language: PhantomData<L>,
}

impl<L: EvaluationRules> EvaluationCounter<'_, L> {
    fn find_duplicated_capture(&self) -> Option<NodeId> {
        let mut visited = FxHashSet::default();
        let mut candidates = self.collect_candidates().into_iter().filter(|capture| visited.insert(capture.node));
        let duplicated =
            candidates.find(|capture| !self.is_pure(capture.term) && self.is_evaluated_more_often(capture));
        duplicated.map(|capture| capture.node)
    }

    fn is_evaluated_more_often(&self, capture: &Capture) -> bool {
        let old_nodes = self.edit.range.nodes(self.document.tree());
        let old_counts = old_nodes.map(|old| self.count_evaluations(old.into(), capture.node, capture.node.into()));
        let new_counts = self.edit.result.iter().map(|&new| self.count_evaluations(new, capture.node, capture.term));
        new_counts.fold(0, u64::saturating_add) > old_counts.fold(0, u64::saturating_add).max(1)
    }

    /// The captured expressions that the result has in a loop, twice, or both alone and inside another capture.
    fn collect_candidates(&self) -> Vec<Capture> {
        let tree = self.document.tree();
        let signature = self.document.terms.signature();
        let mut captures = self.collect_captures();
        captures.sort_by_key(|capture| Reverse(capture.node));
        let mut candidates = Vec::new();
        let mut outer_node = None;
        let mut previous_node = None;
        for capture in captures {
            let is_nested = outer_node.is_some_and(|outer| tree.contains(outer, capture.node));
            let is_duplicate = is_nested || previous_node == Some(capture.node);
            let is_expression = signature.category(tree.kind(capture.node)) == Category::Expression;
            if (capture.is_repeated || is_duplicate) && is_expression {
                candidates.push(capture);
            }
            if !is_duplicate && capture.term.source().is_some() {
                outer_node = Some(capture.node);
            }
            previous_node = Some(capture.node);
        }
        candidates
    }

    fn collect_captures(&self) -> Vec<Capture> {
        let terms = &self.document.terms;
        let mut captures = Vec::new();
        let mut visit_counts = FxHashMap::<Term, u32>::default();
        let mut pending: Vec<_> = self.edit.result.iter().map(|&term| (term, false)).collect();
        while let Some((term, is_repeated)) = pending.pop() {
            if let Model::Source(node) = terms.model(term) {
                captures.push(Capture { node, term, is_repeated });
            }
            if term.source().is_some() {
                continue;
            }
            // Two visits of a shared subterm are enough to detect that it is duplicated.
            let visit_count = visit_counts.entry(term).or_default();
            *visit_count += 1;
            if *visit_count <= 2 {
                let is_generated = !matches!(terms.model(term), Model::Source(_));
                for (child, count) in self.get_child_counts(term) {
                    pending.push((child, is_repeated || (is_generated && count > EvaluationCount::ONCE)));
                }
            }
        }
        captures
    }

    /// If the edit replaces the callee of a call by a macro, an argument with a side effect that the macro repeats.
    fn find_duplicated_argument(&self) -> Option<NodeId> {
        let tree = self.document.tree();
        let old_callee = self.edit.range.first;
        let &[new_callee] = &self.edit.result[..] else { return None };
        let call = tree.parent(old_callee).filter(|&call| tree.kind(call) == CALL)?;
        if tree.index_in_parent(old_callee) != CALL::CALLEE {
            return None;
        }
        tree.children_reversed(call).take_while(|&argument| argument != old_callee).find(|&argument| {
            let index = tree.index_in_parent(argument);
            let count_with =
                |first| L::count_evaluations(self.document, old_callee, Position { parent: call.into(), first, index });
            let new_count = count_with(new_callee);
            new_count > EvaluationCount::ONCE
                && new_count > count_with(old_callee.into())
                && !self.is_pure(argument.into())
        })
    }

    /// How often, at most, one evaluation of `term` evaluates `node` or code that equals `capture`.
    fn count_evaluations(&self, term: Term, node: NodeId, capture: Term) -> u64 {
        let terms = &self.document.terms;
        if matches!(terms.model(term), Model::Source(model) if model == node) || terms.equal(term, capture) {
            return 1;
        }
        let counts = self.get_child_counts(term).map(|(child, count)| {
            ensure_sufficient_stack(|| self.count_evaluations(child, node, capture)).saturating_mul(count.0)
        });
        match counts.collect::<Vec<_>>()[..] {
            [condition, then_count, else_count] if matches!(terms.kind(term), BRANCH | CONDITIONAL) => {
                condition.saturating_add(then_count.max(else_count))
            }
            ref counts => counts.iter().copied().fold(0, u64::saturating_add),
        }
    }

    /// Each child of `parent`, with how often one evaluation of `parent` evaluates it.
    fn get_child_counts(&self, parent: Term) -> impl Iterator<Item = (Term, EvaluationCount)> {
        let children = self.document.terms.children(parent);
        let first = children.first().map_or(parent, |&first| first);
        children.into_iter().enumerate().map(move |(index, child)| {
            (child, L::count_evaluations(self.document, self.edit.range.first, Position { parent, first, index }))
        })
    }

    fn is_pure(&self, term: Term) -> bool {
        matches!(effects::answer::<L>(Question::Pure, self.document, self.edit.range.first, &[term]), Ok(true))
    }
}
