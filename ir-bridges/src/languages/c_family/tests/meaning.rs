use std::path::Path;

use rwc_matcher::Document;
use rwc_matcher::bridge::Semantics;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::{C, tree};
use crate::analysis::effects::{Question, answer};
use crate::analysis::scopes::Scopes;
use crate::languages::c_family::kinds::{CALL, TAG, TARGET};

fn names<'t>(tree: &'t Tree, text: &'t str) -> impl Iterator<Item = NodeId> + 't {
    let is_name = |node| matches!(tree.kind(node), Kind::ATOM | TAG | TARGET) && tree.text(node) == text.as_bytes();
    tree.subtree(tree.root()).filter(move |&node| is_name(node))
}

/// For each `x`, the number of the `x` that first declared it, or `-`.
fn bindings(text: &str) -> String {
    let tree = tree(text);
    let (scopes, names) = (Scopes::new::<C>(&tree, tree.root()), names(&tree, "x").collect::<Vec<_>>());
    let number = |&name: &NodeId| {
        names.iter().position(|&other| Some(other) == scopes.resolve(&tree, name).map(|found| found.entity))
    };
    names.iter().map(|name| number(name).map_or("-".to_owned(), |number| number.to_string())).collect()
}

#[test]
fn names_refer_to_the_innermost_declaration() {
    assert_eq!(bindings("int x; void f(int x) { x; { x; int x = x; } x; } int y = x;"), "01114410");
    assert_eq!(bindings("void f(void) { x; for (int x;;) x; x; }"), "-11-");
    assert_eq!(bindings("int x(void); void g(int x); int x(void) { return x(); }"), "0100");
    assert_eq!(bindings("int f(x) int x; { return x; }"), "000");
    assert_eq!(bindings("struct x { enum { x } e; }; void f(struct x *p) { goto x; x: x; }"), "010441");
    assert_eq!(bindings("int x;\n#define F(x) { int x; x; }\n#define G x\nint y = x;"), "011100");
    assert_eq!(bindings("#define x 1\nint y = x;"), "00");
}

/// The answer for the argument of each call of `ask`: `y`, `n`, or `?` if it is undecided.
fn answers(question: Question, text: &str) -> String {
    let tree = tree(text);
    let document = Document::new(Path::new("t.c"), &C, &tree);
    let calls = names(&tree, "ask").filter_map(|name| tree.parent(name)).filter(|&call| tree.kind(call) == CALL);
    let ask = |argument: NodeId| answer::<C>(question, &document, argument, &[argument.into()]);
    calls
        .map(|call| ask(tree.children(call)[CALL::ARGUMENTS_START]).map_or('?', |holds| if holds { 'y' } else { 'n' }))
        .collect()
}

const DEFINITIONS: &str = "#define NEXT (n++)\n#define TWICE(v) ((v) * 2)\n#define SELF SELF\n/*\n#define n f()\n*/\n";

#[test]
fn pure_code_changes_nothing() {
    let code = "void f(void) { ask(*p + v[n]); ask(n += 1); ask(g()); ask(NEXT); ask(TWICE(n)); ask(TWICE(n--));
        ask(SELF); ask((1 2)); ask((1 2) + g());\n#undef NEXT\nask(NEXT); }\n#define M(v) ask(v)";
    assert_eq!(answers(Question::Pure, &format!("{DEFINITIONS}{code}")), "ynnnyny?ny?");
}

#[test]
fn constants_need_no_running_program() {
    let code =
        "enum { RED }; void f(int n) { ask(RED + TWICE(1)); ask((word)sizeof n); ask(n); ask(FOREIGN); ask(g(1)); }";
    assert_eq!(answers(Question::Constant, &format!("{DEFINITIONS}{code}")), "yyn?n");
}

#[test]
fn a_pasted_argument_is_not_code() {
    let tree = tree(
        "#define GET(a, b) get_##a(b)\n#define VIA(c) GET(c, 0)\n#define LOG(f, rest...) log(f, ##rest)
        void f(void) { GET(x, x); VIA(x); LOG(0, x); }",
    );
    let document = Document::new(Path::new("t.c"), &C, &tree);
    assert_eq!(
        names(&tree, "x").map(|name| C.is_code(&document, name)).collect::<Vec<_>>(),
        [false, true, false, true]
    );
}
