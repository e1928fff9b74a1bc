//! `rwc cc` and `rwc fc`, with the real compilers. Where it can, a test compares with what they do on their own.

use crate::support::{Project, REPOSITORY, RWC, Run, has_tool};

/// It adds lines, so that those after it must be renumbered.
const RULES: &str = "language c, fortran;
language c { rule grow { `old($x);` => `renewed($x);\nrenewed(0);` } }
language fortran { rule grow { `call old($x)` => `call renewed($x)\ncall renewed(0)` } }
";
const MAIN: &str = r#"#include <stdio.h>
#include "own.h"
void old(int), renewed(int);
int main(void) {
    old(OWN);
#if 0
    old(2);
#endif
    printf("%s:%d %s\n", __FILE__, __LINE__, header());
}
"#;
const OTHER: &str = "#include <stdio.h>\nvoid renewed(int n) { printf(\"%d \", n); }\n";
const HOOKS: &str = r#"#include <stdio.h>
static int calls, depth;
void rwc_trace_enter(void) { calls++, depth++; }
void rwc_trace_exit(void) { depth--; }
void rwc_trace_enter_(void) { rwc_trace_enter(); }
void rwc_trace_exit_(void) { rwc_trace_exit(); }
__attribute__((destructor)) static void report(void) { fprintf(stderr, "%d calls, depth %d", calls, depth); }
"#;
const PRINTED: &str = "7 0 src/main.c:9 src/own.h\n";

fn project() -> Option<Project> {
    let project = Project::empty();
    project.write("rwc.toml", "[profiles.cc]\nphases = [\"r.rw\"]\n[profiles.fc]\nphases = [\"r.rw\"]\n");
    project.write("r.rw", RULES);
    project.write("src/main.c", MAIN);
    project.write("src/own.h", "#define OWN 7\nstatic const char *header(void) { return __FILE__; }\n");
    project.write("other.c", OTHER);
    project.shell("mkdir tmp");
    has_tool("gcc").then_some(project)
}

/// Runs a script, and checks that no temporary file is left.
#[track_caller]
fn build(project: &Project, script: &str) -> Run {
    let run = project.shell(&format!("export TMPDIR=$PWD/tmp; set -e; {script}"));
    project.shell("find . -path './tmp/*' -o -name '.rwc-*'").assert_stdout_eq("");
    run
}

#[test]
fn every_way_to_a_program_runs_the_rules_and_keeps_files_and_lines() {
    let Some(project) = project() else { return };
    project.write("words", "'src/main.c' -o \"a.out\"\n");
    for script in [
        "rwc cc src/main.c other.c",
        "rwc cc -c src/main.c other.c; rwc cc main.o other.o",
        "rwc cc -S src/main.c -omain.s; rwc cc main.s other.c",
        "rwc cc -E src/main.c > main.i; ! grep tmp/rwc main.i; gcc main.i other.c",
        "rwc cc @words other.c",
        "cp src/main.c src/main.txt; rwc cc -x c src/main.txt -x none other.c; ./a.out | sed s/txt/c/; exit",
        &format!("ln -s {RWC} rwc-cc; ./rwc-cc src/main.c other.c"),
    ] {
        build(&project, &format!("rm -f a.out; {script}; ./a.out")).assert_exit_code(0).assert_stdout_eq(PRINTED);
    }
    build(&project, "rwc cc -xc - -Isrc -xnone other.c < src/main.c; ./a.out")
        .assert_stdout_eq("7 0 <stdin>:9 src/own.h\n");
    assert_eq!(project.read("src/main.c"), MAIN);
}

#[test]
fn without_a_match_all_is_as_with_the_compiler() {
    let Some(project) = project() else { return };
    for arguments in [
        "-g -O1 -c other.c",
        "-g -MD -c other.c -o x.o",
        "--version",
        "-v",
        "",
        "-c missing.c",
        "-c src/main.c -o",
        "-E -P other.c",
    ] {
        let [ours, theirs] = ["rwc cc", "gcc"]
            .map(|compiler| build(&project, &format!("rm -f *.o; {compiler} {arguments} || echo $?; cat *.o | cksum")));
        assert_eq!((ours.stdout, ours.stderr), (theirs.stdout, theirs.stderr), "{arguments}");
    }
}

