//! The types of the names that the standard or the compiler provides, and that no header declares.

use bstr::ByteSlice;
use rwc_matcher::term::Kind;

use super::arithmetic::complex;
use super::{Typer, pointer, primitive};
use crate::analysis::types::{Code, Known, qualified, unqualified};
use crate::languages::c_family::kinds::*;

/// What gcc's and clang's functions return, by their names after `__builtin_`. Those of the C library are left out.
const RESULTS: [(&str, &str); 7] = [
    (
        "int",
        "constant_p types_compatible_p classify_type fpclassify signbit signbitf signbitl isnan isinf isinf_sign isfinite \
         isnormal isless islessequal islessgreater isgreater isgreaterequal isunordered clz clzl clzll ctz ctzl ctzll \
         ffs ffsl ffsll popcount popcountl popcountll parity parityl parityll",
    ),
    ("long", "expect"),
    ("_Bool", "add_overflow sub_overflow mul_overflow"),
    ("float", "huge_valf inff nanf nansf"),
    ("double", "huge_val inf nan nans"),
    ("long double", "huge_vall infl nanl nansl"),
    ("void", "va_start va_end va_copy prefetch trap unreachable"),
];

impl Typer<'_, '_> {
    pub(super) fn built_in(&self, usage: &Code, name: &Code) -> Option<Known<Code>> {
        let text = name.text.strip_prefix(b"__builtin_").unwrap_or(&name.text);
        let is_compilers = text.len() < name.text.len();
        let characters = || Code::new(ARRAY, [primitive("char"), Code::new(SIZE_OF, [name.clone()])]);
        Some(Ok(match (usage.kind, text) {
            (Kind::ATOM, b"NULL") => pointer(primitive("void")),
            (Kind::ATOM, b"__LINE__" | b"__COUNTER__") => primitive("int"),
            (Kind::ATOM, b"__FILE__" | b"__DATE__" | b"__TIME__") => characters(),
            (Kind::ATOM, b"__func__" | b"__FUNCTION__") => qualified(characters(), &[Code::token(WORD, "const")]),
            (CALL, b"offsetof") => Code::token(Kind::ATOM, "size_t"),
            (CALL, b"va_arg") => return Some(self.elaborate(&usage.child(CALL::ARGUMENTS_START + 1))),
            (CALL, _) if let Some(operation) = text.strip_prefix(b"__atomic_").or(text.strip_prefix(b"__sync_")) => {
                let gives_value = operation.contains_str("fetch")
                    || operation.ends_with(b"_n")
                        && !operation.contains_str("compare")
                        && !operation.starts_with(b"store");
                let value = || self.value_type(&Code::new(DEREFERENCE, [usage.child(CALL::ARGUMENTS_START)]));
                return gives_value.then(value);
            }
            (CALL, _) if !is_compilers => return None,
            (CALL, _)
                if let Some((result, _)) =
                    RESULTS.iter().find(|(_, names)| names.split(' ').any(|own| own.as_bytes() == text)) =>
            {
                primitive(result)
            }
            (CALL, b"object_size") => Code::token(Kind::ATOM, "size_t"),
            (CALL, b"complex") => {
                let part = self.value_type(&usage.child(CALL::ARGUMENTS_START));
                return Some(part.and_then(|part| self.whatever(&part, |real| Ok(complex(&unqualified(real).0.text)))));
            }
            (CALL, b"return_address" | b"frame_address" | b"alloca") => pointer(primitive("void")),
            (CALL, b"choose_expr") => {
                return Some(self.agreed(
                    name,
                    [CALL::ARGUMENTS_START + 1, CALL::ARGUMENTS_START + 2].map(|arm| self.type_of(&usage.child(arm))),
                ));
            }
            (CALL, _) => {
                return self.type_of(&usage.with_child(CALL::CALLEE, name.renamed(Kind::ATOM, text))).ok().map(Ok);
            }
            _ => return None,
        }))
    }
}
