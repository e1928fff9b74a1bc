//! The commands that only print.

use bstr::ByteSlice;

use crate::support::{NEW, OLD, Project};

#[test]
fn search_takes_a_pattern_or_a_bare_fragment() {
    let project = Project::with_sources(&["a.c"]);
    project.write("b.c", "int f(int n) {\r\n  return old(n) + old(\r\n    2);\r\n}\r\n");
    let search = |arguments: &[&str]| project.rwc_with(["search"].iter().chain(arguments), "");
    search(&["old($x)"]).assert_exit_code(0).assert_stdout_eq(
        "a.c:1:16:void t(void) { old(1); }\nb.c:2:10:  return old(n) + old(\nb.c:2:19:  return old(n) + old(\n",
    );
    search(&["`old($x)` where $x is integer", "--count"]).assert_exit_code(0).assert_stdout_eq("a.c:1\nb.c:1\n");
    search(&["return(_)", "--files-with-matches", "a.c", "b.c"]).assert_exit_code(0).assert_stdout_eq("b.c\n");
    search(&["nothing()"]).assert_exit_code(1).assert_stdout_eq("");
    search(&["`old(`"]).assert_exit_code(2).assert_stderr_contains("PATTERN:1");
    project.write("c.term", "old(x)");
    search(&["old($x)"]).assert_exit_code(2).assert_stderr_contains("several languages (c, term)");
    search(&["old($x)", "--language", "term"]).assert_exit_code(0).assert_stdout_eq("c.term:1:1:old(x)\n");
}

#[test]
fn options_may_stand_before_or_after_the_paths() {
    let arms = "`old($x)` => `renewed($x)`";
    for arguments in [["--language", "c", "-e", arms, "a.c"], ["a.c", "-e", arms, "--language", "c"]] {
        let project = Project::with_sources(&["a.c"]);
        project.rwc_with(["apply"].iter().chain(&arguments), "").assert_exit_code(0);
        assert_eq!(project.read("a.c"), NEW);
    }
}

#[test]
fn parse_breaks_only_terms_that_are_too_long() {
    let (project, long) = (Project::empty(), "x".repeat(60));
    project.write("t.term", format!("f(a,  g(1))\ntop(h({long}, {long}), k(b))"));
    project
        .rwc("parse t.term")
        .assert_exit_code(0)
        .assert_stdout_eq(&format!("f(a, g(1))\ntop(\n  h(\n    {long},\n    {long}),\n  k(b))\n"));
    project.write("broken.term", "f(a,\n  )(");
    project.rwc("parse broken.term").assert_exit_code(2).assert_stderr_contains("broken.term:2:");
}

#[test]
fn parse_counts_the_bytes_that_it_cannot_read() {
    let (project, nonsense) = (Project::with_sources(&["a.c"]), "if if old 1 ? : ;");
    let broken = format!("void f(void) {{ {nonsense} }}\n");
    project.write("b.c", &broken);
    let statistics = &project.rwc("parse --stats .").assert_exit_code(0).records()[0];
    assert_eq!([&statistics["files"], &statistics["bytes"]], [2, OLD.len() + broken.len()]);
    assert_eq!(statistics["files_with_unparsed"], 1);
    assert!((1..=nonsense.len() as u64).contains(&statistics["unparsed_bytes"].as_u64().unwrap()));
}

#[test]
fn rules_lists_files_with_their_rules() {
    let project = Project::with_sources(&[]);
    project.write("port.rw", "language c, term;\nopt_in;\nrule nothing { _ => $root }\n");
    project
        .rwc("rules .")
        .assert_stdout_eq("./port.rw (c, term, opt-in)\n  nothing\n./r.rw (c)\n  rename  Use the new name.\n");
    assert!(project.rwc("rules").assert_exit_code(0).stdout.contains_str("std:c/hazards.rw (c)\n"));
}

#[test]
fn completions_and_the_man_page_know_the_options() {
    let project = Project::empty();
    assert!(project.rwc("completions bash").assert_exit_code(0).stdout.contains_str("--changed-since"));
    assert!(project.rwc("man").assert_exit_code(0).stdout.contains_str(r"\-\-changed\-since"));
}
