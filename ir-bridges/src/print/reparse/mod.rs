//! Parses the output again, and compares it with the edited terms. A difference means that the output has another
//! meaning than the rule's result. The comparison also traces each new node to its source node or its edit.

mod comparison;
mod name_usage;
mod reparsed_tree;

use std::cell::LazyCell;
use std::sync::Arc;

pub use comparison::RoundTripMismatch;
use comparison::{compare_trees, find_edits_in};
use name_usage::NameUsage;
pub use reparsed_tree::{EditTrace, ReparsedTree};
use rwc_matcher::assumptions;
use rwc_matcher::diagnostics::ParseDifference;
use rwc_matcher::term::{Span, Term, Tree, TreeBuilder, TypeNameAssumption};

use super::apply::{EditedTree, FileEdits, Item};

pub struct PrintedText {
    pub text: Vec<u8>,
    /// The source that `text` replaces, or next to which it is inserted.
    pub old_span: Span,
    /// The nodes of `text`, if it has been parsed incrementally.
    pub parsed: Option<TreeBuilder>,
}

/// Parses `output`, and checks that the result equals `file`.
pub fn reparse_output<'r>(
    edited: &EditedTree,
    edits: &'r FileEdits<'r>,
    file: Term,
    output: PrintedText,
) -> Result<ReparsedTree<'r>, Vec<RoundTripMismatch>> {
    let old_span = output.old_span;
    let Some(tree) = parse_output(edited, file, output) else {
        let candidate_edits = find_edits_in(edited, &[Item::Term(file)], edited.get_author(file));
        return Err(vec![RoundTripMismatch { candidate_edits, difference: ParseDifference::SyntaxError }]);
    };
    let compared_nodes = compare_trees(edited, file, &tree)?;
    Ok(ReparsedTree::new(tree, edits, old_span, compared_nodes))
}

/// Returns `None` for a syntax error. Ambiguous names are resolved as `file` uses them.
fn parse_output(edited: &EditedTree, file: Term, PrintedText { text, parsed, .. }: PrintedText) -> Option<Tree> {
    let syntax = edited.notation;
    let dialect = edited.tree().dialect();
    let sections = syntax.sections(&text, dialect);
    let builder = parsed.or_else(|| {
        let mut builder = TreeBuilder::default();
        builder.reserve(text.len());
        for &section in &sections {
            syntax.parse_section(&text, section, dialect, &mut builder).ok()?;
        }
        Some(builder)
    })?;
    let tree = builder.finish(Arc::new(text), dialect).with_sections(sections);
    let usage = LazyCell::new(|| NameUsage::collect(syntax, edited.terms(), file));
    let is_refuted = |assumed: TypeNameAssumption| usage.contradicts(&tree.source()[assumed.name], assumed.is_type);
    let find_macro_role = |name: Span| usage.find_macro_role(&tree.source()[name]);
    Some(assumptions::correct_assumptions(syntax, &tree, is_refuted, find_macro_role).unwrap_or(tree))
}
