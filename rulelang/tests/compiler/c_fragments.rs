//! What fragments mean where a language has bodies without braces, and specifiers.

use crate::rewrite;

fn on_c(arms: &str, source: &str) -> String {
    rewrite(&format!("language c; rule r {{ {arms} }}"), source)
}

#[test]
fn a_body_matches_with_braces_and_without() {
    let source = "void t(void) { if (a) f(); if (b) { f(); } if (c) { f(); g(); } }";
    for pattern in ["`if ($c) f();`", "`if ($c) { f(); }`", "branch($c, `f();`, none)", "`if ($c) ${statement(_)}`"] {
        assert_eq!(
            on_c(&format!("{pattern} => `h($c);`"), source),
            "void t(void) { h(a); h(b); if (c) { f(); g(); } }"
        );
    }
}

#[test]
fn a_guard_sees_the_statement_of_a_body_and_never_its_wrapper() {
    let arm = "`if ($c) $s` where not $s is `return;` => `h($c);`";
    assert_eq!(on_c(arm, "void t(void) { if (a) return; if (b) f(); }"), "void t(void) { if (a) return; h(b); }");
}

#[test]
fn specifiers_that_a_pattern_does_not_mention_survive() {
    let source = "static inline int f(void);";
    assert_eq!(on_c("`int f(void);` => `long f(void);`", source), "static inline long f(void);");
    assert_eq!(on_c("`inline int f(void);` => `int f(void);`", source), "static int f(void);");
    assert_eq!(
        on_c("`inline static int f(void);` => `inline static long f(void);`", source),
        "static inline long f(void);"
    );
    assert_eq!(on_c("`int f(void);` => `static long f(void);`", source), "static inline long f(void);");
    assert_eq!(on_c("`int f(void);` => `static int f(void);`", "inline int f(void);"), "inline static int f(void);");
    assert_eq!(on_c("`extern int f(void);` => `long f(void);`", source), source);
}

#[test]
fn specifiers_survive_whichever_alternative_matched() {
    let arm = "`register int $x;` | `short $x;` => `long $x;`";
    assert_eq!(
        on_c(arm, "void t(void) { register int a; register short b; }"),
        "void t(void) { long a; register long b; }"
    );
}

#[test]
fn specifiers_go_to_the_declaration_of_the_same_name() {
    let source = "void t(void) { static int n = 1; }";
    assert_eq!(
        on_c("`int $x = $v;` => [`int spare;`, `long $x = $v;`]", source),
        "void t(void) { int spare; static long n = 1; }"
    );
    assert_eq!(on_c("`int n = $v;` => `int m = $v;`", source), "void t(void) { static int m = 1; }");
    assert_eq!(
        on_c("$d:variable(...) => match $d { `int $x = $v;` => `long $x = $v;` }", source),
        "void t(void) { static long n = 1; }"
    );
}

#[test]
fn a_run_stands_for_optional_parts() {
    let arm = "`for (...; ...; ...) $body` => `loop();`";
    assert_eq!(
        on_c(arm, "void t(int i) { for (;;) f(); for (i = 0; i < 2; i++) {} }"),
        "void t(int i) { loop(); loop(); }"
    );
}

#[test]
fn a_fragment_in_the_place_of_a_type_is_a_type() {
    assert_eq!(on_c("variable(_, `row[2]`, $x, _) => `pair $x;`", "row a[2]; row b[3];"), "pair a; row b[3];");
}