#[test]
fn objects_are_reproducible_and_name_only_the_source() {
    let Some(project) = project() else { return };
    build(&project, "rwc cc -g -c src/main.c -o 1.o; rwc cc -g -c src/main.c -o 2.o; cmp 1.o 2.o; ! grep rwc- 1.o")
        .assert_exit_code(0);
}

#[test]
fn errors_name_the_source_and_the_status_passes_through() {
    let Some(project) = project() else { return };
    project.write("src/main.c", format!("\u{feff}{}", MAIN.replace("header()", "missing").replace('\n', "\r\n")));
    build(&project, "rwc cc -c src/main.c other.c").assert_exit_code(1).assert_stderr_contains("src/main.c:9:");
    project.shell("ls *.o").assert_stdout_eq("other.o\n");
    project.write(
        "parser.c",
        "void old(int), renewed(int);\n#line 40 \"parser.y\"\nvoid f(void) {\nold(1);\nmissing;\n}\n",
    );
    build(&project, "rwc cc -c parser.c").assert_exit_code(1).assert_stderr_contains("parser.y:42:");
}

#[test]
fn a_header_does_not_find_what_lies_beside_the_source() {
    let Some(project) = project() else { return };
    project.write("src/own.h", "#include \"library.h\"\nstatic const char *header(void) { return __FILE__; }\n");
    project.write("src/value.h", "#define OWN 1\n");
    project.write("library/library.h", "#include \"value.h\"\n");
    project.write("values/value.h", "#define OWN 7\n");
    build(&project, "rwc cc -Ilibrary -Ivalues src/main.c other.c; ./a.out").assert_stdout_eq(PRINTED);
    let rule = build(&project, "rwc cc -Ilibrary -Ivalues -MM src/main.c").stdout.to_string();
    assert!(rule.starts_with("main.o: src/main.c "), "{rule}");
}

#[test]
fn dependency_files_are_the_compilers_with_the_rule_files_added() {
    let Some(project) = project() else { return };
    project.write("r.rw", RULES.replace("fortran;\n", "fortran;\nimport \"shared\";\n"));
    project.write("shared.rw", "language any;\n");
    let root = project.path("").canonicalize().unwrap();
    let ours = ["r.rw", "rwc.toml", "shared.rw"].map(|name| root.join(name).display().to_string());
    for (arguments, file) in [
        ("-MM src/main.c > out", "out"),
        ("-MMD -c src/main.c", "main.d"),
        ("-MMD -c other.c -o tmp/../x.o", "x.d"),
        ("-MMD -MT t -MF deps -c src/main.c", "deps"),
        ("-Wp,-MMD,deps -c src/main.c -o y.o", "deps"),
        ("-MMD -r src/main.c -o program", "program.d"),
        ("-MMD -r src/main.c", "*main.d"),
        ("-MMD -fsyntax-only src/main.c", "*main.d"),
        ("-MMD -c src/main.c -dumpbase named", "named.d"),
        ("-MM -MMD src/main.c", "*main.d"),
        ("-MMD -MF - -c src/main.c > out", "out"),
        ("-MMD -MFdeps -MQ '$t' -c src/main.c", "deps"),
        ("--user-dependencies src/main.c --output out", "out"),
        ("--write-user-dep --compile src/main.c --output=y.o", "y.d"),
        ("-Wp,-MMD,deps,-MT,t,-DA -c src/main.c", "deps"),
        ("-Wp,-MMD -Wp,deps -r src/main.c -o program", "deps"),
        ("-Wp,-MM,-MF,deps -c src/main.c", "deps"),
        ("-MMD -Wp,-MF,deps -c src/main.c -o y.o", "deps"),
        ("-MMD -MF unused -Wp,-MMD,deps -c src/main.c", "deps"),
        ("-Xpreprocessor -MMD -Xpreprocessor a,b -c src/main.c", "a,b"),
    ] {
        let [mut words, mut expected] = ["rwc cc", "gcc"].map(|compiler| {
            let text = build(&project, &format!("rm -f {file}; {compiler} {arguments}; cat {file}"))
                .assert_exit_code(0)
                .stdout
                .to_string();
            text.split_whitespace().filter(|word| *word != "\\").map(str::to_owned).collect::<Vec<_>>()
        });
        expected.extend(ours.clone());
        words.dedup();
        assert_eq!(words, expected, "{arguments}");
    }
    build(&project, "rwc cc -MM -MP src/main.c | grep -c 'rw:$'").assert_stdout_eq("2\n");
}

