//! Simple statements and expressions. `None` means that XAIF cannot say the code.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, NodeId};

use super::Lowering;
use crate::xaif::program::{Action, Assignment, Constant, Expression, Head, Header, Part};
use crate::xaif::symbols::Role;
use crate::xaif::vocabulary::{Operation, SUM, Update, Vocabulary};
use rwc_bridges::kinds::{ASSIGN, CALL, DEREFERENCE, GREATER_EQUAL, INDEX, LESS_EQUAL, NEGATE, POSITIVE};

/// Subscripts nest as elements do, and XML parsers limit that.
const DEEPEST_SUBSCRIPT: usize = 32;

impl<'a, L: Vocabulary> Lowering<'_, 'a, L> {
    pub fn action(&mut self, statement: NodeId) -> Option<Action<'a>> {
        let tree = self.tree;
        let work = if tree.kind(statement) == Kind::STATEMENT { NodeId(statement.0 - 1) } else { statement };
        if tree.kind(work) != CALL {
            return self.assignment(work).map(Action::Assign);
        }
        let mut call = Expression::new();
        self.call(work, &mut call, 0, |head| matches!(head, Head::Variable(_) | Head::Constant(_)))?;
        Some(Action::Call(call))
    }

    pub fn assignment(&mut self, node: NodeId) -> Option<Assignment<'a>> {
        let Update { target, operator, value } = match (self.tree.kind(node), &self.tree.children(node)[..]) {
            (ASSIGN, &[target, value]) => Update { target, operator: None, value: Some(value) },
            _ => L::update(self.tree, node)?,
        };
        let target = self.expression(target).filter(|target| matches!(target[0].head, Head::Variable(_)))?;
        let mut parts = Expression::new();
        if let Some(operator) = operator {
            if target.iter().any(|part| matches!(part.head, Head::Call(_))) {
                return None;
            }
            parts.push(Part::new(Head::Operation(Operation::of_operator::<L>(operator)?), 2));
            parts.extend_from_slice(&target);
        }
        match value {
            Some(value) => self.add(value, &mut parts, 0)?,
            None => parts.push(integer("1")),
        }
        Some(Assignment { target, value: parts })
    }

    /// The condition is left out if the sign of the step is not plain to see.
    pub fn counting(&mut self, [variable, first, last, step]: [NodeId; 4]) -> Option<Header<'a>> {
        let (tree, target, value) = (self.tree, self.expression(variable)?, self.expression(first)?);
        let (comparison, step) = match tree.kind(step) {
            Kind::NONE => (Some(LESS_EQUAL), vec![integer("1")]),
            Kind::INTEGER => (Some(LESS_EQUAL), self.expression(step)?),
            NEGATE if tree.kind(NodeId(step.0 - 1)) == Kind::INTEGER => (Some(GREATER_EQUAL), self.expression(step)?),
            _ => (None, self.expression(step)?),
        };
        let with_variable =
            |operation, other: &[Part<'a>]| [&[Part::new(Head::Operation(operation), 2)], &*target, other].concat();
        let last = self.expression(last)?;
        Some(Header {
            condition: comparison
                .and_then(Operation::of_operator::<L>)
                .map(|comparison| with_variable(comparison, &last)),
            update: Some(Assignment { target: target.clone(), value: with_variable(SUM, &step) }),
            initialization: Some(Assignment { target, value }),
        })
    }

    pub fn expression(&mut self, node: NodeId) -> Option<Expression<'a>> {
        let mut parts = Expression::new();
        self.add(node, &mut parts, 0).map(|()| parts)
    }

    /// `depth` counts the subscripts and calls around the node.
    fn add(&mut self, node: NodeId, parts: &mut Expression<'a>, depth: usize) -> Option<()> {
        let (tree, kind, start) = (self.tree, self.tree.kind(node), parts.len());
        let only_child = NodeId(node.0.saturating_sub(1));
        ensure_sufficient_stack(|| match kind {
            _ if depth > DEEPEST_SUBSCRIPT => None,
            Kind::ATOM => self.reference(node, &[], parts, depth),
            CALL => self.application(node, parts, depth),
            INDEX => self.element(node, parts, depth),
            DEREFERENCE if tree.kind(only_child) == Kind::ATOM => {
                let pointer = self.symbol(only_child, false);
                self.symbols.all[pointer.0].is_dereferenced = true;
                parts.extend([Part::new(Head::Variable(pointer), 1), integer("0")]);
                Some(())
            }
            POSITIVE => self.add(only_child, parts, depth),
            _ if Some(kind) == L::PARENTHESES => {
                self.add(only_child, parts, depth).map(|()| parts[start].is_enclosed = true)
            }
            _ => match L::constant(self.document, node) {
                Some(constant) if constant.value.contains(|c: char| c.is_control() || c >= '\u{fffe}') => None,
                Some(constant) => {
                    parts.push(Part::new(Head::Constant(constant), 0));
                    Some(())
                }
                None => self.operation(Operation::of_operator::<L>(kind)?, &tree.children(node), parts, depth),
            },
        })
    }

    fn operation(
        &mut self,
        operation: &'static Operation,
        operands: &[NodeId],
        parts: &mut Expression<'a>,
        depth: usize,
    ) -> Option<()> {
        parts.push(Part::new(Head::Operation(operation), operands.len()));
        operands.iter().try_for_each(|&operand| self.add(operand, parts, depth))
    }

    /// `f(x)`, which is an intrinsic, a function or an element of an array.
    fn application(&mut self, call: NodeId, parts: &mut Expression<'a>, depth: usize) -> Option<()> {
        let children = self.tree.children(call);
        let (&name, arguments) = children.split_first().filter(|(name, _)| self.tree.kind(**name) == Kind::ATOM)?;
        let symbol = self.symbol(name, true);
        let symbol = &self.symbols[symbol];
        let operation = (symbol.description.role == Role::Intrinsic).then(|| Operation::of_function::<L>(&symbol.name));
        match operation.flatten().filter(|operation| operation.arity == arguments.len()) {
            Some(operation) => self.operation(operation, arguments, parts, depth),
            None if L::NAMES_ARE_IMPLICIT && symbol.description.rank > 0 => {
                (symbol.description.rank == arguments.len()).then(|| self.reference(name, arguments, parts, depth))?
            }
            None => self.call(call, parts, depth, |head| matches!(head, Head::Variable(_))),
        }
    }

    fn call(
        &mut self,
        call: NodeId,
        parts: &mut Expression<'a>,
        depth: usize,
        may_pass: fn(&Head) -> bool,
    ) -> Option<()> {
        let children = self.tree.children(call);
        let callee = self.procedure(call).or_else(|| {
            let symbol = (self.tree.kind(children[CALL::CALLEE]) == Kind::ATOM)
                .then(|| self.symbol(children[CALL::CALLEE], true))?;
            (self.symbols[symbol].description.role == Role::Intrinsic).then_some(symbol)
        })?;
        parts.push(Part::new(Head::Call(callee), children.len() - 1));
        children[CALL::ARGUMENTS_START..].iter().try_for_each(|&argument| {
            let start = parts.len();
            self.add(argument, parts, depth + 1)?;
            // In parentheses, a variable is passed as a value.
            (may_pass(&parts[start].head) && !parts[start].is_enclosed).then_some(())
        })
    }

    /// `a[i][j]`
    fn element(&mut self, mut node: NodeId, parts: &mut Expression<'a>, depth: usize) -> Option<()> {
        let mut subscripts = Vec::new();
        while let (INDEX, &[array, index]) = (self.tree.kind(node), &self.tree.children(node)[..]) {
            subscripts.push(index);
            node = array;
        }
        subscripts.reverse();
        (self.tree.kind(node) == Kind::ATOM).then(|| self.reference(node, &subscripts, parts, depth))?
    }

    fn reference(
        &mut self,
        name: NodeId,
        subscripts: &[NodeId],
        parts: &mut Expression<'a>,
        depth: usize,
    ) -> Option<()> {
        let tree = self.tree;
        parts.push(Part::new(Head::Variable(self.symbol(name, false)), subscripts.len()));
        for &subscript in subscripts {
            if Some(tree.kind(subscript)) != L::SECTION {
                self.add(subscript, parts, depth + 1)?;
                continue;
            }
            parts.push(Part::new(Head::Section, 3));
            for limit in tree.children(subscript) {
                match tree.kind(limit) {
                    Kind::NONE => parts.push(Part::new(Head::Absent, 0)),
                    _ => self.add(limit, parts, depth + 1)?,
                }
            }
        }
        Some(())
    }
}

fn integer(value: &'static str) -> Part<'static> {
    Part::new(Head::Constant(Constant::plain("integer", value)), 0)
}
