//! The flags of a compilation database decide the conditions in headers as they do for the compiler.

use serde_json::json;

use crate::support::{Project, has_tool};

const RULE: &str = "`print_value($v)` where type($v) is `long` => note \"wide\"";

/// A project in which `count` is `long` if `condition` is true, and `int` otherwise.
fn create_project(source: &str, condition: &str, commands: &[&str]) -> Project {
    let project = Project::empty();
    project.write(source, "#include \"types.h\"\nvoid print_value(count);\nvoid run(count n) { print_value(n); }\n");
    let typedefs = format!("#if {condition}\ntypedef long count;\n#else\ntypedef int count;\n#endif\n");
    project.write("types.h", format!("#include <choice.h>\n{typedefs}"));
    project.write("default/choice.h", "");
    project.write("wide/choice.h", "#define WIDE\n");
    project.write("root/usr/include/choice.h", "#define WIDE\n");
    project.write("flags", "-D WIDE");
    let create_entry = |command| json!({"directory": ".", "file": source, "command": format!("{command} -c {source}")});
    project.write("compile_commands.json", json!(Vec::from_iter(commands.iter().map(create_entry))).to_string());
    project
}

/// `None` if the rule is undecided.
fn check_is_wide(project: &Project, source: &str) -> Option<bool> {
    let run = project.shell(&format!("unset CC CXX; rwc check --format short -e '{RULE}' {source}"));
    println!("{run:?}");
    (!run.stderr.contains("undecided")).then_some(!run.stdout.is_empty())
}

#[track_caller]
fn assert_agrees_with_compiler(source: &str, command: &str, condition: &str) {
    println!("{command}: {condition}");
    let command = format!("{command} -idirafter default");
    let project = create_project(source, condition, &[&command]);
    let output = project.shell(&format!("{command} -E -P {source}")).assert_exit_code(0).stdout.to_string();
    assert_eq!(check_is_wide(&project, source), Some(output.contains("typedef long count")));
}

#[test]
fn every_spelling_defines_macros_and_finds_headers() {
    for flags in [
        "",
        "--define-macro WIDE",
        "-DWIDE -UWIDE",
        "-Wp,-UWIDE -DWIDE",
        "-Wp,-MD,deps,-D,WIDE",
        "@flags",
        "-imacros wide/choice.h",
        "--include=wide/choice.h",
        "-Wp,-include,wide/choice.h",
        "-iquote wide",
        "-iquote wide -include choice.h",
        "--include-directory=wide",
        "-iprefix wi -iwithprefixbefore de",
        "-Iwide -I-  -I.",
        "-Idefault -isystem wide -isystem default",
        "--sysroot=root",
        "--sysroot root -nostdinc",
        "-isysroot root -nostdinc -I=/usr/include",
    ] {
        if has_tool("cc") {
            assert_agrees_with_compiler("t.c", &format!("cc {flags}"), "defined WIDE");
        }
    }
}

#[test]
fn the_compiler_says_which_macros_the_flags_imply() {
    for (source, command, condition) in [
        ("t.c", "cc -O2 -O0", "defined __OPTIMIZE__"),
        ("t.c", "cc --optimize", "defined __OPTIMIZE__"),
        ("t.c", "cc -fno-math-errno", "defined __NO_MATH_ERRNO__"),
        ("t.c", "cc -fsanitize=address,undefined", "defined __SANITIZE_ADDRESS__"),
        ("t.c", "cc -fstack-protector-all", "__SSP_ALL__ == 2"),
        ("t.c", "cc --openmp", "defined _OPENMP"),
        ("t.c", "cc --std c99", "__STDC_VERSION__ == 199901L"),
        ("t.c", "cc -U__GNUC__", "defined __GNUC__"),
        ("t.c", "cc -D__GNUC__=3", "__GNUC__ == 3"),
        ("t.c", "cc -include stdint.h", "defined INT32_MAX"),
        ("t.c", "cc -x c++", "defined __cplusplus"),
        ("t.c", "clang", "defined __clang__"),
        ("t.c", "clang -Xclang -DWIDE", "defined WIDE"),
        ("t.c", "clang --target=aarch64-linux-gnu", "defined __aarch64__"),
        ("t.cpp", "c++ -std=c++20", "__cplusplus > 201703L"),
        ("t.cpp", "c++ -std=c++11", "__cplusplus > 201703L"),
        ("t.cpp", "c++ -fno-exceptions", "defined __cpp_exceptions"),
    ] {
        if has_tool(command.split(' ').next().unwrap()) {
            assert_agrees_with_compiler(source, command, condition);
        }
    }
}

