use crate::rewrite_with;

/// What the arm makes of the term, with the standard library imported.
fn run(arm: &str, term: &str) -> String {
    let main = format!(r#"language term; import "std:lib/trees"; import "std:lib/lists"; rule r {{ {arm} }}"#);
    let files = [
        ("main.rw", main.as_bytes()),
        ("std:lib/trees.rw", include_bytes!("../../../rules/lib/trees.rw")),
        ("std:lib/lists.rw", include_bytes!("../../../rules/lib/lists.rw")),
    ];
    rewrite_with(&files, term)
}

#[test]
fn collectors_differ_in_nested_matches() {
    let collect =
        |collector| run(&format!("top({collector}(f($n, ...))) => got($n)"), "top(g(f(1, h(f(2, f(3)))), f(4)))");
    assert_eq!(collect("all_occurrences"), "got(1, 2, 3, 4)");
    assert_eq!(collect("outermost_occurrences"), "got(1, 4)");
    assert_eq!(collect("innermost_occurrences"), "got(3, 4)");
    assert_eq!(run("top(all_occurrences(f($n))) => got($n)", "top(a)"), "got");
}

#[test]
fn a_guard_cannot_make_a_collector_skip_a_match() {
    assert_eq!(
        run("top(all_occurrences(f($n))) where len($n) == 1 => one", "top(g(f(1), f(2)))"),
        "top(g(f(1), f(2)))"
    );
}

#[test]
fn children_and_descendants() {
    let arm = "top(every_child(a)) => every; top(some_child(a)) => some; top(below(a)) => deep";
    assert_eq!(run(arm, "t(top(f(a, a)), top(f(b, a)), top(f(g(a))), top(a(b)))"), "t(every, some, deep, top(a(b)))");
    assert_eq!(run("f($x) => got(size($x), len(ancestors($x)))", "top(f(g(a, h(b))))"), "top(got(4, 2))");
}

#[test]
fn lists() {
    for (expression, value) in [
        ("first($l), last($l), nth($l, 1)", "3, 1, 5"),
        ("take($l, 2), x, take($l, 9)", "3, 5, x, 3, 5, 3, 1"),
        ("drop($l, 3), x, drop($l, 9)", "1, x"),
        ("index_of($l, 5), index_of($l, 7)", "1, -1"),
        ("without($l, 3), x, unique($l)", "5, 1, x, 3, 5, 1"),
        ("sum($l), min(2, 1), max(2, 1), abs(-4)", "12, 1, 2, 4"),
        ("if contains($l, 5) and not contains($l, 4) and not is_empty($l) and is_empty([]) { y } else { n }", "y"),
    ] {
        assert_eq!(run(&format!("top($l...) => got({expression})"), "top(3, 5, 3, 1)"), format!("got({value})"));
    }
    assert_eq!(run("top(f($x*)*) => got(len($x), len(flatten($x)))", "top(f(a, b), f(c))"), "got(2, 3)");
}
