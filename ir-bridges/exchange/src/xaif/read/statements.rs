//! The statements of a basic block. A derivative propagator is read as the assignments that it stands for.

use rwc_matcher::term::{Category, NodeId};

use super::xml::Element;
use super::{Reader, Statement};
use crate::Rejection;
use crate::identity::node_with_id;
use crate::xaif::program::{Action, Assignment, Block, Constant, Expression, Head, Part, STATEMENT_PREFIX};
use crate::xaif::vocabulary::{DIFFERENCE, OPPOSITE, PRODUCT, SUM, Vocabulary};

impl<'x, L: Vocabulary> Reader<'_, 'x, L> {
    pub fn block(&self, element: Element<'x>, block: &Block) -> Result<Vec<Statement<'x>>, Rejection> {
        let is_marker = |&index: &usize| matches!(block.actions[index], Action::Marker);
        let (mut statements, mut markers) = (Vec::new(), (0..block.nodes.len()).filter(is_marker));
        let mut is_used = vec![false; block.nodes.len()];
        for statement in element.children() {
            let action = match statement.name() {
                "Marker" => Action::Marker,
                "Assignment" => Action::Assign(self.assignment(statement)?),
                "SubroutineCall" => Action::Call(self.subroutine_call(statement)?),
                "DerivativePropagator" => {
                    for step in statement.children() {
                        statements.push(Statement {
                            was: None,
                            action: Action::Assign(self.propagation(step)?),
                            offset: step.offset(),
                        });
                    }
                    continue;
                }
                _ => return Err(statement.unexpected()),
            };
            let [id] = statement.required(["statement_id"])?;
            let node = self.statement_node(statement, &id)?;
            let was = node.and_then(|node| block.nodes.binary_search(&node).ok());
            match (&action, was) {
                (_, Some(index)) if std::mem::replace(&mut is_used[index], true) => {
                    return Err(statement.reject(format!(
                        "the statement id `{id}` is used twice; give a new statement an id of its own"
                    )));
                }
                (Action::Marker, None) if node.is_none() => {
                    return Err(statement.reject(format!("the marker id `{id}` is unknown; markers cannot be added")));
                }
                (Action::Marker, _) if was.is_none() || was != markers.next() => {
                    return Err(statement.reject(format!(
                        "the marker `{id}` is out of order; markers must keep their block and their order"
                    )));
                }
                (Action::Assign(_) | Action::Call(_), Some(index)) if is_marker(&index) => {
                    return Err(statement.reject(format!("`{id}` is the id of a marker, which cannot be replaced")));
                }
                _ => statements.push(Statement { was, action, offset: statement.offset() }),
            }
        }
        match markers.next().map(|index| block.nodes[index].0) {
            Some(id) => Err(element.reject(format!(
                "the marker `{STATEMENT_PREFIX}{id}` is missing from this block; markers cannot be removed"
            ))),
            None => Ok(statements),
        }
    }

    /// `None` for the id of a new statement.
    fn statement_node(&self, statement: Element, id: &str) -> Result<Option<NodeId>, Rejection> {
        let is_number = |digits: &&str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        let Some(digits) = id.strip_prefix(STATEMENT_PREFIX).filter(is_number) else { return Ok(None) };
        let can_be_statement = |&node: &NodeId| {
            matches!(self.signature.category(self.tree.kind(node)), Category::Statement | Category::Any)
        };
        match digits.parse().ok().and_then(|id| node_with_id(self.tree, id)).filter(can_be_statement) {
            None => Err(statement
                .reject(format!("the statement id `{id}` is unknown; give a new statement an id of another form"))),
            node => Ok(node),
        }
    }

    pub fn assignment(&self, element: Element<'x>) -> Result<Assignment<'x>, Rejection> {
        let mut target = Expression::new();
        self.reference(element.child("AssignmentLHS")?, &mut target)?;
        Ok(Assignment { target, value: self.expression(element.child("AssignmentRHS")?)? })
    }

    fn subroutine_call(&self, element: Element<'x>) -> Result<Expression<'x>, Rejection> {
        let numbered =
            element.children().map(|argument| Ok((argument.number(&argument.required(["position"])?[0])?, argument)));
        let mut arguments: Vec<(usize, _)> = numbered.collect::<Result<_, Rejection>>()?;
        arguments.sort_by_key(|&(position, _)| position);
        let mut call = vec![Part::new(Head::Call(self.symbol(element)?), arguments.len())];
        for (index, (position, argument)) in arguments.into_iter().enumerate() {
            if position != index + 1 {
                return Err(argument.reject("the positions of a call's arguments must count up from 1"));
            }
            self.graph(argument, &mut call)?;
        }
        Ok(call)
    }

    fn propagation(&self, step: Element<'x>) -> Result<Assignment<'x>, Rejection> {
        let operation = |operation| vec![Part::new(Head::Operation(operation), operation.arity)];
        let target = self.derivative(match step.name() {
            "ZeroDeriv" => step,
            "Sax" | "Saxpy" => step.child("Y")?,
            "SetDeriv" | "SetNegDeriv" | "IncDeriv" | "DecDeriv" => step.child("Tgt")?,
            _ => return Err(step.unexpected()),
        })?;
        let source = || self.derivative(step.child("Src")?);
        let value = match step.name() {
            "ZeroDeriv" => vec![Part::new(Head::Constant(Constant::plain("integer", "0")), 0)],
            "SetDeriv" => source()?,
            "SetNegDeriv" => [operation(OPPOSITE), source()?].concat(),
            "IncDeriv" => [operation(SUM), target.clone(), source()?].concat(),
            "DecDeriv" => [operation(DIFFERENCE), target.clone(), source()?].concat(),
            name => {
                step.child("AX")?;
                let mut summands = Vec::from_iter((name == "Saxpy").then(|| target.clone()));
                for product in step.children_named("AX") {
                    summands.push(
                        [
                            operation(PRODUCT),
                            self.expression(product.child("A")?)?,
                            self.derivative(product.child("X")?)?,
                        ]
                        .concat(),
                    );
                }
                (1..summands.len()).flat_map(|_| operation(SUM)).chain(summands.into_iter().flatten()).collect()
            }
        };
        Ok(Assignment { target, value })
    }

    /// In a propagator, a reference means the derivative whether it says so or not.
    fn derivative(&self, element: Element<'x>) -> Result<Expression<'x>, Rejection> {
        let mut parts = Expression::new();
        self.reference(element, &mut parts)?;
        if let Head::Variable(symbol) = parts[0].head {
            parts[0].head = Head::Derivative(symbol);
        }
        Ok(parts)
    }
}