#[test]
fn a_dependency_file_that_the_environment_names_is_appended_to() {
    let Some(project) = project() else { return };
    build(&project, "export DEPENDENCIES_OUTPUT='deps t'; rwc cc -c src/main.c; rwc cc -c other.c").assert_exit_code(0);
    project.shell("grep -oE 't: [a-z./]+|r.rw' deps").assert_stdout_eq("t: src/main.c\nr.rw\nt: other.c\nr.rw\n");
}

#[test]
fn the_dependencies_of_fortran_have_no_source_text() {
    let Some(project) = project().filter(|_| has_tool("gfortran")) else { return };
    project.write("src/p.f90", "include 'n.inc'\ncall old(1)\nend\n");
    project.write("src/n.inc", "");
    let filter = "tr -s ' \\\\' '\\n' | grep -v -e '^/' -e '^$'";
    for arguments in ["-M src/p.f90", "-MM -c src/p.f90", "-MD -MF deps -fsyntax-only src/p.f90; cat deps"] {
        build(&project, &format!("(rwc fc -cpp {arguments}) | {filter}"))
            .assert_stdout_eq("p.o:\nsrc/p.f90\nsrc/n.inc\n");
    }
}

#[test]
fn the_value_of_an_option_is_no_input() {
    let Some(project) = project() else { return };
    for arguments in [
        "--std c11",
        "--machine tune=generic",
        "--include-directory-after src",
        "--include-prefix tmp/ --include-with-prefix .",
        "--def A --undefine-macro B",
        "--assert a=b",
        "--for-assembler -W",
        "--force-link main",
        "--prefix tmp",
        "--param max-inline-insns-auto=1",
        "-Xpreprocessor -include -Xpreprocessor stddef.h",
        "--language c",
    ] {
        build(&project, &format!("rwc cc {arguments} --compile src/main.c --output x.o; gcc x.o other.c; ./a.out"))
            .assert_stdout_eq(PRINTED);
    }
}

#[test]
fn profiles_inherit_and_flags_switch_sections_on() {
    let Some(project) = project() else { return };
    project.write(
        "rwc.toml",
        r#"
        [profiles.cc]
        phases = ["r.rw"]
        [profiles.loud]
        inherits = "cc"
        preprocess-flags = "-DMORE=1"
        [profiles.loud.when."--more"]
        phases = [{ filter = "sed 's/renewed(0)/renewed(MORE)/'" }]
        link-flags = ["{root}/other.c"]
        "#,
    );
    build(&project, &format!("ln -s {RWC} rwc-loud; ./rwc-loud src/main.c other.c; ./a.out")).assert_stdout_eq(PRINTED);
    build(&project, "cd src; ../rwc-loud --more -c main.c --rwc-keep; ../rwc-loud --more main.o; ./a.out")
        .assert_stdout_eq("7 1 main.c:9 own.h\n");
    project.shell("grep -c MORE src/main.rwc.c").assert_stdout_eq("2\n");
}

#[test]
fn mistakes_in_a_profile_are_explained() {
    let Some(project) = project() else { return };
    for (profile, message) in [
        ("inherits = \"cc\"", "inherits from itself"),
        ("inherits = \"gone\"", "there is no profile `gone`"),
        ("compiler = \"rwc cc\"", "name a real one"),
        ("compiler = \"no-such-compiler\"", "cannot run `no-such-compiler`"),
        ("phases = [\"gone.rw\"]", "no rule file found"),
        ("phases = [{ filter = \"false\" }]", "the filter `false` ended with exit status 1"),
        ("phases = [1]", "rwc.toml:2:"),
    ] {
        project.write("rwc.toml", format!("[profiles.cc]\n{profile}\n"));
        build(&project, "rwc cc -c other.c").assert_exit_code(1).assert_stderr_contains(message);
    }
}

