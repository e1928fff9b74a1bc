//! The shapes of C's trees, what layout must not change about them, and what is known about their names.

mod ambiguity;
mod meaning;
mod oracle;
mod shapes;

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use rwc_matcher::bridge::{Syntax, parse};
use rwc_matcher::term::{Flags, Kind, Terms, Tree};

use super::C;

const STANDARD: &str = include_str!("standard.c");
const MACROS: &str = include_str!("macros.c");

fn tree(text: impl AsRef<[u8]>) -> Tree {
    let tree = parse(&C, Path::new("t.c"), Arc::new(text.as_ref().to_vec())).unwrap();
    assert_spans_nest(&tree);
    tree
}

fn assert_spans_nest(tree: &Tree) {
    for node in tree.subtree(tree.root()) {
        let (children, span, info) =
            (tree.children(node), tree.span(node), C.signature().info(tree.kind(node)).unwrap());
        let place = || format!("{} in {:?}", info.name, bstr::BStr::new(tree.source()));
        assert!(info.allows_arity(children.len()) && span.start <= span.end, "{}", place());
        let (signs, code) = (C.signs(info.kind), C.searchable(&tree.source()[span], tree.dialect()));
        assert!(signs.is_empty() || signs.iter().any(|sign| code.contains_str(sign)), "no sign of {}", place());
        if tree.flags(node).contains(Flags::SCATTERED) {
            continue;
        }
        let mut end = span.start;
        for child in children.into_iter().filter(|&child| !tree.flags(child).contains(Flags::SCATTERED)) {
            let own = tree.outer_span(child);
            assert!(span.contains(own) && (end <= own.start || own.is_empty()), "{}", place());
            end = own.end;
        }
    }
    assert!(tree.trivia().windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
}

fn show(tree: &Tree) -> String {
    let terms = Terms::new(tree, C.signature());
    tree.children(tree.root()).iter().map(|&item| terms.display(item.into())).collect::<Vec<_>>().join("\n")
}

fn unparsed(text: &str) -> Vec<&str> {
    let tree = tree(text);
    let opaque = tree.subtree(tree.root()).filter(|&node| tree.kind(node) == Kind::OPAQUE);
    opaque.map(|node| &text[tree.span(node).range()]).filter(|code| !code.is_empty()).collect()
}
