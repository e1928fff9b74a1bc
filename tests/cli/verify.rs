//! The compiler's check of results.

use crate::support::{Project, Run, has_tool};

const DATABASE: &str = r#"[{"directory": ".", "file": "a.c", "arguments": ["./trap", "-Iinclude", "-fplugin=x.so", "a.c"]},
                           {"directory": ".", "file": "b.c", "command": "./trap -I include -o b.o -c b.c"}]"#;

/// `None` without a compiler.
fn project() -> Option<Project> {
    let project = has_tool("cc").then(Project::empty)?;
    project.write("compile_commands.json", DATABASE);
    project.write("include/all.h", "#include \"../include/size.h\"\n");
    project.write("include/size.h", "int size(void);\nint spare(void);\n");
    project.write("a.c", "#include <all.h>\nint a(void) { return size(); }\n");
    project.write("b.c", "#include <all.h>\nint b(void) { return size(); }\n");
    Some(project)
}

fn apply(project: &Project, rule: &str, rest: &str) -> Run {
    project.rwc_with(["apply", "-e", rule].into_iter().chain(rest.split(' ')), "")
}

#[test]
fn a_change_to_several_files_is_checked_as_one_set() {
    let Some(project) = project() else { return };

    apply(&project, "`size` => `length`", ".").assert_exit_code(0).assert_stderr_contains("3 checked by the compiler");

    assert_eq!(project.read("include/size.h"), "int length(void);\nint spare(void);\n");
}

#[test]
fn a_header_is_checked_through_files_outside_the_run_and_only_the_culprit_is_refused() {
    let Some(project) = project() else { return };

    apply(&project, "`size` => `length`; `spare` => `unused`", "include")
        .assert_exit_code(2)
        .assert_stderr_contains("size.h:1:5")
        .assert_stderr_contains("a.c:2");

    assert_eq!(project.read("include/size.h"), "int size(void);\nint unused(void);\n");
}

#[test]
fn no_verify_turns_the_check_off() {
    let Some(project) = project() else { return };

    apply(&project, "`size()` => `length()`", "a.c").assert_exit_code(2).assert_stderr_contains("implicit declaration");
    apply(&project, "`size()` => `length()`", "--no-verify a.c").assert_exit_code(0);

    assert_eq!(project.read("a.c"), "#include <all.h>\nint a(void) { return length(); }\n");
}

#[test]
fn an_old_error_refuses_nothing_and_a_file_that_cannot_be_compiled_is_not_counted() {
    let Some(project) = project() else { return };
    project.write("a.c", "int a(void) { return missing + 1; }\n");
    project.write("b.c", "#include \"missing.h\"\nint b(void) { return 1; }\n");

    apply(&project, "`1` => `2`", "a.c b.c")
        .assert_exit_code(0)
        .assert_stderr_contains("2 rewrites in 2 files, 1 checked")
        .assert_stderr_contains("b.c:2:22: warning: 1 edit not verified: the compiler stops in b.c");
}

#[test]
fn of_a_strategy_only_the_faulty_edit_is_refused() {
    let Some(project) = project() else { return };
    project.write("r.rw", "language c;\nrule r { `get($p)` => `*$p` }\nstrategy main = pass(r);\n");
    project.write("a.c", "int a(int *p, int n) { return get(p) + get(n); }\n");

    project.rwc("apply r.rw a.c").assert_exit_code(2).assert_stderr_contains("a.c:1:40");

    assert_eq!(project.read("a.c"), "int a(int *p, int n) { return *p + get(n); }\n");
}

#[test]
fn without_a_compiler_nothing_is_written() {
    let Some(project) = project() else { return };

    project
        .shell("CC=no-such-compiler rwc apply -e '`size()` => `1`' a.c")
        .assert_exit_code(2)
        .assert_stderr_contains("--no-verify");

    assert_eq!(project.read("a.c"), "#include <all.h>\nint a(void) { return size(); }\n");
}

#[test]
fn fortran_is_checked_against_the_new_modules() {
    let Some(project) = has_tool("gfortran").then(Project::empty) else { return };
    project.write(
        "a.f90",
        "program a\n  use m\n  implicit none\n  print *, old, twice(old)\n  print *, twice('x')\nend\n",
    );
    project.write("m.f90", "module m\n  integer :: old\nend module\n");

    apply(&project, "`old` => `new`; `twice($x)` => `2*$x`", "--verify .")
        .assert_exit_code(2)
        .assert_stderr_contains("a.f90:5:12");

    assert_eq!(
        project.read("a.f90"),
        "program a\n  use m\n  implicit none\n  print *, new, 2*new\n  print *, twice('x')\nend\n"
    );
    assert!(!project.path("m.mod").exists());
}

#[test]
fn cpp_is_checked_with_the_flags_of_the_database_and_through_its_headers() {
    let Some(project) = has_tool("c++").then(Project::empty) else { return };
    project.write(
        "compile_commands.json",
        r#"[{"directory": ".", "file": "a.cpp", "command": "c++ -std=c++20 -DGRID -c a.cpp"}]"#,
    );
    project.write("a.cpp", "#include \"grid.hpp\"\nbool a(Grid g, List l) { return is_empty(g) || l.size() == 0; }\n");
    let header = "#ifdef GRID\nstruct Grid { int size(); };\n#endif\nstruct List { int size(); bool empty(); };\n\
                  template <class T> bool is_empty(T t) { return t.size() == 0; }\n";
    project.write("grid.hpp", header);

    let run = apply(&project, "`$v.size() == 0` => `$v.empty()`", ".").assert_exit_code(2);

    run.assert_stderr_contains("grid.hpp:5:48: refused").assert_stderr_contains("1 checked by the compiler");
    assert_eq!(project.read("grid.hpp"), header);
    let without_compiler = project.shell("CXX=no-such-compiler rwc apply -e '`l.empty()` => `true`' a.cpp");
    without_compiler.assert_exit_code(2).assert_stderr_contains("$CXX");
}

#[test]
fn each_edit_that_the_compiler_did_not_see_is_a_warning() {
    let Some(project) = project() else { return };
    project.write("a.c", "#ifdef OTHER\nint a = 1;\n#else\nint a = 1;\n#endif\nint b = 1;\n");
    project.write("unlisted.c", "int c = 1, d = 1;\n");

    let run = apply(&project, "`1` => `2`", ".").assert_exit_code(0);

    run.assert_stderr_contains("a.c:2:9: warning: 1 edit not verified: the compiler skips this `#if` branch")
        .assert_stderr_contains("unlisted.c:1:9: warning: 2 edits not verified: no command")
        .assert_stderr_contains("5 rewrites in 2 files, 2 checked by the compiler");
    project.write("t.term", "f(a)\n");
    apply(&project, "a => b", "--verify t.term").assert_stderr_contains("there is no compiler for the language term");
}