#[test]
fn a_condition_is_decided_only_if_all_commands_agree_and_their_compiler_is_known() {
    for (commands, condition, expected) in [
        (&["cc -DWIDE", "cc"][..], "defined WIDE", None),
        (&["cc", "cc -DWIDE"], "defined WIDE", None),
        (&["cc -DWIDE", "cc -DWIDE -UWIDE"], "defined WIDE", None),
        (&["cc -DWIDE -DSHARED -fPIC", "cc -DWIDE"], "defined WIDE", Some(true)),
        (&["cc -DSHARED -fPIC", "cc"], "defined WIDE", Some(false)),
        (&["cc -O2", "cc"], "defined __OPTIMIZE__", None),
        (&["cc -include wide/choice.h", "cc"], "defined WIDE", None),
        (&["cc -include missing.h"], "defined WIDE", None),
        (&["arm-none-eabi-gcc"], "defined __arm__", None),
        (&["cc -mno-such-option"], "defined __NO_SUCH_MACRO__", None),
        (&["ccache arm-none-eabi-gcc -mthumb -DWIDE"], "defined WIDE", Some(true)),
        (&["arm-none-eabi-gcc -mthumb"], "defined WIDE", Some(false)),
    ] {
        let commands: Vec<_> = commands.iter().map(|command| format!("{command} -Idefault")).collect();
        let project = create_project("t.c", condition, &Vec::from_iter(commands.iter().map(String::as_str)));
        if has_tool("cc") {
            assert_eq!(check_is_wide(&project, "t.c"), expected, "{commands:?}");
        }
    }
}

#[test]
fn the_compiler_is_asked_once_for_files_that_differ_only_in_macros() {
    let Some(project) = has_tool("cc").then(|| create_project("a.c", "defined WIDE", &[])) else { return };
    project.write("b.c", project.read("a.c"));
    let create_entry = |file, macro_name| json!({"directory": ".", "file": file, "command": format!("cc -O2 -Idefault -D{macro_name} {file}")});
    project.write("compile_commands.json", json!([create_entry("a.c", "WIDE"), create_entry("b.c", "B")]).to_string());
    project.write("logging-cc", "echo \"$*\" >> log; exec cc \"$@\"");
    let count_queries = |rule: &str| {
        let check = format!("CC='sh logging-cc' rwc check --no-verify -e '{rule}' a.c b.c");
        project.shell(&format!(": > log; {check} > /dev/null; grep -c -e -O2 log"))
    };

    count_queries(RULE).assert_stdout_eq("1\n");
    count_queries("`print_value($v)` => `print_value($v + 1)`").assert_stdout_eq("0\n");
}

/// Whether the argument of `consume` in `source` has the type `pattern`, if `command` compiles that file.
fn check_has_type(project: &Project, source: &str, command: &str, pattern: &str) -> bool {
    let entry = json!({"directory": ".", "file": source, "command": format!("{command} -c {source}")});
    project.write("compile_commands.json", json!([entry]).to_string());
    let rule = format!("`consume($v)` where type($v) is {pattern} => note \"match\"");
    let run = project.rwc_with(["check", "--format", "short", "-e", &rule, source], "");
    assert!(run.status < 2 && !run.stderr.contains("undecided"), "{run:?}");
    !run.stdout.is_empty()
}

#[test]
fn the_kinds_of_fortran_are_those_of_the_compiler() {
    let Some(project) = has_tool("gfortran").then(Project::empty) else { return };
    let expressions = [("real", "1.0"), ("real", "1d0"), ("real", "s * d"), ("real", "s"), ("integer", "i + 1")];
    let declarations = "real*4 s\nreal(8) d\ninteger(4) i\n";
    let kinds = expressions.map(|(_, expression)| format!("kind({expression})")).join(", ");
    project.write("kinds.f90", format!("{declarations}print *, {kinds}\nend\n"));
    for flags in [
        "-fdefault-real-8",
        "-fdefault-real-8 -fdefault-double-8",
        "-fdefault-real-8 -fno-default-real-8",
        "-fdefault-integer-8",
        "-freal-4-real-8",
        "-freal-8-real-4",
        "-finteger-4-integer-8",
    ] {
        let command = format!("gfortran {flags}");
        let kinds = project.shell(&format!("{command} kinds.f90 && ./a.out")).assert_exit_code(0).stdout.to_string();
        for ((family, expression), kind) in expressions.iter().zip(kinds.split_whitespace()) {
            project.write("t.f90", format!("{declarations}x = consume({expression})\nend\n"));
            let has_kind = |kind| check_has_type(&project, "t.f90", &command, &format!("type`{family}({kind})`"));
            assert!(has_kind(kind), "{flags}: {expression} has the kind {kind}");
            if flags.starts_with("-fdefault") {
                assert!(!has_kind(if kind == "8" { "4" } else { "8" }), "{flags}: {expression} has the kind {kind}");
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_arithmetic_of_c_follows_the_flags() {
    let Some(project) = has_tool("cc").then(Project::empty) else { return };
    for (flags, expression, expected) in [
        ("-m64", "1L + 1U", "long"),
        ("-m32", "1L + 1U", "unsigned long"),
        ("-m64", "4294967296", "long"),
        ("-m32", "4294967296", "long long"),
        ("-fsingle-precision-constant", "1.5", "float"),
    ] {
        project.write("t.c", format!("void consume();\nvoid run(void) {{ consume({expression}); }}\n"));
        assert!(
            check_has_type(&project, "t.c", &format!("cc {flags}"), &format!("`{expected}`")),
            "{flags}: {expression}"
        );
    }
}
