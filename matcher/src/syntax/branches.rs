//! The branches of a text's `#if` directives. A conditional is one `#if` with all its branches, up to its `#endif`.
//!
//! An offset is inside a branch if it is after the `#` that opens the branch, and not after the `#` that closes it.
//! Every query that does not return an iterator takes logarithmic time.

use std::iter::successors;
use std::ops::Index;

use super::term::{Span, Trivia, TriviaKind};

/// Identifies a branch within its [`BranchIndex`]. Identifiers are ordered as the branches start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BranchId(pub u32);

#[derive(Debug)]
pub struct Branch {
    /// The `#if`, `#elif` or `#else` that opens the branch. It is empty if the `#if` is missing.
    pub opening: Span,
    /// The `#elif`, `#else` or `#endif` that closes the branch, unless that is missing.
    pub closing: Option<Span>,
    /// The branch that contains this branch's conditional.
    pub parent: Option<BranchId>,
    /// The first branch of the same conditional.
    pub first: BranchId,
    pub previous: Option<BranchId>,
    pub next: Option<BranchId>,
    /// The `#endif` of the conditional. It is stored only in the first branch.
    endif: Option<Span>,
    depth: u32,
    /// An ancestor, or the branch itself if it has none. The distances follow the skew-binary numbers, so any ancestor
    /// can be reached in a logarithmic number of steps.
    skip_link: BranchId,
}

impl Branch {
    /// The offset of the closing directive, or `u32::MAX` if that is missing.
    pub fn get_end(&self) -> u32 {
        self.closing.map_or(u32::MAX, |closing| closing.start)
    }

    pub fn contains(&self, offset: u32) -> bool {
        let is_after_opening = self.opening.start < offset || self.opening.is_empty();
        is_after_opening && offset <= self.get_end()
    }
}

#[derive(Debug, Default)]
pub struct BranchIndex {
    branches: Vec<Branch>,
    /// Each offset at which the innermost branch changes, with the new innermost branch. Sorted by offset.
    transitions: Vec<(u32, Option<BranchId>)>,
    has_alternatives: bool,
}

impl Index<BranchId> for BranchIndex {
    type Output = Branch;

    fn index(&self, id: BranchId) -> &Branch {
        &self.branches[id.0 as usize]
    }
}

impl BranchIndex {
    /// Indexes the conditional directives among `trivia`, which is sorted by position.
    ///
    /// The directives need not be balanced, because a tree may lack some sections of its file. A missing `#if` is
    /// assumed before the text, and a missing `#endif` after it.
    pub fn new(trivia: &[Trivia]) -> BranchIndex {
        let mut index = BranchIndex::default();
        let mut innermost = None;
        for _ in 0..count_missing_ifs(trivia) {
            innermost = Some(index.add_branch(Span::empty(0), innermost, None));
        }
        index.transitions.extend(innermost.map(|branch| (0, Some(branch))));
        for &Trivia { span, kind } in trivia {
            innermost = match (kind, innermost) {
                (TriviaKind::If, _) => Some(index.add_branch(span, innermost, None)),
                (TriviaKind::Else, Some(branch)) => Some(index.add_alternative(branch, span)),
                (TriviaKind::EndIf, Some(branch)) => index.close_conditional(branch, span),
                _ => continue,
            };
            index.transitions.push((span.start + 1, innermost));
        }
        index
    }

    /// All branches, in the order in which they start.
    pub fn list_branches(&self) -> impl ExactSizeIterator<Item = BranchId> + use<> {
        (0..self.branches.len() as u32).map(BranchId)
    }

    /// Whether any conditional has more than one branch.
    pub fn has_alternatives(&self) -> bool {
        self.has_alternatives
    }

    pub fn find_innermost(&self, offset: u32) -> Option<BranchId> {
        let transition_count = self.transitions.partition_point(|&(start, _)| start <= offset);
        self.transitions[..transition_count].last()?.1
    }

