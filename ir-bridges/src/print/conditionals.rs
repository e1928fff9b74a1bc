//! Relates spans to `#if` directives, so that no code is moved across one.

use rwc_matcher::term::{Span, Tree, Trivia, TriviaKind};

/// Follows the conditional directives of text that is assembled from several spans of a source. Positions in the source
/// itself are compared with [`Tree::get_branches`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BranchCursor {
    depth: u32,
    has_left_initial_branch: bool,
}

impl BranchCursor {
    /// Whether the current position is compiled exactly when the start of the text is.
    pub fn is_in_initial_branch(self) -> bool {
        self.depth == 0 && !self.has_left_initial_branch
    }

    pub fn advance_over(&mut self, tree: &Tree, span: Span) {
        for trivia in tree.trivia_in(span) {
            match trivia.kind {
                TriviaKind::If => self.depth += 1,
                TriviaKind::Else | TriviaKind::EndIf if self.depth == 0 => self.has_left_initial_branch = true,
                TriviaKind::EndIf => self.depth -= 1,
                _ => {}
            }
        }
    }
}

/// Whether `span` starts and ends in the same branch.
pub fn is_balanced(tree: &Tree, span: Span) -> bool {
    tree.get_branches().are_in_same_branch(span.start, span.end)
}

pub fn has_directive(tree: &Tree, span: Span) -> bool {
    tree.trivia_in(span).iter().any(|trivia| trivia.kind.is_directive())
}

/// Whether the elements in `span` end in an `#if` without an `#else`, and are empty or end in a comma if its condition
/// is false.
pub fn ends_in_optional(tree: &Tree, span: Span) -> bool {
    let Some(last) = tree.trivia_in(span).last() else { return false };
    if last.kind != TriviaKind::EndIf || last.span.end != span.end {
        return false;
    }
    let branches = tree.get_branches();
    let Some(branch) = branches.find_innermost(last.span.start) else { return false };
    let opening = branches[branch].opening;
    if branches[branch].previous.is_some() || opening.is_empty() || opening.start < span.start {
        return false;
    }
    matches!(find_last_code_byte(tree, Span::new(span.start, opening.start)), None | Some(b','))
}

/// The last byte of `span` that is neither white space nor trivia.
fn find_last_code_byte(tree: &Tree, span: Span) -> Option<u8> {
    let trim_before = |end: u32| tree.source()[Span::new(span.start, end)].trim_ascii_end();
    let mut code = trim_before(span.end);
    for trivia in tree.trivia_in(span).iter().rev() {
        if trivia.span.end < span.start + code.len() as u32 {
            break;
        }
        code = trim_before(trivia.span.start);
    }
    code.last().copied()
}

/// The balanced spans that result from extending `span`, within `limit`, over the `#if` lines directly before it and
/// the `#endif` lines directly after it. They are ordered from the narrowest to the widest.
pub fn balanced_extensions(tree: &Tree, span: Span, limit: Span) -> impl DoubleEndedIterator<Item = Span> {
    let starts = list_extended_starts(tree, Span::new(limit.start.min(span.start), span.start));
    let ends = list_extended_ends(tree, Span::new(span.end, limit.end.max(span.end)));
    let spans: Vec<_> = starts.iter().flat_map(|&start| ends.iter().map(move |&end| Span::new(start, end))).collect();
    spans.into_iter().filter(move |&span| is_balanced(tree, span))
}

/// The end of `before`, and the start of each `#if` from which only comments and other `#if` lines lead there.
fn list_extended_starts(tree: &Tree, before: Span) -> Vec<u32> {
    let mut starts = vec![before.end];
    let mut position = before.end;
    for &Trivia { span, kind } in tree.trivia_in(before).iter().rev() {
        let is_barrier = matches!(kind, TriviaKind::Else | TriviaKind::EndIf | TriviaKind::Directive);
        if is_barrier || !is_white_space(tree, span.end, position) {
            break;
        }
        position = span.start;
        if kind == TriviaKind::If {
            starts.push(position);
        }
    }
    starts
}

/// The start of `after`, and the end of each `#endif` to which only comments, `#else` and `#endif` lines lead from there.
fn list_extended_ends(tree: &Tree, after: Span) -> Vec<u32> {
    let mut ends = vec![after.start];
    let mut position = after.start;
    for &Trivia { span, kind } in tree.trivia_in(after) {
        let is_barrier = matches!(kind, TriviaKind::If | TriviaKind::Directive);
        if is_barrier || !is_white_space(tree, position, span.start) {
            break;
        }
        position = span.end;
        if kind == TriviaKind::EndIf {
            ends.push(position);
        }
    }
    ends
}

fn is_white_space(tree: &Tree, start: u32, end: u32) -> bool {
    start >= end || tree.source()[Span::new(start, end)].trim_ascii().is_empty()
}