#[test]
fn an_error_of_a_rule_stops_the_build_at_the_line_of_the_source() {
    let Some(project) = project() else { return };
    project.write("no.rw", "language c;\nrule no { `printf(...)` => error \"not here\" }\n");
    build(&project, "rwc cc --rwc-rules=no.rw -c src/main.c")
        .assert_exit_code(1)
        .assert_stderr_contains("src/main.c:9:5: error[no]: not here");
    assert!(!project.path("main.o").exists());
}

#[test]
fn the_flags_of_the_call_decide_types() {
    let Some(project) = project() else { return };
    project.write("r.rw", "language c;\nrule wide { `old($x)` where type($x) is `long` => note \"wide\" }\n");
    project.write("include/number.h", "typedef NUMBER number;\n");
    project.write("a.c", "#include <number.h>\nvoid old(long);\nvoid f(number n) { old(n); }\n");
    build(&project, "rwc cc -Iinclude -DNUMBER=long -c a.c").assert_exit_code(0).assert_stderr_contains("note[wide]");
    assert_eq!(build(&project, "rwc cc -Iinclude -DNUMBER=int -c a.c").assert_exit_code(0).stderr, "");
    project.write("include/number.h", "#ifdef WIDE\ntypedef long number;\n#else\ntypedef int number;\n#endif\n");
    build(&project, "CC='rwc cc' rwc cc -Iinclude -DWIDE -c a.c")
        .assert_exit_code(0)
        .assert_stderr_contains("note[wide]");
}

#[test]
fn a_signal_reaches_the_compiler_and_leaves_nothing_behind() {
    let Some(project) = project() else { return };
    project.write("rwc.toml", "[profiles.cc]\nphases = [\"r.rw\"]\ncompiler = \"sh {root}/compiler\"\n");
    project.write("compiler", "kill -TERM $PPID; exec sleep 100");
    build(&project, "rwc cc -c src/main.c || echo $?").assert_stdout_eq("143\n");
    project.write("compiler", "kill -KILL $$");
    build(&project, "rwc cc -c src/main.c || echo $?").assert_stdout_eq("137\n");
}

#[test]
fn before_the_object_stage_a_secondary_file_is_one_more_input() {
    let Some(project) = project() else { return };
    project.write("a.c", "int main(void) {\nint n = 1;\n#pragma rw outline file(side)\nn += BY;\nreturn n;\n}\n");
    let ours = "rwc cc --rwc-rules=std:outline";
    build(&project, &format!("{ours} -DBY=2 -S a.c -o out.s; gcc out.s out.side.s; ./a.out")).assert_exit_code(3);
    build(&project, &format!("{ours} -DBY=2 -E a.c | grep -c -e '+= 2' -e rwc-"))
        .assert_exit_code(0)
        .assert_stdout_eq("1\n");
    build(&project, &format!("{ours} -fsyntax-only a.c")).assert_exit_code(1).assert_stderr_contains("a.c:4:");
}

#[test]
fn an_object_without_its_secondary_file_does_not_stay() {
    let Some(project) = project() else { return };
    project.write("r.rw", "language c;\nrule away { `old($x);` => emit(\"side\", `int side = missing;`) }\n");
    build(&project, "rwc cc -c src/main.c").assert_exit_code(1).assert_stderr_contains("src/main.c:5:");
    assert!(!project.path("main.o").exists());
}

#[test]
fn no_marker_lands_in_a_comment_a_macro_or_a_raw_string() {
    let Some(project) = project().filter(|_| has_tool("g++")) else { return };
    project.write("rwc.toml", "[profiles.\"c++\"]\nphases = [{ filter = \"sed /drop/d\" }]\n");
    let source = "#include <cstdio>\n/*\ndrop\n*/\n#define SUM 1 \\\n drop \\\n + 2\n\
        const char *text = R\"(a\ndrop\nb)\";\nint main() { std::printf(\"%s %d %d\", text, SUM, __LINE__); }\n";
    project.write("src/a.cc", source);
    build(&project, "rwc c++ src/a.cc; ./a.out").assert_exit_code(0).assert_stdout_eq("a\nb 3 11");
}

