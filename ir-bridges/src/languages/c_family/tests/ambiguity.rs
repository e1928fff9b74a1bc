//! Code whose parse depends on whether an identifier is a type, in C and in C++.
//!
//! A generator produces source text together with its expected term, so the test needs no second parser.

use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use rwc_matcher::Document;
use rwc_matcher::assumptions::correct_assumptions;
use rwc_matcher::bridge::{Bridge, parse};
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::C;
use crate::languages::c_family::cpp::CPP;

/// `g` and `delta_t` are global variables, `T` is a global typedef and `U` a local one. The parameter `S` hides a
/// typedef, the typedef `h` hides a variable, and `e` is a local enumerator that hides a typedef.
const PROLOGUE: &str = "typedef int T; typedef int S; typedef int e; int g, h, delta_t, N; int f(int);
    void test(int a, int S, int *p) { typedef int U; typedef int h; enum { e };";

/// Source text, and the term that it must parse to.
#[derive(Clone, Debug)]
struct Sample {
    text: String,
    term: String,
    /// 0 for a primary or postfix expression, 1 for a unary one, and higher for looser operators.
    precedence: u8,
}

/// The source template, the term template, the precedence, and the loosest precedence of each `@` operand.
type Form = (&'static str, &'static str, u8, [u8; 2]);

const FORMS: &[Form] = &[
    ("(@)", "@", 0, [9, 9]),
    ("((@))", "@", 0, [9, 9]),
    ("@ * @", "multiply(@ @)", 2, [2, 1]),
    ("@ * (@)", "multiply(@ @)", 2, [2, 9]),
    ("(@ * @)", "multiply(@ @)", 0, [2, 1]),
    ("(@) * @", "multiply(@ @)", 2, [9, 1]),
    ("@ + @", "add(@ @)", 3, [3, 2]),
    ("(@) - @", "subtract(@ @)", 3, [9, 2]),
    ("(@) & @", "bit_and(@ @)", 5, [9, 4]),
    ("(@) && @", "logical_and(@ @)", 6, [9, 5]),
    ("@ < @", "less(@ @)", 4, [4, 3]),
    ("@ > (@)", "greater(@ @)", 4, [4, 9]),
    ("@[@]", "index(@ @)", 0, [0, 9]),
    ("f(@)", "call(f @)", 0, [9, 9]),
    ("(@)(@)", "call(@ @)", 0, [9, 9]),
    ("* @", "dereference(@)", 1, [1, 1]),
    ("- @", "negate(@)", 1, [1, 1]),
    ("& @", "address_of(@)", 1, [1, 1]),
    ("sizeof(@)", "size_of(@)", 1, [9, 9]),
    ("(T)@", "cast(T @)", 1, [1, 1]),
    ("(U)@", "cast(U @)", 1, [1, 1]),
    ("(h)@", "cast(h @)", 1, [1, 1]),
    ("(T *)@", "cast(pointer(T) @)", 1, [1, 1]),
    (
        "(T *(*)(int))@",
        "cast(pointer(function_type(pointer(T) parameters(parameter(specifiers primitive none)))) @)",
        1,
        [1, 1],
    ),
];

fn apply_form((text, term, precedence, operand_limits): Form, operands: [Sample; 2]) -> Sample {
    let mut sample = Sample { text: text.to_owned(), term: term.to_owned(), precedence };
    for (operand, limit) in operands.iter().zip(operand_limits) {
        let operand_text =
            if operand.precedence > limit { format!("({})", operand.text) } else { operand.text.clone() };
        sample.text = sample.text.replacen('@', &operand_text, 1);
        sample.term = sample.term.replacen('@', &operand.term, 1);
    }
    sample
}

fn generate_expression() -> impl Strategy<Value = Sample> {
    let variables = prop::sample::select(&["a", "p", "g", "S", "e", "N", "delta_t"][..]);
    let leaves = variables.prop_map(|name| Sample { text: name.to_owned(), term: name.to_owned(), precedence: 0 });
    leaves.prop_recursive(4, 16, 2, |inner| {
        (prop::sample::select(FORMS), [inner.clone(), inner]).prop_map(|(form, operands)| apply_form(form, operands))
    })
}

fn format_term(bridge: &dyn Bridge, tree: &Tree, node: NodeId) -> String {
    let children: Vec<_> = tree.children(node).into_iter().map(|child| format_term(bridge, tree, child)).collect();
    let kind_name = bridge.signature().name(tree.kind(node));
    match tree.kind(node) {
        Kind::ATOM | Kind::INTEGER => String::from_utf8_lossy(tree.text(node)).into_owned(),
        _ if children.is_empty() => kind_name.to_owned(),
        _ => format!("{kind_name}({})", children.join(" ")),
    }
}

/// Parses `statements` after `PROLOGUE`, with all assumptions checked, and returns the term of the last one.
fn parse_last_statement(bridge: &dyn Bridge, statements: &str) -> String {
    let path = Path::new(if bridge.name() == "c" { "t.c" } else { "t.cpp" });
    let tree = parse(bridge, path, Arc::new(format!("{PROLOGUE} {statements} }}").into_bytes())).unwrap();
    let corrected_tree = {
        let document = Document::new(path, bridge, &tree);
        correct_assumptions(bridge, &tree, |assumption| bridge.is_wrong(&document, assumption), |_| None)
    };
    let tree = corrected_tree.unwrap_or(tree);
    let last_descendants = std::iter::successors(Some(tree.root()), |&node| tree.children_reversed(node).next());
    let statement = last_descendants.into_iter().nth(3).unwrap();
    format_term(bridge, &tree, statement)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1500))]

    #[test]
    fn generated_expressions_parse_to_their_terms(sample in generate_expression()) {
        for bridge in [&C, &CPP] {
            let bridge: &dyn Bridge = bridge;
            let returned = parse_last_statement(bridge, &format!("return {};", sample.text));
            prop_assert_eq!(returned, format!("return({})", sample.term), "{}", bridge.name());
            let statement = parse_last_statement(bridge, &format!("{};", sample.text));
            prop_assert_eq!(statement, format!("statement({})", sample.term), "{}", bridge.name());
        }
    }
}

