//! What only real source has: sections, conditionals, unparsed code and refusals.

use crate::{Ran, run_files};

fn on_c(items: &str, input: &str) -> Ran {
    run_files("c", &[items], input)
}

#[test]
fn a_rule_that_looks_at_the_file_sees_the_sections_without_its_words() {
    let rules = "rule r { `old($x)` where $file is any(`keep($x)`) => `renewed($x, ${fresh(\"t\")})` }";
    let input = "void f(void) { old(1); old(2); }\n\nvoid g(int t) { keep(2); }\n";
    on_c(rules, input).gives(&input.replace("old(2)", "renewed(2, t_1)"), &[]);
}

#[test]
fn a_run_may_span_a_conditional_but_not_join_its_arms() {
    let rules = r#"rule r { `a(); ... b();` => note "run" }"#;
    let input = "void f(void) {\n#if X\na();\n#else\nb();\n#endif\n}\nvoid g(void) {\na();\n#if X\nc();\n#else\nd();\n#endif\nb();\n}\n";
    on_c(rules, input).gives(input, &["9:1 run"]);
}

#[test]
fn what_unparsed_code_could_hide_is_not_absent() {
    let rules = r#"rule r { `void $f(void) { $body... }` where not $body is any(`release(p)`) => note "leak in $f" }"#;
    let input = "void f(void) { if if release p ? : ; }\nvoid g(void) { if if other ? : ; }\n";
    on_c(rules, input).gives(input, &["2:1 leak in g", "1:1 Undecided", "1:16 Unparsed", "2:16 Unparsed"]);
}

#[test]
fn what_a_refused_edit_would_have_dropped_is_rewritten() {
    let rules = "rule r { `square($x, $_)` => `$x * $x`; `old()` => `renewed()` }";
    let input = "int f(int *p) { return square(*p++, old()); }\n";
    on_c(rules, input).gives(&input.replace("old", "renewed"), &["1:24 Refused"]);
}

#[test]
fn a_statement_that_is_carried_over_can_still_be_deleted() {
    let rules = "rule r { `gone();` => [`tick();`, $root]; `gone()` => [] }";
    on_c(rules, "void f(void) {\n  gone();\n}\n").gives("void f(void) {\n  tick();\n}\n", &[]);
}

#[test]
fn a_type_that_declarators_share_is_reported_once() {
    on_c(r#"rule r { `size_t` => note "type" }"#, "size_t a, b;\n").gives("size_t a, b;\n", &["1:1 type"]);
}

#[test]
fn a_deletion_inside_a_copy_is_a_finding() {
    let rules = "rule r { block(..., $gone:`gone();`, ...) => $root[$gone := []] }";
    on_c(rules, "void f(void) {\n  a();\n  gone();\n}\n").gives("void f(void) {\n  a();\n}\n", &[]);
}
