//! The shape of statements after the visible macros are expanded: how many there are, and how they end.

use std::iter::once;

use rwc_matcher::term::{Flags, Kind, NodeId, Term};

use super::MacroExpander;
use super::summary::MacroSummary;
use crate::kinds::{CALL, MACRO_DEFINITION};
use crate::preprocessor::StatementContext;
use crate::print::Position;

/// The innermost expression or statement with which the text of a statement ends.
struct StatementEnd {
    last: Term,
    parent: Term,
}

impl MacroExpander<'_, '_> {
    /// Whether `statement` is the use of a macro that expands to several statements.
    pub fn is_multiple_statements(&self, statement: Term) -> bool {
        self.terms.kind(statement) == Kind::STATEMENT
            && (self.ends_in_macro(statement, |summary| summary.is_multiple_statements)
                || self.terms.children(statement).iter().any(|&call| self.has_unenclosed_statements(call)))
    }

    /// Whether `call` passes several statements to a macro that does not enclose them in a block.
    fn has_unenclosed_statements(&self, call: Term) -> bool {
        let children = self.terms.children(call);
        let is_unenclosed = |index| {
            let usage = self.find_argument_usage(Position { parent: call, first: children[0], index });
            usage.is_some_and(|usage| usage.statement_context != StatementContext::Block)
        };
        let is_sequence = |child| self.terms.kind(child) == Kind::BODY && self.terms.children(child).len() > 1;
        children.iter().enumerate().any(|(index, &child)| is_sequence(child) && is_unenclosed(index))
    }

    /// What encloses the source node `node` after expansion. It is `Inherited` at the top level of a macro's body.
    pub fn find_statement_context(&self, node: NodeId) -> StatementContext {
        let tree = self.terms.tree();
        let is_control_body =
            |body| tree.parent(body).is_some_and(|owner| !matches!(tree.kind(owner), MACRO_DEFINITION | CALL));
        for position in once(node).chain(tree.ancestors(node)).filter_map(|inner| Position::of(tree, inner)) {
            let context = match self.terms.kind(position.parent) {
                MACRO_DEFINITION => return StatementContext::Inherited,
                Kind::BLOCK => StatementContext::Block,
                Kind::BODY if position.parent.source().is_some_and(is_control_body) => {
                    StatementContext::SingleStatement
                }
                // A callee that is not visible may be any macro.
                CALL if position.index > CALL::CALLEE => self
                    .find_argument_usage(position)
                    .map_or(StatementContext::SingleStatement, |usage| usage.statement_context),
                _ => StatementContext::Inherited,
            };
            if context != StatementContext::Inherited {
                return context;
            }
        }
        StatementContext::Block
    }

    /// Whether the identifier `name` is that of a macro which expands to several statements.
    pub fn names_multiple_statements(&self, name: Term) -> bool {
        let summary = self.get_spelling(name).and_then(|spelling| self.find_summary(spelling));
        summary.is_some_and(|summary| summary.is_multiple_statements)
    }

    /// Whether an `else` after `statement` would belong to an `if` inside it.
    pub fn ends_in_open_if(&self, statement: Term) -> bool {
        self.find_statement_end(statement)
            .is_none_or(|end| self.find_invoked_summary(end.last).is_some_and(|summary| summary.ends_in_open_if))
    }

    /// Whether `statement` ends in the use of a macro, followed by a `;` that the macro does not need.
    pub fn ends_in_empty_statement(&self, statement: Term) -> bool {
        self.find_statement_end(statement).is_some_and(|end| {
            !self.terms.flags(end.parent).contains(Flags::UNTERMINATED)
                && self.find_invoked_summary(end.last).is_some_and(|summary| summary.is_terminated)
        })
    }

    /// Whether the last token of `statement` closes a block.
    pub fn ends_in_block(&self, statement: Term) -> bool {
        self.find_statement_end(statement).is_some_and(|end| self.terms.kind(end.last) == Kind::BLOCK)
    }

    /// Whether `statement` ends in the use of a macro whose summary satisfies `predicate`.
    pub(super) fn ends_in_macro(&self, statement: Term, predicate: impl FnOnce(&MacroSummary) -> bool) -> bool {
        let summary = self.find_statement_end(statement).and_then(|end| self.find_invoked_summary(end.last));
        summary.is_some_and(|summary| predicate(&summary))
    }

    /// Returns `None` if `statement` ends in an `if` without an `else`.
    fn find_statement_end(&self, statement: Term) -> Option<StatementEnd> {
        let mut end = StatementEnd { last: statement, parent: statement };
        while self.macros.language.ends_in_last_child(self.terms.kind(end.last))
            && let Some(&child) = self.terms.children(end.last).last()
        {
            let heading = self.macros.language.find_heading_macro(self.terms, end.last);
            let is_open_heading = |heading| self.find_invoked_summary(heading).is_some_and(|it| it.ends_in_open_if);
            if self.terms.kind(child) == Kind::NONE || heading.is_some_and(is_open_heading) {
                return None;
            }
            end = StatementEnd { last: child, parent: end.last };
        }
        Some(end)
    }
}
