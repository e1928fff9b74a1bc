//! Verification and the compiler driver, with CMake, Meson and ccache.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Project, RWC, Run, has_tool};

const CMAKE_HEADING: &str = "cmake_minimum_required(VERSION 3.20)\n";
const PROFILES: &str = "[profiles.cc]\nphases = [\"r.rw\"]\n[profiles.fc]\nphases = [\"r.rw\"]\n";
const C_PROGRAM: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 1234); }\n";
const FORTRAN_PROGRAM: &str = "use m\nprint '(i0)', get_number()\nend\n";
const FORTRAN_MODULE: &str = "module m\ncontains\ninteger function get_number()\nget_number = 1234\nend\nend\n";

fn create_project(tools: &[&str]) -> Option<Project> {
    tools.iter().all(|tool| has_tool(tool)).then(Project::empty)
}

#[track_caller]
fn run_script(project: &Project, script: &str) -> Run {
    project.shell(&format!("set -e; export CCACHE_DIR=$PWD/cache; {script}")).assert_exit_code(0)
}

fn apply_rule(project: &Project, rule: &str, paths: &str) -> Run {
    let mut command = project.command(RWC);
    let output = command.env_remove("CC").args(["apply", "-e", rule]).args(paths.split(' ')).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Run { status: output.status.code().unwrap(), stdout: output.stdout.into(), stderr }
}

fn format_rule(pattern: u32, replacement: u32) -> String {
    format!("language c, fortran;\nrule r {{ `{pattern}` => `{replacement}` }}\n")
}

/// ccache does not use its direct mode for a file that was modified just now.
fn write_old_file(project: &Project, path: &str, text: &str, age_in_seconds: u64) {
    project.write(path, text);
    let time = SystemTime::now() - Duration::from_secs(age_in_seconds);
    File::open(project.path(path)).unwrap().set_modified(time).unwrap();
}

/// A library of `a.c` and `b.c`, which get `a.h` only as a precompiled header, and `WIDE` from the build.
fn write_library(project: &Project) {
    let target = "add_library(c a.c b.c)\ntarget_precompile_headers(c PRIVATE pch/all.h)\n\
                  target_compile_definitions(c PRIVATE WIDE)\n";
    project.write("CMakeLists.txt", format!("{CMAKE_HEADING}project(p C)\n{target}"));
    project.write(
        "meson.build",
        "project('p', 'c')\nstatic_library('c', 'a.c', 'b.c', c_pch: 'pch/all.h', c_args: '-DWIDE')\n",
    );
    project.write("pch/all.h", "#include \"../a.h\"\n");
    let types = "#ifdef WIDE\ntypedef long count;\n#else\ntypedef int count;\n#endif\n";
    project.write("a.h", format!("#ifndef A_H\n#define A_H\n{types}int old_name(count), size_of(count);\n#endif\n"));
    project.write("a.c", "static int first;\nint run(count n) { return old_name(n) + size_of(n) + first; }\n");
    project.write("b.c", "static double second;\nint stop(void) { return second; }\n");
}

#[test]
fn edits_are_verified_with_precompiled_headers_and_unity_builds() {
    let cmake = "cmake -GNinja -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
    for (configure, is_unity_build) in [
        (cmake.to_owned(), false),
        (format!("{cmake} -DCMAKE_UNITY_BUILD=ON"), true),
        ("meson setup build".to_owned(), false),
        ("meson setup build --unity on".to_owned(), true),
    ] {
        for compiler in ["gcc", "clang"] {
            println!("CC={compiler} {configure}");
            let Some(project) = create_project(&[compiler, "cmake", "meson", "ninja"]) else { continue };
            write_library(&project);
            // The build leaves a precompiled header with the old text.
            run_script(&project, &format!("CC={compiler} {configure}; ninja -C build"));

            apply_rule(&project, "`size_of($v)` => `$v.size`", "a.c")
                .assert_exit_code(2)
                .assert_stderr_contains("the compiler rejects the result at a.c:2");
            apply_rule(&project, "`old_name` => `new_name`", "a.c a.h")
                .assert_exit_code(0)
                .assert_stderr_contains("2 checked by the compiler");
            apply_rule(&project, "`size_of($v)` where type($v) is `long` => `new_name($v)`", "a.c")
                .assert_exit_code(0)
                .assert_stderr_contains("1 checked by the compiler");
            apply_rule(&project, "`second` => `first`", "b.c").assert_exit_code(if is_unity_build { 2 } else { 0 });

            run_script(&project, "ninja -C build");
        }
    }
}

/// Builds with a rule that does not match, then with two that do. No other build may compile anything.
#[track_caller]
fn assert_rebuilds(project: &Project, configure: &str, build: &str, programs: &[&str]) {
    let configure = format!("CC='rwc cc' FC='rwc fc' {configure}");
    let list_objects = || run_script(project, "find build -name '*.o' -exec ls --full-time {} + | sort").stdout;
    project.write("rwc.toml", PROFILES);
    for (pattern, replacement, expected) in [(9999, 0, "1234\n"), (1234, 1, "1\n"), (1234, 2, "2\n")] {
        project.write("r.rw", format_rule(pattern, replacement));
        run_script(project, &format!("test -d build || {configure}; {build}"));
        for program in programs {
            run_script(project, program).assert_stdout_eq(expected);
        }
        let objects = list_objects();
        run_script(project, build);
        assert_eq!(objects, list_objects());
    }
}

