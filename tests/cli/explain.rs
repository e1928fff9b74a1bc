//! `rwc explain`

use crate::support::{Project, Run};

/// Explains the rule `r` at the line of a function's body that holds `marker`.
fn explain(items: &str, body: &str, marker: &str) -> Run {
    let (project, source) = (Project::empty(), format!("void t(int a, int b) {{\n{body}\n}}\n"));
    project.write("r.rw", format!("language c;\n{items}\n"));
    project.write("a.c", &source);
    let line = source.lines().position(|line| line.contains(marker)).unwrap() + 1;
    project.rwc(&format!("explain r a.c:{line} --rules r.rw"))
}

/// Each marked piece of code with its label, as `code: label`.
fn marks(run: &Run) -> Vec<String> {
    let text = run.stdout.to_string();
    let lines: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
    let mark = |pair: &[Vec<char>]| {
        let start = pair[1].iter().position(|&one| one != ' ').filter(|&start| pair[1][start] == '^')?;
        let end = start + pair[1][start..].iter().take_while(|&&one| one == '^').count();
        Some(format!("{}:{}", String::from_iter(&pair[0][start..end]), String::from_iter(&pair[1][end..])))
    };
    lines.windows(2).filter_map(mark).collect()
}

#[track_caller]
fn assert_prints(run: &Run, parts: &[&str]) {
    assert!(parts.iter().all(|part| run.stdout.to_string().contains(part)), "{}{}", run.stdout, run.stderr);
}

#[test]
fn the_first_part_that_fails_is_marked_in_the_rule_and_in_the_source() {
    let cases: [(&str, &str, &[&str]); 9] = [
        ("`f($x, 0, 1)`", "g(1); /* é */ f(a, 2, 3);", &["0: this part fails", "2: on this"]),
        ("`f($x, $x)`", "f(a, b);", &["$x: $x is already `a`", "b: but this differs"]),
        ("`f($x, $y)`", "g(f(a));", &["$y: nothing matches this part", "f(a): in this, or after it"]),
        ("`f($x)`", "f(a, b, 3);", &["`f($x)`: this has no room for more", "b, 3: but there is this"]),
        ("`g(1)` | `f(1)`", "f(2);", &["1: this part fails", "2: on this"]),
        ("call(\"f\", !integer)", "f(2);", &["!integer: this part fails", "2: on this"]),
        ("`f(${small})`", "f(2);", &["small: in this named pattern", "0 | 1: this part fails", "2: on this"]),
        ("`f($x); g($x);`", "f(a);\ng(b);", &["$x: $x is already `a`", "b: but this differs"]),
        ("`while ($c) $s`", "f(a);", &["`while ($c) $s`: nothing here is of this kind"]),
    ];
    for (pattern, body, expected) in cases {
        let run = explain(&format!("pattern small = 0 | 1;\nrule r {{ {pattern} => note \"\" }}"), body, "f(")
            .assert_exit_code(1);
        assert_eq!(marks(&run), expected, "{}", run.stdout);
    }
}

#[test]
fn the_condition_that_is_false_is_marked_with_its_values() {
    let rule = "rule r { `f($xs...)` where pure($xs) and $xs is [$first, ...] and len($xs) > 2 => `0` }";
    let run = explain(rule, "f(a,\n  b);", " b);").assert_exit_code(1);
    assert_eq!(marks(&run), ["f(a,:", "len($xs) > 2: this is false"]);
    assert_prints(&run, &["$xs = `a, b`", "$first = `a`", "len($xs) = `2`"]);
}

#[test]
fn an_undecided_guard_has_its_reason_and_blocks_later_arms() {
    let run = explain("rule r { `f($x)` where pure($x) and int($x) > 1 => `0`; `f($x)` => `1` }", "f(a);", "f(")
        .assert_exit_code(1);
    assert_prints(
        &run,
        &["Arm 1 matches, but its guard is undecided", "^ `a` is not an integer", "Arm 2 matches, but an earlier arm"],
    );
}

#[test]
fn a_match_that_comes_to_nothing_says_why() {
    let cases = [
        ("rule r { `f($x)` => `$x + $x` }", "b = f(a++);", "the edit is refused"),
        ("atomic rule r { `f($x)` => `$x + $x` }", "b = f(a);\nb = f(a++);", "falls with another one"),
        ("rule first { `f($x)` => `1` } rule r { `f($x)` => `2` }", "f(a);", "`first` rewrites this"),
        ("rule r { `f($x)` => `2` } rule outer { `g($x)` => `1` }", "g(f(a));", "an outer rewrite does not carry"),
        ("rule r { `f($x)` => `2` }", "f(a); // rwc: ignore r", "comment keeps it away"),
        ("rule r { `f($x)` => $root }", "f(a);", "its result is the code that is there"),
        ("rule r { `f($x)` => `2` }", "if f(a) ? ;", "could not be parsed"),
        ("rule r { `f($x)` => `2` }", "// f(a);", "no code at this place"),
    ];
    for (items, body, reason) in cases {
        assert_prints(&explain(items, body, "f(").assert_exit_code(1), &["`r` does not fire", reason]);
    }
}

#[test]
fn a_step_of_a_traversal_is_not_denied() {
    let items = "strategy main = innermost(r | last); rule r { `f($x)` => `g($x)` } rule last { `g($x)` => `0` }";
    assert_prints(&explain(items, "b = f(a);", "f("), &["`r` may fire", "listed under `last`"]);
}

#[test]
fn rules_are_found_by_name_or_by_path() {
    let project = Project::with_sources(&["a.c"]);
    project.rwc("explain rename a.c:1").assert_exit_code(2).assert_stderr_contains("--rules");
    assert_prints(
        &project.rwc("explain r.rw a.c:1").assert_exit_code(0),
        &["`rename` fires here (r.rw:3:6)", "$x = `1`", "becomes `renewed(1)`"],
    );
    project.rwc("explain r.rw a.c:1:17").assert_exit_code(0);
    project.rwc("explain r.rw a.c:1:6").assert_exit_code(1);
    project.rwc("explain r.rw a.c:9").assert_exit_code(2).assert_stderr_contains("ends before line 9");
    project.rwc("explain r.rw a.c").assert_exit_code(2).assert_stderr_contains("main.c:12");
    project.write("rwc.toml", "rules = [\"r.rw\"]\nskip = [\"rename\"]\n");
    assert_prints(&project.rwc("explain rename a.c:1").assert_exit_code(1), &["`skip` in rwc.toml"]);
    project
        .rwc("explain other a.c:1 --no-config -r r.rw")
        .assert_exit_code(2)
        .assert_stderr_contains("no rule `other`");
}
