//! Writes a document with one node a line. A node's id is its index in the table.

use std::io::Write;

use rwc_matcher::Document;
use rwc_matcher::lines::Lines;
use rwc_matcher::term::{Category, Kind, NodeId};

use super::FORMAT;
use super::entries::{Child, Entry, Word};
use crate::identity::{Stamp, VERSION};
use rwc_bridges::analysis::scopes::Scopes;

/// With `scopes`, each name says which symbol it is.
pub fn export(document: &Document, scopes: Option<&Scopes>) -> std::io::Result<Vec<u8>> {
    let (tree, lines, mut out) = (document.tree(), document.analysis::<Lines>(), Vec::new());
    let (Stamp { language, fingerprint }, root) = (Stamp::of(document), tree.root());
    write!(out, r#"{{"format":"{FORMAT}","version":{VERSION},"language":"{language}","#)?;
    writeln!(out, r#""fingerprint":"{fingerprint}","root":{},"nodes":["#, root.0)?;
    for node in tree.subtree(root) {
        serde_json::to_writer(&mut out, &entry(document, scopes, &lines, node))?;
        out.extend_from_slice(if node == root { b"\n]}\n" } else { b",\n" });
    }
    Ok(out)
}

fn entry<'d>(document: &'d Document, scopes: Option<&Scopes>, lines: &Lines, node: NodeId) -> Entry<'d> {
    let (tree, signature, kind) = (document.tree(), document.terms.signature(), document.tree().kind(node));
    let token = document.terms.text(node.into());
    let text = token.and_then(|token| str::from_utf8(token).ok());
    let declaration = scopes.and_then(|scopes| scopes.resolve(tree, node));
    let has_line = signature.category(kind) == Category::Statement || kind == Kind::OPAQUE;
    Entry {
        id: Some(node.0),
        kind: signature.name(kind).into(),
        text: text.map(|text| Word(text.into())),
        bytes: token.filter(|_| text.is_none()).map(<[u8]>::to_vec),
        children: tree.children(node).iter().map(|child| Child::Id(child.0)).collect(),
        line: has_line.then(|| lines.line_of(tree.span(node).start)),
        symbol: declaration.map(|declaration| declaration.entity.0),
        scope: declaration.filter(|declaration| declaration.entity == node).map(|declaration| declaration.scope.0),
    }
}