fn assert_terms(bridge: &dyn Bridge, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(parse_last_statement(bridge, text), *expected, "{text} in {}", bridge.name());
    }
}

#[test]
fn declarations_and_expressions_are_distinguished() {
    let cases = [
        ("g * p[1];", "statement(multiply(g index(p 1)))"),
        ("T * q[1];", "variable(specifiers array(pointer(T) 1) q none)"),
        ("T * (q);", "variable(specifiers pointer(T) q none)"),
        ("f(*p)[1] = 2;", "statement(assign(index(call(f dereference(p)) 1) 2))"),
        ("T (*q)[1];", "variable(specifiers pointer(array(T 1)) q none)"),
        ("int (*q)[1];", "variable(specifiers pointer(array(primitive 1)) q none)"),
        ("T (*q) = p;", "variable(specifiers pointer(T) q p)"),
        ("f(delta_t *a);", "statement(call(f multiply(delta_t a)))"),
        ("(T)++*p;", "statement(cast(T pre_increment(dereference(p))))"),
        ("(g)++ * a;", "statement(multiply(post_increment(g) a))"),
        ("(g * SQUARE(a)) - 1;", "statement(subtract(multiply(g call(SQUARE a)) 1))"),
    ];
    assert_terms(&C, &cases);
    assert_terms(&CPP, &cases);
}

#[test]
fn c_type_names_are_recognized() {
    let many_locals: String = (0..600).map(|index| format!("int v{index};")).collect();
    let after_many_locals = format!("{many_locals} {{ typedef int v500; }} (S)(a) + (v500)(a);");
    assert_terms(
        &C,
        &[
            ("U (q);", "variable(specifiers U q none)"),
            ("(va_arg(a, T *)[0]) - 1;", "statement(subtract(index(call(va_arg a pointer(T)) 0) 1))"),
            ("(T (*const)[2]) -1;", "statement(cast(qualified(pointer(array(T 2)) word) negate(1)))"),
            ("(T * __user) -1;", "statement(cast(pointer(qualified(T __user)) negate(1)))"),
            ("typeof(g * (a)) q;", "variable(specifiers type_of(multiply(g a)) q none)"),
            ("sizeof(T *[2]);", "statement(size_of(array(pointer(T) 2)))"),
            ("struct { enum { T } m; } s; (T)(a);", "statement(call(T a))"),
            (&after_many_locals, "statement(add(call(S a) call(v500 a)))"),
        ],
    );
}

#[test]
fn cpp_variables_start_no_type() {
    assert_terms(
        &CPP,
        &[
            ("T v(a * g);", "variable(specifiers T v arguments(multiply(a g)))"),
            ("T v(f(a * g));", "variable(specifiers T v arguments(call(f multiply(a g))))"),
            ("T v(lib::g * a);", "variable(specifiers T v arguments(multiply(qualified_identifier(lib g) a)))"),
            ("(lib::f)(a);", "statement(call(qualified_identifier(lib f) a))"),
            (
                "a + (lib::T) -f(a) + (lib::g) -f(a);",
                "statement(subtract(add(add(a cast(qualified_identifier(lib T) negate(call(f a)))) qualified_identifier(lib g)) call(f a)))",
            ),
            ("a && f(g);", "statement(logical_and(a call(f g)))"),
            ("f(a < g, g > (a));", "statement(call(f less(a g) greater(g a)))"),
            ("(lib::size) - 1;", "statement(subtract(qualified_identifier(lib size) 1))"),
            ("(lib::size) -1;", "statement(cast(qualified_identifier(lib size) negate(1)))"),
            ("f <T>(a);", "statement(call(template_function(f template_argument_list(T)) a))"),
        ],
    );
}

#[test]
fn a_constructor_does_not_hide_its_cpp_class() {
    let term = parse_last_statement(&CPP, "struct Node { Node(); void link() { Node * next; } };");
    assert!(term.contains("variable(specifiers pointer(Node) next none)"), "{term}");
}