    /// The branches that contain `offset`, innermost first.
    pub fn list_enclosing(&self, offset: u32) -> impl Iterator<Item = BranchId> {
        successors(self.find_innermost(offset), |&branch| self[branch].parent)
    }

    /// All branches of the conditional that `branch` belongs to, in order.
    pub fn list_alternatives(&self, branch: BranchId) -> impl Iterator<Item = BranchId> {
        successors(Some(self[branch].first), |&alternative| self[alternative].next)
    }

    /// The span from the `#if` to the `#endif` of `branch`. Returns `None` if either directive is missing.
    pub fn get_conditional_span(&self, branch: BranchId) -> Option<Span> {
        let first = &self[self[branch].first];
        if first.opening.is_empty() {
            return None;
        }
        Some(first.opening.cover(first.endif?))
    }

    /// Whether every configuration compiles both offsets or neither, because they have the same innermost branch.
    pub fn are_in_same_branch(&self, left: u32, right: u32) -> bool {
        self.find_innermost(left) == self.find_innermost(right)
    }

    /// Whether every configuration that compiles the offset `premise` also compiles the offset `conclusion`.
    pub fn implies(&self, premise: u32, conclusion: u32) -> bool {
        self.find_innermost(conclusion).is_none_or(|branch| self[branch].contains(premise))
    }

    /// Whether no configuration compiles both offsets, because they are in different branches of one conditional.
    pub fn are_mutually_exclusive(&self, left: u32, right: u32) -> bool {
        if !self.has_alternatives {
            return false;
        }
        let later = left.max(right);
        let Some(exited) = self.find_outermost_exited(left.min(right), later) else { return false };
        let endif = self[self[exited].first].endif;
        endif.is_none_or(|endif| later <= endif.start)
    }

    /// Whether the end of `span` is inside a conditional whose `#if` is inside `span`.
    pub fn enters_conditional(&self, span: Span) -> bool {
        self.find_innermost(span.end).is_some_and(|branch| {
            let opening = self[self[branch].first].opening;
            !opening.is_empty() && opening.start >= span.start
        })
    }

    /// The outermost branch that contains the offset `from`, but not the offset `to`.
    fn find_outermost_exited(&self, from: u32, to: u32) -> Option<BranchId> {
        let is_exited = |branch: &BranchId| !self[*branch].contains(to);
        let mut branch = self.find_innermost(from).filter(is_exited)?;
        while let Some(parent) = self[branch].parent.filter(is_exited) {
            branch = Some(self[branch].skip_link).filter(is_exited).unwrap_or(parent);
        }
        Some(branch)
    }

    fn add_branch(&mut self, opening: Span, parent: Option<BranchId>, previous: Option<BranchId>) -> BranchId {
        let id = BranchId(self.branches.len() as u32);
        self.branches.push(Branch {
            opening,
            closing: None,
            parent,
            first: previous.map_or(id, |previous| self[previous].first),
            previous,
            next: None,
            endif: None,
            depth: parent.map_or(0, |parent| self[parent].depth + 1),
            skip_link: parent.map_or(id, |parent| self.choose_skip_link(parent)),
        });
        id
    }

    /// The skip link for a child of `parent`. Two consecutive links of equal length are merged into one.
    fn choose_skip_link(&self, parent: BranchId) -> BranchId {
        let near = self[parent].skip_link;
        let far = self[near].skip_link;
        let have_equal_length = self[parent].depth - self[near].depth == self[near].depth - self[far].depth;
        if have_equal_length { far } else { parent }
    }

    fn add_alternative(&mut self, previous: BranchId, directive: Span) -> BranchId {
        let alternative = self.add_branch(directive, self[previous].parent, Some(previous));
        let closed = &mut self.branches[previous.0 as usize];
        closed.closing = Some(directive);
        closed.next = Some(alternative);
        self.has_alternatives = true;
        alternative
    }

