//! `std:openmp/lower`, with the real compiler and libgomp.

use crate::support::{Project, has_tool};

const PRINTED: &str = "4000 8000 16000 610\n115 7 205 -1 360 193 1 1\n001122001 222111000 -1 4\ncopies 363 3 5\n";

#[test]
fn a_lowered_program_prints_what_it_does_with_gccs_own_openmp() {
    if !has_tool("gcc") {
        return;
    }
    let project = Project::empty();
    project.write("main.c", include_str!("openmp.c"));
    for build in [
        "gcc -fopenmp main.c",
        "rwc cc --rwc-rules=std:openmp/lower -std=c99 -O2 -Wall -Wextra -Werror main.c -lgomp",
        "rwc apply std:openmp/lower main.c && gcc main.c -lgomp",
    ] {
        let run = "OMP_NUM_THREADS=4 OMP_DYNAMIC=false OMP_WAIT_POLICY=passive ./a.out";
        project.shell(&format!("rm -f a.out && {build} && {run}")).assert_exit_code(0).assert_stdout_eq(PRINTED);
    }
}

#[test]
fn directives_that_headers_hide_are_errors() {
    let project = Project::empty();
    project.write("wait.h", "static void wait_for_all(void) {\n#pragma omp barrier\n}\n");
    project.write(
        "macros.h",
        "#define DO(x) _Pragma(#x)\n#define TEAM DO(omp parallel)\n#define QUIET DO(GCC novector)\n",
    );
    project.write("team.h", "#include \"macros.h\"\nstatic void team(void) {\n    TEAM work();\n}\n");
    project.write("off.h", "#if 0\n#pragma omp barrier\n#endif\n/* TEAM */\n");
    let check = |text: &str| {
        project.write("main.c", text);
        project.shell("rwc check --format short std:openmp/lower main.c >&2")
    };
    check("#include \"wait.h\"\n")
        .assert_exit_code(1)
        .assert_stderr_contains("main.c:1:1: error[unsupported]: the directive at wait.h:2");
    check("#include \"team.h\"\n")
        .assert_exit_code(1)
        .assert_stderr_contains("main.c:1:1: error[unsupported]: the directive at team.h:3");
    check("#include \"macros.h\"\nvoid f(void) {\n    TEAM;\n}\n")
        .assert_exit_code(1)
        .assert_stderr_contains("main.c:3:5: error");
    check("#include \"macros.h\"\nvoid f(void) {\n    DO(omp\n barrier);\n}\n")
        .assert_exit_code(1)
        .assert_stderr_contains("main.c:3:5: error");
    check("#include \"macros.h\"\n#include \"off.h\"\nvoid f(void) {\n    QUIET;\n}\n").assert_exit_code(0);
}

#[test]
fn parse_reads_the_pragmas_of_the_rules_that_it_is_given() {
    let project = Project::empty();
    project.write("r.rw", "language c;\npragma flush = \"acme\" \"flush\" size:int;\n");
    project.write("a.c", "#pragma acme flush 8\n");
    project.shell("rwc parse --pragmas r.rw a.c").assert_exit_code(0).assert_stdout_eq("flush(size(8))\n");
}
