//! `rwc lint`

use crate::support::{NEW, OLD, Project, RENAME, REPOSITORY};

/// The messages of one lint on C rule files with these items.
fn messages(lint: &str, files: &[&str]) -> Vec<String> {
    let project = Project::empty();
    for (number, items) in files.iter().enumerate() {
        project.write(format!("rules/{number}.rw"), format!("language c;\n{items}\n"));
    }
    let records = project.rwc("lint rules --guarded --format json").assert_exit_code(1).records();
    records
        .iter()
        .filter(|record| record["rule"] == lint)
        .map(|record| record["message"].as_str().unwrap().into())
        .collect()
}

#[test]
fn an_arm_is_shadowed_only_if_an_earlier_one_takes_all_its_matches() {
    let cases = [
        ("`f($x)`", "`f(1)`", true),
        ("`f(1)`", "`f($x)`", false),
        ("`f(...)`", "`f($x, $rest...)` where pure($x)", true),
        ("`f($x)` where pure($x)", "`f(1)`", false),
        ("`f($x, $x)`", "`f($y, $z)`", false),
        ("`f($x, $x)`", "`f(${$y:integer}, $y)`", true),
        ("`f($x, $rest...)`", "`f(...)`", false),
        ("`f(${1 | 2})`", "`f(2)` | `f(1)`", true),
        ("`f(1)`", "`f(${2 | 1})`", false),
        ("`f(${!1})`", "`f(2)`", true),
        ("`f(${!1})`", "`f($x)`", false),
        ("`f(${any(1)})`", "`f(g(1))`", true),
        ("`if ($c) $s`", "`if (x) return;`", true),
        ("`if ($c) $s`", "`if (x) return; else y();`", false),
        ("`f(); g($x);`", "`f(); g(1); h();`", true),
        ("`f(); g(); h();`", "`f(); g();`", false),
    ];
    for (earlier, later, is_shadowed) in cases {
        let found = messages("shadowed_arm", &[&format!("rule r {{ {earlier} => []; {later} => [] }}")]);
        assert_eq!(found.len(), usize::from(is_shadowed), "{earlier}; {later}");
    }
}

#[test]
fn an_earlier_rule_shadows_rewrites_but_not_reports() {
    let count = |items| messages("shadowed_arm", &[items]).len();
    assert_eq!(count("rule a { `f($x)` => `1` } rule b { `f(1)` => `2` }"), 1);
    assert_eq!(count("rule a { `f($x)` => `1` } rule b { `f(1)` => note \"\" }"), 0);
    assert_eq!(count("rule a { `f($x)` => note \"\" } rule b { `f(1)` => `2` }"), 0);
    assert_eq!(count("strategy main = pass(b | a); rule a { `f($x)` => `1` } rule b { `f(1)` => `2` }"), 0);
}

#[test]
fn a_collision_comes_with_code_on_which_it_happens() {
    let cases = [
        ("`f($x, 1)` => `g($x)`", "`f(h($y), $z)` => `$y`", "f(h(a), 1)"),
        ("`f($x, $x)` => `0`", "`f(g($y), $z)` => `1`", "f(g(a), g(a))"),
        ("`f(..., 0, ...)` => `0`", "`f(1, $x, 2)` => `1`", "f(1, 0, 2)"),
        ("`f($x)` where $x is `g()` => `0`", "`f($x)` => `1`", "f(g())"),
        ("`f(); g($x);` => `one();`", "`g(1); h();` => `two();`", "f(); g(1); h();"),
    ];
    for (one, other, witness) in cases {
        let [one, other] = [("a", one), ("b", other)].map(|(name, arm)| format!("rule {name} {{ {arm} }}"));
        let found = messages("collision", &[&one, &other]);
        assert!(matches!(&found[..], [only] if only.starts_with(&format!("on `{witness}`"))), "{found:?}");

        let project = Project::empty();
        project.write("rules/a.rw", format!("language c; {one}"));
        project.write("rules/b.rw", format!("language c; {other}"));
        project.write("a.c", format!("void t(void) {{ {witness}; }}"));
        project.rwc("check rules a.c").assert_stderr_contains("so neither is applied");
    }
}

#[test]
fn rules_that_agree_or_never_meet_do_not_collide() {
    let count = |lint, other: &str| messages(lint, &["rule a { `f($x, 1)` => `g($x)` }", other]).len();
    assert_eq!(count("collision", "rule b { `f(0, $y)` => `g(0)` }"), 0);
    assert_eq!(count("collision", "rule b { `f($x, ${!1})` => `0` }"), 0);
    assert_eq!(count("collision", "rule b { `f($x, $y)` => note \"\" }"), 0);
    assert_eq!(count("collision", "opt_in; rule b { `f($x, $y)` => `0` }"), 0);
    let guarded = "rule b { `f($x, $y)` where not pure($x) => `0` }";
    assert_eq!([count("collision", guarded), count("guarded_collision", guarded)], [0, 1]);
}

#[test]
fn a_rule_is_tested_if_a_case_depends_on_it() {
    let project = Project::empty();
    project.write("r.rw", format!("{RENAME}rule idle {{ `never()` => `0` }}\n"));
    project.write("r.tests/one.in.c", OLD);
    project.write("r.tests/one.out.c", NEW);
    let expected = "r.rw:4:6: warning[untested_rule]: no golden test depends on `idle`; add a case to r.tests\n";
    project.rwc("lint r.rw --format short").assert_exit_code(1).assert_stdout_eq(expected);

    project
        .write("s.rw", "language term; strategy main = innermost(one | two); rule one { a => b } rule two { b => c }");
    project.write("s.tests/one.in.term", "f(a)");
    project.rwc("lint s.rw").assert_exit_code(0);
}

#[test]
fn the_built_in_packs_are_clean() {
    Project::empty()
        .rwc_with(["lint", "--format", "short", &format!("{REPOSITORY}/rules")], "")
        .assert_stdout_eq("")
        .assert_exit_code(0);
}