#[test]
fn moved_code_keeps_its_lines() {
    let Some(project) = project() else { return };
    for clause in ["", "file(side)"] {
        let kernel = format!(
            "#pragma rw outline {clause}\n{{ v[0] = __LINE__;\n\nif (v[0]) {{\nv[1] = __LINE__;\n}}\nv[2] = __LINE__; }}\n"
        );
        let print = "printf(\"%d \", v[0]); printf(\"%d %d %d\", v[1], v[2], __LINE__);";
        project.write("a.c", format!("#include <stdio.h>\nint main(void) {{\nint v[3];\n{kernel}{print}\n}}\n"));
        build(&project, "rwc cc --rwc-rules=std:outline a.c; ./a.out")
            .assert_exit_code(0)
            .assert_stdout_eq("5 8 10 11");
    }
}

#[test]
fn side_files_get_the_names_that_the_compiler_gives_them() {
    let Some(project) = project() else { return };
    for arguments in ["-c src/main.c", "-c local.c -o out/x.o", "local.c other.c -o out/p", "src/main.c other.c"] {
        let [ours, theirs] = ["rwc cc", "gcc"].map(|compiler| {
            let prepare =
                "mkdir -p out; sed s,own.h,src/own.h, src/main.c > local.c; echo 'void old(int n) {}' > old.c";
            let libraries = if arguments.starts_with("-c") { "" } else { "old.c" };
            let script = format!("{prepare}; {compiler} -fstack-usage {arguments} {libraries}");
            build(&project, &format!("{script}; find . -name '*.su' -print -delete | sort")).assert_exit_code(0).stdout
        });
        assert_eq!(ours, theirs, "{arguments}");
    }
}

#[test]
fn fortran_keeps_its_includes_modules_and_lines() {
    let Some(project) = project().filter(|_| has_tool("gfortran")) else { return };
    project
        .write("src/m.f90", "module m\ncontains\nsubroutine renewed(n)\nprint '(i0)', n\nend subroutine\nend module\n");
    project.write("src/n.inc", "      PARAMETER (N = 7)\n");
    let program = "      USE M\n      INCLUDE 'n.inc'\n      CALL OLD(N)\n      END\n";
    project.write("src/p.f", program);
    build(&project, "rwc fc src/m.f90 src/p.f; ./a.out").assert_exit_code(0).assert_stdout_eq("7\n0\n");
    project.write("src/p.f", program.replace("END", "X = = 1\n      END"));
    build(&project, "rwc fc -c src/p.f").assert_exit_code(1).assert_stderr_contains("src/p.f:4:");
}

/// The golden tests show what the packs write. This shows that it runs, and does what the source did.
#[test]
fn outlined_and_traced_programs_print_the_same() {
    let Some(project) = project().filter(|_| has_tool("gfortran")) else { return };
    project.write("hooks.c", HOOKS);
    project.write(
        "driver.c",
        "#include <stdio.h>\ndouble scale(int n, double m[n][n], double, const char *);\n\
        void first(double *, int), second(double *);\n\
        int main(void) { double m[2][2] = {{4, 9}, {16, 25}}; first(*m, 4); second(*m); \
        double sum = scale(2, m, 3, \"abc\"); printf(\"%g %g\", sum, m[1][0]); }\n",
    );
    project.write(
        "driver.f90",
        "use grid\nreal(8) :: a(3) = [1, -2, 3], t\ncall smooth(a, t)\n\
        call axpy(2, 2d0, a, a(2))\nprint *, a, t\nend\nreal(8) function weight(i)\nweight = i\nend\n",
    );
    let rules = format!("{REPOSITORY}/rules/outline");
    for (plain, ours, calls, sources) in [
        ("gcc", "rwc cc", 12, format!("{rules}/c.tests/variables.in.c {rules}/c.tests/secondary.in.c driver.c -lm")),
        (
            "gfortran",
            "rwc fc",
            8,
            format!("{rules}/fortran.tests/module.in.f90 {rules}/fortran.tests/fixed.in.f driver.f90"),
        ),
    ] {
        let expected = build(&project, &format!("{plain} {sources}; ./a.out")).assert_exit_code(0).stdout.to_string();
        let phases = "--rwc-rules=std:outline --rwc-rules=std:instrument/trace";
        build(&project, &format!("gcc -c hooks.c; {ours} {phases} {sources} hooks.o; ./a.out"))
            .assert_exit_code(0)
            .assert_stdout_eq(&expected)
            .assert_stderr_contains(&format!("{calls} calls, depth 0"));
    }
}
