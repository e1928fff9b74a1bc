//! Finds the points of a flow graph at which a pattern matches.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::eval::{Answer, Evaluator, Value};
use crate::ir::{Head, Pattern, Variable};
use crate::language::flow::{FlowGraph, Point, Role};
use crate::matching::plan::variables::occurrences;
use crate::matching::plan::{Form, Plan, Step};
use crate::syntax::term::{Kind, NodeId, Term};

#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub point: Point,
    /// What matches there, unless the point has no code.
    pub code: Option<(&'a Plan, MatchedCode)>,
}

#[derive(Clone, Copy)]
pub enum MatchedCode {
    Source(NodeId),
    /// A part of what this macro name or include line expands to.
    HiddenBy(NodeId),
}

/// The kinds and texts of some variables' values. Equal fingerprints make a pattern match alike.
pub type Fingerprint = SmallVec<[Option<(Option<Kind>, Rc<[u8]>)>; 2]>;

/// Is given each way to match with its bindings in place, and the unparsed code on which it depends.
type Visit<'v, 'e, 'a> = &'v mut dyn FnMut(&mut Evaluator<'e, 'a>, Sighting<'a>, Option<NodeId>) -> Answer<()>;

pub fn variables<'p>(patterns: impl IntoIterator<Item = &'p Pattern>) -> Vec<Variable> {
    let mut variables: Vec<_> = patterns.into_iter().flat_map(occurrences).map(|found| found.variable).collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub(super) fn fingerprint(&mut self, variables: &[Variable]) -> Fingerprint {
        let print = |&variable: &Variable| {
            let value = self.binder.frames.get(variable)?.clone();
            let kind = value.to_term().ok().map(|term| self.binder.terms().kind(term));
            Some((kind, self.binder.call.text(&value)))
        };
        variables.iter().map(print).collect()
    }

    pub(super) fn for_each_sighting(
        &mut self,
        graph: &FlowGraph,
        plan: &'a Plan,
        visit: Visit<'_, 'e, 'a>,
    ) -> Answer<()> {
        match &plan.form {
            Form::Or(parts) => parts.iter().try_for_each(|part| self.for_each_sighting(graph, part, visit)),
            Form::Node(Head::Kind(kind @ (Kind::ENTRY | Kind::EXIT)), _) => {
                let role = if *kind == Kind::ENTRY { Role::Entry } else { Role::Exit };
                let mut points = graph.events(None).filter(|&point| graph.role(point) == role);
                points.try_for_each(|point| visit(self, Sighting { point, code: None }, None))
            }
            Form::Node(Head::Kind(kind @ (Kind::WHEN_TRUE | Kind::WHEN_FALSE)), list) => {
                let role = |condition| Role::Outcome(condition, *kind == Kind::WHEN_TRUE);
                let outcome =
                    |condition| graph.events(Some(condition)).find(|&point| graph.role(point) == role(condition));
                only_child(&list.step)
                    .map_or(Ok(()), |condition| self.for_each_match(graph, condition, &outcome, visit))
            }
            // Only a pattern that asks for a control statement by its kind finds one.
            Form::Node(Head::Kind(_), _) => {
                self.for_each_match(graph, plan, &|node| graph.step_of(node).or_else(|| graph.heading(node)), visit)
            }
            _ => self.for_each_match(graph, plan, &|node| graph.step_of(node), visit),
        }
    }

    fn for_each_match(
        &mut self,
        graph: &FlowGraph,
        plan: &'a Plan,
        point_of: &dyn Fn(NodeId) -> Option<Point>,
        visit: Visit<'_, 'e, 'a>,
    ) -> Answer<()> {
        for node in self.binder.candidates_below(plan, graph.routine()) {
            let Some(point) = point_of(node) else { continue };
            let sighting = Sighting { point, code: Some((plan, MatchedCode::Source(node))) };
            self.for_each_solution(plan, node.into(), &mut |this, doubt| visit(this, sighting, doubt))?;
        }
        for (site, term) in self.list_hidden_candidates(graph.routine(), plan) {
            let Some(point) = point_of(site) else { continue };
            let sighting = Sighting { point, code: Some((plan, MatchedCode::HiddenBy(site))) };
            self.for_each_solution(plan, term, &mut |this, _| visit(this, sighting, Some(site)))?;
        }
        Ok(())
    }

    /// Calls `visit` with the bindings of each match of `plan` at `term` in place, and with its doubt.
    fn for_each_solution(
        &mut self,
        plan: &'a Plan,
        term: Term,
        visit: &mut dyn FnMut(&mut Self, Option<NodeId>) -> Answer<()>,
    ) -> Answer<()> {
        let mark = self.binder.frames.mark();
        let search = self.binder.search(plan, Value::node(term), true);
        let mut visit_all = || {
            while let Some(solution) = self.binder.next(&search)? {
                visit(self, solution.doubt)?;
            }
            Ok(())
        };
        let visited = visit_all();
        self.binder.finish(search);
        self.binder.frames.undo(mark);
        visited
    }
}

fn only_child(step: &Step) -> Option<&Plan> {
    match step {
        Step::One { plan, .. } => Some(plan),
        Step::Sequence(steps) if steps.len() == 1 => only_child(&steps[0]),
        _ => None,
    }
}
