//! What the declarations of a name, in the file or in its headers, say beyond its type.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use super::Typer;
use super::declarers::Declarer;
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Known, unqualified};
use crate::languages::c_family::kinds::*;
use crate::preprocessor::Extent;

/// How the project's own files declare a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    /// All declarations are prototypes of an external function.
    Imported,
    Defined,
}

/// Returns `None` if only system headers, or no file at all, declare `name` at `site`.
pub fn find_project_linkage(document: &Document, site: NodeId, name: &[u8]) -> Known<Option<Linkage>> {
    let typer = Typer::at(document, site);
    let name = Code::name_at(name, site);
    let own = typer.own_declarations(&name, Namespace::Ordinary)?;
    let in_headers = typer.header_declarers(&name, Namespace::Ordinary, Extent::Project);
    let visible_in_headers = if own.is_local { &[][..] } else { &in_headers };
    let get_linkage = |declarer: &Declarer| {
        let is_static =
            declarer.code.child(AnyDeclarer::SPECIFIERS).children.iter().any(|word| word.is(WORD, "static"));
        let is_prototype =
            declarer.code.kind == ROUTINE && !is_static && declarer.code.child(ROUTINE::BODY).kind == Kind::NONE;
        if is_prototype { Linkage::Imported } else { Linkage::Defined }
    };
    let declarers = own.all.iter().chain(visible_in_headers).filter(|declarer| declarer.code.kind != CALL);
    Ok(declarers.map(get_linkage).reduce(|left, right| if left == right { left } else { Linkage::Defined }))
}

/// If a header of the file was not found, returns a clause that says so.
pub fn describe_missing_header(document: &Document) -> Option<String> {
    Typer::new(document).missing_header()
}

/// The specifiers and attributes in the declarations of `name` at `site`, and the qualifiers of its type.
pub fn list_declared_words(document: &Document, site: NodeId, name: &[u8]) -> Vec<Box<[u8]>> {
    let typer = Typer::at(document, site);
    let mut words = Vec::new();
    for declaration in typer.declarations(&Code::name_at(name, site), Namespace::Ordinary).unwrap_or_default() {
        let specifiers = declaration.child(AnyDeclarer::SPECIFIERS);
        let tokens = specifiers.descendants().filter(|token| matches!(token.kind, WORD | Kind::ATOM));
        words.extend(tokens.map(|token| token.text.clone()));
        let mut pending = vec![declaration.child(AnyDeclarer::DECLARED_TYPE)];
        while let Some(declared) = pending.pop() {
            for resolved in typer.resolved(&declared).unwrap_or_else(|_| vec![declared]) {
                let (bare, qualifiers) = unqualified(&resolved);
                words.extend(qualifiers.iter().map(|qualifier| qualifier.text.clone()));
                pending.extend((bare.kind == ARRAY).then(|| bare.child(ARRAY::ELEMENT)));
            }
        }
    }
    words
}

/// Whether the expression `node` is an array. Returns `None` if its type is not known.
pub fn is_array(document: &Document, node: NodeId) -> Option<bool> {
    let typer = Typer::at(document, node);
    let resolved = typer.resolved(&typer.type_of(&typer.source(node)).ok()?).ok()?;
    Some(resolved.iter().any(|of| unqualified(of).0.kind == ARRAY))
}
