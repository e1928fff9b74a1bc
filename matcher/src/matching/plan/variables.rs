//! Which variables a pattern or an expression mentions, and how.

use crate::ir::{Expr, ListPattern, Pattern, Variable};

/// One place where a pattern names a variable.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub variable: Variable,
    /// The levels of lists that it is bound to, seen from outside the pattern.
    pub depth: u8,
    pub negated: bool,
}

pub fn occurrences(pattern: &Pattern) -> Vec<Occurrence> {
    let mut found = Vec::new();
    in_tree(pattern, 0, false, &mut found);
    found
}

pub fn occurrences_in_list(list: &ListPattern) -> Vec<Occurrence> {
    let mut found = Vec::new();
    in_list(list, 0, false, &mut found);
    found
}

fn in_tree(pattern: &Pattern, depth: u8, negated: bool, found: &mut Vec<Occurrence>) {
    match pattern {
        Pattern::Wildcard | Pattern::Recur(_) => {}
        Pattern::Node(_, list) | Pattern::List(list) => in_list(list, depth, negated, found),
        Pattern::Bind(variable, inner) => {
            found.push(Occurrence { variable: *variable, depth, negated });
            in_tree(inner, depth, negated, found);
        }
        Pattern::Not(inner) => in_tree(inner, depth, true, found),
        Pattern::And(parts) | Pattern::Or(parts) => parts.iter().for_each(|part| in_tree(part, depth, negated, found)),
        Pattern::Anywhere(inner) | Pattern::UnderPragmas(inner) | Pattern::Resolved(_, inner) => {
            in_tree(inner, depth, negated, found)
        }
        Pattern::Recursive(_, body) => in_tree(body, depth.saturating_add(1), negated, found),
    }
}

fn in_list(list: &ListPattern, depth: u8, negated: bool, found: &mut Vec<Occurrence>) {
    match list {
        ListPattern::One(pattern) => in_tree(pattern, depth, negated, found),
        ListPattern::Sequence(parts) | ListPattern::Or(parts) => {
            parts.iter().for_each(|part| in_list(part, depth, negated, found));
        }
        ListPattern::Repeat(_, body) => in_list(body, depth.saturating_add(1), negated, found),
        ListPattern::Bind(variable, inner) => {
            found.push(Occurrence { variable: *variable, depth: depth.saturating_add(1), negated });
            in_list(inner, depth, negated, found);
        }
    }
}

/// Each variable, as often as the expression reads it or its patterns name it.
pub fn mentions(expression: &Expr) -> Vec<Variable> {
    let (mut found, mut pending) = (Vec::new(), vec![expression]);
    while let Some(expression) = pending.pop() {
        match expression {
            Expr::Variable(variable) => found.push(*variable),
            Expr::Replace(_, replacements) => found.extend(replacements.iter().map(|replacement| replacement.variable)),
            _ => {}
        }
        found.extend(expression.patterns().into_iter().flat_map(occurrences).map(|occurrence| occurrence.variable));
        pending.extend(expression.operands());
    }
    found
}
