use crate::{on_terms, rewrites, run_files};

#[test]
fn a_pass_goes_on_only_into_what_is_carried_over() {
    rewrites("f($x, _) => g(a, $x); a => b", "f(f(a, a), a)", "g(a, g(a, b))");
    rewrites("a => [c, $root]", "t(a, a)", "t(c, a, c, a)");
    rewrites("[open, $body..., close] => [$body]; [a, b] => c", "t(open, a, b, a, close, b)", "t(c, a, b)");
}

#[test]
fn the_first_rewrite_of_a_file_wins_and_every_report_is_made() {
    let rules = r#"rule one { a => b } rule two { a => c } rule three { a => note "seen" }"#;
    on_terms(rules, "a").gives("b", &["1:1 seen"]);
    on_terms("rule one { a => x } rule two { [a, b] => y }", "t(a, b, a)").gives("t(y, x)", &[]);
}

#[test]
fn files_that_disagree_change_nothing_there() {
    let files = ["rule left { f($x) => l($x); a => b }", "rule right { f($x) => r($x); a => b }"];
    run_files("term", &files, "f(a)")
        .gives("f(b)", &["1:1 Refused: rule `left`: rules `left` of 0.rw and `right` of 1.rw"]);
    let files = ["rule left { [a, b] => x }", "rule right { [b, a] => y }"];
    run_files("term", &files, "t(a, b, a, b)").gives("t(a, b, a, b)", &["1:3 Refused", "1:6 Refused"]);
}

#[test]
fn an_atomic_rule_falls_as_a_whole() {
    let files = ["atomic rule all { a => x; b => y }", "rule other { b => z; c => z }"];
    run_files("term", &files, "t(a, b, c)").gives("t(a, b, z)", &["`all` of 0.rw and `other` of 1.rw"]);
}

#[test]
fn an_expression_that_becomes_statements_takes_its_statements_place() {
    let rules = ["rule r { `gone()` => []; `more()` => [`first();`, $root] }"];
    let input = "unit main() {\n    gone();\n    more();\n}\n";
    run_files("ir", &rules, input).gives("unit main() {\n    first();\n    more();\n}\n", &[]);
}

#[test]
fn a_run_reaches_the_nearest_end_in_a_long_list() {
    let gap = "x, ".repeat(200);
    rewrites(
        "[a, $gap..., b] => len($gap)",
        &format!("t(a, {gap}b, {gap}a, {gap}x, b, b)"),
        &format!("t(200, {gap}201, b)"),
    );
}
