//! One pass over the code as the user wrote it: outermost first, then on into whatever a result carries over.
//!
//! Only the automaton's candidates are visited. Each is tried once, both as a node and as the start of a sequence.

use std::cmp::Reverse;

use super::RejectedEdits;
use super::carried::Carried;
use crate::diagnostics::{Problem, Violation};
use crate::eval::{Effect, Evaluator, List, RewriteCandidate, StageError, Value};
use crate::language::edit::{Edit, NodeRange};
use crate::matching::plan::{ArmId, Arms, Program, Selection};
use crate::syntax::term::{Children, Cursor, Kind, NodeId, Tree};

/// The edits, outermost first. Reports and conflicts are added to the evaluator's diagnostics, and conflicts to `rejected`.
pub fn run_pass<'a>(
    evaluator: &mut Evaluator<'_, 'a>,
    selection: &Selection,
    rejected: &mut RejectedEdits<'a>,
) -> Result<Vec<Edit<'a>>, StageError> {
    let (program, tree) = (evaluator.program, evaluator.binder.terms().tree());
    let mut pass =
        Pass { evaluator, program, tree, selection, rejected, edits: Vec::new(), enclosing_edits: Vec::new() };
    for node in pass.list_candidate_nodes() {
        while pass.enclosing_edits.pop_if(|carried| !carried.from.contains(tree, node)).is_some() {}
        pass.visit_node(node)?;
    }
    Ok(pass.edits)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MatchTarget {
    Node,
    /// A sequence of the node's children.
    Children,
}

struct Pass<'p, 'e, 'a> {
    evaluator: &'p mut Evaluator<'e, 'a>,
    program: &'a Program,
    tree: &'a Tree,
    selection: &'p Selection,
    rejected: &'p mut RejectedEdits<'a>,
    edits: Vec<Edit<'a>>,
    /// What the edits around the current node carry over, innermost last.
    enclosing_edits: Vec<Carried>,
}

