use crate::{on_terms, rewrites};

#[test]
fn replacement_is_by_position() {
    rewrites("t($a, $b) => $root[$a := $b, $b := $a]", "t(x, y)", "t(y, x)");
    rewrites("t(a, $run..., b, ...) => $root[$run... := [x, y]]", "t(a, b, b)", "t(a, x, y, b, b)");
    rewrites("t(a, $run...) => $root[$run... := x]", "u(t(a), t(a, b, c))", "u(t(a, x), t(a, x))");
    rewrites("t($run...) => $root[$run... := x]", "t", "t(x)");
    rewrites("t($a, $b, $run...) => $root[$a := x][$b := y][$run... := z]", "t(a, a)", "t(x, y, z)");
    rewrites("t($p:p(_, $x)) => u($p, $p)[$x := y]", "t(p(a, a))", "u(p(a, y), p(a, y))");
    rewrites("t(rec r($f:f(@r) | a)) => $root[$f := g($f)]", "t(f(f(a)))", "t(g(f(g(f(a)))))");
    rewrites("[a, $run..., b] => $root[$run... := x]", "t(a, b, c)", "t(a, x, b, c)");
}

#[test]
fn a_generated_term_that_occurs_twice_has_two_positions() {
    let arms =
        "t => let $one = f(a) in let $two = p($one, $one) in match $two { p(_, f($x)) => $two[$x := parent($x)] }";
    rewrites(arms, "t", "p(f(a), f(f(a)))");
}

#[test]
fn a_guard_backtracks_across_and() {
    rewrites("t($l, $r) where $l is any(f($x)) and $r is any($x) => $x", "t(p(f(a), f(b)), p(b))", "b");
    rewrites("x where inside(t($n, ...)) and $n != a => $n", "t(b, t(a, x))", "t(b, t(a, b))");
    rewrites("t($l) where ($l is f($x) or $l is _(_, $x)) and $x == b => $x", "t(g(a, b))", "b");
}

#[test]
fn an_undecided_guard_holds_neither_way() {
    let rules = r#"rule r { f($x) where not int($x) > 1 => low; f(_) => other; f(_) => warn "look" }"#;
    on_terms(rules, "f(a) f(1)")
        .gives("f(a) low", &["1:1 look", "1:1 Undecided: rule `r` is undecided here: `a` is not"]);
    rewrites("f($x) where int($x) > 1 and $x is b => high; f(_) => other", "f(a)", "other");
    rewrites("f($x) where int($x) > 1 or $x is a => high", "f(a)", "high");
}

#[test]
fn strings_lists_and_built_ins() {
    rewrites(r#"t($x...) => name(upper(join(reverse($x), "_")))"#, "t(a, b)", "B_A");
    rewrites(r#"t($x) => replace("${kind($x)}${len($x)}", "[a-c]+", "z")"#, "t(abd(a, a))", "zd2");
    rewrites("t => u(for $i in range(1, 4) { 0 - $i }, len([a, [b, c]]))", "t", "u(-1, -2, -3, 3)");
    rewrites(r#"t($x) => u(line($x), parse_expression("f(${text($x)})"))"#, "\nt(g(a))", "\nu(2, f(g(a)))");
    let rules = r#"rule r { a => note "${comments($root)}" }"#;
    on_terms(rules, "b // no\n// above\na /* after */ b")
        .gives("b // no\n// above\na /* after */ b", &["3:1 // above, /* after */"]);
}

#[test]
fn fresh_names_are_not_remembered_with_a_call() {
    let rules = r#"fn new($n) = fresh("t"); rule r { f($x) => g(new($x), new($x)) }"#;
    on_terms(rules, "f(t_1)").gives("g(t, t_2)", &[]);
}

#[test]
fn a_failing_rule_leaves_the_file_as_it_is() {
    let fails =
        |items: &str, message| on_terms(&format!("{items} rule s {{ a => b }}"), "a t(0)").gives("a t(0)", &[message]);
    fails("rule r { t($x) => 1 / int($x) }", "1:3 Failed: rule `r` fails here: 1 / 0 divides by zero");
    fails("rule r { t($x) => 9223372036854775807 + 1 + int($x) }", "does not fit in 64 bits");
    fails("rule r { t($x) => match $x { a => b } }", "no arm of a `match` matches `0`");
    fails(
        "fn twice($t, $n) = if $n == 0 { $t } else { twice(p($t, $t), $n - 1) }; rule r { t($x) => twice($x, 99) }",
        "too large",
    );
}

#[test]
fn nested_edits_that_double_their_insides_are_refused_at_once() {
    let input = format!("{}a{}", "f(".repeat(50), ")".repeat(50));
    on_terms("rule r { f($x) => g($x, $x) }", &input).gives(&input, &["too large"]);
}
