//! What lies below a limit is rewritten, and what lies past one is refused, with little memory and the source unchanged.

use std::fs::File;

use crate::support::{OLD, Project, Run};

const CALL: &str = "language c, cpp, fortran, ir;\nrule r { `old($x)` => `renewed($x)` }\n";
/// `doubled($x, N)` has 2^N copies of `$x`.
const DOUBLED: &str = "fn doubled($x, $n) = if $n == 0 { $x } else { doubled(`$x + $x`, $n - 1) };";

fn apply(project: &Project, rules: &str, (path, source): (&str, &str)) -> Run {
    const MOST_KIBIBYTES: usize = 4 << 20;
    project.write("r.rw", rules);
    project.write(path, source);
    project.shell(&format!("ulimit -v {MOST_KIBIBYTES}; rwc apply r.rw {path}"))
}

#[test]
fn long_chains_and_initialisers_are_rewritten() {
    let chain = format!("int f(int x) {{\n{}{{ old(0); }}\n}}\n", "if (x) { x++; } else\n".repeat(10_000));
    let elements = format!("int v[] = {{\n{}old(0) }};\n", "1,\n".repeat(100_000));
    let sources = [
        ("chain.c", chain.clone()),
        ("chain.cpp", chain.clone()),
        ("chain.ir", chain.replace("int f(int x)", "unit main()").replace("x++", "x")),
        ("chain.f90", format!("if (x) then\n{}y = old(0)\nend if\nend\n", "else if (x) then\n".repeat(10_000))),
        ("elements.c", elements.clone()),
        ("elements.cpp", elements),
        ("elements.f90", format!("v = [ &\n{}old(0)]\nend\n", "1, &\n".repeat(100_000))),
    ];
    let project = Project::empty();
    for (path, source) in sources {
        apply(&project, CALL, (path, &source)).assert_exit_code(0);
        assert!(project.read(path) == source.replace("old", "renewed"), "{path}");
    }
}

#[test]
fn code_that_is_nested_too_deeply_is_refused() {
    let source = format!("int v = {}old(0){};\n", "(".repeat(100_000), ")".repeat(100_000));
    for path in ["t.c", "t.cpp"] {
        apply(&Project::empty(), CALL, (path, &source))
            .assert_exit_code(2)
            .assert_stderr_contains("nested more than 2000 levels deep");
    }
}

#[test]
fn a_rule_whose_values_grow_without_end_fails() {
    let (project, long) = (Project::empty(), format!("let $s = \"{}\" in", "-".repeat(100_000)));
    let runaways = [
        ("fn f($s) = f(\"$s$s\");", "f(\"ab\")".to_owned(), "too"),
        ("fn f($list) = f([$list, $list]);", "f([$x])".into(), "too many steps"),
        ("fn f($n) = f($n + 1);", "f(0)".into(), "see that its recursion ends"),
        ("", "for $i in range(0, 1000000) { range(0, 1000000) }".into(), "too many steps"),
        ("", format!("{long} replace($s, \"\", $s)"), "too large"),
        ("", format!("{long} join(range(0, 100000), $s)"), "too large"),
        (DOUBLED, "doubled($x, 60)".into(), "too large"),
        (DOUBLED, format!("{long} doubled(quote($s), 18)"), "too large"),
        (DOUBLED, "warn \"${doubled($x, 60)}\"".into(), "too large"),
        (DOUBLED, "if pure(doubled($x, 60)) { 1 } else { 2 }".into(), "too large"),
        (DOUBLED, "type(doubled($x, 60))".into(), "too large"),
    ];
    for (functions, result, cause) in runaways {
        let rules = format!("language c;\n{functions}\nrule r {{ `old($x)` => {result} }}\n");
        apply(&project, &rules, ("t.c", OLD))
            .assert_exit_code(2)
            .assert_stderr_contains("t.c:1:16: error: ")
            .assert_stderr_contains("`r`")
            .assert_stderr_contains(cause);
        assert_eq!(project.read("t.c"), OLD);
    }
}

#[test]
fn a_strategy_that_doubles_the_code_is_stopped() {
    let (project, source) = (Project::empty(), format!("int v = old(\"{}\");\n", "-".repeat(1000)));
    let rules = "language c;\nrule r { `old($x)` => `old($x + $x)` }\nstrategy main = repeat(pass(r));\n";
    apply(&project, rules, ("t.c", &source)).assert_exit_code(2).assert_stderr_contains("rule `r` goes on rewriting");
    assert_eq!(project.read("t.c"), source);
}

#[test]
fn macros_that_double_at_each_step_are_not_expanded() {
    let macros: String = (0..100).map(|level| format!("#define M{}(x) M{level}(M{level}(x))\n", level + 1)).collect();
    let (project, source) = (Project::empty(), format!("#define M0(x) (x + x)\n{macros}int v = old(M100(1));\n"));
    apply(&project, CALL, ("t.c", &source)).assert_exit_code(0);
    assert_eq!(project.read("t.c"), source.replace("old", "renewed"));
}

#[test]
fn no_kind_of_file_is_read_past_its_limit() {
    let project = Project::with_sources(&["a.c"]);
    for path in ["huge.c", "huge.rw", "huge.json"] {
        File::create(project.path(path)).unwrap().set_len(4 << 30).unwrap();
    }
    for arguments in [
        "check r.rw huge.c",
        "check huge.rw a.c",
        "check --config huge.json r.rw a.c",
        "check r.rw --files-from huge.json",
        "import huge.json --into a.c",
    ] {
        project.rwc(arguments).assert_exit_code(2).assert_stderr_contains("larger than the limit");
    }
}
