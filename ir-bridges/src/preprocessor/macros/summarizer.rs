//! Computes the summary of a macro from its definitions, and from the summaries of the macros that those use.

use std::iter::once;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Flags, Kind, NodeId, Term, Terms};

use super::expansion::SummaryKey;
use super::passed_macros::{PassedMacro, bind_parameters};
use super::summary::{ARGUMENT_PRECEDENCE, MacroSummary, PRIMARY_PRECEDENCE};
use super::{Expansion, MacroExpander};
use crate::kinds::MACRO_DEFINITION;
use crate::preprocessor::OperandUsage;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::{Position, Precedence};

impl MacroExpander<'_, '_> {
    /// Returns `None` if no macro with this `spelling` is visible.
    pub(super) fn find_summary(&self, spelling: &[u8]) -> Option<Rc<MacroSummary>> {
        self.find_specialized_summary(spelling, &[])
    }

    /// The summary of the macro `spelling` for a use that passes the macros `passed` by name.
    pub(super) fn find_specialized_summary(&self, spelling: &[u8], passed: &[PassedMacro]) -> Option<Rc<MacroSummary>> {
        let definitions = self.macros.find_definitions(spelling);
        let key = SummaryKey {
            first_definition: Arc::as_ptr(definitions.first()?),
            definition_count: definitions.len(),
            region: self.get_region(),
            passed: passed.to_vec(),
        };
        if let Some(known) = self.cache.summaries.borrow().get(&key) {
            return known.clone();
        }
        // A macro is not expanded inside its own expansion.
        self.cache.summaries.borrow_mut().insert(key.clone(), None);
        let summaries = definitions.iter().map(|definition| {
            let terms = Terms::new(&definition.tree, self.terms.signature());
            let expander = MacroExpander {
                macros: self.macros,
                terms: &terms,
                cache: self.cache.clone(),
                region: self.region.clone(),
                bindings: bind_parameters(definition, passed),
            };
            ensure_sufficient_stack(|| expander.summarize_definition(definition, passed))
        });
        let summary = summaries.reduce(MacroSummary::merge_alternative).map(Rc::new);
        self.cache.summaries.borrow_mut().insert(key, summary.clone());
        summary
    }

    /// The smallest part of the body of the `macro_definition` term `definition` whose expansion uses that same macro.
    pub fn find_self_reference(&self, definition: Term) -> Option<Term> {
        let children = self.terms.children(definition);
        let own_name = self.get_spelling(children[MACRO_DEFINITION::NAME])?;
        let mut visited = FxHashSet::default();
        // A name is reported as its parent, unless it is a whole part of the body.
        let mut pending: Vec<_> = children[MACRO_DEFINITION::BODY_START..].iter().map(|&part| (part, part)).collect();
        while let Some((term, reported)) = pending.pop() {
            if self.get_spelling(term).is_some_and(|name| self.expands_to_name(name, own_name, &mut visited)) {
                return Some(reported);
            }
            for child in self.terms.children(term) {
                let is_leaf = self.terms.children(child).is_empty();
                pending.push((child, if is_leaf { term } else { child }));
            }
        }
        None
    }

    /// Whether `name` is `target`, or is a macro whose expansion contains `target`. Macros in `visited` are skipped.
    fn expands_to_name(&self, name: &[u8], target: &[u8], visited: &mut FxHashSet<Box<[u8]>>) -> bool {
        let mut pending = vec![Box::<[u8]>::from(name)];
        while let Some(name) = pending.pop() {
            if *name == *target {
                return true;
            }
            if let Some(summary) = self.find_summary(&name)
                && visited.insert(name)
            {
                pending.extend(summary.free_names.iter().cloned());
            }
        }
        false
    }

