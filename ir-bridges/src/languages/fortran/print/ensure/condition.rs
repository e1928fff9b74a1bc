//! The condition under which a part of a program unit is compiled, as text that can be repeated in the unit.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::branches::BranchId;
use rwc_matcher::term::{NodeId, Span, Tree, TriviaKind};
use rwc_matcher::text::is_word_byte;

use crate::kinds::{DIRECTIVE, INCLUDE, MACRO_DEFINITION};
use crate::languages::fortran::analysis::files::IncludedFiles;
use crate::languages::fortran::print::lines::{get_sentinel_at, is_conditional};

#[derive(Clone, Default)]
pub struct Condition<'t> {
    /// Outermost first.
    branches: Vec<BranchLines<'t>>,
    /// It is empty if the code has no conditional sentinel.
    pub sentinel: &'t [u8],
}

/// The `#if` line of a conditional, and its `#elif` and `#else` lines up to one branch.
type BranchLines<'t> = Vec<&'t [u8]>;

impl<'t> Condition<'t> {
    /// The whole condition of `node` within `unit`.
    pub fn of_node(tree: &'t Tree, unit: NodeId, node: NodeId) -> Condition<'t> {
        Condition::from_branches(tree, node, list_branches(tree, unit, node))
    }

    /// The part of the condition of `node` that has the same value at the start of `unit`.
    pub fn at_unit_start(document: &Document<'t>, unit: NodeId, node: NodeId) -> Condition<'t> {
        let tree = document.tree();
        let mut branches = list_branches(tree, unit, node);
        // An inner condition may be a syntax error unless the outer one is true.
        let stable_count = branches.iter().take_while(|&&branch| !may_change_in_unit(document, unit, branch)).count();
        branches.truncate(stable_count);
        Condition::from_branches(tree, node, branches)
    }

    fn from_branches(tree: &'t Tree, node: NodeId, branches: Vec<BranchId>) -> Condition<'t> {
        let sentinel = if is_conditional(tree, node) { get_sentinel_at(tree, tree.span(node).start) } else { b"" };
        Condition { branches: branches.into_iter().map(|branch| list_lines(tree, branch)).collect(), sentinel }
    }

    /// Whether every configuration that satisfies this condition satisfies `other`.
    pub fn implies(&self, other: &Condition) -> bool {
        let get_sentinel_class = |condition: &Condition| condition.sentinel.last().map(u8::to_ascii_lowercase);
        (other.sentinel.is_empty() || get_sentinel_class(self) == get_sentinel_class(other))
            && other.branches.iter().all(|branch| self.branches.contains(branch))
    }

    /// Returns `lines` between the directives of the condition.
    pub fn enclose_lines(&self, lines: &[u8], line_ending: &[u8]) -> Vec<u8> {
        let openings = self.branches.iter().flatten().flat_map(|&line| [line, line_ending]);
        let closings = self.branches.iter().flat_map(|_| [b"#endif", line_ending]);
        openings.chain([lines]).chain(closings).flatten().copied().collect()
    }

    /// If this is the `#else` branch of a conditional whose other branches are in `others`, the condition around it.
    fn merge_alternatives(&self, others: &[Condition<'t>]) -> Option<Condition<'t>> {
        let (lines, outer_branches) = self.branches.split_last()?;
        let is_else = lines.last()?.trim_start_with(|first| matches!(first, '#' | ' ' | '\t')).starts_with(b"else");
        let outer = Condition { branches: outer_branches.to_vec(), sentinel: self.sentinel };
        let is_covered = |line_count| {
            let mut alternative = outer.clone();
            alternative.branches.push(lines[..line_count].to_vec());
            others.iter().any(|other| alternative.implies(other))
        };
        (is_else && (1..lines.len()).all(is_covered)).then_some(outer)
    }
}

/// Returns conditions with the same disjunction as `conditions`, of which none implies another.
pub fn simplify_conditions<'t>(conditions: impl IntoIterator<Item = Condition<'t>>) -> Vec<Condition<'t>> {
    let mut simplified: Vec<Condition> = Vec::new();
    for condition in conditions {
        let mut pending = Some(condition);
        while let Some(next) = pending.filter(|next| !simplified.iter().any(|kept| next.implies(kept))) {
            simplified.retain(|kept| !kept.implies(&next));
            pending = next.merge_alternatives(&simplified);
            simplified.push(next);
        }
    }
    simplified
}

/// The branches around `node` whose conditional starts inside `unit`, outermost first.
fn list_branches(tree: &Tree, unit: NodeId, node: NodeId) -> Vec<BranchId> {
    let branches = tree.get_branches();
    let starts_in_unit = |&branch: &BranchId| branches[branches[branch].first].opening.start > tree.span(unit).start;
    let mut enclosing: Vec<_> = branches.list_enclosing(tree.span(node).start).take_while(starts_in_unit).collect();
    enclosing.reverse();
    enclosing
}

fn list_lines(tree: &Tree, branch: BranchId) -> BranchLines<'_> {
    let branches = tree.get_branches();
    let alternatives = branches.list_alternatives(branch).take_while(|&alternative| alternative <= branch);
    alternatives.map(|alternative| tree.source()[branches[alternative].opening].trim_ascii()).collect()
}

/// Whether a directive between the start of `unit` and `branch` may define or remove a macro that `branch` tests.
fn may_change_in_unit(document: &Document, unit: NodeId, branch: BranchId) -> bool {
    let tree = document.tree();
    let preceding = Span::new(tree.span(unit).start, tree.get_branches()[branch].opening.start);
    let macro_names: Vec<_> = list_lines(tree, branch).into_iter().flat_map(list_macro_names).collect();
    let changes_macro = |text: &[u8]| {
        let lines = text.lines().map(|line| line.trim_ascii_start()).filter(|line| line.starts_with(b"#"));
        lines.filter_map(find_defined_name).any(|name| macro_names.contains(&name))
    };
    let is_directive = |node: NodeId| matches!(tree.kind(node), DIRECTIVE | INCLUDE | MACRO_DEFINITION);
    let directives: Vec<_> =
        tree.subtree(unit).filter(|&node| is_directive(node) && preceding.contains(tree.span(node))).collect();
    let included = IncludedFiles::collect(document, directives.iter().copied());
    let inner_directives = tree.trivia_in(preceding).iter().filter(|trivia| trivia.kind == TriviaKind::Directive);
    let mut spans = directives.iter().map(|&node| tree.span(node)).chain(inner_directives.map(|trivia| trivia.span));
    spans.any(|span| changes_macro(&tree.source()[span]))
        || included.missing.is_some()
        || included.files.iter().any(|file| changes_macro(&file.text))
}

fn list_words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty())
}

fn list_macro_names(condition_line: &[u8]) -> impl Iterator<Item = &[u8]> {
    list_words(condition_line).skip(1)
}

fn find_defined_name(directive: &[u8]) -> Option<&[u8]> {
    let mut words = list_words(directive);
    words.next().filter(|keyword| matches!(*keyword, b"define" | b"undef")).and(words.next())
}