impl<'a> Pass<'_, '_, 'a> {
    /// In pre-order.
    fn list_candidate_nodes(&mut self) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        for index in 0..self.evaluator.binder.states.candidates().len() {
            let node = self.evaluator.binder.states.candidates()[index];
            if !self.list_arms(node, MatchTarget::Node).is_empty() {
                nodes.push(node);
            }
            if !self.list_arms(node, MatchTarget::Children).is_empty() {
                nodes.extend(self.tree.children_reversed(node));
            }
        }
        nodes.sort_unstable_by_key(|&node| self.tree.pre_order_key(node));
        nodes.dedup();
        nodes
    }

    fn list_arms(&self, node: NodeId, target: MatchTarget) -> Arms {
        let states = &self.evaluator.binder.states;
        let arms = states.arms(states.of_source(node)).iter().copied();
        arms.filter(|&arm| {
            self.selection.contains(arm) && self.program.planned(arm).run.is_some() == (target == MatchTarget::Children)
        })
        .collect()
    }

    fn visit_node(&mut self, node: NodeId) -> Result<(), StageError> {
        let is_carried = self.is_carried(NodeRange::node(node));
        // A statement of a rewritten sequence is at the location of that rewrite, so it is still reported on.
        let is_in_run = |carried: &Carried| self.tree.parent(carried.from.first) == self.tree.parent(node);
        if !(is_carried || self.enclosing_edits.last().is_some_and(is_in_run)) || !self.evaluator.is_code(node) {
            return Ok(());
        }
        let mut arms = self.list_arms(node, MatchTarget::Node);
        let siblings = self.program.has_runs.then(|| self.tree.parent(node)).flatten().and_then(|parent| {
            let run_arms = self.list_arms(parent, MatchTarget::Children);
            arms.extend_from_slice(&run_arms);
            (!run_arms.is_empty()).then(|| self.list_siblings_from(parent, node))
        });
        let arms = self.selection.ordered(&arms);
        let mut candidates = self.try_rules(node, &arms, siblings.as_ref(), is_carried)?;
        candidates.sort_by_key(|candidate| Reverse(candidate.length));
        for competing in candidates.chunk_by(|left, right| left.length == right.length) {
            self.resolve_conflicts(node, competing, siblings.as_ref())?;
        }
        Ok(())
    }

    fn list_siblings_from(&mut self, parent: NodeId, first: NodeId) -> List {
        let children = self.evaluator.binder.children(&Cursor::from(parent));
        children.part(self.tree.index_in_parent(first)..children.len())
    }

    /// Tries the rules in order. Of one rule file's candidates for one range, only the first is kept.
    fn try_rules(
        &mut self,
        node: NodeId,
        arms: &[ArmId],
        siblings: Option<&List>,
        is_carried: bool,
    ) -> Result<Vec<RewriteCandidate>, StageError> {
        let (program, mut candidates) = (self.program, Vec::<RewriteCandidate>::new());
        let carried_siblings = siblings.map(|siblings| self.list_carried_siblings(node, siblings));
        for arms in program.by_rule(arms) {
            let file = program.planned(arms[0]).file;
            let is_rewritten = |length| {
                candidates
                    .iter()
                    .any(|candidate| candidate.length == length && program.planned(candidate.arm).file == file)
            };
            let is_irrelevant = |&arm: &ArmId| {
                let planned = program.planned(arm);
                let is_taken = planned.run.is_none() && is_rewritten(1) && !program.arm(arm).takes_one_entity;
                !planned.may_report && (!is_carried || is_taken)
            };
            if arms.iter().all(is_irrelevant) {
                continue;
            }
            self.evaluator.binder.call.site = node;
            let candidate = self.evaluator.try_rule(arms, &|arm| {
                let siblings = if arm.may_rewrite { carried_siblings.as_ref() } else { siblings };
                siblings.filter(|_| arm.run.is_some()).map_or_else(|| Value::node(node), |run| Value::List(run.clone()))
            })?;
            match candidate {
                Some(candidate) if !is_rewritten(candidate.length) => candidates.push(candidate),
                Some(candidate)
                    if let Some(first) = candidates.iter_mut().rfind(|first| !first.entities.is_empty()) =>
                {
                    self.evaluator.join_claims(node.into(), first, candidate)
                }
                _ => {}
            }
        }
        Ok(candidates)
    }

    /// Creates an edit from the candidates of different rule files for one range, unless they disagree.
    fn resolve_conflicts(
        &mut self,
        first: NodeId,
        competing: &[RewriteCandidate],
        siblings: Option<&List>,
    ) -> Result<(), StageError> {
        let range = self.get_range(first, competing[0].length);
        for undecided in competing.iter().filter(|candidate| candidate.result.is_none()) {
            self.rejected.add_undecided(first, self.program.rule(undecided.arm));
        }
        let mut decided = competing.iter().filter_map(|candidate| Some((candidate.arm, candidate.result.as_ref()?)));
        let Some((arm, result)) = decided.next().filter(|_| self.is_carried(range)) else { return Ok(()) };
        let mut edit = self.create_edit(arm, range, result);
        let others =
            competing.iter().flat_map(|candidate| candidate.entities.iter().flatten()).filter(|(own, _)| *own != arm);
        edit.arms.extend(others.map(|&(own, _)| self.program.arm(own)));
        for (other_arm, other) in decided {
            let terms = self.evaluator.binder.terms();
            if result.len() != other.len() || result.iter().zip(other).any(|(&own, &other)| !terms.equal(own, other)) {
                let other = self.create_edit(other_arm, range, other);
                self.reject_conflict([(arm, &edit), (other_arm, &other)], |first_rule, second_rule| {
                    Violation::ConflictingResults { first_rule, second_rule }
                });
            }
        }
        if let Some(siblings) = siblings.filter(|_| self.program.files.len() > 1) {
            self.check_overlaps(arm, &edit, &self.list_carried_siblings(first, siblings), competing[0].length)?;
        }
        let terms = self.evaluator.binder.terms();
        if self.rejected.is_allowed(&edit) {
            self.enclosing_edits.push(Carried::new(terms, edit.range, &edit.result));
            self.edits.push(edit);
        }
        Ok(())
    }

    /// Rejects the matches of other rule files that start inside the sequence of `edit` and end after it.
    fn check_overlaps(
        &mut self,
        arm: ArmId,
        edit: &Edit<'a>,
        siblings: &List,
        length: usize,
    ) -> Result<(), StageError> {
        let (program, Some(parent)) = (self.program, self.tree.parent(edit.range.first)) else { return Ok(()) };
        let mut others = self.list_arms(parent, MatchTarget::Children);
        others.retain(|other| {
            program.planned(*other).may_rewrite && program.planned(*other).file != program.planned(arm).file
        });
        for (start, first) in edit.range.nodes(self.tree).enumerate().skip(1) {
            for &other_arm in &others {
                let fresh_names = std::mem::take(self.evaluator.binder.call.fresh_names);
                let found = self.evaluator.try_arm(other_arm, Value::List(siblings.part(start..siblings.len())))?;
                *self.evaluator.binder.call.fresh_names = fresh_names;
                if let Some((count, Effect::Rewrite(result))) = found.filter(|(count, _)| start + count > length) {
                    let other = self.create_edit(other_arm, self.get_range(first, count), &result);
                    self.reject_conflict([(arm, edit), (other_arm, &other)], |first_rule, second_rule| {
                        Violation::OverlappingSequences { first_rule, second_rule }
                    });
                }
            }
        }
        Ok(())
    }

    fn reject_conflict(&mut self, sides: [(ArmId, &Edit<'a>); 2], create_violation: fn(String, String) -> Violation) {
        let [first_rule, second_rule] = sides.map(|(arm, edit)| {
            self.rejected.reject(edit);
            format!("`{}` of {}", edit.rule.name, self.program.files[self.program.planned(arm).file].path.display())
        });
        let (_, edit) = sides[0];
        let violation = create_violation(first_rule, second_rule);
        let problem = Problem::for_violation(edit.range.span(self.tree), &edit.rule.name, &violation);
        self.evaluator.diagnostics.problems.push(problem);
    }

    /// The expression of an expression statement that becomes statements, or nothing, replaces the whole statement.
    fn create_edit(&mut self, arm: ArmId, mut range: NodeRange, result: &Children) -> Edit<'a> {
        let mut result = result.to_vec();
        if !self.evaluator.binder.terms().is_one_expression(&result)
            && let Some(statement) = self.tree.parent(range.first).filter(|&up| self.tree.kind(up) == Kind::STATEMENT)
            && self.is_carried(NodeRange::node(statement))
        {
            result
                .iter_mut()
                .filter(|term| term.source() == Some(range.first))
                .for_each(|term| *term = statement.into());
            result = self.evaluator.binder.call.document.terms.as_statements(&result).to_vec();
            range = NodeRange::node(statement);
        }
        Edit { range, result, rule: self.program.rule(arm), arms: vec![self.program.arm(arm)] }
    }

    fn get_range(&self, first: NodeId, length: usize) -> NodeRange {
        NodeRange { first, last: (1..length).fold(first, |node, _| self.tree.next_sibling(node).unwrap_or(node)) }
    }

    fn is_carried(&self, range: NodeRange) -> bool {
        let run = |carried: &Carried| carried.run_around(self.tree, range.first);
        self.enclosing_edits
            .last()
            .is_none_or(|carried| run(carried).is_some_and(|run| run.contains(self.tree, range.last)))
    }

    /// `first` and those of its next siblings that the enclosing edit keeps together with it.
    fn list_carried_siblings(&self, first: NodeId, siblings: &List) -> List {
        let run = self.enclosing_edits.last().and_then(|carried| carried.run_around(self.tree, first));
        match run.filter(|run| self.tree.parent(run.last) == self.tree.parent(first)) {
            Some(run) => siblings.part(0..self.tree.index_in_parent(run.last) + 1 - self.tree.index_in_parent(first)),
            None => siblings.clone(),
        }
    }
}
