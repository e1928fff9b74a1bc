//! The fields of one line of output.

use std::ops::Range;

use bstr::ByteSlice;

use super::margins::{CONDITIONAL_SENTINEL_LENGTH, is_directive_sentinel};
use crate::languages::fortran::parser::prescan::line::Fields;

#[derive(Default)]
pub struct CodeLine {
    /// All text before the code, if it is unchanged from the source. Otherwise it is built from the next fields.
    pub margin: Option<Vec<u8>>,
    pub sentinel: Vec<u8>,
    pub sentinel_column: usize,
    pub label: Vec<u8>,
    /// Whether the line continues the previous line.
    pub is_continuation: bool,
    /// The blanks that would lead to the code if the margin were empty.
    pub indentation: Vec<u8>,
    pub code: Vec<u8>,
    /// The ranges of `code` that were copied from literals.
    pub literals: Vec<Range<usize>>,
    /// The source column of the last of `literals`, if that literal continues on the next line.
    pub open_literal_column: Option<usize>,
    /// The trailing `&`, with the blanks before it.
    pub ampersand: Vec<u8>,
    /// Whether the next line continues this line.
    pub is_continued: bool,
    pub sequence_field: Vec<u8>,
    /// The trailing comment, with the blanks before it.
    pub comment: Vec<u8>,
    /// The column at which the code of the source line ended.
    pub source_width: usize,
}

impl CodeLine {
    pub fn is_bare_label(&self) -> bool {
        self.code.is_empty() && !self.label.is_empty()
    }

    pub fn is_directive(&self) -> bool {
        is_directive_sentinel(&self.sentinel)
    }

    /// Copies the sentinel of the source line at `line_start`, which has `fields`.
    pub fn copy_source_sentinel(&mut self, source: &[u8], line_start: u32, fields: Fields) {
        self.sentinel = source[fields.sentinel].to_vec();
        self.sentinel_column = if self.sentinel.is_empty() { 0 } else { (fields.sentinel.start - line_start) as usize };
    }

    /// Copies the sentinel of the directive line `previous`, if it has another name, such as `acc` instead of `omp`.
    pub fn update_directive_sentinel(&mut self, previous: &CodeLine) {
        let name = CONDITIONAL_SENTINEL_LENGTH..;
        if previous.is_directive() && !self.sentinel[name.clone()].eq_ignore_ascii_case(&previous.sentinel[name]) {
            self.margin = self.margin.take().map(|margin| margin.replacen(&self.sentinel, &previous.sentinel, 1));
            self.sentinel.clone_from(&previous.sentinel);
        }
    }

    /// Moves the label of `label_line`, which has no code, to this line.
    pub fn take_label(&mut self, label_line: &mut CodeLine) {
        self.label = std::mem::take(&mut label_line.label);
        if self.sequence_field.is_empty() {
            self.sequence_field = std::mem::take(&mut label_line.sequence_field);
        }
        let keeps_column = |margin: &Vec<u8>| margin.len() == self.indentation.len() && !margin.ends_with(&self.label);
        self.margin = label_line.margin.take().filter(keeps_column);
    }
}
