//! What C adds to the expansion of macros and to the data-flow analyses.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Term, TypeNameAssumption};

use super::standard_library::{is_library_name, is_standard_name};
use super::{assumptions, types};
use crate::analysis::data_flow::{Attribute, DataFlow, Proxy, StorageFlags};
use crate::analysis::expansion::{Expandable, Region};
use crate::analysis::scopes::{Scopes, Symbol};
use crate::analysis::types::Known;
use crate::languages::c_family::C;
use crate::languages::c_family::cpp_kinds::{LAMBDA, QUALIFIED_NAME, REFERENCE};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::CFamily;
use crate::preprocessor::HostLanguage;

impl Expandable for C {
    fn get_host_language(document: &Document) -> Option<&'static dyn HostLanguage> {
        Some(CFamily::of(document.syntax))
    }

    fn is_assumption_wrong(document: &Document, assumption: TypeNameAssumption) -> bool {
        assumptions::is_wrong(document, assumption)
    }

    fn find_unknown_macro(document: &Document, region: &Region) -> Option<String> {
        let missing_header = types::describe_missing_header(document)?;
        let tree = document.tree();
        let scopes = Scopes::of::<C>(document);
        let is_undeclared = |&name: &NodeId| {
            tree.kind(name) == Kind::ATOM
                && scopes.resolve(tree, name).is_none()
                && !is_library_name(tree.text(name))
                && !is_compiler_name(tree.text(name))
                && !types::is_taken(document, name, tree.text(name))
        };
        let name = region.list_nodes().find(is_undeclared)?;
        Some(format!("`{}` may be a macro: {missing_header}", tree.text(name).as_bstr()))
    }
}

impl DataFlow for C {
    fn list_attributes(document: &Document, symbol: &Symbol) -> Known<Vec<Attribute>> {
        let tree = document.tree();
        let mut words = types::list_declared_words(document, symbol.site, &symbol.text);
        if symbol.scope == tree.root() {
            words.push(b"file_scope"[..].into());
        }
        let declared_type = symbol.declaration.and_then(|found| AnyDeclarer::get_declared_type(tree, found.declarer));
        if declared_type.is_some_and(|node| tree.kind(node) == REFERENCE) {
            words.push(b"reference"[..].into());
        }
        Ok(words.iter().map(|word| create_attribute(word)).collect())
    }

    fn may_hide_declaration(document: &Document, site: NodeId, name: &[u8]) -> bool {
        types::may_hide_declaration(document, site, name)
    }

    fn find_proxy(document: &Document, node: NodeId) -> Option<Proxy> {
        let tree = document.tree();
        let name = match tree.kind(node) {
            ROUTINE if tree.parent(node).is_some_and(|parent| tree.kind(parent) == Kind::BLOCK) => {
                ROUTINE::get_name(tree, node)
            }
            LAMBDA => tree
                .parent(node)
                .filter(|&parent| tree.kind(parent) == VARIABLE)
                .and_then(|parent| VARIABLE::get_name(tree, parent)),
            _ => return None,
        };
        let names = tree.subtree(node).filter(|&inner| tree.kind(inner) == Kind::ATOM).collect();
        Some(Proxy { name: name.map_or(&[][..], |name| tree.text(name)).into(), definition: node, names, access: None })
    }

    fn is_standard(document: &Document, code: Term, site: NodeId) -> Known<bool> {
        let terms = &document.terms;
        let name = if terms.kind(code) == CALL { CALL::get_callee(terms, code) } else { code };
        match (terms.kind(name), &terms.children(name)[..]) {
            (Kind::ATOM, _) => is_standard_name(document, site, terms.text(name).unwrap_or_default()),
            (QUALIFIED_NAME, &[namespace, _]) => Ok(terms.text(namespace) == Some(b"std")),
            _ => Ok(false),
        }
    }
}

/// Whether `name` is a built-in function, or a predefined identifier such as `__func__`.
fn is_compiler_name(name: &[u8]) -> bool {
    name.starts_with(b"__builtin_") || (name.starts_with(b"__") && name.ends_with(b"__"))
}

fn create_attribute(word: &[u8]) -> Attribute {
    let name: &[u8] = match word {
        b"_Thread_local" | b"__thread" => b"thread_local",
        b"__volatile" | b"__volatile__" => b"volatile",
        b"__cleanup__" => b"cleanup",
        other => other,
    };
    let flags = match name {
        b"static" | b"extern" | b"thread_local" | b"file_scope" => StorageFlags::STATIC,
        b"reference" => StorageFlags::ALIASED,
        b"volatile" | b"cleanup" => StorageFlags::OBSERVABLE,
        _ => StorageFlags::empty(),
    };
    Attribute { name: name.into(), flags }
}
