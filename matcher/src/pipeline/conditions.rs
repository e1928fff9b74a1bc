//! Rules in the conditions of `#if` lines.
//!
//! A condition is written in the preprocessor's language, which shares only its macros with the code. So only the arms
//! that can match a macro are tried there, not those that consist of operators and literals. The conditions of a file
//! are a separate document, which is rewritten after the code. A refusal there is a warning, not an error.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::stage::StageResult;
use crate::diagnostics::{Problem, ProblemKind, Violation};
use crate::ensure_sufficient_stack;
use crate::ir::{Head, Pattern};
use crate::language::bridge::Bridge;
use crate::language::edit::Patch;
use crate::syntax::term::{Category, Kind, Signature, Span, Tree, TreeBuilder, TriviaKind};

/// Whether `pattern` contains a specific identifier, or matches any name or any call.
pub fn may_match_macro(signature: &Signature, pattern: &Pattern) -> bool {
    ensure_sufficient_stack(|| match pattern {
        Pattern::Node(Head::Kind(kind) | Head::Token(kind, _), _) => {
            let is_expression = signature.category(*kind) == Category::Expression;
            *kind == Kind::ATOM || signature.name(*kind) == "call" || (is_expression && contains_identifier(pattern))
        }
        Pattern::And(parts) => parts.iter().all(|part| may_match_macro(signature, part)),
        Pattern::Or(parts) => parts.iter().any(|part| may_match_macro(signature, part)),
        Pattern::Bind(_, inner) | Pattern::Recursive(_, inner) => may_match_macro(signature, inner),
        Pattern::List(_) => false,
        _ => true,
    })
}

fn contains_identifier(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Node(Head::Token(Kind::ATOM, _), _) => true,
        Pattern::Not(_) => false,
        _ => ensure_sufficient_stack(|| pattern.parts().into_iter().any(contains_identifier)),
    }
}

/// A tree whose items are the conditional lines of `code` that satisfy `is_needed`, or `None` if there is no such line.
pub fn parse_conditions(bridge: &dyn Bridge, code: &Tree, is_needed: impl Fn(Span) -> bool) -> Option<Tree> {
    let dialect = bridge.dialect_of_conditions()?;
    let conditions = code.trivia().iter().filter(|trivia| matches!(trivia.kind, TriviaKind::If | TriviaKind::Else));
    let lines: Vec<_> = conditions.map(|line| line.span).filter(|&line| is_needed(line)).collect();
    if lines.is_empty() {
        return None;
    }
    let mut builder = TreeBuilder::default();
    for trivia in code.trivia() {
        if trivia.kind.is_comment() {
            // A comment may suppress a rule in a condition.
            builder.trivia(trivia.kind, trivia.span);
        } else if lines.binary_search(&trivia.span).is_ok() {
            let mark = builder.mark();
            if bridge.parse_section(code.source(), trivia.span, dialect, &mut builder).is_err() {
                builder.rewind(mark);
                builder.leaf(Kind::OPAQUE, trivia.span);
            }
        }
    }
    Some(builder.finish(code.shared_source(), dialect).with_sections(lines))
}

/// Adds the result for the conditions to the result for the code. `is_named_by_rule` tells whether a span of `text`
/// contains a word of a rule.
pub fn merge_results(
    code: &mut StageResult,
    mut conditions: StageResult,
    text: &[u8],
    is_named_by_rule: impl Fn(Span) -> bool,
) {
    let mut problems = select_problems(code, conditions.diagnostics.problems, text, is_named_by_rule);
    for rewrite in conditions.rewrites.extract_if(.., |rewrite| overlaps_patch(&code.patches, rewrite.location.span)) {
        problems.push(Problem::for_violation(rewrite.location, &rewrite.rule, &Violation::MovedCondition));
    }
    conditions.patches.retain(|patch| !overlaps_patch(&code.patches, patch.span));
    if !conditions.patches.is_empty() {
        code.patches.append(&mut conditions.patches);
        code.patches.sort_by_key(|patch| patch.span);
    }
    code.rewrites.append(&mut conditions.rewrites);
    code.renames.append(&mut conditions.renames);
    code.diagnostics.findings.append(&mut conditions.diagnostics.findings);
    code.diagnostics.problems.append(&mut problems);
}

/// A guard about types or declarations is undecided for most macros. That is reported only for a macro that the rule
/// names, or that it matched in the code.
fn select_problems(
    code: &StageResult,
    mut problems: Vec<Problem>,
    text: &[u8],
    is_named_by_rule: impl Fn(Span) -> bool,
) -> Vec<Problem> {
    let findings = code.diagnostics.findings.iter().chain(&code.rewrites);
    let matched_texts =
        LazyCell::new(|| findings.map(|finding| &text[finding.location.span]).collect::<FxHashSet<_>>());
    problems.retain(|Problem { location, kind, .. }| {
        *kind == ProblemKind::Refused || is_named_by_rule(location.span) || matched_texts.contains(&text[location.span])
    });
    for problem in problems.iter_mut().filter(|problem| problem.kind == ProblemKind::Refused) {
        problem.kind = ProblemKind::Undecided;
        problem.message.push_str(", so this condition stays as it is");
    }
    problems
}

fn overlaps_patch(patches: &[Patch], span: Span) -> bool {
    let next_patch = patches.get(patches.partition_point(|patch| patch.span.end <= span.start));
    next_patch.is_some_and(|patch| patch.span.start < span.end)
}
