//! Removes the conditional directives around code that is certainly compiled, so that rules may move that code.
//!
//! No other text is lost: the branches that are never compiled remain in conditionals of their own, and the comments of
//! the removed directives remain too.

use bstr::ByteSlice;
use rwc_matcher::branches::BranchId;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::Span;

use crate::preprocessor::lexing::measure_literal;
use crate::preprocessor::{HeaderIndex, MAIN_FILE, TranslationUnit};
use rwc_matcher::text::{find_line_start, find_next_line};

/// Resolves each conditional of the main file whose `#if` mentions `macro_name`, whose outcome is certain, and whose
/// compiled branch contains a `#pragma`.
pub fn resolve_conditionals(unit: &TranslationUnit, macro_name: &[u8]) -> Vec<Patch> {
    let index = &unit.main_file.header.index;
    let text = index.get_text();
    let mut patches = Vec::new();
    for id in index.branches.list_branches() {
        let branch = &index.branches[id];
        let Some(closing) = branch.closing else { continue };
        let new_closing = match index.split_directive(closing).0 {
            b"else" => Some("#if 0"),
            b"endif" => None,
            _ => continue,
        };
        let mentions_macro = text[index.branches[branch.first].opening].contains_str(macro_name);
        if mentions_macro && contains_pragma(index, id) && is_certainly_selected(unit, id) {
            let new_opening = branch.previous.map(|_| "#endif");
            patches.push(replace_directive(text, branch.opening, new_opening));
            patches.push(replace_directive(text, closing, new_closing));
        }
    }
    patches.sort_by_key(|patch| patch.span);
    patches
}

fn contains_pragma(index: &HeaderIndex, branch: BranchId) -> bool {
    let branch = &index.branches[branch];
    let inside = index.count_directives_before(branch.opening.end)..index.count_directives_before(branch.get_end());
    index.directives[inside].iter().any(|&directive| index.split_directive(directive).0 == b"pragma")
}

fn is_certainly_selected(unit: &TranslationUnit, branch: BranchId) -> bool {
    let mut requirements = unit.main_file.header.index.list_requirements(branch);
    requirements.all(|(branch, required)| unit.get_condition_value(MAIN_FILE, branch) == Some(required))
}

/// Replaces `directive` with `replacement` and the directive's comments. If there is neither, its line is deleted.
fn replace_directive(text: &[u8], directive: Span, replacement: Option<&str>) -> Patch {
    let mut parts = Vec::from_iter(replacement.map(str::as_bytes));
    let mut offset = directive.start as usize;
    while offset < directive.end as usize {
        let literal = &text[offset..offset + measure_literal(&text[offset..])];
        if literal.starts_with(b"/") {
            parts.push(literal);
        }
        offset += literal.len().max(1);
    }
    let rest_of_line = Span::new(offset as u32, find_next_line(text, offset as u32));
    if parts.is_empty() && text[rest_of_line].trim_ascii().is_empty() {
        return Patch { span: Span::new(find_line_start(text, directive.start), rest_of_line.end), text: Vec::new() };
    }
    Patch { span: Span::new(directive.start, rest_of_line.start), text: parts.join(&b' ') }
}
