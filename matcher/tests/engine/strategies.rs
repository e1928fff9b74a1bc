use crate::{on_terms, run_files};

const RULES: &str = "rule ab { a => b } rule bc { b => c } rule unwrap { f($x) => $x } rule drop { gone => [] }
    rule pair { [b, b] => p } rule wrap { g($x) => h(a, $x) } rule same { eq($x, $x) => yes } rule fa { f(a) => hit }";

#[track_caller]
fn main_gives(strategy: &str, input: &str, output: &str) {
    on_terms(&format!("{RULES} strategy main = {strategy};"), input).gives(output, &[]);
}

#[test]
fn combinators_have_strategos_meanings() {
    main_gives("ab then bc", "a", "c");
    main_gives("ab then ab", "a", "a");
    main_gives("ab then ab | bc", "a", "c");
    main_gives("all(ab)", "t(a, a) t(a, c)", "t(b, b) t(a, c)");
    main_gives("one(ab)", "t(c, a, a)", "t(c, b, a)");
    main_gives("repeat(unwrap)", "f(f(t(f(a))))", "t(f(a))");
    main_gives("topdown(try(wrap | ab))", "g(a)", "h(b, b)");
    main_gives("bottomup(try(wrap | ab))", "g(a)", "h(a, b)");
    main_gives("all(pass(wrap | ab))", "t(g(g(a)))", "t(h(a, h(a, b)))");
    main_gives("repeat(pass(ab | bc))", "t(a, /* kept */ b)", "t(c, /* kept */ c)");
    main_gives("pass(ab) then unwrap", "t(a)", "t(a)");
}

#[test]
fn innermost_and_outermost_differ_in_order() {
    main_gives("innermost(fa | ab)", "f(a)", "f(b)");
    main_gives("outermost(fa | ab)", "f(a)", "hit");
    main_gives("outermost(same | ab | bc)", "eq(t(t(a)), t(t(b)))", "yes");
    main_gives("innermost(pair | ab | drop)", "t(a, gone, a,  x(gone), b)", "t(p,  x, b)");
}

/// A guard that always holds keeps the rules from the machine for first-order rules.
#[test]
fn first_order_rules_give_the_same_on_their_machine() {
    let rules = |guard| {
        format!(
            "rule r {{ plus(z, $y) {guard} => $y; plus(s($x), $y) => s(plus($x, $y)); fib(z) => z; fib(s(z)) => s(z);
                fib(s(s($x))) => plus(fib(s($x)), fib($x)); five($a, $b, _, _, $e) => five($e, $b, $a) }}"
        )
    };
    let numeral = |value| format!("{}z{}", "s(".repeat(value), ")".repeat(value));
    let input = format!("t(fib({}), five(a, b, c, d, plus(z, k( 1 ))))", numeral(12));
    for (guard, strategy) in [("", "innermost"), ("where $y != never", "innermost"), ("", "outermost")] {
        let ran = on_terms(&format!("{} strategy main = {strategy}(r);", rules(guard)), &input);
        ran.gives(&format!("t({}, five(k( 1 ), b, a))", numeral(144)), &[]);
    }
}

#[test]
fn a_loop_is_an_error_that_names_its_rules() {
    for strategy in ["innermost(there | back)", "outermost(there | back)", "repeat(pass(there | back))"] {
        let rules = format!("rule there {{ a where 1 < 2 => b }} rule back {{ b => a }} strategy main = {strategy};");
        on_terms(&rules, "t(a)").gives("t(a)", &["the file stays as it is: rules `back`, `there` go on rewriting"]);
    }
}

#[test]
fn places_of_later_stages_are_those_of_the_source() {
    let rules = r#"rule grow { a => a_much_longer_name } rule see { b => note "b" } strategy main = pass(grow) then pass(see);"#;
    on_terms(rules, "t(a, b)").gives("t(a_much_longer_name, b)", &["1:6 b"]);
}

#[test]
fn main_runs_after_the_default_pass() {
    let files = ["rule bc { b => c } strategy main = pass(bc);", "rule ab { a => b }"];
    run_files("term", &files, "a").gives("c", &[]);
}

#[test]
fn a_traversal_keeps_the_layout_of_statements_that_it_leaves() {
    let rules = ["rule r { `f($x)` => $x; `gone()` => []; `a(); b();` => `c();` } strategy main = innermost(r);"];
    let input = "unit main() {\n    a();\n    gone();\n    b();\n    g( f(f(1)) ); // kept\n}\n";
    run_files("ir", &rules, input).gives("unit main() {\n    c();\n    g( 1 ); // kept\n}\n", &[]);
}

#[test]
fn a_deep_term_does_not_overflow_the_stack() {
    let deep = |head: &str| format!("{}b{}", head.repeat(20_000), ")".repeat(20_000));
    main_gives("bottomup(try(unwrap))", &deep("f("), "b");
    main_gives("innermost(ab)", &deep("t(").replace('b', "a"), &deep("t("));
}

#[test]
fn a_loop_of_first_order_rules_is_an_error_too() {
    let rules = "rule flip { add($a, $b) => add($b, $a) } strategy main = innermost(flip);";
    on_terms(rules, "add(x, y)").gives("add(x, y)", &["rule `flip` goes on rewriting"]);
}
