//! `rwc test` and `rwc new`.

use bstr::ByteSlice;

use crate::support::{NEW, OLD, Project, RENAME, REPOSITORY};

#[test]
fn the_shipped_packs_pass_their_tests() {
    Project::empty()
        .rwc_with(["test", &format!("{REPOSITORY}/rules")], "")
        .assert_exit_code(0)
        .assert_stderr_contains(" passed, 0 failed");
}

#[test]
fn flow_and_names_pass_their_golden_tests() {
    Project::empty()
        .rwc_with(["test", &format!("{REPOSITORY}/tests/golden")], "")
        .assert_exit_code(0)
        .assert_stderr_contains(" passed, 0 failed");
}

#[test]
fn a_failing_case_shows_a_diff_and_blessing_mends_it() {
    let project = Project::with_sources(&["r.tests/one.in.c"]);
    project.write("r.rw", format!("{RENAME}rule name {{ `t` => note \"a short name\" }}\n"));
    project.write("r.tests/two.in.c", "int x;\n");
    project.write("r.tests/two.out.c", "int y;\n");
    project
        .rwc("test r.tests/two.in.c")
        .assert_exit_code(1)
        .assert_stderr_contains("0 passed, 1 failed")
        .assert_stdout_eq(
            "FAILED r.tests/two.in.c\n--- r.tests/two.out.c\n+++ actual\n@@ -1 +1 @@\n-int y;\n+int x;\n",
        );
    assert!(project.rwc("test --color always").assert_exit_code(1).stdout.contains_str("\x1b[32m+int x;"));

    project.rwc("test --bless").assert_exit_code(0).assert_stderr_contains("0 passed, 2 blessed");
    assert_eq!([project.read("r.tests/one.in.c"), project.read("r.tests/one.out.c")], [OLD, NEW]);
    assert_eq!(project.read("r.tests/one.findings"), "1:6: note[name]: a short name\n");
    assert!(!project.path("r.tests/two.out.c").exists());
    project.write("r.tests/one.findings", "\u{feff}1:6: note[name]: a short name\r\n\r\n");
    project.rwc("test r.rw").assert_exit_code(0).assert_stderr_contains("2 passed, 0 failed");
}

#[test]
fn a_case_that_would_never_run_is_an_error() {
    let project = Project::with_sources(&[]);
    project.rwc("test").assert_exit_code(2).assert_stderr_contains("no case found");
    project.write("r.tests/fine.in.c", NEW);
    project.write("r.tests/typo.out.c", NEW);
    project.write("r.tests/text.in.txt", NEW);
    project.write("renamed.tests/lost.in.c", OLD);
    (project.rwc("test").assert_exit_code(2))
        .assert_stderr_contains("r.tests/typo.out.c: error: no NAME.in.EXT belongs to it")
        .assert_stderr_contains("r.tests/text.in.txt: error: its extension")
        .assert_stderr_contains("renamed.tests/lost.in.c: error: no rule file")
        .assert_stderr_contains("1 passed, 0 failed, 3 errors");
}

#[test]
fn a_new_rule_passes_its_first_test_and_overwrites_nothing() {
    let project = Project::empty();
    for arguments in ["rules/safe-copy", "match.rw", "77 --language fortran"] {
        project.rwc(&format!("new {arguments}")).assert_exit_code(0);
    }
    project.rwc("test").assert_exit_code(0).assert_stderr_contains("3 passed");
    project.write("rules/safe-copy.rw", RENAME);
    project.rwc("new rules/safe-copy").assert_exit_code(2).assert_stderr_contains("exists already");
    assert_eq!(project.read("rules/safe-copy.rw"), RENAME);
}
