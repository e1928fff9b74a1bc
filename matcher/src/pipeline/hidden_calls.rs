//! Reports the calls that match a pattern only after macro expansion: because one argument expands to several, or
//! because the callee is the argument of a macro that calls it.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unparsed::StageSearch;
use crate::diagnostics::{Problem, ProblemKind};
use crate::ir::{Head, ListPattern, Pattern};
use crate::language::bridge::{Arguments, Bridge};
use crate::matching::plan::{ArmId, Program};
use crate::syntax::term::{Kind, NodeId, Signature};
use crate::{Document, ensure_sufficient_stack};

/// The patterns that match a call of a name.
#[derive(Default)]
pub struct CallPatterns {
    call_kind: Option<Kind>,
    by_callee: FxHashMap<Box<[u8]>, SmallVec<[CallPattern; 1]>>,
}

#[derive(Clone, Copy)]
struct CallPattern {
    arm: ArmId,
    min_argument_count: usize,
}

impl CallPatterns {
    pub fn new(signature: &Signature, program: &Program) -> CallPatterns {
        let call_kind = signature.named("call").map(|call| call.kind);
        let mut patterns = CallPatterns { call_kind, by_callee: FxHashMap::default() };
        for arm in 0..program.arms.len() as ArmId {
            patterns.add_pattern(arm, &program.arm(arm).arm.pattern);
        }
        patterns
    }

    pub fn report_hidden_matches(
        &self,
        bridge: &dyn Bridge,
        document: &mut Document,
        search: &StageSearch,
    ) -> Vec<Problem> {
        if self.by_callee.is_empty() {
            return Vec::new();
        }
        let mut problems = Vec::new();
        for (call, _) in document.tree().kinds().filter(|&(_, kind)| Some(kind) == self.call_kind) {
            problems.extend(self.check_argument_count(bridge, document, search, call));
            problems.extend(self.check_passed_callee(bridge, document, search, call));
        }
        problems
    }

    fn check_passed_callee(
        &self,
        bridge: &dyn Bridge,
        document: &mut Document,
        search: &StageSearch,
        call: NodeId,
    ) -> Option<Problem> {
        let tree = document.tree();
        let is_name_argument = |&child: &NodeId| tree.kind(child) == Kind::ATOM && child.0 > *tree.extent(call).start();
        tree.children_reversed(call).filter(is_name_argument).find_map(|argument| {
            let name = tree.text(argument);
            let pattern = self.by_callee.get(name)?.iter().find(|pattern| search.arms.contains(pattern.arm))?;
            let hidden_terms = bridge.list_hidden_terms(document, call, &[name.into()]);
            let terms = &document.terms;
            let is_call_of_name =
                |term| Some(terms.kind(term)) == self.call_kind && terms.text(terms.children(term)[0]) == Some(name);
            hidden_terms.into_iter().find(|&(_, term)| is_call_of_name(term))?;
            let rule = &search.program.rule(pattern.arm).name;
            let message = format!("this macro calls `{}`, and may hide a match of `{rule}`", name.as_bstr());
            Some(Problem::for_rule(tree.span(call), ProblemKind::Unparsed, rule, message))
        })
    }

    fn check_argument_count(
        &self,
        bridge: &dyn Bridge,
        document: &Document,
        search: &StageSearch,
        call: NodeId,
    ) -> Option<Problem> {
        let tree = document.tree();
        let callee = NodeId(*tree.extent(call).start());
        let patterns = self.by_callee.get(tree.text(callee)).filter(|_| tree.parent(callee) == Some(call))?;
        let arguments = &tree.children(call)[1..];
        let pattern = (patterns.iter())
            .find(|pattern| pattern.min_argument_count > arguments.len() && search.arms.contains(pattern.arm))?;
        let &variadic =
            arguments.iter().find(|&&argument| bridge.arguments_in(document, argument) != Arguments::One)?;
        let variadic_text = tree.source()[tree.span(variadic)].as_bstr();
        let rule = &search.program.rule(pattern.arm).name;
        let message = format!("`{variadic_text}` may be any number of arguments, and may hide a match of `{rule}`");
        Some(Problem::for_rule(tree.span(call), ProblemKind::Unparsed, rule, message))
    }

    fn add_pattern(&mut self, arm: ArmId, pattern: &Pattern) {
        if let Pattern::Node(Head::Kind(kind), children) = pattern
            && Some(*kind) == self.call_kind
            && let [ListPattern::One(callee), arguments @ ..] = &children.elements()[..]
        {
            let min_argument_count =
                arguments.iter().filter(|argument| matches!(argument, ListPattern::One(_))).count();
            self.add_callee(callee, CallPattern { arm, min_argument_count });
        }
        if !matches!(pattern, Pattern::Not(_)) {
            ensure_sufficient_stack(|| pattern.parts().into_iter().for_each(|part| self.add_pattern(arm, part)));
        }
    }

    fn add_callee(&mut self, callee: &Pattern, call: CallPattern) {
        match callee {
            Pattern::Node(Head::Token(Kind::ATOM, name), _) => {
                self.by_callee.entry(name[..].into()).or_default().push(call);
            }
            Pattern::Bind(..) | Pattern::Or(_) => {
                callee.parts().into_iter().for_each(|part| self.add_callee(part, call))
            }
            _ => {}
        }
    }
}
