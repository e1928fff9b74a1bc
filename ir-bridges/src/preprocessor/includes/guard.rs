//! Recognises include guards.

use bstr::ByteSlice;
use rwc_matcher::term::Span;

use crate::preprocessor::lexing::{Conditional, skip_blanks, split_first_word, strip_hash};

/// Whether the first two of `directives` open an include guard, and the last one closes it.
pub fn has_include_guard(text: &[u8], directives: &[Span]) -> bool {
    let [test, definition, rest @ ..] = directives else { return false };
    // A conditional that contains only its `#define` provides a default value.
    rest.len() > 1
        && opens_guard(strip_hash(&text[*test]), strip_hash(&text[*definition]))
        && find_branch_end(text, rest) == Some(rest.len() - 1)
}

/// Whether `test` requires a macro to be undefined, and `definition` defines that macro as nothing or as 1.
fn opens_guard(test: &[u8], definition: &[u8]) -> bool {
    let (test_keyword, condition) = split_first_word(test);
    let (definition_keyword, operand) = split_first_word(definition);
    let (name, body) = split_first_word(operand);
    let is_negated = test_keyword == b"ifndef" || (test_keyword == b"if" && skip_blanks(condition).starts_with(b"!"));
    let defines_flag = definition_keyword == b"define" && matches!(skip_blanks(body).first(), None | Some(b'1'));
    is_negated && defines_flag && !name.is_empty() && condition.contains_str(name)
}

/// The index of the directive that closes the branch which is open before `directives`.
fn find_branch_end(text: &[u8], directives: &[Span]) -> Option<usize> {
    let mut depth = 0;
    for (index, &directive) in directives.iter().enumerate() {
        match Conditional::of(strip_hash(&text[directive])) {
            Some(Conditional::If | Conditional::Never) => depth += 1,
            Some(Conditional::Else | Conditional::EndIf) if depth == 0 => return Some(index),
            Some(Conditional::EndIf) => depth -= 1,
            Some(Conditional::Else) | None => {}
        }
    }
    None
}
