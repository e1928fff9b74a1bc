//! Finds the operands that macro expansion splits. After `#define ROW(i) i * 10`, `ROW(1 + n)` does not contain a sum.

use rwc_matcher::term::NodeId;

use super::MacroExpander;
use super::enclosing_arguments::find_call_child;
use super::summary::{ARGUMENT_PRECEDENCE, PRIMARY_PRECEDENCE};
use crate::kinds::{CALL, MACRO_DEFINITION};
use crate::print::Precedence;

impl MacroExpander<'_, '_> {
    /// Whether the expansion splits the source node `operand`, through the operators around it or in the body of a
    /// macro whose argument starts or ends with it.
    pub fn is_regrouped(&self, operand: NodeId) -> bool {
        let Some(position) = self.find_unparenthesised_position(operand) else { return false };
        let get_expanded = || self.get_precedence(operand.into(), None);
        if self.find_edge_precedence(operand).is_some_and(|required| get_expanded() < required) {
            return true;
        }
        // A macro's body requires a high precedence only as a precaution.
        if matches!(self.terms.kind(position.parent), MACRO_DEFINITION)
            || (self.terms.kind(position.parent) == CALL && position.index > CALL::CALLEE)
        {
            return false;
        }
        let required = self.get_operand_usage(position).required_precedence;
        required > ARGUMENT_PRECEDENCE
            && get_expanded() < required.min(self.macros.language.get_precedence(self.terms.kind(operand.into())))
    }

    /// If a macro's argument starts or ends with the source node `operand`, returns the precedence that the operators
    /// which the expansion puts beside that argument require.
    pub fn find_edge_precedence(&self, operand: NodeId) -> Option<Precedence> {
        let tree = self.terms.tree();
        let argument = find_call_child(self.macros.document, operand)?;
        let argument_span = tree.outer_span(argument);
        let operand_span = tree.span(operand);
        if argument_span.start != operand_span.start && argument_span.end != operand_span.end {
            return None;
        }
        let position = self.find_unparenthesised_position(argument)?;
        let in_body = self.find_argument_usage(position)?.required_precedence;
        // An unparsed body, and a use that is the body of another macro, require the highest precedence as a precaution.
        let is_certain = |&required: &Precedence| ARGUMENT_PRECEDENCE < required && required < PRIMARY_PRECEDENCE;
        self.find_argument_precedence(position).filter(is_certain).or(Some(in_body).filter(is_certain))
    }
}
