//! Groups edits by the sections of the file that they change. Each group is printed and parsed again on its own.

use rwc_matcher::edit::Edit;
use rwc_matcher::term::{Kind, NodeId, Span, Tree};

/// One section, or several consecutive ones that an edit spans.
pub struct EditedSection {
    pub span: Span,
    pub top_level_items: Vec<NodeId>,
    /// The sorted indices of the edits in `span`.
    pub edits: Vec<usize>,
}

pub fn find_edited_sections(tree: &Tree, edits: &[Edit]) -> Vec<EditedSection> {
    let is_no_op = |edit: &Edit| edit.range.nodes(tree).map(Some).eq(edit.result.iter().map(|term| term.source()));
    let effective_edits = edits.iter().enumerate().filter(|(_, edit)| !is_no_op(edit));
    let mut spans: Vec<_> =
        effective_edits.map(|(index, edit)| (extend_to_sections(tree, edit.range.span(tree)), index)).collect();
    spans.sort_unstable();

    let mut sections: Vec<EditedSection> = Vec::new();
    for (span, edit) in spans {
        match sections.last_mut().filter(|last| span.start < last.span.end) {
            Some(last) => {
                last.span = last.span.cover(span);
                last.edits.push(edit);
            }
            None => sections.push(EditedSection { span, top_level_items: Vec::new(), edits: vec![edit] }),
        }
    }
    let items = tree.children(tree.root());
    let count_items_before = |offset: u32| items.partition_point(|&item| tree.span(item).start < offset);
    for section in &mut sections {
        let indices = count_items_before(section.span.start)..count_items_before(section.span.end);
        section.top_level_items = items[indices].to_vec();
        section.edits.sort_unstable();
    }
    sections
}

fn extend_to_sections(tree: &Tree, span: Span) -> Span {
    let sections = tree.sections();
    let Some(last_index) = sections.len().checked_sub(1) else { return tree.span(tree.root()) };
    let find_section = |offset: u32| sections[sections.partition_point(|it| it.end <= offset).min(last_index)];
    let last_offset = span.end.saturating_sub(1).max(span.start);
    find_section(span.start).cover(find_section(last_offset))
}

/// Returns whether the prefilter left any section of `tree` unparsed.
pub fn has_skipped_sections(tree: &Tree) -> bool {
    tree.children_reversed(tree.root()).any(|item| tree.kind(item) == Kind::SKIPPED)
}
