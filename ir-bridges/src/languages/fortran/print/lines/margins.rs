//! Queries on the margin of a source line: its sentinel, its indentation and its width in columns.

use std::borrow::Cow;

use bstr::ByteSlice;
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::text::{find_line_start, get_indentation, slice_from_line_start};

use crate::languages::fortran::Format;
use crate::languages::fortran::kinds::is_construct;
use crate::languages::fortran::parser::prescan::line::{Class, FIXED_MARGIN, Fields, Lines};

/// The length of `!$`. A longer sentinel, such as `!$omp`, starts a directive.
pub const CONDITIONAL_SENTINEL_LENGTH: usize = 2;

pub fn is_directive_sentinel(sentinel: &[u8]) -> bool {
    sentinel.len() > CONDITIONAL_SENTINEL_LENGTH
}

/// Returns the fields of the source line that starts at `line_start`, or `None` if it contains no code.
pub fn parse_fields(tree: &Tree, line_start: u32) -> Option<Fields> {
    match Lines::from(tree.source(), tree.dialect().into(), line_start as usize).next()?.class {
        Class::Code(fields) => Some(fields),
        _ => None,
    }
}

/// Returns the sentinel of the line that contains `offset`. It is empty if the line has none.
pub fn get_sentinel_at(tree: &Tree, offset: u32) -> &[u8] {
    parse_fields(tree, find_line_start(tree.source(), offset)).map_or(b"", |fields| &tree.source()[fields.sentinel])
}

/// Returns whether `node` starts on a conditionally compiled line, which has the sentinel `!$` or `D`.
pub fn is_conditional(tree: &Tree, node: NodeId) -> bool {
    (1..=CONDITIONAL_SENTINEL_LENGTH).contains(&get_sentinel_at(tree, tree.span(node).start).len())
}

/// Returns the blanks that lead to the column of the code of `line`, after its sentinel and its label.
pub fn get_code_indentation(format: Format, line: &[u8]) -> Cow<'_, [u8]> {
    let blanks = get_indentation(line);
    // The preprocessor recognizes a directive only in the first column.
    if line.starts_with(b"#") {
        return Cow::Borrowed(blanks);
    }
    let mut code_start = blanks.len();
    if let [b'!' | b'c' | b'C' | b'*', b'$', b' ', ..] = line[code_start..] {
        code_start += CONDITIONAL_SENTINEL_LENGTH;
    }
    code_start += line[code_start..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'0'..=b'9')).count();
    if format.is_fixed() && code_start < FIXED_MARGIN && !line[..code_start].contains(&b'\t') {
        let has_continuation_mark = code_start == FIXED_MARGIN - 1;
        code_start = FIXED_MARGIN;
        if has_continuation_mark {
            code_start += get_indentation(line.get(FIXED_MARGIN..).unwrap_or_default()).len();
        }
    }
    if code_start == blanks.len() {
        return Cow::Borrowed(blanks);
    }
    match line.get(..code_start).and_then(|margin| margin.find_byte(b'\t')) {
        Some(tab) => Cow::Borrowed(get_indentation(&line[tab..])),
        None => Cow::Owned(vec![b' '; code_start]),
    }
}

/// Returns the most frequent indentation of a body relative to its header. Constructs outweigh program units.
pub fn detect_indentation_step(tree: &Tree) -> &'static [u8] {
    const MAX_SAMPLED_BLOCKS: usize = 100;
    const CONSTRUCT_WEIGHT: usize = 4;
    const SPACES: &[u8; 8] = b"        ";
    let format = Format::from(tree.dialect());
    let get_node_indentation =
        |node| get_code_indentation(format, slice_from_line_start(tree.source(), tree.span(node).start));
    let mut weight_by_width = [0; SPACES.len() + 1];
    let blocks = tree.subtree(tree.root()).filter(|&node| tree.kind(node) == Kind::BLOCK && tree.size(node) > 1);
    for (block, parent) in blocks.filter_map(|block| Some((block, tree.parent(block)?))).take(MAX_SAMPLED_BLOCKS) {
        match get_node_indentation(block).strip_prefix(&*get_node_indentation(parent)) {
            Some(b"\t") => return b"\t",
            Some(step) if (1..=SPACES.len()).contains(&step.len()) => {
                weight_by_width[step.len()] += if is_construct(tree.kind(parent)) { CONSTRUCT_WEIGHT } else { 1 };
            }
            _ => {}
        }
    }
    let default_width = if format.is_fixed() { 3 } else { 2 };
    let used_widths = (1..=SPACES.len()).filter(|&width| weight_by_width[width] > 0);
    &SPACES[..used_widths.max_by_key(|&width| weight_by_width[width]).unwrap_or(default_width)]
}

/// Returns the number of columns of `line_prefix`. In fixed form, a tab in the margin advances to column 7.
pub fn count_columns(format: Format, line_prefix: &[u8]) -> usize {
    let tab = line_prefix.iter().take(FIXED_MARGIN).position(|&byte| byte == b'\t');
    let Some(tab) = tab.filter(|_| format.is_fixed()) else { return line_prefix.len() };
    let has_continuation_mark = matches!(line_prefix.get(tab + 1), Some(b'1'..=b'9'));
    let code_start = tab + 1 + usize::from(has_continuation_mark);
    FIXED_MARGIN + line_prefix.len() - code_start
}
