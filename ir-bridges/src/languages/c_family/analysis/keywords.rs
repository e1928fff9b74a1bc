//! Keeps a rule such as `NULL => nullptr` from turning the directives about a macro into directives about a keyword.

use rwc_matcher::Document;
use rwc_matcher::term::{NodeId, Term, Tree};

use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::{DIRECTIVE, MACRO_DEFINITION, PREFIXED};
use crate::languages::c_family::parser::lexer::{Class, class_of_word};

/// The keywords of C23 that the lexer treats as names, because older code declares them.
const C23_KEYWORDS: &str =
    "alignas bool constexpr false nullptr static_assert thread_local true _Alignas _Static_assert";
const CPP_KEYWORDS: &str = "and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield \
    compl concept const_cast consteval constinit decltype delete dynamic_cast explicit export final friend mutable \
    namespace new noexcept not not_eq operator or or_eq override private protected public reinterpret_cast requires \
    static_cast template this throw try typeid typename using virtual wchar_t xor xor_eq";

/// Whether a directive defines, undefines or tests the macro `name`, and the token `new_name` is a keyword.
pub fn renames_macro_to_keyword(document: &Document, name: NodeId, new_name: Term) -> bool {
    let spelling = document.terms.text(new_name).unwrap_or_default();
    let is_listed = |keywords: &str| keywords.split_ascii_whitespace().any(|keyword| keyword.as_bytes() == spelling);
    is_directive_subject(document.tree(), name)
        && (class_of_word(spelling) != Class::Name
            || is_listed(C23_KEYWORDS)
            || (is_cpp(&document.terms) && is_listed(CPP_KEYWORDS)))
}

fn is_directive_subject(tree: &Tree, name: NodeId) -> bool {
    let Some(parent) = tree.parent(name) else { return false };
    let get_keyword = || tree.previous_sibling(name).map_or(&[][..], |keyword| tree.text(keyword));
    match tree.kind(parent) {
        MACRO_DEFINITION => tree.index_in_parent(name) == MACRO_DEFINITION::NAME,
        DIRECTIVE => get_keyword().ends_with(b"def"),
        PREFIXED => get_keyword() == b"defined",
        _ => false,
    }
}
