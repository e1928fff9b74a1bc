use std::path::Path;

use rwc_matcher::Document;
use rwc_matcher::bridge::{self, Printing, Syntax};
use rwc_matcher::term::{Model, Term, Terms, Text, Tree};

use super::Ir;

const SAMPLE: &str = include_str!("sample.ir");

fn parse(text: impl Into<Vec<u8>>) -> Result<Tree, String> {
    bridge::parse(&Ir, Path::new("t.ir"), Text::new(text.into()))
        .map_err(|error| format!("{}: {error}", error.span.start))
}

fn show(tree: &Tree) -> String {
    let terms = Terms::new(tree, Ir.signature());
    tree.children(tree.root()).iter().map(|&item| terms.display(item.into())).collect::<Vec<_>>().join("\n")
}

/// `$` is a hole and `#` a list hole.
fn fragment(text: &str) -> String {
    show(&Ir.parse_fragment(Text::new(text.replace('$', "\x010").replace('#', "\x020").into()), None).unwrap())
}

#[test]
fn every_form_parses() {
    insta::assert_snapshot!(show(&parse(SAMPLE).unwrap()));
}

#[test]
fn nodes_fit_their_kinds_and_lie_in_order_inside_their_parents() {
    let tree = parse(SAMPLE).unwrap();
    for node in tree.subtree(tree.root()) {
        let (children, mut end) = (tree.children(node), tree.span(node).start);
        assert!(Ir.signature().info(tree.kind(node)).unwrap().allows_arity(children.len()));
        for child in children {
            assert!(end <= tree.outer_span(child).start && tree.span(node).contains(tree.outer_span(child)));
            end = tree.outer_span(child).end;
        }
    }
    let comments: Vec<_> = tree.trivia().iter().map(|trivia| &SAMPLE[trivia.span.range()]).collect();
    assert_eq!(comments, ["/* Halves the range. */", "// in parallel"]);
}

#[test]
fn line_ends_and_encodings_do_not_change_the_terms() {
    let messy =
        [b"\xEF\xBB\xBF// 20 \xB0C\r\n", SAMPLE.replace('\n', "\r\n").replace("    ", "\t").as_bytes()].concat();
    assert_eq!(show(&parse(messy).unwrap()), show(&parse(SAMPLE).unwrap()));
}

#[test]
fn holes_stand_for_any_part() {
    assert_eq!(fragment("$"), "hole");
    assert_eq!(fragment("if ($) $ else { # $ }"), "branch(hole, hole, block(list_hole, hole))");
    assert_eq!(fragment("$\n$ = $.$;"), "hole\nstatement(assign(hole, member(hole, hole)))");
    assert_eq!(fragment("var $ $ = <$>{ $ };"), "variable(specifiers, hole, hole, construct(hole, hole))");
    assert_eq!(fragment("ref<$, #>"), r#"instance(tag("ref"), hole, list_hole)"#);
    assert_eq!(
        fragment("def $ = (#) -> $ { # };"),
        "definition(hole, lambda(parameters(list_hole), hole, block(list_hole)))"
    );
}

#[test]
fn mistakes_say_what_was_expected() {
    assert_eq!(parse("unit main() { f() }").unwrap_err(), "18: expected `;`, found `}`");
    assert_eq!(parse("unit main() { i++; }").unwrap_err(), "16: expected an expression, found `+`");
    assert_eq!(parse("unit main() { if (a) f(); }").unwrap_err(), "21: expected `{`, found `f`");
    assert_eq!(parse("/* open").unwrap_err(), "0: expected a definition, found a comment that does not end");
}

#[test]
fn deep_nesting_needs_no_stack() {
    let depth = 100_000;
    let tree = parse(format!("unit main() {{ {}1{}; }}", "f(".repeat(depth), ")".repeat(depth))).unwrap();
    assert!(tree.node_count() > 2 * depth);
}

/// A copy that has no model, so that it is written from the templates alone.
fn plain_copy(terms: &mut Terms, term: Term) -> Term {
    let children: Vec<_> = terms.children(term).into_iter().map(|child| plain_copy(terms, child)).collect();
    let text = terms.text(term).map(<[u8]>::to_vec);
    terms.exact(terms.kind(term), text.as_deref(), &children, Model::Plain)
}

#[test]
fn what_the_templates_write_parses_back() {
    let grouped = "def g = (a - (b - c)) * -(d + e) == (f ? g : (h = i)).j[(spawn k) + 1] && (() => l)((*m)->n);";
    let tree = parse([SAMPLE, grouped].concat()).unwrap();
    let mut document = Document::new(Path::new("t.ir"), &Ir, &tree);
    let copy = plain_copy(&mut document.terms, tree.root().into());
    assert_eq!(show(&parse(Ir.text(&mut document, copy)).unwrap()), show(&tree));
}