    /// `self.terms` must be the terms of `definition`.
    fn summarize_definition(&self, definition: &Expansion, passed: &[PassedMacro]) -> MacroSummary {
        let tree = &definition.tree;
        let mut parameters = definition.parameters.as_ref().map(|names| vec![OperandUsage::UNUSED; names.len()]);
        let mut free_names = Vec::new();
        for name in definition.list_identifiers() {
            match parameters.as_mut().zip(definition.find_parameter_index(name)) {
                Some((usages, index)) => usages[index] = usages[index].add_use(self.summarize_parameter_use(name)),
                None => free_names.push(self.macros.language.get_spelling(tree, name).into()),
            }
        }
        let is_parameter = |&name: &NodeId| definition.find_parameter_index(name).is_some();
        let calls_parameter = definition.list_identifiers().filter(is_parameter).any(|name| self.may_be_called(name));
        let [body] = definition.body[..] else {
            return MacroSummary {
                parameters,
                // Parentheses would turn a list of arguments or elements into one value.
                precedence: if definition.is_list() { ARGUMENT_PRECEDENCE } else { Precedence::TIGHTEST },
                is_lvalue: true,
                is_multiple_statements: false,
                ends_in_open_if: false,
                is_terminated: false,
                calls_parameter,
                free_names,
            };
        };
        let is_parenthesised = tree.flags(body).contains(Flags::PARENTHESISED);
        let may_be_alias = !definition.is_function_like() && !is_parenthesised;
        if may_be_alias && let Some(target) = self.find_function_like_summary(body, passed) {
            // `#define ALIAS TARGET` passes the arguments that follow it to the macro `TARGET`.
            return MacroSummary { parameters: target.parameters.clone(), free_names, ..*target };
        }
        let term = Term::from(body);
        MacroSummary {
            parameters,
            precedence: if is_parenthesised { Precedence::TIGHTEST } else { self.get_precedence(term, None) },
            is_lvalue: self.is_lvalue(term),
            is_multiple_statements: self.macros.language.is_multiple_statements(self.terms, term)
                || self.ends_in_macro(term, |inner| inner.is_multiple_statements),
            ends_in_open_if: self.ends_in_open_if(term),
            is_terminated: tree.source()[tree.span(body)].ends_with(b";")
                || self.ends_in_block(term)
                || self.ends_in_macro(term, |inner| inner.is_terminated),
            calls_parameter,
            free_names,
        }
    }

    fn find_function_like_summary(&self, name: NodeId, passed: &[PassedMacro]) -> Option<Rc<MacroSummary>> {
        self.find_specialized_summary(self.get_spelling(name.into())?, passed)
            .filter(|summary| summary.parameters.is_some())
    }

    /// What the single occurrence `name` of a parameter does with the argument.
    fn summarize_parameter_use(&self, name: NodeId) -> OperandUsage {
        let tree = self.terms.tree();
        let mut usage = OperandUsage {
            required_precedence: ARGUMENT_PRECEDENCE,
            is_exposed: true,
            requires_lvalue: self.is_used_as_lvalue(name),
            evaluation_count: EvaluationCount::ONCE,
            statement_context: self.find_statement_context(name),
        };
        for node in once(name).chain(tree.ancestors(name)) {
            let is_parenthesised = tree.flags(node).contains(Flags::PARENTHESISED);
            usage.is_exposed &= !is_parenthesised;
            if tree.kind(node) == Kind::OPAQUE {
                usage.required_precedence = PRIMARY_PRECEDENCE;
            }
            let position =
                Position::of(tree, node).filter(|position| self.terms.kind(position.parent) != MACRO_DEFINITION);
            let Some(position) = position else { break };
            let operand = self.get_operand_usage(position);
            if node == name && !is_parenthesised {
                usage.required_precedence = usage.required_precedence.max(operand.required_precedence);
            }
            usage.is_exposed &= operand.is_exposed;
            usage.evaluation_count.0 = usage.evaluation_count.0.saturating_mul(operand.evaluation_count.0);
        }
        usage
    }
}
