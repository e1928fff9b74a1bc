//! Atomic groups across files, in the situations that `tests/cases/changesets.toml` cannot express.

use crate::support::{Project, Run};

const FILES: [(&str, &str); 3] = [
    ("src/api.h", "int scale(int);\n"),
    ("src/scale.c", "#include \"api.h\"\nint scale(int x) { return x + 1; }\n"),
    ("src/user.c", "#include \"api.h\"\nint run(void) { return scale(2); }\n"),
];
const CLASH: &str = "#include \"api.h\"\nint other(int stretch) { return scale(stretch); }\n";

fn create_project() -> Project {
    let project = Project::empty();
    project.write("r.rw", "language c;\nrule rename { `scale` => `stretch` }\nrule other { `1` => `7` }\n");
    FILES.iter().for_each(|(path, text)| project.write(path, text));
    project
}

#[track_caller]
fn assert_only_other_rule_applied(project: &Project) {
    for (path, text) in FILES {
        assert_eq!(project.read(path), text.replace('1', "7"), "{path}");
    }
}

fn list_codes(run: &Run) -> Vec<String> {
    run.records().iter().filter_map(|record| Some(record["code"].as_str()?.to_owned())).collect()
}

#[test]
fn a_read_only_file_prevents_the_rename_but_no_other_edit() {
    let project = create_project();
    let run = project.shell("chmod a-w src/user.c; rwc apply r.rw src").assert_exit_code(2);
    run.assert_stderr_contains("src/user.c, which cannot be written: it is read-only")
        .assert_stderr_contains("[unwritable-file]");
    assert_only_other_rule_applied(&project);
}

#[test]
fn an_unreadable_source_prevents_the_rename_of_a_definition() {
    let project = create_project();
    project.write("src/wide.c", b"\xff\xfei\0n\0t\0");
    project.rwc("apply r.rw src").assert_exit_code(2).assert_stderr_contains("[unprocessed-file]");
    assert_only_other_rule_applied(&project);
}

#[test]
fn the_project_includes_the_configured_paths_and_the_included_headers() {
    let project = create_project();
    project.rwc("apply r.rw src/scale.c").assert_exit_code(2).assert_stderr_contains("src/api.h:1:5 would keep");
    project.write("rwc.toml", "paths = [\"src\"]\n");
    project
        .rwc("apply r.rw src/scale.c src/api.h")
        .assert_exit_code(2)
        .assert_stderr_contains("src/user.c:2:24 would keep");
    assert_only_other_rule_applied(&project);
}

#[test]
fn another_program_may_define_the_same_name() {
    let project = create_project();
    project.write("rwc.toml", "paths = [\".\"]\n");
    project.write("tool/scale.c", "int scale(void) { return 0; }\n");
    project.write("tool/main.c", "int scale(void);\nint main(void) { return scale(); }\n");
    project.rwc("apply --only rename r.rw src").assert_exit_code(0).assert_stderr_contains("3 rewrites in 3 files");
}

#[test]
fn check_and_diff_agree_with_apply() {
    let project = create_project();
    project.write("src/z.c", CLASH);

    let diff = project.rwc("apply --diff r.rw src").assert_exit_code(2).stdout.to_string();
    assert!(diff.contains("x + 7") && !diff.contains("stretch"), "{diff}");

    let json = project.rwc("check --format json r.rw src").assert_exit_code(1);
    assert_eq!(list_codes(&json)[..3], ["failed-rename-group"; 3]);
    assert_eq!(json.records().iter().filter(|record| record["replacement"].is_string()).count(), 1);

    let sarif: serde_json::Value =
        serde_json::from_slice(&project.rwc("check --format sarif r.rw src").stdout).unwrap();
    let first_result = &sarif["runs"][0]["results"][0];
    assert_eq!([&first_result["ruleId"], &first_result["properties"]["code"]], ["rename", "failed-rename-group"]);
}

#[test]
fn declining_one_edit_of_a_rename_declines_it_in_all_files() {
    let project = create_project();
    // The header's edit is accepted, and the definition's is not. The caller is then not asked about.
    let run = project.rwc_with(["apply", "--interactive", "r.rw", "src"], "y\nn\ny\n").assert_exit_code(0);
    assert_eq!(run.stderr.matches("Make this edit").count(), 3);
    run.assert_stderr_contains("was declined at src/scale.c:2:5");
    assert_only_other_rule_applied(&project);
}

#[test]
fn a_golden_test_compares_the_engines_diagnostics_by_location_level_and_rule() {
    let project = create_project();
    project.write("r.tests/a.in.c", CLASH);
    let statuses = [
        ("2:33: refused: rule `rename`: in other words", 0),
        ("2:34: refused: rule `rename`: in other words", 1),
        ("2:33: undecided: rule `rename`: in other words", 1),
        ("2:33: refused: rule `other`: in other words", 1),
    ];
    for (findings, status) in statuses {
        project.write("r.tests/a.findings", findings);
        project.rwc("test r.rw").assert_exit_code(status);
    }
}

#[test]
fn edits_that_exclude_each_other_are_refused_with_their_code() {
    let sequence = "void t(void) { a(); b(); c(); }\n";
    let branches = "void t(int c) {\n  if (c) {\n#if OLD\n    a();\n#endif\n  } else {\n    b();\n  }\n}\n";
    let rows = [
        (sequence, "`a()` => `x()`", "`a()` => `y()`", "conflicting-results"),
        (sequence, "`a(); b();` => `x();`", "`b(); c();` => `y();`", "overlapping-sequences"),
        (branches, "`if ($c) $a else $b` => `if (!$c) $b else $a`", "`OLD` => `NEW`", "moved-condition"),
    ];
    for (source, first_arm, second_arm, code) in rows {
        let project = Project::empty();
        project.write("t.c", source);
        project.write("rules/first.rw", format!("language c;\nrule first {{ {first_arm} }}\n"));
        project.write("rules/second.rw", format!("language c;\nrule second {{ {second_arm} }}\n"));
        assert_eq!(list_codes(&project.rwc("check --format json rules t.c")), [code]);
    }
}