    /// Returns the branch that contains the closed conditional.
    fn close_conditional(&mut self, last: BranchId, endif: Span) -> Option<BranchId> {
        let first = self[last].first;
        self.branches[last.0 as usize].closing = Some(endif);
        self.branches[first.0 as usize].endif = Some(endif);
        self[last].parent
    }
}

/// The number of conditionals that must be open before `trivia`, so that each `#else` and `#endif` has an `#if`.
fn count_missing_ifs(trivia: &[Trivia]) -> u32 {
    let mut missing_count = 0;
    let mut depth = 0u32;
    for trivia in trivia {
        if depth == 0 && matches!(trivia.kind, TriviaKind::Else | TriviaKind::EndIf) {
            missing_count += 1;
            depth = 1;
        }
        match trivia.kind {
            TriviaKind::If => depth += 1,
            TriviaKind::EndIf => depth -= 1,
            _ => {}
        }
    }
    missing_count
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Directive `n` starts at offset `2 * n`.
    fn create_trivia(kinds: impl IntoIterator<Item = TriviaKind>) -> Vec<Trivia> {
        let create = |(kind, index): (TriviaKind, u32)| Trivia { span: Span::new(2 * index, 2 * index + 1), kind };
        kinds.into_iter().zip(0..).map(create).collect()
    }

    /// The state after a linear scan of the directives between two offsets.
    #[derive(Default)]
    struct Scan {
        depth: u32,
        has_left_branch: bool,
        is_in_alternative: bool,
    }

    fn scan_directives(trivia: &[Trivia], span: Span) -> Scan {
        let mut scan = Scan::default();
        for trivia in trivia.iter().filter(|trivia| (span.start..span.end).contains(&trivia.span.start)) {
            match trivia.kind {
                TriviaKind::If => scan.depth += 1,
                kind if scan.depth == 0 => {
                    scan.has_left_branch = true;
                    scan.is_in_alternative = kind == TriviaKind::Else;
                }
                TriviaKind::EndIf => scan.depth -= 1,
                _ => {}
            }
        }
        scan
    }

    #[test]
    fn queries_agree_with_a_linear_scan_for_every_short_directive_sequence() {
        const LENGTH: u32 = 7;
        const KINDS: [TriviaKind; 3] = [TriviaKind::If, TriviaKind::Else, TriviaKind::EndIf];
        for sequence in 0..KINDS.len().pow(LENGTH) {
            let trivia = create_trivia((0..LENGTH).map(|digit| KINDS[sequence / KINDS.len().pow(digit) % KINDS.len()]));
            let index = BranchIndex::new(&trivia);
            for span in (0..=2 * LENGTH).flat_map(|end| (0..=end).map(move |start| Span::new(start, end))) {
                let expected = scan_directives(&trivia, span);
                let is_balanced = expected.depth == 0 && !expected.has_left_branch;
                assert_eq!(index.are_in_same_branch(span.start, span.end), is_balanced);
                assert_eq!(index.implies(span.end, span.start), !expected.has_left_branch);
                assert_eq!(index.enters_conditional(span), expected.depth > 0);
                assert_eq!(index.are_mutually_exclusive(span.end, span.start), expected.is_in_alternative);
            }
        }
    }

    #[test]
    fn deeply_nested_branches_exclude_the_alternatives_of_all_their_ancestors() {
        const DEPTH: u32 = 100_000;
        let openings = (0..DEPTH).map(|_| TriviaKind::If);
        let closings = (0..DEPTH).flat_map(|_| [TriviaKind::Else, TriviaKind::EndIf]);
        let index = BranchIndex::new(&create_trivia(openings.chain(closings)));
        let innermost = 2 * DEPTH - 1;
        for level in 0..DEPTH {
            let after_else = 2 * DEPTH + 4 * level + 1;
            assert!(index.are_mutually_exclusive(innermost, after_else));
            assert!(!index.are_mutually_exclusive(innermost, after_else + 2));
        }
    }
}
