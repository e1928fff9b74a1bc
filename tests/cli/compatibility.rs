//! The files and the library example of the released version work unchanged. The samples are in `tests/released`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Project, REPOSITORY, has_tool};

fn get_sample_path(relative_path: &str) -> PathBuf {
    Path::new(REPOSITORY).join("tests/released").join(relative_path)
}

fn read_sample(relative_path: &str) -> String {
    fs::read_to_string(get_sample_path(relative_path)).unwrap()
}

/// Returns a temporary project that contains a copy of the sample directory `directory_name`.
fn copy_samples(directory_name: &str) -> Project {
    let project = Project::empty();
    let root = get_sample_path(directory_name);
    let mut pending_paths = vec![root.clone()];
    while let Some(path) = pending_paths.pop() {
        if path.is_dir() {
            pending_paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            project.write(path.strip_prefix(&root).unwrap(), fs::read(&path).unwrap());
        }
    }
    project
}

#[test]
fn released_rule_files_pass_their_golden_tests() {
    copy_samples("rules")
        .rwc("test fragments.rw pragmas.rw strategies.rw cpp.rw")
        .assert_exit_code(0)
        .assert_stderr_contains("5 passed, 0 failed");
}

#[test]
fn findings_files_with_released_diagnostics_pass() {
    copy_samples("rules").rwc("test diagnostics.rw").assert_exit_code(0).assert_stderr_contains("4 passed, 0 failed");
}

#[test]
fn released_configuration_selects_the_same_rules_and_files() {
    let project = copy_samples("project");
    project
        .rwc("check --format short")
        .assert_exit_code(1)
        .assert_stdout_eq(&read_sample("project/expected/check.txt"));
    project.rwc("apply --diff").assert_exit_code(0).assert_stdout_eq(&read_sample("project/expected/apply.diff"));
}

#[cfg(unix)]
#[test]
fn released_profile_builds_the_same_program() {
    if has_tool("gcc") {
        let project = copy_samples("project");
        project
            .shell("rwc cc --verbose-build main.c && ./a.out")
            .assert_exit_code(0)
            .assert_stdout_eq("verbose filtered 1 1 42 2\n");
    }
}

/// The extension of each exported source, with each format.
const EXPORTS: [(&str, &str); 4] = [("c", "json"), ("c", "xaif"), ("f", "json"), ("f", "xaif")];

#[test]
fn exports_equal_the_released_ones() {
    let project = copy_samples("exchange");
    for (extension, format) in EXPORTS {
        let expected = read_sample(&format!("exchange/norm.{extension}.{format}"));
        project
            .rwc(&format!("export --format {format} norm.{extension}"))
            .assert_exit_code(0)
            .assert_stdout_eq(&expected);
    }
}

#[test]
fn unchanged_released_exports_import_without_edits() {
    let project = copy_samples("exchange");
    for (extension, format) in EXPORTS {
        let source_path = format!("norm.{extension}");
        project.rwc(&format!("import {source_path}.{format} --into {source_path}")).assert_exit_code(0);
        assert_eq!(project.read(&source_path), read_sample(&format!("exchange/{source_path}")), "{format}");
    }
}

#[test]
fn edited_released_exports_import_as_before() {
    for (extension, format) in EXPORTS {
        let project = copy_samples("exchange");
        let source_path = format!("norm.{extension}");
        project.rwc(&format!("import {source_path}.edited.{format} --into {source_path}")).assert_exit_code(0);
        let expected = read_sample(&format!("exchange/imported_{format}.{extension}"));
        assert_eq!(project.read(&source_path), expected, "{format}");
    }
}

/// The example contains its own assertions.
#[test]
fn released_library_example_compiles_and_runs() {
    include!("../released/library_example.rs")
}
