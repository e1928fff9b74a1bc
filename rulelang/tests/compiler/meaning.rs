//! What lowering makes rules mean.

use crate::rewrite;

fn on_terms(items: &str, source: &str) -> String {
    rewrite(&format!("language term; {items}"), source)
}

/// The arms, on statements of the IR.
fn on_statements(arms: &str, statements: &str) -> String {
    let result = rewrite(&format!("language ir; rule r {{ {arms} }}"), &format!("unit main() {{ {statements} }}"));
    result["unit main() {".len()..result.len() - 1].trim().into()
}

#[test]
fn a_named_pattern_has_its_own_variables_at_each_use() {
    let rules = "pattern twins = pair($x, $x); rule r { f($x, twins, twins) => $x }";
    assert_eq!(on_terms(rules, "f(a, pair(b, b), pair(c, c))"), "a");
    assert_eq!(on_terms(rules, "f(a, pair(b, c), pair(c, c))"), "f(a, pair(b, c), pair(c, c))");
}

#[test]
fn arguments_are_substituted_into_fragments_and_runs() {
    let rules = "language ir; pattern logged($level, $rest) = `log($level, $rest...)`;
        rule r { logged(0, _) => 0; logged($l:(1 | 2), $values) => `note($values..., $l)` }";
    let source = "unit main() { f(log(0, a), log(2, a, b), log(3)); }";
    assert_eq!(rewrite(rules, source), "unit main() { f(0, note(a, b, 2), log(3)); }");
}

#[test]
fn keywords_and_built_ins_can_be_atoms() {
    let rules = r#"rule r { and(true, $x) => or(false, $x, int, "not"($x), "len"(error)) }"#;
    assert_eq!(on_terms(rules, "and(true, a)"), "or(false, a, int, not(a), len(error))");
    let rules = "fn is_even($n) = match $n { z => true; s($m) => not is_even($m) };
        rule r { f($n) => if is_even($n) { even } else if false { never } else { odd } }";
    assert_eq!(on_terms(rules, "t(f(s(s(z))), f(s(z)))"), "t(even, odd)");
}

#[test]
fn a_guard_binds_for_the_result_and_can_compare_with_the_root() {
    let rules = "rule r { f($a) where ($a is g($x) or $a is h($x)) and let $y = $x in $y != skip => $x }";
    assert_eq!(on_terms(rules, "t(f(g(a)), f(h(b)), f(h(skip)))"), "t(a, b, f(h(skip)))");
    assert_eq!(on_terms("rule r { f(_) where inside(t($root, ...)) => first }", "t(f(a), f(b))"), "t(first, f(b))");
}

#[test]
fn a_hole_is_never_an_absent_child_but_a_run_may_be() {
    assert_eq!(on_statements("`return $e;` => `return f($e);`", "return; return 1;"), "return; return f(1);");
    assert_eq!(on_statements("`return $e...;` => `leave($e...);`", "return; return 1;"), "leave(); leave(1);");
    assert_eq!(on_statements("`if ($c) $a else $b` => `both();`", "if (a) {}"), "if (a) {}");
}

#[test]
fn statements_match_runs_wherever_they_are_tested() {
    let source = "{ a(); b(); } { a(); }";
    assert_eq!(
        on_statements("block($s...) where $s is `a();` and inside(block(...)) => `one();`", source),
        "{ a(); b(); } one();"
    );
    assert_eq!(
        on_statements("`while ($_) { $s... }` where $s is any(`a(); b();`) => []", "while (c) { x(); a(); b(); }"),
        ""
    );
    assert_eq!(on_statements("while_loop(_, `a()`) => `gone();`", "while (c) { a(); }"), "gone();");
}

#[test]
fn a_string_is_the_token_that_its_place_needs() {
    assert_eq!(
        on_statements(r#"member($o, "x" | "y") => member($o, field("z"))"#, "f(p.x, p.w, x);"),
        "f(p.z, p.w, x);"
    );
}

#[test]
fn fragments_lose_their_indentation_and_keep_their_literals() {
    let rules = "language ir; rule r { `f($x);` => `\r\n        if ($x) {\r\n            g(\"$x... $$ $`\");\r\n        }\r\n    ` }";
    assert_eq!(
        rewrite(rules, "unit main() {\n    f(a);\n}"),
        "unit main() {\n    if (a) {\n        g(\"$x... $ `\");\n    }\n}"
    );
}

#[test]
fn a_collecting_variable_of_another_alternative_is_empty() {
    assert_eq!(on_terms("rule r { a | f($x*) => got(len($x), $x) }", "t(a, f(b, c))"), "t(got(0), got(2, b, c))");
}

#[test]
fn an_else_if_that_grows_gets_braces() {
    let result = on_statements("`if (b) $s` => [`tick();`, $root]", "if (a) {} else if (b) {}");
    assert_eq!(result, "if (a) {} else { tick(); if (b) {} }");
}
