//! A small seeded run of `oracles/check_packs.py`, and proof that it detects wrong rewrites.

use crate::support::{Project, REPOSITORY, Run, has_tool};

/// This program builds only with its `dg-options`, and prints its result without checking it.
const SAMPLE_PROGRAM: &str = "/* { dg-options \"-DSTART=4 -O2\" } */\n\
    #include <stdio.h>\n\
    int main(void) {\n    int count = START;\n    printf(\"%d\\n\", count * 1);\n    return count - 4;\n}\n";

/// Selects `std:algebra` on the programs in `tree/` only.
const SAMPLE_ARGUMENTS: &str = "tree --pack algebra --generated 0 --hidden 0";

fn has_oracle_tools() -> bool {
    ["python3", "gcc", "gfortran"].into_iter().all(has_tool)
}

fn run_oracle(project: &Project, arguments: &str) -> Run {
    project.shell(&format!("python3 -B '{REPOSITORY}/oracles/check_packs.py' --cache cache {arguments}"))
}

/// Creates a project with the sample program and `./mutant`, an rwc that applies `arm` in place of any pack.
fn create_mutant_project(arm: &str) -> Project {
    let project = Project::empty();
    project.write("tree/sample.c", SAMPLE_PROGRAM);
    project.write("mutant.rw", format!("language c;\nrule mutate {{ {arm} }}\n"));
    let rules_path = project.path("mutant.rw");
    project.write("mutant", format!("#!/bin/sh\nshift 2\nexec rwc apply '{}' \"$@\"\n", rules_path.display()));
    project.shell("chmod +x mutant").assert_exit_code(0);
    project
}

#[test]
fn every_pack_preserves_the_behaviour_of_generated_programs() {
    if has_oracle_tools() {
        run_oracle(&Project::empty(), "--seed 1 --generated 2 --hidden 1").assert_exit_code(0);
    }
}

#[test]
fn the_oracle_reports_wrong_rewrites() {
    if !has_oracle_tools() {
        return;
    }
    for (arm, expected_message) in [
        ("`count * 1` => `count * 2`", "changed behaviour\noutput differs"),
        ("`count - 4` => `count - 1`", "exit status 3"),
        ("`count * 1` => `undefined_function(count)`", "broken build"),
    ] {
        run_oracle(&create_mutant_project(arm), &format!("{SAMPLE_ARGUMENTS} --rwc ./mutant"))
            .assert_exit_code(1)
            .assert_stderr_contains(expected_message);
    }
}

#[test]
fn the_oracle_reports_rewrites_lost_since_the_baseline() {
    if !has_oracle_tools() {
        return;
    }
    let project = create_mutant_project("`absent` => `0`");
    let run = run_oracle(&project, &format!("{SAMPLE_ARGUMENTS} --rwc ./mutant --baseline rwc --output output"))
        .assert_exit_code(1)
        .assert_stderr_contains("algebra: no passing program was rewritten");
    assert!(run.stdout.to_string().contains("100.0% (1 of 1)"), "{}", run.stdout);
    assert_eq!(project.read("output/algebra/lost/tree-sample.c/result/sample.c"), SAMPLE_PROGRAM);
}
