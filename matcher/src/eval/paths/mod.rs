//! `reaches` and `reached_from`.
//!
//! Both patterns are matched once in a routine for each value of the variables that they see, which gives a
//! [`Question`]. It is answered by a walk from the match, until walks have cost as much as going the other way once,
//! from the targets. So the number of matches in a routine does not multiply the length of its paths.

mod hidden_code;
mod question;
mod sightings;

use std::rc::Rc;

use question::{Group, Question};
use rustc_hash::FxHashMap;
use sightings::{Fingerprint, MatchedCode, Sighting};

use super::guards::{Alternatives, Rest, Subject};
use super::{Answer, Evaluator, Stop, Value, error};
use crate::ir::{Direction, Pattern};
use crate::language::flow::{Arrival, FlowGraph, Point, Role, Walk};
use crate::syntax::term::NodeId;

/// The questions about one routine, by the address of the target's pattern and the values that the patterns see.
#[derive(Default)]
pub struct Questions<'a> {
    routine: Option<NodeId>,
    asked: FxHashMap<(usize, Fingerprint), Rc<Question<'a>>>,
}

/// One `reaches` or `reached_from` at one place.
struct Inquiry<'i, 'a> {
    graph: &'i FlowGraph,
    question: &'i Question<'a>,
    here: Vec<Point>,
    ways: Alternatives,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub(super) fn solve_flow(
        &mut self,
        direction: Direction,
        target: &'a Pattern,
        avoiding: Option<&'a Pattern>,
        rest: Rest<'_, 'e, 'a>,
    ) -> Answer<bool> {
        let (node, document) = (self.end_of_match(direction), &*self.binder.call.document);
        if !self.binder.call.bridge.has_flow() {
            let language = self.binder.call.bridge.name();
            return error(format!("`reaches` and `reached_from` need control flow, which {language} does not have"));
        }
        let Some(graph) = self.binder.call.bridge.flow(document, node) else { return Ok(false) };
        let here = graph.here(document.tree(), node, direction);
        let question = self.question(&graph, direction, target, avoiding)?;
        let mut inquiry = Inquiry { graph: &graph, question: &question, here, ways: Alternatives::default() };
        let mut next = 0;
        while let Some((index, nearest)) = question.next_group(&graph, &inquiry.here, next) {
            if self.solve_group(&mut inquiry, &question.groups[index], nearest, rest)? {
                return Ok(true);
            }
            next = index + 1;
        }
        inquiry.ways.none_holds()
    }

    /// Paths lead to the first statement of a run, and on from its last.
    fn end_of_match(&mut self, direction: Direction) -> NodeId {
        let root = self.context();
        let end = if direction == Direction::Forward { root.flattened().last() } else { root.flattened().next() };
        end.and_then(|end| self.binder.terms().origin(end.to_term().ok()?)).unwrap_or(self.binder.call.site)
    }

    fn question(
        &mut self,
        graph: &FlowGraph,
        direction: Direction,
        target: &'a Pattern,
        avoiding: Option<&'a Pattern>,
    ) -> Answer<Rc<Question<'a>>> {
        // Rules go through a file routine by routine.
        if self.questions.routine.replace(graph.routine()) != Some(graph.routine()) {
            self.questions.asked.clear();
        }
        let seen = sightings::variables([target].into_iter().chain(avoiding));
        let key = (std::ptr::from_ref(target).addr(), self.fingerprint(&seen));
        if let Some(known) = self.questions.asked.get(&key) {
            return Ok(known.clone());
        }
        let question = Rc::new(self.pose(graph, direction, target, avoiding)?);
        self.questions.asked.insert(key, question.clone());
        Ok(question)
    }

    /// `nearest` is a target that is known to be reached, which saves the walk if it will do.
    fn solve_group(
        &mut self,
        inquiry: &mut Inquiry<'_, 'a>,
        group: &Group<'a>,
        nearest: Option<Arrival>,
        rest: Rest<'_, 'e, 'a>,
    ) -> Answer<bool> {
        let Inquiry { graph, question, .. } = *inquiry;
        if let Some(nearest) = nearest
            && self.solve_at(inquiry, group, nearest, rest)?
        {
            return Ok(true);
        }
        let origins = inquiry.here.iter().copied();
        for arrival in Walk::towards(graph, question.direction, origins, &group.obstacles, &group.stops, group.horizon)
        {
            self.binder.spend(1)?;
            question.note_effort();
            if self.solve_at(inquiry, group, arrival, rest)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries the targets at the end of one path.
    fn solve_at(
        &mut self,
        inquiry: &mut Inquiry<'_, 'a>,
        group: &Group<'a>,
        arrival: Arrival,
        rest: Rest<'_, 'e, 'a>,
    ) -> Answer<bool> {
        let (targets, shared) = (group.targets_at(arrival.point), &inquiry.question.shared);
        if targets.is_empty() || inquiry.here.binary_search(&arrival.point).is_ok() {
            return Ok(false);
        }
        let mut after_path = |this: &mut Self| match arrival.doubt {
            _ if this.fingerprint(shared) != group.bindings => Ok(false),
            Some(opaque) => this.in_doubt(this.hidden_by(opaque), rest),
            None => rest(this),
        };
        for Sighting { point, code } in targets {
            let answer = match (*code, inquiry.graph.role(*point)) {
                (Some((plan, MatchedCode::HiddenBy(site))), _) => {
                    self.solve_hidden(inquiry.graph.routine(), plan, site, &mut after_path)
                }
                (Some((plan, MatchedCode::Source(node))), _) => {
                    self.solve_pattern(Subject::Value(plan, Value::node(node), true), &mut after_path)
                }
                (None, Role::Elsewhere) => {
                    let reason = "the path leaves a macro's body, which may be used anywhere";
                    self.in_doubt(Stop::Undecided(reason.to_owned()).into(), &mut after_path)
                }
                (None, _) => after_path(self),
            };
            if inquiry.ways.holds(answer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