fn write_programs(project: &Project) {
    project.write("a.c", C_PROGRAM);
    project.write("sub/p.f90", FORTRAN_PROGRAM);
    project.write("sub/m.f90", FORTRAN_MODULE);
    project.write("sub/extra.c", "int extra;\n");
    let targets = "add_executable(c a.c)\nadd_subdirectory(sub)\n";
    project.write("CMakeLists.txt", format!("{CMAKE_HEADING}project(p C Fortran)\n{targets}"));
    let mixed = "add_executable(mixed p.f90 m.f90 extra.c)\nset_target_properties(mixed PROPERTIES Fortran_MODULE_DIRECTORY m)\n";
    project.write("sub/CMakeLists.txt", format!("add_executable(f p.f90 m.f90)\n{mixed}"));
    project.write(
        "meson.build",
        "project('p', 'c', 'fortran')\nexecutable('c', 'a.c')\nexecutable('f', 'sub/p.f90', 'sub/m.f90')\n",
    );
}

#[test]
fn cmake_with_ninja_rebuilds_after_a_rule_changes() {
    let Some(project) = create_project(&["gcc", "gfortran", "cmake", "ninja"]) else { return };
    write_programs(&project);
    assert_rebuilds(
        &project,
        "cmake -GNinja -B build",
        "ninja -C build",
        &["build/c", "build/sub/f", "build/sub/mixed"],
    );
}

#[test]
fn cmake_with_make_rebuilds_after_a_rule_changes() {
    let Some(project) = create_project(&["gcc", "gfortran", "cmake", "make"]) else { return };
    write_programs(&project);
    let programs = ["build/c", "build/sub/f", "build/sub/mixed"];
    assert_rebuilds(&project, "cmake -G'Unix Makefiles' -B build", "make -j2 -C build", &programs);

    project.write("r.rw", format_rule(1234, 3));
    run_script(&project, "cmake -B build; make -C build");
    for program in programs {
        run_script(&project, program).assert_stdout_eq("3\n");
    }
}

#[test]
fn meson_rebuilds_after_a_rule_changes() {
    let Some(project) = create_project(&["gcc", "gfortran", "meson", "ninja"]) else { return };
    write_programs(&project);
    assert_rebuilds(&project, "meson setup build", "ninja -C build", &["build/c", "build/f"]);
}

#[test]
fn ccache_compiles_again_after_a_rule_or_a_profile_changes() {
    for mode in ["CCACHE_DIRECT=1", "CCACHE_NODIRECT=1", "CCACHE_DEPEND=1"] {
        let Some(project) = create_project(&["gcc", "ccache"]) else { return };
        let compile =
            format!("{mode} CCACHE_SLOPPINESS=include_file_ctime ccache ./rwc-cc -MD -c a.c; gcc a.o; ./a.out");
        run_script(&project, &format!("ln -s {RWC} rwc-cc"));
        write_old_file(&project, "a.c", C_PROGRAM, 100);
        write_old_file(&project, "rwc.toml", PROFILES, 100);
        for (pattern, replacement, expected) in
            [(9999, 0, "1234\n"), (1234, 1, "1\n"), (1234, 2, "2\n"), (1234, 1, "1\n")]
        {
            write_old_file(&project, "r.rw", &format_rule(pattern, replacement), 100 - u64::from(replacement));
            run_script(&project, &compile).assert_stdout_eq(expected);
        }
        run_script(&project, "ccache --print-stats | grep -cE '(direct|preprocessed)_cache_hit.1'")
            .assert_stdout_eq("1\n");

        write_old_file(&project, "rwc.toml", &PROFILES.replacen('\n', "\ncompile-flags = \"-g\"\n", 1), 50);
        run_script(&project, &format!("{compile}; grep -q debug_info a.o"));
    }
}

#[test]
fn a_new_file_in_a_directory_of_rules_causes_a_rebuild() {
    let Some(project) = create_project(&["gcc", "make", "ccache"]) else { return };
    write_old_file(&project, "a.c", C_PROGRAM, 100);
    write_old_file(&project, "rwc.toml", "[profiles.cc]\nphases = [\"rules\"]\n", 100);
    write_old_file(&project, "rules/first.rw", &format_rule(9999, 0), 100);
    project.write("Makefile", "CC = ccache ./rwc-cc\nCFLAGS = -MMD -MP\na: a.o\n-include a.d\n");
    let build = "CCACHE_SLOPPINESS=include_file_ctime make -s a; make -q a; ./a";
    run_script(&project, &format!("ln -s {RWC} rwc-cc; {build}")).assert_stdout_eq("1234\n");

    project.write("rules/second.rw", format_rule(1234, 5));

    run_script(&project, build).assert_stdout_eq("5\n");
}
