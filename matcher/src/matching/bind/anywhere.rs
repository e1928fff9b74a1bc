//! Matches `any(p)`, in pre-order.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::index::Wanted;
use super::{Binder, Goal};
use crate::language::edit::NodeRange;
use crate::language::value::{List, Value};
use crate::matching::plan::{Form, Plan, Step};
use crate::syntax::term::{NodeId, Term};

/// From this many nodes on, source code is searched through an index of the file, and not scanned.
const LARGE: u32 = if cfg!(test) { 4 } else { 256 };

impl<'a> Binder<'_, 'a> {
    pub(super) fn match_anywhere(&mut self, anywhere: &'a Plan, subject: Value) -> bool {
        let Form::Anywhere(plan) = &anywhere.form else { return false };
        if let Some(range) = subject.range() {
            if self.registers.guessing && self.hides_code(range) {
                let goal = self.look_up(plan, Wanted::HidingCode, range);
                self.otherwise(goal);
            }
            let goal = if self.size(range) >= LARGE {
                let wanted = self.wanted_by(plan);
                self.look_up(plan, wanted, range)
            } else {
                let nodes = self.scan(plan, range);
                Goal::AtOneOf(plan, nodes[..].into(), 0..nodes.len() as u32)
            };
            self.then(goal);
            return true;
        }
        match subject {
            Value::List(elements) => self.then(Goal::Among(anywhere, elements)),
            Value::Views(views) => self.then(Goal::Match(anywhere, Value::node(views.first))),
            _ => {
                if let Value::Node(cursor) = &subject {
                    let children = self.children(cursor);
                    self.otherwise(Goal::Among(anywhere, children));
                }
                self.then(Goal::Match(plan, subject));
            }
        }
        true
    }

    pub(super) fn match_among(&mut self, anywhere: &'a Plan, values: List) -> bool {
        let Some(first) = values.iter().position(|value| self.may_match(anywhere.may, value)) else { return false };
        self.otherwise(Goal::Among(anywhere, values.part(first + 1..values.len())));
        self.then(Goal::Match(anywhere, values[first].clone()));
        true
    }

    pub(super) fn match_at_one_of(&mut self, plan: &'a Plan, nodes: Rc<[NodeId]>, mut range: Range<u32>) -> bool {
        let Some(first) = range.next() else { return false };
        let subject = Value::node(nodes[first as usize]);
        self.otherwise(Goal::AtOneOf(plan, nodes, range));
        self.then(Goal::Match(plan, subject));
        true
    }

    /// The source nodes in a subtree at which the plan may match, or unparsed code could make it. In pre-order.
    pub fn candidates_below(&mut self, plan: &Plan, root: NodeId) -> Vec<NodeId> {
        let (tree, range) = (self.call.document.tree(), NodeRange::node(root));
        let is_large = self.size(range) >= 16 * LARGE;
        let mut candidates = if is_large { Vec::new() } else { self.scan(plan, range).into_vec() };
        let looked_up = [is_large.then(|| self.wanted_by(plan)), self.hides_code(range).then_some(Wanted::HidingCode)];
        for wanted in looked_up.into_iter().flatten() {
            let (nodes, range) = self.index.within(&mut self.states, &self.call.document.terms, wanted, range);
            candidates.extend(&nodes[range.start as usize..range.end as usize]);
        }
        candidates.sort_by_key(|&node| tree.pre_order_key(node));
        candidates.dedup();
        candidates
    }

    /// The nodes in a place at which the plan may match, in pre-order. Each holds what a bound variable asks for.
    fn scan(&mut self, plan: &Plan, range: NodeRange) -> SmallVec<[NodeId; 16]> {
        let (terms, tree) = (&self.call.document.terms, self.call.document.tree());
        let required = self.required_by(plan).first().map(|&term| (term, terms.kind(term)));
        let (mut nodes, mut last_found) = (SmallVec::<[NodeId; 16]>::new(), None);
        for node in (*tree.extent(range.first).start()..=range.last.0).map(NodeId) {
            if required.is_none_or(|(term, kind)| tree.kind(node) == kind && terms.equal(term, node.into())) {
                last_found = Some(node);
            }
            if last_found.is_some_and(|found| tree.contains(node, found))
                && self.states.holds(terms, node.into(), plan.may)
            {
                nodes.push(node);
            }
        }
        nodes.sort_unstable_by_key(|&node| tree.pre_order_key(node));
        nodes
    }

    fn hides_code(&self, range: NodeRange) -> bool {
        let (opaque, first) = (self.states.opaque(), *self.terms().tree().extent(range.first).start());
        opaque.get(opaque.partition_point(|node| node.0 < first)).is_some_and(|&node| node <= range.last)
    }

    fn size(&self, range: NodeRange) -> u32 {
        range.last.0 + 1 - self.terms().tree().extent(range.first).start()
    }

    fn wanted_by(&mut self, plan: &Plan) -> Wanted {
        let required = self.required_by(plan);
        Wanted::Passing(plan.may, self.index.rarest_token(self.call.document, &required))
    }

    fn look_up(&mut self, plan: &'a Plan, wanted: Wanted, range: NodeRange) -> Goal<'a> {
        let (nodes, range) = self.index.within(&mut self.states, &self.call.document.terms, wanted, range);
        Goal::AtOneOf(plan, nodes, range)
    }

    /// The values of the bound variables that occur in whatever matches the plan.
    pub fn required_by(&self, plan: &Plan) -> Vec<Term> {
        match &plan.form {
            Form::Bind(target, inner) => match self.frames.get(target.variable) {
                Some(Value::Node(cursor)) => vec![cursor.term()],
                _ => self.required_by(inner),
            },
            Form::And(parts) => parts.iter().flat_map(|part| self.required_by(part)).collect(),
            Form::Or(parts) => {
                let in_both =
                    |left: Vec<Term>, right: Vec<Term>| left.into_iter().filter(|term| right.contains(term)).collect();
                parts.iter().map(|part| self.required_by(part)).reduce(in_both).unwrap_or_default()
            }
            Form::Anywhere(inner) | Form::UnderPragmas(inner) | Form::Condition(_, inner) => self.required_by(inner),
            // The group of a repeated variable is not a node of the source, so nothing is known to be required.
            Form::Group(..) => Vec::new(),
            Form::Arguments(list) => list.list_parts().flat_map(|part| self.required_by(part)).collect(),
            Form::Node(_, list) => self.required_by_step(&list.step),
            _ => Vec::new(),
        }
    }

    fn required_by_step(&self, step: &Step) -> Vec<Term> {
        match step {
            Step::One { plan, .. } => self.required_by(plan),
            Step::Sequence(steps) => steps.iter().flat_map(|step| self.required_by_step(step)).collect(),
            Step::Bind(_, step) => self.required_by_step(step),
            _ => Vec::new(),
        }
    }
}
