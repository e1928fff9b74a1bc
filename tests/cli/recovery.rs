//! What the next run does with the journal of a run that was killed.

use std::fs;

use rwc_project::file_system::Fingerprint;

use crate::support::{NEW, OLD, Project, Run};

const EDITED: &str = "int edited;\n";

/// A run that has changed `src/a.c` and created `src/new.c`, and has not reached `src/b.c`.
fn create_interrupted_run() -> Project {
    let project = Project::empty();
    let [old, new] = [OLD, NEW].map(|text| format!("{:016x}", Fingerprint::of(text.as_bytes()).0));
    let records = format!("file {old} {new} a.c\nfile - {new} new.c\nfile {old} {new} b.c\n");
    project.write("src/.rwc-journal/id", format!("rwc journal 1\n{records}commit\n"));
    let files = [("a.c", NEW), (".rwc-id-0.old", OLD), ("new.c", NEW), (".rwc-id-1.old", "")];
    for (name, text) in files.into_iter().chain([("b.c", OLD), (".rwc-id-2", NEW), (".rwc-id-2.old", OLD)]) {
        project.write(format!("src/{name}"), text);
    }
    project
}

fn run_unrelated_rule(project: &Project, command: &str, path: &str) -> Run {
    project.rwc_with([command, "-e", "`absent` => `unused`", path], "")
}

#[track_caller]
fn assert_sources(project: &Project, expected: &[(&str, &str)]) {
    let names: String = expected.iter().map(|(name, _)| format!("{name}\n")).collect();
    project.shell("ls -A src").assert_stdout_eq(&names);
    for (name, text) in expected {
        assert_eq!(project.read(format!("src/{name}")), *text, "{name}");
    }
}

#[test]
fn an_interrupted_commit_is_completed_from_any_path_that_overlaps_it() {
    for path in [".", "src", "src/a.c"] {
        let project = create_interrupted_run();
        run_unrelated_rule(&project, "apply", path).assert_exit_code(0).assert_stderr_contains("it is now completed");
        assert_sources(&project, &[("a.c", NEW), ("b.c", NEW), ("new.c", NEW)]);
    }
}

#[test]
fn it_is_reverted_if_a_file_that_it_has_not_reached_was_edited() {
    let project = create_interrupted_run();
    project.write("src/b.c", EDITED);
    run_unrelated_rule(&project, "apply", ".").assert_exit_code(0).assert_stderr_contains("it is now reverted");
    assert_sources(&project, &[("a.c", OLD), ("b.c", EDITED)]);
}

#[test]
fn it_is_reverted_if_the_user_has_restored_a_changed_file() {
    let project = create_interrupted_run();
    project.write("src/a.c", OLD);
    run_unrelated_rule(&project, "apply", ".").assert_exit_code(0).assert_stderr_contains("it is now reverted");
    assert_sources(&project, &[("a.c", OLD), ("b.c", OLD)]);
}

#[test]
fn it_is_completed_if_a_changed_file_was_edited() {
    let project = create_interrupted_run();
    project.write("src/a.c", EDITED);
    run_unrelated_rule(&project, "apply", ".").assert_exit_code(0);
    assert_sources(&project, &[("a.c", EDITED), ("b.c", NEW), ("new.c", NEW)]);
}

#[test]
fn edits_on_both_sides_are_an_error_that_loses_nothing() {
    let project = create_interrupted_run();
    project.write("src/a.c", EDITED);
    project.write("src/b.c", EDITED);
    let list_files = || project.shell("find . -type f | sort | xargs cksum").stdout;
    let before = list_files();
    run_unrelated_rule(&project, "apply", ".")
        .assert_exit_code(2)
        .assert_stderr_contains("neither completed nor reverted");
    assert_eq!(list_files(), before);
}

#[test]
fn a_run_without_a_commit_record_leaves_only_temporary_files() {
    let project = Project::with_sources(&["src/a.c"]);
    project.write("src/.rwc-journal/id", "rwc journal 1\nfile 01 02 a.c\ncomm");
    project.write("src/.rwc-id-0", NEW);
    run_unrelated_rule(&project, "apply", ".").assert_exit_code(0).assert_stderr_contains("before it changed any file");
    assert_sources(&project, &[("a.c", OLD)]);
}

#[test]
fn a_command_that_writes_nothing_only_warns() {
    let project = create_interrupted_run();
    run_unrelated_rule(&project, "check", ".").assert_exit_code(0).assert_stderr_contains("the next `rwc apply`");
    assert_eq!(project.read("src/b.c"), OLD);
}

#[test]
fn the_journal_of_a_running_process_is_left_alone() {
    let project = create_interrupted_run();
    let journal = fs::File::open(project.path("src/.rwc-journal/id")).unwrap();
    journal.lock().unwrap();
    run_unrelated_rule(&project, "apply", ".").assert_exit_code(0);
    assert_eq!(project.read("src/b.c"), OLD);
}

#[test]
fn a_journal_that_came_with_the_project_cannot_delete_a_file() {
    let project = Project::with_sources(&["src/a.c", "outside.txt"]);
    let content = Fingerprint::of(OLD.as_bytes()).0;
    project.write(
        "src/.rwc-journal/id",
        format!("rwc journal 1\nfile - {content:x} ../outside.txt\nfile 01 02 a.c\ncommit\n"),
    );
    run_unrelated_rule(&project, "apply", "src");
    assert_eq!(project.read("outside.txt"), OLD);
}
