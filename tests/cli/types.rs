//! The types of C expressions, with the compiler as the judge.

use crate::support::{Project, has_tool};

#[test]
fn the_compiler_agrees_with_every_type() {
    if !has_tool("gcc") {
        return;
    }
    let project = Project::empty();
    project.write("t.c", include_str!("../data/expressions.c"));
    let rule = "`probe($all...);` => for $e in $all { \
                `{ ${type($e)} *p; _Static_assert(__builtin_types_compatible_p(__typeof__($e), __typeof__(*p)), \"\"); }` }";

    project.rwc_with(["apply", "-e", rule, "t.c"], "").assert_exit_code(0);

    assert!(!project.read("t.c").to_string().contains("probe("));
    project.shell("gcc -fsyntax-only -w t.c").assert_exit_code(0);
}

#[test]
fn the_flags_of_a_compilation_database_settle_what_headers_leave_open() {
    if !has_tool("cc") {
        return;
    }
    let project = Project::empty();
    project.write(
        "include/a.h",
        "#define DECLARE(n) extern long n##_total;\nDECLARE(use)\n#ifdef WIDE\n#define T long\n#else\n#define T int\n#endif\nT n;\n",
    );
    project.write("t.c", "#include <a.h>\nvoid t(void) { f(use_total); f(n); }\n");
    project.write(
        "build/compile_commands.json",
        r#"[{"directory": ".", "file": "../t.c", "command": "cc -DWIDE -I../include -c ../t.c"}]"#,
    );

    project
        .rwc_with(["apply", "--no-verify", "-e", "`f($x)` where type($x) is `long` => `g($x)`", "t.c"], "")
        .assert_exit_code(0);

    assert_eq!(project.read("t.c"), "#include <a.h>\nvoid t(void) { g(use_total); g(n); }\n");
}

#[test]
fn response_files_and_forced_headers_count() {
    if !has_tool("cc") {
        return;
    }
    let project = Project::empty();
    project.write("forced.h", "#define LOOSE 1+2\n#ifdef WIDE\nlong n;\n#else\nint n;\n#endif\n");
    project.write("t.c", "int t(void) { return twice(n, LOOSE); }\n");
    project.write("build/flags", "-Wp,-DWIDE -include ../forced.h");
    project.write("build/compile_commands.json", r#"[{"directory": ".", "file": "../t.c", "command": "cc @flags"}]"#);

    project
        .rwc_with(["apply", "-e", "`twice($n, $x)` where type($n) is `long` => `2 * $x`", "t.c"], "")
        .assert_exit_code(0);

    assert_eq!(project.read("t.c"), "int t(void) { return 2 * (LOOSE); }\n");
}

#[test]
fn a_database_that_cannot_be_read_is_named() {
    let project = Project::empty();
    project.write("t.c", "#include <a.h>\nvoid t(void) { f(n); }\n");
    project.write("compile_commands.json", "[{");

    let run = project.rwc_with(["check", "-e", "`f($x)` where is_integer($x) => note \"n\"", "t.c"], "");

    run.assert_stderr_contains("it is not a compilation database");
}
