//! The flow of expressions. What always runs together is one step, and it follows the parts that may be skipped.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::flow::{Point, Role};
use rwc_matcher::term::{Kind, NodeId};
use smallvec::{SmallVec, smallvec};

use super::{PathGraphBuilder, Sources};
use crate::analysis::cfg::{CfgBuilder, Control, collect_jumps, enclosure};
use crate::kinds::{AnyLogicalOperation, CONDITIONAL, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR};

impl<L: Control> PathGraphBuilder<'_, '_, L> {
    /// Adds the step that these siblings make together.
    pub fn add_step(&mut self, parts: &[NodeId]) -> Point {
        let (tree, first) = (self.tree, self.get_next_vertex());
        let mut pending: SmallVec<[NodeId; 16]> = parts.iter().rev().copied().collect();
        let mut own = SmallVec::<[NodeId; 32]>::new();
        while let Some(node) = pending.pop() {
            match tree.kind(node) {
                kind if enclosure::<L>(kind).is_some() => {}
                Kind::BLOCK | Kind::BODY => {
                    self.add_inner_block(node);
                    continue;
                }
                LOGICAL_AND | LOGICAL_OR if L::SHORT_CIRCUITS => {
                    let false_edges = self.add_condition(node);
                    self.state.pending_edges.extend(false_edges);
                    continue;
                }
                CONDITIONAL => self.add_conditional_expression(node),
                _ => pending.extend(tree.children_reversed(node)),
            }
            own.push(node);
        }
        let step = self.add_vertex(parts.last().map_or(Role::Junction, |&last| Role::Step(last)));
        if let (&[whole], true) = (parts, step != first) {
            self.record_heading(whole, first);
        }
        let (mut jumps, mut falls_through) = (Vec::new(), true);
        for node in own {
            self.set_owner(node, step);
            falls_through &= collect_jumps::<L>(self.document, node, &mut jumps);
            if tree.kind(node) == Kind::OPAQUE {
                self.add_unparsed_jumps(node, step);
            }
        }
        jumps.into_iter().for_each(|jump| self.state.add_jump::<L>(step, jump));
        self.state.pending_edges.retain(|_| falls_through);
        step
    }

    /// Leaves the edges for a true condition pending, and returns those for a false one.
    pub fn add_condition(&mut self, node: NodeId) -> Sources {
        let (first, kind) = (self.get_next_vertex(), self.tree.kind(node));
        let false_edges = ensure_sufficient_stack(|| match (kind, &self.tree.children(node)[..]) {
            (LOGICAL_NOT, &[operand]) => {
                let false_edges = self.add_condition(operand);
                Some(std::mem::replace(&mut self.state.pending_edges, false_edges))
            }
            (LOGICAL_AND, &[left, right]) if L::SHORT_CIRCUITS => {
                let mut false_edges = self.add_condition(left);
                false_edges.extend(self.add_condition(right));
                Some(false_edges)
            }
            (LOGICAL_OR, &[left, right]) if L::SHORT_CIRCUITS => {
                let undecided = self.add_condition(left);
                let decided = std::mem::replace(&mut self.state.pending_edges, undecided);
                let false_edges = self.add_condition(right);
                let later = std::mem::replace(&mut self.state.pending_edges, decided);
                self.state.pending_edges.extend(later);
                Some(false_edges)
            }
            _ => None,
        });
        let Some(false_edges) = false_edges else { return self.add_test(node) };
        // An operator is a part of its first operand's step, which every path through it passes.
        let operand = AnyLogicalOperation::get_first_operand(self.tree, node)
            .map(|operand| (operand.0 - self.layout.first_node) as usize);
        if let Some(step) = operand.and_then(|operand| self.layout.owners[operand]) {
            self.set_owner(node, step);
        }
        self.record_heading(node, first);
        false_edges
    }

    fn add_test(&mut self, condition: NodeId) -> Sources {
        self.add_step(&[condition]);
        let (tree, tested) = (self.tree, self.state.pending_edges.clone());
        let truth = match tree.kind(condition) {
            Kind::INTEGER => self.document.syntax.integer_value(tree.text(condition)).map(|value| value != 0),
            _ => L::truth(tree, condition),
        };
        let [no, yes] = [false, true].map(|outcome| {
            self.state.pending_edges.clone_from(&tested);
            if truth == Some(!outcome) {
                smallvec![]
            } else {
                smallvec![self.add_vertex(Role::Outcome(condition, outcome))]
            }
        });
        self.state.pending_edges = yes;
        no
    }

    fn add_conditional_expression(&mut self, node: NodeId) {
        let [condition, yes, no] = self.tree.children(node)[..] else { return };
        let false_edges = self.add_condition(condition);
        ensure_sufficient_stack(|| {
            self.add_step(&[yes]);
            let then_exits = std::mem::replace(&mut self.state.pending_edges, false_edges);
            self.add_step(&[no]);
            self.state.pending_edges.extend(then_exits);
        });
    }

    /// A statement expression runs once. A block that is a macro's argument may run any number of times.
    fn add_inner_block(&mut self, block: NodeId) {
        let is_argument =
            self.tree.parent(block).is_some_and(|parent| self.tree.size(parent) > self.tree.size(block) + 1);
        let iteration_start = self.add_vertex(Role::Junction);
        self.build_statement(block);
        if is_argument {
            self.connect_pending_edges(iteration_start);
            self.state.pending_edges.push(iteration_start);
        }
    }

    fn set_owner(&mut self, node: NodeId, step: Point) {
        self.layout.owners[(node.0 - self.layout.first_node) as usize] = Some(step);
    }
}
