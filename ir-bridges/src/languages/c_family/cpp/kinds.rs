//! C++'s kinds: C's, those of [`crate::languages::c_family::cpp_kinds`], and tree-sitter's for everything else.
//!
//! The name of a class or an enumeration is an identifier, not a `tag`. Whatever follows a function's parameters
//! (`const`, `noexcept`, `-> T`, member initialisers, `= 0`) is among its specifiers.

use rwc_matcher::term::{Category, Kind, KindInfo, Signature};

use super::concrete::named_kinds;
use crate::kinds::first;
pub(super) use crate::languages::c_family::cpp_kinds::*;
pub(super) use crate::languages::c_family::kinds::*;
use crate::languages::c_family::{cpp_kinds, kinds as c_kinds};

/// tree-sitter's kinds that are never left as they are.
const ALWAYS_CONVERTED: &[&str] = &[
    "auto",
    "char_literal",
    "character",
    "comment",
    "compound_statement",
    "declaration_list",
    "escape_sequence",
    "false",
    "field_declaration_list",
    "field_identifier",
    "identifier",
    "literal_suffix",
    "namespace_identifier",
    "null",
    "number_literal",
    "raw_string_content",
    "raw_string_delimiter",
    "raw_string_literal",
    "statement_identifier",
    "storage_class_specifier",
    "string_content",
    "string_literal",
    "system_lib_string",
    "this",
    "true",
    "type_identifier",
    "virtual_specifier",
];

pub fn signature() -> Signature {
    let mut signature = c_kinds::signature();
    for kind in [STRUCT, UNION, ENUM] {
        if let Some(mut info) = signature.info(kind).cloned() {
            info.slots.to_mut()[1].category = Category::Name(Kind::ATOM);
            signature.add(info);
        }
    }
    cpp_kinds::ALL.iter().cloned().for_each(|info| signature.add(info));
    for (number, name) in
        named_kinds().filter(|(_, name)| !name.starts_with("preproc_") && !ALWAYS_CONVERTED.contains(name))
    {
        let kind = foreign(name, number);
        if signature.info(kind).is_none() {
            let mut info = KindInfo::new(kind, name, category(name), "As tree-sitter-cpp reads it.")
                .with_rest("parts", Category::Any);
            if signature.named(name).is_some() {
                info.name = format!("cpp_{name}").into();
            }
            signature.add(info);
        }
    }
    signature
}

/// The kind of a node that keeps tree-sitter's shape.
pub fn foreign(name: &str, number: u16) -> Kind {
    let named = cpp_kinds::ALL[usize::from(NEW.0 - first::CPP)..].iter().find(|info| info.name == name);
    named.map_or(Kind(first::TREE_SITTER + number), |info| info.kind)
}

fn category(name: &str) -> Category {
    match name.rsplit('_').next().unwrap_or(name) {
        _ if name.contains("parameter") && name != "parameter_pack_expansion" => Category::Part,
        "expression" | "literal" | "function" | "expansion" => Category::Expression,
        "statement" | "declaration" | "definition" | "loop" | "instantiation" => Category::Statement,
        _ => Category::Any,
    }
}
