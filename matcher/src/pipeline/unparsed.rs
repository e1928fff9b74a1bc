//! Reports the unparsed code that may hide a match.

use crate::diagnostics::{Problem, ProblemKind};
use crate::ir::{Head, Pattern};
use crate::language::bridge::Bridge;
use crate::matching::plan::{ArmId, Program, Selection};
use crate::prefilter::{Candidates, Scan};
use crate::syntax::term::{Kind, NodeId, Span, Tree};

/// The arms of one stage, with the prefilter's scan of the stage's text.
pub struct StageSearch<'s> {
    pub program: &'s Program,
    pub arms: &'s Selection,
    pub scan: &'s Scan<'s>,
}

impl StageSearch<'_> {
    /// The `candidates` of the prefilter that belong to the stage.
    pub fn select_arms(&self, candidates: Candidates) -> impl Iterator<Item = ArmId> {
        candidates.into_iter().map(|arm| arm as ArmId).filter(|&arm| self.arms.contains(arm))
    }

    /// A match may extend beyond the unparsed code. So that code must contain the words of an arm, but the arm's
    /// operators and keywords only need to be in the same section.
    pub fn report_unparsed_code(&self, bridge: &dyn Bridge, tree: &Tree, opaque_nodes: &[NodeId]) -> Vec<Problem> {
        let sections = tree.sections();
        let mut current_section = Span::default();
        let mut section_candidates = Candidates::new();
        let mut problems = Vec::new();
        for &node in opaque_nodes.iter().filter(|&&node| !tree.span(node).is_empty()) {
            let span = tree.span(node);
            let Some(&section) = sections.get(sections.partition_point(|section| section.end <= span.start)) else {
                continue;
            };
            if section != current_section {
                current_section = section;
                section_candidates = self.scan.candidates_in(section);
            }
            let may_be_hidden = |&arm: &ArmId| {
                section_candidates.contains(&(arm as usize)) && !matches_any_file(&self.program.arm(arm).arm.pattern)
            };
            let candidates = self.scan.candidates_by_words_in(get_span_with_sentinel(bridge, tree, node));
            if let Some(arm) = self.select_arms(candidates).find(may_be_hidden) {
                let rule = &self.program.rule(arm).name;
                let message = format!("this code could not be parsed, and may hide a match of `{rule}`");
                problems.push(Problem::for_rule(span, ProblemKind::Unparsed, rule, message));
            }
        }
        problems
    }
}

/// No code can hide a match of `file(...)`.
fn matches_any_file(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Node(Head::Kind(Kind::FILE), _))
        && pattern.parts().iter().all(|&part| *part == Pattern::Wildcard)
}

/// In a standard directive with a syntax error, the sentinel is parsed and the rest is `opaque_node`. Rules about
/// directives need the sentinel as a word.
fn get_span_with_sentinel(bridge: &dyn Bridge, tree: &Tree, opaque_node: NodeId) -> Span {
    let mut grammars = bridge.pragmas().into_iter().flat_map(|pragmas| &pragmas.standard);
    let is_sentinel = |&word: &NodeId| grammars.any(|grammar| grammar.sentinel.as_bytes() == tree.text(word));
    let directive = tree.previous_sibling(opaque_node).filter(is_sentinel).and_then(|sentinel| tree.parent(sentinel));
    tree.span(directive.unwrap_or(opaque_node))
}
